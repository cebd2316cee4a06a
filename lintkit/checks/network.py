"""Traffic that never arrives: network policies, node ports and routes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.checks.registry import on_outcome, on_release
from lintkit.cluster import references
from lintkit.cluster.pods import Workload, label_selector
from lintkit.cluster.references import Reference
from lintkit.cluster.state import Release
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.rule import Certainty, Needs, Scope, define

# A NetworkPolicy that opens a Service's port in place of its pods', and a node port that is asked for twice.

DUPLICATE_NODE_PORT = define("duplicate-node-port", "error", Scope.RELEASE)
NETWORK_POLICY_PORT = define("network-policy-port", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)
_POLICIES = "networking.k8s.io", "NetworkPolicy"


class _Opening(NamedTuple):
    """One item of a policy's `ingress` or `egress`."""

    policy: Resource
    direction: str
    position: int
    rule: JsonObject


class _Forward(NamedTuple):
    """One port of a Service, and the number that it has on a workload's pods."""

    service: Resource
    position: int
    port: JsonObject
    target: int


@on_release(NETWORK_POLICY_PORT)
def check_policies(release: Release) -> Iterator[Diagnostic]:
    own = release.of_kind(*_POLICIES)
    if not own:
        return
    stored = (entry.resource for entry in release.cluster.of_kind(*_POLICIES))
    policies = [*own, *(policy for policy in stored if policy.key not in release.by_key)]
    openings: dict[Workload, list[_Opening]] = defaultdict(list)
    to_all: dict[str, list[_Opening]] = defaultdict(list)  # by namespace, as there may be many of these and of pods
    for opening in (opening for policy in policies for opening in _openings(policy)):
        if _leads_anywhere(opening):
            to_all[opening.policy.key.namespace].append(opening)
            continue
        for workload in _destinations(release, opening):
            openings[workload].append(opening)
    for workload, forwards in _forwards(release).items():
        others = openings[workload], to_all[workload.resource.key.namespace]
        for opening in openings[workload]:
            if opening.policy.key in release.by_key and workload.spec.get("hostNetwork") is not True:
                yield from _on_service_ports(workload, opening, others, forwards)


def _openings(policy: Resource) -> Iterator[_Opening]:
    types = list_at(policy.body, "spec", "policyTypes")
    for direction in ("ingress", "egress"):
        if not types or direction.title() in types:
            for index, rule in enumerate(list_at(policy.body, "spec", direction)):
                yield _Opening(policy, direction, index, mapping_at(rule))


def _leads_anywhere(opening: _Opening) -> bool:
    """Such a rule is never at fault, and can only make up for another."""
    peers = list_at(opening.rule, "to")
    return opening.direction == "egress" and not (peers and all(dig(peer, "podSelector") for peer in peers))


def _destinations(release: Release, opening: _Opening) -> Iterator[Workload]:
    """The release's pods that the rule lets traffic reach."""
    namespace = opening.policy.key.namespace
    if opening.direction == "ingress":
        yield from release.pods.select(namespace, label_selector(dig(opening.policy.body, "spec", "podSelector")))
        return
    for peer in list_at(opening.rule, "to"):
        yield from release.pods.select(namespace, label_selector(dig(peer, "podSelector")))


def _forwards(release: Release) -> dict[Workload, list[_Forward]]:
    found: dict[Workload, list[_Forward]] = defaultdict(list)
    for service, _, _, workloads in references.service_selections(release):
        for index, port in enumerate(map(mapping_at, list_at(service.body, "spec", "ports"))):
            for workload in workloads:
                if target := _number(workload, port.get("targetPort") or port.get("port")):
                    found[workload].append(_Forward(service, index, port, target))
    return found


def _number(workload: Workload, port: Json) -> int | None:
    if isinstance(port, str):
        port = next((each.get("containerPort") for each in workload.ports() if each.get("name") == port), None)
    return port if type(port) is int else None


def _on_service_ports(
    workload: Workload, opening: _Opening, others: Sequence[list[_Opening]], forwards: list[_Forward]
) -> Iterator[Diagnostic]:
    if opening.direction == "egress" and not _names_its_pods(opening):
        return
    served = [*(port.get("containerPort") for port in workload.ports()), *(forward.target for forward in forwards)]
    for index, entry in enumerate(list_at(opening.rule, "ports")):
        port = dig(entry, "port")
        if port is None or dig(entry, "endPort") or _number(workload, port) in served:
            continue
        for forward in forwards:
            is_meant = port in (forward.port.get("port"), forward.port.get("name"))
            if is_meant and _protocol(entry) == _protocol(forward.port):
                if not any(_admits(other, opening, workload, forward) for other in chain(*others)):
                    yield _closed(workload, opening, index, forward)
                break


def _names_its_pods(opening: _Opening) -> bool:
    """Any other egress rule may be meant for a server that is not in the input."""
    peers = list_at(opening.rule, "to")
    return bool(peers) and all(mapping_at(peer).keys() == {"podSelector"} and peer["podSelector"] for peer in peers)


def _admits(other: _Opening, opening: _Opening, workload: Workload, forward: _Forward) -> bool:
    """Whether `other` lets through what `opening` was meant to."""
    if other.direction != opening.direction:
        return False
    if not (entries := list_at(other.rule, "ports")):
        side = "from" if opening.direction == "ingress" else "to"
        return not other.rule.get(side) or other.rule[side] == opening.rule.get(side)
    return any(_protocol(e) == _protocol(forward.port) and _covers(e, workload, forward.target) for e in entries)


