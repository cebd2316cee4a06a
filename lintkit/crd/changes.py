"""Changes to a definition that the server accepts, and that hurt the resources which exist already."""

from collections.abc import Iterator

from lintkit.crd.definition import FLAG, PlacedSchema, schema_of
from lintkit.formats.schemas import (
    COMBINATORS,
    EMBEDDED,
    IDENTITY,
    INT_OR_STRING,
    LIST_TYPE,
    MAP_KEYS,
    PRESERVE,
    RULES,
    child,
    equal,
    field_schema,
    identity,
)
from lintkit.kube.refusals import CRD_BREAKING_CHANGE
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, show
from lintkit.rule import Severity

_STRICTER = (
    "Resources that relied on the old schema can no longer be created, and before Kubernetes 1.30 not even updated. "
    "Keep the old schema for this version and make the change in a new one, or migrate the resources first."
)
_LOST = (
    "The server prunes it from every stored resource when that is next read, and for good at the next write. "
    "Keep it in the schema until no resource uses it."
)
_UPPER = ("maximum", "maxLength", "maxItems", "maxProperties")
_LOWER = ("minimum", "minLength", "minItems", "minProperties")
_KINDS = {
    "string": ("Length",),
    "integer": ("imum",),
    "number": ("imum",),
    "array": ("Items",),
    "object": ("Properties",),
}


def version_changes(old: JsonObject, new: JsonObject) -> Iterator[Problem]:
    """Both are specs in v1 shape."""
    places = {version.get("name"): index for index, version in enumerate(new.get("versions", ()))}
    for version in old.get("versions", ()):
        index = places.get(name := version.get("name"))
        if "served" not in version or (index is None and "storage" in version):
            continue  # dropping the stored version is refused
        if index is None or "served" not in new["versions"][index]:
            path: FieldPath = ("spec", "versions") if index is None else ("spec", "versions", index, "served")
            help = (
                "Move every manifest and client off it first, Helm releases too: one whose last manifest has that "
                "version cannot be upgraded. Until then mark it `deprecated: true`."
            )
            message = f"no longer serves {name}"
            if index is None:
                message += ", which the server refuses if that was ever the storage version (status.storedVersions)"
            yield Problem(CRD_BREAKING_CHANGE, path, message, help, "warning")


def schema_changes(old: JsonObject, placed: PlacedSchema, prunes: bool, minor: int) -> Iterator[Problem]:
    names = {version.get("name") for version in placed.versions}
    kept = (version for version in old.get("versions", ()) if version.get("name") in names)
    compared = [placed.schema]
    for schema in map(schema_of, kept):
        if schema is not None and not any(schema is other for other in compared):
            compared.append(schema)
            yield from _SchemaComparison(prunes, old[FLAG], minor).node(schema, placed.schema, placed.path, root=True)


def _change(
    path: FieldPath, cause: str, message: str, help: str = _STRICTER, severity: Severity = "warning"
) -> Problem:
    return Problem(CRD_BREAKING_CHANGE, path, message, help, severity, cause=cause)


def _types(schema: JsonObject) -> set[str] | None:
    """None for any."""
    if INT_OR_STRING in schema:
        return {"integer", "string"}
    named = schema.get("type")
    return None if named is None else {"integer", "number"} if named == "number" else {named}


class _SchemaComparison:
    def __init__(self, prunes: bool, kept_all: bool, minor: int) -> None:
        self.prunes = prunes
        self.kept_all = kept_all
        self.minor = minor

    def node(self, old: JsonObject, new: JsonObject, path: FieldPath, root: bool = False) -> Iterator[Problem]:
        if equal(old, new):
            return
        before, after = _types(old), _types(new)
        if after and not (before and before <= after) and (before or PRESERVE in old):
            was, now = (schema.get("type", "int-or-string" if _types(schema) else "any") for schema in (old, new))
            yield _change((*path, "type"), "type", f"changes from {was} to {now}")
            return
        yield from _default(old, new, path)
        yield from _values(old, new, path, self.minor)
        yield from _bounds(old, new, path)
        yield from _expressions(old, new, path)
        yield from self._fields(old, new, path, root or EMBEDDED in new)
        for keyword in ("items", "additionalProperties"):
            if (was_inside := child(old, keyword)) is not None and (inside := child(new, keyword)) is not None:
                yield from self.node(was_inside, inside, (*path, keyword))

    def _fields(self, old: JsonObject, new: JsonObject, path: FieldPath, resource: bool) -> Iterator[Problem]:
        declared, loses = new.get("properties", {}), self.prunes and PRESERVE not in new
        for name, field in old.get("properties", {}).items():
            if (now := field_schema(new, name)) is not None:
                step = ("properties", name) if name in declared else ("additionalProperties",)
                yield from self.node(field, now, (*path, *step))
            elif loses and "additionalProperties" not in new and not (resource and name in IDENTITY):
                yield _change((*path, "properties", name), "removed", "is removed, and its data with it", _LOST)
        was_open = next((key for key in (PRESERVE, "additionalProperties") if old.get(key, False) is not False), None)
        if was_open and loses and "additionalProperties" not in new and "object" in (_types(new) or ()):
            yield _change((*path, was_open), "closed", "is removed, and the undeclared fields with it", _LOST)
        for index, name in enumerate(new.get("required", ())):
            is_given = "default" in declared.get(name, {}) or (resource and name in IDENTITY)
            if name not in old.get("required", ()) and not is_given:
                help = f"Give it a default, or leave it optional. {_STRICTER}"
                yield _change((*path, "required", index), "required", f"makes {name} required", help)


