"""Whether the cluster holds a resource that a change to its CRD could hurt."""

from lintkit.cluster.release import defined_kind
from lintkit.cluster.state import Entry
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.values import list_at, text_at


def unless_unused(found: Diagnostic, outcome: Outcome) -> Diagnostic:
    """`found` is about a CRD that now takes less."""
    assert found.resource is not None
    crd, cluster = found.resource.manifest, outcome.before
    group, kind = defined_kind(crd)
    # To know of all Pods is to have seen every namespace.
    sees_everywhere = cluster.is_cluster_wide((group, kind)) or cluster.knows_all("", "Pod", "")
    if not (sees_everywhere and cluster.knows_all(group, kind, "") and (group, kind) in cluster.definitions):
        return found
    resources = cluster.of_kind(group, kind)
    if not resources:
        return found.lowered("note", "the cluster has no resource of this kind")
    served = {f"{group}/{version}" for version in outcome.server.definition(crd).served_versions}
    is_about_version = found.path[-1] in ("versions", "served") and len(found.path) in (2, 4)
    if is_about_version and all(_written_in(entry) <= served for entry in resources):
        return found.lowered("note", "no resource in the cluster is written in that version")
    return found


def _written_in(entry: Entry) -> set[str]:
    """An object that names no manager may have been written in any version."""
    return {text_at(each, "apiVersion") for each in list_at(entry.resource.body, "metadata", "managedFields")} or {""}
