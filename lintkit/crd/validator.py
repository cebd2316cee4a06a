"""Checks a value against a decoded schema, as the API server's dialect of JSON Schema has it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lintkit.crd.constraints import CONSTRAINTS, Dialect, invalid, missing
from lintkit.formats.schemas import child
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, format_path, show

Excused = Callable[[FieldPath], bool]


class _Misfit(NamedTuple):
    path: FieldPath  # of the value that was checked; the problem's own path goes on from there
    problem: Problem
    branches: "tuple[list[_Misfit], ...]" = ()  # for anyOf and oneOf, why each branch does not fit


def validate(value: Json, schema: JsonObject, dialect: Dialect, excused: Excused = lambda path: False) -> list[Problem]:
    """A problem does not count if the value that has it is `excused`."""
    return list(_problems(_misfits(value, schema, (), dialect), excused))


def _misfits(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> list[_Misfit]:
    found = []
    for keyword in schema:
        if constraint := CONSTRAINTS.get(keyword):
            if problem := constraint(value, schema, dialect):
                found.append(_Misfit(path, problem))
        elif walk := _WALKS.get(keyword):
            found += walk(value, schema, path, dialect)
    return found


def _problems(misfits: list[_Misfit], excused: Excused) -> Iterator[Problem]:
    for misfit in misfits:
        if not excused(misfit.path) and (problem := _no_branch(misfit, excused) if misfit.branches else misfit.problem):
            yield problem._replace(path=(*misfit.path, *problem.path))


def _no_branch(misfit: _Misfit, excused: Excused) -> Problem | None:
    """No branch of anyOf or oneOf fitted outright. One may yet, if its faults are excused or undecided."""
    reasons = []
    for branch in misfit.branches:
        problems = list(_problems(branch, excused))
        if not (faults := [problem for problem in problems if problem.severity == "error"]):
            return problems[0]._replace(path=()) if problems else None
        reasons.append(f"{format_path(faults[0].path[len(misfit.path) :]) or 'it'} {faults[0].message}")
    return misfit.problem._replace(help=f"Make it fit one. As it is: {'; '.join(reasons[:5])}.")


def _properties(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    if isinstance(value, dict):
        declared = schema["properties"]
        for name, inner in value.items():
            if name in declared:
                yield from _misfits(inner, declared[name], (*path, name), dialect)


def _additional(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    allowed, declared = schema["additionalProperties"], schema.get("properties", ())
    if isinstance(value, dict) and allowed is not True:
        for name in (name for name in value if name not in declared):
            if allowed is False:
                yield _Misfit(path, invalid("is not allowed here", "Remove it.")._replace(path=(name,)))
            else:
                yield from _misfits(value[name], allowed, (*path, name), dialect)


def _items(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    if isinstance(value, list) and (item := child(schema, "items")):
        for index, inner in enumerate(value):
            yield from _misfits(inner, item, (*path, index), dialect)


def _required(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    if isinstance(value, dict):
        yield from (_Misfit(path, missing(name)) for name in schema["required"] if name not in value)


def _by_branch(value: Json, branches: list[JsonObject], path: FieldPath, dialect: Dialect) -> list[list[_Misfit]]:
    """allOf, anyOf, oneOf and not say nothing about a null."""
    return [] if value is None else [_misfits(value, branch, path, dialect) for branch in branches]


def _all_of(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    for misfits in _by_branch(value, schema["allOf"], path, dialect):
        yield from misfits


def _any_of(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    outcomes = _by_branch(value, schema["anyOf"], path, dialect)
    if outcomes and all(outcomes):
        yield _Misfit(path, invalid("fits no branch of anyOf", ""), tuple(outcomes))


def _one_of(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    outcomes = _by_branch(value, schema["oneOf"], path, dialect)
    fitting = [branch for branch, misfits in zip(schema["oneOf"], outcomes, strict=False) if not misfits]
    if outcomes and not fitting:
        yield _Misfit(path, invalid("fits no branch of oneOf", ""), tuple(outcomes))
    elif len(fitting) > 1:
        help = f"Make it fit only one. Defaults count too. It fits {show(fitting[0])} and {show(fitting[1])}."
        yield _Misfit(path, invalid("fits more than one branch of oneOf", help))


def _not(value: Json, schema: JsonObject, path: FieldPath, dialect: Dialect) -> Iterator[_Misfit]:
    if _by_branch(value, [schema["not"]], path, dialect) == [[]]:
        help = f"Keep it from fitting {show(schema['not'], 200)}."
        yield _Misfit(path, invalid("fits what the schema rules out with `not`", help))


_WALKS = {
    "properties": _properties,
    "additionalProperties": _additional,
    "items": _items,
    "required": _required,
    "allOf": _all_of,
    "anyOf": _any_of,
    "oneOf": _one_of,
    "not": _not,
}