def _default(old: JsonObject, new: JsonObject, path: FieldPath) -> Iterator[Problem]:
    if "default" in old and not equal(old["default"], new.get("default")):
        help = "Stored resources keep the old value, so one manifest now gives two results. Keep the old default."
        message = _transition(old["default"], new.get("default"))
        yield _change((*path, "default"), "default", message, help)


def _values(old: JsonObject, new: JsonObject, path: FieldPath, minor: int) -> Iterator[Problem]:
    if "enum" in new:
        allowed = set(map(identity, new["enum"]))
        lost = [value for value in old.get("enum", ()) if identity(value) not in allowed]
        if lost or "enum" not in old:
            yield _change((*path, "enum"), "enum", f"no longer allows {show(lost)}" if lost else "is new")
    if "nullable" in old and "nullable" not in new:
        yield _change((*path, "nullable"), "nullable", "is removed, so stored nulls are dropped or refused")
    if new.get("type") == "string" and new.get("format", "password") not in ("password", old.get("format")):
        from lintkit.formats.strings import format_test

        if format_test(new["format"], minor):
            yield _change((*path, "format"), "format", _from_to(old, new, "format"))
    is_unique = new.get(LIST_TYPE) in ("set", "map")
    if is_unique and (old.get(LIST_TYPE) != new[LIST_TYPE] or not {*old.get(MAP_KEYS, ())} <= {*new.get(MAP_KEYS, ())}):
        yield _change((*path, LIST_TYPE), "unique", "refuses repeated items that the old schema allowed")


def _from_to(old: JsonObject, new: JsonObject, keyword: str) -> str:
    if keyword in old:
        return _transition(old[keyword], new[keyword])
    return f"is new: {show(new[keyword])}"


def _reach(schema: JsonObject, keyword: str) -> tuple[float, bool]:
    """Greater for a bound that allows more."""
    unset = 0 if keyword in _LOWER[1:] else float("inf")
    reach = unset if keyword not in schema else schema[keyword] if keyword in _UPPER else -schema[keyword]
    return reach, f"exclusive{keyword.title()}" not in schema or keyword not in schema


def _bounds(old: JsonObject, new: JsonObject, path: FieldPath) -> Iterator[Problem]:
    for keyword in (*_UPPER, *_LOWER):
        applies = keyword in new and keyword.endswith(_KINDS.get(old.get("type", ""), ("",)))
        if applies and _reach(new, keyword) < _reach(old, keyword) and not _enum_fits(old, new, keyword):
            same = old.get(keyword) == new[keyword]
            yield _change((*path, keyword), "bound", "becomes exclusive" if same else _from_to(old, new, keyword))
    if new.get("multipleOf") and ("multipleOf" not in old or old["multipleOf"] % new["multipleOf"]):
        yield _change((*path, "multipleOf"), "bound", _from_to(old, new, "multipleOf"))


def _enum_fits(old: JsonObject, new: JsonObject, keyword: str) -> bool:
    """A new constraint takes nothing away if every value of the old enum meets it."""
    from lintkit.crd.validator import CONSTRAINTS, Dialect

    return "enum" in old and not any(CONSTRAINTS[keyword](value, new, Dialect(0)) for value in old["enum"])


def _without_words(value: Json) -> str:
    if isinstance(value, dict):
        return identity({k: _without_words(v) for k, v in value.items() if k != "description" or isinstance(v, dict)})
    return identity(sorted(map(_without_words, value)) if isinstance(value, list) else value)


def _expressions(old: JsonObject, new: JsonObject, path: FieldPath) -> Iterator[Problem]:
    """Whether a changed pattern, `anyOf` or rule allows less cannot be told, so only an added one is a warning."""
    if "pattern" in new and new["pattern"] != old.get("pattern") and not _enum_fits(old, new, "pattern"):
        severity: Severity = "note" if "pattern" in old else "warning"
        yield _change((*path, "pattern"), f"pattern {severity}", _from_to(old, new, "pattern"), severity=severity)
    for keyword in (*COMBINATORS, "not"):
        if (
            keyword in new
            and INT_OR_STRING not in new
            and _without_words(new[keyword]) != _without_words(old.get(keyword))
        ):
            message, severity = ("changes, and may allow less", "note") if keyword in old else ("is new", "warning")
            yield _change((*path, keyword), f"branches {severity}", message, severity=severity)
    before, after = (["".join(rule.get("rule", "").split()) for rule in each.get(RULES, ())] for each in (old, new))
    for index in (index for index, text in enumerate(after) if text not in before):
        message, severity = (
            ("is new", "warning") if set(before) <= set(after) else ("changes, and may allow less", "note")
        )
        yield _change((*path, RULES, index), f"rule {severity}", message, severity=severity)


def _transition(old: Json, new: Json) -> str:
    return f"changes from {show(old, beside=new)} to {show(new, beside=old)}"
