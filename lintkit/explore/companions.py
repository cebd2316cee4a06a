"""Tells a bug from a switch that was turned on without the values that go with it."""

from collections.abc import Sequence

from lintkit.explore.hunt import Witness
from lintkit.explore.solving import Solver
from lintkit.explore.tasks import Answer, Question, Task, ask
from lintkit.explore.templates import Template
from lintkit.explore.trees import ITEM, Assignments, ValuePath, descendants, includes, settable, value_at
from lintkit.explore.uses import How
from lintkit.manifest.values import Json

_NEED_TEXT = {How.SCALAR, How.STRING, How.LINES, How.NUMBER}


def companions(witness: Witness, template: Template, solver: Solver) -> Assignments:
    """Samples for the empty values that the template prints, with the witness's values, and does not test first."""
    given, evaluation = witness.assignments, solver.evaluate(witness.assignments)
    found: Assignments = {}
    for use in template.uses:
        path = settable(use.path)
        if witness.fault.is_absence and path in given and use.path[len(path) : -1] == (ITEM,):
            found[path] = _with_field(found.get(path, given[path]), use.path, solver)
        is_printed = use.how in _NEED_TEXT or (witness.fault.is_absence and use.how is not How.TEST)
        if (
            not path
            or not is_printed
            or path in given
            or value_at(solver.defaults, given, path) not in (None, "", [], {})
        ):
            continue
        if evaluation.holds(use.conditions) is not False and (samples := solver.samples.of(path)):
            found[path] = samples[0]
    return found


def _with_field(items: Json, field: ValuePath, solver: Solver) -> Json:
    """A list whose entries all have a field that the template reads."""
    sample = solver.samples.built(field)
    if not isinstance(items, list) or sample is None:
        return items
    return [{field[-1]: sample} | item if isinstance(item, dict) else item for item in items]


def lacks_companions(
    witness: Witness, template: Template, solver: Solver, history: Sequence[tuple[Assignments, Answer]]
) -> Task[bool]:
    """Whether the fault goes away once more is filled in. `history` holds the template's earlier renders."""
    if witness.fault.is_absence:
        if any(part in ("", []) for value in witness.assignments.values() for part in descendants(value)):
            return True
        fuller = (answer for assignments, answer in history if includes(assignments, witness.assignments))
        if any(answer.has_objects and not answer.faults for answer in fuller):
            return True
    if not (more := companions(witness, template, solver)):
        return False
    answer = yield from ask(Question(witness.assignments | more, witness.templates))
    return answer.is_clear and witness.fault not in answer.faults
