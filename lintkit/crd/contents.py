"""What the server checks in a custom resource besides its schema's constraints and rules."""

from collections.abc import Iterator

from lintkit.crd import validator
from lintkit.crd.decoding import Undecoded, decode
from lintkit.formats.names import dns1035_label_fault
from lintkit.formats.schemas import (
    EMBEDDED,
    IDENTITY,
    LIST_TYPE,
    MAP_KEYS,
    PRESERVE,
    child,
    field_schema,
    has,
    item_key,
)
from lintkit.kube.refusals import DUPLICATE_KEY, RESOURCE_INVALID, UNKNOWN_FIELD, WRONG_TYPE
from lintkit.kube.validation import metadata as meta
from lintkit.kube.validation.check import Validation
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, show

# What the server does to a custom resource before it looks at it: drop the unknown, and fill in defaults.

_MOST_VALUES = 300_000  # more than the server can store; defaults inside defaults could multiply without end
_ANYTHING = {PRESERVE: True, "nullable": True}
_NOTHING = {"type": "object", "nullable": True}  # where there is no schema, scalars stay and maps are emptied


def undeclared(path: FieldPath, schema: JsonObject) -> Problem:
    help = validator.unknown_field(str(path[-1]), schema.get("properties", ()))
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
        self.errors: list[Undecoded] = []  # in metadata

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


def containers(value: Json, schema: JsonObject, path: FieldPath = ()) -> Iterator[tuple[Json, JsonObject, FieldPath]]:
    """Each list and map that has a schema."""
    if isinstance(value, dict):
        yield value, schema, path
        for name, inner in value.items():
            if isinstance(inner, dict | list) and (field := field_schema(schema, name)):
                yield from containers(inner, field, (*path, name))
    elif isinstance(value, list):
        yield value, schema, path
        if item := child(schema, "items"):
            for index, inner in enumerate(value):
                yield from containers(inner, item, (*path, index))


def repeats(value: Json, schema: JsonObject) -> list[Problem]:
    found = []
    for items, node, path in containers(value, schema):
        if isinstance(items, list) and node.get(LIST_TYPE) in ("set", "map"):
            first: dict[str, int] = {}
            for index, item in enumerate(items):
                if first.setdefault(item_key(node, item), index) != index:
                    keys = node.get(MAP_KEYS, ()) if isinstance(item, dict) else ()
                    what = show({key: item[key] for key in keys if key in item} if keys else item)
                    help = f"Remove one of the two, or give it another {' or '.join(keys) or 'value'}."
                    found.append(Problem(DUPLICATE_KEY, (*path, index), f"repeats {what}", help))
    return found


def embedded_problems(value: Json, schema: JsonObject, minor: int) -> list[Problem]:
    """`value` is pruned, so its metadata is decoded."""
    resources = (each for each in containers(value, schema) if EMBEDDED in each[1] and isinstance(each[0], dict))
    return [problem for resource, _, path in resources for problem in _embedded(resource, path, minor)]


def _embedded(resource: JsonObject, path: FieldPath, minor: int) -> Iterator[Problem]:
    for name in ("apiVersion", "kind"):
        text, at = resource.get(name, ""), (*path, name)
        if not isinstance(text, str):
            yield Problem(WRONG_TYPE, at, *validator.wrong_type(text, "string"))
        elif not text:
            yield Problem(RESOURCE_INVALID, at, "is required in an embedded resource", "Set it.")
        elif (text.count("/") > 1) if name == "apiVersion" else dns1035_label_fault(text.lower()):
            example = "apps/v1" if name == "apiVersion" else "Deployment"
            yield Problem(
                RESOURCE_INVALID, at, f"is {show(text)}, which is no valid {name}", f"Write one such as {example}."
            )
    if metadata := resource.get("metadata"):
        check, at = Validation({}, minor), (*path, "metadata")
        meta.name(check, {"name": "any", **metadata}, at, "path-segment")
        meta.namespace(check, metadata, at)
        meta.common(check, metadata, at)
        yield from check.problems


def scale_problems(resource: JsonObject, scale: JsonObject) -> Iterator[Problem]:
    for key, text in scale.items():
        path = tuple(text.removeprefix(".").split("."))
        value, holder = dig(resource, *path), dig(resource, *path[:-1])
        if not isinstance(holder, dict) or path[-1] not in holder:
            continue
        if key == "labelSelectorPath" and not isinstance(value, str):
            yield Problem(WRONG_TYPE, path, *validator.wrong_type(value, "string"))
        elif key != "labelSelectorPath" and type(value) is not int:
            yield Problem(WRONG_TYPE, path, *validator.wrong_type(value, "integer"))
        elif isinstance(value, int) and not 0 <= value < 2**31:
            help = "Use a count from 0 to 2147483647: the CRD's scale subresource reads it."
            yield Problem(RESOURCE_INVALID, path, f"is {value}, which is no number of replicas", help)
