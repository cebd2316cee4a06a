"""Puts admission's objects on a real server, and asks it about others."""

from collections.abc import Iterable
from functools import partial
from uuid import uuid4

from conformance.api import Api, wait_for
from conformance.cluster import Cluster
from lintkit.errors import LintkitError
from lintkit.manifest.values import JsonObject, dig, list_at, text_at

_REGISTRATION = "admissionregistration.k8s.io/v1"
_REFUSED_EVENTS = ("FailedCreate", "ReplicaSetCreateError")
_APPS = ("deployments", "replicasets", "statefulsets", "daemonsets")  # owners come first
_WORKLOADS = (*(f"/apis/apps/v1/{plural}" for plural in _APPS), "/apis/batch/v1/jobs")


def policy(name: str, spec: JsonObject, binding: JsonObject | None = None) -> list[JsonObject]:
    """With a binding that denies."""
    common = {"apiVersion": _REGISTRATION, "metadata": {"name": name}}
    bound = {"policyName": name, "validationActions": ["Deny"], **(binding or {})}
    return [
        {**common, "kind": "ValidatingAdmissionPolicy", "spec": spec},
        {**common, "kind": "ValidatingAdmissionPolicyBinding", "spec": bound},
    ]


def constraints(group: str, resource: str, names: Iterable[str] = ()) -> JsonObject:
    rule = {"apiGroups": [group], "apiVersions": ["*"], "operations": ["CREATE", "UPDATE"], "resources": [resource]}
    return {"resourceRules": [rule | {"resourceNames": list(names)}]}


def refusal(api: Api, body: JsonObject, dry_run: bool = True) -> str:
    """Why the server does not create the object; nothing if it does."""
    query = "?fieldValidation=Strict" + "&dryRun=All" * dry_run
    status, answer = api.request("POST", api.collection(body) + query, body)
    if status == 0:
        raise LintkitError(f"The test server is gone, which is no verdict: {answer}")
    return "" if status == 201 else text_at(answer, "message") or str(answer)


def create(cluster: Cluster, objects: Iterable[JsonObject]) -> None:
    """No controller counts a quota's use here, so its status is set as it is written."""
    for body in objects:
        if cluster.api.stored(body) is None and (reason := refusal(cluster.api, body, dry_run=False)):
            raise LintkitError(f"The server refuses {body['kind']}/{body['metadata']['name']}: {reason}")
        if body["kind"] == "CustomResourceDefinition":
            cluster.wait_for_custom_apis()
        elif body["kind"] == "ResourceQuota" and "status" in body:
            path = f"{cluster.api.collection(body)}/{body['metadata']['name']}/status"
            cluster.api.send("PATCH", path, {"status": body["status"]})


def settle(cluster: Cluster) -> None:
    """Wait until the plugins have seen all that was made, by making a policy last and waiting until it refuses."""
    mark = uuid4().hex
    spec = {
        "matchConstraints": constraints("", "namespaces/status"),
        "validations": [{"expression": "false", "message": mark}],
    }
    canary = policy(f"canary-{mark}", spec)
    create(cluster, canary)
    probe = partial(cluster.api.request, "PATCH", "/api/v1/namespaces/default/status?dryRun=All", {})
    wait_for("the policies to take effect", lambda: text_at(probe()[1], "message").endswith(mark))
    for body in canary:
        cluster.api.send("DELETE", f"{cluster.api.collection(body)}/{body['metadata']['name']}", None)


def _workload_uids(api: Api) -> set[str]:
    """Of the stored workloads, and of the ReplicaSets whose owner is stored too."""
    uids: set[str] = set()
    for path in _WORKLOADS:
        for each in api.items(path):
            if all(owner["uid"] in uids for owner in list_at(each, "metadata", "ownerReferences")):
                uids.add(each["metadata"]["uid"])
    return uids


def pods_are_refused(api: Api, is_upgrade: bool) -> bool:
    """Waits until a controller is refused, or all have what they want. No pod gets ready, so a rollout only starts."""

    def is_refused() -> bool:
        refusals = (event for event in api.items("/api/v1/events") if event.get("reason") in _REFUSED_EVENTS)
        refused_uids = {text_at(event, "involvedObject", "uid") for event in refusals}
        # Controllers write events late, so one about the last case can arrive after the reset.
        return bool(refused_uids and refused_uids & _workload_uids(api))

    def has_pods(workload: JsonObject) -> bool:
        wanted, status = dig(workload, "spec", "replicas"), workload["status"]
        is_seen = status.get("observedGeneration") == workload["metadata"]["generation"]
        return bool(is_seen and status.get("updatedReplicas", 0) >= (min(wanted, 1) if is_upgrade else wanted))

    def is_done() -> bool:
        workloads = (
            each for plural in ("deployments", "statefulsets") for each in api.items(f"/apis/apps/v1/{plural}")
        )
        return all(map(has_pods, workloads))

    wait_for("the controllers", lambda: is_refused() or is_done(), 30)
    return is_refused()
