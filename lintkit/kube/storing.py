"""What happens to an object between decoding and storage: the server's own edits, and those of default admission."""

import json
import marshal
from contextlib import suppress

from lintkit.kube import services
from lintkit.kube.refusals import OBJECT_TOO_LARGE
from lintkit.kube.validation.metadata import ANNOTATION_BYTES, byte_length
from lintkit.kube.verdict import AssignedText, Problem, RequestContext, is_assigned
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, dig, mapping_at

# Kinds whose stored form holds more than their manifest and its defaults.
EDITED_KINDS = frozenset({"Job", "PersistentVolumeClaim", "Pod", "Service"})

_SERVER_METADATA = frozenset(
    {"uid", "resourceVersion", "selfLink", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"}
    | {"managedFields", "namespace"}
)
_JOB_UID = AssignedText("00000000-0000-4000-8000-000000000000")
# The first versions whose default servers have these.
_PREEMPTION_POLICY, _DATA_SOURCE_REF, _PREFIXED_JOB_LABELS, _ATTRIBUTES_CLASS = 19, 24, 27, 34
_NODE_TAINTS = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")


def prepare(obj: JsonObject, old: JsonObject | None, context: RequestContext) -> None:
    """Edits a freshly decoded object as the server does before it validates it."""
    obj.pop("status", None)
    drop_server_metadata(obj, context.namespace)
    match obj["kind"]:
        case "Service":
            services.prepare(obj, old, context.minor)
        case "Job" if old is None:
            _generate_selector(obj, context.minor)
        case "Pod":
            _tolerate_lost_nodes(obj["spec"])
            _resolve_priority(obj["spec"], old, context)
        case "PersistentVolumeClaim":
            _drop_gated(obj["spec"], context.minor)
            _mirror_data_source(obj["spec"], mapping_at(old, "spec"), context.minor)


def drop_server_metadata(obj: JsonObject, namespace: str) -> None:
    metadata = obj.setdefault("metadata", {})
    for key in _SERVER_METADATA.intersection(metadata):
        del metadata[key]
    if namespace:
        metadata["namespace"] = namespace


def mark_generated(stored: JsonObject) -> None:
    """In an object that a real server printed: the labels that it gave a Job's pods."""
    if stored["kind"] == "Job" and not dig(stored, "spec", "manualSelector"):
        labels = mapping_at(stored, "spec", "template", "metadata", "labels")
        for key in labels:
            if key.removeprefix("batch.kubernetes.io/") in ("controller-uid", "job-name"):
                labels[key] = AssignedText(labels[key])


def for_validation(obj: JsonObject) -> JsonObject:
    return services.without_placeholders(obj) if obj["kind"] == "Service" else obj


def settled(obj: JsonObject, minor: int) -> JsonObject:
    """The object as the next update will find it. A claim is taken to have been bound by then."""
    if obj["kind"] == "Service":
        return services.allocate(obj, minor)
    if obj["kind"] == "PersistentVolumeClaim":
        return obj | {"spec": {"volumeName": AssignedText("pvc-bound")} | obj["spec"]}
    return obj


def still_owned(manifest: JsonObject, stored: JsonObject) -> JsonObject:
    """For server-side apply: binding a claim takes an empty volumeName away from the manager that wrote it."""
    if stored["kind"] == "PersistentVolumeClaim" and is_assigned(dig(stored, "spec", "volumeName")):
        return manifest | {"spec": {k: v for k, v in mapping_at(manifest, "spec").items() if k != "volumeName"}}
    return manifest


def _generate_selector(job: JsonObject, minor: int) -> None:
    spec = job["spec"]
    if spec.get("manualSelector"):
        return
    labels = spec["template"].setdefault("metadata", {}).setdefault("labels", {})
    prefixes = ["", "batch.kubernetes.io/"] if minor >= _PREFIXED_JOB_LABELS else [""]
    for prefix in prefixes:
        labels.setdefault(prefix + "controller-uid", _JOB_UID)
        labels.setdefault(prefix + "job-name", AssignedText(job["metadata"].get("name", "")))
    selected = spec.setdefault("selector", {}).setdefault("matchLabels", {})
    selected.setdefault(prefixes[-1] + "controller-uid", _JOB_UID)


def _tolerate_lost_nodes(spec: JsonObject) -> None:
    tolerations = spec.setdefault("tolerations", [])
    covered = {t.get("key") for t in tolerations if t.get("effect", "NoExecute") == "NoExecute"}
    for key in _NODE_TAINTS:
        if key not in covered and None not in covered:
            toleration = {"key": AssignedText(key), "operator": "Exists", "effect": "NoExecute"}
            tolerations.append(toleration | {"tolerationSeconds": 300})


def _resolve_priority(spec: JsonObject, old: JsonObject | None, context: RequestContext) -> None:
    if old is not None:
        resolved = old["spec"]
    else:
        name = spec.get("priorityClassName")
        named = context.find(Key("scheduling.k8s.io", "PriorityClass", "", name)) if name else {"value": 0}
        value = dig(named, "value")
        resolved = {"priority": value} if type(value) is int else {}
        if context.minor >= _PREEMPTION_POLICY:
            resolved["preemptionPolicy"] = (
                "Never" if dig(named, "preemptionPolicy") == "Never" else "PreemptLowerPriority"
            )
    for key in ("priority", "preemptionPolicy"):
        if key in resolved:
            spec.setdefault(key, resolved[key])


def _drop_gated(claim: JsonObject, minor: int) -> None:
    """These feature gates apply to a claim, but not to a claim template."""
    if minor < _DATA_SOURCE_REF or dig(claim, "dataSourceRef", "namespace"):
        claim.pop("dataSourceRef", None)
    if minor < _ATTRIBUTES_CLASS:
        claim.pop("volumeAttributesClassName", None)


def _mirror_data_source(spec: JsonObject, old: JsonObject, minor: int) -> None:
    source = spec.get("dataSource")
    if source is not None and "dataSourceRef" not in spec and "dataSource" not in old:
        origin = (source.get("apiGroup", ""), source.get("kind"))
        if origin not in (("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot")):
            del spec["dataSource"]
    if minor >= _DATA_SOURCE_REF:
        if "dataSource" in spec:
            spec.setdefault("dataSourceRef", spec["dataSource"])
        elif "dataSourceRef" in spec:
            spec["dataSource"] = spec["dataSourceRef"]


# Objects too large for a client or for the server.

_REQUEST_BYTES = 3 * 1024 * 1024
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_compact_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False, default=str).encode


