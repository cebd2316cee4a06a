"""What makes a schema structural: one that says by itself, junctors aside, which fields exist and of what type."""

from collections.abc import Iterator

from lintkit.crd.facts import fact, has
from lintkit.formats.schemas import (
    COMBINATORS,
    EMBEDDED,
    INT_OR_STRING,
    PRESERVE,
    branches,
    child,
    notable_parts,
    parts,
)
from lintkit.kube.refusals import CRD_NON_STRUCTURAL
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject

_IDENTITY_TYPES = {"apiVersion": "string", "kind": "string", "metadata": "object"}
_UNSEEN = ("example", "externalDocs")  # never reach the server's structural form
_CONSTRAINING = frozenset(("$schema", "pattern", "not", *COMBINATORS))
_NO_TYPE = (
    f"Add `type`. For a value of any type write `{PRESERVE}: true`, "
    f"and for an integer or a string `{INT_OR_STRING}: true`."
)


def breaches(root: JsonObject, minor: int) -> list[Problem]:
    found = list(_root(root))
    pending: list[tuple[FieldPath, JsonObject]] = [((), root)]
    while pending:
        path, schema = pending.pop()
        found += _node(schema, path)
        if not _CONSTRAINING.isdisjoint(schema):
            found += _constraints(schema, path, minor, _int_or_string_branches(schema))
        pending += reversed([((*path, *step), inner) for step, inner in notable_parts(schema)])
    return found


def _breach(path: FieldPath, message: str, help: str, cause: str = "") -> Problem:
    return Problem(CRD_NON_STRUCTURAL, path, f"{message}, so the schema is not structural", help, cause=cause)


def _root(root: JsonObject) -> Iterator[Problem]:
    if root.get("type", "object") != "object":
        yield _breach(("type",), "is not object at the root", "Write `type: object`.")
    if "additionalProperties" in root:
        help = f"Move it under a property such as spec, or write `{PRESERVE}: true`."
        yield _breach(("additionalProperties",), "is set at the root", help)
    metadata = root.get("properties", {}).get("metadata", {})
    extra: list[FieldPath] = [(key,) for key in metadata if key not in ("type", "default", "properties", *_UNSEEN)]
    extra += [("properties", key) for key in metadata.get("properties", {}) if key not in ("name", "generateName")]
    for steps in extra:
        help = (
            "Leave only `type: object` there, and the properties name and generateName. Even a description is too much."
        )
        yield _breach(("properties", "metadata", *steps), "says more about metadata than a CRD may", help)
    for step, branch in branches(root):
        yield from _undeclared(branch, root, step)


def _undeclared(branch: JsonObject, declared: JsonObject, path: FieldPath) -> Iterator[Problem]:
    for step, inner in branches(branch):
        yield from _undeclared(inner, declared, (*path, *step))
    for step, inner in parts(branch):
        if step[0] == "additionalProperties":
            continue
        outside = child(declared, "items") if step == ("items",) else declared.get("properties", {}).get(step[1])
        if outside is None:
            help = "Declare it, with its type, at the same place outside allOf, anyOf, oneOf and not."
            yield _breach((*path, *step), "is mentioned only inside a junctor", help)
        else:
            yield from _undeclared(inner, outside, (*path, *step))


def _node(schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    named = schema.get("type")
    if EMBEDDED in schema:
        yield from _embedded(schema, path)
    elif not named and INT_OR_STRING not in schema and not schema.get(PRESERVE):
        yield _breach((*path, "type"), "is missing", _NO_TYPE, "no type")
    if named == "array" and child(schema, "items") is None and not schema.get("items"):
        yield _breach((*path, "items"), "is missing from an array", "Give one schema for the items.")
    if INT_OR_STRING in schema:
        for keyword in filter(schema.get, (PRESERVE, EMBEDDED)):
            yield _breach((*path, keyword), f"stands beside {INT_OR_STRING}", "Keep one of the two.")
    if EMBEDDED in schema or not path:
        for name, wanted in _IDENTITY_TYPES.items():
            if schema.get("properties", {}).get(name, {"type": wanted}).get("type") != wanted:
                yield _breach((*path, "properties", name, "type"), f"is not {wanted}", f"Write `type: {wanted}`.")


def _embedded(schema: JsonObject, path: FieldPath) -> Iterator[Problem]:
    if schema.get("type") != "object":
        yield _breach((*path, "type"), "is not object in an embedded resource", "Write `type: object`.")
    if "additionalProperties" in schema:
        yield _breach((*path, "additionalProperties"), "is set in an embedded resource", f"Write `{PRESERVE}: true`.")
    elif "properties" not in schema and not schema.get(PRESERVE):
        help = f"Declare its properties, or write `{PRESERVE}: true`."
        yield _breach((*path, "properties"), "is missing from an embedded resource", help)


def _int_or_string_branches(schema: JsonObject) -> list[JsonObject]:
    """The branches of the one form in which a junctor may name types."""
    for_each = (holder.get("anyOf", ()) for holder in (schema, *schema.get("allOf", ())[:1]))
    return [branch for choices in for_each if _names_both(choices) for branch in choices]


def _names_both(choices: list[JsonObject]) -> bool:
    seen = [{key: value for key, value in choice.items() if key not in _UNSEEN} for choice in choices]
    return seen == [{"type": "integer"}, {"type": "string"}]


def _constraints(schema: JsonObject, path: FieldPath, minor: int, exempt: list[JsonObject]) -> Iterator[Problem]:
    if "$schema" in schema:
        yield _breach((*path, "$schema"), "is not supported", "Remove it.")
    if "pattern" in schema:
        from lintkit.formats.patterns import pattern_fault

        if fault := pattern_fault(schema["pattern"], minor):
            help = "Use Go's syntax (RE2), which has no lookaround, no backreferences and no repeat count over 1000."
            yield _breach((*path, "pattern"), f"has {fault}", help)
    for step, branch in branches(schema):
        if not any(branch is each for each in exempt):
            yield from _in_junctor(branch, (*path, *step), minor, exempt)


def _in_junctor(schema: JsonObject, path: FieldPath, minor: int, exempt: list[JsonObject]) -> Iterator[Problem]:
    for keyword in fact("outside_junctors_only"):
        is_closing = keyword == "additionalProperties" and schema.get(keyword) is False
        if keyword in schema and not (is_closing and has("closed_junctors", minor)):
            help = "Move it out of allOf, anyOf, oneOf or not, which may only constrain values."
            if keyword == "type":
                help += f" For an integer or a string write `{INT_OR_STRING}: true`."
            yield _breach((*path, keyword), "stands inside a junctor", help, f"{keyword} in a junctor")
    if "metadata" in schema.get("properties", {}):
        help = "Check it with a rule in x-kubernetes-validations."
        yield _breach((*path, "properties", "metadata"), "stands inside a junctor", help, "metadata in a junctor")
    yield from _constraints(schema, path, minor, exempt)
    for step, inner in parts(schema):
        if step[0] != "additionalProperties":
            yield from _in_junctor(inner, (*path, *step), minor, [])
