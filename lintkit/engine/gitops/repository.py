"""All that Flux, Argo CD and helmfile deploy from a repository, cluster by cluster."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lintkit.cluster.release import Target
from lintkit.cluster.state import Cluster
from lintkit.diagnostic import Pointer
from lintkit.discovery.charts import Charts
from lintkit.discovery.checkouts import Checkout, Checkouts
from lintkit.discovery.crds import ClusterCrds, Find
from lintkit.discovery.declaration import ReleaseId
from lintkit.discovery.node import Node
from lintkit.discovery.root import Root
from lintkit.discovery.side import Side, Tools
from lintkit.engine.cases import Case
from lintkit.engine.crd_index import CrdIndex
from lintkit.engine.gitops import needs
from lintkit.engine.gitops.asked import Asked
from lintkit.engine.gitops.cluster_run import ClusterRun
from lintkit.engine.gitops.observed import ClusterName, not_shown, shown_by
from lintkit.engine.gitops.removals import Removals
from lintkit.engine.gitops.roots import Roots, deployed_files, left_of
from lintkit.engine.gitops.tracking import Tracker, Versions
from lintkit.engine.loading import Loader
from lintkit.engine.pairing import Pair
from lintkit.engine.selection import Selection
from lintkit.engine.trees import Tree, Trees
from lintkit.manifest.resource import Resource
from lintkit.sources import disk
from lintkit.sources.discover import Unit

if TYPE_CHECKING:
    from lintkit.engine.run import Run


class Repository:
    """Read `cases` first. What they leave is then known to `rest_of`."""

    def __init__(self, run: "Run", trees: Trees, loader: Loader) -> None:
        self._run, self._trees, self._loader = run, trees, loader
        options, renderer = run.options, loader.renderer
        charts = Charts(partial(loader.fetch, may_pull=options.pull or options.build_dependencies))
        checkouts = Checkouts(trees.new.top, renderer.workspace, options.pull)
        self._tools = Tools(renderer, checkouts, charts, options.pull, run.settings.environments)
        self._asked = Asked(trees.asked, run.config, trees.old.prefix if trees.old else "")
        self._old: list[Root] = []
        self._new: list[Root] = []

    def cases(self) -> Iterator[Case]:
        targets = self._run.settings.targets
        for version, target in targets.items():
            self._old = self._roots(self._trees.old, self._loader.run_config.in_the_past(target), is_old=True)
            self._new = self._roots(self._trees.new, target, is_old=False)
            label = f"Kubernetes {version}" if len(targets) > 1 else ""
            yield from (case._replace(variant=label) for case in self._cases())

    def rest_of(self, selection: Selection) -> Selection:
        """What no release deploys is still judged by itself."""
        old, new = deployed_files(self._old), deployed_files(self._new)
        pairs = [rest for each in selection.pairs if (rest := self._rest(each, old, new))]
        nodes = (node for root in self._new for node in root.nodes.values())
        read = new.union(*{node.declaration.written_in() for node in nodes})
        skipped = [label for label in selection.skipped if disk.normal(Path(label)) not in read]
        return selection._replace(pairs=pairs, skipped=skipped)

    def _rest(self, each: Pair, old: set[Path], new: set[Path]) -> Pair | None:
        if each.new and each.new.is_chart and self._has_own_values(each.new):
            return each
        after = left_of(each.new, new) if each.new else None
        before = left_of(each.old, old) if each.old else None
        if after is None and (each.new or before is None):
            return None
        return each._replace(old=each.old if after and after.is_chart else before, new=after)

    def _has_own_values(self, chart: Unit) -> bool:
        """Or else the values that its releases give are the only ones that it is meant to work with."""
        return not chart.walked or any(variant.new_values for variant in self._run.variants.of(None, chart))

    def _roots(self, tree: Tree | None, target: Target, is_old: bool) -> list[Root]:
        if tree is None:
            return []
        side = Side(Checkout(tree.top, tree.label), self._tools, target, self._loader.run_config.helms_for(target))
        given = self._run.variants.given_only()
        variant = given._replace(target=target, new_values=given.old_values if is_old else given.new_values)
        return Roots(tree, side, self._loader, variant).find()

    def _cases(self) -> Iterator[Case]:
        tracker = Tracker(self._old, self._new, self._trees, self._asked)
        tracker.run()
        share, shares = self._run.shard or (1, 1)
        clusters: dict[tuple[Root, str], list[Versions]] = defaultdict(list)
        successors = {(root.place, root.environment): root for root in self._new}
        for each in tracker.due[share - 1 :: shares]:
            root = each.node.root
            clusters[successors.get((root.place, root.environment), root), each.node.cluster].append(each)
        removals, elsewhere = Removals(tracker.all), self._undeployed_crds()
        run_config, nodes = self._loader.run_config, [each.node for each in tracker.all]
        is_observed = run_config.cluster.is_observed and clusters
        shown = shown_by(run_config.cluster, nodes, list(filter(self._asked.includes, nodes))) if is_observed else None
        for (root, name), releases in clusters.items():
            own = ClusterName.of(releases[0].node)
            is_shown = shown is None or own in shown
            if shown and not is_shown:
                yield self._blank(releases[0].node)._replace(name="", found=[not_shown(releases[0].node, shown)])
            crds = ClusterCrds(
                root, name, elsewhere if root.is_cluster else self._loader.run_config.cluster.external_crds
            )
            run = ClusterRun(root, name, releases, crds, removals, self._loader, self._blank, bool(self._trees.old))
            yield from run.cases(run_config.cluster if is_shown else run_config.unobserved)
        if share == 1:
            yield from self._dependencies(tracker)

    def _dependencies(self, tracker: Tracker) -> Iterator[Case]:
        """A `dependsOn` changes nothing that is deployed, so it is looked at wherever it has been read."""
        asked = [
            each for each in tracker.all if each.new and each.new.declaration.needs and self._asked.includes(each.new)
        ]
        for each in asked:
            if found := list(needs.unmet(each)):
                yield self._blank(each.node)._replace(found=found)
        before = {frozenset(node.id for node in circle) for circle, _ in needs.circles([e.old for e in asked if e.old])}
        for circle, diagnostic in needs.circles([each.node for each in asked]):
            if frozenset(node.id for node in circle) not in before:
                yield self._blank(circle[0])._replace(found=[diagnostic])

    def _undeployed_crds(self) -> Find:
        """What another cluster's releases bring says nothing of this one."""

        def units() -> list[Unit]:
            deployed = deployed_files(self._new)
            return [rest for unit in self._trees.new.units if (rest := left_of(unit, deployed))]

        return CrdIndex(units, self._run.variants, self._loader.run_config._replace(cluster=Cluster())).find

    def _blank(self, node: Node) -> Case:
        holder, root = node.declaration.holder, node.root
        declared = Pointer(holder, node.declaration.field, "") if isinstance(holder, Resource) else holder
        others = [each for each in (*self._old, *self._new) if each.place != root.place]
        is_one_of_several = any(
            (each.environment and root.environment)
            or (each.is_cluster and root.is_cluster)
            or (node.home, node.id) in each.nodes
            for each in others
        )
        environment = root.environment if root.environment != "default" else ""
        is_the_root = node.id == ReleaseId("helmfile", "", Path(root.place).name)
        place = _short(root) if is_one_of_several and not is_the_root else ""
        where = ", ".join(filter(None, (place, environment, node.cluster)))
        own = root.place if is_the_root else str(node.id)
        prefix = self._trees.old.prefix if self._trees.old else ""
        name = f"{where}: {own}" if where else own
        return Case(name, declared=declared, old_prefix=prefix, suspension=node.declaration.suspension())


def _short(root: Root) -> str:
    """`flux bootstrap` puts its own files one folder below the cluster's."""
    return root.place.removesuffix(f"{os.sep}flux-system")
