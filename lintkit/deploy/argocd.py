"""An Argo CD sync. Helm only renders for it, so none of Helm's own refusals hold."""

from dataclasses import dataclass
from typing import NamedTuple

from lintkit.deploy.deployers import Operation
from lintkit.deploy.ignored_fields import Steps, of_jq, of_pointer, with_live_values
from lintkit.deploy.kubectl import Kubectl
from lintkit.formats import globs
from lintkit.kube.decode import SERVER_VALIDATES_FIELDS
from lintkit.kube.refusals import UNKNOWN_FIELD
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, dig, list_at, text_at
from lintkit.rule import milder

_MARKS = "argocd.argoproj.io/"
_SYNC_PHASES = ("PreSync", "Sync", "PostSync")


class SyncStage(NamedTuple):
    """A sync goes on to the next one when all objects of this one are healthy."""

    phase: int
    wave: int

    def __str__(self) -> str:
        return f"the {_SYNC_PHASES[self.phase]} phase" + (f", wave {self.wave}" if self.wave else "")


class IgnoredDifference(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str
    paths: tuple[Steps, ...]

    @staticmethod
    def of(entry: Json) -> "IgnoredDifference":
        paths = [of_pointer(text_at(each)) for each in list_at(entry, "jsonPointers")]
        paths += (of_jq(text_at(each)) for each in list_at(entry, "jqPathExpressions"))
        group, kind, namespace, name = (text_at(entry, key) for key in IgnoredDifference._fields[:4])
        return IgnoredDifference(group, kind, namespace, name, tuple(paths))

    def selects(self, resource: Resource) -> bool:
        is_named = self.namespace in ("", resource.key.namespace) and self.name in ("", resource.key.name)
        return (
            is_named and globs.matches(self.kind, resource.key.kind) and globs.matches(self.group, resource.key.group)
        )


@dataclass(frozen=True)
class ArgoCD(Kubectl):
    tool = "argocd"
    field_manager = "argocd-controller"
    advice = "argocd"

    sync_options: frozenset[str] = frozenset()  # the Application's
    ignored: tuple[IgnoredDifference, ...] = ()
    has_namespace: bool = True  # whether its destination names one
    is_automated: bool = False

    def options(self) -> list[str]:
        return []

    def is_replaced(self, resource: Resource) -> bool:
        """No annotation switches it off."""
        return "Replace=true" in self.sync_options | _words(resource, "sync-options")

    def client_for(self, resource: Resource) -> Client:
        own = _words(resource, "sync-options")
        if self.is_replaced(resource):
            return super().client_for(resource)
        applies = "ServerSideApply=true" in own | self.sync_options and "ServerSideApply=false" not in own
        return Client.SERVER_SIDE if applies else Client.KUBECTL

    def ignored_paths(self, resource: Resource) -> list[Steps]:
        """The fields whose differences do not make the object out of sync."""
        return [path for each in self.ignored if each.selects(resource) for path in each.paths]

    def kept_paths(self, resource: Resource) -> list[Steps]:
        """The fields that a sync leaves as they are."""
        return self.ignored_paths(resource) if "RespectIgnoreDifferences=true" in self.sync_options else []

    def outcome_of(self, problem: Problem, resource: Resource, minor: int) -> Problem:
        """Argo CD asks for no strict validation, so the server drops an unknown field."""
        is_lenient = self.client_for(resource) is not Client.SERVER_SIDE and minor >= SERVER_VALIDATES_FIELDS
        if problem.rule == UNKNOWN_FIELD and is_lenient:
            return problem._replace(severity=milder(problem.severity, "warning"))
        return problem

    def in_order(self, operation: Operation) -> list[Resource]:
        """CRDs and Namespaces move ahead of their first user."""
        synced = (each for each in operation.release.all if stage(each) and not self._is_passed_over(each, operation))
        first = ("CustomResourceDefinition", "Namespace")
        ordered = sorted(synced, key=lambda resource: (resource.key.kind not in first, stage(resource)))
        return [each if is_hook(each) else with_live_values(each, self.kept_paths(each), operation) for each in ordered]

    def recreates(self, resource: Resource, operation: Operation) -> bool:
        if resource.key.kind in ("CustomResourceDefinition", "Namespace"):
            return False
        own = _words(resource, "sync-options")
        if is_hook(resource) or ("Force=true" in own and self.is_replaced(resource)):
            return True
        if self.client_for(resource) is not Client.KUBECTL:
            return False
        return _has_other_role(resource, operation) or ("Force=true" in own and operation.refuses_update(resource))

    def names_itself(self, resource: Resource) -> bool:
        return is_hook(resource)

    def deletes(self, resource: Resource) -> bool:
        own = _words(resource, "sync-options")
        if self.prunes is False or is_hook(resource):
            return False
        if self.removal:
            return not (resource.manifest.is_crd or resource.is_kept or "Delete=false" in own | self.sync_options)
        return not {"Prune=false", "Prune=confirm"} & (own | self.sync_options)

    def _is_passed_over(self, resource: Resource, operation: Operation) -> bool:
        """It matters only for a replacement, which can be refused although nothing has changed."""
        if "ApplyOutOfSyncOnly=true" not in self.sync_options or not self.is_replaced(resource) or is_hook(resource):
            return False
        old = operation.old.by_key.get(resource.key) if operation.old else None
        return old is not None and old.body == resource.body and operation.stored(resource.key) is not None


def stage(resource: Resource) -> SyncStage | None:
    """None for what a sync does not send."""
    phase = _phase(resource)
    return None if phase is None else SyncStage(phase, _wave(resource))


def _wave(resource: Resource) -> int:
    try:
        return int(text_at(resource.manifest.annotations, f"{_MARKS}sync-wave"))
    except ValueError:
        return resource.hook.weight if resource.hook else 0


def _words(resource: Resource, annotation: str) -> frozenset[str]:
    written = text_at(resource.manifest.annotations, _MARKS + annotation)
    return frozenset(word.strip() for word in written.split(",") if word.strip())


def is_hook(resource: Resource) -> bool:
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
    return None if is_hook(resource) else 1


def _has_other_role(binding: Resource, operation: Operation) -> bool:
    """RBAC objects first pass `kubectl auth reconcile`, which makes such a binding again."""
    entry = operation.stored(binding.key) if binding.key.kind in ("RoleBinding", "ClusterRoleBinding") else None
    return entry is not None and dig(entry.resource.body, "roleRef") != dig(binding.body, "roleRef")
