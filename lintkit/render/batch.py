"""Many renders of a chart's templates in one helm process, whose start costs more than most renders do.

The copy that helm gets has one more template, the driver. It sets the values, includes the wanted templates and prints
their output, again and again. What is random is constant here, values.schema.json is not applied, and the subcharts
that are on stay on. A template is named from the top chart's folder: `charts/db/templates/a.yaml`.
"""

import base64
import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lintkit.catalog import rules_folder
from lintkit.manifest.values import JsonObject, KeyPath
from lintkit.render import helm_run, lookups
from lintkit.render.chart import Chart
from lintkit.render.helm_run import HelmRun
from lintkit.render.runner import Runner
from lintkit.render.staging import RenderSpec, stage
from lintkit.template import lexer

Mark = tuple[str, int]  # a file of the top chart as reports name it, and an offset in it

_MOVED = "_lintkit_"
_DRIVER = "batch.yaml"
_RESULT = re.compile(rb"^# lintkit-result: (\S*)", re.M)
_DRIVER_LINE = re.compile(rf"/z/{_DRIVER}:(\d+)")
_LOCATION = re.compile(r"/(templates/[^:\s\"]+:\d+(?::\d+)?)")
_FAIL_MARK = "fail"


class Trial(NamedTuple):
    values: JsonObject  # on top of those of the spec
    templates: tuple[str, ...]
    unset: tuple[KeyPath, ...] = ()  # taken out first
    release: str = ""  # a name in place of the spec's


class Output(NamedTuple):
    text: str
    reached: frozenset[Mark]
    is_refused: bool  # it called `fail`, which here does not stop it


class Abort(NamedTuple):
    """Helm stops at the first template that fails, and prints nothing."""

    trial: int
    template: str
    location: str  # of the action that failed
    is_refused: bool  # by `fail` or `required`
    errors: str


class BatchError(Exception):
    """Helm failed, and in no trial."""


class Running(NamedTuple):
    run: HelmRun
    trials: Sequence[Trial]
    steps: dict[int, tuple[int, str]]  # the trial and the template at each line of the driver


def is_rendered(name: str) -> bool:
    return name.startswith("templates/") and not name.rpartition("/")[2].startswith("_")


class Batch:
    """A render says which of the `marks` it has passed."""

    def __init__(self, chart: Chart, spec: RenderSpec, runner: Runner, marks: Iterable[Mark] = ()) -> None:
        self.chart, self.spec, self.runner = chart, spec, runner
        self._marks = sorted(marks)
        copy = _instrumented(chart, self._marks, is_top=True)
        helpers = (rules_folder() / "tables" / "batch.tpl").read_bytes()
        staged = spec._replace(without_schemas=True, traced=frozenset(), blanked=frozenset(), is_constant=True)
        self._files = stage(copy.with_files({f"templates/{_MOVED}.tpl": helpers}), staged)
        # Beside the deepest template, which sets the capabilities, and by its name just after it.
        self._driver = max(self._files, key=lambda name: name.count("/")).rpartition("/")[0] + f"/{_DRIVER}"

    def start(self, trials: Sequence[Trial]) -> Running:
        lines = ["{{- $base := toJson .Values }}"]
        steps: dict[int, tuple[int, str]] = {}
        for number, (values, templates, unset, release) in enumerate(trials):
            lines.append(f'{{{{- $_ := set .Release "Name" {_quoted(release or self.spec.release)} }}}}')
            given = lookups.rewrite_values(json.dumps(values).encode()).decode()
            lines.append(f'{{{{- template "lintkit.values" (list . $base {_quoted(given)} {_json(unset)}) }}}}')
            for name in templates:
                folder, _, file = name.partition("templates/")
                place = _json([folder.split("/")[1::2], f"{self.chart.name}/{folder}templates", f"/{file}"])
                lines.append(f'{{{{- include "lintkit.render" (list . {place}) }}}}')
                steps[len(lines)] = number, name
        return Running(self._start(lines), trials, steps)

    def finish(self, running: Running) -> list[list[Output]] | Abort:
        result = running.run.wait()
        if result.ok:
            outputs = map(self._output, _results(result.output))
            return [[next(outputs) for _ in trial.templates] for trial in running.trials]
        line = _DRIVER_LINE.search(result.errors)
        if not line or int(line[1]) not in running.steps:
            raise BatchError(result.errors)
        location = "".join(_LOCATION.findall(result.errors)[-1:]).replace(_MOVED, "")
        return Abort(*running.steps[int(line[1])], location, "execution error at (" in result.errors, result.errors)

    def run(self, trials: Sequence[Trial]) -> list[list[Output]] | Abort:
        return self.finish(self.start(trials))

    def _start(self, lines: list[str]) -> HelmRun:
        driver = "\n".join([*lines, '{{ template "lintkit.done" . }}'])
        return helm_run.start(self.chart, self.spec, self.runner, self._files | {self._driver: driver.encode()})

    def _output(self, result: str) -> Output:
        marks, _, text = result.partition("\n")
        reached = frozenset(self._marks[int(mark)] for mark in marks.split() if mark.isdigit())
        return Output(text.replace("<no value>", ""), reached, _FAIL_MARK in marks)


def _instrumented(chart: Chart, marks: list[Mark], is_top: bool = False) -> Chart:
    """A template moves to where helm does not render it, and leaves a stub that only the driver gets through."""
    files = {name: data for name, data in chart.files.items() if name != "README.md"}
    for name in [name for name in files if name.startswith("templates/")]:
        text = _without_failing(_marked(chart.text(name), chart.path(name), marks))
        if is_rendered(name) and not chart.is_library:
            folder, _, file = name.rpartition("/")
            moved = f"{folder}/{_MOVED}{file}"
            base = _quoted(f"{chart.name}/templates") if is_top else ".Template.BasePath"
            call = f"include (print {base} {_quoted(moved.removeprefix('templates'))}) ."
            files[moved], text = text.encode(), f"{{{{ if not .lintkitIsDone }}}}{{{{ {call} }}}}{{{{ end }}}}"
        files[name] = text.encode()
    return Chart(chart.label, files, [_instrumented(subchart, []) for subchart in chart.subcharts], on_disk=False)


def _marked(text: str, path: str, marks: list[Mark]) -> str:
    for number, (file, offset) in reversed(list(enumerate(marks))):
        if file == path:
            text = f'{text[:offset]}{{{{ $lintkit := include "lintkit.mark" (list $ "{number}") }}}}{text[offset:]}'
    return text


def _without_failing(text: str) -> str:
    """`fail` only leaves a mark."""
    return lexer.rewrite_calls(text, "fail", "list $", " | include `lintkit.fail`")


def _results(output: bytes) -> list[str]:
    return [base64.b64decode(found).decode(errors="replace") for found in _RESULT.findall(output)]


def _json(value: object) -> str:
    """An expression for a list."""
    return f"(fromJsonArray {_quoted(json.dumps(value))})"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
