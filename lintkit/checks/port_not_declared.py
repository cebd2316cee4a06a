"""A port name that a Service, a probe or a lifecycle hook uses, and that is not declared where it is looked up."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks.breakage import workloads as templates
from lintkit.checks.registry import on_release
from lintkit.cluster import references
from lintkit.cluster.pods import Workload
from lintkit.cluster.release import Release
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.manifest.values import FieldPath, JsonObject, list_at, mapping_at, text_at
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
            related = (Pointer(first.resource, (*first.path, "spec", "containers", 0, "ports"), "the pods' ports"),)
            path = ("spec", "ports", index, "targetPort")
            severity: Severity = "note" if references.is_headless(service) else "warning"
            yield Diagnostic(PORT_NOT_DECLARED, severity, service, path, message, help, related)


def _may_have(workload: Workload, name: str, protocol: str) -> bool:
    if any(port.get("name") == name and (port.get("protocol") or "TCP") == protocol for port in workload.ports()):
        return True
    # An injected sidecar brings ports of its own, and so may whatever runs a custom kind.
    annotations = mapping_at(workload.resource.body, *workload.path, "metadata", "annotations")
    marks = {**workload.labels, **annotations}
    injected = any("inject" in key and str(value).lower() not in ("false", "disabled") for key, value in marks.items())
    return injected or not list_at(workload.spec, "containers")


@on_release(PORT_NOT_DECLARED)
def check_handlers(release: Release) -> Iterator[Diagnostic]:
    for workload in templates.workloads(release):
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
