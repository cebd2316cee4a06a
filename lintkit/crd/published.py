"""Checks against the forms of a schema that the server derives from it, which are stricter than the schema itself.

Server-side apply types the manifest before anything is pruned. Clients of servers before 1.25 do much the same by
themselves, with the OpenAPI v2 document.
"""

from collections.abc import Iterator

from lintkit.crd import wording
from lintkit.crd.constraints import missing
from lintkit.crd.pruning import undeclared
from lintkit.formats.schemas import (
    EMBEDDED,
    IDENTITY,
    INT_OR_STRING,
    LIST_TYPE,
    MAP_KEYS,
    PRESERVE,
    child,
    field_schema,
    json_type,
    missing_keys,
)
from lintkit.kube.refusals import WRONG_TYPE
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject


def _mistyped(value: Json, schema: JsonObject, path: FieldPath) -> Problem:
    return Problem(WRONG_TYPE, path, *wording.wrong_type(value, schema.get("type", "object")))


def _fits(value: Json, schema: JsonObject) -> bool:
    """Neither form tells an integer from a number, or a string with a format from any other scalar."""
    wanted, found = schema.get("type"), json_type(value)
    if wanted == "string" and schema.get("format", "byte") != "byte":
        return not isinstance(value, dict | list)
    return wanted in (None, found) or INT_OR_STRING in schema or {wanted, found} == {"integer", "number"}


def _fields(
    value: JsonObject, schema: JsonObject, path: FieldPath
) -> Iterator[tuple[FieldPath, Json, JsonObject | None]]:
    for name, inner in value.items():
        if name not in IDENTITY or (path and EMBEDDED not in schema):
            yield (*path, name), inner, field_schema(schema, name)


def apply_problems(value: Json, schema: JsonObject, path: FieldPath = (), keep: bool = False) -> Iterator[Problem]:
    keep = keep or PRESERVE in schema
    if value is None:
        return
    if not _fits(value, schema):
        yield _mistyped(value, schema, path)
    elif isinstance(value, dict):
        is_closed = not keep and ("properties" in schema or not path or EMBEDDED in schema)
        for at, inner, field in _fields(value, schema, path):
            if field is not None:
                yield from apply_problems(inner, field, at, keep)
            elif not schema.get("additionalProperties", not is_closed):
                yield undeclared(at, schema)
    elif isinstance(value, list) and (item := child(schema, "items")):
        for index, inner in enumerate(value):
            yield from _unkeyed(inner, schema, (*path, index))
            yield from apply_problems(inner, item, (*path, index), keep)


def _unkeyed(item: Json, schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    if item is None and schema.get(LIST_TYPE) in ("set", "map"):
        yield _mistyped(item, schema["items"], path)
    elif isinstance(item, dict) and MAP_KEYS in schema and missing_keys(schema, item) == schema[MAP_KEYS]:
        yield missing(schema[MAP_KEYS][0], path)


def client_problems(value: Json, schema: JsonObject, path: FieldPath = ()) -> Iterator[Problem]:
    if "nullable" in schema or PRESERVE in schema or "type" not in schema:
        return  # OpenAPI v2 cannot say these, so nothing is published about them
    if not _fits(value, schema):
        if schema["type"] != "string" or isinstance(value, dict | list):  # any scalar passes for a string
            yield _mistyped(value, schema, path)
    elif isinstance(value, dict):
        yield from _client_object(value, schema, path)
    elif isinstance(value, list) and (item := child(schema, "items")):
        for index, inner in enumerate(value):
            if inner is None:
                yield _mistyped(inner, item, (*path, index))
            else:
                yield from client_problems(inner, item, (*path, index))


def _client_object(value: JsonObject, schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    is_struct = "properties" in schema or not path
    for at, inner, field in _fields(value, schema, path):
        if inner is None:
            if not is_struct:
                yield _mistyped(inner, field or {}, at)
        elif field is not None:
            yield from client_problems(inner, field, at)
        elif is_struct:
            yield undeclared(at, schema)
    if is_struct:
        for name in schema.get("required", ()):
            if value.get(name) is None and "nullable" not in schema.get("properties", {}).get(name, {}):
                yield missing(name, path)._replace(help="Set it. Before Kubernetes 1.25 a default is not enough.")
