"""Reading `metadata.managedFields`: which parts of a stored object a field manager owns."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lintkit.manifest.values import FieldPath, Json, JsonObject, mapping_at

# The one key of a built-in list's entries that a manifest may leave to its default.
_DEFAULT_KEYS = {"protocol": "TCP"}


class Overlap(NamedTuple):
    """A field that a manager owns as a whole, and for which a manifest has another value."""

    path: FieldPath  # in the manifest
    stored: Json
    sent: Json


def overlaps(fields: JsonObject, stored: Json, sent: Json, path: FieldPath = ()) -> Iterator[Overlap]:
    """The server compares the values as they are written, so `0.5` is not `500m`."""
    for name in fields:
        here, there = _step(name, stored), _step(name, sent)
        if here is None or there is None or stored[here] == sent[there]:
            continue
        if inner := mapping_at(fields, name):
            yield from overlaps(inner, stored[here], sent[there], (*path, there))
        elif name.startswith("f:"):
            yield Overlap((*path, there), stored[here], sent[there])


def owned_alone(fields: JsonObject, others: Sequence[JsonObject], stored: Json, sent: Json) -> Json:
    """The part of `stored` that stands for the manager's last manifest, less what others keep if `sent` drops it."""
    parts: dict[str | int, Json] = {}
    for name in fields:
        here, there = _step(name, stored), _step(name, sent)
        shared = [mapping_at(other, name) for other in others if name in other]
        if here is None or (shared and there is None):
            continue
        inner = mapping_at(fields, name)
        parts[here] = stored[here]
        if inner:
            parts[here] = owned_alone(inner, shared, stored[here], None if there is None else sent[there])
            parts[here] = parts[here] | json.loads(name[2:]) if name.startswith("k:") else parts[here]
    return [parts[index] for index in sorted(parts)] if isinstance(stored, list) else parts


def _step(name: str, holder: Json) -> str | int | None:
    """The key or index in `holder` that a name such as `f:spec`, `k:{"name":"web"}` or `v:"a"` stands for."""
    form, text = name[:2], name[2:]
    if form == "f:":
        return text if isinstance(holder, dict) and text in holder else None
    if form not in ("k:", "v:") or not isinstance(holder, list):
        return None
    try:
        wanted = json.loads(text)
    except ValueError:
        return None
    matches = (entry == wanted if form == "v:" else _has_keys(entry, wanted) for entry in holder)
    return next((index for index, is_match in enumerate(matches) if is_match), None)


def _has_keys(entry: Json, keys: Json) -> bool:
    if not (isinstance(entry, dict) and isinstance(keys, dict)):
        return False
    return all(entry.get(key, _DEFAULT_KEYS.get(key)) == value for key, value in keys.items())
