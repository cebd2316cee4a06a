"""ResourceQuota: what each quota has left as the requests of one release go by."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import Amounts, amounts_at, containers, of_pod, show_amount, times, total
from lintkit.cluster.admission.classes import storage_class
from lintkit.cluster.admission.request import QUOTA_EXCEEDED, Refusal
from lintkit.cluster.admission.view import AdmissionView
from lintkit.cluster.state import Entry
from lintkit.kube import apis
from lintkit.kube.selectors import expression_holds
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at

# What an object counts for in a ResourceQuota, and which quotas it falls under.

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


_NOT_COUNTED = "lintkit has counted this quota's use itself, from the objects that are in the input"


class Charge(NamedTuple):
    """So many objects like `stored`; fewer than none for those that go away."""

    stored: JsonObject
    resource: str  # the plural, with a dot and the group where there is one
    copies: int = 1

    @staticmethod
    def of(stored: JsonObject, view: AdmissionView, copies: int = 1) -> "Charge":
        group = apis.group_of(stored["apiVersion"])
        return Charge(stored, f"{view.plural(group, stored['kind'])}.{group}".removesuffix("."), copies)

    def under(self, quota: JsonObject) -> Amounts:
        is_counted = is_in_scope(quota, self.stored, self.resource)
        return times(usage_of(self.stored, self.resource), self.copies) if is_counted else {}


class _Quota(NamedTuple):
    entry: Entry
    stored: JsonObject
    hard: Amounts
    used: Amounts
    is_counted: bool  # by the cluster itself, and not by lintkit from what is in the input


class Ledger:
    """`in_sight` gives what a namespace holds before the release, for a quota that the cluster has not counted."""

    def __init__(self, before: AdmissionView, in_sight: Callable[[str], Iterable[Charge]]) -> None:
        self._before, self._in_sight = before, in_sight
        self._charges: dict[str, list[Charge]] = defaultdict(list)
        self._totals: dict[Resource, tuple[int, Amounts]] = {}  # how many of the charges are in the total

    def add(self, namespace: str, charges: Iterable[Charge]) -> None:
        self._charges[namespace] += charges

    def refusals(
        self, namespace: str, charges: list[Charge], view: AdmissionView, who: str = "it needs"
    ) -> Iterator[Refusal]:
        """The first of the charges is for the object that is sent."""
        for quota in self._quotas(namespace, view):
            wanted = total(charge.under(quota.stored) for charge in charges)
            for refusal in _unstated(quota, charges[0]) or _exceeded(quota, wanted, charges[0].stored, who):
                yield refusal if quota.is_counted else refusal.doubted(_NOT_COUNTED)

    def _quotas(self, namespace: str, view: AdmissionView) -> Iterator[_Quota]:
        for entry in view.entries("", "ResourceQuota", namespace):
            stored, earlier = view.stored(entry), self._before.cluster.get(entry.resource.key)
            status = dig(earlier.resource.body, "status") if earlier and earlier.is_observed else None
            hard = amounts_at(status, "hard") if entry.is_observed else amounts_at(stored, "spec", "hard")
            if entry.resource not in self._totals:
                estimate = (charge.under(stored) for charge in self._in_sight(namespace))
                self._totals[entry.resource] = 0, amounts_at(status, "used") if status else total(estimate)
            done, used = self._totals[entry.resource]
            used = total([used, *(charge.under(stored) for charge in self._charges[namespace][done:])])
            self._totals[entry.resource] = len(self._charges[namespace]), used
            yield _Quota(entry, stored, hard, used, hard == amounts_at(status, "hard"))


def _unstated(quota: _Quota, charge: Charge) -> list[Refusal]:
    """A quota on cpu or memory makes each container say how much it needs."""
    pod = charge.stored
    if charge.resource != "pods" or dig(pod, "spec", "resources") or not charge.under(quota.stored):
        return []
    mandatory = [name for name in table("admission/facts.yaml")["quota"]["mandatory"] if name in quota.hard]
    for path, container in containers(pod):
        if missing := [name for name in mandatory if dig(container, "resources", *_field(name)) is None]:
            reason = (
                f"ResourceQuota {quota.entry.resource.key.name} counts {' and '.join(missing)}, "
                f"which container {container.get('name')} does not set"
            )
            help = "Set it in every container and init container, or give the namespace a LimitRange with defaults."
            return [_refusal(quota, missing[0], (*path, "resources", *_field(missing[0])), reason, help)]
    return []


def _field(name: str) -> tuple[str, str]:
    side, _, rest = name.partition(".")
    return (side, rest) if side in ("requests", "limits") else ("requests", name)


def _exceeded(quota: _Quota, wanted: Amounts, stored: JsonObject, who: str) -> Iterator[Refusal]:
    title = f"ResourceQuota {quota.entry.resource.key.name}"
    for name in sorted(quota.hard.keys() & wanted.keys()):
        used = max(quota.used.get(name, Fraction(0)), Fraction(0))
        if quota.is_counted and name not in quota.used:
            reason = f"the cluster has not yet counted the use of {name} for {title}"
            yield _refusal(quota, name, (), reason, "Wait for its status.used, and take the snapshot again.")
        elif wanted[name] > 0 and used + wanted[name] > quota.hard[name]:
            hard, taken, needed = map(show_amount, (quota.hard[name], used, wanted[name]))
            reason = f"{title} limits {name} to {hard}, with {taken} in use, and {who} {needed} more"
            yield _refusal(quota, name, _asking(stored, name), reason, "Ask for less, or raise the quota.")


def _asking(stored: JsonObject, name: str) -> FieldPath:
    """The field that asks for the most of a resource."""
    if name.endswith("requests.storage"):
        return "spec", "resources", "requests", "storage"
    if name.startswith("services."):
        return "spec", "type"
    side, resource = _field(name)
    asked = [(amounts_at(each, "resources", side).get(resource, 0), path) for path, each in containers(stored)]
    amount, path = max(asked, key=lambda pair: pair[0], default=(0, ()))
    return (*path, "resources", side, resource) if amount else ()


def _refusal(quota: _Quota, name: str, path: FieldPath, reason: str, help: str) -> Refusal:
    return Refusal(QUOTA_EXCEEDED, path, reason, help, source=(quota.entry, ("spec", "hard", name)))
