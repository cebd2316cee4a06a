"""What the server's admission refuses. Most input has nothing that could, and then nothing more is imported."""

from collections.abc import Iterable

from lintkit.checks.registry import on_outcome
from lintkit.cluster.admission.request import BINDING, POD_SECURITY_LABEL, POLICY, POLICY_INVALID
from lintkit.cluster.state import Cluster
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.resource import Key

_CLUSTER_WIDE = (BINDING, ("scheduling.k8s.io", "PriorityClass"), ("node.k8s.io", "RuntimeClass"))


@on_outcome()
def check(outcome: Outcome) -> Iterable[Diagnostic]:
    if not _can_refuse(outcome):
        return ()
    from lintkit.checks.admission.replay import diagnostics

    return diagnostics(outcome)


def _can_refuse(outcome: Outcome) -> bool:
    """The cluster keeps a place for a kind whose objects are all deleted, so the last one tells of the first too."""
    cluster = outcome.cluster
    if cluster.listed or any((*kind, "") in cluster.entries for kind in _CLUSTER_WIDE):
        return True
    keys = (resource.key for resource in outcome.release.all)
    names = {key.name if key.kind == "Namespace" else key.namespace for key in keys} | {outcome.owner.namespace}
    return any(_is_governed(name, cluster) or _is_governed(name, outcome.before) for name in names)


def _is_governed(namespace: str, cluster: Cluster) -> bool:
    if any(("", kind, namespace) in cluster.entries for kind in ("LimitRange", "ResourceQuota")):
        return True
    entry = cluster.get(Key("", "Namespace", "", namespace))
    return entry is not None and any(key.startswith(POD_SECURITY_LABEL) for key in entry.resource.manifest.labels)


@on_outcome(POLICY_INVALID)
def check_policies(outcome: Outcome) -> Iterable[Diagnostic]:
    if not (policies := outcome.release.of_kind(*POLICY)):
        return ()
    from lintkit.checks.admission.policies import compile_faults

    # A house rule is checked once for the whole run.
    known = [entry.resource.body for entry in outcome.before.of_kind(*POLICY) if entry.assumed]
    return [d for each in policies if each.body not in known for d in compile_faults(each, outcome.server.minor)]
