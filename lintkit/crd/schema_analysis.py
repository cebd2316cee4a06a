"""Everything that is wrong with one schema, whichever definition holds it. Paths start at its root."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from lintkit.crd import structure
from lintkit.crd.contents import Pruner, embedded_problems
from lintkit.crd.decoding import DecodedKey
from lintkit.crd.definition import FLAG, PlacedSchema, schema_of, schemas, to_v1
from lintkit.crd.structure import SchemaProblem, invalid
from lintkit.crd.validator import Dialect, validate
from lintkit.formats.schemas import (
    EMBEDDED,
    IDENTITY,
    PRESERVE,
    RULES,
    branches,
    equal,
    fact,
    has,
    has_rules,
    notable_parts,
)
from lintkit.kube.refusals import CRD_DEFAULTS_UNPRUNED, CRD_INVALID_DEFAULT, CRD_NON_STRUCTURAL
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at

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
            self.plain_problems += structure.problems(place.schema, place.path, minor)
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


# Which problems of its schemas a definition is refused for. That depends on its API version and on what is stored.

_FLAG_PATH = ("spec", FLAG)
_SAY_FALSE = f"Write `{FLAG}: false` under spec"
_TO_KEEP = f"Unknown fields are then pruned, except under `{PRESERVE}: true`."
_WHY_IT_STAYS = {
    Client.HELM3: "Helm 3 patches only what the manifests mention, so leaving the line out keeps the stored value.",
    Client.SERVER_SIDE: "Leaving the line out keeps the stored value, even if the old manifest had it and even with "
    "--force-conflicts.",
    Client.KUBECTL: "kubectl patches only what the manifests mention, so leaving the line out keeps the stored value.",
}


class Waivers:
    """`spec` is what the server is asked to store, in the request's own version. `old` is in v1 shape."""

    def __init__(self, spec: JsonObject, beta: bool, old: JsonObject | None, minor: int) -> None:
        self.beta = beta
        self.old = old
        self.minor = minor
        self.flag = spec[FLAG]
        self.versions = (to_v1(spec) if beta else spec).get("versions", [])
        self.placed = [(placed, analyse(placed.schema, minor)) for placed in schemas(spec, beta)]
        self.before = [analyse(placed.schema, minor) for placed in schemas(old or {}, False)]

    def problems(self, manifest: JsonObject, client: Client) -> Iterator[Problem]:
        yield from self._missing_schemas()
        yield from self._flag(dig(manifest, *_FLAG_PATH) is True, client)
        for placed, found in self.placed:
            problems = [each.problem for each in found.problems if not self._is_waived(each, placed)]
            # A rule that is over its own budget may be over the schema's too, which need not be said.
            problems = list({(p.path, p.cause or p.message): p for p in reversed(problems)}.values())[::-1]
            problems += _root_with_status(placed, mapping_at(manifest, *placed.path))
            if found.breaches:
                refused = self._needs_structure()
                problems += (p if refused else p._replace(severity="warning") for p in found.breaches)
            yield from (problem._replace(path=(*placed.path, *problem.path)) for problem in problems)

    def _needs_structure(self) -> bool:
        if not self.flag or any(found.needs_structure for _, found in self.placed):
            return True
        return not self.beta and not any(found.breaches for found in self.before)

    def _missing_schemas(self) -> Iterator[Problem]:
        always = not self.beta and all(schema_of(each) is not None for each in (self.old or {}).get("versions", ()))
        for index, version in enumerate(self.versions):
            if schema_of(version) is None and (always or (not self.flag and "served" in version)):
                path: FieldPath = ("spec", "validation") if self.beta else ("spec", "versions", index, "schema")
                help = f"Give each version a schema. The least is `{{type: object, {PRESERVE}: true}}`."
                yield invalid((*path, "openAPIV3Schema"), "is required", help, "no schema")

    def _flag(self, written: bool, client: Client) -> Iterator[Problem]:
        defaults = [(*placed.path, *path) for placed, found in self.placed for path in found.defaults]
        may_default = not self.beta or any(found.defaults for found in self.before)
        if not self.flag:
            help = "Move the CRD to apiextensions.k8s.io/v1, or remove the defaults."
            if not may_default:
                for path in defaults:
                    yield Problem(CRD_INVALID_DEFAULT, path, "is not allowed in v1beta1", help)
            return
        carried = not self.beta and not written
        why = (
            "written as true"
            if written
            else "true by default in v1beta1"
            if self.beta
            else "still true in the stored CRD"
        )
        repair = f"{_SAY_FALSE}{'' if may_default else ' and move to apiextensions.k8s.io/v1'}. "
        repair += f"{_WHY_IT_STAYS[client]} {_TO_KEEP}" if carried else _TO_KEEP
        for path in defaults:
            yield Problem(
                CRD_DEFAULTS_UNPRUNED, path, f"is not allowed while spec.{FLAG} is {why}", repair, cause="defaults"
            )
        if not self.beta and not (self.old or {}).get(FLAG):
            yield invalid(
                _FLAG_PATH, "cannot be set to true in v1", f"Remove it, and write `{PRESERVE}: true` in the schema."
            )
        elif not defaults:
            if not self.beta:
                message = f"is {why}, so the first upgrade that brings a default will be refused"
                yield Problem(CRD_DEFAULTS_UNPRUNED, _FLAG_PATH, message, repair, "warning", cause="carried over")
            message = f"is {why}, so the server marks the CRD NonStructuralSchema and publishes no schema for it"
            yield Problem(CRD_NON_STRUCTURAL, _FLAG_PATH, message, f"{_SAY_FALSE}. {_TO_KEEP}", "warning", cause=FLAG)

    def _is_waived(self, each: SchemaProblem, placed: PlacedSchema) -> bool:
        if not each.waiver:
            return False
        if each.waiver == "cost":
            return has("unchanged_cost", self.minor) and all(map(self._keeps_its_schema, placed.versions[:1]))
        if each.waiver == "too-new":
            stored = (rule for found in self.before for _, schema in found.rules for rule in schema[RULES])
            return any(each.expression in (rule.get("rule"), rule.get("messageExpression")) for rule in stored)
        if each.waiver == "type" and self.beta:
            return True
        return any(other.waiver == each.waiver for found in self.before for other in found.problems)

    def _keeps_its_schema(self, version: JsonObject) -> bool:
        before = (each for each in (self.old or {}).get("versions", ()) if each.get("name") == version.get("name"))
        return any(equal(schema_of(each), schema_of(version)) for each in before)


def _root_with_status(placed: PlacedSchema, written: JsonObject) -> Iterator[Problem]:
    if not any("status" in version.get("subresources", {}) for version in placed.versions):
        return
    message = "is not allowed at the root when status is a subresource"
    for keyword in fact("not_with_status"):
        if keyword in placed.schema or written.get(keyword) in ([], {}):  # here even an empty one counts
            yield invalid((keyword,), message, "Move it under spec, or say the same in x-kubernetes-validations.")
    if placed.schema.get("type", "object") != "object":
        yield invalid(("type",), "must be object when status is a subresource", "Write `type: object`.")
