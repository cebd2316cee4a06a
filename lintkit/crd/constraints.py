"""The keywords that judge one value by itself, in Kubernetes' dialect of JSON Schema."""

from collections.abc import Callable
from typing import NamedTuple

from lintkit.crd import wording
from lintkit.crd.facts import has
from lintkit.formats.errors import UndecidedError
from lintkit.formats.schemas import INT_OR_STRING, equal, json_type
from lintkit.kube.refusals import RESOURCE_INVALID, RULE_NOT_EVALUATED, WRONG_TYPE
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, show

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
    return Problem(WRONG_TYPE, (), *wording.wrong_type(value, *wanted))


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
        return invalid(f"can never be valid: {error}", "Correct the pattern in the CRD.")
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
