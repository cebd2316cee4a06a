"""Custom resources whose kind the server does not know when it is asked."""

from collections.abc import Iterator

from lintkit.checks.diagnosis import Diagnosis, Pointer
from lintkit.checks.gitops_fields import fields_of
from lintkit.checks.registry import on_outcome
from lintkit.cluster.release import defined_kind
from lintkit.cluster.resource import Resource
from lintkit.cluster.server import Installed
from lintkit.deploy.operation import Outcome
from lintkit.rule import Certainty, Scope, define

KIND_NOT_SERVED = define("kind-not-served", "error", Scope.CLUSTER)
UNKNOWN_KIND = define("unknown-kind", "note", Scope.CLUSTER)
_PATH = ("apiVersion",)
_HELM_2_HOOK = "crd-install"


@on_outcome(KIND_NOT_SERVED, UNKNOWN_KIND)
def check(outcome: Outcome) -> Iterator[Diagnosis]:
    for resource, installed in outcome.unmapped:
        own = outcome.release.definitions.get((resource.manifest.group, resource.manifest.kind))
        if own and (served := outcome.server.definition(own.manifest).served_versions) and _version(resource) in served:
            yield _too_late(resource, own, outcome)
        elif installed:
            yield _other_version(resource, installed)
        elif own:
            yield _other_version(resource, Installed(own.manifest, outcome.server.definition(own.manifest)))
        elif kind := _in_other_case(resource, outcome):
            message = f'{resource} is refused with "no matches for kind": its CRD spells the kind {kind}'
            yield Diagnosis(KIND_NOT_SERVED, "error", resource, ("kind",), message, f"Write `kind: {kind}`.")
        elif hook := _dropped_crd(resource, outcome):
            message = f'{resource} is refused with "no matches for kind": Helm drops its CRD, a {_HELM_2_HOOK} hook'
            help, related = "Move the CRD to crds/.", (Pointer(hook, ("metadata", "annotations"), "its CRD"),)
            found = Diagnosis(KIND_NOT_SERVED, "error", resource, _PATH, message, help, related)
            yield found.doubted(Certainty.LIKELY, "the cluster may have the CRD from earlier") if outcome.old else found
        elif not fields_of(resource):  # a cluster that Flux or Argo CD deploys has their CRDs
            message = f"{resource} was not checked: the CRD for {resource.manifest.api_version} is not in sight"
            help = "The cluster must have it already. Pass it with --crds PATH to have the resource checked."
            yield Diagnosis(UNKNOWN_KIND, "note", resource, _PATH, message, help)


def _in_other_case(resource: Resource, outcome: Outcome) -> str | None:
    """The kind of a known CRD that differs only in letter case. Two such CRDs would clash, so the cluster lacks it."""
    group, wanted = resource.manifest.group, resource.manifest.kind.lower()
    known = (*outcome.release.definitions, *outcome.cluster.definitions)
    return next((kind for other, kind in known if other == group and kind.lower() == wanted), None)


def _dropped_crd(resource: Resource, outcome: Outcome) -> Resource | None:
    kind = resource.manifest.group, resource.manifest.kind
    dropped = (hook for hook in outcome.release.hooks if hook.hook and _HELM_2_HOOK in hook.hook.unknown)
    return next((hook for hook in dropped if defined_kind(hook.manifest) == kind), None)


def _version(resource: Resource) -> str:
    return resource.manifest.api_version.rpartition("/")[2]


def _too_late(resource: Resource, crd: Resource, outcome: Outcome) -> Diagnosis:
    start = f'{resource} is refused with "no matches for kind"'
    if crd.in_crds and outcome.old:
        message = f"{start}: {resource.manifest.api_version} comes with a CRD in crds/, which an upgrade skips"
        help = "Apply the CRD with `kubectl apply --server-side` before the upgrade; `lintkit plan` prints the steps."
    else:
        message = f"{start}: its CRD is in the same release, and Helm looks kinds up before it sends anything"
        event = "post-upgrade" if outcome.old else "post-install"
        help = f"Move the CRD to crds/ or to a release of its own, or make the resource a {event} hook."
    return Diagnosis(KIND_NOT_SERVED, "error", resource, _PATH, message, help, (Pointer(crd, (), "its CRD"),))


def _other_version(resource: Resource, installed: Installed) -> Diagnosis:
    served = ", ".join(sorted(installed.definition.served_versions)) or "none"
    message = f"{resource} uses {resource.manifest.api_version}, a version that its CRD does not serve"
    return Diagnosis(KIND_NOT_SERVED, "error", resource, _PATH, message, f"Use a version that it serves: {served}.")
