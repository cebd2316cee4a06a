"""A case is one release under one variant, with its verdict. `check`, `diff`, `plan` and the rest all read cases."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.deploy.commands import Suspension
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.manifest.places import Place
from lintkit.sources.content import DEPENDENCY_MISSING, NOT_CHECKED


class Case(NamedTuple):
    name: str  # empty for what was skipped, and is no release
    variant: str = ""
    scenario: Scenario | None = None
    found: list[Diagnostic] = []  # noqa: RUF012
    unjudged: str = ""  # why the verdict does not cover it
    versions: tuple[str, str] = ("", "")  # old and new
    skipped: tuple[str, ...] = ()
    declared: Pointer | Place | None = None  # where Flux, Argo CD or helmfile is asked for it
    old_prefix: str = ""  # of the names of files that come from git: "main:"
    suspension: Suspension = Suspension()
    accepted: Sequence[Diagnostic] = ()  # under a major version bump; they count as suppressed


def gap_in(scenario: Scenario) -> str:
    """Why a verdict on the scenario would not be the whole truth, or nothing."""
    if scenario.new.partial:
        return reason_for(scenario.problems)
    if scenario.stored and (scenario.old is None or scenario.old.partial):
        return f"in the old version, {reason_for(scenario.old_problems)}"
    return ""


def reason_for(problems: list[Diagnostic]) -> str:
    for problem in problems:
        if problem.rule == DEPENDENCY_MISSING:
            return "its dependencies are missing; pass --build-dependencies"
        if problem.rule == NOT_CHECKED:
            return f"{problem.message[:1].lower()}{problem.message[1:]}. {problem.help}"
    causes = ", ".join(dict.fromkeys(problem.rule.id for problem in problems))
    return f"not all of its objects could be read ({causes})"
