"""Checks a value against a decoded schema, as the API server's dialect of JSON Schema has it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lintkit.formats.errors import UndecidedError
from lintkit.formats.schemas import INT_OR_STRING, child, equal, has, json_type
from lintkit.formats.spelling import closest
from lintkit.kube.refusals import RESOURCE_INVALID, RULE_NOT_EVALUATED, WRONG_TYPE
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, format_path, show

# Phrases that several kinds of problem share.

_NOUNS = {"object": "a map", "array": "a list", "integer": "an integer", "null": "null"}


def noun(type_name: str) -> str:
    return _NOUNS.get(type_name, f"a {type_name}")


def wrong_type(value: Json, *wanted: str) -> tuple[str, str]:
    """The message and the help."""
    found, nouns = json_type(value), " or ".join(map(noun, wanted))
    described = noun(found) if found in ("object", "array", "null") else f"{noun(found)}, {show(value, 40)}"
    if found == "null":
        help = "Give it a value or leave the key out; in a template, wrap the key in `{{- with ... }}`."
    elif "string" in wanted and found in ("integer", "number", "boolean"):
        help = "Put it in quotes; in a template, add `| quote`."
    elif found == "string" and wanted[0] in ("integer", "number", "boolean"):
        help = f"Write {nouns}, without quotes."
    else:
        help = f"Write {nouns}. Check the indentation and the dashes here."
    return f"is {described}, where {nouns} is needed", help


def unknown_field(name: str, known: Iterable[str]) -> str:
    """The help."""
    close = closest(name, known)
    return f"Did you mean {close}?" if close else "Remove it, or check its indentation: it may belong to another level."


# The keywords that judge one value by itself, in Kubernetes' dialect of JSON Schema.

BAD_PATTERN = "bad pattern"  # the cause of a problem that lies in the schema
_COUNTED = {"Length": (str, "characters"), "Items": (list, "items"), "Properties": (dict, "fields")}


class Dialect(NamedTuple):
    """The server builds its validator in another way for a default than for a resource."""

    minor: int
    for_default: bool = False


Constraint = Callable[[Json, JsonObject, Dialect], Problem | None]


def invalid(message: str, help: str) -> Problem:
    return Problem(RESOURCE_INVALID, (), message, help)


def missing(name: str, path: FieldPath = ()) -> Problem:
    problem = invalid("is required", "Set it. A null counts as unset.")
    return problem._replace(path=(*path, name), cause=f"{name} is required")


def _is_number(value: Json) -> bool:
    return type(value) in (int, float)


def _is_whole(number: float) -> bool:
    """As the server tells, which forgives a rounding error."""
    if not abs(number) < 2**53:
        return False
    whole = int(number)
    return number == whole or (whole > 0 and abs(number - whole) / (number + whole) < 1e-9)


def _format_test(schema: JsonObject, dialect: Dialect) -> Callable[[str], bool] | None:
    if schema.get("format", "int32") in ("int32", "int64"):
        return None
    from lintkit.formats.strings import format_test

    return format_test(schema["format"], dialect.minor + dialect.for_default)


def _type(value: Json, schema: JsonObject, dialect: Dialect) -> Problem | None:
    mixed = INT_OR_STRING in schema and not dialect.for_default
    wanted, found = ("integer", "string") if mixed else (schema.get("type", ""),), json_type(value)
    if found in wanted or wanted == ("",) or (value is None and "nullable" in schema):
        return None
    if (found == "integer" and "number" in wanted) or (found == "number" and "integer" in wanted and _is_whole(value)):
        return None
    # With a format, the server lets any string or list pass for any type but a number. For a resource it has first
    # removed the formats that it does not know.
    has_format = "format" in schema if dialect.for_default else _format_test(schema, dialect)
    if found in ("string", "array") and wanted[0] not in ("integer", "number") and has_format:
        return None
    return Problem(WRONG_TYPE, (), *wrong_type(value, *wanted))


def _enum(value: Json, schema: JsonObject, dialect: Dialect) -> Problem | None:
    # The server converts the value to each choice's type first, which cuts the fraction off a number.
    whole = int(value) if isinstance(value, float) else value
    if value is not None and any(equal(value, choice) or equal(whole, choice) for choice in schema["enum"]):
        return None
    choices = ", ".join(show(choice, 40) for choice in schema["enum"][:20]) + (", ..." if schema["enum"][20:] else "")
    return invalid(
        f"is {show(value) if value is not None else 'null'}, which is not allowed", f"Use one of: {choices}."
    )


def _count(keyword: str) -> Constraint:
    counted, unit = _COUNTED[keyword[3:]]

    def check(value: Json, schema: JsonObject, dialect: Dialect) -> Problem | None:
        limit, is_max = schema[keyword], keyword.startswith("max")
        if type(value) is not counted or (len(value) <= limit if is_max else len(value) >= limit):
            return None
        side = "most" if is_max else "least"
        return invalid(f"has {len(value)} {unit}, and may have at {side} {limit}", f"Give it at {side} {limit}.")

    return check


def _as_compared(value: Json, schema: JsonObject, keyword: str) -> Json:
    """An integer is compared with the whole part of a limit."""
    return int(schema[keyword]) if isinstance(value, int) and abs(schema[keyword]) < 2**63 else schema[keyword]


def _bound(keyword: str, sign: int) -> Constraint:
    def check(value: Json, schema: JsonObject, dialect: Dialect) -> Problem | None:
        if not _is_number(value):
            return None
        exclusive, limit = f"exclusive{keyword.title()}" in schema, _as_compared(value, schema, keyword)
        if sign * value < sign * limit or (value == limit and not exclusive):
            return None
        words = (("at least", "above"), ("at most", "below"))[sign > 0][exclusive]
        return invalid(f"is {value}, and must be {words} {schema[keyword]}", f"Use a number {words} {schema[keyword]}.")

    return check


def _multiple(value: Json, schema: JsonObject, dialect: Dialect) -> Problem | None:
    if not _is_number(value):
        return None
    factor = _as_compared(value, schema, "multipleOf")
    if factor <= 0:
        message = f"is {value}, which the server cannot check against multipleOf {schema['multipleOf']}"
        return invalid(message, "In the CRD use a positive multipleOf, and a whole one where values may be whole.")
    if isinstance(value, int) and value % factor == 0:
        return None
    if isinstance(value, float) and _is_whole(1 / factor * value if factor < 1 else value / factor):
        return None
    return invalid(f"is {value}, which is no multiple of {factor}", f"Use a multiple of {factor}.")


def _pattern(value: Json, schema: JsonObject, dialect: Dialect) -> Problem | None:
    if not isinstance(value, str):
        return None
    from lintkit.formats.patterns import matches

    try:
        if matches(schema["pattern"], value):
            return None
    except ValueError as error:
        help = "Correct the pattern in the CRD."
        return Problem(RESOURCE_INVALID, (), f"can never be valid: {error}", help, cause=BAD_PATTERN)
    except UndecidedError as error:
        help = "Try the object on a server with `kubectl apply --dry-run=server`."
        return Problem(RULE_NOT_EVALUATED, (), f"was not checked: {error}", help, "note")
    return invalid(f"is {show(value)}, which does not match the pattern", f"Make it match {schema['pattern'][:300]}")


def _format(value: Json, schema: JsonObject, dialect: Dialect) -> Problem | None:
    name = schema["format"]
    if isinstance(value, str) and (test := _format_test(schema, dialect)) and not test(value):
        return invalid(f"is {show(value)}, which is no valid {name}", f"Write it in the format {name}.")
    if _is_number(value) and has("number_formats", dialect.minor) and not dialect.for_default:
        limit = {("integer", "int32"): 2**31, ("number", "float"): 3.5e38}.get((schema.get("type", ""), name))
        if limit and not -limit <= value < limit:
            return invalid(f"is {value}, which is beyond the format {name}", "Use a smaller number.")
    return None


CONSTRAINTS: dict[str, Constraint] = {
    "type": _type,
    INT_OR_STRING: lambda value, schema, dialect: None if "type" in schema else _type(value, schema, dialect),
    "enum": _enum,
    "maximum": _bound("maximum", 1),
    "minimum": _bound("minimum", -1),
    "multipleOf": _multiple,
    "pattern": _pattern,
    "format": _format,
    **{side + what: _count(side + what) for side in ("min", "max") for what in _COUNTED},
}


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
