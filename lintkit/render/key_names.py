"""How alike the names of two keys are, to guess where a value has moved."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from lintkit.render.value_tree import KeyPath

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
