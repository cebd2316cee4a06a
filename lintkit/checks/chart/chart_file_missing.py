"""A template that prints a file which the chart does not have. Helm then prints nothing, and says nothing."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.places import Place
from lintkit.manifest.values import dig
from lintkit.render import defines
from lintkit.render.batch import Abort, Batch, BatchError, Mark, Trial
from lintkit.render.chart import Chart, HelmIgnore
from lintkit.render.render import Render
from lintkit.rule import Needs, Scope, define
from lintkit.template import syntax
from lintkit.template.functions import Gives, function
from lintkit.template.syntax import Body, Call, ControlBlock, Expression, FieldAccess, Literal, Printout

CHART_FILE_MISSING = define("chart-file-missing", "warning", Scope.RELEASE, Needs.CHART | Needs.WHOLE_RELEASE)
_READERS = (("Files", "Get"), ("Files", "GetBytes"), ("Files", "Lines"))
_HELMS_OWN = ("templates/", "charts/", "Chart.yaml", "Chart.lock", "values.yaml", "values.schema.json")


class _FileRead(NamedTuple):
    file: str
    mark: Mark  # at the start of the branch in which the action stands
    place: Place


@on_scenario(CHART_FILE_MISSING)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    renders = scenario.renders
    if not renders or scenario.problems or not (reads := _reached(renders.current)):
        return
    before = {read.file for read in _reached(renders.old)} if renders.old else set()
    chart = renders.chart
    for file, _, place in {read.file: read for read in reversed(reads)}.values():
        message = f"Chart {chart.name} reads its file {file}, which Helm does not give it, and so gets empty text"
        found = Diagnostic.at(CHART_FILE_MISSING, message, _help(file, chart), place, "warning")
        yield found.lowered("note", "not new: the old version has this too") if file in before else found


def _reached(render: Render) -> list[_FileRead]:
    """Reading the templates finds the suspects, and a render shows which of them these values get to."""
    reads = list(_suspects(render))
    if not reads:
        return []
    files = (file for file in defines.template_files(render.usage.top) if not file.is_partial and not file.is_notes)
    trial = Trial({}, tuple(file.name for file in files))
    try:
        outputs = Batch(render.chart, render.spec, render.runner, {read.mark for read in reads}).run([trial])
    except BatchError:
        return []
    reached = set() if isinstance(outputs, Abort) else {mark for output in outputs[0] for mark in output.reached}
    return [read for read in reads if read.mark in reached]


def _suspects(render: Render) -> Iterator[_FileRead]:
    chart = render.chart
    for name, data in chart.files.items():
        if not name.startswith("templates/") or not any(".".join(each).encode() in data for each in _READERS):
            continue
        template = syntax.parse(chart.text(name))
        for body in filter(None, (template.body, *map(template.define, template.defines))):
            for start, output in _outputs(body):
                for file in filter(None, (_text(each, render) for each in _printed_files(output.value))):
                    if file not in chart.files or file.startswith(_HELMS_OWN):
                        yield _FileRead(file, (chart.path(name), start), chart.place(name, output.line))


def _outputs(body: Body) -> Iterator[tuple[int, Printout]]:
    """What is only tested or assigned may be missing on purpose."""
    for node in body.nodes:
        if isinstance(node, Printout):
            yield body.start, node
        elif isinstance(node, ControlBlock):
            for branch in filter(None, (node.body, node.otherwise)):
                yield from _outputs(branch)


def _printed_files(expression: Expression) -> Iterator[Expression]:
    """The arguments that name them. `default` and its kin provide for a file that is not there."""
    if not isinstance(expression, Call):
        return
    called, arguments = expression
    if isinstance(called, FieldAccess):
        yield from arguments[:1] if called.names[-2:] in _READERS and "Subcharts" not in called.names else ()
    elif function(called).gives not in (Gives.CHOICE, Gives.TERNARY, Gives.TEST, Gives.DICT, Gives.LIST):
        for argument in arguments:
            yield from _printed_files(argument)


def _text(expression: Expression, render: Render) -> str | None:
    """A string that is written out, given as a value, or put together from those."""
    value = None
    if isinstance(expression, Literal):
        value = expression.value
    elif isinstance(expression, FieldAccess) and expression.base in (".", "$") and expression.names[:1] == ("Values",):
        value = dig(render.usage.values, *expression.names[1:])
    elif isinstance(expression, Call) and expression.function in ("print", "printf"):
        parts = [text for each in expression.arguments if (text := _text(each, render)) is not None]
        if parts and len(parts) == len(expression.arguments):
            value = "".join(parts) if expression.function == "print" else _formatted(parts[0], parts[1:])
    return value if isinstance(value, str) else None


def _formatted(format: str, arguments: Sequence[str]) -> str | None:
    first, *rest = format.replace("%v", "%s").split("%s")
    is_plain = len(rest) == len(arguments) == format.count("%")
    return first + "".join(map(str.__add__, arguments, rest)) if is_plain else None


def _help(file: str, chart: Chart) -> str:
    if file.startswith(_HELMS_OWN):
        return "`.Files` holds neither Helm's own files nor templates/ and charts/. Put the file in another folder."
    if any(step in ("", ".", "..") for step in file.split("/")):
        return (
            "Name the file from the chart's folder, with no `./`, `../` or leading `/`. It must lie inside the chart."
        )
    steps, ignore = file.split("/"), HelmIgnore(chart.text(".helmignore") if chart.on_disk else "")
    if any(ignore.ignores("/".join(steps[:end]), end < len(steps)) for end in range(1, len(steps) + 1)):
        return "The chart's .helmignore hides it. Take that line out."
    return "Add the file to the chart, or correct its name. If it is optional, read it inside `with` or `if`."
