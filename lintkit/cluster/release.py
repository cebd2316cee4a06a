"""A release: its ordinary objects, its hooks and its crds/."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.pods import Pods
from lintkit.cluster.resource import Hook, Resource
from lintkit.kube import apis
from lintkit.kube.verdict import Key
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import text_at

GroupKind = tuple[str, str]
_CRDS_FOLDER = re.compile(r"[^/]+(?:/charts/[^/]+)*/crds/")


class Target(NamedTuple):
    """Where a release goes, and how."""

    name: str
    namespace: str
    minor: int
    kube_version: str  # in full, as Helm's templates see it
    hooks: bool = True


class Release:
    """`cluster_wide` names the custom kinds that have no namespace. If `partial`, some objects could not be read."""

    def __init__(
        self, manifests: Iterable[Manifest], target: Target, cluster_wide: set[GroupKind], partial: bool = False
    ) -> None:
        self.target, self.partial = target, partial
        self.all = [_resource(manifest, target.namespace, cluster_wide) for manifest in manifests]
        self.crds = [resource for resource in self.all if resource.in_crds]
        self.hooks = [resource for resource in self.all if resource.hook]
        self.ordinary = sorted((r for r in self.all if not r.in_crds and not r.hook), key=_install_order)

    def hooks_for(self, event: str) -> list[Resource]:
        """In the order in which they run."""
        fired = sorted((r for r in self.hooks if self.target.hooks and r.runs_on(event)), key=_install_order)
        return sorted(fired, key=lambda r: (r.hook.weight if r.hook else 0, r.key.name))

    @cached_property
    def deployed(self) -> list[Resource]:
        """What an install or an upgrade sends."""
        events = ("pre-install", "post-install", "pre-upgrade", "post-upgrade") if self.target.hooks else ()
        return [r for r in self.all if not r.hook or r.runs_on(*events)]

    @cached_property
    def by_key(self) -> dict[Key, Resource]:
        """Of several manifests for one object, the last ordinary one."""
        return {resource.key: resource for resource in (*self.hooks, *self.crds, *self.ordinary)}

    @cached_property
    def _by_kind(self) -> dict[str, list[Resource]]:
        kinds: dict[str, list[Resource]] = {}
        for resource in self.deployed:
            kinds.setdefault(resource.key.kind, []).append(resource)
        return kinds

    def of_kind(self, group: str, kind: str) -> list[Resource]:
        return [resource for resource in self._by_kind.get(kind, []) if resource.key.group == group]

    @cached_property
    def definitions(self) -> dict[GroupKind, Resource]:
        return {defined_kind(r.manifest): r for r in reversed(self.deployed) if r.manifest.is_crd}

    @cached_property
    def pods(self) -> Pods:
        return Pods(self.deployed)


def defined_kind(crd: Manifest) -> GroupKind:
    return text_at(crd.body, "spec", "group"), text_at(crd.body, "spec", "names", "kind")


def cluster_wide_kinds(manifests: Iterable[Manifest]) -> set[GroupKind]:
    return {defined_kind(m) for m in manifests if m.is_crd and text_at(m.body, "spec", "scope") == "Cluster"}


def _resource(manifest: Manifest, namespace: str, cluster_wide: set[GroupKind]) -> Resource:
    group, kind = manifest.group, manifest.kind
    namespaced = apis.is_namespaced(group, kind)
    if namespaced is None:
        namespaced = (group, kind) not in cluster_wide
    key = Key(apis.storage_group(group, kind), kind, (manifest.namespace or namespace) * namespaced, manifest.name)
    in_crds = _CRDS_FOLDER.match(manifest.source.template) is not None
    # Helm looks for the annotation before it unpacks a List, so it never sees an item's.
    return Resource(manifest, key, None if in_crds or manifest.root else Hook.of(manifest), in_crds)


@cache
def _ranks() -> dict[str, int]:
    return {kind: rank for rank, kind in enumerate(table("helm.yaml")["install_order"])}


def _install_order(resource: Resource) -> tuple[int, str]:
    return _ranks().get(resource.key.kind, len(_ranks())), resource.key.kind
