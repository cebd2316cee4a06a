"""Selectors that match no pod, drop the running ones, or take in those of another workload."""

import re
from collections.abc import Iterator

from lintkit.checks import heuristics
from lintkit.checks.registry import on_outcome, on_release
from lintkit.cluster import references
from lintkit.cluster.pods import POD_INDEX, POD_NAME, Workload, selects, split_image, workload_of
from lintkit.cluster.references import PodSelection
from lintkit.cluster.state import Release
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer, labels_text, listing
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import Json, list_at, mapping_at, text_at
from lintkit.rule import Needs, Rule, Scope, Severity, define

# A Service that selects none of the pods that it was meant for.

SELECTOR_NO_MATCH = define("selector-no-match", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)


@on_release(SELECTOR_NO_MATCH)
def check_matches(release: Release) -> Iterator[Diagnostic]:
    namespaces = {workload.resource.key.namespace for workload in release.pods.workloads}
    for selection in references.service_selections(release):
        if selection.found:
            continue
        service = selection.source
        if absent := _absent_pod(release, selection):
            yield absent
        elif meant := heuristics.meant_workload(release, selection):
            yield missed(SELECTOR_NO_MATCH, selection, meant, "so it has no endpoints")
        elif service.key.namespace in namespaces and not (
            heuristics.has_unseen_pods(release) or heuristics.labels_pods(release)
        ):
            message = (
                f"{service} selects {labels_text(selection.selector['matchLabels'])}, which no pod in the input has"
            )
            yield Diagnostic(
                SELECTOR_NO_MATCH,
                "note",
                service,
                selection.path,
                message,
                "That is fine if its pods come from elsewhere.",
            )


def _absent_pod(release: Release, selection: PodSelection) -> Diagnostic | None:
    """For a Service that picks one pod of a StatefulSet, by a name or an index that the StatefulSet never gives."""
    service, wanted = selection.source, selection.selector["matchLabels"]
    picked = {key: value for key, value in wanted.items() if key in (POD_NAME, POD_INDEX)}
    rest = {key: value for key, value in wanted.items() if key not in picked}
    if not picked or not (rest or POD_NAME in picked):
        return None
    for workload in release.pods.select(service.key.namespace, {"matchLabels": rest}):
        name, ordinals = workload.resource.key.name, workload.ordinals
        is_named = re.fullmatch(rf"{re.escape(name)}-\d+", picked.get(POD_NAME, "")) is not None
        if POD_NAME in workload.added and (is_named or (rest and not heuristics.has_unseen_pods(release))):
            pods = f"{name}-{ordinals[0]} to {name}-{ordinals[-1]}" if ordinals else f"{name}-0, {name}-1 and so on"
            pods = f"{name}-{ordinals[0]} alone" if ordinals and len(ordinals) == 1 else pods
            message = f"{service} selects {labels_text(picked)}, so it has no endpoints: {workload} makes {pods}"
            help = "Name one of those pods, or raise the StatefulSet's replicas."
            related = (Pointer(workload.resource, ("spec", "replicas"), "its pods"),)
            return Diagnostic(SELECTOR_NO_MATCH, "warning", service, selection.path, message, help, related)
    return None


def missed(rule: Rule, selection: PodSelection, meant: Workload, consequence: str) -> Diagnostic:
    source = selection.source
    if selects(selection.selector, meant):
        why = f"those of {meant} are in namespace {meant.resource.key.namespace}, not {source.key.namespace}"
        help = "Put the two in one namespace: a selector never reaches into another."
    else:
        why = f"those of {meant} {heuristics.describe_miss(selection.selector.get('matchLabels', {}), meant.labels)}"
        help = "Make the selector a subset of the pod template's labels. The workload's own labels do not count."
    related = (Pointer(meant.resource, meant.labels_path, "the pods' labels"),)
    return Diagnostic(
        rule, "warning", source, selection.path, f"{source} selects no pod, {consequence}: {why}", help, related
    )


# Selectors that the server lets an upgrade change, at the cost of the pods that are running.

SELECTOR_DROPS_PODS = define("selector-drops-pods", "warning", Scope.UPGRADE, Needs.WHOLE_RELEASE)
_PATH = ("spec", "selector")


@on_outcome(SELECTOR_DROPS_PODS, SELECTOR_NO_MATCH)
def check_changes(outcome: Outcome) -> Iterator[Diagnostic]:
    old, new = outcome.old, outcome.release
    if not old:
        return
    before = {selection.source.key: selection for selection in references.service_selections(old)}
    for selection in references.service_selections(new):
        was = before.get(selection.source.key)
        if was and not selection.found:
            yield from _lost(was, selection, new)
        elif was and was.selector != selection.selector:
            yield from _cut_off(was, selection)
    for previous, current in outcome.updated:
        if current.key[:2] == ("", "ReplicationController"):
            yield from _orphaned(previous, current)


def _lost(was: PodSelection, now: PodSelection, release: Release) -> Iterator[Diagnostic]:
    """That a Service had a workload's pods before is evidence that no single version can give."""
    still_there = (release.by_key.get(workload.resource.key) for workload in was.found if workload.is_lasting)
    meant = next(filter(None, (workload_of(resource) for resource in still_there if resource)), None)
    if meant and was.selector == now.selector and not heuristics.meant_workload(release, now):
        yield missed(SELECTOR_NO_MATCH, now, meant, "so it has no endpoints")


def _cut_off(was: PodSelection, now: PodSelection) -> Iterator[Diagnostic]:
    service = now.source
    replaced = {workload.resource.key for workload in now.found}
    running: list[Workload] = [w for w in was.found if w.is_lasting and w.resource.key in replaced]
    if running and not any(selects(now.selector, workload) for workload in was.found):
        first = min(running, key=lambda workload: workload.resource.key)
        miss = heuristics.describe_miss(now.selector["matchLabels"], first.labels)
        message = (
            f"{service} changes its selector at once, while the running pods of {first} {miss}: it has no endpoints "
            "until a new pod is ready"
        )
        help = "Release in two steps: first add the label to the pods, then select it."
        related = (Pointer(first.resource, first.labels_path, "the running pods' labels"),)
        yield Diagnostic(SELECTOR_DROPS_PODS, "warning", service, _PATH, message, help, related)


def _orphaned(previous: Resource, current: Resource) -> Iterator[Diagnostic]:
    was, now = workload_of(previous), workload_of(current)
    if was and now and now.selector["matchLabels"] and not selects(now.selector, was):
        message = f"{current} no longer selects its running pods: they keep running with no owner, beside the new ones"
        help = "Delete the old pods after the upgrade, or keep the selector."
        related = (Pointer(previous, was.labels_path, "the running pods' labels"),)
        yield Diagnostic(SELECTOR_DROPS_PODS, "warning", current, _PATH, message, help, related)


# A Service or workload that also selects another workload's pods.

SELECTOR_OVERLAP = define("selector-overlap", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)
# A selector that takes in thousands of workloads is judged by the first of them.
_COMPARED = 25


@on_release(SELECTOR_OVERLAP)
def check_overlap(release: Release) -> Iterator[Diagnostic]:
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
