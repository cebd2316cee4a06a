"""From the input to a result for each release. Every command reads these results, and so none can disagree."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from lintkit.config.settings import Settings
from lintkit.diagnostic import Gap
from lintkit.discovery.inputs import Inputs
from lintkit.discovery.roots import discover
from lintkit.discovery.side import Side, Tools
from lintkit.engine import gaps
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.engine.schedule import ClusterJob, Schedule
from lintkit.engine.selection import Selection
from lintkit.engine.simulate import results_of
from lintkit.engine.start import Start
from lintkit.render.renderer import Renderer
from lintkit.render.runner import PROCESSES
from lintkit.sources import disk, pool

Reading = TypeVar("Reading")
Progress = Callable[[int, int | None], None]  # the releases that are done, and all of them once they have been found


class Pipeline(AbstractContextManager["Pipeline"]):
    """A result can be read until the `with` block ends. If `is_constant`, so is every render: see `RenderSpec`."""

    def __init__(self, settings: Settings, inputs: Inputs, is_constant: bool = False, is_worker: bool = False) -> None:
        self.settings, self.inputs, self._is_constant = settings, inputs, is_constant
        processes = PROCESSES if is_worker else max(PROCESSES, settings.options.jobs)
        self.renderer, self._process = Renderer(processes, is_constant), os.getpid()
        self._within_job: Callable[[int], None] | None = None  # a worker's job counts only when it has ended
        self._tools = Tools(settings, self.renderer, inputs.new)

    def __exit__(self, *_: object) -> None:
        self.renderer.close()

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker that is not forked finds the same jobs again."""
        return Pipeline, (self.settings, self.inputs, self._is_constant, True)

    @cached_property
    def _schedules(self) -> list[Schedule]:
        """The path as far as it goes without a cluster: discover, pair and select, schedule."""
        settings, tools, schedules = self.settings, self._tools, []
        for comparison in self.inputs.comparisons:
            for version, target in settings.targets.items():
                past = Side(comparison.old, tools, settings.in_the_past(target)) if comparison.old else None
                old, new = discover(past, Side(comparison.new, tools, target), comparison.focus)
                selection = Selection(comparison, old, new)
                setting = f"Kubernetes {version}" if len(settings.targets) > 1 else ""
                schedules.append(Schedule(selection, self._start, setting))
        return schedules

    @cached_property
    def _start(self) -> Start:
        return Start(Side(self.inputs.new, self._tools, self.settings.target))

    @cached_property
    def jobs(self) -> list[ClusterJob]:
        return [job for schedule in self._schedules for job in schedule.jobs()]

    def results(self) -> Iterator[ReleaseResult]:
        """One after the other, in this process."""
        for job in self.jobs:
            yield from results_of(job)
        yield from self.remarks()

    def read(self, function: Callable[[ReleaseResult], Reading], progress: Progress = lambda *_: None) -> list[Reading]:
        """What `function` makes of each result, on as many cores as the options allow."""
        done = self.map(partial(self._read_all, function), progress)
        return [reading for readings in done for reading in readings] + list(map(function, self.remarks()))

    def map(self, function: Callable[[int, ClusterJob], Reading], progress: Progress) -> list[Reading]:
        """`function` gets each job with its number. What it returns must hold nothing of a render."""
        self.renderer.on_start = partial(progress, 0, None)
        jobs, self.renderer.on_start = self.jobs, None
        self.renderer.finish()
        total, ended = sum(len(job.changes) for job in jobs), 0

        def end(number: int) -> None:
            nonlocal ended
            progress(ended := ended + len(jobs[number].changes), total)

        self._within_job = lambda count: progress(min(ended + count, total - 1), total)
        progress(0, total)
        work, workers = partial(self._work, function), self.settings.options.jobs
        return pool.run_all(work, range(len(jobs)), lambda number: jobs[number].weight, workers, end)

    def remarks(self) -> Iterator[ReleaseResult]:
        """The results that belong to no job."""
        for schedule in self._schedules:
            yield from schedule.remarks()
        if self.settings.is_first_shard:
            for name, gap in self._gaps_in_input():
                yield ReleaseResult(Subject(name), gaps=[gap])
            yield ReleaseResult(Subject(), list(self._start.faults_of_house_rules()))

    def skipped(self) -> list[str]:
        """The files that are no manifests and that no release has read either, and what nothing deploys."""
        undeployed = (unit.label for schedule in self._schedules for unit in schedule.selection.undeployed)
        return [*self._unread(), *undeployed]

    def _work(self, function: Callable[[int, ClusterJob], Reading], number: int) -> Reading:
        if self._process != os.getpid():
            self._process = os.getpid()
            self._within_job = None
            self.renderer.leave_to_parent()
        try:
            return function(number, self.jobs[number])
        except BaseException:
            self.renderer.close()  # a worker has no `with` block around it
            raise
        finally:
            self.renderer.forget()

    def _read_all(self, function: Callable[[ReleaseResult], Reading], _: int, job: ClusterJob) -> list[Reading]:
        readings = []
        for result in results_of(job):
            readings.append(function(result))
            if self._within_job:
                self._within_job(min(len(readings), len(job.changes)))
        return readings

    def _unread(self) -> list[str]:
        read = self._schedules[0].selection.new.files_read if self.inputs.skipped else set()
        return [label for label in self.inputs.skipped if disk.normal(Path(label)) not in read]

    def _gaps_in_input(self) -> Iterator[tuple[str, Gap]]:
        tree, config = self.inputs.new, self.settings.config
        if tree.changed and self.inputs.is_upgrade:
            yield from ((gap.subject, gap) for gap in gaps.unread(self._unread(), tree, config))
        if undeployed := self._schedules[0].selection.undeployed:
            yield "", gaps.undeployed(undeployed, config)
        yield from ((gap.subject, gap) for gap in self.inputs.gaps)
        charts = [unit.path for unit in self.inputs.new.all_units if unit.is_chart]
        for entry, glob in self.settings.values.unmatched(charts):
            (place,) = self.settings.config.places([("value-sets", entry.name, "charts", entry.charts.index(glob))])
            reason, help = f"it is for {glob}, which matches no chart", "Correct the glob, or remove it."
            yield f"value set {entry.name}", Gap(reason, help, "warning", f"The value set {entry.name}", place)
