"""What to try on a template, and which of those tries can share a render."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lintkit.explore.building import SWITCH_NAMES, is_guess
from lintkit.explore.solving import Solver
from lintkit.explore.trees import Assignments, fingerprint, follow, settable
from lintkit.manifest.values import KeyPath
from lintkit.template.conditions.reading import ConditionalBody, TemplateFacts
from lintkit.template.conditions.terms import Conditions
from lintkit.template.conditions.uses import How

_GROUP_SIZE = 24
# In one template, a value or branch is come at in only so many ways.
_MOST_WAYS = 3


class ValueCandidate(NamedTuple):
    """Values with the switches that lead to them. `relies_on` is what must stay as it is for them to get there."""

    assignments: Assignments
    relies_on: Assignments


class CandidatePlanner:
    """`base` is in every candidate: what the chart needs to render at all."""

    def __init__(self, template: TemplateFacts, solver: Solver, base: Assignments) -> None:
        self.template, self.solver, self.base = template, solver, base
        self._planned = {fingerprint(base): ValueCandidate(base, {})}

    def for_branches(self, branches: Iterable[ConditionalBody], count: int = 1) -> Iterator[ValueCandidate]:
        ways: Counter[object] = Counter()
        for place, conditions, _ in branches:
            if ways[place] < _MOST_WAYS:
                found = list(self._candidates(conditions, self.base, count))
                ways[place] += bool(found)
                yield from found

    def for_objects(self, more: Assignments) -> Iterator[ValueCandidate]:
        for conditions in self.template.objects:
            yield from self._candidates(conditions, self.base | more, 1)

    def for_values(self) -> Iterator[ValueCandidate]:
        ways: Counter[KeyPath] = Counter()
        for use in self.template.uses:
            path = settable(use.path)
            is_switch = isinstance(follow(self.solver.defaults, use.path), bool)
            if (use.how is How.TEST and not is_switch) or not path or ways[path] >= _MOST_WAYS:
                continue
            starts = (self.base | {path: sample} for sample in self.solver.samples.of(path))
            found = [candidate for start in starts for candidate in self._candidates(use.conditions, start, 1)]
            ways[path] += bool(found)
            yield from found

    def for_types(self) -> Iterator[ValueCandidate]:
        ways: Counter[KeyPath] = Counter()
        for use in self.template.uses:
            if ways[use.path] < _MOST_WAYS:
                starts = (self.base | {settable(use.path): v} for v in self.solver.samples.other_types(use.path))
                found = [candidate for start in starts for candidate in self._candidates(use.conditions, start, 1)]
                ways[use.path] += bool(found)
                yield from found

    def for_switches(self, switches: Iterable[KeyPath]) -> Iterator[ValueCandidate]:
        """Flips those that the reading has not met in the template, with the switches of the maps around them on."""
        defaults, uses = self.solver.defaults, self.template.uses
        met, written_out = {use.path for use in uses}, {use.path for use in uses if use.how is How.YAML and use.landing}
        for path in switches:
            above = [path[:length] for length in range(1, len(path))]
            if path not in met and written_out.isdisjoint(above):
                around = [(*parent, name) for parent in above for name in SWITCH_NAMES]
                start = self.base | {switch: True for switch in around if follow(defaults, switch) is False}
                start |= {path: not follow(defaults, path)}
                ways = (way for when in (*self.template.objects, ()) for way in self._candidates(when, start, 1))
                yield from islice(ways, 1)

    def _candidates(self, conditions: Conditions, start: Assignments, count: int) -> Iterator[ValueCandidate]:
        for solution in self.solver.solutions(conditions, start, count):
            is_new = (identity := fingerprint(solution)) not in self._planned
            if is_new:
                assignments = self.solver.past_guards(self.template.guards, solution, conditions)
                self._planned[identity] = ValueCandidate(assignments, {})
            # One candidate may open several branches, and it relies on the conditions of them all.
            candidate = self._planned[identity]
            forecast = self.solver.forecast(candidate.assignments)
            forecast.holds(conditions)
            candidate.relies_on.update(forecast.read)
            if is_new:
                yield candidate


class Group:
    """Candidates that do not get in each other's way."""

    def __init__(self, is_guessed: bool) -> None:
        self.is_guessed = is_guessed
        self.members: list[ValueCandidate] = []
        self._fixed: Assignments = {}
        self._parents: set[KeyPath] = set()

    def takes(self, candidate: ValueCandidate) -> bool:
        for path, value in (candidate.relies_on | candidate.assignments).items():
            if self._fixed.get(path, value) != value or (not value and path in self._parents):
                return False
        parents = (path[:length] for path in candidate.assignments for length in range(1, len(path)))
        return all(self._fixed.get(parent, True) for parent in parents)

    def add(self, candidate: ValueCandidate) -> None:
        self.members.append(candidate)
        self._fixed |= candidate.relies_on | candidate.assignments
        self._parents.update(path[:length] for path in candidate.assignments for length in range(1, len(path)))


def grouped(candidates: Iterable[ValueCandidate], size: int = _GROUP_SIZE) -> list[list[ValueCandidate]]:
    """Guessed values stay among themselves: an object that the server cannot decode shows no other fault."""
    groups: list[Group] = []
    for candidate in sorted(candidates, key=lambda candidate: len(candidate.assignments)):
        is_guessed = is_guess(list(candidate.assignments.values()))
        with_room = (group for group in groups if len(group.members) < size and group.is_guessed == is_guessed)
        if not (group := next((group for group in with_room if group.takes(candidate)), None)):
            groups.append(group := Group(is_guessed))
        group.add(candidate)
    return [group.members for group in groups]


def union(candidates: Iterable[ValueCandidate]) -> Assignments:
    return {path: value for candidate in candidates for path, value in candidate.assignments.items()}
