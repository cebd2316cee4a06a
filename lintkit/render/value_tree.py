"""The values that a user gives, merged as Helm merges them, with the option that each key came from."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.manifest.values import FieldPath, Json, JsonObject, KeyPath
from lintkit.render import set_syntax, values
from lintkit.render.values import Argument, Arguments

# Helm applies the options kind by kind, wherever they stand on the command line.
_ORDER = ("--values", "--set-json", "--set", "--set-string", "--set-file", "--set-literal")


class Leaf(NamedTuple):
    """One key. A list is one value, since Helm replaces lists whole."""

    path: KeyPath
    value: Json
    argument: Argument  # the last to set it


class ValueTree(NamedTuple):
    values: JsonObject
    leaves: dict[KeyPath, Leaf]


def merge(arguments: Arguments) -> ValueTree:
    tree: JsonObject = {}
    origins: dict[KeyPath, Argument] = {}
    for argument in sorted(arguments, key=lambda argument: _ORDER.index(argument.flag)):
        for path, value, _ in values.assignments(argument):
            tree = set_syntax.assign(tree, path, value) if path else overlay(tree, value)
            keys = keys_before_index(path)
            written = [keys] if keys != path else (leaf for leaf, _ in leaves_of(value, keys))
            origins.update(dict.fromkeys(written, argument))
    leaves = {path: Leaf(path, value, origins[path]) for path, value in leaves_of(tree) if path}
    return ValueTree(tree, leaves)


def overlay(base: JsonObject, top: JsonObject) -> JsonObject:
    """Maps are merged, and anything else in `top` replaces what `base` has. A null stays."""
    merged = dict(base)
    for key, value in top.items():
        both_are_maps = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = overlay(base[key], value) if both_are_maps else value
    return merged


def leaves_of(value: Json, above: KeyPath = ()) -> Iterator[tuple[KeyPath, Json]]:
    """Every scalar, list and empty map, with its path."""
    if isinstance(value, dict) and value:
        for key, item in value.items():
            yield from leaves_of(item, (*above, key))
    else:
        yield above, value


def keys_before_index(path: FieldPath) -> KeyPath:
    keys = []
    for step in path:
        if isinstance(step, int):
            break
        keys.append(step)
    return tuple(keys)
