"""Which of a repository's clusters `--cluster` shows. Held against another, it would give false errors."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.cluster.state import Cluster
from lintkit.diagnostic import Diagnostic, listing
from lintkit.discovery.root import Node
from lintkit.errors import LintkitError
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import text_at
from lintkit.sources.content import NOT_CHECKED

_PATHS = (("spec", "path"), ("spec", "source", "path"))


class ClusterName(NamedTuple):
    place: str  # of the root, if that stands for a whole cluster
    environment: str
    destination: str

    @staticmethod
    def of(node: Node) -> "ClusterName":
        environment = "" if node.root.environment == "default" else node.root.environment
        return ClusterName(node.root.name if node.root.is_cluster else "", environment, node.cluster)

    def __str__(self) -> str:
        return ", ".join(filter(None, self)) or "the default cluster"


_LOOSE = ClusterName("", "", "")


def shown_by(cluster: Cluster, nodes: Sequence[Node], asked: Sequence[Node]) -> set[ClusterName]:
    """All names of that cluster. `asked` are the releases below the paths that the user has named."""
    for candidates in (nodes, asked):
        names = set(map(ClusterName.of, candidates))
        # Loose declarations beside a single root, such as a helmfile that bootstraps it, are for its cluster.
        if len(names) == 1 or (len(names) == 2 and _LOOSE in names and any(name.place for name in names)):
            return names
    # Flux and Argo CD keep their declarations in the cluster. What all clusters declare alike tells none apart.
    matches = {ClusterName.of(node): 0 for node in nodes}
    for node in nodes:
        matches[ClusterName.of(node)] += node.cluster == node.home and _is_live(node, cluster)
    best = {name for name, count in matches.items() if count == max(matches.values())}
    if len(best) > 1:
        raise LintkitError(
            f"The repository deploys to several clusters ({listing(best)}), and the file of --cluster could be of any: "
            "name the folder of one, or its --environment."
        )
    return best


def not_shown(node: Node, shown: set[ClusterName]) -> Diagnostic:
    message = f"The releases of {ClusterName.of(node)} were judged without --cluster, which shows {max(shown)}"
    help = "To have them judged against their own cluster, run lintkit again with a snapshot of it."
    return Diagnostic.about(node.declaration.pointer(), NOT_CHECKED, "note", message, help)


def _is_live(node: Node, cluster: Cluster) -> bool:
    holder = node.declaration.holder
    if not isinstance(holder, Resource) or not (entry := cluster.get(holder.key)):
        return False
    paths = [[text_at(each.body, *path).strip("./") for path in _PATHS] for each in (holder, entry.resource)]
    return any(paths[0]) and paths[0] == paths[1]
