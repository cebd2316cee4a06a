"""Which keys that have left a chart's values are the keys that have come, going by their names and defaults."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache

from lintkit.manifest.values import Json, KeyPath

# How alike the names of two keys are, to guess where a value has moved.

_WORD = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|\d+")
_SYNONYMS = {"create": "enabled", "enable": "enabled", "hostname": "host", "domain": "host", "user": "username"}


@lru_cache(maxsize=8192)
def words(path: KeyPath) -> frozenset[str]:
    """`service.nodePorts` gives service, node and port."""
    found = (word.lower().removesuffix("s") for name in path for word in _WORD.findall(name))
    return frozenset(_SYNONYMS.get(word, word) for word in found)


def likeness(one: KeyPath, other: KeyPath) -> float:
    """From 0 to 1: the share of their words that both have, where the last names count double."""
    return (2 * _shared(words(one), words(other)) + _shared(words(one[-1:]), words(other[-1:]))) / 3


class KeyFinder:
    def __init__(self, keys: Iterable[KeyPath]) -> None:
        self._by_word: dict[str, set[KeyPath]] = defaultdict(set)
        for key in keys:
            for word in words(key[-2:]):
                self._by_word[word].add(key)

    def like(self, key: KeyPath) -> list[KeyPath]:
        """The keys that end in a word of this one's last name, the most alike first."""
        related = {other for word in words(key[-1:]) for other in self._by_word.get(word, ())}
        return sorted(related - {key}, key=lambda other: (-likeness(key, other), len(other), other))


def _shared(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(len(one | other), 1)


Renames = dict[KeyPath, KeyPath]
_ALIKE_ENOUGH = 0.4


def matching(gone: dict[KeyPath, Json], come: dict[KeyPath, Json]) -> Renames:
    """Both hold each key's default."""
    finder = KeyFinder(come if gone else ())
    found = {}
    for path, value in gone.items():
        best = [other for other in finder.like(path) if _may_be_same(path, value, other, come[other])][:2]
        scores = [likeness(path, other) for other in best]
        if best and scores[0] >= _ALIKE_ENOUGH and scores.count(scores[0]) == 1:
            found[path] = best[0]
    claims = Counter(found.values())
    found = {old: new for old, new in found.items() if claims[new] == 1}
    return found | _with_their_sections(found, [path for path in gone if path not in found], set(come) - set(claims))


def by_section(renames: Renames, is_gone: Callable[[KeyPath], bool]) -> Renames:
    """One entry for all keys that moved with a section, if nothing of that section is left."""
    counts = Counter(_sections(old, new) for old, new in renames.items())
    found = {}
    for old, new in renames.items():
        source, target = sections = _sections(old, new)
        is_whole = counts[sections] > 1 and source and target and is_gone(source)
        found[source if is_whole else old] = target if is_whole else new
    return found


def _with_their_sections(known: Renames, gone: list[KeyPath], come: set[KeyPath]) -> Renames:
    """A key whose neighbours have moved has moved with them, in any letter case."""
    unclaimed = {_folded(path): path for path in sorted(come)}
    moves = sorted({_sections(old, new) for old, new in known.items()}, key=lambda move: (-len(move[0]), move))
    found = {}
    for path in gone:
        guesses = (_folded(new + path[len(old) :]) for old, new in moves if old and path[: len(old)] == old)
        if guess := next((guess for guess in guesses if guess in unclaimed), None):
            found[path] = unclaimed.pop(guess)
    return found


def _folded(path: KeyPath) -> KeyPath:
    return tuple(step.lower() for step in path)


def _sections(old: KeyPath, new: KeyPath) -> tuple[KeyPath, KeyPath]:
    """Both without the end that they share."""
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return old, new


def _may_be_same(path: KeyPath, value: Json, other: KeyPath, other_value: Json) -> bool:
    one, two = words(path), words(other)
    if type(value) is not type(other_value):
        return False
    if value == other_value and value and value is not True:
        return True  # a default that is no coincidence
    return (one <= two or two <= one) and (value == other_value or path[-1] == other[-1])
