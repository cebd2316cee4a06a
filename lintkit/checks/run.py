"""All rules over one scenario."""

from collections.abc import Callable, Iterable, Iterator

from lintkit.checks import (
    copied_identity,
    crd_not_upgraded,
    dangling_reference,
    data_loss,
    duplicate_object,
    hooks,
    kind_not_served,
    needs_adoption,
    port_not_declared,
    release_too_large,
    selector_changes,
    selector_no_match,
    selector_overlap,
    server_answers,
)
from lintkit.checks.consensus import agree, fold
from lintkit.checks.diagnosis import Diagnosis
from lintkit.cluster.release import Release
from lintkit.deploy.operation import Operation
from lintkit.deploy.scenario import Scenario
from lintkit.sources.content import FileProblem

OPERATION_CHECKS: tuple[Callable[[Operation], Iterable[Diagnosis]], ...] = (
    server_answers.check,
    server_answers.check_identity,
    server_answers.check_old_release,
    kind_not_served.check,
    needs_adoption.check,
    duplicate_object.check,
    copied_identity.check,
    crd_not_upgraded.check,
    data_loss.check,
    hooks.check_order,
    hooks.check_unsent,
    selector_changes.check,
)
RELATIONSHIP_CHECKS: tuple[Callable[[Release], Iterable[Diagnosis]], ...] = (
    selector_no_match.check,
    selector_overlap.check,
    port_not_declared.check,
    dangling_reference.check,
)
_ONLY_ON_INSTALL = "the upgrade gets past this; a fresh install of the new version does not"


def diagnose(scenario: Scenario) -> list[Diagnosis]:
    probes = None
    if scenario.renders:
        from lintkit.checks.probes import Probes

        probes = Probes(scenario, scenario.renders)  # starts its renders, which run beside the checks below
    found = [Diagnosis.of(problem) for problem in scenario.problems]
    found += map(_in_old_version, scenario.old_problems)
    found += judge(scenario.operations)
    if scenario.old:
        found += _fresh_install(scenario, found)
    found += relationships(scenario)
    found += release_too_large.check(scenario)
    return fold(probes.complete(found) if probes else found)


def _in_old_version(problem: FileProblem) -> Diagnosis:
    found = Diagnosis.of(problem._replace(message=f"In the old version: {problem.message}"))
    hint = "values that fit only one version go in --old-set and --old-values, or --new-set and --new-values"
    # The upgrade never checks the old schema, and the old objects could be rendered without it.
    if problem.rule == "values-invalid":
        return found.lowered("note", hint)
    return found._replace(notes=(hint,)) if problem.rule == "render-failed" else found


def relationships(scenario: Scenario) -> list[Diagnosis]:
    found = _relationships(scenario.new)
    if not found or not scenario.old:
        return found
    known = {_gist(diagnosis) for diagnosis in _relationships(scenario.old) if diagnosis.severity == "warning"}
    return [d.lowered("note", "not new: the old version has this too") if _gist(d) in known else d for d in found]


def _relationships(release: Release) -> list[Diagnosis]:
    return [] if release.partial else [diagnosis for check in RELATIONSHIP_CHECKS for diagnosis in check(release)]


def judge(operations: list[Operation]) -> list[Diagnosis]:
    return agree({op.deployer: [d for check in OPERATION_CHECKS for d in check(op)] for op in operations})


def _fresh_install(scenario: Scenario, found: list[Diagnosis]) -> Iterator[Diagnosis]:
    """What would stop only an install of the new side."""
    known = {_gist(diagnosis) for diagnosis in found}
    refused = {diagnosis.subject for diagnosis in found if diagnosis.severity == "error"}
    for diagnosis in (*map(Diagnosis.of, scenario.fresh_problems), *judge(scenario.installs)):
        if _gist(diagnosis) in known or diagnosis.severity == "note":
            continue
        if diagnosis.rule in hooks.RULES or (diagnosis.resource and diagnosis.resource.hook):
            yield diagnosis.lowered("warning", "this is about a fresh install of the new version")
        elif diagnosis.severity == "error" and diagnosis.subject not in refused:
            yield diagnosis.lowered("warning", _ONLY_ON_INSTALL)


def _gist(diagnosis: Diagnosis) -> tuple[object, ...]:
    return diagnosis.rule, diagnosis.subject, tuple(step for step in diagnosis.path if isinstance(step, str))
