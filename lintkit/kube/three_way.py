"""The result of a three-way strategic merge patch, which is how Helm 3 and `kubectl apply` update an object.

The client sends what the new manifest changes in the live object, and deletes what only the old manifest had. No patch
is built here: `_Sides` carries the values that decide each edit together with the value that it is applied to.
"""

from collections import Counter
from typing import NamedTuple

from lintkit.kube import schema
from lintkit.kube.schema import Field, hashable
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig

HELM_KNOWS = 34  # Helm 3 takes merge keys from the Go types that it was built with, not from the server
_DISCARDS_NULLS = 24  # before it, a null that deletes nothing stayed in the object
_STABLE_SORT = 12  # the client sorts by key; in a longer list, entries that share one may come out in any order


# Lists in which entries share a merge key, and whether the result for each is certain.
Tangled = dict[FieldPath, bool]


class PatchError(NamedTuple):
    """Why no patch can be built or applied."""

    reason: str  # worded in merge_traps.py
    path: FieldPath
    key: str = ""
    certain: bool = True


class Patched(NamedTuple):
    value: JsonObject
    patch_errors: list[PatchError]
    tangled: Tangled


class _Sides(NamedTuple):
    old: Json
    new: Json
    seen: Json  # the live value that the client compares `new` with
    target: Json  # the live value that the server edits: the same one, unless entries share a key

    def at(self, key: str) -> "_Sides":
        return _Sides(*(dig(side, key) for side in self))


def patch(old: JsonObject, new: JsonObject, live: JsonObject, root: Field) -> Patched:
    merger = _Merger()
    return Patched(merger.mapping(_Sides(old, new, live, live), root, ()), merger.patch_errors, merger.tangled)


def without_nulls(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


class _Merger:
    def __init__(self) -> None:
        self.patch_errors: list[PatchError] = []
        self.tangled: Tangled = {}

    def mapping(self, sides: _Sides, field: Field, path: FieldPath) -> JsonObject:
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
                if key in target or value != seen.get(key):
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
            if target is not None or seen:
                return self.mapping(sides, field, path)
            if field.minor < _DISCARDS_NULLS and field.shape == "map" and isinstance(old, dict):
                return dict.fromkeys(old) | new  # a key removed from stringData is stored as empty
            return without_nulls(new)
        if new == seen:
            return target
        return new if target is not None else without_nulls(new)

    def check_unknown(self, old: Json, new: Json, owner: Field, path: FieldPath) -> None:
        """The server would drop the field, but the client cannot work out how to patch a map or list in it."""
        has_go_type = not owner.type_name.startswith("apiregistration/")  # without one, the patch needs no merge keys
        if has_go_type and isinstance(new, dict | list) and type(old) is type(new) and old != new:
            known = schema.struct(owner.type_name, HELM_KNOWS).fields
            if known and str(path[-1]).lower() not in map(str.lower, known):
                self.patch_errors.append(PatchError("unknown", path))

    def keyed_list(self, sides: _Sides, field: Field, path: FieldPath) -> list[Json]:
        old, new, seen, target = sides
        key = field.patch_key
        written_keyless = any(not isinstance(entry, dict) or key not in entry for entry in (*old, *new))
        stored_keyless = "always" not in field.entry.struct.fields[key].flags and any(key not in e for e in seen)
        if stored_keyless or (written_keyless and (old or seen)):
            self.patch_errors.append(PatchError("keyless", path, key))
            return list(new)
        if not target:
            return list(without_nulls(new))
        groups = _Sides(*(_by_key(side, key) for side in sides))
        if any(len(by_key) < len(side) for by_key, side in zip(groups, sides, strict=True)):
            self.tangled[path] = max(map(len, sides)) <= _STABLE_SORT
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
        order, live_order = ([hashable(entry.get(key)) for entry in side] for side in (sides.new, sides.seen))
        deleted = {name for name, entries in groups.old.items() if len(entries) > len(groups.new.get(name, ()))}
        result = {name: list(entries) for name, entries in groups.target.items() if name not in deleted}
        trimmed: list[Json] = []  # the key of each entry that loses a field
        edited: list[Json] = []  # and of each that is added or changed
        for name, entries in groups.new.items():
            olds, seens = groups.old.get(name, []), groups.seen.get(name, [])
            trims = [_Sides(old, new, new, None) for old, new in _pairs(olds, entries) if _trims(old, new, field)]
            edits = [_Sides(None, new, seen, None) for seen, new in _pairs(seens, entries) if _edits(seen, new, field)]
            trimmed += [name] * len(trims)
            edited += [name] * len(edits)
            # Edits travel inside the key's first trim; failing that, inside its deletion, which swallows them.
            if trims or name not in deleted:
                for edit in trims[:1] + edits + trims[1:]:
                    first = result.setdefault(name, [{key: entries[0][key]}])
                    first[0] = self.mapping(edit._replace(target=first[0]), field.entry, (*path, order.index(name)))
        counts = Counter(trimmed) | Counter(set(edited))
        together = [name for name in groups.new for _ in range(counts[name])]
        if not (_in_order(edited, order) and _in_order(together, order)):
            certain = self.tangled[path] or order == live_order or len(groups.seen) == len(live_order)
            self.patch_errors.append(PatchError("order", path, key, certain))
        if not (edited or trimmed or deleted) and order == live_order:
            return list(sides.target)
        return [entry for name in dict.fromkeys([*order, *result]) for entry in result.get(name, ())]


def _in_order(sent: list[Json], order: list[Json]) -> bool:
    """A patch groups its entries by key, and is refused if they do not occur in that order in the manifest."""
    remaining = iter(order)
    return all(name in remaining for name in sent)


def _by_key(entries: list[JsonObject], key: str) -> dict[Json, list[JsonObject]]:
    groups: dict[Json, list[JsonObject]] = {}
    for entry in entries:
        groups.setdefault(hashable(entry.get(key)), []).append(entry)
    return groups


def _pairs(others: list[JsonObject], entries: list[JsonObject]) -> list[tuple[JsonObject | None, JsonObject]]:
    """Each of `entries`, from the last, with its counterpart if it has one."""
    return [(others[-n] if n <= len(others) else None, entries[-n]) for n in range(1, len(entries) + 1)]


def _trims(old: JsonObject | None, new: JsonObject, field: Field) -> bool:
    return old is not None and _Merger().mapping(_Sides(old, new, new, old), field.entry, ()) != without_nulls(old)


def _edits(seen: JsonObject | None, new: JsonObject, field: Field) -> bool:
    if seen is None or new != without_nulls(new):
        return True
    return _Merger().mapping(_Sides(None, new, seen, seen), field.entry, ()) != seen
