"""An Argo CD sync. Helm only renders for it, so none of Helm's own refusals hold."""

from dataclasses import dataclass

from lintkit.deploy.kubectl import Kubectl
from lintkit.deploy.operation import Operation
from lintkit.kube.decode import SERVER_VALIDATES_FIELDS
from lintkit.kube.refusals import UNKNOWN_FIELD
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig, text_at
from lintkit.rule import milder

_MARKS = "argocd.argoproj.io/"
_SYNC_PHASES = ("PreSync", "Sync", "PostSync")


@dataclass(frozen=True)
class ArgoCD(Kubectl):
    tool = "argocd"
    field_manager = "argocd-controller"
    advice = "argocd"

    sync_options: frozenset[str] = frozenset()  # the Application's

    def options(self) -> list[str]:
        return []

    def client_for(self, resource: Resource) -> Client:
        own = _words(resource, "sync-options")
        if self._is_on("Replace", own):
            return Client.HELM3  # like it, a replace keeps no copy of the object in an annotation
        return Client.SERVER_SIDE if self._is_on("ServerSideApply", own) else Client.KUBECTL

    def outcome_of(self, problem: Problem, resource: Resource, minor: int) -> Problem:
        """Argo CD asks for no strict validation, so the server drops an unknown field."""
        is_lenient = self.client_for(resource) is not Client.SERVER_SIDE and minor >= SERVER_VALIDATES_FIELDS
        if problem.rule == UNKNOWN_FIELD and is_lenient:
            return problem._replace(severity=milder(problem.severity, "warning"))
        return problem

    def in_order(self, operation: Operation) -> list[Resource]:
        """CRDs and Namespaces move ahead of their first user."""
        synced = (resource for resource in operation.release.all if _phase(resource) is not None)
        first = ("CustomResourceDefinition", "Namespace")
        return sorted(synced, key=lambda resource: (resource.key.kind not in first, _phase(resource), wave(resource)))

    def recreates(self, resource: Resource, operation: Operation) -> bool:
        if resource.key.kind in ("CustomResourceDefinition", "Namespace"):
            return False
        own = _words(resource, "sync-options")
        if _is_hook(resource) or ("Force=true" in own and self._is_on("Replace", own)):
            return True
        if self.client_for(resource) is not Client.KUBECTL:
            return False
        return _has_other_role(resource, operation) or ("Force=true" in own and operation.refuses_update(resource))

    def names_itself(self, resource: Resource) -> bool:
        return _is_hook(resource)

    def deletes(self, resource: Resource) -> bool:
        own = _words(resource, "sync-options")
        if self.prunes is False or _is_hook(resource):
            return False
        if self.removal:
            return not (resource.manifest.is_crd or resource.is_kept or "Delete=false" in own | self.sync_options)
        return not {"Prune=false", "Prune=confirm"} & (own | self.sync_options)

    def _is_on(self, option: str, own: frozenset[str]) -> bool:
        return f"{option}=true" in own | self.sync_options and f"{option}=false" not in own


def wave(resource: Resource) -> int:
    try:
        return int(text_at(resource.manifest.annotations, f"{_MARKS}sync-wave"))
    except ValueError:
        return resource.hook.weight if resource.hook else 0


def _words(resource: Resource, annotation: str) -> frozenset[str]:
    written = text_at(resource.manifest.annotations, _MARKS + annotation)
    return frozenset(word.strip() for word in written.split(",") if word.strip())


def _is_hook(resource: Resource) -> bool:
    """Helm 2's `crd-install` is an ordinary object here."""
    return bool(_words(resource, "hook") or (resource.hook and resource.hook.unknown != ("crd-install",)))


def _phase(resource: Resource) -> int | None:
    """None for what a sync does not send. Argo CD's own hook annotation overrides Helm's."""
    if own := _words(resource, "hook"):
        return next((index for index, phase in enumerate(_SYNC_PHASES) if phase in own and "Skip" not in own), None)
    if resource.runs_on("pre-install", "pre-upgrade"):
        return 0
    if resource.runs_on("post-install", "post-upgrade"):
        return 2
    return None if _is_hook(resource) else 1


def _has_other_role(binding: Resource, operation: Operation) -> bool:
    """RBAC objects first pass `kubectl auth reconcile`, which makes such a binding again."""
    entry = operation.stored(binding.key) if binding.key.kind in ("RoleBinding", "ClusterRoleBinding") else None
    return entry is not None and dig(entry.resource.body, "roleRef") != dig(binding.body, "roleRef")
