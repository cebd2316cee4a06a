"""Values to try: those that the chart shows, or else ones of the shape that its templates and Kubernetes expect."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lintkit.explore import known
from lintkit.explore.documentation import Documentation
from lintkit.explore.outline import TEXT
from lintkit.explore.schema import Schema
from lintkit.explore.trees import ITEM, KEY, ValuePath, follow
from lintkit.explore.uses import How, Use
from lintkit.manifest.values import Json

# Begins the keys and items that stand in where nothing says what a map or list should hold.
GUESS = "exampleKey"

_AS_TEXT = {How.SCALAR, How.STRING, How.LINES}
_AS_COLLECTION = {How.YAML, How.RANGE, How.PAIRS, How.LIST, How.MAP}
_DEEPEST = 6
_WORD = re.compile(r"[\w./:-]+")


class _Usage(NamedTuple):
    hows: set[How]
    landings: list[str]
    constants: list[Json]
    children: list[str]


class Samples:
    def __init__(self, uses: Iterable[Use], documentation: Documentation) -> None:
        self.documentation, self.schema = documentation, Schema(documentation)
        self._usage: dict[ValuePath, _Usage] = defaultdict(lambda: _Usage(set(), [], [], []))
        self._found: dict[ValuePath, list[Json]] = {}
        self._numbers = known.Numbers()
        for use in uses:
            usage = self._usage[use.path]
            usage.hows.add(use.how)
            _add(usage.landings, [".".join(use.landing)] if use.landing and use.how is not How.TEST else [])
            _add(usage.constants, [use.constant] if use.how is How.COMPARED else [])
            for length, step in enumerate(use.path):
                _add(self._usage[use.path[:length]].children, [step])

    def of(self, path: ValuePath) -> list[Json]:
        """What the value may be set to, other than its default. The most ordinary comes first."""
        if path not in self._found:
            default = follow(self.documentation.defaults, path)
            self._found[path] = []
            is_free = not (self._is_inside_scalar(path) or self.documentation.is_users_own(path))
            if is_free and self.documentation.mentions(path):
                samples = (sample for sample in self._samples(path, default) if sample not in (None, default))
                _add(self._found[path], (sample for sample in samples if self.schema.takes(path, sample)))
        return self._found[path]

    def built(self, path: ValuePath) -> Json:
        """A value that the template prints, of the shape that its use suggests; or None."""
        return None if How.TEST in self._usage[path].hows else self._build(path, None)

    def emptied(self, path: ValuePath) -> list[Json]:
        """The empty value, if the templates test for it."""
        default = follow(self.documentation.defaults, path)
        is_tested = How.TEST in self._usage[path].hows
        return [type(default)()] if default and is_tested and isinstance(default, (str, list)) else []

    def _is_inside_scalar(self, path: ValuePath) -> bool:
        parents = (follow(self.documentation.defaults, path[:length]) for length in range(1, len(path)))
        return any(parent is not None and not isinstance(parent, dict) for parent in parents)

    def _samples(self, path: ValuePath, default: Json) -> Iterator[Json]:
        documentation, usage = self.documentation, self._usage[path]
        if isinstance(default, bool):
            yield not default
            return
        examples = documentation.examples(path)
        if choices := documentation.choices(path):
            yield from choices
        elif isinstance(default, dict) and default:
            yield from self._additions(path, default)
        elif isinstance(default, list) and default:
            yield from (known.doubled(default), *examples, *self._variants(path, default))
        else:
            yield from map(known.doubled, examples)
            yield from _around(usage.constants, default)
            is_described = bool(examples and usage.children) or any(usage.constants)
            if not default and default != 0 and not is_described:
                built = self._build(path, documentation.type_of(path))
                yield from [built] if not examples or (type(built) is type(examples[0]) and not is_guess(built)) else []
            if not usage.constants:
                yield from self._variants(path, default or next(iter(examples), None))

    def _additions(self, path: ValuePath, default: Json) -> Iterator[Json]:
        """More entries for a map that has some. Only one whose keys are free takes any."""
        usage = self._usage[path]
        if usage.hows & _AS_COLLECTION:
            entry = known.structure(self._places(path))
            if entry.get("repeats") and isinstance(entry["sample"], dict):
                yield self._numbers.fill(entry)
            elif ITEM in usage.children:
                yield from self.documentation.examples(path)

    def _variants(self, path: ValuePath, value: Json) -> Iterator[Json]:
        """The unusual strings that the field takes, such as a wildcard host."""
        if isinstance(value, list) and value:
            yield from ([variant] for variant in self._variants((*path, ITEM), value[0]))
        elif isinstance(value, dict):
            for key, inner in value.items():
                yield from (value | {key: variant} for variant in self._variants((*path, key), inner))
        elif self._usage[path].hows & _AS_TEXT and self.documentation.type_of(path) in (str, None):
            yield from known.scalar(self._places(path)).get("also", ())

    def _places(self, path: ValuePath) -> list[str]:
        return [*self._usage[path].landings, ".".join(step for step in path if step != ITEM)]

    def _build(self, path: ValuePath, declared: type | None) -> Json:
        """None if nothing tells what the value should be."""
        hows, _, constants, children = self._usage[path]
        if len(path) > _DEEPEST:
            return None
        if declared is str and hows & _AS_TEXT:
            return self._scalar(path, declared)
        if ITEM in children or KEY in children:
            return self._collection(path, declared)
        if children and How.YAML not in hows:
            return self._fields(path)
        if constants:
            return next(filter(None, constants), None)
        is_text = hows & {How.STRING, How.LINES} or (How.SCALAR in hows and declared is not list)
        if is_text and path[-1] == ITEM and not known.structure(self._places(path)):
            return self._scalar(path, declared)
        if hows & _AS_COLLECTION or (declared in (list, dict) and not is_text):
            return self._structure(path, declared)
        return self._scalar(path, declared)

    def _fields(self, path: ValuePath) -> Json:
        """An entry with the fields that the templates print. Those that they test first are optional."""
        usage = self._usage
        needed = [name for name in usage[path].children if How.TEST not in usage[(*path, name)].hows]
        switches = [name for name in usage[path].children if name in ("enabled", "create")]
        if ITEM not in path:
            return None  # each field is a value of its own
        entry = {name: self._build((*path, name), None) for name in (needed + switches or usage[path].children[:1])}
        return {name: value for name, value in entry.items() if value is not None} or None

    def _collection(self, path: ValuePath, declared: type | None) -> Json:
        usage, item = self._usage[path], self._usage[(*path, ITEM)]
        is_map = declared is dict or (declared is not list and KEY in usage.children)
        entry = known.structure([*item.landings, *self._places(path)])
        whole = self._numbers.fill(entry)
        if isinstance(whole, dict if is_map else list):
            first = follow(whole, (ITEM,))
            if isinstance(first, dict) == bool(item.children or How.YAML in item.hows) and (
                How.YAML in item.hows or all(name in first for name in item.children)
            ):
                return whole
        items = [self._build((*path, ITEM), None) for _ in range(2)]
        if None in items:
            return None
        return {f"example-{self._numbers.take()}": entry for entry in items} if is_map else items

    def _structure(self, path: ValuePath, declared: type | None) -> Json:
        hows = self._usage[path].hows
        if entry := known.structure(self._places(path)):
            whole = self._numbers.fill(entry)
            return whole[0] if path[-1] == ITEM and isinstance(whole, list) else whole
        if declared not in (list, dict) and known.scalar(self._places(path)):
            return self._scalar(path, declared)
        keys = [f"{GUESS}{self._numbers.take()}" for _ in range(2)]
        if declared is list or (declared is None and hows & {How.LIST, How.RANGE}):
            return keys
        return keys[0] if declared is str else dict.fromkeys(keys, "example")

    def _scalar(self, path: ValuePath, declared: type | None) -> Json:
        usage, places = self._usage[path], self._places(path)
        if declared is bool or (declared is None and usage.hows == {How.TEST}):
            return True
        in_text = any(landing.endswith(TEXT) for landing in usage.landings)
        if in_text or (How.LINES in usage.hows):
            whole = None if in_text else self._numbers.fill(known.structure(places))
            return known.as_yaml(whole or {f"{GUESS}{self._numbers.take()}": "example" for _ in range(2)})
        if How.YAML in usage.hows and known.structure(places):
            return self._structure(path, None)
        if entry := known.scalar(places):
            sample = self._numbers.fill(entry)
            return str(sample) if isinstance(sample, int) and How.STRING in usage.hows else sample
        return 2 if declared in (int, float) or How.NUMBER in usage.hows else f"example-{self._numbers.take()}"


def is_guess(value: Json) -> bool:
    return GUESS in json.dumps(value)


def _around(constants: list[Json], default: Json) -> Iterator[Json]:
    """The constants that the value is compared with, and for a number the next one up."""
    for constant in constants:
        if type(constant) is int and not isinstance(default, str):
            yield from (constant + 1, constant)
        elif isinstance(default, type(constant) | None) and _WORD.fullmatch(str(constant)):
            yield constant


def _add(items: list[Json], more: Iterable[Json]) -> None:
    for item in more:
        if item not in items:
            items.append(item)
