"""The fields of built-in types on one server version. A type is read from the table when it is first needed."""

from functools import cache, cached_property

from lintkit.catalog import rules_folder, table
from lintkit.kube.apis import find, within
from lintkit.manifest.values import Json

_STORED_AS_WRITTEN = {"string": str, "bool": bool}


class Field:
    """A field, or the entries of a list or map: its type, and how two values of it are merged."""

    def __init__(self, type_name: str, flags: dict[str, str], minor: int) -> None:
        self.minor = minor
        # The zero value of a pointer (`false`, `""`, `{}`) is stored; that of any other field is the same as absent.
        self.pointer = type_name.startswith("*")
        self.type_name = type_name = type_name.lstrip("*")
        self.plain: type | None = _STORED_AS_WRITTEN.get(type_name)
        self.flags = flags
        if type_name.startswith("[]"):
            self.shape = "list"
        elif type_name.startswith("map["):
            self.shape = "map"
        else:
            self.shape = "struct" if "/" in type_name else type_name
        # What tells a list's entries apart: one field for a patch, perhaps several for server-side apply.
        self.patch_key = flags.get("key", "")
        self.apply_keys = tuple(flags["keys"].split(",")) if "keys" in flags else ()

    @cached_property
    def entry(self) -> "Field":
        """The entries of a list, or the values of a map. On a list, `atomic` and `retainKeys` are about them."""
        if self.shape == "map":
            return Field(self.type_name[4:-1], {}, self.minor)
        flags: dict[str, str] = {flag: "" for flag in ("atomic", "retainKeys") if flag in self.flags}
        return Field(self.type_name[2:], flags, self.minor)

    @cached_property
    def struct(self) -> "Struct":
        return struct(self.type_name, self.minor)

    def child(self, step: str | int) -> "Field | None":
        if self.shape == "struct":
            return self.struct.fields.get(step) if isinstance(step, str) else None
        if self.shape == ("list" if isinstance(step, int) else "map"):
            return self.entry
        return None

    def apply_key(self, entry: Json) -> tuple[Json, ...]:
        """An entry's identity under server-side apply. A key that is left out has its default; a null has not."""
        fields = self.entry.struct.fields
        return tuple(hashable(entry.get(key, fields[key].flags.get("default"))) for key in self.apply_keys)


class Struct:
    def __init__(self, name: str, fields: dict[str, Field], minor: int) -> None:
        self.name = name  # `core/v1.Container`
        self.bare_name = name.rpartition(".")[2]
        self.fields = fields
        self.minor = minor
        self.required = [key for key, field in fields.items() if "required" in field.flags]
        first_kept = table("feature-gates.yaml").get(self.bare_name, {})
        self.gated = [key for key, first in first_kept.items() if key in fields and (first is None or minor < first)]


def hashable(value: Json) -> Json:
    return repr(value) if isinstance(value, dict | list) else value


@cache
def _types_text() -> str:
    return (rules_folder() / "tables" / "api-types.txt").read_text(encoding="ascii") + "\n"


def _rows(name: str) -> list[list[str]]:
    text = _types_text()
    start = text.index(f"\n\n{name}\n") + 2
    return [line.split() for line in text[start : text.index("\n\n", start)].splitlines()[1:]]


@cache
def struct(name: str, minor: int) -> Struct:
    fields = {}
    for key, spans, type_name, *words in _rows(name):
        if within(spans, minor):
            fields[key] = Field(type_name, dict(word.partition("=")[::2] for word in words), minor)
    return Struct(name, fields, minor)


def field_spans(name: str, key: str) -> list[str]:
    """The versions on which a type has a field."""
    return [spans for field, spans, *_ in _rows(name) if field == key]


@cache
def _root(type_name: str, minor: int) -> Field:
    return Field(type_name, {}, minor)


def root(api_version: str, kind: str, minor: int) -> Field | None:
    """A whole object, or None where the table has no fields for it."""
    api = find(api_version, kind)
    return _root(api.facts["type"], minor) if api and "type" in api.facts else None
