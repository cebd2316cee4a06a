"""The CRDs that the releases of one cluster bring, found by opening as few of them as will do."""

from collections.abc import Callable, Iterator

from lintkit.cluster.release import GroupKind, defined_kind
from lintkit.discovery.node import Node
from lintkit.discovery.root import Root
from lintkit.manifest.objects import Manifest
from lintkit.sources.gitops_kinds import HELM_RELEASE

Find = Callable[[GroupKind], Manifest | None]
# What a cluster that Flux or Argo CD deploys has anyway. Looking for these in every chart would be in vain.
_OWN_GROUPS = (".fluxcd.io", "argoproj.io")


class ClusterCrds:
    """`elsewhere` looks in the parts of the input that no release deploys."""

    def __init__(self, root: Root, cluster: str, elsewhere: Find | None) -> None:
        self._root, self._cluster, self._elsewhere = root, cluster, elsewhere
        self._found: dict[GroupKind, Manifest | None] = {}
        self._of_group: dict[str, list[Manifest]] = {}

    def find(self, kind: GroupKind) -> Manifest | None:
        if kind not in self._found:
            own = (crd for node in self._providers(kind[0]) for crd in _crds(node) if defined_kind(crd) == kind)
            self._found[kind] = next(own, None) or (self._elsewhere(kind) if self._elsewhere else None)
        return self._found[kind]

    def of_group(self, group: str) -> list[Manifest]:
        """Those of the first release that has any."""
        if group not in self._of_group:
            each = ([crd for crd in _crds(node) if defined_kind(crd)[0] == group] for node in self._providers(group))
            self._of_group[group] = next(filter(None, each), [])
        return self._of_group[group]

    def _providers(self, group: str) -> Iterator[Node]:
        for node in self._likeliest_first(group):
            if node.cluster == self._cluster and node.declaration.installed and group in node.defined_groups:
                yield node

    def _likeliest_first(self, group: str) -> Iterator[Node]:
        root = self._root
        yield from [node for node in root.nodes.values() if node.manifest_files]
        if group.endswith(_OWN_GROUPS):
            return
        product = group.rpartition(".")[0].rpartition(".")[2]
        for node in [node for node in root.nodes.values() if product in node.id.name]:
            root.expand(node)
            yield from (node, *node.children)
        root.expand_all(HELM_RELEASE[1])
        yield from [node for node in root.nodes.values() if not node.manifest_files]


def _crds(node: Node) -> list[Manifest]:
    return [resource.manifest for resource in node.objects if resource.manifest.is_crd]
