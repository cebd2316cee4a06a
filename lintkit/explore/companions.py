"""Tells a bug from a switch that was turned on without the values that go with it."""

from collections.abc import Iterable, Sequence

from lintkit.explore.hunt import Witness
from lintkit.explore.solving import Solver
from lintkit.explore.tasks import Answer, Question, Task, ask
from lintkit.explore.trees import ITEM, Assignments, ValuePath, descendants, includes, settable, value_at
from lintkit.explore.uses import How, Use
from lintkit.manifest.values import Json

_NEED_TEXT = {How.SCALAR, How.STRING, How.LINES, How.NUMBER}
_EMPTY: tuple[Json, ...] = (None, "", [], {})


def companions(given: Assignments, uses: Iterable[Use], solver: Solver, for_absence: bool) -> Assignments:
    """Samples for the values that the chart leaves blank, and that are printed with those given."""
    evaluation, samples = solver.evaluate(given), solver.samples
    found: Assignments = {}
    for use in uses:
        path = settable(use.path)
        if for_absence and path in given and use.path[len(path) : -1] == (ITEM,):
            found[path] = _with_field(found.get(path, given[path]), use.path, solver)
        is_printed = use.how in _NEED_TEXT or (for_absence and use.how is not How.TEST)
        if not path or not is_printed or path in given or value_at(solver.defaults, given, path) not in _EMPTY:
            continue
        is_nearby = any(len(other) > 1 and path[: len(other) - 1] == other[:-1] for other in given)
        if (
            (is_nearby or samples.documentation.shows(path))
            and evaluation.holds(use.conditions) is not False
            and samples.of(path)
        ):
            found[path] = samples.of(path)[0]
    return found


def _with_field(items: Json, field: ValuePath, solver: Solver) -> Json:
    """A list whose entries all have a field that the template reads."""
    sample = solver.samples.needed(field)
    if not isinstance(items, list) or sample is None:
        return items
    return [{field[-1]: sample} | item if isinstance(item, dict) else item for item in items]


def lacks_companions(
    witness: Witness, uses: Sequence[Use], solver: Solver, history: Sequence[tuple[Assignments, Answer]]
) -> Task[bool]:
    """Whether the fault goes away once more is filled in. `history` holds the template's earlier renders."""
    fault, given = witness.fault, witness.assignments
    if fault.is_absence:
        if any(part in ("", []) for value in given.values() for part in descendants(value)):
            return True
        fuller = (answer for assignments, answer in history if includes(assignments, given))
        if any(answer.has_objects and not answer.faults for answer in fuller):
            return True
    if not (more := companions(given, uses, solver, fault.is_absence)):
        return False
    answer = yield from ask(Question(given | more, witness.templates))
    return answer.is_clear and fault not in answer.faults
