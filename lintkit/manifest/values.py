"""JSON values, and paths into them. The accessors take input of any shape, since a manifest may hold anything."""

import json
import re
from os.path import commonprefix
from typing import Any

Json = Any
JsonObject = dict[str, Any]
FieldPath = tuple[str | int, ...]
KeyPath = tuple[str, ...]  # among a chart's values, where a list is one value

_PLAIN_KEY = re.compile(r"[\w$-]+", re.ASCII)
_AROUND, _LONGEST_WORD = 15, 200


def dig(value: Json, *path: str | int) -> Json:
    """The value at `path`, or None where the path leads nowhere."""
    return _follow(value, path)


def _follow(value: Json, path: FieldPath) -> Json:
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def mapping_at(value: Json, *path: str | int) -> JsonObject:
    found = _follow(value, path)
    return found if isinstance(found, dict) else {}


def list_at(value: Json, *path: str | int) -> list[Json]:
    found = _follow(value, path)
    return found if isinstance(found, list) else []


def text_at(value: Json, *path: str | int) -> str:
    found = _follow(value, path)
    return found if isinstance(found, str) else ""


def format_path(path: FieldPath) -> str:
    """A path as the server writes it: `spec.ports[0].name`, `metadata.labels[app.kubernetes.io/name]`."""
    steps = (f".{s}" if isinstance(s, str) and _PLAIN_KEY.fullmatch(s) else f"[{s}]" for s in path)
    return "".join(steps).removeprefix(".")


def show(value: Json, width: int = 80, beside: Json = None) -> str:
    """A value on one line, for a message. Of a long one, the part in which it differs from `beside`."""
    if value is None:
        return "unset"
    text, other = (json.dumps(each, ensure_ascii=False, sort_keys=True, default=str) for each in (value, beside))
    return shortened(text, other, width)


def shortened(text: str, other: str, width: int) -> str:
    """About `width` characters of the text, with its first difference from `other` among them."""
    same = len(commonprefix([text, other]))  # noqa: RUF071
    if len(text) <= width:
        return text
    if same + _AROUND < width or text == other:
        return text[: width - 3] + "..."
    # It starts with a whole word, since a password in an address is masked only if the address can be recognised.
    start = text.rfind(" ", 0, max(same - _AROUND, 0)) + 1
    start = start if same - start <= _LONGEST_WORD else same - _AROUND
    end = max(start + width, same + _AROUND)
    return ("..." if start else "") + text[start:end] + ("..." if text[end:] else "")
