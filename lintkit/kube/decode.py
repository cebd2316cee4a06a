"""Reads JSON into a built-in type as the server does, and notes each place where it does not fit.

The result has the right type everywhere, its defaults, no unknown field and no null. Whether an error is refused
depends on the client, and is decided in `decode_errors`.
"""

import base64
import re
from enum import Enum, auto
from typing import Any, NamedTuple

from lintkit.formats.quantity import parse_quantity
from lintkit.kube import defaults
from lintkit.kube.schema import Field, hashable
from lintkit.manifest.values import FieldPath, Json, JsonObject

Trail = tuple[Any, ...]  # (parent trail, step), so that no path is built until something is wrong

SERVER_VALIDATES_FIELDS = 25  # before it, clients check manifests against the OpenAPI document themselves

_BITS = {"int32": 31, "int64": 63, "IntOrString": 31}
_ZERO: JsonObject = {
    "string": "",
    "bytes": "",
    "bool": False,
    "int32": 0,
    "int64": 0,
    "Quantity": "0",
    "IntOrString": 0,
}
_BASE64 = r"[A-Za-z0-9+/]*={0,2}"
_DAY = r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d"
_TIMES = {"Time": _DAY + r"([.,]\d+)?(Z|[-+]\d\d:\d\d)", "MicroTime": _DAY + r"[.,]\d{6}(Z|[-+]\d\d:\d\d)"}


class ErrorKind(Enum):
    WRONG_TYPE = auto()
    UNKNOWN = auto()  # `field` is the struct that lacks it
    GATED = auto()  # dropped, because its feature gate is off
    NULL_ENTRY = auto()  # in a list or map, which is `field`
    MISSING = auto()  # required by the schema; noted only where clients check it
    REPEATED = auto()  # in a list, which is `field`
    KEYLESS = auto()  # a list entry without the field that identifies it


class DecodeError(NamedTuple):
    kind: ErrorKind
    path: FieldPath
    field: Field
    value: Json


class Decoded(NamedTuple):
    value: JsonObject
    errors: list[DecodeError]


def decode(manifest: JsonObject, root: Field) -> Decoded:
    """`value` shares nothing that is changed here with `manifest`, so the caller may go on changing it."""
    decoder = _Decoder()
    return Decoded(decoder.struct(manifest, root, ()), decoder.errors)


