"""CEL's types, and the type and size that the server gives to each node of a schema."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.formats.errors import UndecidedError
from lintkit.formats.schemas import EMBEDDED, INT_OR_STRING, child
from lintkit.manifest.values import Json, JsonObject

REQUEST_BYTES = 3 * 1024 * 1024
RESERVED = frozenset({
    "true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function", "if", "import",
    "let", "loop", "package", "namespace", "return", "var", "void", "while",
})  # fmt: skip

_HEAVIEST_TYPE = 1000  # a chain of maps can double a type at each step
_SPELLABLE = re.compile(r"[A-Za-z_./-][A-Za-z0-9_./-]*")
_SPELLINGS = (("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__"))
_SCALARS = {"boolean": "bool", "number": "double", "integer": "int"}
_FORMATS = {"byte": "bytes", "duration": "duration", "date": "timestamp", "date-time": "timestamp"}
_TIME_BYTES = {"duration": (3, 32), "date": (12, 12), "date-time": (21, 32)}  # least and most, as JSON
_STRING = {"type": "string"}
_METADATA = {"type": "object", "properties": {"name": _STRING, "generateName": _STRING}}


class Type:
    """`shape` is the schema node that an object, list or map comes from. A variable's kind starts with `$`."""

    __slots__ = ("kind", "params", "shape", "weight")

    def __init__(self, kind: str, *params: "Type", shape: "Shape | None" = None) -> None:
        self.kind = kind
        self.params = params
        self.shape = shape
        self.weight: int = 1 + sum(param.weight for param in params)
        if self.weight > _HEAVIEST_TYPE:
            raise UndecidedError("it builds a type too large to follow")

    def same(self, other: "Type") -> bool:
        """Two objects differ unless they are one node of the schema, however alike they look."""
        if self.kind != other.kind or (self.kind == "object" and self.shape is not other.shape):
            return False
        return all(a.same(b) for a, b in zip(self.params, other.params, strict=False))

    def holds(self, *kinds: str) -> bool:
        return self.kind in kinds or any(param.holds(*kinds) for param in self.params)

    def __str__(self) -> str:
        name = "dyn" if self.kind.startswith("$") else self.kind
        return f"{name}({', '.join(map(str, self.params))})" if self.params else name


DYN, BOOL, INT, STRING = Type("dyn"), Type("bool"), Type("int"), Type("string")


def escape(name: str) -> str | None:
    """How a rule spells a property, if it can."""
    if name in RESERVED:
        return f"__{name}__"
    if not _SPELLABLE.fullmatch(name):
        return None
    for mark, spelling in _SPELLINGS:
        name = name.replace(mark, spelling)
    return name


