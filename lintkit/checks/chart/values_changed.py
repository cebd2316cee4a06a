"""How the values that a chart offers differ from the old version's, for a diff that is given none."""

from collections import defaultdict
from collections.abc import Iterator

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.values import show
from lintkit.render.values import dotted
from lintkit.rule import Needs, Scope, define

VALUES_CHANGED = define("values-changed", "note", Scope.UPGRADE, Needs.CHART)
_SHOWN = 10
_WORDING = {
    "refused": ("now refused by the chart", "The upgrade fails for users who set one of these."),
    "renamed": ("renamed, going by name and default", "Users who set the old key must set the new one."),
    "removed": ("removed", "Users who set one of these lose its effect."),
    "retyped": ("of another type", "Users who set one of these must rewrite it."),
    "default": ("given another default", "Users who want the old behaviour must set the old default."),
}


def is_breaking(found: Diagnostic) -> bool:
    """Under another default, every value that a user has written still works."""
    return found.rule == VALUES_CHANGED and found.help != _WORDING["default"][1]


@on_scenario(VALUES_CHANGED)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    renders = scenario.renders
    if not renders or not renders.old_chart or not all(argument.is_example for argument in renders.given()):
        return
    from lintkit.render import interface

    by_kind = defaultdict(list)
    for change in interface.compare(renders.old_chart, renders.chart):
        if not change.is_routine:
            by_kind["refused" if change.refusal else change.kind].append(change)
    for kind, changes in by_kind.items():
        what, help = _WORDING[kind]
        texts = []
        for _, path, old, new, new_path, _ in changes[:_SHOWN]:
            is_shown = kind in ("retyped", "default") and not interface.may_be_secret(path)
            detail = f" ({show(old, 30)} becomes {show(new, 30)})" if is_shown else ""
            texts.append(dotted(path) + (f" is now {dotted(new_path)}" if new_path else detail))
        count = "1 value is" if len(changes) == 1 else f"{len(changes)} values are"
        more = f" and {len(changes) - _SHOWN} more" if len(changes) > _SHOWN else ""
        message, values = f"{count} {what}: {', '.join(texts)}{more}", tuple(dotted(change.path) for change in changes)
        place = renders.chart.place("values.yaml")
        yield Diagnostic(VALUES_CHANGED, "note", None, (), message, help, place=place, values=values)
