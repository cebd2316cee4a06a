"""An update may keep an invalid value, so long as it leaves that value alone."""

from typing import NamedTuple

from lintkit.formats.schemas import LIST_TYPE, child, equal, field_schema, item_key, items_by_key
from lintkit.manifest.values import FieldPath, Json, JsonObject


class Pair(NamedTuple):
    """A value and its counterpart in the old object."""

    new: Json
    old: Json
    schema: JsonObject
    path: FieldPath


class Ratchet:
    def __init__(self, new: JsonObject, old: JsonObject, schema: JsonObject) -> None:
        self.root = Pair(new, old, schema, ())
        self.known: dict[FieldPath, bool] = {}
        self.keyed: dict[FieldPath, dict[str, Json]] = {}

    def excuses(self, path: FieldPath) -> bool:
        """Whether the deepest value on `path` that has a counterpart in the old object is unchanged."""
        pair, depth = self.root, 0
        while depth < len(path) and (inner := self._step(pair, path[depth])):
            pair, depth = inner, depth + 1
        # The root and its metadata hold what the server has added, which no schema declares, so they never match.
        if path[:depth] in ((), ("apiVersion",), ("kind",), ("metadata",)):
            return False
        if path[:depth] not in self.known:
            self.known[path[:depth]] = self._unchanged(pair)
        return self.known[path[:depth]]

    def _step(self, pair: Pair, step: str | int) -> Pair | None:
        new, old, schema, path = pair
        if isinstance(new, dict) and isinstance(old, dict) and step in new and step in old:
            field = field_schema(schema, str(step))
            return None if field is None else Pair(new[step], old[step], field, (*path, step))
        if isinstance(new, list) and isinstance(old, list) and isinstance(step, int):
            if path not in self.keyed:
                self.keyed[path] = items_by_key(schema, old)
            before = self.keyed[path].get(item_key(schema, new[step]))
            return None if before is None else Pair(new[step], before, child(schema, "items") or {}, (*path, step))
        return None

    def _unchanged(self, pair: Pair) -> bool:
        new, old, schema, _ = pair
        by_parts = isinstance(new, dict) or (isinstance(new, list) and schema.get(LIST_TYPE) == "map")
        if not by_parts or type(old) is not type(new) or len(old) != len(new):
            return equal(new, old)
        steps = (self._step(pair, step) for step in (new if isinstance(new, dict) else range(len(new))))
        return all(inner is not None and self._unchanged(inner) for inner in steps)
