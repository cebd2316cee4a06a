"""Everything that is wrong with one schema, whichever definition holds it. Paths start at its root."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from lintkit.crd import keywords, structure
from lintkit.crd.constraints import Dialect
from lintkit.crd.contents import Pruner, embedded_problems
from lintkit.crd.decoding import DecodedKey
from lintkit.crd.facts import fact, has
from lintkit.crd.keywords import SchemaProblem, invalid
from lintkit.crd.validator import validate
from lintkit.formats.schemas import EMBEDDED, IDENTITY, RULES, branches, has_rules, notable_parts
from lintkit.kube.refusals import CRD_INVALID_DEFAULT
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig

# A default must be a value that its own schema would store unchanged.

_HELP = "Change the default, or the schema beside it. The defaults of its own fields are not filled in for this check."


def default_problems(root: JsonObject, paths: list[FieldPath], minor: int) -> Iterator[SchemaProblem]:
    for path in paths:
        if (below_resource := _below_resource(root, path[:-1])) is None:
            continue
        schema = dig(root, *path[:-1])
        schema = schema if path[1:] else {**schema, EMBEDDED: True}
        value = schema["default"]
        if below_resource[:1] and below_resource[0] in IDENTITY:
            problems = [p._replace(path=()) for p in _as_identity(value, below_resource, minor)]
        else:
            pruner = Pruner(minor, fill=False)
            problems = embedded_problems(pruner.prune(value, schema, ()), schema, minor)
            problems += (misfit.problem for misfit in pruner.errors if misfit.kind == "type")
            for each in pruner.dropped:
                yield SchemaProblem(
                    Problem(CRD_INVALID_DEFAULT, (*path, *each.path), "is no field of the schema", each.help),
                    "unpruned",
                )
        problems += validate(value, schema, Dialect(minor, for_default=True))
        for problem in problems or _rule_problems(value, schema, not path[1:], minor):
            if problem.severity == "error":
                problem = problem._replace(rule=CRD_INVALID_DEFAULT, help=_HELP, old_path=None)
            yield SchemaProblem(problem._replace(path=(*path, *problem.path)))


def _below_resource(root: JsonObject, path: FieldPath) -> FieldPath | None:
    """The way to a default's value from the nearest resource. None under a map's values, which the server skips."""
    schema, steps = root, iter(path)
    way: FieldPath = ()
    for step in steps:
        if step not in ("properties", "items"):
            return None
        name = str(next(steps)) if step == "properties" else None
        schema = schema["items"] if name is None else schema["properties"][name]
        way = () if EMBEDDED in schema else (*way, 0 if name is None else name)
    return way


def _as_identity(value: Json, way: FieldPath, minor: int) -> list[Problem]:
    for step in reversed(way):
        value = [value] if isinstance(step, int) else {step: value}
    schema, pruner = {EMBEDDED: True}, Pruner(minor, fill=False)
    resource = pruner.prune({"apiVersion": "v1", "kind": "Any", **value}, schema, ())
    return [m.problem for m in pruner.errors if m.kind == "type"] + embedded_problems(resource, schema, minor)


def _rule_problems(value: Json, schema: JsonObject, root: bool, minor: int) -> list[Problem]:
    """The server tries a default as a value that stays the same, and then as a new one."""
    if not has_rules(schema):
        return []
    from lintkit.crd.evaluation import Rules

    rules = Rules(schema, minor, root)
    return rules.problems(value, value) or (rules.problems(value, None) if has("ratcheting", minor) else [])


class _SchemaPlace(NamedTuple):
    path: FieldPath
    schema: JsonObject
    in_identity: bool = False  # under the apiVersion, kind or metadata of a resource
    no_defaults: str = ""  # where it stands, if a default may not


def analyse(schema: JsonObject, minor: int) -> "SchemaAnalysis":
    """A schema is mostly the same in all versions of a CRD and in both releases, and is analysed once."""
    return _analysis(DecodedKey(schema), minor)


@lru_cache(256)
def _analysis(key: DecodedKey, minor: int) -> "SchemaAnalysis":
    return SchemaAnalysis(key.schema, minor)


class SchemaAnalysis:
    def __init__(self, schema: JsonObject, minor: int) -> None:
        self.schema = schema
        self.minor = minor
        self.defaults: list[FieldPath] = []
        self.rules: list[tuple[FieldPath, JsonObject]] = []
        self.needs_structure = False
        self.plain_problems: list[SchemaProblem] = []
        if "nullable" in schema:
            self.plain_problems.append(SchemaProblem(invalid(("nullable",), "is set at the root", "Remove it.")))
        pending, demanding = [_SchemaPlace((), schema)], frozenset(fact("needs_structure"))
        while pending:
            place = pending.pop()
            self.plain_problems += keywords.problems(place.schema, place.path, minor)
            if not demanding.isdisjoint(place.schema):
                self._note(place)
            pending += reversed(_inside(place))

    def _note(self, place: _SchemaPlace) -> None:
        path, schema = place.path, place.schema
        self.needs_structure = True
        if "default" in schema:
            self.defaults.append((*path, "default"))
            if place.no_defaults:
                problem = Problem(CRD_INVALID_DEFAULT, (*path, "default"), f"stands {place.no_defaults}", "Remove it.")
                self.plain_problems.append(SchemaProblem(problem))
        if RULES in schema:
            self.rules.append((path, schema))
        if EMBEDDED in schema and place.in_identity:
            self.plain_problems.append(
                SchemaProblem(invalid((*path, EMBEDDED), "stands inside metadata", "Remove it."))
            )

    @cached_property
    def breaches(self) -> list[Problem]:
        return structure.breaches(self.schema, self.minor)

    @cached_property
    def problems(self) -> list[SchemaProblem]:
        """Defaults and rules have a meaning only in a structural schema."""
        found = list(self.plain_problems)
        sound = (self.rules or self.defaults) and not self.breaches and all(each.waiver for each in found)
        if self.rules:
            from lintkit.crd.rules import rule_problems

            found += rule_problems(self.schema, self.rules, self.minor, compile=bool(sound))
        if self.defaults and sound:
            found += default_problems(self.schema, self.defaults, self.minor)
        return found


def _inside(place: _SchemaPlace) -> list[_SchemaPlace]:
    path, schema = place.path, place.schema
    found = [_SchemaPlace((*path, *step), inner, *place[2:]) for step, inner in branches(schema)]
    is_resource = not path or EMBEDDED in schema
    for step, inner in notable_parts(schema):
        in_identity, no_defaults = place[2:]
        if is_resource and step[-1] in IDENTITY:
            in_identity, no_defaults = True, no_defaults if path else f"in the resource's own {step[-1]}"
        elif in_identity and step == ("additionalProperties",):
            no_defaults = "on the values of a map in metadata"
        found.append(_SchemaPlace((*path, *step), inner, in_identity, no_defaults))
    return found
