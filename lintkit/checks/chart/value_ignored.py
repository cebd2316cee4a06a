"""A given value that had an effect on the old version and has none on the new, or that can have none at all."""

from collections.abc import Iterator

from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.rule import Certainty, Needs, Scope, define

VALUE_IGNORED = define("value-ignored", "warning", Scope.RELEASE, Needs.CHART)


@on_scenario(VALUE_IGNORED)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    renders = scenario.renders
    if not renders or not renders.spec.values:
        return
    # A guard that stops only the upgrade says nothing of which values the chart reads.
    new = renders.fresh if scenario.new.partial else renders.current
    if new.content.partial:
        return
    from lintkit.checks.values.ignored import ignored
    from lintkit.checks.values.wording import diagnostics

    old = renders.old if scenario.old and not scenario.old.partial else None
    if old and new.requested.cluster != old.requested.cluster:
        # A chart that prefers what `lookup` finds, as a password in its Secret, has not lost the value.
        unaided = renders.renderer.render(new.chart, renders.fresh.requested._replace(cluster=old.requested.cluster))
        confirmed = {each.leaf.path for each in ignored(unaided, old)}
        found = [each for each in ignored(new, old) if each.leaf.path in confirmed] if confirmed else []
    else:
        found = ignored(new, old)
    if found:
        for diagnostic in diagnostics(VALUE_IGNORED, found, new, old, scenario.release(new.content)):
            yield diagnostic.doubted(Certainty.POSSIBLE, scenario.uncertainty) if scenario.uncertainty else diagnostic
