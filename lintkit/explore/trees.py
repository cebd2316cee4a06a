"""Values as paths with what is set there, and as the tree that helm takes."""

import json
from collections.abc import Callable, Iterator
from functools import reduce

from lintkit.manifest.values import Json, JsonObject, KeyPath
from lintkit.render.value_tree import overlay
from lintkit.template.conditions.terms import ITEM, KEY

Assignments = dict[KeyPath, Json]

# These are no values to Helm, but they are searched like values.
RELEASE_NAME, NAMESPACE = ("--release-name",), ("--namespace",)
OPTIONS = (RELEASE_NAME, NAMESPACE)


def settable(path: KeyPath) -> KeyPath:
    """The part of the path that can be set: a list is only given whole."""
    return next((path[:index] for index, step in enumerate(path) if step in (ITEM, KEY)), path)


def as_tree(assignments: Assignments) -> JsonObject:
    tree: JsonObject = {}
    for path, value in sorted(assignments.items(), key=lambda item: len(item[0])):
        if path not in OPTIONS:
            tree = overlay(tree, reduce(lambda inner, key: {key: inner}, reversed(path), value))
    return tree


def follow(value: Json, path: KeyPath) -> Json:
    """What is at the path. Of a list or map that is ranged over, the first entry stands for all."""
    for step in path:
        if step == ITEM and isinstance(value, (list, dict)):
            value = next(iter(value.values() if isinstance(value, dict) else value), None)
        elif step == KEY and isinstance(value, (list, dict)):
            value = next(iter(value), None) if isinstance(value, dict) else 0
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def replaced(value: Json, path: KeyPath, change: Callable[[Json], Json]) -> Json:
    """With a change to what is at the path, in every entry of what is ranged over. Only the last key may be new."""
    if not path:
        return change(value)
    if path[0] == ITEM and isinstance(value, list):
        return [replaced(item, path[1:], change) for item in value]
    if not isinstance(value, dict) or path[0] == KEY or (path[0] not in (ITEM, *value) and path[1:]):
        return value
    keys = list(value) if path[0] == ITEM else path[:1]
    return value | {key: replaced(value.get(key), path[1:], change) for key in keys}


def value_at(defaults: JsonObject, assignments: Assignments, path: KeyPath) -> Json:
    value = follow(defaults, path)
    for length in range(len(path), 0, -1):
        if path[:length] in assignments:
            given = overlay({"": follow(defaults, path[:length])}, {"": assignments[path[:length]]})
            return follow(given[""], path[length:])
    if not value and (below := {at[len(path) :]: v for at, v in assignments.items() if at[: len(path)] == path}):
        return as_tree(below)
    return value


def includes(whole: Assignments, part: Assignments) -> bool:
    return all(path in whole and whole[path] == value for path, value in part.items())


def fingerprint(assignments: Assignments) -> str:
    return json.dumps(sorted(assignments.items(), key=lambda item: item[0]))


def descendants(value: Json) -> Iterator[Json]:
    yield value
    if isinstance(value, (list, dict)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from descendants(inner)
