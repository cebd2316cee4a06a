"""A HelmRelease: a chart, its values, and how helm-controller runs Helm."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lintkit.deploy.deployers import Deployer
from lintkit.deploy.flux import HelmController
from lintkit.deploy.helm import helms
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.discovery import post_render
from lintkit.discovery.flux.common import FluxObject, data_of, essence, without_timing
from lintkit.discovery.flux.generation import inline_patches
from lintkit.discovery.flux.sources import ChartSource
from lintkit.discovery.side import Context
from lintkit.kube.verdict import Client
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.repeated_keys import repeated_key
from lintkit.manifest.resource import HOOK, Resource
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.render.chart import Chart
from lintkit.render.values import Argument, Arguments
from lintkit.sources.content import INVALID_YAML, Content, place_in

_LONGEST_NAME = 53
_VARIABLE = re.compile(r"(?<!\$)\$\{\w+[^}]*\}")


class HelmRelease(FluxObject):
    def __init__(self, holder: Resource, context: Context) -> None:
        by_reference = dig(holder.body, "spec", "chartRef") is not None
        super().__init__(
            holder, ("spec", "chartRef") if by_reference else ("spec", "chart", "spec", "version"), context
        )
        target = text_at(self.spec, "targetNamespace")
        name = text_at(self.spec, "releaseName") or (f"{target}-{self.id.name}" if target else self.id.name)
        self._name, self._namespace = _shortened(name), target or self.id.namespace

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        action = mapping_at(self.spec, "upgrade" if is_upgrade else "install")
        target = self.side.target(self._name, self._namespace)
        return ReleaseSpec(
            self._chart,
            target._replace(hooks=target.hooks and action.get("disableHooks") is not True),
            self._deployers(action),
            self._values,
            reuse="reuse" if is_upgrade and action.get("preserveValues") is True else "",
            uncertainty=self._uncertainty(),
            post_render=self._post_render,
            skips_schema=action.get("disableSchemaValidation") is True,
            secrets=self.secrets(),
            judges_fresh_install=False,
        )

    def settings(self) -> object:
        spec = {key: value for key, value in without_timing(self.spec).items() if key != "chart"}
        return spec, self._source.settings(), [essence(found) for _, found in self._value_holders]

    def chart_files(self) -> frozenset[Path]:
        return self._source.files()

    def version(self) -> str:
        return self._source.version

    def installation(self) -> dict[str, str]:
        in_place = dig(self.spec, "upgrade", "chartNameChangeStrategy") == "InPlaceUpdate"
        return {
            "release name": self._name,
            "target namespace": self._namespace,
            "storage namespace": text_at(self.spec, "storageNamespace") or self.id.namespace,
            "chart": "" if in_place else self._source.name(),
        }

    def removal(self, why: str) -> Sequence[Deployer]:
        return () if self.is_suspended else [replace(self._deployers({})[0], removal=why)]

    def secrets(self) -> Sequence[str]:
        held = tuple(
            filter(None, (_argument(*each) for each in self._value_holders if dig(each[0], "kind") == "Secret"))
        )
        inherited = self.context.parent.secrets() if self.context.parent else ()
        return [*inherited, *(value for _, value in values.leaves(held))]

    def unseen_values(self) -> str:
        if unseen := [entry for entry, found in self._value_holders if _argument(entry, found) is None]:
            return _not_readable(unseen[0])
        has_stand_in = any(placeholders.is_in(value) for _, value in values.leaves(self._values))
        return "some of its values are known only in the cluster" if has_stand_in else self._uncertainty()

    def _uncertainty(self) -> str:
        for entry, found in self._value_holders:
            # An optional one that is not in the repository is most likely not in the cluster either.
            is_left_out = dig(entry, "optional") is True and _entry_text(entry, found) is None
            if _argument(entry, found) is None and not is_left_out:
                return _not_readable(entry)
        if self.context.parent is None and any(_VARIABLE.search(value) for _, value in values.leaves(self._values)):
            return "its values hold variables that are filled in on the cluster"
        return ""

    @cached_property
    def _source(self) -> ChartSource:
        return ChartSource(self.resource, self.context)

    @cached_property
    def _chart(self) -> Chart:
        return self._source.load()

    @cached_property
    def _value_holders(self) -> list[tuple[Json, Resource | None]]:
        return [
            (entry, self.context.find(text_at(entry, "kind"), self.id.namespace, text_at(entry, "name")))
            for entry in list_at(self.spec, "valuesFrom")
        ]

    @cached_property
    def _values(self) -> Arguments:
        own = values.in_manifest(f"{self.resource} values", self.resource.manifest, ("spec", "values"))
        given = filter(None, (_argument(entry, found) for entry, found in self._value_holders))
        return (*given, own) if self.spec.get("values") else tuple(given)

    def _deployers(self, action: JsonObject) -> list[Deployer]:
        policy = text_at(action, "crds") or ("Skip" if action.get("skipCRDs") is True else "Create")
        return [
            HelmController(
                f"Flux with {helm.client.value}",
                helm.client,
                helm.helm,
                takes_ownership=action.get("disableTakeOwnership") is not True,
                # Under server-side apply, creating a CRD is an apply, which updates one that is there.
                upgrades_crds=policy == "CreateReplace" or (policy == "Create" and helm.client is Client.SERVER_SIDE),
                skips_crds=policy == "Skip",
                creates_namespace=dig(self.spec, "install", "createNamespace") is True,
                forces_conflicts=helm.client is Client.SERVER_SIDE,
            )
            for helm in self._helms(action)
        ]

    def _helms(self, action: JsonObject) -> Sequence[Deployer]:
        """Unless the object says so, the way of applying depends on the Flux that first installed the release."""
        for chosen in (action.get("serverSideApply"), dig(self.spec, "install", "serverSideApply")):
            if chosen in (True, "enabled", False, "disabled"):
                return helms("4" if chosen in (True, "enabled") else "3")
        return self.side.helms

    def _post_render(self, content: Content) -> Content:
        content = content.holding(content.manifests)
        content.problems += filter(None, map(_with_repeated_key, content.manifests))
        for renderer in (mapping_at(each, "kustomize") for each in list_at(self.spec, "postRenderers")):
            steps = {"patches": inline_patches(renderer), "images": list_at(renderer, "images")}
            content = post_render.patched(content, steps, self.resource.manifest.source.file, self.side.renderer)
        return self.with_common_metadata(content)


def _shortened(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[:40]}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:12]}"


def _not_readable(entry: Json) -> str:
    return f"{text_at(entry, 'kind')}/{text_at(entry, 'name')}, which holds some of its values, is not readable here"


def _entry_text(entry: Json, holder: Resource | None) -> str | None:
    return data_of(holder).get(text_at(entry, "valuesKey") or "values.yaml") if holder else None


def _argument(entry: Json, holder: Resource | None) -> Argument | None:
    """One entry of valuesFrom. Where just a single value is not in sight, it gets a placeholder."""
    label, text = f"{text_at(entry, 'kind')}/{text_at(entry, 'name')}", _entry_text(entry, holder)
    target = text_at(entry, "targetPath")
    if target and (text is not None or dig(entry, "optional") is not True):
        return _assignment(target, placeholders.TEXT if text is None else text, entry)._replace(holder=Place(label))
    if holder is None or text is None or text == placeholders.TEXT:
        return None
    if holder.key.kind == "Secret":
        return Argument("--values", label, text.encode(errors="replace"), Place(label))
    return values.in_manifest(label, holder.manifest, ("data", text_at(entry, "valuesKey") or "values.yaml"))


def _assignment(target: str, text: str, entry: Json) -> Argument:
    if dig(entry, "literal") is True:
        return Argument("--set-literal", f"{target}={text}")
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return values.assignment(target, text[1:-1] if is_quoted else text, as_string=is_quoted)


def _with_repeated_key(manifest: Manifest) -> Diagnostic | None:
    repeated = None if HOOK in manifest.annotations else repeated_key(manifest.source.text)
    if repeated is None:
        return None
    message = f"{manifest} has the key {repeated.key} twice. Helm takes the last, but Flux's kustomize pass refuses it"
    help = "Have the chart write the key once; often it comes both from the chart and from your values."
    return Diagnostic.at(INVALID_YAML, message, help, place_in(manifest.source, repeated.line))


def declared_by(holder: Resource, context: Context) -> list[HelmRelease]:
    return [HelmRelease(holder, context)]
