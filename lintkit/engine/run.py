"""A whole run: find the units, do the jobs, and put the report together."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from lintkit.cluster.state import Cluster
from lintkit.diagnostic import Diagnostic
from lintkit.engine import pool, start
from lintkit.engine.cases import Case, reason_for
from lintkit.engine.config import NAME
from lintkit.engine.loading import Loader
from lintkit.engine.moves import Moves
from lintkit.engine.moves import find as find_moves
from lintkit.engine.options import Options
from lintkit.engine.pairing import Pair, pair
from lintkit.engine.result import Result, result_of, work
from lintkit.engine.selection import PathLike, Selection
from lintkit.engine.settings import ResolvedOptions, RunConfig
from lintkit.engine.summary import report_of
from lintkit.engine.trees import Trees, may_belong_to_gitops
from lintkit.engine.unit_job import UnitJob
from lintkit.engine.variants import Variants
from lintkit.errors import LintkitError
from lintkit.render.renderer import Renderer
from lintkit.report.finding import Report
from lintkit.sources import disk
from lintkit.sources.content import NOT_CHECKED
from lintkit.sources.discover import Discovery

Progress = Callable[[int, int], None]


class Run:
    """`shard` is (I, N), counted from 1. `progress` is told how many of how many jobs are done."""

    def __init__(
        self, options: Options, shard: tuple[int, int] | None = None, progress: Progress = lambda *_: None
    ) -> None:
        self.options, self.shard, self.progress = options, shard, progress
        self.settings = ResolvedOptions(options)
        self.config = self.settings.config
        self.variants = Variants(self.settings)

    def check(self, paths: Sequence[PathLike]) -> Report:
        return self.judge(self.as_it_is(self.install(paths)))

    def diff(self, old: PathLike, new: PathLike) -> Report:
        return self.judge(self.upgrade(old, new))

    def discover(self, paths: Iterable[PathLike], exclude: bool = True) -> Discovery:
        has_exclusions = self.config.excluded_paths or self.config.cluster
        discovery = Discovery(self.config.excludes) if exclude and has_exclusions else Discovery()
        for path in paths:
            discovery.add(path)
        return discovery

    def install(self, paths: Sequence[PathLike]) -> Selection:
        discovery = self.discover(paths)
        units = discovery.units()
        pairs = [Pair(None, unit) for unit in units]
        selection = Selection(paths, pairs, units.copy, self.labels(discovery.skipped), is_upgrade=False)
        if not may_belong_to_gitops(discovery, units):
            return selection
        from lintkit.engine.gitops.inputs import around

        return selection._replace(trees=around(paths, discovery, units, self.config))

    def as_it_is(self, selection: Selection) -> Selection:
        """With --old-kube-version, what is checked was installed before the cluster moved, and is upgraded after."""
        if not self.settings.old_server:
            return selection
        pairs = [each._replace(old=each.new) for each in selection.pairs]
        trees = selection.trees and selection.trees._replace(old=selection.trees.new, unchanged="all")
        return selection._replace(pairs=pairs, trees=trees, is_upgrade=True)

    def upgrade_of_installed(self, new: PathLike) -> Selection:
        """The old side is what `--cluster` shows."""
        selection, target = self.install([new]), self.settings.target
        if not (selection.trees or self.settings.is_installed) and any(e.unit.is_chart for e in selection.pairs):
            raise LintkitError(" ".join(start.no_such_release(self.settings.cluster, target)))
        return selection._replace(is_upgrade=True)

    def upgrade(self, old: PathLike, new: PathLike) -> Selection:
        if str(old) == str(new) == "-":
            raise LintkitError("Only one side can come from standard input.")
        past, discovery = self.discover([old]), self.discover([new])
        before, after = past.units(), discovery.units()
        for path, found in ((old, before or past.helmfiles), (new, after or discovery.helmfiles)):
            if not found and not self.options.allow_empty:
                raise LintkitError(f"There is no chart and no Kubernetes object in {path}.")
        is_one_each = len(before) == len(after) == 1
        pairs = [Pair(before[0], after[0])] if is_one_each else pair(before, after, Path(old), Path(new))
        selection = Selection([new], pairs, after.copy, self.labels(discovery.skipped), is_upgrade=True)
        if not (may_belong_to_gitops(discovery, after) or may_belong_to_gitops(past, before)):
            return selection
        from lintkit.engine.gitops.inputs import side_of

        trees = Trees(side_of(old, past, before), side_of(new, discovery, after))
        return selection._replace(trees=trees._replace(unchanged="all" if self.settings.old_server else "manifests"))

    def judge(self, selection: Selection, with_changes: bool = False) -> Report:
        run_config = self.run_config(selection)._replace(with_changes=with_changes)
        results: list[Result] = []
        if selection.trees:
            from lintkit.engine.gitops.repository import Repository

            with Renderer() as renderer:
                repository = Repository(self, selection.trees, Loader(run_config, renderer))
                results += (result_of(case, run_config) for case in repository.cases())
                selection = repository.rest_of(selection)
        jobs = self.jobs(selection, run_config)
        done = pool.run_all(
            partial(work, run_config=run_config),
            jobs,
            lambda job: job.weight(),
            self.options.jobs,
            lambda count: self.progress(count, len(jobs)),
        )
        results += (result for results in done for result in results)
        is_empty = not any(result.objects or result.findings or result.hidden for result in results)
        if self.shard:
            selection = selection._replace(is_complete=False)
        if is_empty and selection.is_complete and not self.options.allow_empty:
            where = ", ".join("standard input" if str(path) == "-" else str(path) for path in selection.paths)
            raise LintkitError(f"There is no Kubernetes object in {where}; pass --allow-empty if that is fine.")
        results += (result_of(case, run_config) for case in self._unopened(selection))
        if self._paths("policies") and (self.shard or (1,))[0] == 1:
            from lintkit.engine import house_rules

            results += (
                result_of(case, run_config) for case in house_rules.cases(run_config.cluster, self.settings.target)
            )
        return report_of(results, selection, self.settings)

    def run_config(self, selection: Selection) -> RunConfig:
        run_config = self.settings.run_config()
        cluster = self._starting_cluster(run_config)
        unobserved = self._starting_cluster(run_config._replace(cluster=Cluster())) if cluster.is_observed else cluster
        run_config = run_config._replace(cluster=cluster, unobserved=unobserved)
        ways = (variant for each in selection.pairs for variant in self.variants.of(None, each.unit))
        if selection.is_complete and len(list(islice(ways, 2))) < 2:
            return run_config
        from lintkit.engine.crd_index import CrdIndex

        index = CrdIndex(selection.in_sight, self.variants, run_config)
        return run_config._replace(cluster=run_config.cluster._replace(external_crds=index.find))

    def jobs(self, selection: Selection, run_config: RunConfig) -> list[UnitJob]:
        pairs, moves = selection.pairs, {}
        if self.variants.has_given and sum(unit.is_chart for unit in selection.in_sight()) > 1:
            self.variants.share_given()
        if selection.is_upgrade:
            with Renderer() as renderer:
                moves = find_moves(pairs, Loader(run_config, renderer).manifests)
        numbered = list(enumerate(pairs))
        if self.shard:
            numbered = numbered[self.shard[0] - 1 :: self.shard[1]]
        return [
            UnitJob(each, variant, moves.get(index, Moves()))
            for index, each in numbered
            for variant in self.variants.of(each.old, each.unit, each.history)
        ]

    def shared_files(self) -> set[Path]:
        """Those that every release is judged by."""
        named = (*self._paths("crds"), *self._paths("policies"), self.config.cluster)
        return {disk.normal(Path(path)) for path in named if path}

    def labels(self, skipped: Iterable[Path]) -> list[str]:
        """Of the files that are no manifests, those that are not lintkit's own input either."""
        own = {disk.normal(path) for path in (self.config.path, self.settings.baseline) if path} | self.variants.files()
        paths = (path for path in skipped if disk.normal(path) not in own and path.name != NAME)
        return [os.path.relpath(path) if path.is_relative_to(Path.cwd()) else os.path.normpath(path) for path in paths]

    def _starting_cluster(self, run_config: RunConfig) -> Cluster:
        """With what --crds and --policies name."""
        target = self.settings.target
        if units := self.discover(self._paths("crds"), exclude=False).units():
            with Renderer() as renderer:
                crds = start.read_all(units, Loader(run_config, renderer), target, "CRDs")
            run_config = run_config._replace(cluster=start.assuming(crds, run_config.cluster, target))
        if not (paths := self._paths("policies")):
            return run_config.cluster
        from lintkit.engine import house_rules

        return house_rules.applied(self, paths, run_config)

    def _paths(self, option: str) -> list[PathLike]:
        return [*self.config.paths(option), *getattr(self.options, option)]

    def _unopened(self, selection: Selection) -> Iterator[Case]:
        """What should have been judged and made no job."""
        if self.shard and self.shard[0] > 1:
            return
        for problem in selection.unseen:
            yield Case(problem.place.file, found=[problem], unjudged=reason_for([problem]))
        for entry, glob in self.variants.unmatched([each.unit for each in selection.pairs]):
            (place,) = self.config.places([("value-sets", entry.name, "charts", entry.charts.index(glob))])
            message = f"The value set {entry.name} is for {glob}, which matches no chart"
            problem = Diagnostic.at(NOT_CHECKED, message, "Correct the glob, or remove it.", place, "warning")
            yield Case(f"value set {entry.name}", found=[problem], unjudged=reason_for([problem]))
