"""A chart's change as its maintainer sees it: what the version bump admits or must admit, and what is routine."""

from lintkit.checks import version_bump
from lintkit.checks.crd_not_upgraded import CRD_NOT_UPGRADED, only_adds
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.engine.pairing import ReleaseChange
from lintkit.formats import semver


def gated(
    found: list[Diagnostic], scenario: Scenario, change: ReleaseChange
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """What is to be reported, and what a major version bump has accepted."""
    node, renders = change.node, scenario.renders
    if not renders or not renders.old_chart:
        return found, []
    if node.is_local and change.nodes[0].side.tree.history:
        found = [_routine_or_not(diagnostic, scenario) for diagnostic in found]
    settings = node.side.settings
    if not (settings.requires_bump or settings.accepts_major_bump):
        return found, []
    old, new = ([member.files for member in chart.family()] for chart in (renders.old_chart, renders.chart))
    # Others' charts are theirs to number, and a release that only gets other values needs no new chart.
    if not node.is_local and not (renders.chart.on_disk and node.chart_files and old != new):
        return found, []
    breaking = [diagnostic for diagnostic in found if version_bump.breaks(diagnostic)]
    if settings.requires_bump:
        found = [*found, *version_bump.demanded(scenario, breaking, old != new)]
    failing = [diagnostic for diagnostic in breaking if diagnostic.severity != "note"]
    # A version number warns a chart's users. It does not get a release of this repository through.
    if settings.accepts_major_bump and node.is_local and failing and semver.admits_break(*scenario.versions):
        return [*(d for d in found if d not in failing), version_bump.accepted(scenario, failing)], failing
    return found, []


def _routine_or_not(found: Diagnostic, scenario: Scenario) -> Diagnostic:
    crd = found.resource
    is_own = crd is not None and "/charts/" not in crd.manifest.source.template
    if found.rule == CRD_NOT_UPGRADED and crd and is_own and only_adds(crd, scenario.outcomes[0]):
        return found.lowered("note", "the change only adds or rewords, so existing resources are not harmed")
    return found
