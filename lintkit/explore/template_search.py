"""The search in one template, or in all of them at once: many candidates in a render, split up where that fails."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lintkit.explore.candidates import ValueCandidate, union
from lintkit.explore.questions import Answer, Question, RenderFault, SearchTask, ask, ask_until_failure
from lintkit.explore.solving import Solver
from lintkit.explore.trees import Assignments, as_tree, fingerprint, includes
from lintkit.manifest.values import Json
from lintkit.render.value_tree import overlay
from lintkit.template.conditions.reading import TemplateFacts

_MOST_WAYS = 6
_MOST_ROUNDS = 3
_FEW = 4
_PARTS = 5
# A template that fails in more ways than this is left: the rest are most likely the same mistake again.
_MOST_COUNTEREXAMPLES = 8


class Guards:
    """A chart's own demands on its values: `fail`, `required` and the schema. They are met, and never reported."""

    def __init__(self, templates: Mapping[str, TemplateFacts], solver: Solver) -> None:
        self.solver = solver
        self.base: Assignments = {}  # what the chart demands even with its defaults
        self.by_template = {name: template.guards for name, template in templates.items() if template.guards}

    def complete(self, assignments: Assignments) -> Assignments:
        """The values with what the schema requires."""
        samples = self.solver.samples
        for path in samples.schema.lacking(overlay(self.solver.defaults, as_tree(assignments))):
            if path not in assignments and (found := samples.of(path)):
                assignments = assignments | {path: found[0]}
        return assignments

    def satisfied(self, question: Question) -> SearchTask[Assignments | None]:
        """The question's values, with what it takes for none of its templates to refuse them."""
        guards = [guard for name in question.templates for guard in self.by_template.get(name, ())]
        for _ in range(_MOST_ROUNDS):
            answer = yield from ask(question)
            if not answer.refused_in:
                return question.assignments
            foretold = self.solver.past_guards(guards, question.assignments)
            if foretold == question.assignments:
                tried = yield from self._by_trying(question.assignments, answer.refused_in[0])
                if tried is None:
                    break
                foretold = tried
            question = question._replace(assignments=foretold)
        return None if (yield from ask(question)).refused_in else question.assignments

    def _by_trying(self, assignments: Assignments, template: str) -> SearchTask[Assignments | None]:
        """For a guard whose conditions cannot be foretold."""
        ways = list({fingerprint(way): way for way in self._ways(assignments, template)}.values())[:_MOST_WAYS]
        answers = yield from ask_until_failure([Question(way, (template,)) for way in ways])
        return next((way for way, answer in zip(ways, answers, strict=True) if answer and not answer.refused_in), None)

    def _ways(self, assignments: Assignments, template: str) -> Iterator[Assignments]:
        forecast = self.solver.forecast(assignments)
        for guard in self.by_template.get(template, ()):
            if forecast.holds(guard) is not False:
                yield from self.solver.ways_past(guard, assignments)


def shrunk(fault: RenderFault, question: Question, base: Assignments) -> SearchTask[Assignments]:
    """The fewest values that cause the fault. It drops half, then ever smaller parts, then entries. `base` stays."""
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


def _smaller(value: Json, fault: RenderFault) -> Iterator[Json]:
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


class Counterexample(NamedTuple):
    fault: RenderFault
    assignments: Assignments
    templates: tuple[str, ...]  # those that must be rendered to see it


class TemplateSearch:
    """`counterexamples` is shared by all searches in a chart. The base values have the `known` faults already."""

    def __init__(
        self,
        templates: tuple[str, ...],
        guards: Guards,
        counterexamples: list[Counterexample],
        known: Iterable[RenderFault],
    ) -> None:
        self.templates, self.guards, self.counterexamples, self.known = templates, guards, counterexamples, set(known)
        self.history: list[tuple[Assignments, Answer]] = []
        self._dead_ends: list[Assignments] = []  # the chart refuses these, and nothing that was tried helps

    def run(self, pending: list[list[ValueCandidate]]) -> SearchTask[None]:
        while pending := [kept for group in pending if (kept := [c for c in group if self.is_worth_trying(c)])]:
            answers = yield from ask_until_failure([self._question(union(group)) for group in pending])
            asked, pending = pending, []
            for group, answer in zip(asked, answers, strict=True):
                pending += (yield from self._follow_up(group, answer)) if answer else [group]

    def _question(self, assignments: Assignments) -> Question:
        return Question(assignments, self.templates)

    def is_worth_trying(self, candidate: ValueCandidate) -> bool:
        own = [example for example in self.counterexamples if example.fault.template in self.templates]
        if len(self.templates) == 1 and len(own) >= _MOST_COUNTEREXAMPLES:
            return False
        blocking = [*(example.assignments for example in own if example.fault.hides_others), *self._dead_ends]
        return not any(includes(candidate.assignments, assignments) for assignments in blocking)

    def _news(self, answer: Answer, assignments: Assignments) -> list[RenderFault]:
        """Broken YAML always looks the same, so it is known only by the values that cause it."""
        seen = {
            w.fault
            for w in self.counterexamples
            if w.fault.field or w.fault.kind or includes(assignments, w.assignments)
        }
        return [fault for fault in answer.faults if fault not in seen and fault not in self.known]

    def _follow_up(self, group: list[ValueCandidate], answer: Answer) -> SearchTask[list[list[ValueCandidate]]]:
        """Returns the groups that are still to be tried."""
        assignments = union(group)
        if answer.is_clear:
            self.history.append((assignments, answer))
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

    def _past_guards(self, candidate: ValueCandidate) -> SearchTask[list[list[ValueCandidate]]]:
        repaired = yield from self.guards.satisfied(self._question(candidate.assignments))
        if repaired is None:
            self._dead_ends.append(candidate.assignments)
            return []
        return [[candidate._replace(assignments=repaired)]]

    def _pin_down(self, fault: RenderFault, group: list[ValueCandidate]) -> SearchTask[None]:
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
        example = Counterexample(fault, (yield from shrunk(fault, question, self.guards.base)), question.templates)
        if example not in self.counterexamples:
            self.counterexamples.append(example)


def _split(group: Sequence[ValueCandidate]) -> list[list[ValueCandidate]]:
    size = -(-len(group) // _PARTS)
    return [list(group[start : start + size]) for start in range(0, len(group), size)]
