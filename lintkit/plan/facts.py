"""What a chart's users want to know of a new version, besides the steps: versions and values."""

from collections.abc import Iterator

from lintkit.deploy.scenario import Scenario
from lintkit.manifest.values import text_at
from lintkit.render import interface
from lintkit.render.chart import Chart
from lintkit.report.formats.edits import shown
from lintkit.report.formats.markdown import Transition
from lintkit.report.secrets import Mask


def versions(scenario: Scenario) -> list[Transition]:
    renders = scenario.renders
    return list(_of_charts(renders.old_chart, renders.chart)) if renders and renders.old_chart else []


def narrows_kubernetes(scenario: Scenario) -> bool:
    """Any other range counts, since lintkit leaves the reading of ranges to Helm."""
    renders = scenario.renders
    if not renders or not renders.old_chart:
        return False
    old, new = (text_at(chart.metadata, "kubeVersion").replace(" ", "") for chart in (renders.old_chart, renders.chart))
    return bool(new) and new.removesuffix("-0") != old.removesuffix("-0")


def values(changes: list[interface.ValueChange], mask: Mask) -> dict[str, list[Transition]]:
    """By the kind of change. `new` is the new name of a renamed key, and the chart's message for a refused one."""
    found: dict[str, list[Transition]] = {}
    for change in changes:
        key, new_key = ".".join(change.path), ".".join(change.new_path)
        old, new = (shown(value, key, mask) for value in (change.old, change.new))
        kind = ("stated" if new_key else "refused") if change.refusal else change.kind
        found.setdefault(kind, []).append(Transition(key, old, new_key or change.refusal or new))
    return found


def _of_charts(old: Chart, new: Chart) -> Iterator[Transition]:
    before, after = (
        {"appVersion": chart.app_version, "kubeVersion": text_at(chart.metadata, "kubeVersion")} for chart in (old, new)
    )
    yield from _differing("", before, after)
    yield from _differing("dependency", *({sub.name: sub.version for sub in chart.subcharts} for chart in (old, new)))


def _differing(noun: str, old: dict[str, str], new: dict[str, str]) -> Iterator[Transition]:
    for name in sorted({*old, *new}):
        if old.get(name, "") != new.get(name, ""):
            yield Transition(f"{noun} {name}".strip(), old.get(name, ""), new.get(name, ""))
