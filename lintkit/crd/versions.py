"""A decoded definition in its two API versions: their defaults, and the way from one to the other."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.formats.schemas import equal
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig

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
