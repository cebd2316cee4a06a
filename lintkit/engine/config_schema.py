"""Holds a config file against its JSON Schema.

jsonschema is the judge, and words every fault. It takes longer to import than a small check takes to run, so a file
that plainly fits is passed without it. A property test holds the two to the same verdict.
"""

import json
import re
from typing import NamedTuple

from lintkit.catalog import rules_folder
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig

_TYPES = {dict: "object", list: "array", str: "string", int: "integer", bool: "boolean"}
_ASKS_NOTHING = ("$schema", "$defs", "title", "description")


class Fault(NamedTuple):
    path: FieldPath
    reason: str


def fault_in(body: Json) -> Fault | None:
    schema = json.loads((rules_folder() / "config.schema.json").read_text(encoding="utf-8"))
    if _plainly_fits(body, schema, schema):
        return None
    from jsonschema import Draft202012Validator, exceptions

    error = exceptions.best_match(Draft202012Validator(schema).iter_errors(body))
    if error is None:
        return None
    is_unquoted = error.validator == "type" and isinstance(error.instance, (int, float))
    return Fault(tuple(error.absolute_path), error.message + ("; put it in quotes" if is_unquoted else ""))


def _plainly_fits(value: Json, schema: JsonObject | bool, root: JsonObject) -> bool:
    if isinstance(schema, bool):
        return schema
    return all(_meets(value, keyword, schema, root) for keyword in schema if keyword not in _ASKS_NOTHING)


def _meets(value: Json, keyword: str, schema: JsonObject, root: JsonObject) -> bool:
    """False where it is not sure, as for a keyword that it does not know."""
    wanted = schema[keyword]
    match keyword, value:
        case "$ref", _:
            return _plainly_fits(value, dig(root, *wanted.split("/")[1:]), root)
        case "type", _:
            return _TYPES.get(type(value)) in ([wanted] if isinstance(wanted, str) else wanted)
        case "const" | "enum", _:
            choices = wanted if keyword == "enum" else [wanted]
            return any(type(value) is type(choice) and value == choice for choice in choices)
        case ("minLength", str()) | ("minProperties", dict()):
            return bool(len(value) >= wanted)
        case "pattern", str():
            return re.search(wanted, value) is not None
        case "items", list():
            return all(_plainly_fits(item, wanted, root) for item in value)
        case "required", dict():
            return all(key in value for key in wanted)
        case "properties", dict():
            return all(_plainly_fits(item, wanted.get(key, True), root) for key, item in value.items())
        case "additionalProperties", dict():
            return all(_plainly_fits(value[key], wanted, root) for key in value.keys() - schema.get("properties", {}))
    return False
