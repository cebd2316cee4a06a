"""What a workload's controller will ask the server for: ReplicaSets, Jobs, claims and pods."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.chain import AdmissionChain
from lintkit.cluster.admission.quota import Charge
from lintkit.cluster.admission.request import AdmissionRequest
from lintkit.cluster.admission.view import AdmissionView, as_created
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


# What workloads take of a quota, through the pods and claims that their controllers make.

PASSING = ("Job", "CronJob")  # their pods end, and give back what they took


def charge(child: Child, copies: int, chain: AdmissionChain, view: AdmissionView) -> Charge:
    return Charge.of(chain.mutated(child.request, view).object, view, copies)


def pods_running(workload: JsonObject) -> int:
    if workload["kind"] in PASSING:
        return 0
    counted = dig(workload, "status", "replicas") or dig(workload, "status", "currentNumberScheduled")
    return int(counted or pod_count(workload))


def pods_wanted(request: AdmissionRequest) -> int:
    """A DaemonSet has at least one, and as many as before where the cluster shows that."""
    if request.key.kind == "DaemonSet" and request.old:
        return pods_running(request.old)
    return pod_count(request.object)


def new_claims(request: AdmissionRequest, view: AdmissionView) -> Iterator[tuple[Child, int]]:
    """For each claim template, how many claims are still to be made. Those of earlier pods stay."""
    wanted, had = pod_count(request.object), pod_count(request.old) if request.old else 0
    for claim in claims_of(request.object, request.key.namespace, view.minor):
        prefix = claim.request.key.name.removesuffix("0")
        names = (each.resource.key.name for each in view.entries(*claim.request.key[:3]))
        there = sum(name.startswith(prefix) and name.removeprefix(prefix).isdecimal() for name in names)
        yield claim, max(wanted - max(had, there), 0)


def surges(request: AdmissionRequest, chain: AdmissionChain, view: AdmissionView) -> Iterator[list[Charge]]:
    """What a Deployment needs beyond its new pods if no old pod may go first: at its first step, and at its last."""
    new, old, namespace = request.object, request.old, request.key.namespace
    if request.key.kind != "Deployment" or not old or dig(old, "spec", "template") == dig(new, "spec", "template"):
        return
    wanted, rolling = pod_count(new), dig(new, "spec", "strategy", "rollingUpdate")
    if not rolling or not pods_running(old) or not _needs_surge(rolling, wanted):
        return
    fresh, stale = (charge(pod_of(each, namespace, view.minor), 1, chain, view) for each in (new, old))
    yield [fresh._replace(copies=1 - wanted), stale._replace(copies=min(wanted, pods_running(old)))]
    yield [fresh._replace(copies=0), stale]


def _needs_surge(rolling: JsonObject, replicas: int) -> bool:
    """maxUnavailable is rounded down. If maxSurge is zero too, the controller lets one pod go."""
    unavailable, surge = (str(rolling.get(field, 0)) for field in ("maxUnavailable", "maxSurge"))
    allowed = int(unavailable.rstrip("%")) * replicas // 100 if unavailable.endswith("%") else int(unavailable)
    return not allowed and bool(int(surge.rstrip("%")))


def in_sight(namespace: str, chain: AdmissionChain, view: AdmissionView) -> Iterator[Charge]:
    """What the namespace is seen to hold. What a controller has made counts through its workload."""
    for place in [place for place in view.cluster.entries if place[2] == namespace]:
        for entry in view.entries(*place):
            resource = entry.resource
            if entry.assumed or not entry.subject or list_at(resource.body, "metadata", "ownerReferences"):
                continue
            stored = view.stored(entry)
            yield Charge.of(stored, view)
            if is_workload(resource.key):
                yield charge(pod_of(stored, namespace, view.minor), pods_running(stored), chain, view)
                claims = [] if entry.is_observed else claims_of(stored, namespace, view.minor)
                yield from (charge(claim, pods_running(stored), chain, view) for claim in claims)
