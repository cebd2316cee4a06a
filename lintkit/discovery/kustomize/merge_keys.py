"""An OpenAPI schema with just the merge keys that a build's patches need.

kustomize would load its own, that of Kubernetes 1.21, which takes longer than all the rest of most builds.
"""

from functools import cache

from lintkit.kube import apis, schema
from lintkit.kube.schema import Field
from lintkit.manifest.values import JsonObject
from lintkit.sources import kustomize_fields as fields
from lintkit.sources.kustomization import Kustomization, patched_kinds

_MINOR = 21
_NOT_IN_THE_TABLE = ("CustomResourceDefinition", "APIService")


def schema_for(closure: list[Kustomization]) -> JsonObject | None:
    """None where it cannot be told which kinds are patched, or where the user names a schema."""
    if any(one.remote or fields.transformers(one.body) or fields.has_own_schema(one.body) for one in closure):
        return None
    kinds = {kind for one in closure for kind, is_merge in patched_kinds(one) if is_merge}
    # In a target, the kind is a regular expression.
    if not all(kind.isalnum() and kind not in _NOT_IN_THE_TABLE for kind in kinds):
        return None
    return {"definitions": {name: each for kind in sorted(kinds) for name, each in _definitions(kind).items()}}


@cache
def _definitions(kind: str) -> JsonObject:
    found = {}
    for api in apis.versions_of(kind):
        if api.has("served", _MINOR) and (root := schema.root(api.api_version, kind, _MINOR)):
            identity = {"group": api.group, "version": api.api_version.rpartition("/")[2], "kind": kind}
            found[f"{api.api_version}.{kind}"] = {**_keyed(root), "x-kubernetes-group-version-kind": [identity]}
    return found


def _keyed(field: Field) -> JsonObject:
    """Empty if no list is merged there or further down. What lies in a list that is replaced is replaced with it."""
    if field.shape == "struct":
        return _keyed_struct(field.struct)
    if field.shape != "list" or "merge" not in field.flags:
        return {}
    found = {"type": "array", "items": _keyed(field.entry), "x-kubernetes-patch-strategy": "merge"}
    found |= {"x-kubernetes-patch-merge-key": field.patch_key} if field.patch_key else {}
    return found | ({"x-kubernetes-list-map-keys": field.apply_keys} if len(field.apply_keys) > 1 else {})


@cache
def _keyed_struct(struct: schema.Struct) -> JsonObject:
    properties = {name: keyed for name, field in struct.fields.items() if (keyed := _keyed(field))}
    return {"type": "object", "properties": properties} if properties else {}
