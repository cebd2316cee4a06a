"""The result of server-side apply, which is how Helm 4 updates an object.

The manager owns what its last manifest named. The new manifest is laid over the live object, and what was owned but is
no longer named goes. Whatever nobody wrote, such as a default, stays for as long as its parent does.
"""

from lintkit.kube.decode import ErrorKind, decode
from lintkit.kube.schema import Field
from lintkit.kube.three_way import PatchError
from lintkit.manifest.values import Json, JsonObject

_KEEPS_UNDER_EMPTY = 22  # before it, a manager that wrote `{}` owned all that the server put inside
_FOLLOWS_ORDER = 29  # on 1.25 entries keep their stored order; when that ended is not known more closely


def apply(old: JsonObject, new: JsonObject, live: JsonObject, root: Field) -> JsonObject:
    return _mapping(old, new, live, root) or {}


def patch_errors(live: JsonObject, root: Field) -> list[PatchError]:
    """The server stores a list entry whose key is empty without that key, and then cannot read the list as a map."""
    keyless = (error for error in decode(live, root).errors if error.kind is ErrorKind.KEYLESS)
    return [
        PatchError("stored-keyless", error.path[:-1], error.field.apply_keys[0])
        for error in keyless
        if error.field.apply_key(error.value)[0] is None
        and "always" not in error.field.entry.struct.fields[error.field.apply_keys[0]].flags
    ]


def _value(old: Json, new: Json, live: Json, field: Field) -> Json:
    if not live or (old == {} and field.minor < _KEEPS_UNDER_EMPTY):
        return new
    if field.shape in ("struct", "map") and "atomic" not in field.flags and isinstance(new, dict | None):
        return _mapping(old if isinstance(old, dict) else {}, new or {}, live, field)
    if field.shape == "list" and isinstance(new, list | None):
        owned = old if isinstance(old, list) else []
        if field.apply_keys:
            return _keyed_list(owned, new or [], live, field)
        if "set" in field.flags:
            return _set(owned, new or [], live, field)
    return new


def _set(old: list[Json], new: list[Json], live: list[Json], field: Field) -> list[Json]:
    kept = [entry for entry in live if entry in new or entry not in old]
    first, then = (kept, new) if field.minor < _FOLLOWS_ORDER else (new, kept)
    return first + [entry for entry in then if entry not in first]


def _mapping(old: JsonObject, new: JsonObject, live: JsonObject, field: Field) -> JsonObject | None:
    result = {key: value for key, value in live.items() if key in new or not _owns(old, key, field)}
    for key, value in new.items():
        if child := field.child(key):
            result[key] = _value(old.get(key), value, live.get(key), child)
    return result or None  # a map that loses its last key goes too, even if the manifest says `{}`


def _owns(manifest: JsonObject, key: str, field: Field) -> bool:
    """An empty list that merges by entry names nothing, and so owns nothing."""
    child = field.child(key)
    merges = child is not None and (bool(child.apply_keys) or "set" in child.flags)
    return key in manifest and not (merges and manifest[key] == [])


def _keyed_list(old: list[Json], new: list[Json], live: list[Json], field: Field) -> list[Json]:
    owned = {field.apply_key(entry): entry for entry in old if isinstance(entry, dict)}
    stored = {field.apply_key(entry): entry for entry in live}
    result = []
    for entry in new:
        key = field.apply_key(entry) if isinstance(entry, dict) else None
        result.append(entry if key is None else _value(owned.get(key), entry, stored.pop(key, None), field.entry))
    if field.minor < _FOLLOWS_ORDER:
        places = {field.apply_key(entry): index for index, entry in enumerate(live)}
        result.sort(key=lambda entry: places.get(field.apply_key(entry), len(live)) if isinstance(entry, dict) else 0)
    for index, entry in enumerate(live):
        if (key := field.apply_key(entry)) in stored and key not in owned:
            result.insert(index, entry)
    return result
