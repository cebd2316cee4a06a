"""Checks a value against a schema: jsonschema does the walking, with Kubernetes' keywords in place of its own."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from lintkit.crd.constraints import CONSTRAINTS, Constraint, Dialect, invalid, missing
from lintkit.formats.schemas import JUNCTORS, child
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, format_path, show

if TYPE_CHECKING:
    from jsonschema import ValidationError

Errors = Iterator["ValidationError"]
Excused = Callable[[FieldPath], bool]

_DESCENDING = frozenset({*JUNCTORS, "not"})


def validate(value: Json, schema: JsonObject, dialect: Dialect, excused: Excused = lambda path: False) -> list[Problem]:
    """A problem does not count if the value that has it is `excused`."""
    if _is_flat(value, schema):  # as nearly all defaults are; jsonschema is slow to import
        found = (CONSTRAINTS[keyword](value, schema, dialect) for keyword in schema if keyword in CONSTRAINTS)
        return [problem for problem in found if problem]
    schema = _plain(schema)
    return list(_problems(_validator(dialect)(schema).iter_errors(value), excused))


def _is_flat(value: Json, schema: JsonObject) -> bool:
    if not _DESCENDING.isdisjoint(schema):
        return False
    return not isinstance(value, dict | list) or (not value and "required" not in schema)


def _problems(errors: "Errors | list[ValidationError]", excused: Excused) -> Iterator[Problem]:
    for error in errors:
        path = tuple(error.absolute_path)
        problem: Any = error.validator_value
        if excused(path):
            continue
        if error.context:
            problem = _no_branch(error, path, excused)
        if problem:
            yield problem._replace(path=(*path, *problem.path))


def _no_branch(error: "ValidationError", path: FieldPath, excused: Excused) -> Problem | None:
    """No branch of anyOf or oneOf fitted outright. One may yet, if its faults are excused or undecided."""
    branches: dict[str | int, list[ValidationError]] = {}
    for each in error.context or ():
        branches.setdefault(each.relative_schema_path[0], []).append(each)
    reasons = []
    for errors in branches.values():
        problems = list(_problems(errors, excused))
        if not (faults := [problem for problem in problems if problem.severity == "error"]):
            return problems[0]._replace(path=()) if problems else None
        reasons.append(f"{format_path(faults[0].path[len(path) :]) or 'it'} {faults[0].message}")
    return invalid(f"fits no branch of {error.validator}", f"Make it fit one. As it is: {'; '.join(reasons[:5])}.")


def _plain(schema: JsonObject) -> JsonObject:
    """jsonschema would change to another dialect at `$schema`, which the server ignores."""
    return {key: value for key, value in schema.items() if key != "$schema"} if "$schema" in schema else schema


def _error(problem: Problem, context: "list[ValidationError] | None" = None) -> "ValidationError":
    from jsonschema import ValidationError

    return ValidationError(problem.message, validator_value=problem, context=context or ())


def _properties(validator: Any, declared: JsonObject, value: Json, schema: JsonObject) -> Errors:
    if isinstance(value, dict):
        for name, inner in value.items():
            if name in declared:
                yield from validator.descend(inner, _plain(declared[name]), path=name)


def _additional(validator: Any, allowed: Json, value: Json, schema: JsonObject) -> Errors:
    if isinstance(value, dict) and allowed is not True:
        for name, inner in value.items():
            if name in schema.get("properties", ()):
                continue
            if allowed is False:
                yield _error(invalid("is not allowed here", "Remove it.")._replace(path=(name,)))
            else:
                yield from validator.descend(inner, _plain(allowed), path=name)


def _items(validator: Any, _: Json, value: Json, schema: JsonObject) -> Errors:
    if isinstance(value, list) and (item := child(schema, "items")):
        for index, inner in enumerate(value):
            yield from validator.descend(inner, _plain(item), path=index)


def _required(validator: Any, names: list[str], value: Json, schema: JsonObject) -> Errors:
    if isinstance(value, dict):
        for name in names:
            if name not in value:
                yield _error(missing(name))


def _outcomes(validator: Any, branches: list[JsonObject], value: Json) -> "list[list[ValidationError]]":
    """Junctors say nothing about a null."""
    numbered = enumerate(branches) if value is not None else ()
    return [list(validator.descend(value, _plain(branch), schema_path=index)) for index, branch in numbered]


def _all_of(validator: Any, branches: list[JsonObject], value: Json, schema: JsonObject) -> Errors:
    for errors in _outcomes(validator, branches, value):
        yield from errors


def _any_of(
    validator: Any, branches: list[JsonObject], value: Json, schema: JsonObject, only_one: bool = False
) -> Errors:
    outcomes = _outcomes(validator, branches, value)
    fitting = [branch for branch, errors in zip(branches, outcomes, strict=False) if not errors]
    if outcomes and not fitting:
        yield _error(invalid("", ""), [error for errors in outcomes for error in errors])
    elif only_one and len(fitting) > 1:
        help = f"Make it fit only one. Defaults count too. It fits {show(fitting[0])} and {show(fitting[1])}."
        yield _error(invalid("fits more than one branch of oneOf", help))


def _not(validator: Any, banned: JsonObject, value: Json, schema: JsonObject) -> Errors:
    if _outcomes(validator, [banned], value) == [[]]:
        yield _error(invalid("fits what the schema rules out with `not`", f"Keep it from fitting {show(banned, 200)}."))


@cache
def _validator(dialect: Dialect) -> Any:
    from jsonschema.validators import create

    def keyword(constraint: Constraint) -> Callable[..., Errors]:
        def check(validator: Any, _: Json, value: Json, schema: JsonObject) -> Errors:
            if problem := constraint(value, schema, dialect):
                yield _error(problem)

        return check

    keywords: dict[str, Any] = {
        **{name: keyword(constraint) for name, constraint in CONSTRAINTS.items()},
        "properties": _properties,
        "additionalProperties": _additional,
        "items": _items,
        "required": _required,
        "allOf": _all_of,
        "anyOf": _any_of,
        "oneOf": lambda *args: _any_of(*args, only_one=True),  # type: ignore[misc]
        "not": _not,
    }
    return create(meta_schema={}, validators=keywords, id_of=lambda schema: "")
