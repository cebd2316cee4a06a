"""Makes up a value where the chart shows none, of the shape that its templates and Kubernetes expect."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.explore.trees import follow
from lintkit.manifest.values import Json, JsonObject, KeyPath
from lintkit.report.yaml_text import as_yaml
from lintkit.template.conditions.outline import TEXT
from lintkit.template.conditions.terms import ITEM, KEY
from lintkit.template.conditions.uses import How, Use

_PORTS = {"<port>": 18000, "<nodePort>": 30000}
_IDENTIFYING = re.compile(r"(?i)(?<!class)name$|^(?:host|mountPath|key)$")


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
    if is_free and landings and all(pairs := [_entry("pairs", landing) for landing in landings]):
        return pairs[0]
    if named := _entry("names", name):
        return named
    entry = next(filter(None, (_entry("scalars", place) for place in (*landings, name))), {})
    # What is unusual but valid in one field, as a wildcard host is, nobody gives to a value that fills others too.
    suits_all = entry is _entry("scalars", name) or all(entry is _entry("scalars", landing) for landing in landings)
    return entry if suits_all or not entry else entry | {"also": []}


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
    names = {key: renamed(name) for key, name in first.items() if _IDENTIFYING.search(key) and isinstance(name, str)}
    ports = {key: port + 1 for key, port in first.items() if key.lower().endswith("port") and type(port) is int}
    return [first, first | names | ports] if names else value


def renamed(name: str) -> str:
    changed = re.sub(r"[A-Za-z0-9]+", r"\g<0>2", name, count=1)
    return changed if changed != name and "{{" not in name else f"{name}2"


# All that a chart's templates do with each value.

AS_TEXT = {How.SCALAR, How.STRING, How.LINES, How.NAME}
AS_COLLECTION = {How.YAML, How.RANGE, How.PAIRS, How.LIST, How.MAP}


class ValueUsage(NamedTuple):
    hows: set[How]
    landings: list[str]  # the dotted fields in which it is printed
    constants: list[Json]  # that it is compared with
    children: list[str]

    @property
    def fields(self) -> list[str]:
        return [name for name in self.children if name not in (ITEM, KEY)]

    @property
    def is_optional(self) -> bool:
        """The templates test for it, other than to choose by what it is."""
        return How.TEST in self.hows and not (self.constants and self.hows & AS_TEXT)


ValueUsages = defaultdict[KeyPath, ValueUsage]


def gathered(uses: Iterable[Use]) -> ValueUsages:
    usages: ValueUsages = defaultdict(lambda: ValueUsage(set(), [], [], []))
    for use in uses:
        usage = usages[use.path]
        usage.hows.add(use.how)
        if use.landing and use.how is not How.TEST:
            add_new(usage.landings, [".".join(use.landing)])
        if use.how is How.COMPARED:
            add_new(usage.constants, [use.constant])
        for length, step in enumerate(use.path):
            add_new(usages[use.path[:length]].children, [step])
    return usages


def add_new(items: list[Json], more: Iterable[Json]) -> None:
    for item in more:
        if item not in items:
            items.append(item)


# Begins the keys and items that stand in where nothing says what a map or list should hold.
GUESS = "exampleKey"
SWITCH_NAMES = ("enabled", "create")
_DEEPEST = 6


def is_guess(value: Json) -> bool:
    return GUESS in json.dumps(value)


def is_made_up(value: Json) -> bool:
    """Whether it holds a guess, or a name that only stands for one of the user's."""
    return bool(re.search(rf"{GUESS}|(?i:example|host)[-_]\d", json.dumps(value)))


