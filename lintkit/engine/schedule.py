"""The selected releases, by cluster and in the order in which they are deployed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from lintkit.cluster.state import Cluster
from lintkit.config.file import ClusterConfig
from lintkit.config.settings import KubeVersion
from lintkit.deploy.deployers import Deployer
from lintkit.diagnostic import Diagnostic, listing
from lintkit.discovery.declaration import ReleaseId
from lintkit.discovery.root import Node, Root
from lintkit.discovery.roots import left_of
from lintkit.discovery.variants import Variant
from lintkit.engine import dependencies
from lintkit.engine.dependencies import waits_for
from lintkit.engine.pairing import ReleaseChange
from lintkit.engine.peers import LocalPeers, Peers
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.engine.selection import Selection
from lintkit.engine.start import Start
from lintkit.errors import LintkitError
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import text_at
from lintkit.sources import pool
from lintkit.sources.content import NOT_CHECKED
from lintkit.sources.discover import Unit

# Which of a repository's clusters `--cluster` shows. Held against another, it would give false errors.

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


# Which releases the deployer uninstalls on the way from the old side to the new.


class Removals:
    def __init__(self, releases: list[ReleaseChange], roots: list[Root]) -> None:
        """`roots` are those of the new side."""
        self._in_roots = {(root.place, resource.key) for root in roots for resource in root.objects}
        self._now = {each.old: each.new for each in releases if each.old}
        self._declared = {(each.new.root.place, each.new.id) for each in releases if each.new}

    def deployers(self, old: Node) -> Sequence[Deployer]:
        """Those who uninstall the old release; nobody if it stays or is upgraded."""
        why = self._reason(old) if old.declaration.installed else ""
        return old.declaration.removal(why) if why else ()

    def is_unknown(self, old: Node) -> bool:
        """Of a release that the new side lacks: whether it may only be hidden by something that could not be read."""
        if (old.root.place, old.declaration.generated_by) in self._declared:  # listed only where it is unresolved
            return True
        if old.parent is None:
            return False
        parent = self._now.get(old.parent)
        return not parent.is_whole if parent else self.is_unknown(old.parent)

    def _reason(self, old: Node) -> str:
        new = self._now[old]
        if new is None:
            return f"{old.id} is deleted" if self._is_holder_deleted(old) else ""
        if not new.declaration.installed:
            return f"{old.id} has `installed: false`"
        if old.parent and new.parent and old.parent.id != new.parent.id and self._is_holder_deleted(old):
            giver = self._now.get(old.parent)
            if not (giver and waits_for(giver, new.parent)):
                return f"{old.parent.id} can prune {old.id} before {new.parent.id} takes it over"
        before, after = old.declaration.installation(), new.declaration.installation()
        changed = [name for name in before if before[name] and after.get(name) and before[name] != after[name]]
        return f"{old.id} gets another {changed[0]}, for which it is uninstalled first" if changed else ""

    def _is_holder_deleted(self, old: Node) -> bool:
        holder = old.declaration.holder
        # helmfile forgets a release that is taken out, and a release that applies itself is never pruned.
        if not isinstance(holder, Resource) or old is old.root.manager:
            return False
        if old.parent is None:
            return not (old.declaration.is_kept_by_generator and (old.root.place, holder.key) in self._in_roots)
        if parent := self._now.get(old.parent):
            if parent.release is not None and holder.key in parent.release.by_key:
                return not old.declaration.is_kept_by_generator  # an ApplicationSet deletes what it has made
            return parent.declaration.deletes(holder)
        return any(deployer.deletes(holder) for deployer in self.deployers(old.parent))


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
        deployed = (each for each in self.selection.declared if not each.node.root.is_undeployed)
        paths = self.selection.paths
        waiting = [each for each in deployed if each.new and each.new.declaration.needs and paths.includes(each.new)]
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
