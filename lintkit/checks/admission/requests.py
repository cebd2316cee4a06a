"""The writes of a release as the requests that the server gets."""

import json

from lintkit.catalog import table
from lintkit.cluster.admission.request import AdmissionRequest, Operation
from lintkit.cluster.admission.view import View
from lintkit.cluster.state import Entry
from lintkit.deploy.operation import Outcome, Write
from lintkit.kube.verdict import Client
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject, mapping_at

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def operation_of(write: Write) -> Operation:
    return "DELETE" if write.after is None else "UPDATE" if write.before else "CREATE"


def request_of(write: Write, entry: Entry, outcome: Outcome, view: View) -> AdmissionRequest:
    """`entry` is the one after the write, or for a deletion the one before."""
    resource = entry.resource
    new, old = (marked(each, outcome, view) if each else None for each in (write.after, write.before))
    return AdmissionRequest(
        operation_of(write), resource.manifest.api_version, resource.key, new or {}, old, resource.body
    )


def is_skipped(request: AdmissionRequest, entry: Entry, outcome: Outcome) -> bool:
    """A client that works out its own patch sends nothing if that is empty."""
    if request.operation != "UPDATE" or outcome.deployer.client_for(entry.resource) is Client.SERVER_SIDE:
        return False
    return _content(request.object) == _content(request.old or {})


def _content(stored: JsonObject) -> JsonObject:
    metadata = mapping_at(stored, "metadata")
    annotations = {key: value for key, value in mapping_at(metadata, "annotations").items() if key != _LAST_APPLIED}
    return stored | {"status": None, "metadata": (mapping_at(metadata, "labels"), annotations)}


def marked(entry: Entry, outcome: Outcome, view: View) -> JsonObject:
    """The stored object, with the labels and annotations that its deployer adds."""
    stored, deployer, owner = view.stored(entry), outcome.deployer, entry.owner
    if entry.is_observed or owner is None:
        return stored
    own = table("admission/facts.yaml")["marks"].get(deployer.field_manager, {})
    added = {
        field: {key: owner.namespace if key.endswith("/namespace") else owner.name for key in own.get(field, ())}
        for field in ("labels", "annotations")
    }
    if deployer.helm:
        names = table("helm.yaml")["ownership"]
        added["labels"][names["label"]] = "Helm"
        added["annotations"] |= {names["name"]: owner.name, names["namespace"]: owner.namespace}
    elif deployer.client_for(entry.resource) is Client.KUBECTL:
        added["annotations"][_LAST_APPLIED] = json.dumps({"kind": entry.resource.key.kind})
    metadata = mapping_at(stored, "metadata")
    merged = {field: mapping_at(metadata, field) | marks for field, marks in added.items() if marks}
    return stored | {"metadata": metadata | merged}


def revisions(outcome: Outcome) -> list[int]:
    """Those of which the cluster shows Helm's record."""
    prefix, secrets = _record_name(outcome, ""), outcome.before.of_kind("", "Secret", outcome.owner.namespace)
    numbers = (
        each.resource.key.name.removeprefix(prefix) for each in secrets if each.resource.key.name.startswith(prefix)
    )
    return [int(number) for number in numbers if number.isdecimal()]


def record_request(outcome: Outcome) -> AdmissionRequest:
    """Helm stores the release in a Secret before it sends any hook or template."""
    revision = str(max(revisions(outcome), default=int(outcome.old is not None)) + 1)
    key = Key("", "Secret", outcome.owner.namespace, _record_name(outcome, revision))
    status = "pending-upgrade" if outcome.old else "pending-install"
    labels = {"name": outcome.owner.name, "owner": "helm", "status": status, "version": revision, "createdAt": "0"}
    metadata = {"name": key.name, "namespace": key.namespace, "labels": labels}
    content = {"type": "helm.sh/release.v1", "data": {"release": placeholders.ENCODED}}
    return AdmissionRequest(
        "CREATE", "v1", key, {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, **content}
    )


def _record_name(outcome: Outcome, revision: str) -> str:
    return f"sh.helm.release.v1.{outcome.owner.name}.v{revision}"
