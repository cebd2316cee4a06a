"""`lintkit explore`: a search on each chart and variant, and one report of them all."""

from collections.abc import Callable
from functools import partial

from lintkit.commands.check import summed_up
from lintkit.commands.results import ReleaseReport, located, mask_for, report_on
from lintkit.config.settings import Settings
from lintkit.diagnostic import Gap
from lintkit.discovery.inputs import Inputs
from lintkit.engine.pipeline import Pipeline
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.engine.schedule import ClusterJob
from lintkit.engine.simulate import results_of
from lintkit.errors import LintkitError
from lintkit.explore.budget import RenderBudget, SharedProgress
from lintkit.explore.checker import Checker, Verdict, without_extra_renders
from lintkit.explore.exploration import Bug, Exploration
from lintkit.explore.trees import OPTIONS, as_tree
from lintkit.render.batch import BatchError
from lintkit.report import annotations
from lintkit.report.finding import Coverage, Finding, Report


def explore(settings: Settings, inputs: Inputs, budget: int, show: Callable[[float], None]) -> tuple[Report, bool]:
    """The report, and whether the user has interrupted the search."""
    if inputs.is_complete and not settings.options.allow_empty and not any(u.is_chart for u in inputs.new.units):
        raise LintkitError(f"There is no chart in {', '.join(map(str, inputs.paths))}: only charts have values.")
    searching = settings.with_switched_off(without_extra_renders())
    with Pipeline(searching, inputs.only(lambda unit: unit.is_chart), is_constant=True) as pipeline:
        progress = SharedProgress(len(pipeline.jobs), show)
        with progress.listening():
            results = pipeline.map(partial(_search, budget, progress), lambda *_: None)
    # The search need not meet all that an ignore is there for.
    report = summed_up(list(filter(None, results)), inputs._replace(skipped=[], is_complete=False), settings)
    return report, progress.is_stopped


def _search(budget: int, progress: SharedProgress, number: int, job: ClusterJob) -> ReleaseReport | None:
    (change,) = job.changes
    if change.new is None:
        return None
    if progress.is_stopped:
        return report_on(ReleaseResult(job.schedule.subject(change), gaps=[Gap("the search was interrupted")]))
    with progress.listening():
        (result,) = progress.undisturbed(lambda: list(results_of(job)), change.new.side.renderer.forget)
        try:
            report = _explored(result, job, RenderBudget(budget, progress, number))
        except BatchError:
            report = None
        progress.advance(number, 1)
        return report or report_on(result._replace(gaps=result.gaps or [Gap("helm could not run the search")]))


def _explored(result: ReleaseResult, job: ClusterJob, budget: RenderBudget) -> ReleaseReport | None:
    """None if helm cannot even start on the chart."""
    subject, scenario = result.subject, result.scenario
    if not scenario or not scenario.renders:
        return None
    renders = scenario.renders
    old = scenario.spec._replace(source=renders.old.chart, values=job.changes[0].variant.old) if renders.old else None
    checker = Checker(scenario.spec, old, job.start._replace(peers=scenario.before.peers), renders.renderer)
    exploration = Exploration(checker, renders.fresh, renders.old, budget)
    reach = exploration.run()
    start = exploration.start()
    if start.is_demanded_more:
        return report_on(ReleaseResult(subject, gaps=[_unmet_demand(subject, start)], scenario=start.scenario))
    coverage = Coverage(subject.name, True, "", *result.versions, reach)
    deployers = tuple(deployer.name for deployer in scenario.deployers)
    report = ReleaseReport(coverage, subject.setting, [], [], len(start.scenario.new.all), deployers=deployers)
    for bug in exploration.bugs(start):
        (report.hidden if annotations.is_ignored(bug.diagnostic) else report.findings).append(_finding(bug, subject))
    return report


def _unmet_demand(subject: Subject, start: Verdict) -> Gap:
    demand = next(problem for problem in start.scenario.problems if problem.is_demand)
    reason = f"no values were found that the chart accepts ({demand.message})"
    help = "Give the values that it demands with --set or --values, and the search starts from those."
    return Gap(reason, help, "warning", subject.name, demand.place)


def _finding(bug: Bug, subject: Subject) -> Finding:
    (finding,) = located([bug.diagnostic], subject, mask_for(bug.scenario))
    options = tuple(f"{path[0]} {bug.assignments[path]}" for path in OPTIONS if path in bug.assignments)
    return finding._replace(trigger=as_tree(bug.assignments), settings=options)
