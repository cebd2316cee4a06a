"""The table of valid values for well-known fields."""

import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import starmap

from lintkit.catalog import table
from lintkit.manifest.values import Json, JsonObject
from lintkit.template.conditions.outline import TEXT

_PORTS = {"<port>": 18000, "<nodePort>": 30000}
_IDENTIFYING = ("name", "host", "hostname", "secretName", "mountPath", "key")


class Numbers:
    """Keeps samples apart, so that two which land in one list do not collide."""

    def __init__(self) -> None:
        self._last = 0

    def take(self) -> int:
        self._last += 1
        return self._last

    def fill(self, entry: JsonObject) -> Json:
        """The sample of a table's entry, or None if it has none."""
        first = self._numbered(entry.get("sample"))
        if not entry.get("repeats"):
            return first
        second = self._numbered(entry["sample"])
        return first | second if isinstance(first, dict) else first + second

    def _numbered(self, sample: Json) -> Json:
        number, text = self.take(), json.dumps(sample)
        for placeholder, lowest in _PORTS.items():
            text = text.replace(f'"{placeholder}"', str(lowest + number % 2000))
        return json.loads(text.replace("<n>", str(number)))


def long_name() -> str:
    return str(table("samples.yaml")["long_name"])


def structure(landings: Sequence[str], name: str) -> JsonObject:
    """The entry for the first of the fields that the table knows, or else for the value's name; or an empty one."""
    return next(filter(None, (_entry("structures", place) for place in (*landings, name))), {})


def scalar(landings: Sequence[str], name: str, is_free: bool) -> JsonObject:
    """`is_free` is for the value of a name-value pair that the user adds."""
    places = [("pairs", landing) for landing in landings if is_free]
    places += [("names", name), *(("scalars", place) for place in (*landings, name))]
    return next(filter(None, starmap(_entry, places)), {})


@cache
def _entry(section: str, place: str) -> JsonObject:
    if TEXT in place:
        return {}  # a key of some program's configuration, and no field of Kubernetes
    return next((entry for pattern, entry in _patterns(section) if pattern.search(place)), {})


@cache
def _patterns(section: str) -> list[tuple[re.Pattern[str], JsonObject]]:
    return [(re.compile(f"(?:{entry['at']})$", re.I), entry) for entry in table("samples.yaml")[section]]


def doubled(value: Json) -> Json:
    """A list of one named entry with a second beside it: many a loop is right only for the first."""
    if not (isinstance(value, list) and len(value) == 1 and isinstance(first := value[0], dict)):
        return value
    names = {key: _other(first[key]) for key in _IDENTIFYING if isinstance(first.get(key), str)}
    ports = {key: port + 1 for key, port in first.items() if key.lower().endswith("port") and type(port) is int}
    return [first, first | names | ports] if names else value


def _other(name: str) -> str:
    return re.sub(r"[A-Za-z0-9]+", r"\g<0>2", name, count=1) if "{{" not in name else f"{name}2"
