"""The real verdicts on many mutations from few Helm runs.

Helm and kubectl carry on past an object that the server refuses, so the cluster shows which were taken. A sentinel
that is sent last proves that the run got that far; without it the batch is halved and tried again.
"""

from conformance import flow
from conformance.cases import TEMPLATE, Case, Side
from conformance.clients import Client, OldRefusedError, real_answer
from conformance.cluster import Cluster
from conformance.mutations import Mutation
from lintkit.manifest.values import JsonObject, dig, mapping_at

SIZE = 120
_MARK = "example.test/step"  # an annotation on the new side of an upgrade, which shows whether it was stored
_SENTINEL = {"apiVersion": "sentinel.test/v1", "kind": "Zzz", "metadata": {"name": "last"}}
_SENTINEL_DEFINITION = {
    "metadata": {"name": "zzzs.sentinel.test"},
    "spec": {
        "group": "sentinel.test",
        "scope": "Namespaced",
        "names": {"kind": "Zzz", "plural": "zzzs"},
        "versions": [
            {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
        ],
    },
}

Verdict = bool | None  # whether it was accepted; None if the old side was refused


def prepare(cluster: Cluster) -> None:
    cluster.api.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", _SENTINEL_DEFINITION)
    cluster.wait_for_custom_apis()
    cluster.checkpoint()


def traceable(mutation: Mutation) -> Mutation:
    """The mutation as it will be sent: marked so that it can share a run, or else set to run alone."""
    name = dig(mutation.new, "metadata", "name")
    annotations = mapping_at(mutation.new, "metadata").get("annotations", {})
    if mutation.alone or not name or not isinstance(name, str) or not isinstance(annotations, dict):
        return mutation._replace(alone=True)
    return mutation if mutation.old is None else mutation._replace(new=_marked(mutation.new))


def as_case(mutation: Mutation, kube: str) -> Case:
    old = None if mutation.old is None else _side([mutation.old], mutation.crds)
    return Case(mutation.title, _side([mutation.new], mutation.crds), False, old, kube)


def verdicts(cluster: Cluster, client: str, batch: list[Mutation]) -> list[Verdict]:
    """The batch holds only creates or only upgrades."""
    if len(batch) <= 1:
        return [_alone(cluster, client, mutation) for mutation in batch]
    if (found := _together(cluster, client, batch)) is not None:
        return found
    half = len(batch) // 2
    return verdicts(cluster, client, batch[:half]) + verdicts(cluster, client, batch[half:])


def _alone(cluster: Cluster, client: str, mutation: Mutation) -> Verdict:
    try:
        return real_answer(cluster, as_case(mutation, cluster.version), client).accepted
    except OldRefusedError:
        return None


def _together(cluster: Cluster, client_name: str, batch: list[Mutation]) -> list[Verdict] | None:
    cluster.reset()
    client, crds = Client(cluster, client_name), tuple(crd for mutation in batch for crd in mutation.crds)
    first = [mutation.old or mutation.new for mutation in batch]
    answer = client.install(_side([*first, _SENTINEL], crds))
    if cluster.api.stored(_SENTINEL) is None:
        return None
    installed: list[Verdict] = [answer.accepted or cluster.api.stored(obj) is not None for obj in first]
    if batch[0].old is None:
        return installed
    if not answer.accepted:
        if all(installed):
            return None
        rest = iter(verdicts(cluster, client_name, [m for m, taken in zip(batch, installed, strict=True) if taken]))
        return [next(rest) if taken else None for taken in installed]
    answer = client.upgrade(_side([*(mutation.new for mutation in batch), _marked(_SENTINEL)], crds))
    if not _has_mark(cluster, _SENTINEL):
        return None
    return [answer.accepted or _has_mark(cluster, mutation.new) for mutation in batch]


def _marked(obj: JsonObject) -> JsonObject:
    metadata = obj["metadata"]
    return {**obj, "metadata": {**metadata, "annotations": {**metadata.get("annotations", {}), _MARK: "new"}}}


def _has_mark(cluster: Cluster, obj: JsonObject) -> bool:
    return dig(cluster.api.stored(obj), "metadata", "annotations", _MARK) is not None


def _side(objects: list[JsonObject], crds: tuple[JsonObject, ...]) -> Side:
    return {**({"crds/crds.yaml": flow.text(*crds)} if crds else {}), TEMPLATE: flow.text(*objects)}