class _Decoder:
    def __init__(self) -> None:
        self.errors: list[DecodeError] = []

    def note(self, kind: ErrorKind, trail: Trail, field: Field, value: Json) -> None:
        steps = []
        while trail:
            trail, step = trail
            steps.append(step)
        self.errors.append(DecodeError(kind, tuple(reversed(steps)), field, value))

    def struct(self, written: JsonObject, owner: Field, trail: Trail) -> JsonObject:
        fields = owner.struct.fields
        result = {}
        for key, value in written.items():
            field = fields.get(key)
            if field is None:
                self.note(ErrorKind.UNKNOWN, (trail, key), owner, value)
                continue
            if type(value) is not field.plain:
                if value is None:
                    continue
                value = self.value(value, field, (trail, key))
            if value or (field.pointer and value is not None) or (value == "" and field.shape == "IntOrString"):
                result[key] = value
        self.complete(result, written, owner, trail)
        return result

    def complete(self, result: JsonObject, written: JsonObject, owner: Field, trail: Trail) -> None:
        struct = owner.struct
        for key in defaults.implied(struct):
            if key not in result:
                result[key] = _Decoder().struct({}, struct.fields[key], ())
        for step in defaults.steps(struct):
            step(result)
        for key in struct.gated:
            if result.pop(key, None) and written.get(key):
                self.note(ErrorKind.GATED, (trail, key), owner, None)
        if struct.minor < SERVER_VALIDATES_FIELDS:
            for key in struct.required:
                if written.get(key) is None:
                    self.note(ErrorKind.MISSING, (trail, key), owner, None)

    def value(self, value: Json, field: Field, trail: Trail) -> Json:
        """The decoded value; after a wrong type, what was plainly meant or else None."""
        shape = field.shape
        if shape == "struct":
            if isinstance(value, dict):
                return self.struct(value, field, trail)
        elif shape == "list":
            if isinstance(value, list):
                return self.entries(value, field, trail)
        elif shape == "map":
            if isinstance(value, dict):
                return self.values(value, field, trail)
        elif (read := _scalar(value, field)) is not None:
            return read
        self.note(ErrorKind.WRONG_TYPE, trail, field, value)
        return meant(value, field)

    def values(self, written: JsonObject, field: Field, trail: Trail) -> JsonObject:
        plain = field.entry.plain
        return {k: v if type(v) is plain else self.entry(v, field, (trail, k)) for k, v in written.items()}

    def entries(self, written: list[Json], field: Field, trail: Trail) -> list[Json]:
        plain = field.entry.plain
        if field.apply_keys or "set" in field.flags:
            self.check_keys(written, field, trail)
        return [v if type(v) is plain else self.entry(v, field, (trail, i)) for i, v in enumerate(written)]

    def entry(self, value: Json, container: Field, trail: Trail) -> Json:
        field = container.entry
        if value is None:
            self.note(ErrorKind.NULL_ENTRY, trail, container, None)
        elif (value := self.value(value, field, trail)) is not None:
            return value
        if field.shape == "struct":
            return _Decoder().struct({}, field, ())
        return [] if field.shape == "list" else _ZERO.get(field.shape, "")

    def check_keys(self, written: list[Json], field: Field, trail: Trail) -> None:
        seen = set()
        first, *others = field.apply_keys or ("",)
        for index, entry in enumerate(written):
            if not first:
                key = hashable(entry)
            elif not isinstance(entry, dict):
                continue
            else:
                key = entry.get(first)
                if not key:
                    self.note(ErrorKind.KEYLESS, (trail, index), field, entry)
                if others or type(key) is not str:
                    key = field.apply_key(entry)
                    key = key if others else key[0]
            if key in seen:
                self.note(ErrorKind.REPEATED, (trail, index), field, entry)
            seen.add(key)


def _scalar(value: Json, field: Field) -> Json:
    """None if it is not of the field's type."""
    shape = field.shape
    if shape == "Quantity":
        return None if parse_quantity(value) is None else str(value).strip()
    if isinstance(value, str):
        return value if shape in ("string", "IntOrString", "raw") or _is_formatted(value, shape) else None
    if shape in _BITS:
        is_whole = isinstance(value, int) and not isinstance(value, bool)
        return value if is_whole and -(1 << _BITS[shape]) <= value < 1 << _BITS[shape] else None
    return value if shape == "raw" else None


def _is_formatted(text: str, shape: str) -> bool:
    if shape == "bytes":
        text = text.replace("\n", "").replace("\r", "")
        return len(text) % 4 == 0 and bool(re.fullmatch(_BASE64, text))
    return shape in _TIMES and bool(re.fullmatch(_TIMES[shape], text, re.ASCII))


def meant(value: Json, field: Field) -> Json:
    """What a scalar of the wrong type plainly stands for, so that the rest of the object can still be checked."""
    if field.shape == "string" and isinstance(value, int | float):
        return str(value).lower()
    if field.shape in ("int32", "int64") and isinstance(value, str) and re.fullmatch(r"[0-9]{1,9}", value):
        return int(value)
    if overflows(value, field):
        half = 2 ** (int(field.shape.removeprefix("int")) - 1)
        return (value + half) % (2 * half) - half
    if field.shape == "bool" and value in ("true", "false"):
        return value == "true"
    return None


def overflows(value: Json, field: Field) -> bool:
    """For a value that does not fit its field. A patch or an apply takes such a number and wraps it round."""
    return type(value) is int and field.shape in ("int32", "int64")


def decoded_bytes(text: str) -> bytes:
    return base64.b64decode(text)
