"""A value that had an effect on the old version and has none on the new, or that can have none at all."""

from collections.abc import Iterator

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.render import values
from lintkit.rule import Certainty, Needs, Scope, define

VALUE_IGNORED = define("value-ignored", "warning", Scope.RELEASE, Needs.CHART)


@on_scenario(VALUE_IGNORED)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    renders = scenario.renders
    if not renders or not (renders.spec.values or renders.chart.is_local):
        return
    # A guard that stops only the upgrade says nothing of which values the chart reads.
    render = renders.fresh if scenario.new.partial else renders.current
    if render.content.partial:
        return
    from lintkit.checks.values.given import GivenValues
    from lintkit.checks.values.ignored import ignored
    from lintkit.checks.values.unread_defaults import unread_defaults
    from lintkit.checks.values.wording import diagnostics

    # Under --reuse-values, the values.yaml that Helm goes by is not the chart's.
    is_local = render.chart.is_local and render.chart.original is render.chart
    new = GivenValues(render, is_local)
    old = GivenValues(renders.old, is_local) if renders.old and scenario.old and not scenario.old.partial else None
    if found := ignored(new, old):
        for diagnostic in diagnostics(VALUE_IGNORED, found, new, old, scenario.release(render.content)):
            yield diagnostic.doubted(Certainty.POSSIBLE, scenario.uncertainty) if scenario.uncertainty else diagnostic
    if is_local:
        # Of the given values, only code for `tpl` bears on this.
        code = tuple(text for _, text in values.leaves(renders.given()) if "{{" in text)
        facts, key = render.runner.facts, (VALUE_IGNORED, new.chart.fingerprint, old and old.chart.fingerprint, code)
        if key not in facts:
            facts[key] = list(unread_defaults(VALUE_IGNORED, new, old))
        yield from facts[key]
