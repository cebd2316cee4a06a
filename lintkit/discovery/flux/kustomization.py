"""A Flux Kustomization: a folder built by kustomize, decrypted, and with its variables filled in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lintkit.checks.workloads import REPLICAS_AUTOSCALED
from lintkit.cluster.state import Owner
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.flux import KustomizeController
from lintkit.deploy.ignored_fields import Steps, covers, of_pointer
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import DeclarationError
from lintkit.discovery.flux import generation, health_checks, variables
from lintkit.discovery.flux.artifact import LET_IN, Artifact
from lintkit.discovery.flux.common import FluxObject, are, without_timing
from lintkit.discovery.flux.instance import sync_objects
from lintkit.discovery.flux.sources import FluxSource
from lintkit.discovery.flux.variables import Substituted, Variables
from lintkit.discovery.kustomize.build import Build, closure_at, needs_programs
from lintkit.discovery.kustomize.patches import Candidate
from lintkit.discovery.side import Context
from lintkit.kube import apis
from lintkit.kube.refusals import INVALID_VALUE, MISSING_FIELD, UNKNOWN_FIELD
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, format_path, list_at, text_at
from lintkit.rule import Severity
from lintkit.sources import sops
from lintkit.sources.content import Content
from lintkit.sources.gitops_kinds import FLUX_INSTANCE, KUSTOMIZATION
from lintkit.sources.kustomization import Kustomization, files_of, place_of

_NAME = ("metadata", "name")


def declared_by(holder: Resource, context: Context) -> list["FluxKustomization"]:
    if holder.key[:2] != FLUX_INSTANCE:
        return [FluxKustomization(holder, context)]
    return [
        _Sync(each, holder, context) for each in sync_objects(holder, context.side) if each.key[:2] == KUSTOMIZATION
    ]


class FluxKustomization(FluxObject):
    def __init__(self, holder: Resource, context: Context, field: FieldPath = ("spec", "path")) -> None:
        super().__init__(holder, field, context)
        self._path = text_at(self.spec, "path")
        self._deployer = KustomizeController(
            "Flux",
            Client.SERVER_SIDE,
            forces_conflicts=True,
            prunes=self.spec.get("prune") is True,
            force=self.spec.get("force") is True,
            ignored=self._ignored_paths,
        )

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        return ReleaseSpec(
            self._content,
            self.side.target(self.id.name, text_at(self.spec, "targetNamespace")),
            (self._deployer,),
            secrets=self.secrets(),
            judges_fresh_install=False,
            named=Owner(self._deployer.tool, self.id.namespace, self.id.name),
        )

    def prepare(self) -> object:
        return self._build.start()

    def settings(self) -> object:
        held = [each.fingerprint() for each in self._variables.references]
        return without_timing(self.spec), self._source.settings(), held

    def sources(self) -> object:
        return self.spec, self._source.settings(), self._source.is_work_tree(self._path)

    def manifest_files(self) -> frozenset[Path]:
        if self._source.is_work_tree(self._path):
            with suppress(DeclarationError):
                return frozenset(self._files | self._artifact.ignore_files(self._files))
        return frozenset()

    def version(self) -> str:
        return "" if self._source.is_work_tree(self._path) else self._source.revision

    def removal(self, why: str) -> Sequence[Deployer]:
        policy = text_at(self.spec, "deletionPolicy") or "MirrorPrune"
        deletes = self._deployer.prunes if policy == "MirrorPrune" else policy != "Orphan"
        if self.is_suspended or not deletes:
            return ()
        return (KustomizeController("Flux", Client.SERVER_SIDE, removal=why),)

    def deletes(self, resource: Resource) -> bool:
        return self._deployer.deletes(resource)

    def secrets(self) -> Sequence[str]:
        return [*super().secrets(), *self._variables.secrets()]

    def unknown_variables(self) -> set[str]:
        return {name for each in self._substituted for name in each.unknown}

    def review(self, scenario: Scenario, found: list[Diagnostic]) -> list[Diagnostic]:
        found = [diagnostic for diagnostic in found if not self._is_left_to_autoscaler(diagnostic)]
        refused = {diagnostic.resource for diagnostic in found if diagnostic.severity == "error"}
        more = [*self._dropped_keys(), *self._variables.invalid_names(), *self.misplaced(self._variables.references)]
        more += self._variables.not_in_git(self._substituted)
        more += health_checks.failing(self.resource, scenario.new, scenario.old, self.context)
        lacking: dict[tuple[tuple[str, ...], Severity], list[Resource]] = {}
        for each, resource in zip(self._substituted, scenario.new.all, strict=True):
            more += self._refusals(each, resource)
            if each.unset and resource in refused:
                why = f"{are(each.unset)} not set, and Flux puts nothing in its place"
                found = [d._replace(notes=(*d.notes, why)) if d.resource is resource else d for d in found]
            elif each.unset:
                old = scenario.old.by_key.get(resource.key) if scenario.old else None
                severity: Severity = "note" if old and old.body == resource.body else "warning"
                lacking.setdefault((tuple(dict.fromkeys(each.unset)), severity), []).append(resource)
        return found + more + [variables.not_set(resources, *key) for key, resources in lacking.items()]

    def _is_left_to_autoscaler(self, found: Diagnostic) -> bool:
        scaled = found.resource if found.rule == REPLICAS_AUTOSCALED else None
        return scaled is not None and covers(self._ignored_paths(scaled), found.path)

    def _ignored_paths(self, resource: Resource) -> list[Steps]:
        rules = (
            r for r in list_at(self.spec, "ignore") if Candidate.of(resource.manifest).is_selected_by(dig(r, "target"))
        )
        return [of_pointer(text_at(path)) for rule in rules for path in list_at(rule, "paths")]

    def _refusals(self, substituted: Substituted, resource: Resource) -> Iterator[Diagnostic]:
        manifest = resource.manifest
        if substituted.failure:
            yield variables.not_substituted(resource, substituted.failure)
        if sops.is_encrypted(substituted.manifest.body) and text_at(self.spec, "decryption", "provider") != "sops":
            message = f"{resource} is encrypted with SOPS, and {self.id} does not decrypt, so Flux"
            help = "Set `spec.decryption.provider: sops` on the Kustomization."
            if (manifest.api_version, manifest.kind) == ("v1", "Secret"):
                yield Diagnostic(INVALID_VALUE, "error", resource, _NAME, f"{message} refuses it", help)
            elif apis.is_builtin_group(manifest.group):  # an operator may decrypt a kind of its own
                yield Diagnostic(INVALID_VALUE, "warning", resource, _NAME, f"{message} applies the ciphertext", help)
        if not manifest.namespace and apis.is_namespaced(manifest.group, manifest.kind):
            message = f'{resource} has no namespace, and Flux gives it none ("namespace not specified")'
            help = "Set it on the object, in the kustomization, or as `spec.targetNamespace` of the Kustomization."
            yield Diagnostic(MISSING_FIELD, "error", resource, ("metadata", "namespace"), message, help)

    def _dropped_keys(self) -> Iterator[Diagnostic]:
        if (written := self.side.kustomizations.at(self._folder)) is None:
            return
        for path, meant in generation.dropped_keys(written.body):
            place = place_of(written.file, self._checkout.label(written.file), path)
            message = f"A kustomization has no key {format_path(path)}. Flux drops it, and `kustomize build` refuses it"
            help = f"Did you mean {meant}?" if meant else "Remove it."
            yield Diagnostic.at(UNKNOWN_FIELD, message, help, place, "warning" if meant else "note")

    @cached_property
    def _source(self) -> FluxSource:
        return FluxSource.named(self.spec.get("sourceRef"), self.id.namespace, self.context, self._path)

    @cached_property
    def _checkout(self) -> Checkout:
        return self._source.checkout(self._path)

    @cached_property
    def _artifact(self) -> Artifact:
        return self._source.artifact(self._checkout)

    @cached_property
    def _folder(self) -> Path:
        return self._checkout.folder(self._source.inside(self._path), self.field)

    @cached_property
    def _closure(self) -> list[Kustomization]:
        folder = self._folder
        generated: JsonObject = {}
        if self.side.kustomizations.at(folder) is None:
            generated["resources"] = [path.relative_to(folder).as_posix() for path in self._artifact.scanned(folder)]
        return closure_at(self.side, folder, lambda body: generation.edited(body | generated, self.spec, folder))

    @cached_property
    def _files(self) -> set[Path]:
        return files_of(self._closure)

    @cached_property
    def _variables(self) -> Variables:
        return Variables(self.resource, self.context)

    @cached_property
    def _build(self) -> Build:
        self._check_files()
        # Flux substitutes in kustomize's text, which has lost the quotes that the file had.
        as_printed = self._variables.are_substituted and any(b"$" in self.side.read(file) for file in self._files)
        return Build(self.side, self._checkout, self._closure, self.resource, as_printed)

    def _check_files(self) -> None:
        label = self._checkout.label
        if one := next((one for one in self._closure if needs_programs(one) or one.programs), None):
            message = f"{label(one.file)} needs helm or a plugin, and Flux lets kustomize start neither"
            raise DeclarationError(message, "Use a HelmRelease for a chart, and `spec.decryption` for SOPS.")
        # Without the source, it is not known which patterns it has.
        for file in sorted(self._files) if self._source.resource else ():
            if (by := self._artifact.left_out_by(file)) and file.exists():
                raise DeclarationError(f"The file {label(file)} is needed, and is left out by {by}", LET_IN)

    @cached_property
    def _output(self) -> Content:
        return self._build.content()

    @cached_property
    def _substituted(self) -> list[Substituted]:
        return [self._variables.applied_to(manifest) for manifest in self._output.manifests]

    @cached_property
    def _content(self) -> Content:
        substituted = self._output.holding(each.manifest for each in self._substituted)
        return self.with_common_metadata(sops.with_placeholders(substituted))


class _Sync(FluxKustomization):
    """The one that the Flux Operator makes for a FluxInstance."""

    def __init__(self, made: Resource, instance: Resource, context: Context) -> None:
        super().__init__(made, context, ("spec", "sync", "path"))
        self.holder = instance

    def removal(self, why: str) -> Sequence[Deployer]:
        """The operator uninstalls Flux, and leaves what Flux has deployed."""
        return ()
