"""What Go prints in place of a value that is not set, or not of the type that `printf` was told of."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, format_path
from lintkit.render.values import scalars
from lintkit.rule import Needs, Scope, define

MISPRINTED_VALUE = define("misprinted-value", "warning", Scope.RELEASE, Needs.CHART)
_UNSET = "a value that is not set", "Set the value, or have the template use `default` or `required`."
# Each pattern stops short of the value itself, which may be a password.
_MISPRINTS = {
    re.compile(r"%!\w\(<nil>\)|(?<!%!\w\()(?<!EXTRA )<nil>"): _UNSET,
    re.compile(r"%!\w\((?:[\w.]+|\[\]interface \{\})="): (
        "a value of another type than `printf` expects",
        "Use `%v` in the format, or pass the value through `toString` or `int` first.",
    ),
    re.compile(r"%!\w?\((?:MISSING\)|NOVERB\)|BADINDEX\)|EXTRA )"): (
        "a `printf` whose format does not fit its arguments",
        "Give the format one verb for each argument, and write a percent sign as `%%`.",
    ),
    re.compile(r"(?<![\w.*\]])map\[(?:\]|[\w./-]+:)"): (
        "a map that is printed as it is",
        "Pipe it through `toYaml` or `toJson`.",
    ),
}


@on_scenario(MISPRINTED_VALUE)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    if not scenario.renders:
        return
    for resource in scenario.new.deployed:
        for path, printed, (cause, help) in _misprints(resource):
            if _is_written_out(printed, scenario):
                continue
            shown = printed if printed[-1] in ")]>" else printed + ("...)" if printed[0] == "%" else "...]")
            message = f"{resource}: {format_path(path)} has {shown}, which is Go's output for {cause}"
            found = Diagnostic(MISPRINTED_VALUE, "warning", resource, path, message, help, cause=cause)
            was = scenario.old.by_key.get(resource.key) if scenario.old else None
            is_old = was is not None and any(printed == before for _, before, _ in _misprints(was))
            yield found.lowered("note", "not new: the old version has this too") if is_old else found


def _misprints(resource: Resource) -> Iterator[tuple[FieldPath, str, tuple[str, str]]]:
    is_secret = resource.key[:2] == ("", "Secret")
    if resource.manifest.is_crd or not (is_secret or re.search(r"%!|<nil>|map\[", resource.manifest.source.text)):
        return
    for path, text in scalars(resource.body):
        if not isinstance(text, str):
            continue
        if is_secret and path[0] == "data":
            with suppress(ValueError):
                text = base64.b64decode(text).decode()
        for pattern, wording in _MISPRINTS.items():
            if found := pattern.search(text):
                yield path, found[0], wording


def _is_written_out(printed: str, scenario: Scenario) -> bool:
    """By the author of a script or a dashboard, say. A template may also compare a value with it."""
    assert scenario.renders
    chart = scenario.renders.chart
    texts = (data for each in chart.family() for name, data in each.files.items() if not name.endswith(".md"))
    given = (text for _, text in scalars(scenario.renders.current.given.values) if isinstance(text, str))
    return any(printed.encode() in data for data in texts) or any(printed in text for text in given)
