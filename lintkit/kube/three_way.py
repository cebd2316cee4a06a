"""The result of a three-way strategic merge patch, which is how Helm 3 and `kubectl apply` update an object.

The client sends what the new manifest changes in the live object, and deletes what only the old manifest had. No patch
is built here: `_Sides` carries the values that decide each edit together with the value that it is applied to.
"""

from collections import Counter
from typing import NamedTuple

from lintkit.kube import schema
from lintkit.kube.schema import Field, hashable
from lintkit.manifest.values import FieldPath, Json, Mapping, dig

HELM_KNOWS = 34  # Helm 3 takes merge keys from the Go types that it was built with, not from the server
_STABLE_SORT = 12  # the client sorts by key; in a longer list, entries that share one may come out in any order


class Obstacle(NamedTuple):
    """Why no patch can be built or applied."""

    reason: str  # "keyless", "order" or "unknown"
    path: FieldPath
    key: str = ""
    certain: bool = True


class Patched(NamedTuple):
    value: Mapping
    obstacles: list[Obstacle]
    tangled: list[FieldPath]  # lists in which entries share a merge key


class _Sides(NamedTuple):
    old: Json
    new: Json
    seen: Json  # the live value that the client compares `new` with
    target: Json  # the live value that the server edits: the same one, unless entries share a key

    def at(self, key: str) -> "_Sides":
        return _Sides(*(dig(side, key) for side in self))


def patch(old: Mapping, new: Mapping, live: Mapping, root: Field) -> Patched:
    merger = _Merger()
    return Patched(merger.mapping(_Sides(old, new, live, live), root, ()), merger.obstacles, merger.tangled)


