"""Random edits of one field of an object."""

import copy
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, show

NUMBERS = (-1, 0, 1, 2, 10, 100, 101, 512, 599, 3601, 30080, 65535, 65536, 100001, 2**31 - 1, 2**31, 2**63, 1.5)
TEXTS = (
    *("", " ", "-", ".", "..", "*", "/", "a", "A", "a b", "a_b", "a.b", "a/b", "a:b", "a=b", "a+b", "a--b", "1a", "é"),
    *("../a", "/a", "/a//b", "*.example.test", "example.test/a", "https://example.test", "None", "true", "default"),
    *("0", "1", "-1", "80", "1.5", "0%", "50%", "101%", "1m", "1Ki", "1000Gi", "1MB", "1e3"),
    *("10.96.7.7", "127.0.0.1", "10.0.0.0/8", "10.0.0.256", "2001:db8::1", "YQ=="),
)
OTHER_TYPES: tuple[Json, ...] = ("text", "1", 1, 1.5, True, [], ["a"], [{}], {}, {"a": "b"})
REMOVE = object()


class Edit(NamedTuple):
    path: FieldPath
    value: Json  # or REMOVE

    def __str__(self) -> str:
        return f"{format_path(self.path)} {'removed' if self.value is REMOVE else f'set to {show(self.value)}'}"

    def applied_to(self, obj: JsonObject) -> JsonObject:
        edited = copy.deepcopy(obj)
        parent = dig(edited, *self.path[:-1])
        if self.value is REMOVE:
            del parent[self.path[-1]]
        else:
            parent[self.path[-1]] = copy.deepcopy(self.value)
        return edited


def walk(value: Json, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Json]]:
    """Every value under `value`, with its path."""
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for step, child in children:
        yield (*path, step), child
        yield from walk(child, (*path, step))


def random_edit(rng: Random, obj: JsonObject) -> Edit:
    """An edit that knows nothing of the object's kind, and leaves apiVersion and kind alone."""
    while True:
        path, value = rng.choice([entry for entry in walk(obj) if entry[0] not in (("apiVersion",), ("kind",))])
        [change] = rng.choices(list(_CHANGES), list(_CHANGES.values()))
        changed = change(rng, value)
        if changed != value or type(changed) is not type(value):
            return Edit(path, changed)


def spoiled(rng: Random, text: str) -> str:
    if rng.random() < 0.5:
        return rng.choice(TEXTS)
    padded = [text.ljust(length, "x") for length in (15, 16, 53, 63, 64, 253, 254)]
    return rng.choice([text.upper(), text.lower(), text[:-1], f"{text}-", f"{text}.", f"{text} ", f"-{text}", *padded])


def _same_type(rng: Random, value: Json) -> Json:
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return rng.choice((*NUMBERS, value + 1, value - 1))
    if isinstance(value, str):
        return spoiled(rng, value)
    if isinstance(value, list) and value:
        twin = rng.choice(value)
        if isinstance(twin, dict) and twin and rng.random() < 0.5:
            key = rng.choice(list(twin))
            twin = {**twin, key: _same_type(rng, twin[key])}
        return rng.choice([[*value, twin], [*value, twin], value[::-1]])
    return value


def _other_key(rng: Random, value: Json) -> Json:
    """An unknown field in a struct; a strange key in a map."""
    if not isinstance(value, dict) or not value:
        return value
    key = rng.choice(list(value))
    kept = {name: entry for name, entry in value.items() if name != key or rng.random() < 0.5}
    return {**kept, spoiled(rng, key): value[key]}


_CHANGES: dict[Callable[[Random, Json], Json], int] = {
    _same_type: 10,
    _other_key: 3,
    lambda rng, value: REMOVE: 4,
    lambda rng, value: None: 2,
    lambda rng, value: type(value)(): 2,
    lambda rng, value: rng.choice(OTHER_TYPES): 1,
}
