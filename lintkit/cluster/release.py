"""A release: its ordinary objects, its hooks and its crds/."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from lintkit.catalog import table
from lintkit.cluster.pods import Pods
from lintkit.kube import apis
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Hook, Key, Resource
from lintkit.manifest.values import text_at

if TYPE_CHECKING:
    from lintkit.cluster.state import Cluster

GroupKind = tuple[str, str]
Fact = TypeVar("Fact")
_CRDS_FOLDER = re.compile(r"[^/]+(?:/charts/[^/]+)*/crds/")


class Target(NamedTuple):
    """Where a release goes, and how."""

    name: str
    namespace: str
    minor: int
    kube_version: str  # in full, as Helm's templates see it
    hooks: bool = True
    api_versions: tuple[str, ...] = ()  # more for .Capabilities.APIVersions
    is_assumed: bool = False  # nobody has named the server's version


class Release:
    """`cluster` is the one that it meets. If `partial`, some objects could not be read."""

    def __init__(
        self, manifests: Sequence[Manifest], target: Target, cluster: "Cluster", partial: bool = False
    ) -> None:
        self.target, self.cluster, self.partial = target, cluster, partial
        scopes = {defined_kind(m): text_at(m.body, "spec", "scope") for m in manifests if m.is_crd}

        def is_cluster_wide(kind: GroupKind) -> bool:
            return scopes[kind] == "Cluster" if kind in scopes else cluster.is_cluster_wide(kind)

        self.all = [_resource(manifest, target.namespace, is_cluster_wide) for manifest in manifests]
        self.crds = [resource for resource in self.all if resource.in_crds]
        self.hooks = [resource for resource in self.all if resource.hook]
        self.ordinary = sorted((r for r in self.all if not r.in_crds and not r.hook), key=_install_order)
        self.derived: dict[object, object] = {}  # see `per_release`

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
    def copies(self) -> dict[Key, list[Resource]]:
        """All the manifests for each object."""
        copies: dict[Key, list[Resource]] = {}
        for resource in self.deployed:
            copies.setdefault(resource.key, []).append(resource)
        return copies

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


def per_release(derive: Callable[[Release], Fact]) -> Callable[[Release], Fact]:
    """For a function of the whole release: its result is worked out once, and lives as long as the release."""

    def remembered(release: Release) -> Fact:
        if derive not in release.derived:
            release.derived[derive] = derive(release)
        return cast(Fact, release.derived[derive])

    return remembered


def defined_kind(crd: Manifest) -> GroupKind:
    return text_at(crd.body, "spec", "group"), text_at(crd.body, "spec", "names", "kind")


def is_in_crds(manifest: Manifest) -> bool:
    return _CRDS_FOLDER.match(manifest.source.template) is not None


def _resource(manifest: Manifest, namespace: str, is_cluster_wide: Callable[[GroupKind], bool]) -> Resource:
    group, kind = manifest.group, manifest.kind
    namespaced = apis.is_namespaced(group, kind)
    if namespaced is None:
        namespaced = not is_cluster_wide((group, kind))
    namespace = (manifest.namespace or namespace) if namespaced else ""
    key = Key(apis.storage_group(group, kind), kind, namespace, manifest.name)
    in_crds = is_in_crds(manifest)
    # Helm looks for the annotation before it unpacks a List, so it never sees an item's.
    return Resource(manifest, key, None if in_crds or manifest.root else Hook.of(manifest), in_crds)


def is_installed_last(resource: Resource) -> bool:
    """Whether its kind is one of those that Helm does not list, and sends in alphabetical order after the others."""
    return resource.key.kind not in _ranks()


@cache
def _ranks() -> dict[str, int]:
    return {kind: rank for rank, kind in enumerate(table("helm.yaml")["install_order"])}


def _install_order(resource: Resource) -> tuple[int, str]:
    return _ranks().get(resource.key.kind, len(_ranks())), resource.key.kind