def without_nulls(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


class _Merger:
    def __init__(self) -> None:
        self.obstacles: list[Obstacle] = []
        self.tangled: list[FieldPath] = []

    def mapping(self, sides: _Sides, field: Field, path: FieldPath) -> Mapping:
        old, new, seen, target = (side if isinstance(side, dict) else {} for side in sides)
        only_named = "retainKeys" in field.flags and any(value is not None for value in new.values())
        result = {key: value for key, value in target.items() if key in new or not (only_named or key in old)}
        for key, value in new.items():
            child = field.child(key)
            if value is None:
                result.pop(key, None)
            elif child is None and field.shape == "struct":
                self.check_unknown(old.get(key), value, field, (*path, key))
            elif isinstance(value, dict | list) and child:
                result[key] = self.container(sides.at(key), child, (*path, key))
            elif value != seen.get(key):
                result[key] = value
        return result

    def container(self, sides: _Sides, field: Field, path: FieldPath) -> Json:
        old, new, seen, target = sides
        if field.shape == "list" and "merge" in field.flags and isinstance(new, list):
            if field.patch_key:
                return self.keyed_list(
                    _Sides(old if isinstance(old, list) else [], new, seen or [], target or []), field, path
                )
            kept = [
                entry for entry in target or () if entry not in new and not (isinstance(old, list) and entry in old)
            ]
            return [*{hashable(entry): entry for entry in new}.values(), *kept]
        if field.shape in ("struct", "map") and isinstance(new, dict) and "replace" not in field.flags:
            return self.mapping(sides, field, path) if target is not None or old else without_nulls(new)
        if new == seen:
            return target
        return new if target is not None else without_nulls(new)

    def check_unknown(self, old: Json, new: Json, owner: Field, path: FieldPath) -> None:
        """The server would drop the field, but the client cannot work out how to patch a map or list in it."""
        if isinstance(new, dict | list) and type(old) is type(new) and old != new:
            known = schema.struct(owner.type_name, HELM_KNOWS).fields
            if known and str(path[-1]).lower() not in map(str.lower, known):
                self.obstacles.append(Obstacle("unknown", path))

    def keyed_list(self, sides: _Sides, field: Field, path: FieldPath) -> list[Json]:
        old, new, seen, target = sides
        key = field.patch_key
        written_keyless = any(not isinstance(entry, dict) or key not in entry for entry in (*old, *new))
        stored_keyless = "always" not in field.entry.struct.fields[key].flags and any(key not in e for e in seen)
        if stored_keyless or (written_keyless and (old or seen)):
            self.obstacles.append(Obstacle("keyless", path, key))
            return list(new)
        if not target:
            return list(without_nulls(new))
        groups = _Sides(*(_by_key(side, key) for side in sides))
        if any(len(by_key) < len(side) for by_key, side in zip(groups, sides, strict=True)):
            self.tangled.append(path)
            return self.tangled_list(sides, groups, field, path)
        result = []
        for index, (name, (entry,)) in enumerate(groups.new.items()):
            if name in groups.target:
                entry_sides = _Sides(*(dig(by_key.get(name), 0) for by_key in groups))
                entry = self.mapping(entry_sides, field.entry, (*path, index))
            result.append(entry)
        return result + [e for name, (e,) in groups.target.items() if name not in groups.new and name not in groups.old]

    def tangled_list(self, sides: _Sides, groups: _Sides, field: Field, path: FieldPath) -> list[Json]:
        """Entries that share a key are compared last with last, but every edit lands on the first of them."""
        key = field.patch_key
        order = [hashable(entry[key]) for entry in sides.new]
        deleted = {name for name, entries in groups.old.items() if len(entries) > len(groups.new.get(name, ()))}
        result = {name: list(entries) for name, entries in groups.target.items() if name not in deleted}
        sent: list[Json] = []
        deletes = bool(deleted)
        for name, entries in groups.new.items():
            trims = [_Sides(o, n, n, None) for o, n in _pairs(groups.old.get(name, []), entries) if _trims(o, n, field)]
            edits = [
                _Sides(None, n, s, None) for s, n in _pairs(groups.seen.get(name, []), entries) if _edits(s, n, field)
            ]
            deletes = deletes or bool(trims)
            sent += [name] * len(edits)
            # An edit to a key that is being deleted is swallowed by the deletion.
            for edit in trims + edits if trims or name not in deleted else ():
                first = result.setdefault(name, [{key: entries[0][key]}])
                first[0] = self.mapping(edit._replace(target=first[0]), field.entry, (*path, order.index(name)))
        live_order = [hashable(entry.get(key)) for entry in sides.seen]
        remaining = iter(order)
        # Alongside deletions the client folds the edits of one key into one, and then they are always in order.
        if not deletes and not all(name in remaining for name in sent):
            certain = len(order) <= _STABLE_SORT or order == live_order or max(Counter(live_order).values()) == 1
            self.obstacles.append(Obstacle("order", path, key, certain))
        if not sent and not deletes and order == live_order:
            return list(sides.target)
        return [entry for name in dict.fromkeys([*order, *result]) for entry in result.get(name, ())]


def _by_key(entries: list[Mapping], key: str) -> dict[Json, list[Mapping]]:
    groups: dict[Json, list[Mapping]] = {}
    for entry in entries:
        groups.setdefault(hashable(entry.get(key)), []).append(entry)
    return groups


def _pairs(others: list[Mapping], entries: list[Mapping]) -> list[tuple[Mapping | None, Mapping]]:
    """Each of `entries`, from the last, with its counterpart if it has one."""
    return [(others[-n] if n <= len(others) else None, entries[-n]) for n in range(1, len(entries) + 1)]


def _trims(old: Mapping | None, new: Mapping, field: Field) -> bool:
    return old is not None and _Merger().mapping(_Sides(old, new, new, old), field.entry, ()) != without_nulls(old)


def _edits(seen: Mapping | None, new: Mapping, field: Field) -> bool:
    if seen is None or new != without_nulls(new):
        return True
    return _Merger().mapping(_Sides(None, new, seen, seen), field.entry, ()) != seen
