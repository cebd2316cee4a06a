"""A HelmRelease: a chart, its values, and how helm-controller runs Helm."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lintkit.deploy.deployers import Deployer
from lintkit.deploy.flux import HelmController
from lintkit.deploy.helm import helms
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.flux.chart_source import ChartSource
from lintkit.discovery.flux.common import FluxObject, are, variables_in, without_timing
from lintkit.discovery.flux.generation import inline_patches
from lintkit.discovery.flux.values import FluxValues
from lintkit.discovery.kustomize import post_render
from lintkit.discovery.side import Context
from lintkit.kube.verdict import Client
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.repeated_keys import repeated_key
from lintkit.manifest.resource import HOOK, Resource
from lintkit.manifest.values import JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.chart import Chart
from lintkit.rule import Severity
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
        self._values.check()
        return ReleaseSpec(
            self._chart,
            target._replace(hooks=target.hooks and action.get("disableHooks") is not True),
            self._deployers(action),
            self._values.arguments,
            reuse="reuse" if is_upgrade and action.get("preserveValues") is True else "",
            uncertainty=self._uncertainty(),
            post_render=self._post_render,
            skips_schema=action.get("disableSchemaValidation") is True,
            secrets=self.secrets(),
            judges_fresh_install=False,
        )

    def settings(self) -> object:
        spec = {key: value for key, value in without_timing(self.spec).items() if key != "chart"}
        return spec, self._source.settings(), [each.fingerprint() for each in self._values.references]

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
        return [*super().secrets(), *self._values.secrets()]

    def unseen_values(self) -> str:
        if names := variables_in(self.spec.get("values"), self.context):
            return f"{are(names)} not in the repository (the config can give them, in `clusters.NAME.variables`)"
        has_placeholder = any(map(placeholders.is_in, self._values.texts()))
        otherwise = "some of its values are known only in the cluster" if has_placeholder else self._uncertainty()
        return self._values.unreadable(optional_too=True) or otherwise

    def review(self, scenario: Scenario, found: list[Diagnostic]) -> list[Diagnostic]:
        return [*found, *self.misplaced(self._values.references)]

    def _uncertainty(self) -> str:
        if self.context.parent is None and any(map(_VARIABLE.search, self._values.texts())):
            return "its values hold variables that are filled in on the cluster"
        return self._values.unreadable(optional_too=False)

    @cached_property
    def _source(self) -> ChartSource:
        return ChartSource(self.resource, self.context)

    @cached_property
    def _chart(self) -> Chart:
        return self._source.load()

    @cached_property
    def _values(self) -> FluxValues:
        return FluxValues(self.resource, self.context)

    def _deployers(self, action: JsonObject) -> list[Deployer]:
        policy = _crds_policy(action)
        return [
            HelmController(
                f"Flux with {helm.client.value}",
                helm.client,
                helm.helm,
                takes_ownership=action.get("disableTakeOwnership") is not True,
                # Under server-side apply, creating a CRD is an apply, which updates one that is there.
                upgrades_crds=policy == "CreateReplace" or (policy == "Create" and helm.client is Client.SERVER_SIDE),
                # Where not even the install sends them, they are some other release's.
                skips_crds=policy == _crds_policy(mapping_at(self.spec, "install")) == "Skip",
                sends_crds=policy != "Skip",
                creates_namespace=dig(self.spec, "install", "createNamespace") is True,
                replaces=action.get("force") is True and helm.client is not Client.SERVER_SIDE,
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
        strategy = text_at(self.spec, "postRenderStrategy")
        seen = [m for m in content.manifests if strategy != "nohooks" or not _is_hook(m)]
        content = content.holding(content.manifests)
        content.problems += filter(None, (_with_repeated_key(m, is_sure=bool(strategy)) for m in seen))
        for renderer in (mapping_at(each, "kustomize") for each in list_at(self.spec, "postRenderers")):
            steps = {"patches": inline_patches(renderer), "images": list_at(renderer, "images")}
            for is_sent in _passes(strategy, content.manifests):
                content = post_render.patched(content, steps, self.resource, self.side.renderer, is_sent)
        return self.with_common_metadata(content)


def _crds_policy(action: JsonObject) -> str:
    return text_at(action, "crds") or ("Skip" if action.get("skipCRDs") is True else "Create")


def _passes(strategy: str, manifests: list[Manifest]) -> list[Callable[[Manifest], bool]]:
    """Which objects each run of a post-renderer gets."""
    if strategy in ("nohooks", "separate"):
        return [lambda manifest: not _is_hook(manifest), *([_is_hook] if strategy == "separate" else [])]
    # kustomize refuses a hook beside its namesake, but before Flux 2.9 the two never met.
    copies = Counter((m.kind, m.namespace, m.name) for m in manifests)
    return [lambda m: not _is_hook(m) or (bool(m.name) and copies[m.kind, m.namespace, m.name] == 1)]


def _is_hook(manifest: Manifest) -> bool:
    return HOOK in manifest.annotations


def _shortened(name: str) -> str:
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[:40]}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:12]}"


def _with_repeated_key(manifest: Manifest, is_sure: bool) -> Diagnostic | None:
    """Unless the release says so, whether hooks pass through kustomize depends on the version of Flux."""
    if (repeated := repeated_key(manifest.source.text)) is None:
        return None
    message = f"{manifest} has the key {repeated.key} twice. Helm takes the last, but Flux's kustomize pass refuses it"
    help = "Have the chart write the key once; often it comes both from the chart and from your values."
    level: Severity = "error" if is_sure or not _is_hook(manifest) else "warning"
    return Diagnostic.at(INVALID_YAML, message, help, place_in(manifest.source, repeated.line), level)


def declared_by(holder: Resource, context: Context) -> list[HelmRelease]:
    return [HelmRelease(holder, context)]
