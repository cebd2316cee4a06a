"""Evidence of what a selector or a name was meant to match. Without it, one that matches nothing may well be right."""

import re
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.cluster.pods import Labels, Workload, string_map
from lintkit.cluster.references import PodSelection
from lintkit.cluster.state import Release, per_release
from lintkit.kube import apis
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import dig, list_at

# Enough to meet the near miss; a label that more workloads share is no evidence anyway.
_CANDIDATES = 50
_BRINGS_PODS = {"pods", "deployments", "statefulsets", "daemonsets", "replicasets", "*"}


def meant_workload(release: Release, selection: PodSelection) -> Workload | None:
    """The workload of the release that a Service or a disruption budget evidently wanted and misses."""
    source, wanted = selection.source, selection.selector.get("matchLabels", {})
    if elsewhere := release.pods.select(None, selection.selector):
        return _first(elsewhere)
    near = [w for w in _near(release, wanted) if w.resource.key.namespace == source.key.namespace]
    near += _namesakes(release).get((source.key.namespace, source.key.name), [])
    ranked = sorted(near, key=lambda w: (len(differences(wanted, w.labels)), w.resource.key))
    if any(_may_gain(wanted, workload, release) for workload in ranked):
        return None
    return next((workload for workload in ranked if _is_evident(release, selection, workload)), None)


def is_own_name(release: Release, source: Resource, name: str) -> bool:
    """A chart names its objects after the release. kustomize does not, so there such a name says nothing."""
    is_built = source.manifest.source.origin is not None and not source.manifest.source.template
    return not is_built and re.match(rf"{re.escape(release.target.name)}(-|$)", name) is not None


def is_near_miss(wanted: str, held: str) -> bool:
    """Whether a name lacks the other's prefix, is cut short, or has a slip of the pen. A number is no slip."""
    from difflib import SequenceMatcher

    if held.endswith(f"-{wanted}"):
        return True
    if re.sub(r"\d", "", wanted) == re.sub(r"\d", "", held):
        return False
    shorter, longer = sorted((wanted, held), key=len)
    is_cut = "-" in shorter and longer.startswith(shorter) and longer.removeprefix(shorter).isalpha()
    return is_cut or SequenceMatcher(None, wanted, held).ratio() >= 0.93


def differences(wanted: Labels, labels: Labels) -> list[str]:
    return [key for key in sorted(wanted) if labels.get(key) != wanted[key]]


def describe_miss(wanted: Labels, labels: Labels) -> str:
    """Reads on after "its pods"."""
    keys = differences(wanted, labels)
    parts = [f"have {k}={labels[k]}, not {wanted[k]}" if k in labels else f"lack {k}={wanted[k]}" for k in keys]
    return " and ".join(parts) or "do not meet its expressions"


def _is_evident(release: Release, selection: PodSelection, workload: Workload) -> bool:
    wanted = selection.selector.get("matchLabels", {})
    if workload.resource.key.name == selection.source.key.name:
        return True
    if wanted and not differences(wanted, string_map(workload.resource.manifest.labels)):
        return True
    missed = differences(wanted, workload.labels)
    if has_unseen_pods(release) or len(missed) != 1 or _chart_of(workload.resource) != _chart_of(selection.source):
        return False
    # With one label only there is no agreeing part, so it takes a workload that nothing else of this kind selects.
    return len(wanted) > 1 or (
        missed[0] in workload.labels and len(release.pods.workloads) == 1 and _is_alone(release, selection)
    )


def _chart_of(resource: Resource) -> str:
    return resource.manifest.source.template.partition("/templates/")[0]


def _is_alone(release: Release, selection: PodSelection) -> bool:
    return len(release.of_kind(*selection.source.key[:2])) == 1


def _near(release: Release, wanted: Labels) -> Iterator[Workload]:
    few = release.pods.workloads if len(release.pods.workloads) <= _CANDIDATES else []
    sharing = (w for pair in wanted.items() if len(found := release.pods.labelled(*pair)) <= _CANDIDATES for w in found)
    return (workload for workload in dict.fromkeys((*few, *sharing)) if workload.is_lasting)


def _first(workloads: list[Workload]) -> Workload:
    return min(workloads, key=lambda workload: workload.resource.key)


def _may_gain(wanted: Labels, workload: Workload, release: Release) -> bool:
    """Whether the pods only lack labels that they may be given at run time."""
    missed = differences(wanted, workload.labels)
    if not missed or any(key in workload.labels for key in missed):
        return False
    # A custom resource with no selector leaves it to its operator to label the pods as its own.
    if not (apis.is_builtin_group(workload.resource.key.group) or dig(workload.resource.body, "spec", "selector")):
        return True
    if len(missed) == len(wanted):
        return False
    words = table("pods.yaml")["role_words"]
    return labels_pods(release) or all(any(word in f"{key}={wanted[key]}".lower() for word in words) for key in missed)


@per_release
def _namesakes(release: Release) -> dict[tuple[str, str], list[Workload]]:
    found: dict[tuple[str, str], list[Workload]] = {}
    for workload in release.pods.workloads:
        found.setdefault(workload.resource.key[2:], []).append(workload)
    return found


@per_release
def has_unseen_pods(release: Release) -> bool:
    """A custom resource, or a program that may create workloads, can bring pods with any labels."""
    podless = table("pods.yaml")["podless_kinds"]
    kinds = {resource.key[:2] for resource in release.deployed}
    custom = any(not apis.is_builtin_group(group) and kind not in podless for group, kind in kinds)
    return custom or grants(release, {"create", "*"}, _BRINGS_PODS)


@per_release
def labels_pods(release: Release) -> bool:
    """Leader election often marks the leader's pod with a label at run time."""
    return grants(release, {"patch", "update", "*"}, {"pods", "*"})


def grants(release: Release, verbs: set[str], resources: set[str]) -> bool:
    """Whether a role of the release allows one of the verbs on one of the resources."""
    return any((verb, resource) in _granted(release) for verb in verbs for resource in resources)


@per_release
def _granted(release: Release) -> set[tuple[str, str]]:
    roles = (r for kind in ("Role", "ClusterRole") for r in release.of_kind("rbac.authorization.k8s.io", kind))
    rules = (rule for role in roles for rule in list_at(role.body, "rules"))
    return {(str(v), str(r)) for rule in rules for v in list_at(rule, "verbs") for r in list_at(rule, "resources")}
