"""What the server refuses in a node of any schema, structural or not."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from lintkit.crd.facts import fact, has
from lintkit.formats.schemas import LIST_TYPE, MAP_KEYS, MAP_TYPE, PRESERVE, child
from lintkit.formats.spelling import did_you_mean
from lintkit.kube.refusals import CRD_INVALID
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject, show

# An update is let off each of these where the stored definition has a each of the same kind, or (the last two) where
# the schema or the expression stays as it is.
Waiver = Literal["", "type", "set", "map-key", "unpruned", "cost", "too-new"]


class SchemaProblem(NamedTuple):
    problem: Problem
    waiver: Waiver = ""
    expression: str = ""


def invalid(path: FieldPath, message: str, help: str, cause: str = "") -> Problem:
    return Problem(CRD_INVALID, path, message, help, cause=cause)


def problems(schema: JsonObject, path: FieldPath, minor: int) -> Iterator[SchemaProblem]:
    for keyword in sorted(schema.keys() & fact("unsupported")):
        yield SchemaProblem(
            invalid((*path, keyword), "is not supported in a CRD", fact("unsupported")[keyword], keyword)
        )
    named = schema.get("type")
    if named == "null":
        yield SchemaProblem(invalid((*path, "type"), 'is "null"', "Name the value's type, and add `nullable: true`."))
    elif named and named not in fact("types"):
        message = f"is {show(named)}, which is no type{did_you_mean(named.lower(), fact('types'))}"
        yield SchemaProblem(invalid((*path, "type"), message, f"Use one of: {', '.join(fact('types'))}."), "type")
    if isinstance(schema.get("items"), list) and schema["items"]:
        yield SchemaProblem(
            invalid((*path, "items"), "is a list of schemas", "Give one schema for all items, with no dash.")
        )
    if "properties" in schema and schema.get("additionalProperties", True) is not True:
        help = "Keep one of the two. Unknown fields are pruned without `additionalProperties: false`."
        yield SchemaProblem(invalid((*path, "additionalProperties"), "stands beside properties", help))
    if schema.get(PRESERVE) is False:
        yield SchemaProblem(invalid((*path, PRESERVE), "is false, and may only be true or absent", "Remove it."))
    if None in schema.get("enum", ()) and not has("null_in_enum", minor):
        yield SchemaProblem(
            invalid((*path, "enum"), "holds null, which servers before 1.23 cannot store", "Remove the null.")
        )
    if MAP_TYPE in schema:
        yield from _topology(schema, path, MAP_TYPE, "object", ("atomic", "granular"))
    if LIST_TYPE in schema or MAP_KEYS in schema:
        yield from _list(schema, path, minor)


def _topology(
    schema: JsonObject, path: FieldPath, keyword: str, on: str, choices: tuple[str, ...]
) -> Iterator[SchemaProblem]:
    if schema.get("type") != on:
        yield SchemaProblem(invalid((*path, keyword), f"needs `type: {on}` beside it", "Set that type, or remove it."))
    if schema[keyword] not in choices:
        yield SchemaProblem(
            invalid((*path, keyword), f"is {show(schema[keyword])}", f"Use one of: {', '.join(choices)}.")
        )


def _list(schema: JsonObject, path: FieldPath, minor: int) -> Iterator[SchemaProblem]:
    kind, item, at = schema.get(LIST_TYPE), child(schema, "items") or {}, (*path, "items")
    if kind is not None:
        yield from _topology(schema, path, LIST_TYPE, "array", ("atomic", "set", "map"))
    if kind != "map" and MAP_KEYS in schema:
        yield SchemaProblem(
            invalid((*path, MAP_KEYS), f"needs `{LIST_TYPE}: map` beside it", "Add that, or remove the keys.")
        )
    if kind in ("set", "map") and "nullable" in item and has("map_key_rules", minor):
        yield SchemaProblem(
            invalid((*at, "nullable"), f"is set on the items of a {kind} list", "Remove it."), "map-key"
        )
    if kind == "set":
        keyword, default = (LIST_TYPE, "atomic") if item.get("type") == "array" else (MAP_TYPE, "granular")
        if item.get("type") in ("array", "object") and item.get(keyword, default) != "atomic":
            help = f"Write `{keyword}: atomic` on the items, or make the list a map list with keys."
            yield SchemaProblem(invalid((*at, keyword), "must be atomic for the items of a set", help), "set")
    elif kind == "map":
        yield from _map_list(schema, item, path, minor)


def _map_list(schema: JsonObject, item: JsonObject, path: FieldPath, minor: int) -> Iterator[SchemaProblem]:
    keys = schema.get(MAP_KEYS, [])
    if not keys:
        yield SchemaProblem(
            invalid((*path, MAP_KEYS), "is missing from a map list", "Name the properties that tell items apart.")
        )
    if item.get("type") != "object":
        yield SchemaProblem(
            invalid((*path, "items"), "must be objects in a map list", f"For scalars use `{LIST_TYPE}: set`.")
        )
        return
    for index, key in enumerate(keys):
        field, at = item.get("properties", {}).get(key), (*path, "items", "properties", key)
        if key in keys[:index]:
            yield SchemaProblem(invalid((*path, MAP_KEYS, index), f"repeats {show(key)}", "Name each key once."))
        elif field is None:
            message = f"is {show(key)}, which the items do not declare"
            yield SchemaProblem(invalid((*path, MAP_KEYS, index), message, "Name a property of the items."))
        elif field.get("type") in ("array", "object"):
            yield SchemaProblem(
                invalid((*at, "type"), "is no scalar, as a map list's key must be", "Choose another key.")
            )
        elif has("map_key_rules", minor):
            if key not in item.get("required", ()) and "default" not in field:
                help = "Add it to the items' `required`, or give it a default."
                yield SchemaProblem(
                    invalid(at, "is the key of a map list, but optional and without a default", help), "map-key"
                )
            if "nullable" in field:
                yield SchemaProblem(
                    invalid((*at, "nullable"), "is set on the key of a map list", "Remove it."), "map-key"
                )
