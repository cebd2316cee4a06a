"""Parameter sets: nested under Go templates, and otherwise flat, with dotted keys and texts for values."""

import json
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from lintkit.manifest.values import Json, JsonObject

_NAME_LENGTH = 253


def flattened(parameters: JsonObject) -> dict[str, str]:
    return dict(pair for key, value in parameters.items() for pair in _leaves(key, value))


def normalized(name: str) -> str:
    return re.sub(r"[^-a-z0-9.]", "-", name.lower())[:_NAME_LENGTH].strip("-.")


def of_path(folder: PurePosixPath, filename: str, prefix: str, nested: bool) -> JsonObject:
    """What the git generator says of a folder, or of a file in it."""
    segments = str(folder).split("/")
    facts: JsonObject = {"basename": segments[-1], "basenameNormalized": normalized(segments[-1])}
    if filename:
        facts |= {"filename": filename, "filenameNormalized": normalized(filename)}
    if nested:
        path = {"path": {**facts, "path": str(folder), "segments": segments}}
        return {prefix: path} if prefix else path
    name = f"{prefix}.path" if prefix else "path"
    indexed = {f"{name}[{index}]": segment for index, segment in enumerate(segments)}
    return {**flattened({name: facts}), **indexed, name: str(folder)}


def _leaves(key: str, value: Json) -> Iterator[tuple[str, str]]:
    if isinstance(value, (dict, list)):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(f"{key}.{name}", item)
    elif value is None:
        yield key, "<nil>"
    else:
        yield key, value if isinstance(value, str) else json.dumps(value)
