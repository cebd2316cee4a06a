"""`lintkit versions`: what `diff` says of each hop from one version of a chart to the next."""

from collections.abc import Sequence

from lintkit.commands.plan import assumed
from lintkit.config.settings import Settings
from lintkit.deploy.scenario import Scenario
from lintkit.discovery import inputs
from lintkit.engine.pipeline import Pipeline
from lintkit.engine.result import ReleaseResult
from lintkit.engine.simulate import results_of
from lintkit.errors import LintkitError
from lintkit.formats import semver
from lintkit.plan import versions
from lintkit.render.chart import Chart
from lintkit.report import annotations


def version_table(settings: Settings, paths: Sequence[str], form: str) -> str:
    if settings.options.cluster:
        raise LintkitError("`versions` judges each version against the one before it, and so takes no --cluster.")
    charts, rows = _in_order(settings, paths), []
    for (previous, old), (chart, new) in zip([(None, ""), *charts], charts, strict=False):
        hop = inputs.upgrade(settings, old, new) if old else inputs.install(settings, [new])
        with Pipeline(settings, hop.only(bool)) as pipeline:
            results = [result for result in pipeline.results() if result.subject.change]
            found = [d for result in results for d in result.found if not annotations.is_ignored(d)]
            scenario = _scenario(results[0])
            rows.append(versions.Row.of(chart, previous, scenario.new, found))
    return versions.render(rows, form, assumed(settings, scenario))


def _in_order(settings: Settings, paths: Sequence[str]) -> list[tuple[Chart, str]]:
    """Each chart with the path or address that names it."""
    given = inputs.install(settings, paths).only(bool)
    if not given.new.units or not all(unit.is_chart for unit in given.new.units):
        raise LintkitError("`versions` takes charts: folders, archives, remote charts or a folder of archives.")
    charts = {}
    with Pipeline(settings, given) as pipeline:
        for job in pipeline.jobs:
            (change,) = job.changes
            if change.unit is None or change.node.chart is None:
                raise LintkitError(_fault(next(results_of(job))))
            charts[change.unit.label] = change.node.chart
    if len(names := sorted({chart.name for chart in charts.values()})) > 1:
        raise LintkitError(f"`versions` takes versions of one chart, not of {names[0]} and {names[1]}.")
    return sorted(
        ((chart, path) for path, chart in charts.items()), key=lambda each: semver.precedence(each[0].version)
    )


def _scenario(result: ReleaseResult) -> Scenario:
    if result.scenario is None:
        raise LintkitError(_fault(result))
    return result.scenario


def _fault(result: ReleaseResult) -> str:
    if not result.found:
        return f"{', '.join(result.skipped)} is no chart that can be installed."
    return f"{result.found[0].place.file}: {result.found[0].message}."
