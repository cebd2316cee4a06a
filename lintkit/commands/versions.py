"""`lintkit versions`: what `diff` says of each hop from one version of a chart to the next."""

from collections.abc import Sequence
from pathlib import Path

from lintkit.commands.plan import as_configured, assumed, is_whole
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


def version_table(settings: Settings, paths: Sequence[str], form: str) -> str:
    if settings.options.cluster:
        raise LintkitError("`versions` judges each version against the one before it, and so takes no --cluster.")
    charts, rows = _in_order(settings, paths), []
    for (previous, old), (chart, new) in zip([(None, ""), *charts], charts, strict=False):
        hop = inputs.upgrade(settings, old, new) if old else inputs.install(settings, [new])
        with Pipeline(settings, hop.only(bool)) as pipeline:
            results = list(pipeline.results())
            found = [d for result in results for d in as_configured(result, settings)]
            scenario = _scenario(next((each for each in results if each.scenario and is_whole(each)), results[0]))
            is_judged = not any(result.gaps for result in results)
            rows.append(versions.Row.of(chart, previous, scenario.new, found, is_judged))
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
    # Of two with one version, the one that was named first is the older.
    named = {Path(path): index for index, path in enumerate(paths)}
    labels = sorted(charts, key=lambda label: (semver.precedence(charts[label].version), named.get(Path(label), 0)))
    return [(charts[label], label) for label in labels]


def _scenario(result: ReleaseResult) -> Scenario:
    if result.scenario is None:
        raise LintkitError(_fault(result))
    return result.scenario


def _fault(result: ReleaseResult) -> str:
    if not result.found:
        return f"{', '.join(result.skipped)} is no chart that can be installed."
    return f"{result.found[0].place.file}: {result.found[0].message}."
