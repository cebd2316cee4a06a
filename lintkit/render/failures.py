"""Helm's reasons for not rendering a chart: what to tell the user, and how to get past each to check the rest."""

import re
import shlex
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.diagnostic import Diagnostic
from lintkit.errors import LintkitError
from lintkit.manifest.places import Place
from lintkit.render import advice, schemas
from lintkit.render.chart import Chart
from lintkit.render.coalesce import ValuesScope
from lintkit.render.staging import RenderSpec
from lintkit.sources.content import (
    DEPENDENCY_MISSING,
    INVALID_YAML,
    KUBE_VERSION_UNSUPPORTED,
    RENDER_FAILED,
    VALUES_INVALID,
)

_LOCATION = re.compile(r"(?:\(|template: |^)([^\s()\"][^()\"\n]*?/templates/[^:\n]+):(\d+)(?::(\d+))?", re.M)
_RAISED = re.compile(r"execution error at \(.*?\): (.*)", re.S)
_BAD_OUTPUT = re.compile(r"YAML parse error on ([^:\n]+): (.*)", re.S)
_VALUES_FILE = re.compile(r"failed to parse (.+?): (?:cannot unmarshal yaml document: )?(error .*)", re.S)
_GUARD = re.compile(r"password.*upgrad|upgrad.*password", re.I | re.S)
_MESSAGE_LENGTH = 400
_FEW_BROKEN = 2
GUARD_STOPS = "The chart's password guard stops the upgrade"


class HelmError(NamedTuple):
    problem: Diagnostic
    retry: RenderSpec | None = None
    template: str = ""  # the top-level template that was being run
    only_since: str = ""  # the first Helm version that has this failure, if earlier ones do not


def missing_dependencies(chart: Chart) -> Diagnostic | None:
    present = {subchart.name for subchart in chart.subcharts}
    missing = sorted({str(entry.get("name")) for entry in chart.dependencies} - present)
    if not missing:
        return None
    listing = "requirements.yaml" if "requirements.yaml" in chart.files else "Chart.yaml"
    command = f"`helm dependency build {_shell_word(chart.label)}`"
    fix = f"Run {command}" if chart.on_disk else "Package the chart again after `helm dependency build`"
    return Diagnostic.at(
        DEPENDENCY_MISSING,
        f"Chart {chart.name} depends on {', '.join(missing)}, which its charts/ folder does not hold",
        f"{fix}, or pass --build-dependencies to have lintkit fetch them into a copy.",
        chart.place_of(listing, rf"name:\s*[\"']?{re.escape(missing[0])}\b"),
    )


def explain(errors: str, chart: Chart, spec: RenderSpec) -> HelmError:
    text = errors.partition("Error: ")[2] or errors
    text = text.partition("\n\nUse --debug flag")[0].strip()
    if text.startswith(("failed parsing --set", "invalid kube version", "unknown flag")):
        raise LintkitError(f"helm refuses an option: {_one_line(text)}.")
    if text.startswith("chart requires kubeVersion"):
        return _kube_version(chart, spec)
    if text.startswith("values don't meet the specifications"):
        return _schema(text, chart, spec)
    if found := _BAD_OUTPUT.match(text):
        return _bad_output(found[1], found[2], chart, spec)
    if found := _VALUES_FILE.match(text):
        return HelmError(_bad_values(found[1], found[2]))
    if locations := _LOCATION.findall(text):
        return _template(text, locations, chart, spec)
    if "cannot load values.yaml" in text:
        for member in chart.family():
            member.document("values.yaml")  # raises the problem, with its line
    return HelmError(_chart_fault(text, chart))


def _chart_fault(text: str, chart: Chart) -> Diagnostic:
    if chart.is_library:
        help = "A library chart has no objects of its own: check a chart that depends on it."
    else:
        help = f"`helm template {_shell_word(chart.label)}` shows the same." if chart.on_disk else "Repair the chart."
    message = f"Helm refuses chart {chart.name or chart.label}: {_one_line(text)}"
    return Diagnostic.at(RENDER_FAILED, message, help, chart.place("Chart.yaml"))


def _kube_version(chart: Chart, spec: RenderSpec) -> HelmError:
    wanted, target = chart.metadata.get("kubeVersion"), spec.kube_version.removesuffix(".99")
    help = "Pass the cluster's real version with --kube-version, or widen kubeVersion in Chart.yaml."
    if "-" in target:
        help += " A version with a vendor's suffix only meets a range whose bound ends in `-0`."
    message = f"Chart {chart.name} requires Kubernetes {wanted}, which {target} is not"
    problem = Diagnostic.at(KUBE_VERSION_UNSUPPORTED, message, help, chart.place_of("Chart.yaml", "^kubeVersion"))
    return HelmError(problem, spec._replace(metadata=(*spec.metadata, ("kubeVersion", ""))))


def _schema(text: str, chart: Chart, spec: RenderSpec) -> HelmError:
    details = text.partition("\n")[2]
    name, _, complaint = details.partition(":\n")
    owner = next(
        (scope.chart for scope in ValuesScope(chart).family() if scope.helm_path.split("/")[-1] == name), chart
    )
    if not complaint.startswith("- "):
        return _broken_schema(complaint, owner, spec)
    message = f"The values do not fit values.schema.json: {_one_line(_in_order(details))}"
    help = "Give the values that the schema asks for, with --set KEY=VALUE or --values FILE."
    problem = Diagnostic.at(VALUES_INVALID, message, help, owner.place(schemas.FILE), is_demand=True)
    return HelmError(problem, spec._replace(without_schemas=True))


