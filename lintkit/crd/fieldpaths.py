"""The simple JSON paths of `fieldPath` and `selectableFields`."""

import re

from lintkit.formats.schemas import child
from lintkit.manifest.values import JsonObject

_STEP = re.compile(r"\.([^.\[\]]+)|\['((?:[^'\\]|\\[abfnrtv'\\])*)'\]")


def follow(text: str, schema: JsonObject, brackets: bool = True) -> tuple[tuple[str, ...], JsonObject] | None:
    """The names on the path and the schema at its end, if it leads to a declared field."""
    names, at = [], 0
    while at < len(text):
        step = _STEP.match(text, at)
        if not step or (step[1] is None and not brackets):
            return None
        name = step[1] or re.sub(r"\\(['\\])", r"\1", step[2])
        if "properties" in schema:
            if name not in schema["properties"]:
                return None
            schema = schema["properties"][name]
        elif "additionalProperties" in schema:
            schema = child(schema, "additionalProperties") or {}
        else:
            return None
        names.append(name)
        at = step.end()
    return tuple(names), schema