class SampleBuilder:
    def __init__(self, usages: ValueUsages) -> None:
        self._usages = usages
        self.numbers = Numbers()

    def known_structure(self, path: KeyPath) -> JsonObject:
        return structure(self._usages[path].landings, _name(path))

    def known_scalar(self, path: KeyPath) -> JsonObject:
        return scalar(self._usages[path].landings, _name(path), ITEM in path and path[-1] in (ITEM, "value"))

    def build(self, path: KeyPath, declared: type | None = None) -> Json:
        """`declared` is the type that the chart documents. None if nothing tells what the value should be."""
        usage = self._usages[path]
        if len(path) > _DEEPEST:
            return None
        if declared is str and usage.hows & AS_TEXT:
            return self._scalar(path, declared)
        if ITEM in usage.children or KEY in usage.children:
            return self._collection(path, declared)
        if usage.fields and not self.known_structure(path):
            return self._entry(path)
        if usage.fields and How.YAML not in usage.hows and ITEM in path:
            return self._entry(path)
        if usage.constants:
            return next(filter(None, usage.constants), None)
        return self._structure(path, declared) if self._is_structure(path, declared) else self._scalar(path, declared)

    def _is_structure(self, path: KeyPath, declared: type | None) -> bool:
        hows = self._usages[path].hows
        if self.known_structure(path):
            return bool(hows & AS_COLLECTION) or declared in (list, dict)
        is_text = hows & {How.STRING, How.LINES, How.NAME} or (How.SCALAR in hows and declared is not list)
        return path[-1] != ITEM and bool(hows & AS_COLLECTION or (declared in (list, dict) and not is_text))

    def _entry(self, path: KeyPath) -> Json:
        """An entry with the fields that the templates print. Those that they test first are optional."""
        if ITEM not in path:
            return None  # each field is a value of its own
        fields = self._usages[path].fields
        needed = [name for name in fields if not self._usages[(*path, name)].is_optional]
        switches = [name for name in fields if name in SWITCH_NAMES]
        entry = {name: self.build((*path, name)) for name in (needed + switches or fields[:1])}
        return {name: value for name, value in entry.items() if value is not None} or None

    def _collection(self, path: KeyPath, declared: type | None) -> Json:
        usage, item = self._usages[path], self._usages[(*path, ITEM)]
        is_map = declared is dict or (declared is not list and KEY in usage.children)
        whole = self.numbers.fill(structure([*item.landings, *usage.landings], _name(path)))
        if isinstance(whole, dict if is_map else list) and self._fits_items(path, follow(whole, (ITEM,))):
            return whole
        items = [self.build((*path, ITEM)) for _ in range(2)]
        if None in items:
            return None
        return {f"example-{self.numbers.take()}": entry for entry in items} if is_map else items

    def _fits_items(self, path: KeyPath, first: Json) -> bool:
        item = self._usages[(*path, ITEM)]
        if not isinstance(first, dict):
            return not item.fields
        return How.YAML in item.hows or (bool(item.fields) and all(name in first for name in item.fields))

    def _structure(self, path: KeyPath, declared: type | None) -> Json:
        if entry := self.known_structure(path):
            whole = self.numbers.fill(entry)
            return whole[0] if path[-1] == ITEM and isinstance(whole, list) else whole
        is_a_name = any(landing.lower().endswith("name") for landing in self._usages[path].landings)
        if is_a_name or (declared not in (list, dict) and self.known_scalar(path)):
            return self._scalar(path, declared)
        keys = [f"{GUESS}{self.numbers.take()}" for _ in range(2)]
        if declared is list or (declared is None and self._usages[path].hows & {How.LIST, How.RANGE}):
            return keys
        return keys[0] if declared is str else dict.fromkeys(keys, "example")

    def _scalar(self, path: KeyPath, declared: type | None) -> Json:
        usage, entry = self._usages[path], self.known_scalar(path)
        if declared is bool or (declared is None and usage.hows == {How.TEST} and path[-1] != ITEM and not entry):
            return True
        in_text = any(landing.endswith(TEXT) for landing in usage.landings)
        if (in_text and path[-1] != ITEM) or How.LINES in usage.hows:
            whole = None if in_text else self.numbers.fill(structure(usage.landings, ""))
            return as_yaml(whole or {f"{GUESS}{self.numbers.take()}": "example" for _ in range(2)})
        if How.YAML in usage.hows and self.known_structure(path):
            return self._structure(path, None)
        if entry:
            sample = self.numbers.fill(entry)
            return str(sample) if isinstance(sample, int) and How.STRING in usage.hows else sample
        return 2 if declared in (int, float) or How.NUMBER in usage.hows else f"example-{self.numbers.take()}"


def _name(path: KeyPath) -> str:
    return ".".join(step for step in path if step != ITEM)
