"""Reads a definition, or metadata, into the server's types: nulls, zero values and unknown fields fall away."""

import pickle
import re
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from lintkit.catalog import table
from lintkit.crd import validator
from lintkit.formats.schemas import SCALAR_TYPES, Plain, has, identity, json_type, marked
from lintkit.kube.refusals import DUPLICATE_KEY, MISSING_FIELD, UNKNOWN_FIELD, WRONG_TYPE
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, show
from lintkit.rule import Rule

# A schema as the key of a cache.


class SchemaKey:
    """Two are the same when they are written alike."""

    def __init__(self, schema: JsonObject) -> None:
        self.schema = schema
        self.text = pickle.dumps(schema)  # never loaded; several times quicker than JSON

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SchemaKey) and self.text == other.text


class DecodedKey:
    """Schemas that are written alike decode to one object, so identity is enough, and costs nothing."""

    def __init__(self, schema: JsonObject) -> None:
        self.schema = schema

    def __hash__(self) -> int:
        return id(self.schema)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DecodedKey) and self.schema is other.schema


UndecodedKind = Literal["type", "unknown", "unknown-null", "required", "null-entry", "repeat", "ignored"]

_PLAIN: dict[str, type] = {"string": str, "boolean": bool}
_BITS = {"integer": 63, "int32": 31}
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_APPLY_KEYS = {"x-kubernetes-validations": "rule", "ownerReferences": "uid", "conditions": "type", "finalizers": None}
_LAST_WITH_CLUSTER_NAME = 24
_MANY_FIELDS = 3
ALL_FIELDS = 1000  # as a minor version: a server that knows every field


class Undecoded(NamedTuple):
    """Something that does not fit the type. Whether it is refused depends on the client."""

    kind: UndecodedKind
    problem: Problem


class _DeclaredField(NamedTuple):
    type: str
    required: bool
    keeps_zero: bool
    kept: bool


def decode(value: Json, type: str, minor: int, path: FieldPath = ()) -> tuple[JsonObject, list[Undecoded]]:
    decoder = _DefinitionDecoder(minor)
    return decoder.read(value, type, path) or {}, decoder.errors


def judge(errors: list[Undecoded], client: Client, minor: int) -> list[Problem]:
    """What this client, or the server behind it, makes of each."""
    own_check = not has("server_validation", minor)
    strict = client is Client.SERVER_SIDE or (client is Client.KUBECTL and not own_check)
    refused = {
        "type": True,
        "unknown": own_check or strict,
        "unknown-null": strict,
        "required": own_check,
        "null-entry": own_check,
        "repeat": client is Client.SERVER_SIDE,
        "ignored": False,
    }
    shown = (m for m in errors if refused[m.kind] or m.kind in ("unknown", "ignored"))
    return [problem if refused[kind] else problem._replace(severity="warning") for kind, problem in shown]


@cache
def _fields(type: str, minor: int) -> dict[str, _DeclaredField]:
    found = {}
    for name, text in table("crd/fields.yaml")[type].items():
        written, *since = text.split()
        if not since or minor >= int(since[0]):
            keeps_zero = "*" in written or written.lstrip("!")[0].isupper()
            found[name] = _DeclaredField(
                written.lstrip("!*"), "!" in written, keeps_zero, not since or minor >= int(since[-1])
            )
    if type == "Metadata" and minor <= _LAST_WITH_CLUSTER_NAME:
        found["clusterName"] = _DeclaredField("string", False, False, False)
    return found


@lru_cache(256)
def _root_schema(written: SchemaKey, minor: int) -> tuple[JsonObject, list[Undecoded]]:
    """Equal schemas decode to one object, so that later work on it is done once for all versions and both releases."""
    return decode(written.schema, "Schema", minor)


@lru_cache(4096)
def _properties(written: DecodedKey, minor: int, hidden: bool) -> tuple[JsonObject, list[Undecoded]]:
    """The reader makes one object of a large part that several schemas have."""
    decoder = _DefinitionDecoder(minor)
    decoder.hidden = hidden
    return decoder.each_property(written.schema, ()), decoder.errors


