"""Flux's controllers: one applies what kustomize has built, one runs Helm, and the operator applies ResourceSets."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar

from lintkit.catalog import table
from lintkit.deploy.deployers import Operation
from lintkit.deploy.helm import Helm
from lintkit.deploy.ignored_fields import Steps, with_live_values
from lintkit.deploy.kubectl import Kubectl
from lintkit.kube import apis
from lintkit.kube.refusals import UNKNOWN_FIELD
from lintkit.kube.verdict import Problem
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource
from lintkit.rule import milder

_MARKS = "kustomize.toolkit.fluxcd.io/"


@dataclass(frozen=True)
class KustomizeController(Kubectl):
    tool = "flux"
    field_manager = "kustomize-controller"
    advice = "flux-kustomization"

    marks: ClassVar[str] = _MARKS

    force: bool = False
    ignored: Callable[[Resource], list[Steps]] = field(default=lambda _: [], compare=False)  # its `spec.ignore`

    def options(self) -> list[str]:
        return []

    def in_order(self, operation: Operation) -> list[Resource]:
        """Helm's hook annotations mean nothing here."""
        applied = (resource for resource in operation.release.all if _is_applied(resource, operation))
        return [self._without_ignored(resource, operation) for resource in sorted(applied, key=_stage)]

    def _without_ignored(self, resource: Resource, operation: Operation) -> Resource:
        """Its dry run has the ignored fields too, so ignoring an immutable one does not help."""
        paths = self.ignored(resource)
        is_kept = paths and not operation.refuses_update(resource)
        return with_live_values(resource, paths, operation) if is_kept else resource

    def outcome_of(self, problem: Problem, resource: Resource, minor: int) -> Problem:
        """It decodes most built-in kinds into their Go types before it applies them, which drops an unknown field."""
        key = resource.key
        is_decoded = apis.is_builtin_group(key.group) and key.kind not in table("flux.yaml")["sent_as_written"]
        if problem.rule == UNKNOWN_FIELD and is_decoded:
            return problem._replace(severity=milder(problem.severity, "warning"))
        return problem

    def recreates(self, resource: Resource, operation: Operation) -> bool:
        is_forced = self.force or has_mark(resource.manifest, "force", "enabled", self.marks)
        return is_forced and operation.refuses_update(resource)

    def deletes(self, resource: Resource) -> bool:
        is_kept = _is_ignored(resource) or has_mark(resource.manifest, "prune", "disabled", self.marks)
        return bool(self.prunes) and not is_kept


class FluxOperator(KustomizeController):
    field_manager = "flux-operator"
    advice = "flux-resource-set"
    marks = "fluxcd.controlplane.io/"


@dataclass(frozen=True)
class HelmController(Helm):
    field_manager = "helm-controller"
    advice = "flux-helm-release"

    sends_crds: bool = True  # unlike Helm, on an upgrade too

    def reads_crds(self, operation: Operation) -> bool:
        return self.sends_crds


def has_mark(manifest: Manifest, name: str, value: str, prefix: str = _MARKS) -> bool:
    written = (marks.get(prefix + name) for marks in (manifest.labels, manifest.annotations))
    return any(str(mark).lower() == value for mark in written)


def _is_ignored(resource: Resource) -> bool:
    return has_mark(resource.manifest, "ssa", "ignore") or has_mark(resource.manifest, "reconcile", "disabled")


def _is_applied(resource: Resource, operation: Operation) -> bool:
    is_left_alone = has_mark(resource.manifest, "ssa", "ifnotpresent") and operation.stored(resource.key) is not None
    return not is_left_alone and not _is_ignored(resource)


def _stage(resource: Resource) -> int:
    if resource.key.kind in ("CustomResourceDefinition", "Namespace", "ClusterRole"):
        return 0
    return 1 if resource.key.kind.endswith("Class") else 2
