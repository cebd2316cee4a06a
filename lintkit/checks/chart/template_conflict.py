"""Subcharts that define one named template differently, so that one of them runs the other's."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.render.chart import Chart
from lintkit.render.render import Render
from lintkit.rule import Needs, Scope, define

if TYPE_CHECKING:
    from lintkit.render.defines import TemplateFile

TEMPLATE_CONFLICT = define("template-conflict", "warning", Scope.RELEASE, Needs.CHART | Needs.WHOLE_RELEASE)
_MOST_TRIED = 6


@on_scenario(TEMPLATE_CONFLICT)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    render = scenario.renders.current if scenario.renders and not scenario.problems else None
    if not render or sum(not chart.is_library for chart in render.chart.family()) < 3:
        return
    for name, winner, loser in list(_overridden(render))[:_MOST_TRIED]:
        if changed := _changed_template(render, name, loser):
            message = (
                f'Chart {loser.scope.chart.name} gets the template "{name}" of chart {winner.scope.chart.name} in '
                f"place of its own, which changes what {changed} renders"
            )
            help = "All charts of a release share their named templates. Start each name with the name of its chart."
            places = [
                file.scope.chart.place_of(file.name, rf'define\s+"{re.escape(name)}"') for file in (loser, winner)
            ]
            related = (places[1]._replace(label="this one is used"),)
            yield Diagnostic(
                TEMPLATE_CONFLICT, "warning", None, (), message, help, place=places[0], related_places=related
            )


def _overridden(render: Render) -> "Iterator[tuple[str, TemplateFile, TemplateFile]]":
    """A parent may override a template on purpose, and two versions of one chart are meant to share theirs."""
    from lintkit.render import defines
    from lintkit.template import syntax

    def text(file: "TemplateFile", name: str) -> object:
        body = syntax.parse(file.text).define(name)
        return body and file.text[body.start :].partition("define")[0].split()

    by_chart = defaultdict(list)
    for name, (winner, *others) in defines.definitions(render.usage.enabled).items():
        for loser in others:
            is_parent = loser.scope.path[: len(winner.scope.path)] == winner.scope.path
            is_other = not is_parent and loser.scope.chart.name != winner.scope.chart.name
            if is_other and not loser.scope.chart.is_library and text(loser, name) not in (None, text(winner, name)):
                by_chart[loser.scope.helm_path].append((name, winner, loser))
    return (conflict for _, conflicts in sorted(by_chart.items()) for conflict in conflicts)


def _changed_template(render: Render, name: str, loser: "TemplateFile") -> str:
    """The first of the subchart's templates whose output differs once the name is its own."""
    from lintkit.render import defines
    from lintkit.render.batch import Abort, Batch, BatchError, Trial

    files = [file for file in defines.template_files(loser.scope) if not file.is_partial and not file.is_notes]
    trials = [Trial({}, tuple(file.helm_path.partition("/")[2] for file in files))]
    charts = render.chart, _with_own_name(render.chart, loser.scope.chart, name)
    batches = [Batch(chart, render.spec, render.runner) for chart in charts]
    try:
        real, meant = [batch.finish(running) for batch, running in [(batch, batch.start(trials)) for batch in batches]]
    except BatchError:
        return ""
    if isinstance(real, Abort) or isinstance(meant, Abort):
        return ""
    pairs = zip(files, real[0], meant[0], strict=True)
    return next((file.name for file, one, other in pairs if one.text.split() != other.text.split()), "")


def _with_own_name(chart: Chart, subchart: Chart, name: str) -> Chart:
    files = chart.files
    if chart is subchart:
        files = {file: data.replace(f'"{name}"'.encode(), f'"{name}.own"'.encode()) for file, data in files.items()}
    return Chart(chart.label, files, [_with_own_name(sub, subchart, name) for sub in chart.subcharts], chart.on_disk)
