"""Makes up a value where the chart shows none, of the shape that its templates and Kubernetes expect."""

import json

from lintkit.explore import known
from lintkit.explore.trees import follow
from lintkit.explore.usage import AS_COLLECTION, AS_TEXT, Usages
from lintkit.manifest.values import Json, JsonObject
from lintkit.report.saved_triggers import as_yaml
from lintkit.template.conditions.outline import TEXT
from lintkit.template.conditions.symbols import ITEM, KEY
from lintkit.template.conditions.uses import How
from lintkit.template.library import KeyPath

# Begins the keys and items that stand in where nothing says what a map or list should hold.
GUESS = "exampleKey"
_DEEPEST = 6


def is_guess(value: Json) -> bool:
    return GUESS in json.dumps(value)


class Builder:
    def __init__(self, usages: Usages) -> None:
        self._usages = usages
        self.numbers = known.Numbers()

    def known_structure(self, path: KeyPath) -> JsonObject:
        return known.structure(self._usages[path].landings, _name(path))

    def known_scalar(self, path: KeyPath) -> JsonObject:
        return known.scalar(self._usages[path].landings, _name(path), ITEM in path and path[-1] in (ITEM, "value"))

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
        is_text = hows & {How.STRING, How.LINES} or (How.SCALAR in hows and declared is not list)
        return path[-1] != ITEM and bool(hows & AS_COLLECTION or (declared in (list, dict) and not is_text))

    def _entry(self, path: KeyPath) -> Json:
        """An entry with the fields that the templates print. Those that they test first are optional."""
        if ITEM not in path:
            return None  # each field is a value of its own
        fields = self._usages[path].fields
        needed = [name for name in fields if How.TEST not in self._usages[(*path, name)].hows]
        switches = [name for name in fields if name in ("enabled", "create")]
        entry = {name: self.build((*path, name)) for name in (needed + switches or fields[:1])}
        return {name: value for name, value in entry.items() if value is not None} or None

    def _collection(self, path: KeyPath, declared: type | None) -> Json:
        usage, item = self._usages[path], self._usages[(*path, ITEM)]
        is_map = declared is dict or (declared is not list and KEY in usage.children)
        whole = self.numbers.fill(known.structure([*item.landings, *usage.landings], _name(path)))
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
        if in_text or How.LINES in usage.hows:
            whole = None if in_text else self.numbers.fill(known.structure(usage.landings, ""))
            return as_yaml(whole or {f"{GUESS}{self.numbers.take()}": "example" for _ in range(2)})
        if How.YAML in usage.hows and self.known_structure(path):
            return self._structure(path, None)
        if entry:
            sample = self.numbers.fill(entry)
            return str(sample) if isinstance(sample, int) and How.STRING in usage.hows else sample
        return 2 if declared in (int, float) or How.NUMBER in usage.hows else f"example-{self.numbers.take()}"


def _name(path: KeyPath) -> str:
    return ".".join(step for step in path if step != ITEM)
