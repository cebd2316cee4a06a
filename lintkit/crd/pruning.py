"""What the server does to a custom resource before it looks at it: drop the unknown, and fill in defaults."""

from lintkit.crd import wording
from lintkit.crd.decoding import DecodeError, decode
from lintkit.crd.facts import has
from lintkit.formats.schemas import EMBEDDED, IDENTITY, PRESERVE, child, field_schema
from lintkit.kube.refusals import UNKNOWN_FIELD
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject

_MOST_VALUES = 300_000  # more than the server can store; defaults inside defaults could multiply without end
_ANYTHING = {PRESERVE: True, "nullable": True}
_NOTHING = {"type": "object", "nullable": True}  # where there is no schema, scalars stay and maps are emptied


def undeclared(path: FieldPath, schema: JsonObject) -> Problem:
    help = wording.unknown_field(str(path[-1]), schema.get("properties", ()))
    return Problem(UNKNOWN_FIELD, path, "is no field of the CRD's schema", help)


class Pruner:
    """Without `fill`, nulls stay and no default is added. With `keep_unknown`, nothing is dropped, not even a null."""

    def __init__(self, minor: int, fill: bool = True, keep_unknown: bool = False) -> None:
        self.minor = minor
        self.fill = fill
        self.fills_nulls = fill and has("null_pruning", minor)
        self.drops_nulls = self.fills_nulls and not keep_unknown
        self.keep_unknown = keep_unknown
        self.room = _MOST_VALUES
        self.dropped: list[Problem] = []
        self.errors: list[DecodeError] = []  # in metadata

    def prune(self, value: Json, schema: JsonObject, path: FieldPath, keep: bool = False, root: bool = False) -> Json:
        self.room -= 1
        if self.room < 0:
            self.fill = self.fills_nulls = False
        if value is None and self.fills_nulls and "nullable" not in schema:
            value = schema.get("default")
        keep = keep or self.keep_unknown or PRESERVE in schema
        if schema is _ANYTHING or not isinstance(value, dict | list):
            return value
        if isinstance(value, dict):
            return self._object(value, schema, path, keep, root or EMBEDDED in schema)
        item = child(schema, "items")
        item = item if item is not None else _ANYTHING if keep else _NOTHING
        return [self.prune(each, item, (*path, index), keep) for index, each in enumerate(value)]

    def _object(self, value: JsonObject, schema: JsonObject, path: FieldPath, keep: bool, resource: bool) -> JsonObject:
        found = {}
        if self.fill:
            missing = ((name, field) for name, field in schema.get("properties", {}).items() if name not in value)
            value = {**value, **{name: field["default"] for name, field in missing if "default" in field}}
        for name, inner in value.items():
            field = field_schema(schema, name)
            if inner is None and field is not None and self.drops_nulls and not field.keys() & {"nullable", "default"}:
                continue
            if resource and name in IDENTITY:
                found[name] = self._identity(inner, field, (*path, name))
            elif field is not None or "additionalProperties" in schema:
                found[name] = self.prune(inner, _NOTHING if field is None else field, (*path, name))
            elif keep:
                found[name] = inner
            elif schema.get("type") == "object":  # otherwise the whole value is reported, as being of the wrong type
                self.dropped.append(undeclared((*path, name), schema))
        return found

    def _identity(self, value: Json, schema: JsonObject | None, path: FieldPath) -> Json:
        if path[-1] != "metadata":
            return value if schema is None else self.prune(value, schema, path)
        if schema is not None:
            value = Pruner(self.minor, self.fill, keep_unknown=True).prune(value, schema, path)
        metadata, errors = decode(value, "Metadata", self.minor, path)
        self.errors += errors
        return metadata
