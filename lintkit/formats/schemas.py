"""Ways round a decoded schema, in which every keyword has its right type and zero values are absent."""

import json
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.manifest.values import FieldPath, Json, JsonObject

# The facts in rules/tables/crd/facts.yaml.


def fact(name: str) -> Json:
    return table("crd/facts.yaml")[name]


def has(behaviour: str, minor: int) -> bool:
    return bool(minor >= fact("since")[behaviour])


PRESERVE = "x-kubernetes-preserve-unknown-fields"
EMBEDDED = "x-kubernetes-embedded-resource"
INT_OR_STRING = "x-kubernetes-int-or-string"
LIST_TYPE = "x-kubernetes-list-type"
MAP_KEYS = "x-kubernetes-list-map-keys"
MAP_TYPE = "x-kubernetes-map-type"
RULES = "x-kubernetes-validations"
COMBINATORS = ("allOf", "anyOf", "oneOf")
IDENTITY = ("apiVersion", "kind", "metadata")

_JSON_TYPES = {list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}

SCALAR_TYPES = ("string", "integer", "number", "boolean")
_HOLDERS = frozenset(("properties", "items", "additionalProperties"))
_BOUNDS = {"minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems"}
_PLAIN_KEYWORDS = _HOLDERS | _BOUNDS | {"type", "description", "format", "required", "enum", MAP_TYPE}

SchemaPart = tuple[FieldPath, JsonObject]


class Plain(JsonObject):
    """A decoded schema in which, down to its leaves, no check of a definition could find anything.

    Most of a large CRD is like this, and the checks pass over it.
    """

    __slots__ = ()


def marked(schema: JsonObject) -> JsonObject:
    """`schema`, as a Plain if it is one. Its parts must have been marked before."""
    if not _PLAIN_KEYWORDS.issuperset(schema):
        return schema
    named = schema.get("type")
    if MAP_TYPE in schema and (named, schema[MAP_TYPE]) != ("object", "atomic"):
        return schema
    if "enum" in schema and None in schema["enum"]:
        return schema
    if named in SCALAR_TYPES:
        fits = _HOLDERS.isdisjoint(schema)
    elif named == "array":
        fits = (
            type(schema.get("items")) is Plain and "properties" not in schema and "additionalProperties" not in schema
        )
    elif named != "object" or "items" in schema:
        fits = False
    elif "properties" in schema:
        fits = "additionalProperties" not in schema and set(map(type, schema["properties"].values())) == {Plain}
    else:
        fits = type(schema.get("additionalProperties")) is not dict
    return Plain(schema) if fits else schema


def notable_parts(schema: JsonObject) -> Iterator[SchemaPart]:
    return (part for part in parts(schema) if type(part[1]) is not Plain)


def child(schema: JsonObject, keyword: str) -> JsonObject | None:
    """The one schema under `items` or `additionalProperties`, either of which may hold something else."""
    found = schema.get(keyword)
    return found if isinstance(found, dict) else None


def field_schema(schema: JsonObject, name: str) -> JsonObject | None:
    found: JsonObject | None = schema["properties"].get(name) if "properties" in schema else None
    return child(schema, "additionalProperties") if found is None else found


def parts(schema: JsonObject) -> Iterator[SchemaPart]:
    """The schemas of the values that this one's value holds."""
    for name, inner in schema.get("properties", {}).items():
        yield ("properties", name), inner
    for keyword in ("items", "additionalProperties"):
        if isinstance(inner := schema.get(keyword), dict):
            yield (keyword,), inner


def branches(schema: JsonObject) -> Iterator[SchemaPart]:
    """The schemas that further constrain this one's own value."""
    for keyword in COMBINATORS:
        for index, inner in enumerate(schema.get(keyword, ())):
            yield (keyword, index), inner
    if "not" in schema:
        yield ("not",), schema["not"]


def identity(value: Json) -> str:
    """Equal for equal JSON values, which Python's own `==` is not: it takes true for 1."""
    return json.dumps(value, sort_keys=True, default=str)


def equal(a: Json, b: Json) -> bool:
    return a is b or (a == b and (isinstance(a, str) or identity(a) == identity(b)))


def item_key(schema: JsonObject, item: Json) -> str:
    """What tells an item of a set or a map list from the others."""
    if schema.get(LIST_TYPE) != "map" or not isinstance(item, dict):
        return identity(item)
    declared = (child(schema, "items") or {}).get("properties", {})
    return identity([item.get(key, declared.get(key, {}).get("default")) for key in schema.get(MAP_KEYS, ())])


def items_by_key(schema: JsonObject, items: Json) -> dict[str, Json]:
    """The items that an update can be paired with: only those of a map list."""
    if schema.get(LIST_TYPE) != "map" or not isinstance(items, list):
        return {}
    keyed = (item for item in reversed(items) if isinstance(item, dict) and not missing_keys(schema, item))
    return {item_key(schema, item): item for item in keyed}


def missing_keys(schema: JsonObject, item: JsonObject) -> list[str]:
    declared = (child(schema, "items") or {}).get("properties", {})
    return [key for key in schema.get(MAP_KEYS, ()) if key not in item and "default" not in declared.get(key, {})]


def json_type(value: Json) -> str:
    return "object" if isinstance(value, dict) else _JSON_TYPES.get(type(value), "null")


def has_rules(schema: JsonObject) -> bool:
    return RULES in schema or any(has_rules(inner) for _, inner in parts(schema))
