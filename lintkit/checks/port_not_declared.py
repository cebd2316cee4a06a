"""A Service's named targetPort that none of its pods declares."""

from collections.abc import Iterator

from lintkit.checks.diagnosis import Diagnosis, Pointer, listing
from lintkit.checks.registry import on_release
from lintkit.cluster import references
from lintkit.cluster.pods import Workload
from lintkit.cluster.release import Release
from lintkit.manifest.values import list_at, mapping_at, text_at
from lintkit.rule import Needs, Scope, Severity, define

PORT_NOT_DECLARED = define("port-not-declared", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)


@on_release(PORT_NOT_DECLARED)
def check(release: Release) -> Iterator[Diagnosis]:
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
            yield Diagnosis(PORT_NOT_DECLARED, severity, service, path, message, help, related)


def _may_have(workload: Workload, name: str, protocol: str) -> bool:
    if any(port.get("name") == name and (port.get("protocol") or "TCP") == protocol for port in workload.ports()):
        return True
    # An injected sidecar brings ports of its own, and so may whatever runs a custom kind.
    annotations = mapping_at(workload.resource.body, *workload.path, "metadata", "annotations")
    marks = {**workload.labels, **annotations}
    injected = any("inject" in key and str(value).lower() not in ("false", "disabled") for key, value in marks.items())
    return injected or not list_at(workload.spec, "containers")
