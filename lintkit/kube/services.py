"""What the server allocates for a Service, keeps across updates, and clears when the type changes."""

from lintkit.kube.verdict import AssignedNumber, AssignedText, is_assigned
from lintkit.manifest.values import JsonObject, dig

_HAS_IP_LIST = _CLEARS_ON_TYPE_CHANGE = 20
_KEEPS_ALLOCATED = 22
_NODE_PORT = AssignedNumber(32767)


def _needs_address(spec: JsonObject) -> bool:
    return bool(spec["type"] != "ExternalName")


def _needs_node_ports(spec: JsonObject) -> bool:
    return spec["type"] in ("NodePort", "LoadBalancer")


def _needs_health_port(spec: JsonObject) -> bool:
    return bool(spec["type"] == "LoadBalancer" and spec.get("externalTrafficPolicy") == "Local")


def _needs_traffic_policy(spec: JsonObject) -> bool:
    return _needs_node_ports(spec) or (spec["type"] == "ClusterIP" and "externalIPs" in spec)


def prepare(service: JsonObject, old: JsonObject | None, minor: int) -> None:
    spec = service["spec"]
    if old is None:
        if minor >= _HAS_IP_LIST and "clusterIP" in spec:
            spec.setdefault("clusterIPs", [spec["clusterIP"]])
    else:
        if minor >= _KEEPS_ALLOCATED:
            _keep_allocated(spec, old["spec"])
        if minor >= _HAS_IP_LIST:
            _follow_address(spec, old["spec"])
        _clear_unneeded(spec, old["spec"], minor)


def allocate(service: JsonObject, minor: int) -> JsonObject:
    """The Service as it is stored."""
    spec = dict(service["spec"])
    if _needs_address(spec) and "clusterIP" not in spec:
        spec["clusterIP"] = AssignedText("fd00::a" if dig(spec, "ipFamilies", 0) == "IPv6" else "10.96.0.42")
        if minor >= _HAS_IP_LIST:
            spec["clusterIPs"] = [spec["clusterIP"]]
    if _needs_node_ports(spec) and spec.get("allocateLoadBalancerNodePorts", True) and "ports" in spec:
        spec["ports"] = [{"nodePort": _NODE_PORT} | port for port in spec["ports"]]
    if _needs_health_port(spec):
        spec.setdefault("healthCheckNodePort", _NODE_PORT)
    return service | {"spec": spec}


def without_placeholders(service: JsonObject) -> JsonObject:
    """For validation: an allocated value is valid, unless the type leaves no room for it."""
    spec = dict(service["spec"])
    if _needs_address(spec) and is_assigned(spec.get("clusterIP")):
        del spec["clusterIP"]
        if is_assigned(dig(spec, "clusterIPs", 0)):
            del spec["clusterIPs"]
    if spec["type"] != "ClusterIP" and "ports" in spec:
        spec["ports"] = [
            {key: value for key, value in port.items() if not is_assigned(value)} for port in spec["ports"]
        ]
    if _needs_health_port(spec) and is_assigned(spec.get("healthCheckNodePort")):
        del spec["healthCheckNodePort"]
    return service | {"spec": spec}


def _keep_allocated(spec: JsonObject, old: JsonObject) -> None:
    kept = ["clusterIP", "clusterIPs"] if _needs_address(spec) and _needs_address(old) else []
    kept += ["healthCheckNodePort"] if _needs_health_port(spec) and _needs_health_port(old) else []
    for key in kept:
        if key in old:
            spec.setdefault(key, old[key])


def _follow_address(spec: JsonObject, old: JsonObject) -> None:
    """A client that knows only clusterIP need not keep clusterIPs in step."""
    if spec.get("clusterIP") == old.get("clusterIP"):
        if "clusterIPs" in old:
            spec.setdefault("clusterIPs", old["clusterIPs"])
    elif spec.get("clusterIPs") == old.get("clusterIPs"):
        spec.pop("clusterIPs", None)
        if "clusterIP" in spec:
            spec["clusterIPs"] = [spec["clusterIP"]]


def _clear_unneeded(spec: JsonObject, old: JsonObject, minor: int) -> None:
    """What the old type needed and the new one does not is cleared, provided that the update leaves it as it was."""
    groups = [(_needs_health_port, ["healthCheckNodePort"]), (_needs_traffic_policy, ["externalTrafficPolicy"])]
    if minor >= _CLEARS_ON_TYPE_CHANGE:
        groups += [(_needs_address, keys) for keys in (["clusterIP", "clusterIPs"], ["ipFamilies"], ["ipFamilyPolicy"])]
        groups += [(_needs_address, ["internalTrafficPolicy"])]
        groups += [(_is_balancer, ["allocateLoadBalancerNodePorts"]), (_is_balancer, ["loadBalancerClass"])]
        if _needs_node_ports(old) and not _needs_node_ports(spec) and _node_ports(spec) <= _node_ports(old):
            for port in spec.get("ports", ()):
                port.pop("nodePort", None)
    for needs, keys in groups:
        if needs(old) and not needs(spec) and all(spec.get(key) == old.get(key) for key in keys):
            for key in keys:
                spec.pop(key, None)


def _is_balancer(spec: JsonObject) -> bool:
    return bool(spec["type"] == "LoadBalancer")


def _node_ports(spec: JsonObject) -> set[int]:
    return {port["nodePort"] for port in spec.get("ports", ()) if "nodePort" in port}
