"""Everything that is wrong with one schema, whichever definition holds it. Paths start at its root."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from lintkit.crd import keywords, structure
from lintkit.crd.facts import fact
from lintkit.crd.keywords import SchemaProblem, invalid
from lintkit.crd.schema_key import DecodedKey
from lintkit.formats.schemas import EMBEDDED, IDENTITY, RULES, branches, notable_parts
from lintkit.kube.refusals import CRD_INVALID_DEFAULT
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject


class _Place(NamedTuple):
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
        pending, demanding = [_Place((), schema)], frozenset(fact("needs_structure"))
        while pending:
            place = pending.pop()
            self.plain_problems += keywords.problems(place.schema, place.path, minor)
            if not demanding.isdisjoint(place.schema):
                self._note(place)
            pending += reversed(_inside(place))

    def _note(self, place: _Place) -> None:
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
            from lintkit.crd.defaults import default_problems

            found += default_problems(self.schema, self.defaults, self.minor)
        return found


def _inside(place: _Place) -> list[_Place]:
    path, schema = place.path, place.schema
    found = [_Place((*path, *step), inner, *place[2:]) for step, inner in branches(schema)]
    is_resource = not path or EMBEDDED in schema
    for step, inner in notable_parts(schema):
        in_identity, no_defaults = place[2:]
        if is_resource and step[-1] in IDENTITY:
            in_identity, no_defaults = True, no_defaults if path else f"in the resource's own {step[-1]}"
        elif in_identity and step == ("additionalProperties",):
            no_defaults = "on the values of a map in metadata"
        found.append(_Place((*path, *step), inner, in_identity, no_defaults))
    return found
