"""All rules over one scenario."""

from collections.abc import Iterable, Iterator
from itertools import chain

from lintkit.checks import hooks, registry
from lintkit.checks.advice import for_deployer
from lintkit.checks.consensus import agree, fold
from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.checks.placeholders import without_placeholders
from lintkit.checks.server_answers import unless_filled_in
from lintkit.cluster.state import Release
from lintkit.deploy.deployers import Outcome
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.rule import Certainty, Needs
from lintkit.sources.content import DEPENDENCY_MISSING, NOT_CHECKED, RENDER_FAILED, VALUES_INVALID

_ONLY_ON_INSTALL = "the upgrade gets past this; a fresh install of the new version does not"


def diagnose(scenario: Scenario, off: frozenset[str] = frozenset(), old_is_history: bool = False) -> list[Diagnostic]:
    """An old side that is history cannot be mended any more, and so fails nothing.

    `off` has the ids of the rules that are switched off. Those that need a render are skipped. The others cost little
    and still run, so that a report can say that something was hidden.
    """
    registry.load()
    if scenario.renders:
        registry.load_chart_checks()
    if scenario.before.is_observed:
        registry.load_observed_checks()
    available = _available(scenario.new, bool(scenario.deployers[0].helm))
    if scenario.renders:
        available |= Needs.CHART
    started = [check(scenario) for check in registry.on_scenario.runnable(available, off)]
    found = list(scenario.problems)
    found += _old_side(scenario.old_problems, old_is_history)
    found += judge(scenario.outcomes)
    if scenario.installs:
        found += _fresh_install(scenario, found)
    found += relationships(scenario)
    doubted: Iterable[Diagnostic] = found
    if scenario.renders:
        from lintkit.checks.chart.unseen import with_lookup_doubts

        doubted = with_lookup_doubts(found, scenario, scenario.renders)
    further = [for_deployer(d, scenario.deployers[0]) for d in chain(*started)]
    found = fold(without_placeholders([*doubted, *further]))
    if not scenario.uncertainty:
        return found
    return [d.doubted(Certainty.LIKELY, scenario.uncertainty) if d.severity == "error" else d for d in found]


def load_for_charts() -> None:
    """`diagnose` would load these itself. A caller that has started helm can have them loaded while that runs."""
    registry.load()
    registry.load_chart_checks()
    import lintkit.kube.update  # noqa: F401


def judge(outcomes: list[Outcome]) -> list[Diagnostic]:
    """What the deployers agree on."""
    registry.load()
    by_deployer = {}
    for outcome in outcomes:
        if outcome.before.is_observed:
            registry.load_observed_checks()
        checks = registry.on_outcome.runnable(_available(outcome.release, bool(outcome.deployer.helm)))
        by_deployer[outcome.deployer] = [for_deployer(d, outcome.deployer) for check in checks for d in check(outcome)]
    return agree(by_deployer)


def relationships(scenario: Scenario) -> list[Diagnostic]:
    """What is wrong with the objects themselves, whoever deploys them. An upgrade is not blamed for what was there."""
    by_helm = bool(scenario.deployers[0].helm)
    found = _in_release(scenario.new, by_helm)
    if not found or not scenario.old:
        return found
    known = {_gist(d) for d in _in_release(scenario.old, by_helm) if d.severity == "warning"}
    return [d.lowered("note", "not new: the old version has this too") if _gist(d) in known else d for d in found]


def _available(release: Release, by_helm: bool) -> Needs:
    available = Needs.HELM if by_helm else Needs.NOTHING
    return available if release.partial else available | Needs.WHOLE_RELEASE


def _in_release(release: Release, by_helm: bool) -> list[Diagnostic]:
    registry.load()
    available = _available(release, by_helm)
    found = [diagnostic for check in registry.on_release.runnable(available) for diagnostic in check(release)]
    found = [unless_filled_in(d) if d.rule == DANGLING_REFERENCE else d for d in found]
    for check in registry.on_object.runnable(available):
        found += (diagnostic for resource in release.deployed for diagnostic in check(resource))
    return found


def _old_side(problems: list[Diagnostic], is_history: bool) -> list[Diagnostic]:
    broken = [problem for problem in problems if problem.severity == "error"]
    if is_history:
        problems = [*map(_not_compared, broken), *(problem for problem in problems if problem.rule == NOT_CHECKED)]
    return list(map(_in_old_version, problems))


def _not_compared(problem: Diagnostic) -> Diagnostic:
    """A broken old side that nobody can mend any more must not fail the change that replaces it."""
    if problem.rule == DEPENDENCY_MISSING:
        message = f"{problem.message}, so the upgrade was not checked"
        help = "Pass --build-dependencies, so that the old version's dependencies are fetched into a copy."
        return Diagnostic.at(NOT_CHECKED, message, help, problem.place, "warning")
    help = "What it held was not compared with the new version."
    return problem._replace(rule=NOT_CHECKED, level="note", help=help)


def _in_old_version(problem: Diagnostic) -> Diagnostic:
    found = problem._replace(message=f"In the old version: {problem.message}")
    hint = "values that fit only one version go in --old-set and --old-values, or --new-set and --new-values"
    # The upgrade never checks the old schema, and the old objects could be rendered without it.
    if problem.rule == VALUES_INVALID:
        return found.lowered("note", hint)
    return found._replace(notes=(hint,)) if problem.rule == RENDER_FAILED else found


def _fresh_install(scenario: Scenario, found: list[Diagnostic]) -> Iterator[Diagnostic]:
    """What would stop only an install of the new side."""
    known = {_gist(diagnostic) for diagnostic in found}
    refused = {diagnostic.subject for diagnostic in found if diagnostic.severity == "error"}
    for diagnostic in (*scenario.fresh_problems, *judge(scenario.installs)):
        if _gist(diagnostic) in known or diagnostic.severity == "note":
            continue
        if diagnostic.rule in hooks.RULES or (diagnostic.resource and diagnostic.resource.hook):
            yield diagnostic.lowered("warning", "this is about a fresh install of the new version")
        elif diagnostic.severity == "error" and diagnostic.subject not in refused:
            yield diagnostic.lowered("warning", _ONLY_ON_INSTALL)


def _gist(diagnostic: Diagnostic) -> tuple[object, ...]:
    return diagnostic.rule, diagnostic.subject, tuple(step for step in diagnostic.path if isinstance(step, str))
