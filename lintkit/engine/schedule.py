"""The selected releases, by cluster and in the order in which they are deployed."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from lintkit.cluster.state import Cluster
from lintkit.config.file import ClusterConfig
from lintkit.config.settings import KubeVersion
from lintkit.discovery.declaration import ReleaseId
from lintkit.discovery.root import Node, Root
from lintkit.discovery.roots import left_of
from lintkit.discovery.variants import Variant
from lintkit.engine import dependencies
from lintkit.engine.observed import ClusterName, not_shown, shown_by
from lintkit.engine.pairing import ReleaseChange
from lintkit.engine.peers import LocalPeers, Peers
from lintkit.engine.removals import Removals
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.engine.selection import Selection
from lintkit.engine.start import Start
from lintkit.sources import pool
from lintkit.sources.discover import Unit


class Schedule:
    """`setting` names the Kubernetes version, where the run has several."""

    def __init__(self, selection: Selection, start: Start, setting: str) -> None:
        self.selection, self._start, self._setting = selection, start, setting
        self.removals, self._settings = Removals(selection.declared, selection.new.roots), selection.new.side.settings
        self._roots = [*(selection.old.roots if selection.old else ()), *selection.new.roots]
        self._all_local = LocalPeers(selection.new.side, selection.comparison.new.all_units.copy)
        # What another cluster's releases bring says nothing of this one.
        self._undeployed = LocalPeers(selection.new.side, self._undeployed_units)
        self._groups = self._by_cluster()
        self._shown = self._shown_by_snapshot()

    def jobs(self) -> Iterator["ClusterJob"]:
        for root, cluster, changes in self._groups:
            yield self.job(root, cluster, changes)

    def job(self, root: Root, cluster: str, changes: list[ReleaseChange]) -> "ClusterJob":
        node, config = changes[0].node, self._config_of(root, cluster)
        judged = [each.new for each in changes if each.new]
        peers = partial(Peers, root, cluster, judged, self._undeployed if root.is_cluster else self._all_local)
        if snapshot := self._settings.snapshot_of(config):
            start = self._start.over(snapshot)
        else:
            start = self._start.observed if self._is_shown(node) else self._start.unobserved
        order = dependencies.in_order(changes)
        return ClusterJob(self, cluster, start, self._settings.version_of(config), order, peers)

    def subject(self, change: ReleaseChange) -> Subject:
        node, setting = change.node, ", ".join(filter(None, (self._setting, change.variant.name)))
        if node.is_local:
            return Subject(node.id.name, change, setting)
        root = node.root
        is_the_root = node.id == ReleaseId("helmfile", "", PurePath(root.place).name)
        place = root.name if self._is_one_of_several(node) and not is_the_root else ""
        environment = "" if root.environment == "default" else root.environment
        cluster = ", ".join(dict.fromkeys(filter(None, (place, environment, node.cluster))))
        own = root.place if is_the_root else str(node.id)
        return Subject(f"{cluster}: {own}" if cluster else own, change, setting, cluster)

    def remarks(self) -> Iterator[ReleaseResult]:
        """What is known without a simulation."""
        for _, _, changes in self._groups:
            if self._shown and not self._is_shown(node := changes[0].node):
                yield ReleaseResult(Subject("", changes[0]), [not_shown(node, self._shown)])
        if not self._settings.is_first_shard:
            return
        # A `dependsOn` changes nothing that is deployed, so it is looked at wherever it has been read.
        declared, paths = self.selection.declared, self.selection.paths
        waiting = [each for each in declared if each.new and each.new.declaration.needs and paths.includes(each.new)]
        for change, diagnostic in dependencies.faults(waiting):
            yield ReleaseResult(self.subject(change), [diagnostic])

    def _by_cluster(self) -> list[tuple[Root, str, list[ReleaseChange]]]:
        share, shares = self._settings.shard or (1, 1)
        numbers: dict[object, int] = {}  # the variants of one chart go to one shard
        successors = {(root.place, root.environment): root for root in self.selection.new.roots}
        clusters: dict[tuple[Root, str], list[ReleaseChange]] = defaultdict(list)
        for each in self.selection.selected:
            node, root = each.node, each.node.root
            if numbers.setdefault(node.id if node.is_local else node, len(numbers)) % shares == share - 1:
                home = root if node.is_local else successors.get((root.place, root.environment), root)
                clusters[home, node.cluster].append(each)
        return [(*key, changes) for key, changes in clusters.items()]

    def _shown_by_snapshot(self) -> set[ClusterName] | None:
        nodes = [each.node for each in self.selection.declared]
        if not self._start.observed.is_observed or all(changes[0].node.is_local for *_, changes in self._groups):
            return None
        return shown_by(self._start.observed, nodes, list(filter(self.selection.paths.includes, nodes)))

    def _is_shown(self, node: Node) -> bool:
        return node.is_local or self._shown is None or ClusterName.of(node) in self._shown

    def _config_of(self, root: Root, cluster: str) -> ClusterConfig:
        """An Argo CD destination or a helmfile's context is found by its name."""
        named = (each for each in self._settings.config.clusters if cluster and each.name == cluster)
        return next(named, ClusterConfig() if cluster and root.manager else root.side.cluster)

    def _is_one_of_several(self, node: Node) -> bool:
        root = node.root
        return (root.is_cluster and self.selection.new.has_spared_clusters) or any(
            (each.environment and root.environment)
            or (each.is_cluster and root.is_cluster)
            or (node.home, node.id) in each.nodes
            for each in self._roots
            if each.place != root.place
        )

    def _undeployed_units(self) -> list[Unit]:
        new = self.selection.new
        units = [] if new.has_spared_clusters else new.side.tree.all_units
        return [rest for unit in units if (rest := left_of(unit, new.deployed))]


class ClusterJob(NamedTuple):
    """The releases that meet each other on one cluster. A local release has a cluster to itself."""

    schedule: Schedule
    name: str  # empty for the cluster of the root itself
    start: Cluster
    kube_version: KubeVersion | None  # the cluster's own, from the config
    changes: list[ReleaseChange]
    peers: partial[Peers]

    def with_variant(self, variant: Variant) -> "ClusterJob":
        """The same local chart with other values."""
        (change,) = self.changes
        old = ReleaseChange(change.old, None).unit if change.old else None
        return self.schedule.job(
            change.node.root, self.name, [self.schedule.selection.local_change(old, change.unit, variant)]
        )

    @property
    def weight(self) -> int:
        """In bytes of plain YAML."""
        unit = self.changes[0].unit
        if unit and unit.kind == "files":
            return sum(file.size for file in unit.files)
        return len(self.changes) * pool.WORTH_A_POOL
