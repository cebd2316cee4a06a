"""LimitRanger: the defaults that a namespace gives to containers, and its bounds on pods and claims."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.cluster.admission.amounts import Amounts, amounts_at, containers, of_pod, show_amount
from lintkit.cluster.admission.request import LIMIT_RANGE, AdmissionRequest, Refusal
from lintkit.cluster.admission.view import AdmissionView
from lintkit.manifest.values import FieldPath, JsonObject, list_at, mapping_at, text_at

_CLAIM = "PersistentVolumeClaim"


class _Bounded(NamedTuple):
    """A container, a pod or a claim."""

    type: str
    name: str
    path: FieldPath  # of its `resources`
    requests: Amounts
    limits: Amounts


def _items(view: AdmissionView, namespace: str) -> Iterator[tuple[str, JsonObject]]:
    for limit_range in view.of_kind("", "LimitRange", namespace):
        for item in list_at(limit_range, "spec", "limits"):
            yield text_at(limit_range, "metadata", "name"), item


def with_defaults(pod: JsonObject, namespace: str, view: AdmissionView) -> JsonObject:
    for _, item in _items(view, namespace):
        if item.get("type") == "Container":
            fields = filter(pod["spec"].get, ("initContainers", "containers"))
            filled = {field: [_defaulted(each, item) for each in pod["spec"][field]] for field in fields}
            pod = pod | {"spec": pod["spec"] | filled}
    return pod


def _defaulted(container: JsonObject, item: JsonObject) -> JsonObject:
    resources = dict(mapping_at(container, "resources"))
    for side, default in (("limits", "default"), ("requests", "defaultRequest")):
        if item.get(default):
            resources[side] = item[default] | resources.get(side, {})
    return container | {"resources": resources}


def refusals(request: AdmissionRequest, view: AdmissionView) -> Iterator[Refusal]:
    """A pod is bounded only when it is made, a claim on each update too."""
    if not request.creates("", "Pod") and not (request.is_for("", _CLAIM) and request.object):
        return
    items = list(_items(view, request.key.namespace))
    for bounded in _bounded(request) if items else ():
        for name, item in items:
            if item.get("type") != bounded.type:
                continue
            for path, fault in (*_default_faults(bounded, item, request), *_bound_faults(bounded, item)):
                help = f"Set resources that fit, or change the LimitRange in namespace {request.key.namespace}."
                yield Refusal(LIMIT_RANGE, (*bounded.path, *path), f"LimitRange {name} {fault}", help)


def _bounded(request: AdmissionRequest) -> Iterator[_Bounded]:
    stored = request.object
    if request.key.kind == _CLAIM:
        yield _Bounded(
            _CLAIM, "the claim", ("spec", "resources"), amounts_at(stored, "spec", "resources", "requests"), {}
        )
        return
    for path, container in containers(stored):
        requests, limits = (amounts_at(container, "resources", side) for side in ("requests", "limits"))
        yield _Bounded("Container", f"container {container.get('name')}", (*path, "resources"), requests, limits)
    first = "spec", "containers", 0, "resources"
    yield _Bounded("Pod", "the pod as a whole", first, of_pod(stored, "requests"), of_pod(stored, "limits"))


def _default_faults(bounded: _Bounded, item: JsonObject, request: AdmissionRequest) -> Iterator[tuple[FieldPath, str]]:
    """A default limit below the container's own request makes the pod invalid."""
    own_limits = mapping_at(request.written, *bounded.path, "limits")
    for name, limit in amounts_at(item, "default").items():
        if name not in own_limits and bounded.requests.get(name, 0) > limit == bounded.limits.get(name):
            asked = show_amount(bounded.requests[name])
            fault = f"gives {bounded.name} a {name} limit of {show_amount(limit)}, below its request of {asked}"
            yield ("requests", name), fault


def _bound_faults(bounded: _Bounded, item: JsonObject) -> Iterator[tuple[FieldPath, str]]:
    sides = {"requests": bounded.requests, "limits": bounded.limits}
    capped = "requests" if bounded.type == _CLAIM else "limits"
    for bound, words, needed, sign in (("min", "at least", "requests", -1), ("max", "at most", capped, 1)):
        for name, allowed in amounts_at(item, bound).items():
            rule = f"allows {words} {show_amount(allowed)} of {name}, and {bounded.name} has"
            beyond = [side for side in sides if sign * sides[side].get(name, allowed) > sign * allowed]
            if name not in sides[needed]:
                yield (needed, name), f"{rule} no {needed[:-1]} for it"
            elif beyond:
                side = needed if needed in beyond else beyond[0]
                yield (side, name), f"{rule} a {side[:-1]} of {show_amount(sides[side][name])}"
    if bounded.type != _CLAIM:
        yield from _ratio_faults(bounded, item)


def _ratio_faults(bounded: _Bounded, item: JsonObject) -> Iterator[tuple[FieldPath, str]]:
    for name, ratio in amounts_at(item, "maxLimitRequestRatio").items():
        rule = f"allows a {name} limit of at most {float(ratio):g} times the request, and {bounded.name} has"
        request, limit = bounded.requests.get(name), bounded.limits.get(name)
        if not request:
            yield ("requests", name), f"{rule} no request"
        elif not limit:
            yield ("limits", name), f"{rule} no limit"
        elif limit > ratio * request:
            yield ("limits", name), f"{rule} {show_amount(limit)} for {show_amount(request)}"
