"""Which of a repository's clusters `--cluster` shows. Held against another, it would give false errors."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.checks.between_releases import at
from lintkit.checks.diagnosis import Diagnosis, listing
from lintkit.cluster.resource import Resource
from lintkit.cluster.state import Cluster
from lintkit.errors import LintkitError
from lintkit.gitops.node import Node
from lintkit.manifest.values import text_at
from lintkit.sources.problems import NOT_CHECKED

_PATHS = (("spec", "path"), ("spec", "source", "path"))


class ClusterName(NamedTuple):
    place: str  # of the root, if that stands for a whole cluster
    environment: str
    destination: str

    @staticmethod
    def of(node: Node) -> "ClusterName":
        return ClusterName(node.root.place if node.root.is_cluster else "", node.root.environment, node.cluster)

    def __str__(self) -> str:
        place = self.place.removesuffix(f"{os.sep}flux-system")
        return ", ".join(filter(None, self._replace(place=place))) or "the cluster of the declarations"


def shown_by(cluster: Cluster, nodes: Sequence[Node], asked: Sequence[Node]) -> ClusterName:
    """`asked` are the releases below the paths that the user has named."""
    for candidates in (nodes, asked):
        if len(names := set(map(ClusterName.of, candidates))) == 1:
            return names.pop()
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
    return best.pop()


def not_shown(node: Node, shown: ClusterName) -> Diagnosis:
    message = f"The releases of {ClusterName.of(node)} were judged without --cluster, which shows {shown}"
    help = "To have them judged against their own cluster, run lintkit again with a snapshot of it."
    return at(node.declaration.holder, node.declaration.field, NOT_CHECKED, "note", message, help)


def _is_live(node: Node, cluster: Cluster) -> bool:
    holder = node.declaration.holder
    if not isinstance(holder, Resource) or not (entry := cluster.get(holder.key)):
        return False
    paths = [[text_at(each.body, *path).strip("./") for path in _PATHS] for each in (holder, entry.resource)]
    return any(paths[0]) and paths[0] == paths[1]
