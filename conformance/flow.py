"""Writes objects as compact YAML, which every reader types the same way."""

import json
import re

from lintkit.manifest.parse import parse
from lintkit.manifest.values import Json, JsonObject

_PLAIN = re.compile(r"[A-Za-z][\w./-]{0,200}", re.ASCII)


def document(obj: JsonObject) -> str:
    return "".join(f"{_value(key)}: {_value(value)}\n" for key, value in obj.items())


def _value(value: Json) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_value(key)}: {_value(entry)}" for key, entry in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, str) and _PLAIN.fullmatch(value) and parse(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False)


def text(*objects: JsonObject) -> str:
    """A template that renders to these objects. A space keeps two braces from opening an action."""
    return "---\n".join(map(document, objects)).replace("{{", "{ {")
