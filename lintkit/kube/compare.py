"""Where two decoded values differ in meaning, and where such a place is in a manifest as written."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from lintkit.formats.quantity import parse_quantity, round_up
from lintkit.kube.decode import decoded_bytes
from lintkit.kube.schema import Field
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig


class Difference(NamedTuple):
    path: FieldPath
    old: Json
    new: Json


def differences(old: Json, new: Json, field: Field, path: FieldPath = ()) -> Iterator[Difference]:
    """The deepest places that differ, in the order of `new`. Lists of unequal length differ as a whole."""
    if old == new:
        return
    if field.shape in ("struct", "map"):
        yield from _within(old, new, field, path)
    elif field.shape == "list" and len(old or ()) == len(new or ()):
        for index, pair in enumerate(zip(old or (), new or (), strict=True)):
            yield from differences(*pair, field.entry, (*path, index))
    elif _meaning(old, field) != _meaning(new, field):
        yield Difference(path, old, new)


def _within(old: Json, new: Json, field: Field, path: FieldPath) -> Iterator[Difference]:
    found = False
    for key in (new or {}) | (old or {}):
        if child := field.child(key):
            before, after = dig(old, key), dig(new, key)
            if field.shape == "map" and (before is None) != (after is None):
                inner = iter([Difference((*path, key), before, after)])
            else:
                inner = differences(before, after, child, (*path, key))
            for difference in inner:
                found = True
                yield difference
    if not found and field.pointer and (old is None) != (new is None):
        yield Difference(path, old, new)


def _meaning(value: Json, field: Field) -> Json:
    if field.shape == "Quantity" and (value is not None or not field.pointer):
        return round_up(parse_quantity(value) or Fraction(0), 1000)
    return decoded_bytes(value) if field.shape == "bytes" and value else value


def field_at(root: Field, path: FieldPath) -> Field | None:
    field: Field | None = root
    for step in path:
        field = field.child(step) if field else None
    return field


def overlaps(one: FieldPath, other: FieldPath) -> bool:
    """Does one path lie inside the other?"""
    return one[: len(other)] == other[: len(one)]


def locate(path: FieldPath, stored: JsonObject, manifest: JsonObject, root: Field) -> FieldPath:
    """Turns a path in a stored object into one in its manifest. A merge may have moved a list's entries."""
    if path[:1] == ("data",) and "stringData" in manifest:
        inner = dig(manifest, "stringData", *path[1:])
        if inner is not None and (len(path) > 1 or "data" not in manifest):
            return ("stringData", *path[1:])
    located: list[str | int] = []
    field: Field | None = root
    here, written = stored, manifest
    for step in path:
        here = dig(here, step)
        if isinstance(step, int) and field and field.apply_keys and isinstance(here, dict):
            index = _position(here, step, written, field)
            if index is None:
                break
            step = index
        located.append(step)
        written, field = dig(written, step), field.child(step) if field else None
    return tuple(located)


def _position(entry: JsonObject, index: int, written: Json, field: Field) -> int | None:
    """The written entry with the same key, and of several the nearest."""
    key, first = field.apply_key(entry), field.apply_keys[0]
    if isinstance(unmoved := dig(written, index), dict) and field.apply_key(unmoved) == key:
        return index
    entries = [(i, e) for i, e in enumerate(written) if isinstance(e, dict)] if isinstance(written, list) else []
    same = [i for i, e in entries if field.apply_key(e) == key]
    same = same or [i for i, e in entries if (e.get(first) or None) == entry.get(first)]
    return min(same, key=lambda i: abs(i - index), default=None)