def _in_order(text: str, indent: str = "") -> str:
    """Helm lists the faults of each chart's values as a nested list, in another order each time."""

    def ordered(found: re.Match[str]) -> str:
        items = re.findall(rf"{indent}- .*\n(?:{indent} .*\n)*", found[0])
        return "".join(sorted(_in_order(item, f"{indent}  ") for item in items))

    return re.sub(rf"(?m)^(?:{indent}- .*\n(?:{indent} .*\n)*)+", ordered, text.rstrip("\n") + "\n")


def _broken_schema(complaint: str, owner: Chart, spec: RenderSpec) -> HelmError:
    faults = schemas.faults(complaint)
    reason = "; ".join(f"at {pointer}: {reason}" for pointer, reason in faults) or complaint
    message = f"The values.schema.json of chart {owner.name} is not a valid schema: {_one_line(reason)}"
    help = "No values can get past this. Repair the schema or, if the chart is not yours, use --skip-schema-validation."
    problem = Diagnostic.at(VALUES_INVALID, message, help, owner.place(schemas.FILE))
    tolerated = {(owner.path(schemas.FILE), fault.pointer) for fault in faults if fault.is_tolerated}
    if len(tolerated) < len(faults) or tolerated <= spec.schema_faults:
        return HelmError(problem, spec._replace(without_schemas=True))
    # An earlier Helm still holds the values against the rest of the schema.
    retry = spec._replace(schema_faults=spec.schema_faults | tolerated)
    return HelmError(problem, retry, only_since=table("helm_errors.yaml")["metaschema_since"])


def _bad_values(label: str, reason: str) -> Diagnostic:
    line = re.search(r"line (\d+): (.*)", reason)
    message = f"The values file is not a valid YAML map: {_one_line(line[2] if line else reason)}"
    return Diagnostic.at(
        INVALID_YAML,
        message,
        "Check its indentation and quotes, and that it is saved as UTF-8.",
        Place(label, line and int(line[1])),
    )


def _bad_output(helm_path: str, reason: str, chart: Chart, spec: RenderSpec) -> HelmError:
    owner, name = chart.resolve(helm_path)
    path = owner.path(name)
    message = f"The template's output is not YAML that Helm can read: {_one_line(reason)}"
    problem = Diagnostic.at(INVALID_YAML, message, "`helm template --debug` prints the output.", Place(path))
    traced = spec.traced | {path}
    if len(traced) > _FEW_BROKEN:
        # A helper that they all include is broken, and each would cost a render.
        traced |= {owner.path(name) for name in owner.files if re.fullmatch(r"templates/(.*/)?[^_/][^/]*\.ya?ml", name)}
    return HelmError(problem, spec._replace(traced=traced), path)


def _template(text: str, locations: list[tuple[str, str, str]], chart: Chart, spec: RenderSpec) -> HelmError:
    owner, name = chart.resolve(locations[0][0])
    place = _place(chart, locations[-1])
    raised = _RAISED.match(text)
    reason = raised[1] if raised else text.rpartition(f"{locations[-1][0]}:")[2]
    reason = re.sub(r'\A[\d:)\s]*(?:executing ".*?" )?', "", reason) if not raised else reason
    is_guard = bool(raised) and spec.revision > 1 and _GUARD.search(reason) is not None
    if is_guard:
        message = f"{GUARD_STOPS}: {_one_line(reason.split('Note that')[0])}"
        help, keys = advice.for_guard(reason)
    else:
        message, top = f"The chart does not render: {_one_line(reason)}", locations[0][0]
        help, keys = (
            advice.for_demand(reason, chart, top) if raised else advice.for_fault(reason, chart, top, spec.values)
        )
    retry = None
    if is_guard and not spec.ignore_fail:
        retry = spec._replace(ignore_fail=True)
    elif can_blank(owner, name):
        retry = spec._replace(blanked=spec.blanked | {owner.path(name)})
    callers = (_place(chart, location)._replace(label="included from") for location in reversed(locations[:-1]))
    related = tuple(dict.fromkeys(caller for caller in callers if caller[:2] != place[:2]))
    problem = Diagnostic.at(
        RENDER_FAILED, message, help, place, related_places=related, values=keys, is_demand=bool(raised)
    )
    return HelmError(problem, retry, owner.path(name))


def _place(chart: Chart, location: tuple[str, str, str]) -> Place:
    owner, name = chart.resolve(location[0])
    return owner.place(name, int(location[1]))


def can_blank(chart: Chart, name: str) -> bool:
    """Other templates would fail for want of what this one defines."""
    return not re.search(r"\{\{-?\s*define\s", chart.text(name))


def failing_template(errors: str, chart: Chart) -> tuple[Chart, str] | None:
    found = _LOCATION.search(errors.partition("Error: ")[2])
    return chart.resolve(found[1]) if found else None


def _one_line(text: str) -> str:
    line = " ".join(text.split()).rstrip(".")
    return line if len(line) <= _MESSAGE_LENGTH else line[: _MESSAGE_LENGTH - 3] + "..."


def _shell_word(text: str) -> str:
    return shlex.quote(f"./{text}" if text.startswith("-") else text)
