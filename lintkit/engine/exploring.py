"""`lintkit explore`: a job for each chart and variant, and one report of them all."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lintkit.diagnostic import Diagnostic
from lintkit.engine import pool
from lintkit.engine.cases import Case, reason_for
from lintkit.engine.loading import Loader
from lintkit.engine.result import Result, located, mask_for, result_of
from lintkit.engine.run import Run
from lintkit.engine.selection import Selection
from lintkit.engine.settings import RunConfig
from lintkit.engine.summary import report_of
from lintkit.engine.unit_job import UnitJob
from lintkit.errors import LintkitError
from lintkit.explore.bench import Meter
from lintkit.explore.checker import Checker, Verdict, without_extra_renders
from lintkit.explore.exploration import Bug, Exploration
from lintkit.explore.trees import OPTIONS, as_tree
from lintkit.explore.watch import Watch
from lintkit.render.batch import BatchError
from lintkit.render.renderer import Renderer
from lintkit.report import annotations
from lintkit.report.finding import Coverage, Finding, Report
from lintkit.sources.content import NOT_CHECKED


class _Shared(NamedTuple):
    run_config: RunConfig
    budget: int
    watch: Watch


def explore(run: Run, selection: Selection, budget: int, show: Callable[[float], None]) -> tuple[Report, bool]:
    """The report, and whether the user has interrupted the search."""
    charts = [pair for pair in selection.pairs if pair.new and pair.new.is_chart]
    if not charts and selection.is_complete and not run.options.allow_empty:
        raise LintkitError(f"There is no chart in {', '.join(map(str, selection.paths))}: only charts have values.")
    selection = selection._replace(pairs=charts, skipped=[])
    run_config = run.run_config(selection)
    jobs = list(enumerate(run.jobs(selection, run_config)))
    watch = Watch(len(jobs), show)
    with watch.listening():
        work = partial(_work, shared=_Shared(run_config, budget, watch))
        results = pool.run_all(work, jobs, lambda _: pool.WORTH_A_POOL, run.options.jobs)
    # The search need not meet all that an ignore is there for.
    return report_of(results, selection._replace(is_complete=False), run.settings), watch.is_stopped


def _work(numbered: tuple[int, UnitJob], shared: _Shared) -> Result:
    (number, job), (run_config, budget, watch) = numbered, shared
    if watch.is_stopped:
        return Result(Coverage(job.pair.unit.label, False, "the search was interrupted"), job.variant.label, [], [])
    with watch.listening(), Renderer(is_constant=True) as renderer:
        loader = Loader(run_config._replace(switched_off=without_extra_renders()), renderer)
        (case,) = watch.undisturbed(lambda: list(job.cases(loader)), renderer.forget)
        try:
            result = _explored(case, job, loader, Meter(budget, watch, number))
        except BatchError:
            result = None
        watch.advance(number, 1)
        return result or _unexplored(case, run_config)


def _explored(case: Case, job: UnitJob, loader: Loader, meter: Meter) -> Result | None:
    """None if helm cannot even start on the chart."""
    scenario = case.scenario
    if not scenario or not scenario.renders:
        return None
    renders = scenario.renders
    old = scenario.spec._replace(source=renders.old.chart, values=job.variant.old_values) if renders.old else None
    checker = Checker(scenario.spec, old, loader.run_config.cluster, loader.renderer)
    exploration = Exploration(checker, renders.fresh, renders.old, meter)
    reach = exploration.run()
    start = exploration.start()
    if start.is_demanded_more:
        return result_of(_with_unmet_demand(case, start), loader.run_config)
    result = Result(Coverage(case.name, True, "", *case.versions, reach), case.variant, [], [])
    for bug in exploration.bugs(start):
        (result.hidden if annotations.is_ignored(bug.diagnostic) else result.findings).append(_finding(bug, case))
    deployers = tuple(deployer.name for deployer in scenario.deployers)
    return result._replace(objects=len(start.scenario.new.all), deployers=deployers)


def _unexplored(case: Case, run_config: RunConfig) -> Result:
    return result_of(case._replace(unjudged=case.unjudged or "helm could not run the search"), run_config)


def _with_unmet_demand(case: Case, start: Verdict) -> Case:
    demand = next(problem for problem in start.scenario.problems if problem.is_demand)
    message = f"No values were found that the chart accepts ({demand.message})"
    help = "Give the values that it demands with --set or --values, and the search starts from those."
    problem = Diagnostic.at(NOT_CHECKED, message, help, demand.place, "warning")
    return case._replace(scenario=start.scenario, found=[problem], unjudged=reason_for([problem]))


def _finding(bug: Bug, case: Case) -> Finding:
    (finding,) = located([bug.diagnostic], case, mask_for(bug.scenario))
    options = tuple(f"{path[0]} {bug.assignments[path]}" for path in OPTIONS if path in bug.assignments)
    return finding._replace(trigger=as_tree(bug.assignments), settings=options)
