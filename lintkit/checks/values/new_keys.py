"""The key that a user should set in place of one that is ignored."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from lintkit.checks.values.given import GivenValues, named_steps
from lintkit.checks.values.ignored import Ignored, Way
from lintkit.manifest import documents
from lintkit.manifest.values import FieldPath, KeyPath, dig, mapping_at, text_at
from lintkit.render import renames
from lintkit.render.effects import Effect, Effects, ValuesEdit
from lintkit.render.value_tree import leaves_of
from lintkit.template.library import ANY

_TRIED = 4
_MOST_RENDERS = 80
_LIKELY = 0.5
_TYPO = 0.75  # two letters of four, swapped


class NewKey(NamedTuple):
    path: FieldPath
    is_proved: bool  # a render shows that it does what the old key did or, for a key that never worked, something


class _OutputLine(NamedTuple):
    kind: str
    parent: str
    text: str


def new_keys(found: Sequence[Ignored], new: GivenValues, old: GivenValues | None) -> dict[FieldPath, NewKey]:
    guesses = _Guesses(new, old)
    lists = [(each, list(islice(dict.fromkeys(guesses.of(each)), _TRIED))) for each in found]
    tries = [(each, keys[rank]) for rank in range(_TRIED) for each, keys in lists if rank < len(keys)][:_MOST_RENDERS]
    effects = Effects(new.setup, [ValuesEdit(((key, each.setting.value),)) for each, key in tries]).read()
    best: dict[FieldPath, NewKey] = {}
    for (each, key), effect in zip(tries, effects, strict=True):
        if effect and _does_the_same(effect, each.former):
            best.setdefault(each.setting.path, NewKey(key, True))
    for each, keys in lists:
        if keys and (each.former is None or guesses.is_likely(named_steps(each.setting.path), named_steps(keys[0]))):
            best.setdefault(each.setting.path, NewKey(keys[0], False))
    return best


class _Guesses:
    def __init__(self, new: GivenValues, old: GivenValues | None) -> None:
        self._usage, self._defaults, self._old = new.usage, new.defaults, old
        offered = {path for path, _ in leaves_of(new.defaults) if path}
        self._read = {path for scope in self._usage.enabled for path in self._usage.paths(scope)}
        named = {path for path in self._read if ANY not in path}
        self._known = {path[:end] for path in offered | named for end in range(1, len(path) + 1)}
        self._finder = renames.KeyFinder((offered | named) - new.settings.keys())

    def of(self, each: Ignored) -> Iterator[FieldPath]:
        path = named_steps(each.setting.path)
        if each.setting.is_in_list:
            guesses = self._in_entry(each)
        else:
            guesses = self._moved(path) if each.way is Way.LOST else self._mistyped(path)
        return (key for key in guesses if key != path and self._usage.can_read_by_name(key) and self._fits(key, each))

    def is_likely(self, old: KeyPath, new: KeyPath) -> bool:
        """Without a proof, a key must be new in this version and named much like the old one."""
        shared = len(old) - self._end_of_map(old)
        old, new = old[: len(old) - shared], new[: len(new) - shared]
        return self._old is not None and not self._old.usage.can_read(new) and renames.likeness(old, new) >= _LIKELY

    def _end_of_map(self, path: KeyPath) -> int:
        defaults = self._old.defaults if self._old else {}
        return next((end for end in range(1, len(path)) if dig(defaults, *path[:end]) == {}), len(path))

    def _fits(self, key: FieldPath, each: Ignored) -> bool:
        default = dig(self._defaults, *key)
        kinds = (bool, list, dict)
        return default is None or all(isinstance(default, k) == isinstance(each.setting.value, k) for k in kinds)

    def _moved(self, path: KeyPath) -> Iterator[KeyPath]:
        """An entry of a free map, such as one annotation, moves with its map."""
        assert self._old is not None
        defaults = self._old.defaults
        end = self._end_of_map(path)
        alike = self._finder.like(path[:end])
        # A key that the old version had too is seldom where this one has gone.
        alike.sort(key=lambda key: dig(defaults, *key) is not None)
        return (key + path[end:] for key in alike)

    def _in_entry(self, each: Ignored) -> Iterator[FieldPath]:
        """A key beside it that the templates read and the entry lacks, or the same key outside the list."""
        *above, name = each.setting.path
        pattern = tuple(ANY if isinstance(step, int) else step for step in above)
        read = {path[len(above)] for path in self._read if path[: len(above)] == pattern and len(path) > len(above)}
        lacking = sorted(read - {ANY} - mapping_at(self._usage.values, *above).keys())
        names = get_close_matches(str(name), lacking, 2, _TYPO)
        if self._old and each.way is Way.LOST:
            names += (other for other in lacking if not self._old.usage.can_read((*above, other)))
        yield from ((*above, other) for other in names)
        yield from self._at_another_depth(named_steps(each.setting.path))

    def _at_another_depth(self, path: KeyPath) -> Iterator[KeyPath]:
        return (key for key in self._finder.like(path)[:1] if set(path) <= set(key) or set(key) <= set(path))

    def _mistyped(self, path: KeyPath) -> Iterator[KeyPath]:
        yield tuple(part for step in path for part in step.split("."))
        for end, step in enumerate(path):
            if path[: end + 1] in self._known:
                continue
            above, rest = path[:end], path[end + 1 :]
            yield (*above, *step.split("."), *rest)
            children = self._usage.top.owner(above).children
            yield from ((*above, alias, *rest) for alias, sub in children.items() if text_at(sub.entry, "name") == step)
            siblings = {key[-1].lower(): key[-1] for key in sorted(self._known) if key[:-1] == above}
            close = get_close_matches(step.lower(), siblings, 2, _TYPO)
            yield from ((*above, siblings[name], *rest) for name in close)
            break
        yield from (key for name in self._usage.top.children if (key := (name, *path)) in self._known)
        yield from self._at_another_depth(path)


def _does_the_same(effect: Effect, former: Effect | None) -> bool:
    """At least half of what the old key changed must come back with the new key, in the same places."""
    if former is None:
        return not effect.fails
    added, removed = _difference(effect)
    was_removed, was_added = _difference(former)
    now, was = (added, was_added) if was_added else (removed, was_removed)
    return bool(was) and 2 * len(now & was) >= len(was)


def _difference(effect: Effect) -> tuple[set[_OutputLine], set[_OutputLine]]:
    """The lines that the edit adds, and those that it removes."""
    added: set[_OutputLine] = set()
    removed: set[_OutputLine] = set()
    for name, text in effect.after.items():
        before, after = (set(_lines(each)) for each in (effect.before[name], text))
        added |= after - before
        removed |= before - after
    return added, removed


def _lines(text: str) -> Iterator[_OutputLine]:
    for document in documents.split(text):
        kind = re.search(r"^kind: *(\S+)", document.text, re.M)
        parents: list[tuple[int, str]] = []
        for line in re.sub("[\"']", "", document.text).split("\n"):
            if content := line.strip(" -"):
                indent = len(line) - len(line.lstrip(" -"))
                parents = [parent for parent in parents if parent[0] < indent]
                yield _OutputLine(kind[1] if kind else "", parents[-1][1] if parents else "", content)
                parents.append((indent, content))
