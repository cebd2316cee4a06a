"""A uid or resourceVersion that was copied from a cluster into a chart."""

from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.kube import apis
from lintkit.kube.assigned import STAND_IN_UID
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import text_at
from lintkit.rule import Needs, Scope, define

COPIED_IDENTITY = define("copied-identity", "warning", Scope.OBJECT, Needs.HELM)
_HARMLESS = ("", "0", STAND_IN_UID)


@on_outcome(COPIED_IDENTITY)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    # A plain file with these is what `kubectl get` printed, and they may well be its object's own.
    templated = (r for r in outcome.release.deployed if r.manifest.source.template)
    for resource in templated:
        for field in _compared(resource, outcome.deployer.client):
            if text_at(resource.body, "metadata", field) not in _HARMLESS:
                message = (
                    f"{resource}: metadata.{field} is the server's to set: "
                    "an upgrade, or even the install, is refused unless the cluster's object has this very value"
                )
                help = "Remove `uid` and `resourceVersion` from the metadata."
                yield Diagnostic(
                    COPIED_IDENTITY, "warning", resource, ("metadata", field), message, help, cause="copied"
                )


def _compared(resource: Resource, client: Client) -> tuple[str, ...]:
    """Creating an object ignores both fields, but for the uid of an applied one."""
    if resource.hook or resource.in_crds:
        return ("uid",) if client is Client.SERVER_SIDE else ()
    # Helm 3 patches a custom resource with only what differs between the two manifests.
    sends_all = client is Client.SERVER_SIDE or apis.is_builtin_group(resource.manifest.group)
    return ("uid", "resourceVersion") if sends_all else ()
