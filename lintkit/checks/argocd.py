"""What only Argo CD objects to in a release."""

from collections.abc import Iterator

from lintkit.checks.hooks import HOOK_TOO_EARLY
from lintkit.checks.registry import on_outcome
from lintkit.cluster import references
from lintkit.cluster.pods import workload_of
from lintkit.cluster.references import made_by
from lintkit.deploy import ignored_fields
from lintkit.deploy.argocd import ArgoCD, is_hook, stage
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.kube import apis
from lintkit.kube.refusals import MISSING_FIELD
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig
from lintkit.rule import Scope, define

PROJECT_FORBIDS = define("project-forbids", "error", Scope.CLUSTER)
SYNC_STATUS = define("sync-status", "note", Scope.RELEASE)
_NAME = ("metadata", "name")
_DROPPED = ("spec", "preserveUnknownFields")
# Argo CD waits until these are healthy.
_AWAITED = ("Job", "Pod", "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")


@on_outcome()
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    if isinstance(deployer := outcome.deployer, ArgoCD):
        synced = [resource for resource in outcome.release.all if stage(resource)]
        yield from () if deployer.has_namespace else _without_namespace(synced, outcome)
        yield from _too_early(synced, outcome)
        yield from _never_in_sync(synced, deployer)
        if synced and deployer.is_automated and all(map(is_hook, synced)) and not outcome.release.partial:
            message = (
                "The Application holds only hooks, so it always counts as synced and automated sync never runs them"
            )
            help = "Add an ordinary object that changes with the hooks, or sync the Application by hand."
            yield Diagnostic(SYNC_STATUS, "note", synced[0], ("metadata", "annotations"), message, help)


def is_namespaced(resource: Resource, outcome: Outcome) -> bool | None:
    """None for a custom resource whose CRD is not in the input."""
    return bool(resource.key.namespace) if outcome.subject(resource) else apis.is_namespaced(*resource.key[:2])


def _without_namespace(synced: list[Resource], outcome: Outcome) -> Iterator[Diagnostic]:
    bare = [
        each for each in synced if not each.manifest.namespace and not is_hook(each) and is_namespaced(each, outcome)
    ]
    if bare:
        message = (
            f"Neither the Application's destination nor {listing(bare)} names a namespace, so Argo CD does not sync"
        )
        help = "Set `spec.destination.namespace` on the Application, or give each object its namespace."
        yield Diagnostic(MISSING_FIELD, "error", bare[0], ("metadata", "namespace"), message, help)


def _too_early(synced: list[Resource], outcome: Outcome) -> Iterator[Diagnostic]:
    staged = sorted(((at, each) for each in synced if (at := stage(each))), key=lambda pair: pair[0], reverse=True)
    earliest = {resource.key: (at, resource) for at, resource in staged}
    for at, resource in staged:
        workload = workload_of(resource) if resource.key.kind in _AWAITED and at < staged[0][0] else None
        for reference in references.needs(workload) if workload else ():
            later, needed = earliest.get(reference.target, (at, resource))
            if later > at and not outcome.before.get(needed.key) and not made_by(needed.key, resource.key.namespace):
                message = (
                    f"{resource} is synced in {at} and needs {needed}, which comes only in {later}: "
                    "its pod cannot start, and Argo CD waits for it"
                )
                help = f"Give {needed} the same hook and an earlier `argocd.argoproj.io/sync-wave`, or move this later."
                help = help if later.phase > at.phase else f"Give {needed} an earlier `argocd.argoproj.io/sync-wave`."
                related = (Pointer(needed, _NAME, "is made later"),)
                yield Diagnostic(
                    HOOK_TOO_EARLY, "warning", resource, reference.path, message, help, related, cause=str(needed)
                )


def _never_in_sync(synced: list[Resource], deployer: ArgoCD) -> Iterator[Diagnostic]:
    crds = (each for each in synced if each.manifest.is_crd and dig(each.body, *_DROPPED) is False)
    if differing := [crd for crd in crds if not ignored_fields.covers(deployer.ignored_paths(crd), _DROPPED)]:
        message = (
            f"The server drops `preserveUnknownFields: false` from {listing(differing)}, "
            "so Argo CD 3 shows the Application as out of sync after every sync"
        )
        help = "Leave the field out, or list `/spec/preserveUnknownFields` under the Application's `ignoreDifferences`."
        yield Diagnostic(SYNC_STATUS, "note", differing[0], _DROPPED, message, help)
