"""Deleting an object so that Helm makes it again: how, and at what cost."""

import shlex
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks.data_loss import deletes_claims
from lintkit.checks.heuristics import differences
from lintkit.cluster.pods import Workload, selects, workload_of
from lintkit.cluster.references import PodSelection, service_selections
from lintkit.cluster.state import Release, per_release
from lintkit.deploy import commands
from lintkit.diagnostic import labels_text, listing
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import dig, list_at, mapping_at, text_at
from lintkit.plan.steps import Action, Step

_ORPHAN = "--cascade=orphan"


def is_safe(old: Resource, uses_lookup: bool) -> bool:
    """A chart that looks up its own Secret would make a new password once that is gone."""
    return old.key.kind not in table("recreate.yaml")["never"] and not (old.key.kind == "Secret" and uses_lookup)


def steps(old: Resource, new: Resource, before: Release, after: Release) -> Iterator[Step]:
    was, now = workload_of(old), workload_of(new)
    if not (was and now and was.is_lasting):
        costs = table("recreate.yaml")["costs"]
        yield Step(Action.DELETE, old.key, f"Delete {old}", costs.get(old.key.kind, costs["other"]), [_delete(old.key)])
    elif takes_over(was, now):
        cost = (
            f"Its pods keep running, and the new {new.key.kind} takes them over.{_claims(was, now)}{_stale(was, now)}"
        )
        yield Step(Action.DELETE, old.key, f"Delete {old}, and leave its pods", cost, [_delete(old.key, _ORPHAN)])
    elif selector := _old_replica_sets(was, now, before, after):
        yield from _side_by_side(was, selector)
    else:
        yield from _with_downtime(was, now, before, after)


def takes_over(was: Workload, now: Workload) -> bool:
    """A StatefulSet cannot add a claim to a running pod, and stalls on one that lacks it."""
    return bool(now.selector) and selects(now.selector, was) and _claim_names(now) <= _claim_names(was)


def stop_pods(was: Workload) -> list[str]:
    key = was.resource.key
    if not deletes_claims(was.resource):
        return [_delete(key)]
    # A plain delete would take the claims along. The label `pod-name` keeps other workloads' pods out of it.
    selector = f"--selector={labels_text(was.labels)},statefulset.kubernetes.io/pod-name"
    return [_delete(key, _ORPHAN), shlex.join(["kubectl", "delete", "pods", f"--namespace={key.namespace}", selector])]


def _old_replica_sets(was: Workload, now: Workload, before: Release, after: Release) -> str:
    """A selector for just these, if a Deployment's old pods can go on serving beside its new ones."""
    key, old_labels = was.resource.key, was.selector.get("matchLabels", {})
    missed = differences(now.selector.get("matchLabels", {}), was.labels)
    if key.kind != "Deployment" or not missed or not old_labels or _runs_alone(was):
        return ""
    services = _services(after).get(key)
    if not services or not all(selects(service.selector, was) for service in services):
        return ""
    label, value = missed[0], now.selector["matchLabels"][missed[0]]
    others = (w for release in (before, after) for w in release.pods.select(key.namespace, {"matchLabels": old_labels}))
    if any(w.resource.key != key and w.labels.get(label) != value for w in others):
        return ""
    return f"{labels_text(old_labels)},{label}!={value}"


@per_release
def _services(release: Release) -> dict[Key, list[PodSelection]]:
    """Those that select each workload."""
    found: dict[Key, list[PodSelection]] = {}
    for selection in service_selections(release):
        for workload in selection.found:
            found.setdefault(workload.resource.key, []).append(selection)
    return found


def _runs_alone(workload: Workload) -> bool:
    """Whether a second set of its pods would compete with the first."""
    has_claim = any("persistentVolumeClaim" in mapping_at(volume) for volume in list_at(workload.spec, "volumes"))
    has_host_port = workload.spec.get("hostNetwork") is True or any(port.get("hostPort") for port in workload.ports())
    return has_claim or has_host_port or text_at(workload.resource.body, "spec", "strategy", "type") == "Recreate"


def _side_by_side(was: Workload, selector: str) -> Iterator[Step]:
    key = was.resource.key
    cost = "Its pods keep running and its Service still selects them. Old and new pods serve together for a while."
    yield Step(Action.DELETE, key, f"Delete {was}, and leave its pods", cost, [_delete(key, _ORPHAN)])
    wait = commands.kubectl("rollout status", key)
    remove = shlex.join(["kubectl", "delete", "replicasets", f"--namespace={key.namespace}", f"--selector={selector}"])
    cost = "The old pods stop, once the new ones are ready."
    yield Step(Action.CLEAN_UP, key, f"Delete the old ReplicaSets of {was}", cost, [wait, remove])


def _with_downtime(was: Workload, now: Workload, before: Release, after: Release) -> Iterator[Step]:
    why = "selector does not match them" if not selects(now.selector, was) else "claims cannot be added to them"
    cost = "Downtime: its pods stop until the upgrade has started new ones."
    cost += f" They cannot be left running, since the new {why}."
    from lintkit.cluster import graph

    served = graph.resting_on(graph.build(before), was.resource.key)
    for key in served:
        is_webhook = key.kind in graph.WEBHOOK_KINDS
        what = "the admission webhook" if is_webhook else "the API"
        cost += f" They serve {what} {key.kind}/{key.name}: while they are down, requests that need it fail"
        cost += ", the rest of this upgrade among them." if is_webhook else "."
        if is_webhook and _fails_closed(before.by_key[key]) and _is_remade(key, after):
            unhook = (
                "Until the upgrade makes it again, requests pass without this admission webhook's checks and changes."
            )
            yield Step(Action.UNHOOK, key, f"Remove {key.kind}/{key.name}", unhook, [_delete(key)])
    title = f"Delete {was} with its pods"
    yield Step(Action.DELETE, was.resource.key, title, cost + _claims(was, now), stop_pods(was), tuple(served))


def _fails_closed(configuration: Resource) -> bool:
    default = "Fail" if configuration.manifest.api_version.endswith("/v1") else "Ignore"
    return any(
        (text_at(hook, "failurePolicy") or default) == "Fail" for hook in list_at(configuration.body, "webhooks")
    )


def _is_remade(key: Key, after: Release) -> bool:
    new = after.by_key.get(key)
    return new is None or not new.hook or (after.target.hooks and new.runs_on("post-upgrade"))


def _claim_names(workload: Workload) -> set[str]:
    return {
        text_at(claim, "metadata", "name") for claim in list_at(workload.resource.body, "spec", "volumeClaimTemplates")
    }


def _claims(was: Workload, now: Workload) -> str:
    if not _claim_names(was):
        return ""
    if unused := _claim_names(was) - _claim_names(now):
        return f" Its claims stay, but the new pods do not mount {listing(unused)}: copy that data over by hand."
    before, after = (
        [dig(c, "spec") for c in list_at(w.resource.body, "spec", "volumeClaimTemplates")] for w in (was, now)
    )
    return " Its claims stay and are used again" + ("." if before == after else ", with their old size and class.")


def _stale(was: Workload, now: Workload) -> str:
    same = text_at(was.resource.body, "spec", "serviceName") == text_at(now.resource.body, "spec", "serviceName")
    return "" if same else " Each pod keeps its old DNS name until it restarts."


def _delete(key: Key, *options: str) -> str:
    return commands.kubectl("delete", key, *options, "--ignore-not-found")
