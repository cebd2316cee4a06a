"""A port that a Service, a monitor, a probe or a lifecycle hook uses, and that its pods do not have."""

import json
import re
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks import pod_needs
from lintkit.checks.registry import on_release
from lintkit.cluster import references
from lintkit.cluster.pods import Workload, label_selector
from lintkit.cluster.state import Release, per_release
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.rule import Needs, Scope, Severity, define

PORT_NOT_DECLARED = define("port-not-declared", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)


@on_release(PORT_NOT_DECLARED)
def check(release: Release) -> Iterator[Diagnostic]:
    for service, _, _, workloads in references.service_selections(release):
        for index, port in enumerate(list_at(service.body, "spec", "ports") if workloads else ()):
            name, protocol = text_at(port, "targetPort"), text_at(port, "protocol") or "TCP"
            if not name or name.isdigit() or any(_may_have(w, name, protocol) for w in workloads):
                continue
            first = min(workloads, key=lambda workload: workload.resource.key)
            declared = [f"{p['name']}/{p.get('protocol') or 'TCP'}" for p in first.ports() if p.get("name")]
            message = (
                f"{service} sends port {mapping_at(port).get('port')} to the {protocol} port named {name!r}, which "
                f"the pods of {listing(workloads)} do not declare, so that port has no endpoints"
            )
            help = f"Name the container's port so, or use its number. Declared: {listing(declared) or 'no named port'}."
            path = ("spec", "ports", index, "targetPort")
            severity: Severity = "note" if references.is_headless(service) else "warning"
            yield Diagnostic(PORT_NOT_DECLARED, severity, service, path, message, help, _ports_of(first))


def _may_have(workload: Workload, name: str, protocol: str) -> bool:
    if any(port.get("name") == name and (port.get("protocol") or "TCP") == protocol for port in workload.ports()):
        return True
    return _may_gain_ports(workload)


def _may_gain_ports(workload: Workload) -> bool:
    """An injected sidecar brings ports of its own, and so may whatever runs a custom kind."""
    annotations = mapping_at(workload.resource.body, *workload.path, "metadata", "annotations")
    marks = {**workload.labels, **annotations}
    injected = any("inject" in key and str(value).lower() not in ("false", "disabled") for key, value in marks.items())
    return injected or not list_at(workload.spec, "containers")


def _ports_of(workload: Workload) -> tuple[Pointer, ...]:
    return (Pointer(workload.resource, (*workload.path, "spec", "containers", 0, "ports"), "the pods' ports"),)


def _numbers(workloads: list[Workload]) -> list[Json]:
    return [port.get("containerPort") for workload in workloads for port in workload.ports()]


@on_release(PORT_NOT_DECLARED)
def check_numbers(release: Release) -> Iterator[Diagnostic]:
    """A number needs no declaration, so this takes evidence that the pods listen elsewhere."""
    for service, _, _, workloads in references.service_selections(release):
        targets = _targets(service)
        if references.is_headless(service) or not targets or not all(type(target) is int for target in targets):
            continue
        if workloads and all(_listens_elsewhere(release, workload, targets) for workload in workloads):
            message = (
                f"{service} sends to port {listing(targets)} of {listing(workloads)}, whose containers declare and "
                f"probe {listing(_numbers(workloads))}"
            )
            help = "Set `targetPort` to the port on which they listen. If they do listen on this one, declare it."
            field = "targetPort" if dig(service.body, "spec", "ports", 0, "targetPort") else "port"
            path = ("spec", "ports", 0, field)
            yield Diagnostic(PORT_NOT_DECLARED, "warning", service, path, message, help, _ports_of(workloads[0]))


def _targets(service: Resource) -> list[Json]:
    return [dig(port, "targetPort") or dig(port, "port") for port in list_at(service.body, "spec", "ports")]


def _listens_elsewhere(release: Release, workload: Workload, targets: list[int]) -> bool:
    """Each container is probed on a port that it declares, no Service sends there, and nothing names a target."""
    if _may_gain_ports(workload) or not all(map(_is_probed, list_at(workload.spec, "containers"))):
        return False
    reached = _reached(release)[workload]
    if any(port.get(field) in reached for port in workload.ports() for field in ("name", "containerPort")):
        return False
    held = (release.by_key.get(reference.target) for reference in references.needs(workload))
    settings = json.dumps([workload.spec, *(each.body for each in held if each)], default=str)
    return not any(re.search(rf"(?<![\d.]){target}(?![\d.]|m\b|Mi\b)", settings) for target in targets)


