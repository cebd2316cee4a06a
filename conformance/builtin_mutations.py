"""Mutations of the valid objects in testdata/seeds."""

from functools import cache
from random import Random

from conformance import edits
from conformance.cases import ROOT
from conformance.edits import Edit
from conformance.mutations import Generator, Mutation
from lintkit.kube import apis, schema
from lintkit.kube.schema import Field
from lintkit.manifest.parse import parse
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig

PLACEHOLDER = "NAME"
_SAMPLES: dict[str, tuple[Json, ...]] = {
    "bool": (True, True, False),
    "string": ("a", "a", "a", *edits.TEXTS[:30]),
    "Quantity": ("1", "100m", "1Gi", "0", "-1"),
    "bytes": ("YQ==",),
    "IntOrString": (0, 1, 80, "a", "50%"),
    "Time": ("2024-01-01T00:00:00Z",),
    "MicroTime": ("2024-01-01T00:00:00.000000Z",),
}


@cache
def seeds(minor: int) -> list[JsonObject]:
    """The seeds that this server serves, without the fields that it does not have yet."""
    files = sorted((ROOT / "testdata" / "seeds").glob("*.yaml"))
    written = [seed for file in files for seed in parse(file.read_text(encoding="utf-8"))]
    served = [seed for seed in written if apis.is_served(seed["apiVersion"], seed["kind"], minor)]
    return [_known(seed, _field_at(seed, (), minor)) for seed in served]


def create(rng: Random, name: str, minor: int) -> Mutation:
    title, seed, mutant = _mutated(rng, name, minor)
    return Mutation(title, mutant, alone=_disturbs(seed, mutant))


def upgrade(rng: Random, name: str, minor: int) -> Mutation:
    title, seed, mutant = _mutated(rng, name, minor)
    if rng.random() < 0.3:
        return Mutation(f"{title}, and back", seed, mutant, alone=_disturbs(seed, mutant))
    return Mutation(f"{title} in an upgrade", mutant, seed, alone=_disturbs(seed, mutant))


GENERATORS: dict[str, Generator] = {"create": create, "upgrade": upgrade}


def _mutated(rng: Random, name: str, minor: int) -> tuple[str, JsonObject, JsonObject]:
    [seed] = rng.choices(seeds(minor), _weights(minor))
    [way] = rng.choices(["edit", "add", "borrow"], [6, 3, 2])
    edit = None
    if way == "add":
        edit = _added_field(rng, seed, minor)
    elif way == "borrow":
        edit = _borrowed_value(rng, seed, minor)
    edit = edit or edits.random_edit(rng, seed)
    return f"{seed['kind']}: {edit}", _named(seed, name), _named(edit.applied_to(seed), name)


@cache
def _weights(minor: int) -> list[int]:
    """Every field of every seed is equally likely to be hit."""
    return [sum(1 for _ in edits.walk(seed)) for seed in seeds(minor)]


@cache
def _values_by_key(minor: int) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for seed in seeds(minor):
        for path, value in edits.walk(seed):
            if isinstance(path[-1], str) and value not in found.setdefault(path[-1], []):
                found[path[-1]].append(value)
    return found


def _borrowed_value(rng: Random, seed: JsonObject, minor: int) -> Edit | None:
    """What another seed has under the same key: most often a valid word in the wrong company."""
    path, value = rng.choice(list(edits.walk(seed)))
    if len(path) == 1 or path[0] == "metadata":
        return None
    others = [other for other in _values_by_key(minor).get(str(path[-1]), ()) if other != value]
    return Edit(path, rng.choice(others)) if others else None


def _added_field(rng: Random, seed: JsonObject, minor: int) -> Edit | None:
    """A field of the API table that the seed lacks."""
    path = rng.choice([(), *(path for path, value in edits.walk(seed) if isinstance(value, dict))])
    parent = _field_at(seed, path, minor)
    if parent is None or parent.shape != "struct" or (path == ("metadata",) and rng.random() < 0.7):
        return None
    absent = [key for key in parent.struct.fields if key not in dig(seed, *path)]
    if not absent:
        return None
    key = rng.choice(absent)
    return Edit((*path, key), _invented(rng, key, parent.struct.fields[key], minor, depth=3))


def _invented(rng: Random, key: str, field: Field, minor: int, depth: int) -> Json:
    if (seen := _values_by_key(minor).get(key)) and key not in ("spec", "template") and rng.random() < 0.6:
        return rng.choice(seen)
    if field.shape == "list":
        return [_invented(rng, "", field.entry, minor, depth)]
    if field.shape == "map":
        return {rng.choice(("a", "cpu", "storage")): _invented(rng, "", field.entry, minor, depth)}
    if field.shape == "struct":
        fields = field.struct.fields if depth else {}
        chosen = [name for name in fields if rng.random() < (0.9 if name in field.struct.required else 1 / len(fields))]
        return {name: _invented(rng, name, fields[name], minor, depth - 1) for name in chosen}
    return rng.choice(_SAMPLES.get(field.shape, edits.NUMBERS[:14]))


def _field_at(obj: JsonObject, path: FieldPath, minor: int) -> Field | None:
    field = schema.root(obj["apiVersion"], obj["kind"], minor)
    for step in path:
        field = field.child(step) if field else None
    return field


def _known(value: Json, field: Field | None) -> Json:
    if field and field.shape == "list":
        return [_known(entry, field.entry) for entry in value]
    if field and field.shape == "struct":
        return {key: _known(entry, field.child(key)) for key, entry in value.items() if field.child(key)}
    return value


def _named(value: Json, name: str) -> Json:
    if isinstance(value, dict):
        return {key: _named(entry, name) for key, entry in value.items()}
    if isinstance(value, list):
        return [_named(entry, name) for entry in value]
    return value.replace(PLACEHOLDER, name) if isinstance(value, str) else value


def _disturbs(seed: JsonObject, mutant: JsonObject) -> bool:
    """Helm reads every object's metadata before it sends any, and there can be only one default priority."""
    return bool(
        _beyond_labels(mutant.get("metadata")) != _beyond_labels(seed["metadata"]) or mutant.get("globalDefault")
    )


def _beyond_labels(metadata: Json) -> Json:
    if not isinstance(metadata, dict):
        return metadata
    return {key: value for key, value in metadata.items() if key not in ("labels", "annotations") or not _texts(value)}


def _texts(pairs: Json) -> bool:
    return isinstance(pairs, dict) and all(isinstance(value, str) for value in pairs.values())
