"""Phrases that several kinds of problem share."""

from collections.abc import Iterable

from lintkit.formats.schemas import json_type
from lintkit.formats.spelling import closest
from lintkit.manifest.values import Json, show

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