def _is_probed(container: Json) -> bool:
    declared = [dig(port, field) for port in list_at(container, "ports") for field in ("name", "containerPort")]
    probes = (mapping_at(container, probe) for probe in ("startupProbe", "readinessProbe", "livenessProbe"))
    return any(port in declared for probe in probes for action in probe.values() if (port := dig(action, "port")))


@per_release
def _reached(release: Release) -> dict[Workload, list[Json]]:
    """The names and numbers to which Services send."""
    found: dict[Workload, list[Json]] = {}
    for service, _, _, workloads in references.service_selections(release):
        for workload in workloads:
            found.setdefault(workload, []).extend(filter(None, _targets(service)))
    return found


@on_release(PORT_NOT_DECLARED)
def check_monitors(release: Release) -> Iterator[Diagnostic]:
    """Prometheus finds a pod's targets among its declared ports, so here a number must be declared too."""
    for monitor, field, workloads in _monitored(release):
        for index, endpoint in enumerate(map(mapping_at, list_at(monitor.body, "spec", field))):
            key = next((key for key in ("port", "portNumber", "targetPort") if endpoint.get(key)), "")
            if not key or (key == "port" and monitor.key.kind == "ServiceMonitor"):  # that one names a Service's port
                continue
            port, names = endpoint[key], [text_at(port, "name") for each in workloads for port in each.ports()]
            if isinstance(port, str) and not re.fullmatch(r"[\w-]+", port):  # it goes into a regular expression
                continue
            if port not in (declared := [*filter(None, names), *_numbers(workloads)]):
                message = (
                    f"{monitor} scrapes the port {port!r}, which the pods of {listing(workloads)} do not declare, "
                    "so it has no targets"
                )
                help = f"`{key}` means a container's port. Declared: {listing(declared) or 'no port'}."
                path = ("spec", field, index, key)
                yield Diagnostic(PORT_NOT_DECLARED, "warning", monitor, path, message, help, _ports_of(workloads[0]))


def _monitored(release: Release) -> Iterator[tuple[Resource, str, list[Workload]]]:
    """Each monitor whose pods are all known, with the field that lists its endpoints."""
    found = []
    for monitor in release.of_kind(references.MONITORING, "PodMonitor"):
        if selector := label_selector(dig(monitor.body, "spec", "selector")):
            pods = release.pods.select(None, selector)
            watched = [each for each in pods if references.watches(monitor, each.resource.key.namespace)]
            found.append((monitor, "podMetricsEndpoints", watched))
    if monitors := list(references.monitor_selections(release)):
        behind = {selection.source: selection.found for selection in references.service_selections(release)}
        for monitor, _, _, services in monitors:
            if all(map(behind.get, services)):
                found.append((monitor, "endpoints", [each for service in services for each in behind[service]]))
    return (each for each in found if each[2] and not any(map(_may_gain_ports, each[2])))


@on_release(PORT_NOT_DECLARED)
def check_handlers(release: Release) -> Iterator[Diagnostic]:
    for workload in pod_needs.workloads(release):
        for path, container in workload.containers():
            for place, name, consequence in _named_by_handlers(container):
                declared = {text_at(port, "name") for port in list_at(container, "ports")} - {""}
                if name not in declared:
                    message = (
                        f"{workload}: the {place[-3]} of the container {text_at(container, 'name')} uses the port "
                        f"named {name!r}, which that container does not declare, so {consequence}"
                    )
                    help = f"Declare it there, or use its number. Declared: {listing(declared) or 'no named port'}."
                    yield Diagnostic(PORT_NOT_DECLARED, "warning", workload.resource, (*path, *place), message, help)


def _named_by_handlers(container: JsonObject) -> Iterator[tuple[FieldPath, str, str]]:
    for handler, consequence in table("breakage.yaml")["named_ports"].items():
        steps = handler.split(".")
        for action in ("httpGet", "tcpSocket") if steps[0] in container else ():
            # The server refuses a number in quotes.
            if (name := text_at(container, *steps, action, "port")) and not name.isdigit():
                yield (*steps, action, "port"), name, consequence
