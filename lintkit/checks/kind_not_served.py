"""Custom resources whose kind the server does not know when it is asked."""

from collections.abc import Iterator

from lintkit.checks.diagnosis import Diagnosis, Pointer
from lintkit.checks.gitops_fields import fields_of
from lintkit.checks.registry import on_outcome
from lintkit.cluster.resource import Resource
from lintkit.cluster.server import Installed
from lintkit.deploy.operation import Outcome
from lintkit.rule import Scope, define

KIND_NOT_SERVED = define("kind-not-served", "error", Scope.CLUSTER)
UNKNOWN_KIND = define("unknown-kind", "note", Scope.CLUSTER)
_PATH = ("apiVersion",)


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
        elif not fields_of(resource):  # a cluster that Flux or Argo CD deploys has their CRDs
            message = f"{resource} was not checked: the CRD for {resource.manifest.api_version} is not in sight"
            help = "The cluster must have it already. Pass it with --crds PATH to have the resource checked."
            yield Diagnosis(UNKNOWN_KIND, "note", resource, _PATH, message, help)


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
