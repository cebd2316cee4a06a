"""A Flux Kustomization: a folder built by kustomize, decrypted, and with its variables filled in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lintkit.cluster.state import Owner
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.flux import KustomizeController, has_mark
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic, listing
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import DeclarationError
from lintkit.discovery.flux import generation
from lintkit.discovery.flux.common import FluxObject, data_of, essence, without_timing
from lintkit.discovery.flux.sources import Source
from lintkit.discovery.flux.substitution import BadSubstitutionError, Substitution
from lintkit.discovery.side import Context
from lintkit.kube import apis
from lintkit.kube.refusals import INVALID_VALUE, MISSING_FIELD
from lintkit.kube.verdict import Client
from lintkit.manifest.objects import Manifest
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.kustomize import Build
from lintkit.rule import Severity
from lintkit.sources import sops
from lintkit.sources.content import RENDER_FAILED, Content
from lintkit.sources.kustomization import Kustomization, files_of

_PATH = ("spec", "path")
_NAME = ("metadata", "name")
_ESCAPE = (
    "If the text is meant for another program, write `$${...}`, or annotate the object "
    "`kustomize.toolkit.fluxcd.io/substitute: disabled`."
)


class _Built(NamedTuple):
    """One object, and what Flux would say of it before the server sees it."""

    manifest: Manifest
    is_encrypted: bool = False
    unset: Sequence[str] = ()
    failure: str = ""


class FluxKustomization(FluxObject):
    def __init__(self, holder: Resource, context: Context) -> None:
        super().__init__(holder, _PATH, context)
        self._path = text_at(self.spec, "path")
        self._deployer = KustomizeController(
            "Flux",
            Client.SERVER_SIDE,
            forces_conflicts=True,
            prunes=self.spec.get("prune") is True,
            force=self.spec.get("force") is True,
        )

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        return ReleaseSpec(
            self._output.holding(built.manifest for built in self._built),
            self.side.target(self.id.name, text_at(self.spec, "targetNamespace")),
            (self._deployer,),
            secrets=self.secrets(),
            judges_fresh_install=False,
            named=Owner(self._deployer.tool, self.id.namespace, self.id.name),
        )

    def prepare(self) -> object:
        return self._build

    def settings(self) -> object:
        return without_timing(self.spec), self._source.settings(), [essence(found) for found in self._variable_holders]

    def manifest_files(self) -> frozenset[Path]:
        if self._source.is_work_tree(self._path):
            with suppress(DeclarationError):
                return frozenset(files_of(self._closure))
        return frozenset()

    def version(self) -> str:
        return "" if self._source.is_work_tree(self._path) else self._source.revision

    def removal(self, why: str) -> Sequence[Deployer]:
        policy = text_at(self.spec, "deletionPolicy") or "MirrorPrune"
        deletes = self._deployer.prunes if policy == "MirrorPrune" else policy != "Orphan"
        return (
            (KustomizeController("Flux", Client.SERVER_SIDE, removal=why),) if deletes and not self.is_suspended else ()
        )

    def deletes(self, resource: Resource) -> bool:
        return self._deployer.deletes(resource)

    def secrets(self) -> Sequence[str]:
        held = (found for found in self._variable_holders if found and found.key.kind == "Secret")
        inherited = self.context.parent.secrets() if self.context.parent else ()
        return [*inherited, *(value for found in held for value in data_of(found).values())]

    def review(self, scenario: Scenario, found: list[Diagnostic]) -> list[Diagnostic]:
        refused = {diagnostic.resource for diagnostic in found if diagnostic.severity == "error"}
        more: list[Diagnostic] = []
        for built, resource in zip(self._built, scenario.new.all, strict=True):
            more += self._refusals(built, resource)
            if built.unset and resource in refused:
                why = f"{_variables(built.unset)} not set, and Flux puts nothing in its place"
                found = [d._replace(notes=(*d.notes, why)) if d.resource is resource else d for d in found]
            elif built.unset:
                old = scenario.old.by_key.get(resource.key) if scenario.old else None
                more.append(_unset(resource, built.unset, "note" if old and old.body == resource.body else "warning"))
        return found + more

    def _refusals(self, built: _Built, resource: Resource) -> Iterator[Diagnostic]:
        if built.failure:
            message = f"Flux cannot fill in the variables of {resource}: {built.failure}"
            yield Diagnostic(RENDER_FAILED, "error", resource, _NAME, message, _ESCAPE)
        if built.is_encrypted and text_at(self.spec, "decryption", "provider") != "sops":
            message = f"{resource} is encrypted with SOPS, and {self.id} does not decrypt, so Flux refuses it"
            help = "Set `spec.decryption.provider: sops` on the Kustomization."
            yield Diagnostic(INVALID_VALUE, "error", resource, _NAME, message, help)
        if not resource.manifest.namespace and apis.is_namespaced(resource.manifest.group, resource.key.kind):
            message = f'{resource} has no namespace, and Flux gives it none ("namespace not specified")'
            help = "Set it on the object, in the kustomization, or as `spec.targetNamespace` of the Kustomization."
            yield Diagnostic(MISSING_FIELD, "error", resource, ("metadata", "namespace"), message, help)

    @cached_property
    def _source(self) -> Source:
        return Source.named(self.spec.get("sourceRef"), self.id.namespace, self.context)

    @cached_property
    def _checkout(self) -> Checkout:
        return self._source.checkout(self._path)

    @cached_property
    def _closure(self) -> list[Kustomization]:
        folder = self._checkout.folder(self._source.inside(self._path), _PATH)
        generated: JsonObject = {}
        if self.side.kustomizations.at(folder) is None:
            ignore = dig(self._source.spec, "ignore")
            generated["resources"] = generation.scanned(folder, self._checkout.top, text_at(ignore) if ignore else None)
        return self.side.closure(folder, lambda body: generation.edited(body | generated, self.spec, folder))

    @cached_property
    def _variable_holders(self) -> list[Resource | None]:
        entries = list_at(self.spec, "postBuild", "substituteFrom")
        return [self.context.find(text_at(each, "kind"), self.id.namespace, text_at(each, "name")) for each in entries]

    @cached_property
    def _variables(self) -> dict[str, str] | None:
        """None where nothing is substituted."""
        given = {key: str(value) for key, value in mapping_at(self.spec, "postBuild", "substitute").items()}
        held = {key: value for found in self._variable_holders if found for key, value in data_of(found).items()}
        is_always = text_at(self.spec, "postBuild", "substituteStrategy") == "Always"
        if not (given or held or is_always or None in self._variable_holders):
            return None
        return {key: value.replace("\n", "") for key, value in (held | given).items()}

    @cached_property
    def _output(self) -> Content:
        return self._build()

    @cached_property
    def _build(self) -> Build:
        # Flux substitutes in kustomize's text, which has lost the quotes that the file had.
        as_printed = self._variables is not None and any(b"$" in self.side.read(f) for f in files_of(self._closure))
        return self.side.start_build(self._checkout, self._closure, as_printed)

    @cached_property
    def _built(self) -> list[_Built]:
        built = [self._substituted(manifest) for manifest in self._output.manifests]
        finished = self.with_common_metadata(sops.with_placeholders(Content.of(each.manifest for each in built)))
        return [
            each._replace(manifest=manifest, is_encrypted=sops.is_encrypted(each.manifest.body))
            for each, manifest in zip(built, finished.manifests, strict=True)
        ]

    def _substituted(self, manifest: Manifest) -> _Built:
        text = manifest.source.text
        if self._variables is None or "$" not in text or has_mark(manifest, "substitute", "disabled"):
            return _Built(manifest)
        substitution = Substitution(self._variables, is_complete=None not in self._variable_holders)
        try:
            body = mapping_at(parse(substitution.apply(text)))
        except BadSubstitutionError as error:
            return _Built(manifest, failure=f"{error} is not a variable")
        except ParseError as error:
            return _Built(manifest, failure=f"the result is not valid YAML ({error.reason})")
        # No placeholder is left for another tool.
        return _Built(Manifest(body, manifest.source._replace(walked=False)), unset=substitution.unset)


def _variables(names: Sequence[str]) -> str:
    return f"{listing(f'${{{name}}}' for name in names)} {'is' if len(set(names)) == 1 else 'are'}"


def _unset(resource: Resource, names: Sequence[str], severity: Severity) -> Diagnostic:
    message = (
        f"In {resource}, {_variables(names)} not set: Flux 2.9 refuses that, and earlier versions put nothing there"
    )
    help = f"Set it under `postBuild`, or give a default: `${{{names[0]}:=value}}`. {_ESCAPE}"
    return Diagnostic(RENDER_FAILED, severity, resource, _NAME, message, help)


def declared_by(holder: Resource, context: Context) -> list[FluxKustomization]:
    return [FluxKustomization(holder, context)]
