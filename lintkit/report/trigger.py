"""A tree of values as Helm options, for the user to paste."""

import json
import re
import shlex
from collections.abc import Iterator

from lintkit.manifest.values import Json, JsonObject

_KEY_SYNTAX = re.compile(r"[.,=\[\\]")
_PLAIN_WORD = re.compile(r"(?!(?:true|false|null)$)[a-z][\w./:@-]*", re.I | re.A)


def as_options(values: JsonObject) -> str:
    return shlex.join(word for key, value in _leaves(values, "") for word in _option(key, value))


def _leaves(values: JsonObject, prefix: str) -> Iterator[tuple[str, Json]]:
    for name, value in values.items():
        key = prefix + _KEY_SYNTAX.sub(r"\\\g<0>", name)
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{key}.")
        else:
            yield key, value


def _option(key: str, value: Json) -> tuple[str, str]:
    """A number goes as JSON: --set would make it an integer, where a values file makes it a float."""
    if isinstance(value, str) and _PLAIN_WORD.fullmatch(value):
        return "--set", f"{key}={value}"
    flag = "--set" if value is None or isinstance(value, bool) else "--set-json"
    return flag, f"{key}={json.dumps(value, separators=(',', ':'))}"
