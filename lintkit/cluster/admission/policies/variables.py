"""The variables that the server gives to a policy's expressions."""

from lintkit.cluster.admission import wire
from lintkit.cluster.admission.policies.matching import Attributes
from lintkit.kube.assigned import AssignedNumber, AssignedText
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at

_AUTOSCALER_V1 = "autoscaling/v1"
_CPU_TARGET = "targetCPUUtilizationPercentage"


def objects_of(attributes: Attributes, api_version: str) -> JsonObject:
    """`api_version` is the one that the policy's rule names."""
    request, minor = attributes.request, attributes.view.minor
    old = wire.stored_object(request.old, request.key.namespace, minor) if request.old else None
    new = wire.new_object(request, minor)
    return {"object": _converted(new, api_version), "oldObject": _converted(old, api_version), "params": None}


def context_of(attributes: Attributes, api_version: str) -> JsonObject:
    name, namespace = attributes.request.key.namespace, None
    if name:
        known = attributes.namespace or {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
        namespace = wire.stored_object({"status": {"phase": "Active"}} | known, "", attributes.view.minor)
    authorizers: JsonObject = {"authorizer": {}, "authorizer.requestResource": {}}
    return {"request": _request(attributes, api_version), "namespaceObject": namespace, **authorizers}


def _request(attributes: Attributes, api_version: str) -> JsonObject:
    request = attributes.request
    key, plural = request.key, attributes.view.plural(*request.key[:2])
    seen, sent = (_group_version(each) for each in (api_version, request.api_version))
    user = {"username": "user", "groups": ["system:authenticated"]}
    if request.controller:
        groups = ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"]
        user = {"username": f"system:serviceaccount:kube-system:{request.controller}", "groups": groups}
    described = {
        "kind": seen | {"kind": key.kind},
        "resource": seen | {"resource": plural},
        "requestKind": sent | {"kind": key.kind},
        "requestResource": sent | {"resource": plural},
        "operation": request.operation,
        "userInfo": user,
        "dryRun": False,
        "options": {"apiVersion": "meta.k8s.io/v1", "kind": f"{request.operation.title()}Options"},
    }
    return described | {field: value for field, value in (("name", key.name), ("namespace", key.namespace)) if value}


def _group_version(api_version: str) -> JsonObject:
    group, _, version = api_version.rpartition("/")
    return {"group": group, "version": version}


def _converted(stored: JsonObject | None, api_version: str) -> JsonObject | None:
    """Of the versions that a server has side by side, only an autoscaler's differ in their fields."""
    if stored is None or stored["apiVersion"] == api_version:
        return stored
    if _AUTOSCALER_V1 not in (api_version, stored["apiVersion"]):
        return stored | {"apiVersion": api_version}
    spec = {k: v for k, v in mapping_at(stored, "spec").items() if k not in (_CPU_TARGET, "metrics", "behavior")}
    if api_version != _AUTOSCALER_V1:
        target = {"type": "Utilization", "averageUtilization": dig(stored, "spec", _CPU_TARGET) or 80}
        spec["metrics"] = [{"type": "Resource", "resource": {"name": "cpu", "target": target}}]
    for metric in list_at(stored, "spec", "metrics"):
        if dig(metric, "resource", "name") == "cpu" and (
            share := dig(metric, "resource", "target", "averageUtilization")
        ):
            spec.setdefault(_CPU_TARGET, share)
    return stored | {"apiVersion": api_version, "spec": spec}


def with_other_picks(value: Json) -> Json:
    """A Service as it would be if the server had picked another address and other node ports."""
    if isinstance(value, dict):
        return {key: with_other_picks(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(with_other_picks, value))
    return 30000 if isinstance(value, AssignedNumber) else "172.20.0.7" if isinstance(value, AssignedText) else value
