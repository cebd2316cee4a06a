"""Subcharts that define one named template differently, so that one of them runs the other's."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, listing
from lintkit.render import coalesce, defines
from lintkit.render.batch import Abort, Batch, BatchError, Trial
from lintkit.render.chart import Chart
from lintkit.render.defines import TemplateFile
from lintkit.render.render import Render
from lintkit.rule import Needs, Scope, define
from lintkit.template import syntax
from lintkit.template.syntax import ControlBlock, TemplateNode, Text

TEMPLATE_CONFLICT = define("template-conflict", "warning", Scope.RELEASE, Needs.CHART | Needs.WHOLE_RELEASE)
_MOST_TRIED = 6


class _Override(NamedTuple):
    name: str
    winner: TemplateFile
    loser: TemplateFile

    @property
    def differs(self) -> bool:
        bodies = (syntax.parse(file.text).define(self.name) for file in (self.winner, self.loser))
        winning, losing = (body and _code(body.nodes) for body in bodies)
        return losing is not None and winning != losing


class _Conflict(NamedTuple):
    user: coalesce.ValuesScope  # the chart whose templates may get the wrong definitions
    overrides: list[_Override]  # one; or all of one library, since its templates include each other


@on_scenario(TEMPLATE_CONFLICT)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    render = scenario.renders.current if scenario.renders and not scenario.problems else None
    if not render or not _may_conflict(render.chart):
        return
    for conflict in list(_conflicts(render))[:_MOST_TRIED]:
        if changed := _changed_template(render, conflict):
            yield _diagnostic(conflict, changed)


def _may_conflict(chart: Chart) -> bool:
    """Whoever publishes a chart has seen it render with the versions of a library that it brings."""
    libraries = {(each.name, each.version) for each in chart.family() if each.is_library}
    has_two_versions = len(libraries) > len({name for name, _ in libraries})
    return sum(not each.is_library for each in chart.family()) > 2 or (has_two_versions and chart.is_local)


def _conflicts(render: Render) -> Iterator[_Conflict]:
    """A parent may override a template on purpose, and two versions of one application are meant to share theirs."""
    scopes = {scope.path: scope for scope in render.usage.enabled}
    by_loser = defaultdict(list)
    for name, (winner, *losers) in defines.definitions(scopes.values()).items():
        for loser in losers:
            is_parent = loser.scope.path[: len(winner.scope.path)] == winner.scope.path
            is_namesake = loser.scope.chart.name == winner.scope.chart.name
            if not is_parent and is_namesake == loser.scope.chart.is_library:
                by_loser[loser.scope.path].append(_Override(name, winner, loser))
    for path, overrides in sorted(by_loser.items()):
        if not scopes[path].chart.is_library:
            yield from (_Conflict(scopes[path], [each]) for each in overrides if each.differs)
        elif render.chart.is_local and any(each.winner.data != each.loser.data and each.differs for each in overrides):
            yield _Conflict(scopes[path[:-1]], overrides)


def _code(nodes: list[TemplateNode]) -> list[object]:
    """Without comments, lines and the amount of space."""
    found: list[object] = []
    for node in nodes:
        if isinstance(node, ControlBlock):
            found += node.keyword, node.variables, node.value, _code(node.body.nodes)
            found.append(node.otherwise and _code(node.otherwise.nodes))
        else:
            found += node.text.split() if isinstance(node, Text) else [node[:-1]]
    return found


def _changed_template(render: Render, conflict: _Conflict) -> TemplateFile | None:
    """The first of the chart's templates whose output differs once the names are its own."""
    files = [file for file in defines.template_files(conflict.user) if not file.is_partial and not file.is_notes]
    trials = [Trial({}, tuple(file.helm_path.partition("/")[2] for file in files))]
    owners = {conflict.user.chart, conflict.overrides[0].loser.scope.chart}
    names = re.compile(b'"(%b)"' % "|".join(re.escape(each.name) for each in conflict.overrides).encode())
    charts = render.chart, _with_own_names(render.chart, owners, names)
    batches = [Batch(chart, render.spec, render.runner) for chart in charts]
    try:
        real, meant = [batch.finish(running) for batch, running in [(batch, batch.start(trials)) for batch in batches]]
    except BatchError:
        return None
    if isinstance(real, Abort) or isinstance(meant, Abort):
        return None
    pairs = zip(files, real[0], meant[0], strict=True)
    return next((file for file, one, other in pairs if one.text.split() != other.text.split()), None)


def _with_own_names(chart: Chart, owners: set[Chart], names: re.Pattern[bytes]) -> Chart:
    files = chart.files
    if chart in owners:
        files = {file: names.sub(rb'"\1.own"', data) for file, data in files.items()}
    return Chart(chart.label, files, [_with_own_names(sub, owners, names) for sub in chart.subcharts], chart.on_disk)


def _diagnostic(conflict: _Conflict, changed: TemplateFile) -> Diagnostic:
    included = _included(changed, conflict)
    differing = [each for each in conflict.overrides if each.differs]
    culprits = [each for each in differing if each.name in included] or differing
    name, winner, loser = culprits[0]
    user, source, own = (scope.chart for scope in (conflict.user, winner.scope, loser.scope))
    if own.is_library:
        names = listing(f'"{each.name}"' for each in culprits)
        gets = f"{names} from version {source.version} of the library {own.name} in place of its own {own.version}"
        help = "Helm uses one definition for all charts of a release. Give them all the same version of the library."
    else:
        gets = f'the template "{name}" of chart {source.name} in place of its own'
        help = "All charts of a release share their named templates. Start each name with the name of its chart."
    message = f"Chart {user.name} gets {gets}, which changes what {changed.name} renders"
    lost, used = (file.scope.chart.place_of(file.name, rf'define\s+"{re.escape(name)}"') for file in (loser, winner))
    related = (used._replace(label="this one is used"),)
    return Diagnostic.at(TEMPLATE_CONFLICT, message, help, lost, "warning", related_places=related)


def _included(template: TemplateFile, conflict: _Conflict) -> set[str]:
    """The named templates that it mentions, and those that they do."""
    files = defines.definitions([conflict.user, conflict.overrides[0].loser.scope])
    found: set[str] = set()
    bodies = [syntax.parse(template.text).body]
    while bodies:
        actions = (node for node in syntax.walk(bodies.pop().nodes) if not isinstance(node, Text))
        parts = (part for action in actions for part in syntax.parts(action.value))
        for name in {str(part.value) for part in parts if isinstance(part, syntax.Literal)} & files.keys() - found:
            found.add(name)
            bodies += filter(None, [syntax.parse(files[name][0].text).define(name)])
    return found
