"""What an object counts for in a ResourceQuota, and which quotas it falls under."""

from fractions import Fraction

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import Amounts, amounts_at, containers, of_pod, total
from lintkit.cluster.admission.classes import storage_class
from lintkit.kube.selectors import expression_holds
from lintkit.manifest.values import JsonObject, dig, list_at, mapping_at

_ONE = Fraction(1)
_CLASS_SCOPES = {
    ("pods", "PriorityClass"): "priorityClassName",
    ("persistentvolumeclaims", "VolumeAttributesClass"): "volumeAttributesClassName",
}


def usage_of(stored: JsonObject, resource: str) -> Amounts:
    """`resource` is the plural, with a dot and the group where there is one."""
    usage = {f"count/{resource}": _ONE}
    if resource == "pods" and dig(stored, "status", "phase") in ("Succeeded", "Failed"):
        return usage
    if resource in table("admission/facts.yaml")["quota"]["counted"]:
        usage[resource] = _ONE
    own = {"pods": _pod_usage, "services": _service_usage, "persistentvolumeclaims": _claim_usage}.get(resource)
    return usage | own(stored) if own else usage


def _pod_usage(pod: JsonObject) -> Amounts:
    compute, overhead = table("admission/facts.yaml")["quota"]["compute"], amounts_at(pod, "spec", "overhead")
    usage = {}
    for name, amount in total([of_pod(pod, "requests"), overhead]).items():
        usage[f"requests.{name}"] = amount
        if name in compute or name.startswith("hugepages-"):
            usage[name] = amount
    for name, amount in of_pod(pod, "limits").items():
        if name in compute and amount:
            usage[f"limits.{name}"] = amount + overhead.get(name, 0)
    return usage


def _service_usage(service: JsonObject) -> Amounts:
    spec = mapping_at(service, "spec")
    if spec.get("type") not in ("NodePort", "LoadBalancer"):
        return {}
    ports = list_at(spec, "ports")
    if spec.get("allocateLoadBalancerNodePorts") is False:
        ports = [port for port in ports if port.get("nodePort")]
    balancers = spec["type"] == "LoadBalancer"
    return {"services.nodeports": Fraction(len(ports)), "services.loadbalancers": Fraction(balancers)}


def _claim_usage(claim: JsonObject) -> Amounts:
    size = amounts_at(claim, "spec", "resources", "requests").get("storage", Fraction(0))
    usage = {"persistentvolumeclaims": _ONE, "requests.storage": size}
    if name := storage_class(claim):
        usage |= {f"{name}.storageclass.storage.k8s.io/{counted}": amount for counted, amount in usage.items()}
    return usage


def is_in_scope(quota: JsonObject, stored: JsonObject, resource: str) -> bool:
    named = [{"scopeName": name, "operator": "Exists"} for name in list_at(quota, "spec", "scopes")]
    terms = [*named, *list_at(quota, "spec", "scopeSelector", "matchExpressions")]
    return all(_has_scope(term, stored, resource) for term in terms)


def _has_scope(term: JsonObject, stored: JsonObject, resource: str) -> bool:
    scope = term.get("scopeName", "")
    if field := _CLASS_SCOPES.get((resource, scope)):
        name = dig(stored, "spec", field)
        return expression_holds(term | {"key": scope}, {scope: name} if name else {})
    if resource != "pods":
        return False
    if scope in ("Terminating", "NotTerminating"):
        return ("activeDeadlineSeconds" in stored["spec"]) is (scope == "Terminating")
    if scope in ("BestEffort", "NotBestEffort"):
        return (qos_class(stored) == "BestEffort") is (scope == "BestEffort")
    return scope == "CrossNamespacePodAffinity" and _looks_across_namespaces(stored)


def qos_class(pod: JsonObject) -> str:
    holders = [pod["spec"]] if dig(pod, "spec", "resources") else [container for _, container in containers(pod)]
    pairs = [
        (amounts_at(holder, "resources", "requests").get(name), amounts_at(holder, "resources", "limits").get(name))
        for holder in holders
        for name in ("cpu", "memory")
    ]
    if not any(request or limit for request, limit in pairs):
        return "BestEffort"
    return "Guaranteed" if all(limit and request == limit for request, limit in pairs) else "Burstable"


def _looks_across_namespaces(pod: JsonObject) -> bool:
    terms = []
    for side in ("podAffinity", "podAntiAffinity"):
        affinity = mapping_at(pod, "spec", "affinity", side)
        terms += list_at(affinity, "requiredDuringSchedulingIgnoredDuringExecution")
        preferred = list_at(affinity, "preferredDuringSchedulingIgnoredDuringExecution")
        terms += [mapping_at(each, "podAffinityTerm") for each in preferred]
    return any("namespaces" in term or "namespaceSelector" in term for term in terms)
