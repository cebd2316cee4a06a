"""The edges of a release's graph: which object names or selects which."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.pods import Workload, label_selector, string_map
from lintkit.cluster.state import Release
from lintkit.kube import apis
from lintkit.kube.selectors import matches
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at

MONITORING = "monitoring.coreos.com"
# Beyond this many objects of a kind, a similar name is chance.
CANDIDATES = 50


class Reference(NamedTuple):
    """`path` leads to the name. `holder` is the map around it, which may name a port too."""

    source: Resource
    path: FieldPath
    target: Key
    relation: str
    holder: JsonObject


class PodSelection(NamedTuple):
    source: Resource
    path: FieldPath
    selector: JsonObject
    found: list[Workload]


class Monitoring(NamedTuple):
    source: Resource
    path: FieldPath
    selector: JsonObject
    found: list[Resource]


def named(release: Release, *relations: str) -> Iterator[Reference]:
    """The references by name, other than a pod's; only those of `relations`, if any are given."""
    for rule in table("references.yaml")["named"]:
        if not relations or rule["relation"] in relations:
            for resource in (r for kind in rule["kinds"] for r in release.of_kind(rule["group"], kind)):
                for pattern in rule["names"]:
                    yield from _references(resource, resource.body, (), pattern, rule["to"], rule["relation"])


def needs(workload: Workload) -> Iterator[Reference]:
    """What must exist before the workload's pods can start."""
    for kind, patterns in table("references.yaml")["pod_needs"].items():
        for pattern in patterns:
            if pattern.partition(".")[0] in workload.spec:
                found = _references(workload.resource, workload.spec, (*workload.path, "spec"), pattern, kind, "needs")
                yield from (reference for reference in found if reference.holder.get("optional") is not True)


def service_selections(release: Release) -> Iterator[PodSelection]:
    return filter(None, (service_selection(release, service) for service in release.of_kind("", "Service")))


def service_selection(release: Release, service: Resource) -> PodSelection | None:
    labels = string_map(mapping_at(service.body, "spec", "selector"))
    is_selecting = labels and text_at(service.body, "spec", "type") != "ExternalName"
    return _pod_selection(release, service, {"matchLabels": labels}) if is_selecting else None


def budget_selections(release: Release) -> Iterator[PodSelection]:
    for budget in release.of_kind("policy", "PodDisruptionBudget"):
        if selector := label_selector(dig(budget.body, "spec", "selector")):
            yield _pod_selection(release, budget, selector)


def monitor_selections(release: Release) -> Iterator[Monitoring]:
    monitors, services = release.of_kind(MONITORING, "ServiceMonitor"), release.of_kind("", "Service")
    by_label: dict[tuple[str, str], list[Resource]] = {}
    if monitors:
        for service in services:
            for pair in string_map(service.manifest.labels).items():
                by_label.setdefault(pair, []).append(service)
    for monitor in monitors:
        if selector := label_selector(dig(monitor.body, "spec", "selector")):
            sharing = (by_label.get(pair, []) for pair in selector.get("matchLabels", {}).items())
            near = (s for s in min(sharing, key=len, default=services) if watches(monitor, s.key.namespace))
            found = [service for service in near if matches(selector, string_map(service.manifest.labels))]
            yield Monitoring(monitor, ("spec", "selector"), selector, found)


def is_headless(service: Resource) -> bool:
    """Such a Service is there for DNS names, and balances no traffic."""
    return text_at(service.body, "spec", "clusterIP") == "None"


def watches(monitor: Resource, namespace: str) -> bool:
    scope = mapping_at(monitor.body, "spec", "namespaceSelector")
    return scope.get("any") is True or namespace in (list_at(scope, "matchNames") or [monitor.key.namespace])


def _pod_selection(release: Release, source: Resource, selector: JsonObject) -> PodSelection:
    return PodSelection(source, ("spec", "selector"), selector, release.pods.select(source.key.namespace, selector))


def _references(
    source: Resource, value: Json, base: FieldPath, pattern: str, kind: str, relation: str
) -> Iterator[Reference]:
    *steps, last = pattern.split(".")
    for path, holder in _holders(value, steps, base):
        if name := text_at(holder, last):
            yield Reference(source, (*path, last), _target(source, holder, kind, name), relation, holder)


def _holders(value: Json, steps: list[str], path: FieldPath) -> Iterator[tuple[FieldPath, JsonObject]]:
    if not steps:
        yield path, mapping_at(value)
    elif steps[0] == "*":
        for index, item in enumerate(list_at(value)):
            yield from _holders(item, steps[1:], (*path, index))
    elif isinstance(value, dict) and steps[0] in value:
        yield from _holders(value[steps[0]], steps[1:], (*path, steps[0]))


def _target(source: Resource, holder: JsonObject, kind: str, name: str) -> Key:
    group = ""
    if kind.startswith("*"):
        kind = text_at(holder, "kind") or kind.removeprefix("*")
        group = text_at(holder, "apiGroup") or text_at(holder, "group") or apis.group_of(text_at(holder, "apiVersion"))
        if apis.is_builtin_group(group):
            group = table("references.yaml")["groups"].get(kind, group)
    namespace = text_at(holder, "namespace") or source.key.namespace
    return Key(group, kind, "" if apis.is_namespaced(group, kind) is False else namespace, name)


# The objects that every cluster has before any release is installed.


def made_by(key: Key, release_namespace: str) -> str | None:
    """Who has made this object before any release is installed: "server", "controller", "user" or nobody."""
    facts = table("preexisting.yaml").get(key.kind)
    if not facts or facts["group"] != key.group:
        return None
    if key.name in facts["names"] and facts.get("namespace", key.namespace) == key.namespace:
        return str(facts["by"])
    return "user" if key.kind == "Namespace" and key.name == release_namespace else None


def preexisting(release_namespace: str) -> Iterator[JsonObject]:
    """Those objects, as far as `lookup` needs them."""
    for kind, facts in table("preexisting.yaml").items():
        extra = [release_namespace] if kind == "Namespace" and release_namespace not in facts["names"] else []
        place = {"namespace": facts.get("namespace", release_namespace)} if facts.get("namespaced") else {}
        for name in (*facts["names"], *extra):
            version = f"{facts['group']}/v1".removeprefix("/")
            metadata = {**mapping_at(facts, "holds", "metadata"), "name": name, **place}
            yield {"apiVersion": version, "kind": kind, **facts.get("holds", {}), "metadata": metadata}
