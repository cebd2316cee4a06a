"""What makes a schema structural: one that says outside its branches which fields exist, and of what type."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from lintkit.formats.schemas import (
    COMBINATORS,
    EMBEDDED,
    INT_OR_STRING,
    LIST_TYPE,
    MAP_KEYS,
    MAP_TYPE,
    PRESERVE,
    branches,
    child,
    fact,
    has,
    notable_parts,
    parts,
)
from lintkit.formats.spelling import did_you_mean
from lintkit.kube.refusals import CRD_INVALID, CRD_NON_STRUCTURAL
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject, show

# What the server refuses in a node of any schema, structural or not.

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


_IDENTITY_TYPES = {"apiVersion": "string", "kind": "string", "metadata": "object"}
_UNSEEN = ("example", "externalDocs")  # never reach the server's structural form
_CONSTRAINING = frozenset(("$schema", "pattern", "not", *COMBINATORS))
_NO_TYPE = (
    f"Add `type`. For a value of any type write `{PRESERVE}: true`, "
    f"and for an integer or a string `{INT_OR_STRING}: true`."
)


def breaches(root: JsonObject, minor: int) -> list[Problem]:
    found = list(_root(root))
    pending: list[tuple[FieldPath, JsonObject]] = [((), root)]
    while pending:
        path, schema = pending.pop()
        found += _node(schema, path)
        if not _CONSTRAINING.isdisjoint(schema):
            found += _constraints(schema, path, minor, _int_or_string_branches(schema))
        pending += reversed([((*path, *step), inner) for step, inner in notable_parts(schema)])
    return found


def _breach(path: FieldPath, message: str, help: str, cause: str = "") -> Problem:
    return Problem(CRD_NON_STRUCTURAL, path, f"{message}, so the schema is not structural", help, cause=cause)


def _root(root: JsonObject) -> Iterator[Problem]:
    if root.get("type", "object") != "object":
        yield _breach(("type",), "is not object at the root", "Write `type: object`.")
    if "additionalProperties" in root:
        help = f"Move it under a property such as spec, or write `{PRESERVE}: true`."
        yield _breach(("additionalProperties",), "is set at the root", help)
    metadata = root.get("properties", {}).get("metadata", {})
    extra: list[FieldPath] = [(key,) for key in metadata if key not in ("type", "default", "properties", *_UNSEEN)]
    extra += [("properties", key) for key in metadata.get("properties", {}) if key not in ("name", "generateName")]
    for steps in extra:
        help = (
            "Leave only `type: object` there, and the properties name and generateName. Even a description is too much."
        )
        yield _breach(("properties", "metadata", *steps), "says more about metadata than a CRD may", help)
    for step, branch in branches(root):
        yield from _undeclared(branch, root, step)


def _undeclared(branch: JsonObject, declared: JsonObject, path: FieldPath) -> Iterator[Problem]:
    for step, inner in branches(branch):
        yield from _undeclared(inner, declared, (*path, *step))
    for step, inner in parts(branch):
        if step[0] == "additionalProperties":
            continue
        outside = child(declared, "items") if step == ("items",) else declared.get("properties", {}).get(step[1])
        if outside is None:
            help = "Declare it, with its type, at the same place outside allOf, anyOf, oneOf and not."
            yield _breach((*path, *step), "is mentioned only inside allOf, anyOf, oneOf or not", help)
        else:
            yield from _undeclared(inner, outside, (*path, *step))


def _node(schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    named = schema.get("type")
    if EMBEDDED in schema:
        yield from _embedded(schema, path)
    elif not named and INT_OR_STRING not in schema and not schema.get(PRESERVE):
        yield _breach((*path, "type"), "is missing", _NO_TYPE, "no type")
    if named == "array" and child(schema, "items") is None and not schema.get("items"):
        yield _breach((*path, "items"), "is missing from an array", "Give one schema for the items.")
    if INT_OR_STRING in schema:
        for keyword in filter(schema.get, (PRESERVE, EMBEDDED)):
            yield _breach((*path, keyword), f"stands beside {INT_OR_STRING}", "Keep one of the two.")
    if EMBEDDED in schema or not path:
        for name, wanted in _IDENTITY_TYPES.items():
            if schema.get("properties", {}).get(name, {"type": wanted}).get("type") != wanted:
                yield _breach((*path, "properties", name, "type"), f"is not {wanted}", f"Write `type: {wanted}`.")


def _embedded(schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    if schema.get("type") != "object":
        yield _breach((*path, "type"), "is not object in an embedded resource", "Write `type: object`.")
    if "additionalProperties" in schema:
        yield _breach((*path, "additionalProperties"), "is set in an embedded resource", f"Write `{PRESERVE}: true`.")
    elif "properties" not in schema and not schema.get(PRESERVE):
        help = f"Declare its properties, or write `{PRESERVE}: true`."
        yield _breach((*path, "properties"), "is missing from an embedded resource", help)


def _int_or_string_branches(schema: JsonObject) -> list[JsonObject]:
    """The branches of the one form in which a branch may name types."""
    for_each = (holder.get("anyOf", ()) for holder in (schema, *schema.get("allOf", ())[:1]))
    return [branch for choices in for_each if _names_both(choices) for branch in choices]


def _names_both(choices: list[JsonObject]) -> bool:
    seen = [{key: value for key, value in choice.items() if key not in _UNSEEN} for choice in choices]
    return seen == [{"type": "integer"}, {"type": "string"}]


def _constraints(schema: JsonObject, path: FieldPath, minor: int, exempt: list[JsonObject]) -> Iterator[Problem]:
    if "$schema" in schema:
        yield _breach((*path, "$schema"), "is not supported", "Remove it.")
    if "pattern" in schema:
        from lintkit.formats.patterns import pattern_fault

        if fault := pattern_fault(schema["pattern"], minor):
            help = "Use Go's syntax (RE2), which has no lookaround, no backreferences and no repeat count over 1000."
            yield _breach((*path, "pattern"), f"has {fault}", help)
    for step, branch in branches(schema):
        if not any(branch is each for each in exempt):
            yield from _in_branch(branch, (*path, *step), minor, exempt)


def _in_branch(schema: JsonObject, path: FieldPath, minor: int, exempt: list[JsonObject]) -> Iterator[Problem]:
    for keyword in fact("outside_branches_only"):
        is_closing = keyword == "additionalProperties" and schema.get(keyword) is False
        if keyword in schema and not (is_closing and has("closed_branches", minor)):
            help = "Move it out of allOf, anyOf, oneOf or not, which may only constrain values."
            if keyword == "type":
                help += f" For an integer or a string write `{INT_OR_STRING}: true`."
            yield _breach((*path, keyword), "stands inside allOf, anyOf, oneOf or not", help, f"{keyword} in a branch")
    if "metadata" in schema.get("properties", {}):
        help = "Check it with a rule in x-kubernetes-validations."
        yield _breach(
            (*path, "properties", "metadata"), "stands inside allOf, anyOf, oneOf or not", help, "metadata in a branch"
        )
    yield from _constraints(schema, path, minor, exempt)
    for step, inner in parts(schema):
        if step[0] != "additionalProperties":
            yield from _in_branch(inner, (*path, *step), minor, [])
