"""What each client makes of the stored object, its last manifest and its new one."""

from decimal import Decimal

from lintkit.formats.schemas import LIST_TYPE, MAP_TYPE, child, equal, field_schema, item_key, items_by_key
from lintkit.manifest.values import Json, JsonObject, dig

_GONE = object()  # an emptied set or map list, and a map that held nothing else


def two_way(live: Json, old: Json, new: Json) -> Json:
    """Helm 3 with a kind that it has no strategy for: it sends only what differs between the two manifests."""
    return _patched(live, old, new, skip_unchanged=True)


def three_way(live: Json, old: Json, new: Json) -> Json:
    """A merge patch that also puts back what the stored object has lost."""
    return _patched(live, old, new, skip_unchanged=False)


def _patched(live: Json, old: Json, new: Json, skip_unchanged: bool) -> Json:
    if not isinstance(new, dict):
        return new
    before = old if isinstance(old, dict) else {}
    merged = {k: v for k, v in live.items() if k in new or k not in before} if isinstance(live, dict) else {}
    for key, value in new.items():
        if key in before and (skip_unchanged or value is None) and equal(before[key], value):
            continue
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = _patched(merged.get(key), before.get(key), value, skip_unchanged)
    return merged


def rounded(value: Json, live: Json) -> Json:
    """A custom resource's merge patch is worked out in floats, which lose the last digits of a huge integer."""
    if value == live:
        return value
    if isinstance(value, list):
        return [rounded(item, None) for item in value]
    if isinstance(value, dict):
        return {key: rounded(item, dig(live, key)) for key, item in value.items()}
    if type(value) is int and 2**53 < abs(value) < 2**63:
        whole = int(Decimal(repr(float(value))))  # Go writes the fewest digits that name the float, then zeros
        return whole if abs(whole) < 2**63 else float(value)
    return value


def applied(live: JsonObject, old: Json, new: Json, schema: JsonObject) -> JsonObject:
    """Server-side apply by the only manager. Nulls stay, and the items of a map list keep their stored defaults."""
    merged = _applied(live, old, new, schema)
    return merged if isinstance(merged, dict) else {}


def _applied(live: Json, old: Json, new: Json, schema: JsonObject) -> Json:
    if isinstance(new, list) and schema.get(LIST_TYPE) in ("set", "map"):
        if not new and old and live:
            return _GONE
        stored, before, item = items_by_key(schema, live), items_by_key(schema, old), child(schema, "items") or {}
        keys = [item_key(schema, each) for each in new]
        return [
            applied(stored[k], before.get(k), each, item) if k in stored else each
            for k, each in zip(keys, new, strict=True)
        ]
    if not isinstance(new, dict | None) or not isinstance(live, dict) or schema.get(MAP_TYPE) == "atomic":
        return new
    before = old if isinstance(old, dict) else {}
    merged = {key: value for key, value in live.items() if key not in before}
    for key, value in (new or {}).items():
        merged[key] = _applied(live.get(key), before.get(key), value, field_schema(schema, key) or {})
    merged = {key: value for key, value in merged.items() if value is not _GONE}
    if merged:
        return merged
    if new:
        return _GONE
    # A map that loses its last entry is left as a null, even where the manifest says {}.
    return None if live else new
