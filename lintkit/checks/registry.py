"""The checks. A module of this package registers its own, and is found without being listed anywhere."""

import importlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from lintkit.diagnostic import Diagnostic
from lintkit.rule import DEFINED, Needs, Rule

if TYPE_CHECKING:
    from lintkit.cluster.state import Release
    from lintkit.deploy.deployers import Outcome
    from lintkit.deploy.scenario import Scenario
    from lintkit.manifest.resource import Resource

Examined = TypeVar("Examined")
Check = Callable[[Examined], Iterable[Diagnostic]]


class Checks(Generic[Examined]):
    """The checks that read one kind of subject. As a decorator, it takes the rules that a check can raise.

    A check that names no rule passes on what the server model says, and always runs.
    """

    def __init__(self) -> None:
        self._registered: list[tuple[tuple[Rule, ...], Check[Examined]]] = []
        self._runnable: dict[tuple[Needs, frozenset[str]], list[Check[Examined]]] = {}

    def __call__(self, *rules: Rule) -> Callable[[Check[Examined]], Check[Examined]]:
        def register(check: Check[Examined]) -> Check[Examined]:
            self._registered.append((rules, check))
            # The order of imports must not show in a report.
            self._registered.sort(key=lambda registered: registered[1].__module__)
            self._runnable.clear()
            return check

        return register

    def runnable(self, available: Needs, off: frozenset[str] = frozenset()) -> list[Check[Examined]]:
        def can_run(rule: Rule) -> bool:
            return rule.needs in available and not (rule.id in off and Needs.CHART in rule.needs)

        if (available, off) not in self._runnable:
            found = [check for rules, check in self._registered if not rules or any(map(can_run, rules))]
            self._runnable[available, off] = found
        return self._runnable[available, off]


on_object: "Checks[Resource]" = Checks()
on_release: "Checks[Release]" = Checks()
on_outcome: "Checks[Outcome]" = Checks()
# All of these are called before any result is read. So a check that starts a render and returns a generator has
# that render run beside the other checks.
on_scenario: "Checks[Scenario]" = Checks()


def load() -> None:
    _load("lintkit.checks")


@cache
def _load(package: str) -> None:
    folder = Path(importlib.import_module(package).__path__[0])
    for path in sorted(folder.glob("[a-z]*.py")):
        importlib.import_module(f"{package}.{path.stem}")


def load_chart_checks() -> None:
    """They are apart because they import the renderer, which plain files do not need."""
    _load("lintkit.checks.chart")


def load_observed_checks() -> None:
    """They are apart because most runs have no `--cluster`."""
    _load("lintkit.checks.observed")


def rules() -> dict[str, Rule]:
    load()
    load_chart_checks()
    load_observed_checks()
    return dict(sorted(DEFINED.items()))


def rule(id: str) -> Rule:
    """The other rules are loaded only if this one is not known yet."""
    return DEFINED.get(id) or rules()[id]
