"""Whether a chart's new version number says what the change does. Both halves are off by default."""

from collections.abc import Iterator

from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, listing
from lintkit.formats import semver
from lintkit.manifest.places import Place
from lintkit.rule import Scope, define

VERSION_BUMP = define("version-bump", "warning", Scope.UPGRADE)


def breaks(diagnostic: Diagnostic) -> bool:
    """Whether it is the upgrade that does the harm, so that a fresh install is spared."""
    from lintkit.checks.chart import values_changed
    from lintkit.checks.chart.value_ignored import VALUE_IGNORED

    rule = diagnostic.rule
    is_of_upgrades = rule == VALUE_IGNORED or (rule.scope is Scope.UPGRADE and rule != VERSION_BUMP)
    return values_changed.is_breaking(diagnostic) or (is_of_upgrades and diagnostic.severity != "note")


def demanded(scenario: Scenario, breaking: list[Diagnostic], has_changed: bool) -> Iterator[Diagnostic]:
    old, new = scenario.versions
    if breaking and not semver.admits_break(old, new):
        message = f"The upgrade is breaking ({listing(d.rule for d in breaking)}), and version {new} does not say so"
        yield _at_version(scenario, message, f"Raise the version to {semver.next_breaking(old)}.")
    elif has_changed and semver.precedence(new) <= semver.precedence(old):
        message = f"The chart has changed, and its version {new} is not above {old}"
        yield _at_version(scenario, message, "Raise the version.")


def accepted(scenario: Scenario, breaking: list[Diagnostic]) -> Diagnostic:
    message = (
        f"The upgrade is breaking ({listing(d.rule for d in breaking)}), which version {scenario.versions[1]} admits"
    )
    return _at_version(scenario, message, "`lintkit plan` writes the notes that its users need.")._replace(level="note")


def _at_version(scenario: Scenario, message: str, help: str) -> Diagnostic:
    place = scenario.renders.chart.place_of("Chart.yaml", "^version") if scenario.renders else Place("")
    return Diagnostic(VERSION_BUMP, "warning", None, (), message, help, place=place)