class Shape:
    """A node of a structural schema as a rule sees it. Its parts are worked out when a rule first reaches them."""

    def __init__(self, schema: JsonObject, root: bool = False) -> None:
        self.schema = schema
        self.resource = root or EMBEDDED in schema

    @cached_property
    def element(self) -> "Shape | None":
        """The items of a list or the values of a map."""
        keyword = {"array": "items", "object": "additionalProperties"}.get(self.schema.get("type", ""), "")
        found = child(self.schema, keyword)
        return None if found is None else Shape(found)

    @cached_property
    def properties(self) -> "dict[str, Shape]":
        declared = self.schema.get("properties", {})
        if self.resource and not _declares_identity(declared):
            declared = {**declared, "apiVersion": _STRING, "kind": _STRING, "metadata": _METADATA}
        return {name: Shape(schema) for name, schema in declared.items()}

    @cached_property
    def fields(self) -> "dict[str, Shape]":
        """The properties that a rule can name, by their spelling in it."""
        named = ((escape(name), shape) for name, shape in self.properties.items())
        return {name: shape for name, shape in named if name and shape.type} if self.kind == "object" else {}

    @property
    def kind(self) -> str:
        return self.type.kind if self.type else ""

    @cached_property
    def type(self) -> Type | None:
        """None where the schema names no type, which hides the node from rules."""
        named = self.schema.get("type", "")
        if INT_OR_STRING in self.schema:
            return DYN
        if named == "string":
            return Type(_FORMATS.get(self.schema.get("format", ""), "string"))
        if self.element:
            inner = self.element.type
            params = () if inner is None else (inner,) if named == "array" else (STRING, inner)
            return Type("list" if named == "array" else "map", *params, shape=self) if params else None
        if named == "object":
            return Type("object", shape=self)
        return Type(_SCALARS[named]) if named in _SCALARS else None

    @cached_property
    def least_bytes(self) -> int:
        """The length of its shortest JSON, which bounds how many of it a request can hold."""
        if self.kind == "object":
            required = [(name, self.properties.get(name)) for name in set(self.schema.get("required", ()))]
            counted = ((n, s) for n, s in required if s and s.type and "default" not in s.schema)
            return 2 + sum(len(name.encode()) + shape.least_bytes + 4 for name, shape in counted)
        if self.kind in ("duration", "timestamp"):
            return _TIME_BYTES[self.schema["format"]][0]
        return {"bool": 4, "int": 1, "double": 1, "dyn": 1}.get(self.kind, 2)

    def most_elements(self, enums_bound: bool, mixed_bound: bool) -> int:
        """Its greatest size. Older servers take no bound from an enum, or from an int-or-string's maxLength."""
        schema, kind, room = self.schema, self.kind, REQUEST_BYTES - 2
        if self.element and kind in ("list", "map"):
            keyword, overhead = ("maxItems", 1) if kind == "list" else ("maxProperties", 6)
            return max(0, int(schema.get(keyword, room // (self.element.least_bytes + overhead))))
        if kind in ("duration", "timestamp"):
            return _TIME_BYTES[schema["format"]][1]
        if kind not in ("string", "bytes", "dyn"):
            return 0
        if "maxLength" in schema and (kind != "dyn" or mixed_bound):
            return max(0, int(schema["maxLength"])) * (1 if kind == "bytes" else 4)
        if kind == "string" and enums_bound and "enum" in schema:
            return max((len(value.encode()) for value in schema["enum"] if isinstance(value, str)), default=0)
        return room


class StructType(Shape):
    """An object type that the server declares itself. Its fields go by their own names, even reserved ones."""

    @cached_property
    def fields(self) -> dict[str, Shape]:
        return {name: StructType(schema) for name, schema in self.schema.get("properties", {}).items()}


def _declares_identity(properties: JsonObject) -> bool:
    metadata = properties.get("metadata", {}).get("properties", {})
    wanted = (properties.get("apiVersion"), properties.get("kind"), metadata.get("name"), metadata.get("generateName"))
    return all(schema and schema.get("type") == "string" for schema in wanted)


# The functions, macros and features of each server's CEL, from rules/tables/cel.yaml.


class Signature(NamedTuple):
    since: int
    method: bool
    params: tuple[Type, ...]
    result: Type


def facts(section: str) -> Json:
    return table("cel.yaml")[section]


@cache
def _written() -> dict[str, list[tuple[int, str]]]:
    found: dict[str, list[tuple[int, str]]] = {}
    for library in facts("libraries"):
        for names, texts in library["functions"].items():
            for name in names.split():
                found.setdefault(name, []).extend((library["since"], text) for text in texts)
    return found


def function_names() -> list[str]:
    return list(_written())


@cache
def signatures(name: str) -> list[Signature]:
    return [_signature(since, each) for since, text in _written().get(name, ()) for each in _expand(text)]


def _expand(text: str) -> list[str]:
    for name, types in facts("each").items():
        if name in text:
            return [text.replace(name, each) for each in types]
    return [text]


def _signature(since: int, text: str) -> Signature:
    params, result = text.removeprefix(".").split(" -> ")
    return Signature(since, text.startswith("."), tuple(map(_type, params.split())), _type(result))


def _type(text: str) -> Type:
    if not (nested := re.fullmatch(r"(\w+)\((.*)\)", text)):
        return Type(f"${text}" if len(text) == 1 else text)
    return Type(nested[1], *map(_type, nested[2].split(",", 1) if nested[1] == "map" else [nested[2]]))
