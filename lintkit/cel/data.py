"""A resource's values as a rule sees them."""

import base64
from datetime import datetime, timedelta

from lintkit.cel.types import Shape, Type, escape
from lintkit.formats.errors import UndecidedError
from lintkit.formats.schemas import LIST_TYPE, MAP_KEYS, json_type
from lintkit.formats.times import duration_nanoseconds, utc_text
from lintkit.manifest.values import Json

_JSON_TYPES = {"object": "object", "map": "object", "list": "array", "bool": "boolean", "int": "integer"}


def to_data(value: Json, shape: Shape | None) -> Json:
    """Property names are escaped, null fields are absent, and times are texts that equal times share."""
    kind = shape.kind if shape else ""
    if value is None or shape is None or kind in ("", "dyn"):
        return _carried(value)
    if kind == "double" and type(value) in (int, float):
        return float(value)
    if json_type(value) != _JSON_TYPES.get(kind, "string") or kind == "double":
        raise UndecidedError("a value does not have the type that the schema gives it")
    if kind == "object":
        fields = ((name, inner, shape.properties.get(name)) for name, inner in value.items() if inner is not None)
        return {(known and escape(name)) or name: to_data(inner, known) for name, inner, known in fields}
    if kind == "map":
        return {_carried(key): to_data(inner, shape.element) for key, inner in value.items()}
    if kind == "list":
        return [to_data(item, shape.element) for item in value]
    return _parsed(value, kind) if kind in ("bytes", "duration", "timestamp") else _carried(value)


def _carried(value: Json) -> Json:
    if (isinstance(value, str) and "\0" in value) or (isinstance(value, int) and abs(value) > 2**63):
        raise UndecidedError("a value holds a NUL character or too large a number")
    return value


def _parsed(text: str, kind: str) -> Json:
    try:
        if kind == "bytes":
            return base64.b64decode(text, altchars=b"-_", validate=True)
        if kind == "timestamp":
            return utc_text(text)
        if (nanoseconds := duration_nanoseconds(text)) is not None:
            return f"{nanoseconds}ns"
    except (ValueError, OverflowError):
        pass
    raise UndecidedError(f"a value cannot be read as {kind}")


def from_python(value: Json) -> Json:
    """A function's result, in the form that the data has."""
    if isinstance(value, list):
        return [from_python(item) for item in value]
    if isinstance(value, timedelta):
        return f"{value // timedelta(microseconds=1)}us"
    return value.isoformat() if isinstance(value, datetime) else value


def alike(type: Type, a: Json, b: Json) -> bool:
    return bool(_canonical(type, a) == _canonical(type, b))


def _canonical(type: Type | None, value: Json) -> Json:
    if type is None or not isinstance(value, dict | list):
        return value
    if isinstance(value, list):
        items = [_canonical(type.params[0] if type.params else None, item) for item in value]
        keyed = type.shape and type.shape.schema.get(LIST_TYPE) in ("set", "map")
        return sorted(items, key=repr) if keyed else items
    fields = type.shape.fields if type.shape else {}
    inner = type.params[-1] if type.params else None
    return {key: _canonical(fields[key].type if key in fields else inner, value[key]) for key in sorted(value)}


def merged(type: Type, a: list[Json], b: list[Json]) -> list[Json]:
    """`a + b` where `a` is a set or a map list: an item of `b` takes the place of one with the same key."""
    keys = [escape(key) or key for key in (type.shape.schema.get(MAP_KEYS, ()) if type.shape else ())]
    return list({repr([item.get(key) for key in keys] if keys else item): item for item in (*a, *b)}.values())