def request_problems(manifest: JsonObject) -> list[Problem]:
    if _surely_fits(manifest, _REQUEST_BYTES) or (size := _json_bytes(manifest)) <= _REQUEST_BYTES:
        return []
    message = f"makes the object {size:,} bytes of JSON, over the server's limit of {_REQUEST_BYTES:,}"
    return [Problem(OBJECT_TOO_LARGE, ("spec",), message, "Make it smaller; in a CRD, drop the descriptions.")]


def last_applied_problems(manifest: JsonObject, namespace: str) -> list[Problem]:
    """`kubectl apply` adds an annotation that holds the manifest, with its namespace, as a line of JSON."""
    others = {k: v for k, v in mapping_at(manifest, "metadata", "annotations").items() if k != _LAST_APPLIED}
    metadata = {**mapping_at(manifest, "metadata"), "annotations": others, "namespace": namespace}
    if not namespace:
        del metadata["namespace"]
    size = len(_LAST_APPLIED) + _json_bytes({**manifest, "metadata": metadata}) + len("\n")
    size += sum(len(key) + byte_length(str(value or "")) for key, value in others.items())
    if size <= ANNOTATION_BYTES:
        return []
    message = f"would come to {size:,} bytes with kubectl's copy of the object, over the limit of {ANNOTATION_BYTES:,}"
    help = "Use `kubectl apply --server-side` or `kubectl create`, which keep no such copy."
    return [Problem(OBJECT_TOO_LARGE, ("metadata", "annotations"), message, help)]


def _surely_fits(value: JsonObject, limit: int) -> bool:
    """marshal is five times as quick as json, and none of its bytes takes more than six in JSON."""
    with suppress(ValueError):  # it takes no subclass of str or dict
        return 6 * len(marshal.dumps(value, 2)) <= limit
    return False


def _json_bytes(value: JsonObject) -> int:
    """As Go writes it, with six bytes for each of < > &."""
    text = _compact_json(value)
    return byte_length(text) + 5 * sum(map(text.count, "<>&"))
