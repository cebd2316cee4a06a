"""The pods that a release will have, and an index for finding them by label."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from lintkit.catalog import table
from lintkit.kube import apis
from lintkit.kube.selectors import matches
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at

Labels = dict[str, str]
POD_NAME, POD_INDEX = "statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"
_JOB_NAME = ("job-name", "batch.kubernetes.io/job-name")


class Workload:
    """An object that brings pods."""

    __slots__ = ("added", "is_scaled", "labels", "path", "resource", "spec")

    def __init__(self, resource: Resource, path: FieldPath, added: list[str], is_scaled: bool) -> None:
        self.resource, self.path, self.added, self.is_scaled = resource, path, added, is_scaled
        self.labels = string_map(mapping_at(resource.body, *path, "metadata", "labels"))
        self.spec = mapping_at(resource.body, *path, "spec")

    def __str__(self) -> str:
        return str(self.resource)

    @property
    def labels_path(self) -> FieldPath:
        return (*self.path, "metadata", "labels")

    @property
    def is_lasting(self) -> bool:
        return self.resource.key.kind not in ("Job", "CronJob", "Pod") and not self.resource.hook

    @property
    def selector(self) -> JsonObject:
        """As a LabelSelector; empty where the server makes one up."""
        written = mapping_at(self.resource.body, "spec", "selector") if self.is_lasting else {}
        if self.resource.key.kind == "ReplicationController":
            return {"matchLabels": string_map(written) or self.labels}
        return label_selector(written)

    def containers(self) -> Iterator[tuple[FieldPath, JsonObject]]:
        for field in ("containers", "initContainers"):
            for index, container in enumerate(list_at(self.spec, field)):
                yield (*self.path, "spec", field, index), mapping_at(container)

    def ports(self) -> list[JsonObject]:
        return [mapping_at(port) for _, container in self.containers() for port in list_at(container, "ports")]

    def has_label(self, key: str, value: str) -> bool:
        """Whether some pod of this workload will have it, counting what the controller adds."""
        if key not in self.added or key in self.labels:
            return self.labels.get(key) == value
        name = self.resource.key.name
        if key == POD_NAME:
            return value.startswith(f"{name}-") and self._has_ordinal(value.removeprefix(f"{name}-"))
        if key == POD_INDEX:
            return self._has_ordinal(value)
        return key not in _JOB_NAME or value == name

    @property
    def ordinals(self) -> range | None:
        """Those of a StatefulSet's pods; None where something else sets their number."""
        replicas, start = (
            dig(self.resource.body, "spec", "replicas"),
            dig(self.resource.body, "spec", "ordinals", "start"),
        )
        start = start if type(start) is int else 0
        return range(start, start + replicas) if type(replicas) is int and replicas and not self.is_scaled else None

    def _has_ordinal(self, text: str) -> bool:
        if not re.fullmatch("0|[1-9][0-9]{0,8}", text):
            return False
        return self.ordinals is None or int(text) in self.ordinals


class Pods:
    def __init__(self, resources: Sequence[Resource]) -> None:
        scaled = {text_at(resource.body, "spec", "scaleTargetRef", "name") for resource in resources}
        found = (workload for r in resources if (workload := workload_of(r, r.key.name in scaled)))
        self.workloads = sorted(found, key=lambda workload: workload.resource.key)
        self._by_label: dict[tuple[str, str], list[Workload]] = defaultdict(list)
        self._answers: dict[tuple[str | None, str], list[Workload]] = {}
        for workload in self.workloads:
            for pair in workload.labels.items():
                self._by_label[pair].append(workload)

    def labelled(self, key: str, value: str) -> list[Workload]:
        return self._by_label.get((key, value), [])

    def select(self, namespace: str | None, selector: JsonObject) -> list[Workload]:
        """The workloads with a pod that a LabelSelector matches; in any namespace for None."""
        question = namespace, repr(selector)
        if question not in self._answers:
            near = (w for w in self._candidates(selector) if namespace in (None, w.resource.key.namespace))
            self._answers[question] = [workload for workload in near if selects(selector, workload)]
        return self._answers[question]

    def _candidates(self, selector: JsonObject) -> list[Workload]:
        options = [self.labelled(*pair) for pair in selector.get("matchLabels", {}).items() if pair[0] not in _added()]
        for term in selector.get("matchExpressions", []):
            if term["operator"] == "In" and term["key"] not in _added():
                options.append([w for value in sorted(set(term["values"])) for w in self.labelled(term["key"], value)])
        return min(options, key=len, default=self.workloads)


def selects(selector: JsonObject, workload: Workload) -> bool:
    if not all(workload.has_label(*pair) for pair in selector.get("matchLabels", {}).items()):
        return False
    terms = [term for term in selector.get("matchExpressions", []) if term["key"] not in workload.added]
    return not terms or matches({"matchExpressions": terms}, workload.labels)


def workload_of(resource: Resource, is_scaled: bool = False) -> Workload | None:
    facts = table("pods.yaml")
    known = facts["workloads"].get(resource.key.kind)
    if known and known["group"] == resource.key.group:
        return Workload(resource, tuple(known["template"]), known["adds"], is_scaled)
    path = tuple(facts["custom"]["template"])
    if mapping_at(resource.body, *path, "metadata", "labels") and not apis.is_builtin_group(resource.key.group):
        return Workload(resource, path, facts["custom"]["adds"], is_scaled)
    return None


def label_selector(written: Json) -> JsonObject:
    """A LabelSelector with only its well-formed parts; the server's own checks report the others."""
    terms = [
        {"key": text_at(term, "key"), "operator": term["operator"], "values": list(map(str, list_at(term, "values")))}
        for term in list_at(written, "matchExpressions")
        if text_at(term, "operator") in ("In", "NotIn", "Exists", "DoesNotExist")
    ]
    parts = {"matchLabels": string_map(mapping_at(written, "matchLabels")), "matchExpressions": terms}
    return {name: part for name, part in parts.items() if part}


def string_map(written: JsonObject) -> Labels:
    return {key: value if type(value) is str else "" if value is None else str(value) for key, value in written.items()}


def split_image(image: str) -> tuple[str, str]:
    """An image's repository and tag."""
    name = image.partition("@")[0]
    repository, colon, tag = name.rpartition(":")
    return (repository, tag) if colon and "/" not in tag else (name, "")


@cache
def _added() -> frozenset[str]:
    facts = table("pods.yaml")
    return frozenset(label for kind in (*facts["workloads"].values(), facts["custom"]) for label in kind["adds"])
