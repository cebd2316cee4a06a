"""A whole number from the values that a template prints as 1e+06, in a place where it stays text."""

import re
from collections.abc import Iterator

from lintkit.checks.registry import on_scenario
from lintkit.deploy.renders import Renders
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, format_path
from lintkit.render.values import dotted, scalars
from lintkit.rule import Certainty, Needs, Scope, define

LARGE_NUMBER = define("large-number", "warning", Scope.RELEASE, Needs.CHART)
_EXPONENT = re.compile(r"(?<![\w.+])[1-9](?:\.\d+)?e\+(?:0[6-9]|1\d)(?!\d)")
# Quantities and PromQL take an exponent, and so does whatever reads YAML.
_TAKES_EXPONENT = re.compile(r"resources|expr|query|sizeLimit|hard|averageValue|.*TargetValue|.*\.(?:ya?ml|rules)")


@on_scenario(LARGE_NUMBER)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    if not scenario.renders:
        return
    for resource in scenario.new.deployed:
        if not resource.manifest.is_crd and "e+" in resource.manifest.source.text:
            for path, text in scalars(resource.body):
                yield from _in_field(resource, path, text, scenario)


def _in_field(resource: Resource, path: FieldPath, text: Json, scenario: Scenario) -> Iterator[Diagnostic]:
    if not isinstance(text, str) or any(_TAKES_EXPONENT.fullmatch(str(step)) for step in path):
        return
    for printed in dict.fromkeys(_EXPONENT.findall(text)):
        if scenario.renders and (keys := _keys_with(printed, scenario.renders)):
            number = int(float(printed))
            message = f"{resource}: {format_path(path)} has {printed}, which is how Helm prints the number {number}"
            help = "Quote the number in the values, or pass it through `int64` in the template."
            found = Diagnostic(LARGE_NUMBER, "warning", resource, path, message, help, values=keys)
            if _is_json_number(printed, text):
                found = found.doubted(Certainty.POSSIBLE, "JSON allows the exponent, and only some readers refuse it")
            was = scenario.old.by_key.get(resource.key) if scenario.old else None
            is_old = was is not None and printed in was.manifest.source.text
            yield found.lowered("note", "not new: the old version has this too") if is_old else found


def _is_json_number(printed: str, text: str) -> bool:
    numbers = re.findall(rf"[:\[,]\s*{re.escape(printed)}(?=\s*[,\]}}])", text)
    return text.lstrip().startswith(("{", "[")) and len(numbers) == text.count(printed)


def _keys_with(printed: str, renders: Renders) -> tuple[str, ...]:
    """Nothing if the author may have written the exponent."""
    values = list(scalars(renders.current.usage.values))
    if printed.encode() in renders.chart.template_text or any(printed in v for _, v in values if isinstance(v, str)):
        return ()
    return tuple(dotted(path) for path, value in values if type(value) is int and value == float(printed))
