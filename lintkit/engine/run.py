"""A whole run: find the units, do the jobs, and put the report together."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lintkit.checks.data_loss import DATA_LOSS
from lintkit.cluster.release import GroupKind
from lintkit.engine import pool
from lintkit.engine.loading import Job, Loader
from lintkit.engine.options import Options
from lintkit.engine.pairing import Pair, pair
from lintkit.engine.result import Result
from lintkit.engine.settings import ResolvedOptions
from lintkit.engine.work import work
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Source
from lintkit.report import ignores
from lintkit.report.finding import Finding, Report
from lintkit.report.merge import merge
from lintkit.sources import disk
from lintkit.sources.discover import Discovery

PathLike = str | Path
Progress = Callable[[int, int], None]


class Selection(NamedTuple):
    pairs: list[Pair]
    skipped: int
    is_upgrade: bool
    is_complete: bool = True  # everything under the paths is judged, not just what has changed
    old_prefix: str = ""  # set when the old side comes from git: "main:"


class Run:
    """`shard` is (I, N), counted from 1. `progress` is told how many of how many jobs are done."""

    def __init__(
        self, options: Options, shard: tuple[int, int] | None = None, progress: Progress = lambda *_: None
    ) -> None:
        self.options, self.shard, self.progress = options, shard, progress
        self.settings = ResolvedOptions(options)
        self.config = self.settings.config
        self.run_config = self.settings.run_config()
        if crds := self.discover([*self.config.paths("crds"), *options.crds], exclude=False).units():
            with Loader(self.run_config) as loader:
                self.run_config = self.run_config._replace(
                    crds=loader.installed(crds, self.settings.given_only().target)
                )

    def discover(self, paths: Iterable[PathLike], exclude: bool = True) -> Discovery:
        discovery = Discovery(self.config.excludes) if exclude and self.config.excluded_paths else Discovery()
        for path in paths:
            discovery.add(path)
        return discovery

    def check(self, paths: Sequence[PathLike]) -> Report:
        discovery = self.discover(paths)
        pairs: list[Pair] = [(None, unit) for unit in discovery.units()]
        return self.judge(Selection(pairs, discovery.skipped, is_upgrade=False), paths)

    def diff(self, old: PathLike, new: PathLike) -> Report:
        return self.judge(self.compare(old, new), [new])

    def compare(self, old: PathLike, new: PathLike) -> Selection:
        if str(old) == str(new) == "-":
            raise LintkitError("Only one side can come from standard input.")
        discovery = self.discover([new])
        before, after = self.discover([old]).units(), discovery.units()
        if not (before or self.options.allow_empty) or not (after or self.options.allow_empty):
            raise LintkitError(f"There is no chart and no Kubernetes object in {new if before else old}.")
        if len(before) == len(after) == 1:
            return Selection([(before[0], after[0])], discovery.skipped, is_upgrade=True)
        return Selection(pair(before, after, Path(old), Path(new)), discovery.skipped, is_upgrade=True)

    def jobs(self, selection: Selection) -> list[Job]:
        pairs = selection.pairs[self.shard[0] - 1 :: self.shard[1]] if self.shard else selection.pairs
        return [
            Job(old, new, variant, bool(selection.old_prefix))
            for old, new in pairs
            if (unit := new or old)
            for variant in self.settings.of(old, unit)
        ]

    def judge(self, selection: Selection, paths: Sequence[PathLike]) -> Report:
        jobs = self.jobs(selection)
        results = self._with_shared_crds(jobs, self._work(jobs))
        labelled = [(job.variant.label, result) for job, result in zip(jobs, results, strict=True)]
        findings, hidden = merge([(label, r.findings, r.hidden) for label, r in labelled], selection.old_prefix)
        # A manifest that has moved to another folder is not lost.
        moved = {name for result in results for name in result.arrived}
        findings = [f for f in findings if not (f.rule == DATA_LOSS.id and f.object and f.object[1:] in moved)]
        # A unit that is judged under several settings counts once.
        by_unit = sorted(zip(jobs, results, strict=True), key=lambda done: done[1].objects)
        counted = {(job.unit.label, job.unit.kind): result for job, result in by_unit}.values()
        objects, skipped = sum(r.objects for r in counted), selection.skipped + sum(r.skipped for r in counted)
        if not (objects or findings or hidden or self.options.allow_empty or self.shard) and selection.is_complete:
            where = ", ".join("standard input" if str(path) == "-" else str(path) for path in paths)
            raise LintkitError(f"There is no Kubernetes object in {where}; pass --allow-empty if that is fine.")
        shown, suppressed = self._suppress(findings, selection, paths)
        deployers = tuple(sorted({name for result in results for name in result.deployers}))
        versions = tuple(self.settings.targets)
        return Report(shown, objects, suppressed + hidden, skipped, versions, deployers, selection.is_upgrade)

    def _work(self, jobs: list[Job]) -> list[Result]:
        do = partial(work, run_config=self.run_config)
        return pool.run_all(do, jobs, Job.weight, self.run_config.workers, lambda done: self.progress(done, len(jobs)))

    def _with_shared_crds(self, jobs: list[Job], results: list[Result]) -> list[Result]:
        """Do again the jobs that lacked a CRD which another has found, unless several differ."""
        offered: dict[GroupKind, dict[str, Source]] = {}
        unknown = {kind for result in results for kind in result.unknown_kinds}
        for kind, source in (item for result in results for item in result.crds.items() if item[0] in unknown):
            offered.setdefault(kind, {}).setdefault(source.text.strip(), source)
        agreed = {kind: next(iter(texts.values())) for kind, texts in offered.items() if len(texts) == 1}
        again = {
            index: job._replace(elsewhere=tuple(agreed[kind] for kind in sorted(wanted)))
            for index, (job, result) in enumerate(zip(jobs, results, strict=True))
            if (wanted := result.unknown_kinds & agreed.keys())
        }
        redone = dict(zip(again, self._work(list(again.values())), strict=True))
        return [redone.get(index, result) for index, result in enumerate(results)]

    def _suppress(
        self, findings: list[Finding], selection: Selection, paths: Sequence[PathLike]
    ) -> tuple[list[Finding], int]:
        config = self.config
        shown, unused = ignores.apply(findings, config.ignores(), config.root)
        suppressed = len(findings) - len(shown)
        if selection.is_complete and not self.shard:
            checked = [disk.normal(Path(path)) for path in paths]
            shown += ignores.stale(unused, checked, disk.normal(config.root), selection.is_upgrade)
        shown = ignores.with_levels(shown, config.levels, config.select)
        accepted = (
            self.options.baseline if self.options.baseline is not None else next(iter(config.paths("baseline")), "")
        )
        if not accepted:
            return shown, suppressed
        from lintkit.report import baseline

        new = baseline.apply(Path(accepted), shown)
        return new, suppressed + len(shown) - len(new)
