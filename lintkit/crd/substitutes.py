"""Schemas that take the place of a CRD which the input lacks: our own for the deployers' kinds, and a catalogue's."""

from collections.abc import Iterator
from functools import cache

from lintkit.catalog import table
from lintkit.crd.contents import Pruner
from lintkit.crd.decoding import ALL_FIELDS, decode, judge
from lintkit.crd.validator import BAD_PATTERN, Dialect, validate
from lintkit.formats.schemas import COMBINATORS, INT_OR_STRING, PRESERVE, fact
from lintkit.kube.refusals import INVALID_NAME, WRONG_TYPE
from lintkit.kube.validation.metadata import validate_metadata
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at

_TABLE = "deployer-kinds.yaml"
_ANYTHING: JsonObject = {PRESERVE: True, "nullable": True}
_TYPES: dict[str | None, JsonObject] = {
    None: {"type": "string"},
    "text": {"type": "string"},
    "bool": {"type": "boolean"},
    "int": {"type": "integer"},
    "int-or-text": {INT_OR_STRING: True},
    "any": _ANYTHING,
    "map": {"type": "object", "additionalProperties": {"type": "string"}},
    "object": {"type": "object", PRESERVE: True},
}
_MOST_PARTS, _MOST_REFERENCES = 200_000, 32  # references can multiply a small schema without end


def metadata_problems(manifest: Manifest, client: Client, minor: int) -> list[Problem]:
    """The server reads the metadata of every custom resource alike, whatever its schema."""
    metadata, errors = decode(manifest.body.get("metadata"), "Metadata", minor, ("metadata",))
    found = judge(errors, client, minor) + validate_metadata({"name": "any", **metadata}, minor)
    names_freely = manifest.group.endswith(tuple(fact("own_naming")))
    return [problem for problem in found if not (names_freely and problem.rule == INVALID_NAME)]


def misfits(resource: JsonObject, schema: JsonObject, minor: int) -> list[Problem]:
    """What a server with this schema would drop or refuse, outside the resource's metadata and status."""
    pruner = Pruner(minor)
    content: JsonObject = {key: value for key, value in resource.items() if key != "status"} | {"metadata": {}}
    stored = pruner.prune(content, schema, (), root=True)
    first = {problem.path: problem for problem in pruner.dropped if dig(resource, *problem.path) is not None}
    # A value of the wrong type is not among the choices either, and one finding says enough.
    for problem in sorted(validate(stored, schema, Dialect(minor)), key=lambda problem: problem.rule != WRONG_TYPE):
        # A JSON schema may have a pattern that Go cannot read, which then is no CRD's.
        if problem.path[:1] not in (("metadata",), ("status",)) and problem.cause != BAD_PATTERN:
            first.setdefault(problem.path, _plainer(problem))
    return list(first.values())


def _plainer(problem: Problem) -> Problem:
    known = table(_TABLE)["patterns"].values()
    return next((problem._replace(help=p["help"]) for p in known if problem.help.endswith(p["pattern"])), problem)


@cache
def deployer_schema(group: str, kind: str) -> JsonObject | None:
    """For a kind of Flux's or Argo CD's own."""
    spec = table(_TABLE)["kinds"].get(f"{group}/{kind}") if group.endswith(("fluxcd.io", "argoproj.io")) else None
    return None if spec is None else {"type": "object", PRESERVE: True, "properties": {"spec": _expanded(spec)}}


def was_in_beta(field: str) -> bool:
    return field in table(_TABLE)["only_in_beta_versions"]


def _expanded(short: Json) -> JsonObject:
    if isinstance(short, list):
        return {"type": "array", "items": _expanded(short[0])}
    if isinstance(short, dict):
        properties = {name.removesuffix("!"): _expanded(inner) for name, inner in short.items()}
        required = [name.removesuffix("!") for name in short if name.endswith("!")]
        return {"type": "object", "properties": properties, "required": required}
    if short in _TYPES:
        return _TYPES[short]
    if "|" in short:
        return {"type": "string", "enum": short.split("|")}
    return {"type": "string", "pattern": table(_TABLE)["patterns"][short]["pattern"]}


def from_json_schema(document: JsonObject) -> JsonObject:
    """A catalogue's schema in the dialect of CRDs. What that dialect cannot say lets any value pass."""
    return decode(_Translator(document).translate(document, (), False), "Schema", ALL_FIELDS)[0]


class _Translator:
    def __init__(self, document: JsonObject) -> None:
        self._document, self._room = document, _MOST_PARTS

    def translate(self, schema: Json, followed: tuple[str, ...], in_branch: bool) -> JsonObject:
        """`followed` has the references that led here."""
        self._room -= 1
        if not isinstance(schema, dict) or self._room < 0 or len(followed) > _MOST_REFERENCES:
            return _ANYTHING
        if "$ref" in schema:
            return self._referred(schema["$ref"], followed, in_branch)
        found = dict(_own_keywords(schema))
        declared = mapping_at(schema, "properties")
        found["properties"] = {name: self.translate(inner, followed, in_branch) for name, inner in declared.items()}
        if "items" in schema:
            found["items"] = self.translate(schema["items"], followed, in_branch)
        for keyword in COMBINATORS:
            found[keyword] = [self.translate(branch, followed, True) for branch in list_at(schema, keyword)]
        if isinstance(schema.get("not"), dict) and "$ref" not in schema["not"]:
            found["not"] = self.translate(schema["not"], followed, True)
        others = schema.get("additionalProperties") if "patternProperties" not in schema else True
        if isinstance(others, dict):
            found["additionalProperties"] = self.translate(others, followed, in_branch)
        # Converters close every map that has properties, even one that its CRD leaves open or that is only a branch.
        elif others is not False or in_branch or schema.get(PRESERVE):
            found[PRESERVE] = found.get("type") != "array" or "items" not in found
        return found

    def _referred(self, reference: Json, followed: tuple[str, ...], in_branch: bool) -> JsonObject:
        """Only a reference into the same file is followed."""
        if not (isinstance(reference, str) and reference.startswith("#/")) or reference in followed:
            return _ANYTHING
        steps = (step.replace("~1", "/").replace("~0", "~") for step in reference[2:].split("/"))
        return self.translate(dig(self._document, *steps), (*followed, reference), in_branch)


def _own_keywords(schema: JsonObject) -> Iterator[tuple[str, Json]]:
    """Those that hold no other schema."""
    named = schema.get("type")
    types = [each for each in (named if isinstance(named, list) else [named]) if each not in (None, "null")]
    if len(types) == 1:
        yield "type", types[0]
    if "const" in schema:
        yield "enum", [schema["const"]]
    yield from ((keyword, schema[keyword]) for keyword in fact("catalogue_keywords") if keyword in schema)
