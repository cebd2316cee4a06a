"""An object as a policy sees it: the stored form, written out again as the server's own JSON."""

import json
from functools import cache
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import canonical
from lintkit.cluster.admission.quota import qos_class
from lintkit.cluster.admission.request import AdmissionRequest
from lintkit.cluster.admission.view import root_of
from lintkit.kube.schema import Field, Struct
from lintkit.kube.storing import EDITED_KINDS
from lintkit.manifest.objects import NAME_LABEL
from lintkit.manifest.values import Json, JsonObject, mapping_at

# Placeholders for what the server picks.
UID, _TIME = "00000000-0000-4000-8000-000000000000", "2000-01-01T00:00:00Z"
_NAME_SUFFIX, _FAMILY = "xxxxx", "IPv4"
_TEMPLATE_GENERATION = "deprecated.daemonset.template.generation"
_ZERO: JsonObject = {"string": "", "bool": False, "int32": 0, "int64": 0, "Quantity": "0", "IntOrString": 0}
_OMITS_ZERO_TIME = 34


class _Layout(NamedTuple):
    """How one struct's JSON differs from its stored form."""

    nested: dict[str, Field]  # the fields that may hold a difference further down
    unset: JsonObject  # what is written for the fields that are left out


def new_object(request: AdmissionRequest, minor: int) -> JsonObject | None:
    """With what the server fills in before the validating plugins run."""
    if not request.object:
        return None
    facts, kind = table("admission/facts.yaml"), request.key.kind
    is_builtin = root_of(request.object, minor) is not None
    before = mapping_at(request.old, "metadata")
    metadata = {"uid": before.get("uid", UID), "creationTimestamp": before.get("creationTimestamp", _TIME)}
    if request.old is not None:
        metadata["resourceVersion"] = before.get("resourceVersion", "1")
    if not is_builtin or minor >= facts["generations"].get(kind, minor + 1):
        has_changed = request.old is None or request.old.get("spec") != request.object.get("spec")
        metadata["generation"] = before.get("generation", int(request.old is not None)) + has_changed
    metadata = mapping_at(request.object, "metadata") | metadata
    metadata.setdefault("name", metadata.get("generateName", "") + _NAME_SUFFIX)
    stored = request.object | {"metadata": metadata}
    if request.old is not None and "status" in request.old:
        stored.setdefault("status", request.old["status"])
    elif is_builtin and kind in facts["first_status"]:
        stored["status"] = facts["first_status"][kind] | ({"qosClass": qos_class(stored)} if kind == "Pod" else {})
    return stored_object(stored, request.key.namespace, minor)


def stored_object(stored: JsonObject, namespace: str, minor: int) -> JsonObject:
    metadata = {"uid": UID, "creationTimestamp": _TIME} | mapping_at(stored, "metadata")
    if namespace:
        metadata["namespace"] = namespace
    stored = stored | {"metadata": metadata}
    if (root := root_of(stored, minor)) is None:
        return stored
    _fill_in(stored)
    written: JsonObject = _written(stored, root)
    # The CEL library takes no subclass of str or int, which is what the placeholders in these kinds are.
    return dict(json.loads(json.dumps(written))) if stored["kind"] in EDITED_KINDS else written


def _fill_in(stored: JsonObject) -> None:
    """What the server adds, and no other verdict depends on. Only `stored` itself and its metadata are changed."""
    metadata, spec = stored["metadata"], mapping_at(stored, "spec")
    match stored["kind"]:
        case "Namespace":
            metadata["labels"] = mapping_at(metadata, "labels") | {NAME_LABEL: metadata.get("name", "")}
            stored["spec"] = {"finalizers": ["kubernetes"]} | spec
        case "Service" if spec.get("type") != "ExternalName":
            stored["spec"] = {"ipFamilies": [_FAMILY], "ipFamilyPolicy": "SingleStack"} | spec
        case "DaemonSet":
            metadata["annotations"] = {_TEMPLATE_GENERATION: "1"} | mapping_at(metadata, "annotations")
        case "StatefulSet" if claims := spec.get("volumeClaimTemplates"):
            typed = [claim | {"apiVersion": "v1", "kind": "PersistentVolumeClaim"} for claim in claims]
            stored["spec"] = spec | {"volumeClaimTemplates": typed}


def _written(value: Json, field: Field) -> Json:
    if field.shape == "struct" and isinstance(value, dict):
        nested, unset = _layout(field.struct)
        result = unset | value
        for key in nested.keys() & value.keys():
            result[key] = _written(value[key], nested[key])
        return result
    if field.shape == "list" and isinstance(value, list):
        return [_written(item, field.entry) for item in value]
    if field.shape == "map" and isinstance(value, dict):
        if field.entry.shape == "Quantity":
            return {key: canonical(str(text), True) for key, text in value.items()}
        return {key: _written(item, field.entry) for key, item in value.items()}
    return canonical(str(value), False) if field.shape == "Quantity" else value


@cache
def _layout(struct: Struct) -> _Layout:
    nested = {
        key: field for key, field in struct.fields.items() if "/" in field.type_name or "Quantity" in field.type_name
    }
    unset: JsonObject = {}
    for key, field in struct.fields.items():
        if field.pointer:
            if "always" in field.flags:
                unset[key] = None
        elif field.shape == "struct":  # Go leaves out no struct, however empty
            unset[key] = _layout(field.struct).unset
        elif key == "creationTimestamp":
            if struct.minor < _OMITS_ZERO_TIME:
                unset[key] = None
        elif "always" in field.flags or field.shape in ("Quantity", "IntOrString", "Time"):
            unset[key] = _ZERO.get(field.shape)
    return _Layout(nested, unset)
