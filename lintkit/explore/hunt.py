"""The search in one template, or in all of them at once: many candidates in a render, split up where that fails."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lintkit.explore.candidates import Candidate, union
from lintkit.explore.faults import Fault
from lintkit.explore.guards import Guards
from lintkit.explore.tasks import Answer, Question, Task, ask, ask_until_failure
from lintkit.explore.trees import Assignments, includes
from lintkit.manifest.values import Json

# Makes the values that cause a fault as small as they can be.

_FEW = 4


def shrunk(fault: Fault, question: Question, base: Assignments) -> Task[Assignments]:
    """Drops half of the values, then ever smaller parts, and at last single entries. `base` stays."""
    assignments, parts = question.assignments, 2
    while True:
        paths = [path for path in assignments if path not in base]
        is_finest = parts >= len(paths) or len(paths) <= _FEW
        size = 1 if is_finest else -(-len(paths) // parts)
        dropped = (paths[start : start + size] for start in range(0, len(paths), size))
        options = [{path: value for path, value in assignments.items() if path not in gone} for gone in dropped]
        if is_finest:
            options += (assignments | {path: less} for path in paths for less in _smaller(assignments[path], fault))
        answers = yield from ask_until_failure([Question(option, question.templates) for option in options])
        failing = [option for option, answer in zip(options, answers, strict=True) if answer and fault in answer.faults]
        if failing:
            assignments, parts = failing[0], max(parts - 1, 2)
        elif is_finest:
            return assignments
        else:
            parts *= 2


def _smaller(value: Json, fault: Fault) -> Iterator[Json]:
    """An entry of a list keeps all its fields, since without one it may be of a shape that the chart does not take."""
    if isinstance(value, list) and len(value) > 1:
        yield from (value[:1], value[1:]) if len(value) == 2 else (value[:1], value[:2], value[1:])
    elif isinstance(value, dict) and not fault.is_absence:
        entries = list(value.items())
        if len(entries) > 1:
            yield from (dict([entry]) for entry in entries[:_FEW])
        if len(entries) > 2:
            yield from (dict(entries[:2]), dict(entries[1:]))
        for key, inner in entries[:_FEW]:
            yield from (value | {key: less} for less in _smaller(inner, fault))


_PARTS = 5
# A template that fails in more ways than this is left: the rest are most likely the same mistake again.
_MOST_WITNESSES = 8


class Witness(NamedTuple):
    fault: Fault
    assignments: Assignments
    templates: tuple[str, ...]  # those that must be rendered to see it


class Hunt:
    """`witnesses` is shared by all hunts in a chart. The `known` faults are there with the base values already."""

    def __init__(
        self, templates: tuple[str, ...], guards: Guards, witnesses: list[Witness], known: Iterable[Fault]
    ) -> None:
        self.templates, self.guards, self.witnesses, self.known = templates, guards, witnesses, set(known)
        self.passed: list[Candidate] = []
        self.history: list[tuple[Assignments, Answer]] = []
        self._dead_ends: list[Assignments] = []  # the chart refuses these, and nothing that was tried helps

    def run(self, pending: list[list[Candidate]]) -> Task[None]:
        while pending := [kept for group in pending if (kept := [c for c in group if self.is_worth_trying(c)])]:
            answers = yield from ask_until_failure([self._question(union(group)) for group in pending])
            asked, pending = pending, []
            for group, answer in zip(asked, answers, strict=True):
                pending += (yield from self._follow_up(group, answer)) if answer else [group]

    def _question(self, assignments: Assignments) -> Question:
        return Question(assignments, self.templates)

    def is_worth_trying(self, candidate: Candidate) -> bool:
        own = [witness for witness in self.witnesses if witness.fault.template in self.templates]
        if len(self.templates) == 1 and len(own) >= _MOST_WITNESSES:
            return False
        blocking = [*(witness.assignments for witness in own if witness.fault.hides_others), *self._dead_ends]
        return not any(includes(candidate.assignments, assignments) for assignments in blocking)

    def _news(self, answer: Answer, assignments: Assignments) -> list[Fault]:
        """Broken YAML always looks the same, so it is known only by the values that cause it."""
        seen = {
            w.fault for w in self.witnesses if w.fault.field or w.fault.kind or includes(assignments, w.assignments)
        }
        return [fault for fault in answer.faults if fault not in seen and fault not in self.known]

    def _follow_up(self, group: list[Candidate], answer: Answer) -> Task[list[list[Candidate]]]:
        """Returns the groups that are still to be tried."""
        assignments = union(group)
        if answer.is_clear:
            self.history.append((assignments, answer))
            self.passed += group
            for fault in self._news(answer, assignments):
                yield from self._pin_down(fault, group)
            return []
        if not all(map(self.is_worth_trying, group)):
            return [group]
        if len(group) == 1 and answer.refused_in:
            return (yield from self._past_guards(group[0]))
        if news := self._news(answer, assignments):
            yield from self._pin_down(news[0], group)
            if not all(map(self.is_worth_trying, group)):
                return [group]
        return _split(group) if len(group) > 1 else []

    def _past_guards(self, candidate: Candidate) -> Task[list[list[Candidate]]]:
        repaired = yield from self.guards.satisfied(self._question(candidate.assignments))
        if repaired is None:
            self._dead_ends.append(candidate.assignments)
            return []
        return [[candidate._replace(assignments=repaired)]]

    def _pin_down(self, fault: Fault, group: list[Candidate]) -> Task[None]:
        """Narrows the group to the candidate that causes the fault, or to the few that do so together."""
        while len(group) > 1:
            parts = _split(group)
            answers = yield from ask_until_failure([self._question(union(part)) for part in parts])
            failing = [part for part, answer in zip(parts, answers, strict=True) if answer and fault in answer.faults]
            if not failing:
                break
            group = failing[0]
        question = self._question(union(group))
        alone = question._replace(templates=(fault.template,))
        if len(self.templates) > 1 and fault in (yield from ask(alone)).faults:
            question = alone
        witness = Witness(fault, (yield from shrunk(fault, question, self.guards.base)), question.templates)
        if witness not in self.witnesses:
            self.witnesses.append(witness)


def _split(group: Sequence[Candidate]) -> list[list[Candidate]]:
    size = -(-len(group) // _PARTS)
    return [list(group[start : start + size]) for start in range(0, len(group), size)]
