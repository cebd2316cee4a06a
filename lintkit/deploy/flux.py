"""Flux's two controllers: one applies what kustomize has built, and one runs Helm."""

from dataclasses import dataclass

from lintkit.deploy.deployers import Operation
from lintkit.deploy.helm import Helm
from lintkit.deploy.kubectl import Kubectl
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource

_MARKS = "kustomize.toolkit.fluxcd.io/"


@dataclass(frozen=True)
class KustomizeController(Kubectl):
    tool = "flux"
    field_manager = "kustomize-controller"
    advice = "flux-kustomization"

    force: bool = False

    def options(self) -> list[str]:
        return []

    def in_order(self, operation: Operation) -> list[Resource]:
        """Helm's hook annotations mean nothing here."""
        applied = (resource for resource in operation.release.all if _is_applied(resource, operation))
        return sorted(applied, key=_stage)

    def recreates(self, resource: Resource, operation: Operation) -> bool:
        return (self.force or has_mark(resource.manifest, "force", "enabled")) and operation.refuses_update(resource)

    def deletes(self, resource: Resource) -> bool:
        return bool(self.prunes) and not _is_ignored(resource) and not has_mark(resource.manifest, "prune", "disabled")


class HelmController(Helm):
    field_manager = "helm-controller"
    advice = "flux-helm-release"

    def reads_crds(self, operation: Operation) -> bool:
        """Unlike Helm, it creates what is new in crds/ on an upgrade too."""
        return True


def has_mark(manifest: Manifest, name: str, value: str) -> bool:
    written = (marks.get(_MARKS + name) for marks in (manifest.labels, manifest.annotations))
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
