"""Objects too large for a client or for the server."""

import json

from lintkit.kube.refusals import OBJECT_TOO_LARGE
from lintkit.kube.validation.metadata import ANNOTATION_BYTES, byte_length
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import JsonObject, mapping_at

_REQUEST_BYTES = 3 * 1024 * 1024
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_compact_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False, default=str).encode


def request_problems(manifest: JsonObject) -> list[Problem]:
    if (size := _json_bytes(manifest)) <= _REQUEST_BYTES:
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


def _json_bytes(value: JsonObject) -> int:
    """As Go writes it, with six bytes for each of < > &."""
    text = _compact_json(value)
    return byte_length(text) + 5 * sum(map(text.count, "<>&"))
