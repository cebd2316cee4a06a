"""Which field of an object a failed expression is about, so that the finding lands on its line."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from lintkit.cel.syntax import Expr
from lintkit.cluster.admission.policies.compiling import Clause
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig

_EACH = -1  # as a step: every entry of a list
_KEEPS_ITS_VALUE = ("orValue", "value", "or", "dyn", "+")
NAMESPACE = ("metadata", "namespace")
_IDENTITY = {("kind",), ("apiVersion",), NAMESPACE}  # these mostly say which objects an expression is for
_MOST_PATHS = 64

_Aliases = dict[str, list[FieldPath]]


def field_of(clause: Clause, stored: JsonObject, fails: Callable[[JsonObject], bool]) -> FieldPath:
    """`fails` runs the expression on a changed object, which shows what makes the difference."""
    read = [path for path in paths_read(clause) if path not in _IDENTITY]
    parts = dict.fromkeys(part for path in read for part in _present_part(path, stored, ()))
    found = _culprit(sorted(parts, key=len, reverse=True), stored, fails, 0)
    return NAMESPACE if found == NAMESPACE[:1] and NAMESPACE in paths_read(clause) else found


@lru_cache(1024)
def paths_read(clause: Clause) -> list[FieldPath]:
    found: dict[FieldPath, None] = {}
    scope: _Aliases = {"object": [()]}
    for name, each in (*clause.needed.items(), ("", clause)):
        scope[name] = _follow(each.expression.tree, scope, found) if each.expression else []
    return list(found)


def _follow(node: Expr, scope: _Aliases, found: dict[FieldPath, None]) -> list[FieldPath]:
    """The places in the object that the node's value may come from. Each one met on the way goes into `found`."""
    if node.kind == "name":
        return scope.get(node.value, [])
    if node.kind == "loop":
        return _follow_loop(node, scope, found)
    args = [_follow(arg, scope, found) for arg in node.args]
    if node.kind in ("select", "select?", "has"):
        paths = [(*path, node.value) for path in args[0]]
    elif node.kind == "literal":
        paths = []
    elif node.value in ("[]", "[?]") and node.args[1].type.kind in ("int", "string") and node.args[1].kind == "literal":
        paths = [(*path, node.args[1].value) for path in args[0]]
    elif node.value == "in" and node.args[0].kind == "literal" and node.args[0].type.kind == "string":
        paths = [(*path, node.args[0].value) for path in args[1]]
    elif node.value in ("?:", *_KEEPS_ITS_VALUE):
        paths = [path for arg in (args[1:] if node.value == "?:" else args) for path in arg]
    else:
        paths = []
    found.update(dict.fromkeys(paths[:_MOST_PATHS]))
    return paths[:_MOST_PATHS]


def _follow_loop(node: Expr, scope: _Aliases, found: dict[FieldPath, None]) -> list[FieldPath]:
    macro, *names = node.value
    sources = _follow(node.args[0], scope, found)
    entries = sources if macro.startswith("opt") else [(*path, _EACH) for path in sources]
    inner: _Aliases = scope | {names[0]: []} | {names[-1]: entries}
    results = [_follow(arg, inner, found) for arg in node.args[1:]]
    if macro.startswith("opt"):
        return results[-1]
    return sources if macro == "filter" else []


def _present_part(steps: FieldPath, value: Json, path: FieldPath) -> Iterator[FieldPath]:
    """The path as far as the object has it, and one step more, for the field that is missing."""
    if not steps or not isinstance(value, dict | list):
        yield path
    elif steps[0] == _EACH:
        if not isinstance(value, list) or not value:
            yield path
        for index, entry in enumerate(value if isinstance(value, list) else ()):
            yield from _present_part(steps[1:], entry, (*path, index))
    elif (
        isinstance(value, dict)
        if isinstance(steps[0], str)
        else steps[0] in range(len(value)) and isinstance(value, list)
    ):
        yield from _present_part(steps[1:], dig(value, steps[0]), (*path, steps[0]))


def _culprit(paths: list[FieldPath], stored: JsonObject, fails: Callable[[JsonObject], bool], depth: int) -> FieldPath:
    """In the lists below `depth`, it lies in the first entry that fails with the others taken out."""
    by_entry: dict[FieldPath, list[FieldPath]] = {}
    for path in paths:
        positions = (position for position in range(depth, len(path)) if isinstance(path[position], int))
        by_entry.setdefault(path[: next(positions, -1) + 1], []).append(path)
    outside, emptied = by_entry.pop((), []), stored
    for holder in {entry[:-1] for entry in by_entry}:
        emptied = _replaced(emptied, holder, [])
    suspects = list(by_entry.items())[:_MOST_PATHS] if by_entry and not fails(emptied) else []
    for entry, inside in suspects:
        if fails(alone := _replaced(emptied, entry[:-1], [dig(stored, *entry)])):
            moved = [(*entry[:-1], 0, *path[len(entry) :]) for path in inside]
            return (*entry, *_culprit(moved, alone, fails, len(entry))[len(entry) :])
    return _deciding(outside or paths, stored, fails)


def _deciding(paths: list[FieldPath], stored: JsonObject, fails: Callable[[JsonObject], bool]) -> FieldPath:
    """A field without which it would pass; or else the deepest, and of those one that is missing."""
    leaves = [path for path in paths[:_MOST_PATHS] if not any(other[: len(path)] == path != other for other in paths)]
    if len(leaves) == 1:
        return leaves[0]
    for path in leaves:
        if isinstance(holder := dig(stored, *path[:-1]), dict) and path[-1] in holder:
            rest = {key: value for key, value in holder.items() if key != path[-1]}
            if not fails(_replaced(stored, path[:-1], rest)):
                return path
    return max(leaves, key=lambda path: (len(path), dig(stored, *path) is None), default=())


def _replaced(value: Json, path: FieldPath, new: Json) -> Json:
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], new)
    return copy
