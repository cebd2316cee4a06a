"""One object of a release, with what Helm reads from its annotations."""

import re
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import JsonObject, text_at

HOOK = "helm.sh/hook"
DELETE_POLICY = "helm.sh/hook-delete-policy"
RESOURCE_POLICY = "helm.sh/resource-policy"


class Key(NamedTuple):
    """What makes two manifests one stored object. The namespace is empty for a cluster-wide kind."""

    group: str
    kind: str
    namespace: str
    name: str


class Hook(NamedTuple):
    events: tuple[str, ...]
    unknown: tuple[str, ...]  # one unknown event makes Helm drop the object
    policies: tuple[str, ...]
    weight: int

    @staticmethod
    def of(manifest: Manifest) -> "Hook | None":
        annotations = manifest.annotations
        if HOOK not in annotations:
            return None
        events = _words(annotations, HOOK)
        unknown = tuple(event for event in events if event not in table("helm.yaml")["hook_events"])
        policies = _words(annotations, DELETE_POLICY) if DELETE_POLICY in annotations else ("before-hook-creation",)
        weight = str(annotations.get("helm.sh/hook-weight"))
        return Hook(() if unknown else events, unknown, policies, int(weight) if _INTEGER.fullmatch(weight) else 0)


_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")


class Resource:
    __slots__ = ("hook", "in_crds", "key", "manifest")

    def __init__(self, manifest: Manifest, key: Key, hook: Hook | None, in_crds: bool) -> None:
        self.manifest, self.key, self.hook, self.in_crds = manifest, key, hook, in_crds

    def __str__(self) -> str:
        return str(self.manifest)

    @property
    def body(self) -> JsonObject:
        return self.manifest.body

    @property
    def is_kept(self) -> bool:
        return self.manifest.annotations.get(RESOURCE_POLICY) == "keep"

    def runs_on(self, *events: str) -> bool:
        return self.hook is not None and any(event in self.hook.events for event in events)

    def is_deleted_on(self, policy: str) -> bool:
        """Helm never deletes a CRD that is a hook."""
        return self.hook is not None and policy in self.hook.policies and not self.manifest.is_crd

    def claims_owner(self, release: str, namespace: str) -> bool:
        """Whether the manifest itself carries the label and annotations that Helm looks for."""
        names, annotations = table("helm.yaml")["ownership"], self.manifest.annotations
        written = self.manifest.labels.get(names["label"]), *(annotations.get(names[k]) for k in ("name", "namespace"))
        return written == ("Helm", release, namespace)


def _words(annotations: JsonObject, name: str) -> tuple[str, ...]:
    return tuple(word.strip().lower() for word in text_at(annotations, name).split(","))