def _covers(entry: Json, workload: Workload, number: int) -> bool:
    first, last = _number(workload, dig(entry, "port")), _number(workload, dig(entry, "endPort"))
    return dig(entry, "port") is None or (first is not None and first <= number <= (last or first))


def _protocol(port: Json) -> str:
    return text_at(port, "protocol") or "TCP"


def _closed(workload: Workload, opening: _Opening, index: int, forward: _Forward) -> Diagnostic:
    path = ("spec", opening.direction, opening.position, "ports", index, "port")
    message = (
        f"{opening.policy} opens port {dig(opening.policy.body, *path)}, which is that of {forward.service}, "
        f"so traffic to {workload} on port {forward.target} stays blocked"
    )
    help = f"Open port {forward.target}: a policy sees a connection after the Service has passed it on to the pod."
    related = (Pointer(forward.service, ("spec", "ports", forward.position), "the Service's port"),)
    return Diagnostic(NETWORK_POLICY_PORT, "warning", opening.policy, path, message, help, related)


@on_outcome(DUPLICATE_NODE_PORT)
def check_node_ports(outcome: Outcome) -> Iterator[Diagnostic]:
    taken: dict[int, Pointer] = {}
    for service in outcome.release.of_kind("", "Service"):
        entry = outcome.cluster.get(service.key)
        # A hook may be gone by then, and of two copies one is left.
        if service.hook or entry is None or entry.resource is not service:
            continue
        for path, number in _node_ports(service):
            first = taken.setdefault(number, Pointer(service, path, "asks for it too"))
            if first[:2] != (service, path) and not _may_share(first, service, path, outcome):
                yield _taken_twice(service, path, number, first)


def _node_ports(service: Resource) -> Iterator[tuple[FieldPath, int]]:
    spec = mapping_at(service.body, "spec")
    paths: list[FieldPath] = []
    if spec.get("type") in ("NodePort", "LoadBalancer"):
        paths += (("spec", "ports", index, "nodePort") for index in range(len(list_at(spec, "ports"))))
    if (spec.get("type"), spec.get("externalTrafficPolicy")) == ("LoadBalancer", "Local"):
        paths.append(("spec", "healthCheckNodePort"))
    return ((path, number) for path in paths if type(number := dig(service.body, *path)) is int and number > 0)


def _may_share(first: Pointer, service: Resource, path: FieldPath, outcome: Outcome) -> bool:
    """A new Service may use one node port for two protocols of one port, and a stored one for any two ports."""
    if first.resource is not service or path[-1] != "nodePort":
        return False
    one, other = (mapping_at(service.body, *each[:-1]) for each in (first.path, path))
    is_invalid = _protocol(one) == _protocol(other)  # and reported as such
    return is_invalid or one.get("port") == other.get("port") or outcome.before.has(service.key)


def _taken_twice(service: Resource, path: FieldPath, number: int, first: Pointer) -> Diagnostic:
    rival = "twice" if first.resource is service else f"as {first.resource} does"
    message = f"{service} asks for node port {number} {rival}, and the server allocates it only once"
    help = "Give each its own node port, or leave it out and the server picks a free one."
    found = Diagnostic(DUPLICATE_NODE_PORT, "error", service, path, message, help, (first,))
    one, other = service.manifest.source, first.resource.manifest.source
    if one.walked and not one.origin and one.file != other.file:
        return found.doubted(Certainty.LIKELY, "the two files may be meant for different clusters")
    return found


# A route that no listener of its Gateway takes.

_GROUP = "gateway.networking.k8s.io"


@on_release(DANGLING_REFERENCE)
def check_routes(release: Release) -> Iterator[Diagnostic]:
    for reference in references.named(release, "attaches to"):
        group = reference.holder.get("group", _GROUP)
        if (group, reference.target.kind) == (_GROUP, "Gateway"):
            gateway = _gateway(release, reference.target._replace(group=_GROUP))
            yield from _unattached(reference, gateway) if gateway else ()


def _gateway(release: Release, key: Key) -> Resource | None:
    """What the model has stored does not count, since another release may be about to change it."""
    entry = release.cluster.get(key)
    observed = entry.resource if entry and entry.is_observed else None
    return release.by_key.get(key) or release.cluster.peers.find(key) or observed


def _unattached(reference: Reference, gateway: Resource) -> Iterator[Diagnostic]:
    route, listeners = reference.source, list_at(gateway.body, "spec", "listeners")
    related = (Pointer(gateway, ("spec", "listeners"), "its listeners"),)
    for field, own in (("sectionName", "name"), ("port", "port")):
        if listeners and (wanted := reference.holder.get(field)):
            offered = [dig(listener, own) for listener in listeners]
            if wanted not in offered:
                message = f"{route} attaches to the listener {wanted!r}, which {gateway} lacks, so it gets no traffic"
                path, help = (*reference.path[:-1], field), f"Use one of: {listing(offered)}."
                yield Diagnostic(DANGLING_REFERENCE, "warning", route, path, message, help, related)
                return
            listeners = [listener for listener in listeners if dig(listener, own) == wanted]
    allowed = {text_at(listener, "allowedRoutes", "namespaces", "from") or "Same" for listener in listeners}
    if allowed == {"Same"} and route.manifest.namespace not in ("", gateway.key.namespace):
        message = (
            f"{route} gets no traffic, since {gateway} takes routes only from the namespace {gateway.key.namespace}"
        )
        help = "Set the listener's `allowedRoutes.namespaces.from` to All or Selector, or move the route."
        yield Diagnostic(DANGLING_REFERENCE, "warning", route, reference.path, message, help, related)
