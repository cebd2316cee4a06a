"""A chart's change as its maintainer sees it: what the version bump admits or must admit, and what is routine."""

from lintkit.checks import version_bump
from lintkit.checks.crd_not_upgraded import CRD_NOT_UPGRADED, only_adds
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.engine.cases import Case
from lintkit.engine.options import Options
from lintkit.formats import semver


def gated(case: Case, scenario: Scenario, options: Options, is_against_git: bool) -> Case:
    if not scenario.renders or not scenario.renders.old_chart:
        return case
    if is_against_git:
        case = case._replace(found=[_routine_or_not(d, scenario) for d in case.found])
    if not (options.require_bump or options.accept_major_bump):
        return case
    breaking = [diagnostic for diagnostic in case.found if version_bump.breaks(diagnostic)]
    if options.require_bump:
        sides = scenario.renders.old_chart, scenario.renders.chart
        old, new = ([member.files for member in chart.family()] for chart in sides)
        case = case._replace(found=[*case.found, *version_bump.demanded(scenario, breaking, old != new)])
    failing = [diagnostic for diagnostic in breaking if diagnostic.severity != "note"]
    if options.accept_major_bump and failing and semver.admits_break(*scenario.versions):
        rest = [diagnostic for diagnostic in case.found if diagnostic not in failing]
        case = case._replace(found=[*rest, version_bump.accepted(scenario, failing)], accepted=failing)
    return case


def _routine_or_not(found: Diagnostic, scenario: Scenario) -> Diagnostic:
    crd = found.resource
    is_own = crd is not None and "/charts/" not in crd.manifest.source.template
    if found.rule == CRD_NOT_UPGRADED and crd and is_own and only_adds(crd, scenario.outcomes[0]):
        return found.lowered("note", "the change only adds or rewords, so existing resources are not harmed")
    return found
