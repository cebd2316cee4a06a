"""A CustomResourceDefinition as its custom resources see it."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lintkit.crd.decoding import decode
from lintkit.formats.schemas import PRESERVE, equal, has_rules
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from lintkit.crd.evaluation import Rules


# A decoded definition in its two API versions: their defaults, and the way from one to the other.

FLAG = "preserveUnknownFields"
COLUMNS = "additionalPrinterColumns"
# What v1beta1 may say once for all versions, and its name there.
SHARED = {"schema": "validation", "subresources": "subresources", COLUMNS: COLUMNS}


class PlacedSchema(NamedTuple):
    """A schema, where it is written, and the versions that it serves."""

    path: FieldPath
    schema: JsonObject
    versions: list[JsonObject]


def is_beta(manifest: JsonObject) -> bool:
    return manifest.get("apiVersion") == "apiextensions.k8s.io/v1beta1"


def schema_of(version: JsonObject) -> JsonObject | None:
    found: JsonObject | None = dig(version, "schema", "openAPIV3Schema")
    return found


def schemas(spec: JsonObject, beta: bool) -> Iterator[PlacedSchema]:
    """Each different schema once. The versions come in v1 shape."""
    versions = (to_v1(spec) if beta else spec).get("versions", [])
    if (shared := dig(spec, "validation", "openAPIV3Schema")) is not None:
        yield PlacedSchema(("spec", "validation", "openAPIV3Schema"), shared, versions)
    seen: list[JsonObject] = []
    for index, version in enumerate(spec.get("versions", ())):
        if (schema := schema_of(version)) is not None and not any(schema is other for other in seen):
            seen.append(schema)
            users = [each for each in versions if schema_of(each) is schema]
            yield PlacedSchema(("spec", "versions", index, "schema", "openAPIV3Schema"), schema, users)


def with_defaults(spec: JsonObject, beta: bool, port: int = 443) -> JsonObject:
    names = spec.get("names", {})
    if kind := names.get("kind"):
        names = {"singular": kind.lower(), "listKind": f"{kind}List", **names}
    conversion = spec.get("conversion", {"strategy": "None"})
    service = ("webhookClientConfig", "service") if beta else ("webhook", "clientConfig", "service")
    if (written := dig(conversion, *service)) is not None:
        conversion = _replaced(conversion, service, {"port": port, **written})
    if not beta:
        return {FLAG: False, **spec, "names": names, "conversion": conversion}
    if conversion.get("strategy") == "Webhook":
        conversion = {"conversionReviewVersions": ["v1beta1"], **conversion}
    spec = {FLAG: True, "scope": "Namespaced", **spec, "names": names, "conversion": conversion}
    if "version" in spec:
        spec.setdefault("versions", [{"name": spec["version"], "served": True, "storage": True}])
    return spec


def _replaced(holder: JsonObject, path: tuple[str, ...], value: Json) -> JsonObject:
    return {**holder, path[0]: _replaced(holder[path[0]], path[1:], value) if path[1:] else value}


def _without(holder: JsonObject, *keys: str) -> JsonObject:
    return {key: value for key, value in holder.items() if key not in keys}


def _renamed(holder: JsonObject, old: str, new: str) -> JsonObject:
    return {new if key == old else key: value for key, value in holder.items()}


def _with_columns(holder: JsonObject, old: str, new: str) -> JsonObject:
    return {**holder, COLUMNS: [_renamed(c, old, new) for c in holder[COLUMNS]]} if COLUMNS in holder else holder


def to_v1(spec: JsonObject) -> JsonObject:
    shared = {name: spec[key] for name, key in SHARED.items() if key in spec}
    versions = [_with_columns({**each, **shared}, "JSONPath", "jsonPath") for each in spec.get("versions", ())]
    conversion = spec.get("conversion", {})
    if webhook := _renamed(_without(conversion, "strategy"), "webhookClientConfig", "clientConfig"):
        conversion = {"strategy": conversion.get("strategy", ""), "webhook": webhook}
    return {**_without(spec, "version", *SHARED.values()), "versions": versions, "conversion": conversion}


def to_beta(spec: JsonObject) -> JsonObject:
    versions = [_with_columns(each, "jsonPath", "JSONPath") for each in spec.get("versions", ())]
    first = versions[0] if versions else {}
    shared = [name for name in SHARED if name in first and all(equal(first[name], v.get(name)) for v in versions)]
    conversion = spec.get("conversion", {})
    webhook = _renamed(conversion.get("webhook", {}), "clientConfig", "webhookClientConfig")
    return {
        **spec,
        **{SHARED[name]: first[name] for name in shared},
        "version": first.get("name", ""),
        "versions": [_without(each, *shared) for each in versions],
        "conversion": {**_without(conversion, "webhook"), **webhook},
    }


class ServedVersion:
    """One version of a definition, on one server."""

    def __init__(self, spec: JsonObject, name: str, minor: int) -> None:
        entry: JsonObject = next((each for each in spec.get("versions", ()) if each.get("name") == name), {})
        schema = schema_of(entry)
        self.minor = minor
        self.schema: JsonObject = {PRESERVE: True} if schema is None else schema
        self.prunes = not spec[FLAG]
        self.converts = spec["conversion"].get("strategy") == "Webhook"
        self.has_status = "status" in entry.get("subresources", {})
        self.scale = mapping_at(entry, "subresources", "scale")

    @cached_property
    def rules(self) -> "Rules | None":
        if not has_rules(self.schema):
            return None
        from lintkit.crd.evaluation import Rules

        return Rules(self.schema, self.minor)


class Definition:
    """Making one costs nothing: a version is compiled when a resource first asks for it."""

    def __init__(self, stored: JsonObject) -> None:
        self.stored = stored
        self.name = text_at(stored, "metadata", "name")
        self.group = text_at(stored, "spec", "group")
        self.kind = text_at(stored, "spec", "names", "kind")
        self.plural = text_at(stored, "spec", "names", "plural")
        self.namespaced = text_at(stored, "spec", "scope") != "Cluster"
        versions = [each for each in list_at(stored, "spec", "versions") if isinstance(each, dict)]
        self.served_versions = [text_at(each, "name") for each in versions if each.get("served") is True]
        if not versions and (only := text_at(stored, "spec", "version")):
            self.served_versions = [only]
        self._versions: dict[tuple[str, int], ServedVersion] = {}

    def version(self, name: str, minor: int) -> ServedVersion:
        if (name, minor) not in self._versions:
            self._versions[name, minor] = ServedVersion(stored_spec(self.stored, minor), name, minor)
        return self._versions[name, minor]


def stored_spec(manifest: JsonObject, minor: int) -> JsonObject:
    """The spec that a fresh install would leave, in v1 shape."""
    beta = is_beta(manifest)
    spec = with_defaults(decode(manifest.get("spec"), "BetaSpec" if beta else "Spec", minor)[0], beta)
    return to_v1(spec) if beta else spec
