"""The functions that Kubernetes adds to CEL. A ValueError is an evaluation error, as it is on the server.

An optional result is a list of one value or none.
"""

import re
from collections.abc import Callable
from datetime import timedelta
from itertools import pairwise

from lintkit.cel import opaque
from lintkit.formats import patterns
from lintkit.formats.errors import UndecidedError
from lintkit.manifest.values import Json, JsonObject

_LARGEST = 10_000_000  # characters or items in a result


def _sized(size: int) -> None:
    if size > _LARGEST:
        raise UndecidedError("it builds a value too large to hold")


def _within(index: int, whole: Json) -> int:
    if not 0 <= index <= len(whole):
        raise ValueError(f"the index {index} is out of range")
    return index


def _part(whole: Json, start: int, end: int | None = None) -> Json:
    end = len(whole) if end is None else end
    if _within(start, whole) > _within(end, whole):
        raise ValueError(f"the range from {start} to {end} runs backwards")
    return whole[start:end]


def _index(whole: Json, wanted: Json, start: int | None = None, last: bool = False) -> int:
    if isinstance(whole, list):
        places = [index for index, item in enumerate(whole) if item == wanted] or [-1]
        return places[-1] if last else places[0]
    if start is not None and not 0 <= start < len(whole):
        raise UndecidedError("servers differ on a search that starts outside the string")
    if last:
        return int(whole.rfind(wanted, 0, None if start is None else start + len(wanted)))
    return int(whole.find(wanted, start))


def _replace(text: str, old: str, new: str, limit: int = -1) -> str:
    _sized(text.count(old) * len(new))
    return text.replace(old, new, limit)


def _split(text: str, separator: str, limit: int = -1) -> list[str]:
    if limit == 0:
        return []
    if separator:
        return text.split(separator, limit - 1 if limit > 0 else -1)
    return [*text[: limit - 1], text[limit - 1 :]] if 0 < limit < len(text) else list(text)


def _join(items: list[str], separator: str = "") -> str:
    _sized(len(items) * len(separator))
    return separator.join(items)


def _extreme(choose: Callable[[Json], Json]) -> Callable[[Json], Json]:
    def function(items: list[Json]) -> Json:
        if not items:
            raise ValueError(f"{choose.__name__}() was called on an empty list")
        return choose(items)

    return function


def _sum(items: list[Json], zero: Json = 0) -> Json:
    total = sum(items[1:], items[0]) if items else zero
    if isinstance(total, int) and not -(2**63) <= total < 2**63:
        raise ValueError("the sum overflows")
    return total


def _range(count: int) -> list[int]:
    _sized(count * 10)
    return list(range(count))


def _flatten(items: list[Json], depth: int = 1) -> list[Json]:
    if depth < 0:
        raise ValueError("the depth is negative")
    nested = (_flatten(item, depth - 1) if depth and isinstance(item, list) else [item] for item in items)
    return [item for each in nested for item in each]


def _one_map(maps: list[JsonObject]) -> JsonObject:
    merged = {key: value for each in maps for key, value in each.items()}
    if len(merged) != sum(map(len, maps)):
        raise ValueError("two entries have the same key")
    return merged


def _members(items: list[Json]) -> set[Json]:
    return {repr(_ordered(item)) if isinstance(item, dict | list | bytearray) else item for item in items}


def _ordered(value: Json) -> Json:
    if isinstance(value, dict):
        return sorted((repr(key), _ordered(inner)) for key, inner in value.items())
    return [_ordered(item) for item in value] if isinstance(value, list) else value


FUNCTIONS: dict[str, Callable[..., Json]] = {
    "matches": lambda text, pattern: patterns.matches(pattern, text),
    "find": lambda text, pattern: "".join(patterns.find_all(pattern, text, 1)),
    "findAll": lambda text, pattern, limit=-1: patterns.find_all(pattern, text, limit),
    "charAt": lambda text, index: text[_within(index, text) : index + 1],
    "indexOf": _index,
    "lastIndexOf": lambda whole, wanted, start=None: _index(whole, wanted, start, last=True),
    "lowerAscii": lambda text: text.encode().lower().decode(),
    "upperAscii": lambda text: text.encode().upper().decode(),
    "trim": lambda text: text.strip(),
    "replace": _replace,
    "split": _split,
    "substring": _part,
    "join": _join,
    "strings.quote": lambda text: '"' + re.sub(r'[\a-\r"\\]', _quoted, text) + '"',
    "int": lambda duration: duration // timedelta(microseconds=1) * 1000,
    "getMilliseconds": lambda duration: int(duration / timedelta(milliseconds=1)),
    "isSorted": lambda items: all(a <= b for a, b in pairwise(items)),
    "sum": _sum,
    "min": _extreme(min),
    "max": _extreme(max),
    "first": lambda items: items[:1],
    "last": lambda items: items[-1:],
    "slice": _part,
    "flatten": _flatten,
    "sort": sorted,
    "sortBy": lambda pairs: [pair[1] for pair in sorted(pairs, key=lambda pair: pair[0])],
    "reverse": lambda items: items[::-1],
    "distinct": lambda items: list({_members([item]).pop(): item for item in items}.values()),
    "lists.range": _range,
    "oneMap": _one_map,
    "sets.contains": lambda a, b: _members(a) >= _members(b),
    "sets.equivalent": lambda a, b: _members(a) == _members(b),
    "sets.intersects": lambda a, b: not _members(a).isdisjoint(_members(b)),
    **opaque.FUNCTIONS,
}


def _quoted(char: re.Match[str]) -> str:
    return "\\" + dict(zip("\a\b\t\n\v\f\r", "abtnvfr", strict=True)).get(char[0], char[0])
