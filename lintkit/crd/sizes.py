"""Objects too large for a client or for the server."""

import json

from lintkit.kube.validation.metadata import ANNOTATION_BYTES
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.values import Mapping, mapping_at

_REQUEST_BYTES = 3 * 1024 * 1024
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def json_bytes(value: Mapping) -> int:
    """As Go writes it, with six bytes for each of < > &."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), check_circular=False, default=str)
    return len(text.encode(errors="replace")) + 5 * sum(map(text.count, "<>&"))


def size_problems(manifest: Mapping, size: int, client: Client) -> list[Problem]:
    if size > _REQUEST_BYTES:
        message = f"makes the object {size:,} bytes of JSON, over the server's limit of {_REQUEST_BYTES:,}"
        return [Problem("object-too-large", ("spec",), message, "Make it smaller; in a CRD, drop the descriptions.")]
    if client is Client.KUBECTL and size > ANNOTATION_BYTES // 3:
        annotations = mapping_at(manifest, "metadata", "annotations")
        others = {key: str(value) for key, value in annotations.items() if key != _LAST_APPLIED}
        if _LAST_APPLIED in annotations:
            size = json_bytes({**manifest, "metadata": {**manifest["metadata"], "annotations": others}})
        size += len(_LAST_APPLIED) + 1 + sum(len(key) + len(value.encode()) for key, value in others.items())
        if size > ANNOTATION_BYTES:
            message = f"would come to {size:,} bytes with kubectl's copy of the object, over the limit of 262,144"
            help = "Use `kubectl apply --server-side` or `kubectl create`, which keep no such copy."
            return [Problem("object-too-large", ("metadata", "annotations"), message, help)]
    return []
