"""A Service or workload that also selects another workload's pods."""

from collections.abc import Iterator

from lintkit.checks.registry import on_release
from lintkit.cluster import references
from lintkit.cluster.pods import Workload, selects, split_image
from lintkit.cluster.release import Release
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, list_at, mapping_at, text_at
from lintkit.rule import Needs, Scope, Severity, define

SELECTOR_OVERLAP = define("selector-overlap", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)
_PATH = ("spec", "selector")
# A selector that takes in thousands of workloads is judged by the first of them.
_COMPARED = 25


@on_release(SELECTOR_OVERLAP)
def check(release: Release) -> Iterator[Diagnostic]:
    for workload in release.pods.workloads:
        # A workload that misses its own pods is refused, which is reported instead.
        if (selector := workload.selector) and selects(selector, workload):
            yield from _workload(workload, release.pods.select(workload.resource.key.namespace, selector)[:_COMPARED])
    for selection in references.service_selections(release):
        if len(selection.found) > 1:
            yield from _service(selection.source, selection.found[:_COMPARED])


def _workload(workload: Workload, selected: list[Workload]) -> Iterator[Diagnostic]:
    others = [other for other in selected if other.resource.key != workload.resource.key]
    lasting = [other for other in others if other.is_lasting]
    others = lasting or [other for other in others if not _is_test(other)]
    if others:
        message = (
            f"{workload} also selects the pods of {listing(others)}: `kubectl logs`, `exec` and autoscalers go by the "
            "selector and will take them for its own"
        )
        help = (
            "Add a label that only this workload's pods have. A selector cannot change on an installed workload, so "
            "for those it is easier to take a label off the other pods."
        )
        yield _overlap("warning" if lasting else "note", workload.resource, others, message, help)


def _service(service: Resource, selected: list[Workload]) -> Iterator[Diagnostic]:
    selected = [workload for workload in selected if not _is_test(workload)]
    targets = [
        mapping_at(p).get("targetPort") or mapping_at(p).get("port") for p in list_at(service.body, "spec", "ports")
    ]
    if len({workload.resource.key for workload in selected}) < 2 or not targets or references.is_headless(service):
        return
    main = max(selected, key=lambda w: (w.is_lasting, _serves(w, targets), _affinity(service, w), w.resource.key))
    strays = [w for w in selected if w.resource.key != main.resource.key and _is_stray(w, main, service, targets)]
    if strays:
        # A pod without a named port is left out of the endpoints.
        reached = [w for w in strays if any(not isinstance(t, str) or _serves(w, [t]) for t in targets)]
        consequence = (
            "which get a share of its traffic" if reached else "which only their lack of its named ports keeps out"
        )
        message = (
            f"{service} is meant for {main} but also selects the pods of {listing(reached or strays)}, {consequence}"
        )
        help = f"Add a label that only the pods of {main} have to the Service's selector."
        yield _overlap("warning" if reached else "note", service, reached or strays, message, help)


def _is_stray(other: Workload, main: Workload, service: Resource, targets: list[Json]) -> bool:
    """A canary or a replica is the same program on the same port under a selector of its own, and no stray."""
    if main.is_lasting and not other.is_lasting:
        return True
    # Shards that share one selector are reported as workloads; their Service is meant for them all.
    if main.selector and main.selector != other.selector and selects(main.selector, other):
        return True
    if _serves(main, targets) and not _serves(other, targets):
        return True
    # Two programs that both declare the port may be meant, as for metrics, unless the Service is named for one.
    return not _programs(main) & _programs(other) and (not _serves(other, targets) or _affinity(service, main) > 0)


def _serves(workload: Workload, targets: list[Json]) -> bool:
    return any(port.get("name") in targets or port.get("containerPort") in targets for port in workload.ports())


def _affinity(service: Resource, workload: Workload) -> int:
    same_selector = workload.selector.get("matchLabels") == mapping_at(service.body, "spec", "selector")
    return 2 * (workload.resource.key.name == service.key.name) + same_selector


def _programs(workload: Workload) -> set[str]:
    return {split_image(text_at(container, "image"))[0] for container in list_at(workload.spec, "containers")}


def _is_test(workload: Workload) -> bool:
    return workload.resource.runs_on("test", "test-success")


def _overlap(severity: Severity, source: Resource, others: list[Workload], message: str, help: str) -> Diagnostic:
    other = min(others, key=lambda workload: workload.resource.key)
    related = (Pointer(other.resource, other.labels_path, "these pods match too"),)
    return Diagnostic(SELECTOR_OVERLAP, severity, source, _PATH, message, help, related)
