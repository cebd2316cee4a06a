"""Puts the objects of a case's `cluster` on the real server, with their status and their field managers."""

import time

from conformance.cluster import Cluster
from lintkit.cluster import snapshot
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import dig

# Deleting these takes long, and takes other objects along.
_PATCHED = ("Namespace", "CustomResourceDefinition")
_POLICY_REFRESH_SECONDS = 2  # the server reads its admission policies anew every second


def fill(cluster: Cluster, text: str) -> None:
    """An object that is there already, as from the old side, is replaced."""
    manifests = snapshot.objects_in(text, "the case's cluster")
    for manifest in manifests:
        _put(cluster, manifest)
        if manifest.is_crd:
            cluster.wait_for_custom_apis()
    if any(manifest.kind == "ValidatingAdmissionPolicyBinding" for manifest in manifests):
        time.sleep(_POLICY_REFRESH_SECONDS)


def _put(cluster: Cluster, manifest: Manifest) -> None:
    api, body = cluster.api, manifest.body
    collection = api.collection(body)
    path = f"{collection}/{manifest.name}"
    if manifest.kind in _PATCHED and api.get(path):
        api.send("PATCH", path, body)
    else:
        api.request("DELETE", path)
        api.send("POST", collection, body)
    if "status" in body:
        api.send("PATCH", f"{path}/status", {"status": body["status"]})
    # One empty entry is how a request asks for no managers at all.
    api.send("PATCH", path, {"metadata": {"managedFields": dig(body, "metadata", "managedFields") or [{}]}})