class _DefinitionDecoder:
    def __init__(self, minor: int) -> None:
        self.minor = minor
        self.errors: list[Undecoded] = []
        self.hidden = False  # under `items` or `additionalProperties`, where only the server's JSON reader looks

    def note(self, kind: UndecodedKind, rule: Rule, path: FieldPath, message: str, help: str) -> None:
        if self.hidden and kind == "unknown":
            kind = "ignored"
        if not self.hidden or kind in ("type", "ignored"):
            self.errors.append(Undecoded(kind, Problem(rule, path, message, help)))

    def wrong(self, value: Json, path: FieldPath, *wanted: str) -> None:
        self.note("type", WRONG_TYPE, path, *validator.wrong_type(value, *wanted))

    def read(self, value: Json, type: str, path: FieldPath) -> Json:
        """None for a null, and for what cannot be read."""
        if value is None or type == "any":
            return value
        if type == "Schema" and isinstance(value, dict):
            return self.schema(value, path)
        if type[0].islower():
            return self.scalar(value, type, path)
        if type.startswith("SchemaOr"):
            return self.either(value, type, path)
        if json_type(value) != (wanted := "array" if type[0] == "[" else "object"):
            self.wrong(value, path, wanted)
            return None
        if type[0] == "[":
            return self.items(value, type[1:-1], path)
        if type[0] == "{":
            return {key: self.entry(inner, type[1:-1], (*path, key)) for key, inner in value.items()}
        if type == "RootSchema":
            schema, errors = _root_schema(SchemaKey(value), self.minor)
            self.errors += (Undecoded(kind, p._replace(path=(*path, *p.path))) for kind, p in errors)
            return schema
        return self.struct(value, type, path)

    def schema(self, value: JsonObject, path: FieldPath) -> JsonObject:
        """As `struct`, with a short way for the keywords that make up most of a large CRD."""
        if _is_bare_scalar(value):
            return Plain(value)
        found: JsonObject = {}
        for key, inner in value.items():
            if key in ("description", "type") and type(inner) is str and inner:
                found[key] = inner
            elif key == "properties" and type(inner) is dict and inner:
                found[key] = self.properties(inner, (*path, key))
            elif key == "items" and type(inner) is dict:
                found[key] = self.either(inner, "SchemaOrList", (*path, key))
            elif key == "required" and type(inner) is list and set(map(type, inner)) == {str}:
                found[key] = inner
            else:
                self.field(found, key, inner, _fields("Schema", self.minor), path)
        return marked(found)

    def properties(self, written: JsonObject, path: FieldPath) -> JsonObject:
        if len(written) < _MANY_FIELDS:
            return self.each_property(written, path)
        found, errors = _properties(DecodedKey(written), self.minor, self.hidden)
        self.errors += (Undecoded(kind, p._replace(path=(*path, *p.path))) for kind, p in errors)
        return found

    def each_property(self, written: JsonObject, path: FieldPath) -> JsonObject:
        return {
            name: self.schema(part, (*path, name)) if type(part) is dict else self.entry(part, "Schema", (*path, name))
            for name, part in written.items()
        }

    def struct(self, value: JsonObject, name: str, path: FieldPath) -> JsonObject:
        fields = _fields(name, self.minor)
        found: JsonObject = {}
        for key, inner in value.items():
            self.field(found, key, inner, fields, path)
        for key in (key for key, field in fields.items() if field.required and value.get(key) is None):
            self.note("required", MISSING_FIELD, (*path, key), "is required", "Set it.")
        return found

    def field(
        self, found: JsonObject, key: str, value: Json, fields: dict[str, _DeclaredField], path: FieldPath
    ) -> None:
        if key not in fields and self.hidden and not has("exact_case", self.minor):
            key = next((known for known in fields if known.lower() == key.lower()), key)
        if (field := fields.get(key)) is None:
            kind: UndecodedKind = "unknown-null" if value is None else "unknown"
            self.note(kind, UNKNOWN_FIELD, (*path, key), "is no known field", validator.unknown_field(key, fields))
            return
        if type(value) is not _PLAIN.get(field.type):
            value = self.read(value, field.type, (*path, key))
        if field.kept and (value or (field.keeps_zero and value is not None)):
            found[key] = value

    def items(self, values: list[Json], type: str, path: FieldPath) -> list[Json]:
        if path and path[-1] in _APPLY_KEYS:
            key, seen = _APPLY_KEYS[str(path[-1])], set()
            for index, item in enumerate(values):
                mark = item.get(key) if key and isinstance(item, dict) else item
                if identity(mark) in seen:
                    self.note("repeat", DUPLICATE_KEY, (*path, index), f"repeats {show(mark)}", "Keep one of the two.")
                seen.add(identity(mark))
        return [self.entry(item, type, (*path, index)) for index, item in enumerate(values)]

    def entry(self, value: Json, type: str, path: FieldPath) -> Json:
        """An entry of a list or map cannot be absent, so a null is the zero value."""
        if type == "Schema" and isinstance(value, dict):
            return self.schema(value, path)
        if type == "string" and isinstance(value, str):
            return value
        if value is None:
            message, help = validator.wrong_type(None, "string" if type == "string" else "object")
            self.note("null-entry", WRONG_TYPE, path, message, help)
        found = self.read(value, type, path)
        if found is not None or type == "any":
            return found
        return "" if type == "string" else {}  # Go's zero value

    def either(self, value: Json, type: str, path: FieldPath) -> Json:
        was_hidden, self.hidden = self.hidden, True
        if isinstance(value, dict):
            value = self.schema(value, path)
        elif type == "SchemaOrList":
            value = self.items(value, "Schema", path) if isinstance(value, list) else []
        elif not isinstance(value, bool):
            self.wrong(value, path, "object", "boolean")
            value = None
        self.hidden = was_hidden
        return value

    def scalar(self, value: Json, name: str, path: FieldPath) -> Json:
        wanted = "integer" if name in _BITS else name if name in ("number", "boolean") else "string"
        if type(value) not in {"integer": (int,), "number": (int, float), "boolean": (bool,), "string": (str,)}[wanted]:
            self.wrong(value, path, wanted)
        elif fault := _scalar_fault(value, name):
            self.note("type", WRONG_TYPE, path, *fault)
        else:
            return value
        return None


def _is_bare_scalar(schema: JsonObject) -> bool:
    """A type and at most a description, which is all that half of a CRD's schemas say."""
    if schema.get("type") not in SCALAR_TYPES:
        return False
    description = schema.get("description")
    return len(schema) == 1 or (len(schema) == 2 and type(description) is str and description != "")


def _scalar_fault(value: Json, type: str) -> tuple[str, str] | None:
    if type in _BITS and not -(2 ** _BITS[type]) <= value < 2 ** _BITS[type]:
        return f"is {value}, which does not fit in {_BITS[type] + 1} bits", "Use a smaller number."
    if type == "base64" and not _BASE64.fullmatch(re.sub("[\r\n]", "", value)):
        return "is not base64", "Encode it; in a template, add `| b64enc`. Leave it out if a controller fills it in."
    if type == "time" and not re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d?:\d\d:\d\d([.,]\d+)?(Z|[+-]\d\d:\d\d)", value):
        return f"is {show(value)}, which is no time", "Remove it: the server sets it."
    return None
