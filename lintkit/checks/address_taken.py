"""A node port or a cluster IP that a Service asks for, and that the server cannot give it."""

import ipaddress
from collections.abc import Iterator

from lintkit.checks.registry import on_outcome
from lintkit.cluster.state import Cluster, Entry
from lintkit.deploy.deployers import Outcome, Write
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.kube.verdict import is_assigned
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.rule import Certainty, Scope, define

ADDRESS_TAKEN = define("address-taken", "error", Scope.CLUSTER)
_SERVICE = ("", "Service")
_NETWORKING = "networking.k8s.io"

AskedAddress = int | str  # a node port, or a cluster IP


@on_outcome(ADDRESS_TAKEN)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    asked = [(write, *each) for write in outcome.writes for each in newly_asked(write).items()]
    services = outcome.before.of_kind(*_SERVICE) if asked else []
    holders = {address: entry.resource.key for entry in services for address in _held(entry)}
    for write, address, path in asked:
        assert write.after is not None
        service = write.after.resource
        holder = write.cluster.get(holders[address]) if address in holders else None
        if holder and address in _held(holder):
            yield from _taken(service, path, address, holder, outcome)
        elif isinstance(address, str) and not holder and (why := _unavailable(address, service, write.cluster)):
            help = "Leave the field out, so that the server picks an address."
            yield Diagnostic(ADDRESS_TAKEN, "error", service, path, f"{service} asks for {address}, {why}", help)


def newly_asked(write: Write) -> dict[AskedAddress, FieldPath]:
    """What a request names and its Service does not have yet."""
    if write.after is None or write.after.resource.key[:2] != _SERVICE:
        return {}
    held = _held(write.before) if write.before else {}
    # An address that changes is refused as immutable before anybody looks whether it is free.
    has_ip = any(isinstance(address, str) for address in held)
    named = _addresses(write.after.resource.body).items()
    return {
        address: path for address, path in named if address not in held and not (has_ip and isinstance(address, str))
    }


def _held(entry: Entry) -> dict[AskedAddress, FieldPath]:
    return {} if entry.assumed else _addresses(entry.live.stored if entry.live else entry.resource.body)


def _addresses(service: JsonObject) -> dict[AskedAddress, FieldPath]:
    spec = mapping_at(service, "spec")
    paths: list[FieldPath] = [("clusterIP",), *(("clusterIPs", n) for n in range(len(list_at(spec, "clusterIPs"))))]
    found: dict[AskedAddress, FieldPath] = {ip: path for path in reversed(paths) if (ip := text_at(spec, *path))}
    if spec.get("type") in ("NodePort", "LoadBalancer"):
        paths = [("healthCheckNodePort",), *(("ports", n, "nodePort") for n in range(len(list_at(spec, "ports"))))]
        found |= {port: path for path in reversed(paths) if type(port := dig(spec, *path)) is int and port}
    return {each: ("spec", *path) for each, path in found.items() if each != "None" and not is_assigned(each)}


def _taken(
    service: Resource, path: FieldPath, address: AskedAddress, holder: Entry, outcome: Outcome
) -> Iterator[Diagnostic]:
    key = holder.resource.key
    is_own = key in outcome.release.by_key or (outcome.old is not None and key in outcome.old.by_key)
    last = outcome.cluster.get(key)
    is_freed = last is None or address not in _held(last)
    # Two Services of the release that both keep a port have a rule of their own, and a controller tries again.
    if (key in outcome.release.by_key and not is_freed and isinstance(address, int)) or (
        is_freed and _retries(outcome)
    ):
        return
    what = f"the node port {address}" if isinstance(address, int) else address
    where = f" in namespace {key.namespace}" if key.namespace != service.key.namespace else ""
    message = f"{service} asks for {what}, which {holder.resource}{where} has"
    help = "Choose another, or leave the field out so that the server picks one."
    if is_freed:
        message += " until later in this upgrade"
        help = f"Delete {holder.resource} before the upgrade, or free it in an upgrade of its own."
    related = (Pointer(holder.resource, _held(holder)[address], "has it"),)
    found = Diagnostic(ADDRESS_TAKEN, "error", service, path, message, help, related)
    if is_freed and not outcome.deployer.helm:
        yield found.doubted(Certainty.LIKELY, "a second attempt gets through if the first has freed it")
    elif holder.is_observed or is_own:
        yield found
    else:
        yield found.doubted(Certainty.LIKELY, "the release that is deployed second is the one that fails")


def _retries(outcome: Outcome) -> bool:
    return bool(outcome.deployer.advice) and not outcome.deployer.helm


def _unavailable(text: str, service: Resource, cluster: Cluster) -> str:
    """Why the cluster's ServiceCIDRs and IPAddresses leave no room for an address, or nothing."""
    try:
        address = ipaddress.ip_address(text)
        defined = [(e.resource.key.name, c) for e in cluster.of_kind(_NETWORKING, "ServiceCIDR") for c in _cidrs(e)]
        ranges = [(name, ipaddress.ip_network(cidr)) for name, cidr in defined]
    except ValueError:
        return ""  # validation reports it
    allocated = cluster.get(Key(_NETWORKING, "IPAddress", "", str(address)))
    parent = mapping_at(allocated.resource.body, "spec", "parentRef") if allocated else {}
    if parent and (parent.get("namespace"), parent.get("name")) != service.key[2:]:
        return f"which Service/{parent.get('name')} in namespace {parent.get('namespace')} has"
    if any(name == "kubernetes" and address == network.network_address + 1 for name, network in ranges):
        return "which the API server's own Service has"
    is_known = any(name == "kubernetes" for name, _ in ranges) and cluster.knows_all(_NETWORKING, "ServiceCIDR", "")
    if is_known and not any(address in network and address != network.network_address for _, network in ranges):
        return f"which is outside the cluster's range for Services, {listing(network for _, network in ranges)}"
    return ""


def _cidrs(entry: Entry) -> list[str]:
    return list(map(str, list_at(entry.resource.body, "spec", "cidrs")))
