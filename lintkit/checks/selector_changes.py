"""Selectors that the server lets an upgrade change, at the cost of the pods that are running."""

from collections.abc import Iterator

from lintkit.checks import heuristics, selector_no_match
from lintkit.checks.registry import on_outcome
from lintkit.cluster import references
from lintkit.cluster.pods import Workload, selects, workload_of
from lintkit.cluster.references import PodSelection
from lintkit.cluster.release import Release
from lintkit.deploy.operation import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.manifest.resource import Resource
from lintkit.rule import Needs, Scope, define

SELECTOR_DROPS_PODS = define("selector-drops-pods", "warning", Scope.UPGRADE, Needs.WHOLE_RELEASE)
_PATH = ("spec", "selector")


@on_outcome(SELECTOR_DROPS_PODS, selector_no_match.SELECTOR_NO_MATCH)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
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
        yield selector_no_match.missed(selector_no_match.SELECTOR_NO_MATCH, now, meant, "so it has no endpoints")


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
