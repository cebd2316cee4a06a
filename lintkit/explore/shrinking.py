"""Makes the values that cause a fault as small as they can be."""

from collections.abc import Iterator

from lintkit.explore.faults import Fault
from lintkit.explore.tasks import Question, Task, ask_until_failure
from lintkit.explore.trees import Assignments
from lintkit.manifest.values import Json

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
