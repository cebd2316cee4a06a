"""Services."""

from lintkit.kube.refusals import INVALID_PORT
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

_NODE_PORTS = range(30000, 32768)
_KUBELET = 10250
_RANGES = "service.beta.kubernetes.io/load-balancer-source-ranges"
_TOPOLOGY = ("service.kubernetes.io/topology-mode", "service.kubernetes.io/topology-aware-hints")


def spec(check: Validation, value: JsonObject, path: FieldPath) -> None:
    kind = value.get("type", "ClusterIP")
    if kind == "ExternalName":
        if "externalName" in value:
            check.text((*path, "externalName"), value["externalName"].removesuffix("."), "dns-subdomain")
    elif "ports" not in value and value.get("clusterIP") != "None":
        check.missing((*path, "ports"), "unless the Service is headless or an ExternalName")
    if "clusterIP" in value or "clusterIPs" in value:
        _cluster_ips(check, value, kind, path)
    _node_ports(check, value, kind, path)
    _traffic_policy(check, value, kind, path)
    if kind == "LoadBalancer":
        _balanced_ports(check, value.get("ports", []), path)


def _balanced_ports(check: Validation, entries: list[JsonObject], path: FieldPath) -> None:
    for index, port in enumerate(entries):
        if port.get("port") == _KUBELET and not check.has("kubelet-port-on-balancer"):
            message = f"is {_KUBELET}, the kubelet's port, which a load balancer may not expose"
            check.error(
                (*path, "ports", index, "port"), message, "Use another port; targetPort may stay.", INVALID_PORT
            )
    protocols = {port.get("protocol", "TCP") for port in entries}
    if len(protocols) > 1 and not check.has("mixed-protocols"):
        message = "mix protocols, which a load balancer can do only from Kubernetes 1.24"
        check.error((*path, "ports"), message, "Use one Service for each protocol.", INVALID_PORT)


def ports(check: Validation, entries: list[JsonObject], path: FieldPath) -> None:
    if len(entries) < 2:
        return
    seen = set()
    for index, port in enumerate(entries):
        if "name" not in port:
            check.missing((*path, index, "name"), "when there are several ports", INVALID_PORT)
        for field in ("port", "nodePort"):
            key = (field, port.get(field), port.get("protocol", "TCP"))
            if key in seen and field in port:
                check.repeated((*path, index, field), port[field], INVALID_PORT)
            seen.add(key)


def _cluster_ips(check: Validation, value: JsonObject, kind: str, path: FieldPath) -> None:
    first, place = value.get("clusterIP"), (*path, "clusterIP")
    listed = value.get("clusterIPs", []) if check.has("cluster-ips") else []
    if first is None:
        if listed:
            check.missing(place, "together with clusterIPs")
    elif kind == "ExternalName":
        check.forbidden(place, "on an ExternalName Service")
    elif first == "None" and kind in ("NodePort", "LoadBalancer"):
        check.error(place, f'is "None", but a {kind} Service cannot be headless', "Remove it, or use type ClusterIP.")
    elif listed and listed[0] != first:
        if check.old is None:  # an update that changes only one of the two has the other follow
            check.error((*path, "clusterIPs"), "must start with clusterIP", "Remove clusterIPs.")
    elif first != "None":
        _addresses(check, listed or [first], value.get("ipFamilies", []), path)
    elif len(listed) > 1:
        check.error((*path, "clusterIPs"), 'may hold nothing beside "None"', "Remove clusterIPs.")


def _addresses(check: Validation, texts: list[str], families: list[str], path: FieldPath) -> None:
    from lintkit.formats.addresses import parse_ip

    found = []
    for index, text in enumerate(texts):
        place = (*path, "clusterIPs", index) if index else (*path, "clusterIP")
        if (address := parse_ip(text)) is None:
            help = "Leave it out to have one assigned, or write None, with a capital, for a headless Service."
            check.error(place, f"is {show(text)}, which is no IP address", help)
            continue
        check.text(place, text, "ip")
        family = f"IPv{address.version}"
        if family in found:
            check.error(place, f"is a second {family} address", "Give at most one address of each family.")
        elif families[index : index + 1] not in ([], [family]) and check.has("dual-stack"):
            check.error(place, f"is an {family} address, against ipFamilies", "Make the two agree.")
        found.append(family)


def _node_ports(check: Validation, value: JsonObject, kind: str, path: FieldPath) -> None:
    for index, port in enumerate(value.get("ports", ())):
        if "nodePort" not in port:
            continue
        place = (*path, "ports", index, "nodePort")
        if kind == "ClusterIP":
            check.error(
                place, "may not be set on a ClusterIP Service", "Remove it, or use type NodePort.", INVALID_PORT
            )
        elif kind in ("NodePort", "LoadBalancer"):
            _in_default_range(check, port["nodePort"], place)
    if "healthCheckNodePort" in value:
        place = (*path, "healthCheckNodePort")
        if (kind, value.get("externalTrafficPolicy")) == ("LoadBalancer", "Local"):
            _in_default_range(check, value["healthCheckNodePort"], place)
        else:
            check.forbidden(place, "except on a LoadBalancer whose externalTrafficPolicy is Local", INVALID_PORT)


def _in_default_range(check: Validation, port: int, path: FieldPath) -> None:
    """A cluster may have another range, so this is no error."""
    if port not in _NODE_PORTS and 1 <= port <= 65535:
        message = f"is {port}, which is refused unless the cluster has widened its range of 30000 to 32767"
        check.warn(path, message, "Use a port in that range, or leave it out to have one assigned.", INVALID_PORT)


def _traffic_policy(check: Validation, value: JsonObject, kind: str, path: FieldPath) -> None:
    if "externalTrafficPolicy" not in value or kind in ("NodePort", "LoadBalancer"):
        return
    if not (kind == "ClusterIP" and "externalIPs" in value and check.has("external-ip-traffic-policy")):
        check.forbidden((*path, "externalTrafficPolicy"), "on a Service that cannot be reached from outside")


def source_range(check: Validation, text: str, path: FieldPath) -> None:
    check.text(path, text.strip(), "cidr")


def annotations(check: Validation, service: JsonObject, path: FieldPath) -> None:
    pairs, path = dig(service, "metadata", "annotations"), ("metadata", "annotations")
    if not pairs:
        return
    if _RANGES in pairs and not dig(service, "spec", "loadBalancerSourceRanges"):
        if dig(service, "spec", "type") != "LoadBalancer":
            check.forbidden((*path, _RANGES), "except on a LoadBalancer")
        elif pairs[_RANGES].strip():
            for text in pairs[_RANGES].split(","):
                source_range(check, text, (*path, _RANGES))
    if len({pairs[key] for key in _TOPOLOGY if key in pairs}) > 1 and check.has("topology-mode"):
        check.error((*path, _TOPOLOGY[0]), f"differs from {_TOPOLOGY[1]}", "Remove the latter, which is deprecated.")
