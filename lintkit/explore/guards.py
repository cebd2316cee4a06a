"""A chart's own demands on its values: `fail`, `required` and the schema. They are met, and never reported."""

from collections.abc import Iterator, Mapping

from lintkit.explore.solving import Solver
from lintkit.explore.tasks import Question, Task, ask, ask_until_failure
from lintkit.explore.trees import Assignments, as_tree, fingerprint
from lintkit.template.conditions.reading import Template

_MOST_WAYS = 6
_MOST_ROUNDS = 3


class Guards:
    def __init__(self, templates: Mapping[str, Template], solver: Solver) -> None:
        self.solver = solver
        self.base: Assignments = {}  # what the chart demands even with its defaults
        self.by_template = {name: template.guards for name, template in templates.items() if template.guards}

    def complete(self, assignments: Assignments) -> Assignments:
        """The values with what the schema requires."""
        samples = self.solver.samples
        for path in samples.schema.lacking(as_tree(assignments)):
            if path not in assignments and (found := samples.of(path)):
                assignments = assignments | {path: found[0]}
        return assignments

    def satisfied(self, question: Question) -> Task[Assignments | None]:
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

    def _by_trying(self, assignments: Assignments, template: str) -> Task[Assignments | None]:
        """For a guard whose conditions cannot be foretold."""
        ways = list({fingerprint(way): way for way in self._ways(assignments, template)}.values())[:_MOST_WAYS]
        answers = yield from ask_until_failure([Question(way, (template,)) for way in ways])
        return next((way for way, answer in zip(ways, answers, strict=True) if answer and not answer.refused_in), None)

    def _ways(self, assignments: Assignments, template: str) -> Iterator[Assignments]:
        evaluation = self.solver.evaluate(assignments)
        for guard in self.by_template.get(template, ()):
            if evaluation.holds(guard) is not False:
                yield from self.solver.ways_past(guard, assignments)
