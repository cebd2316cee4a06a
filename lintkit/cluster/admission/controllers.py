"""What a workload's controller will ask the server for: ReplicaSets, Jobs, claims and pods."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.request import AdmissionRequest
from lintkit.cluster.admission.view import as_created
from lintkit.cluster.admission.wire import UID
from lintkit.manifest.resource import Key
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at, text_at

_HASH = "xxxxxxxxxx"  # stands for what a controller works out


class Child(NamedTuple):
    """One of the objects that a workload leads to."""

    request: AdmissionRequest
    template: FieldPath  # where the workload holds it

    def in_workload(self, path: FieldPath) -> FieldPath:
        """A ReplicaSet has its Deployment's spec, and its pods' labels."""
        is_shared = self.request.key.kind == "ReplicaSet" and path[:1] == ("spec",)
        return path if is_shared else (*self.template, *path)


def is_workload(key: Key) -> bool:
    return key.kind != "Pod" and dig(table("pods.yaml")["workloads"], key.kind, "group") == key.group


def pod_count(workload: JsonObject) -> int:
    """How many pods it runs at a time, at the least."""
    spec = mapping_at(workload, "spec")
    if spec.get("suspend"):
        return 0
    if workload["kind"] in ("Job", "CronJob"):
        job = mapping_at(spec, "jobTemplate", "spec") or spec
        parallelism = int(job.get("parallelism", 1))
        return min(parallelism, int(job.get("completions", parallelism)))
    return int(spec.get("replicas", 1))


def between(workload: JsonObject, namespace: str, minor: int) -> Child | None:
    """The ReplicaSet of a Deployment, or the Job of a CronJob."""
    spec, name = workload["spec"], text_at(workload, "metadata", "name")
    if workload["kind"] == "CronJob":
        body = {"apiVersion": "batch/v1", "kind": "Job", **mapping_at(spec, "jobTemplate")}
        return _child(body, workload, {"name": f"{name}-00000000"}, ("spec", "jobTemplate"), namespace, minor)
    if workload["kind"] != "Deployment":
        return None
    hashed, selector = {"pod-template-hash": _HASH}, mapping_at(spec, "selector")
    template = _labelled(mapping_at(spec, "template"), hashed)
    own = {key: spec[key] for key in ("replicas", "minReadySeconds") if key in spec}
    own |= {"selector": selector | {"matchLabels": mapping_at(selector, "matchLabels") | hashed}, "template": template}
    annotations = mapping_at(workload, "metadata", "annotations") | {"deployment.kubernetes.io/revision": "1"}
    metadata = {"name": f"{name}-{_HASH}", "labels": template["metadata"]["labels"], "annotations": annotations}
    body = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "spec": own}
    return _child(body, workload, metadata, ("spec", "template"), namespace, minor)


def pod_of(workload: JsonObject, namespace: str, minor: int) -> Child:
    kind, name = workload["kind"], text_at(workload, "metadata", "name")
    facts = table("pods.yaml")["workloads"][kind]
    path = tuple(facts["template"])
    added = {label: _HASH for label in facts["adds"] if not label.endswith("completion-index")}
    added |= {label: name for label in added if label.endswith("job-name")}
    template = _labelled(mapping_at(workload, *path), added)
    metadata = {"generateName": f"{name}-"}
    if kind == "StatefulSet":
        metadata["name"] = f"{name}-0"
        template["spec"] = _with_claims(workload, mapping_at(template, "spec"))
    maker = {"Deployment": ("apps/v1", "ReplicaSet"), "CronJob": ("batch/v1", "Job")}.get(kind)
    owner = {"apiVersion": maker[0], "kind": maker[1], "metadata": {"name": f"{name}-{_HASH}"}} if maker else workload
    return _child({"apiVersion": "v1", "kind": "Pod", **template}, owner, metadata, path, namespace, minor)


def claims_of(workload: JsonObject, namespace: str, minor: int) -> Iterator[Child]:
    """Those of a StatefulSet's first pod."""
    for index, template in enumerate(list_at(workload, "spec", "volumeClaimTemplates")):
        labelled = _labelled(template, mapping_at(workload, "spec", "selector", "matchLabels"))
        body = labelled | {"apiVersion": "v1", "kind": "PersistentVolumeClaim"}
        metadata = {"name": _claim_name(template, workload), "ownerReferences": []}
        yield _child(body, workload, metadata, ("spec", "volumeClaimTemplates", index), namespace, minor)


def _claim_name(template: JsonObject, workload: JsonObject) -> str:
    return f"{text_at(template, 'metadata', 'name')}-{text_at(workload, 'metadata', 'name')}-0"


def _with_claims(workload: JsonObject, spec: JsonObject) -> JsonObject:
    claims = [
        {"name": text_at(each, "metadata", "name"), "persistentVolumeClaim": {"claimName": _claim_name(each, workload)}}
        for each in list_at(workload, "spec", "volumeClaimTemplates")
    ]
    # A claim takes the place of a volume of its name. The others keep their positions, which findings point to.
    volumes = {text_at(volume, "name"): volume for volume in (*list_at(spec, "volumes"), *claims)}
    names = {
        "hostname": f"{text_at(workload, 'metadata', 'name')}-0",
        "subdomain": dig(workload, "spec", "serviceName"),
    }
    return spec | names | {"volumes": list(volumes.values())}


def _labelled(template: JsonObject, added: JsonObject) -> JsonObject:
    metadata = mapping_at(template, "metadata")
    return template | {"metadata": metadata | {"labels": added | mapping_at(metadata, "labels")}}


def _child(body: JsonObject, owner: JsonObject, own: JsonObject, path: FieldPath, namespace: str, minor: int) -> Child:
    reference = {field: owner[field] for field in ("apiVersion", "kind")}
    reference |= {
        "name": text_at(owner, "metadata", "name"),
        "uid": UID,
        "controller": True,
        "blockOwnerDeletion": True,
    }
    kept = {k: v for k, v in mapping_at(body, "metadata").items() if k in ("labels", "annotations", "finalizers")}
    body = body | {"metadata": kept | {"ownerReferences": [reference]} | own}
    key = Key(body["apiVersion"].rpartition("/")[0], body["kind"], namespace, own.get("name", ""))
    controller = table("admission/facts.yaml")["controllers"][owner["kind"]]
    has_defaults = body["kind"] == "ReplicaSet"  # those of its Deployment
    stored = body if has_defaults else as_created(body, namespace, minor)
    return Child(AdmissionRequest("CREATE", body["apiVersion"], key, stored, None, body, controller), path)
