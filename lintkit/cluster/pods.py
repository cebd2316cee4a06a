"""The pods that a release will have, and an index for finding them by label."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from lintkit.catalog import table
from lintkit.cluster.resource import Resource
from lintkit.kube import apis
from lintkit.kube.selectors import matches
from lintkit.manifest.values import FieldPath, Json, JsonObject, list_at, mapping_at, text_at

Labels = dict[str, str]
_NAME_LABELS = {"statefulset.kubernetes.io/pod-name": r"-\d+", "job-name": "", "batch.kubernetes.io/job-name": ""}


class Workload:
    """An object that brings pods."""

    __slots__ = ("added", "labels", "path", "resource", "spec")

    def __init__(self, resource: Resource, path: FieldPath, added: list[str]) -> None:
        self.resource, self.path, self.added = resource, path, added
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
        suffix = _NAME_LABELS.get(key)
        return suffix is None or re.fullmatch(re.escape(self.resource.key.name) + suffix, value) is not None


class Pods:
    def __init__(self, resources: Iterable[Resource]) -> None:
        found = (workload for resource in resources if (workload := workload_of(resource)))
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


def workload_of(resource: Resource) -> Workload | None:
    facts = table("pods.yaml")
    known = facts["workloads"].get(resource.key.kind)
    if known and known["group"] == resource.key.group:
        return Workload(resource, tuple(known["template"]), known["adds"])
    path = tuple(facts["custom"]["template"])
    if mapping_at(resource.body, *path, "metadata", "labels") and not apis.is_builtin_group(resource.key.group):
        return Workload(resource, path, facts["custom"]["adds"])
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
