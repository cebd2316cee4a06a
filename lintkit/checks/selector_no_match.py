"""A Service that selects none of the pods that it was meant for."""

import re
from collections.abc import Iterator

from lintkit.checks import heuristics
from lintkit.checks.registry import on_release
from lintkit.cluster import references
from lintkit.cluster.pods import POD_INDEX, POD_NAME, Workload, selects
from lintkit.cluster.references import PodSelection
from lintkit.cluster.release import Release
from lintkit.diagnostic import Diagnostic, Pointer, labels_text
from lintkit.rule import Needs, Rule, Scope, define

SELECTOR_NO_MATCH = define("selector-no-match", "warning", Scope.RELEASE, Needs.WHOLE_RELEASE)


@on_release(SELECTOR_NO_MATCH)
def check(release: Release) -> Iterator[Diagnostic]:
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
            message = f"{service} selects {labels_text(selection.selector['matchLabels'])}, which no pod in sight has"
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
