"""The model cluster, as far as the input shows it, and the releases that meet it."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from rpds import HashTrieMap

from lintkit.catalog import table
from lintkit.cluster.pods import Pods
from lintkit.cluster.server import Installed, Submission
from lintkit.diagnostic import Diagnostic
from lintkit.kube import apis
from lintkit.kube.verdict import Live
from lintkit.manifest.objects import GroupKind, Manifest, defined_kind
from lintkit.manifest.patch import Patch
from lintkit.manifest.resource import Hook, Key, Resource
from lintkit.manifest.values import JsonObject, text_at

if TYPE_CHECKING:
    from lintkit.cluster.records import Record
    from lintkit.render.render import Render
    from lintkit.sources.catalogue import Catalogue


# A release: its ordinary objects, its hooks and its crds/.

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


# What a cluster holds, as far as the input shows. A change makes a new value, which shares the rest with the old.


class Owner(NamedTuple):
    """A release, as the tool that deploys it names it."""

    tool: str
    namespace: str
    name: str


class Manager(NamedTuple):
    """One of an object's field managers."""

    name: str
    applies: bool  # by server-side apply, and not by an update
    fields: JsonObject | None = None  # as in managedFields; None stands for all that the manifest sets


class Entry(NamedTuple):
    """A stored object. `live` is None while it is as it was created, which is worked out only if needed."""

    resource: Resource
    owner: Owner | None
    subject: Submission | None  # None: of a kind that lintkit cannot judge
    live: Live | None = None
    managers: tuple[Manager, ...] = ()
    assumed: bool = False  # an option such as --crds names it and says nothing of its owner, so it is in nobody's way

    @property
    def is_observed(self) -> bool:
        """Whether it is as `--cluster` shows it. Its resource is then the live object, with its status."""
        return self.live is not None and self.live.is_observed


class StoredRelease(NamedTuple):
    """What a deployer remembers of the last time."""

    release: Release | None  # None if none of its objects could be read
    problems: list[Diagnostic]
    render: "Render | None" = None
    base: "Cluster | None" = None  # the cluster without the release, where that is known
    revision: int = 1
    is_server_side: bool | None = None  # how Helm has applied it, where that is known
    patches: Sequence[Patch] = ()


class OtherReleases:
    """What the rest of the input brings to a cluster, at a time that is not known. By default there is no rest."""

    def crd(self, kind: GroupKind) -> Manifest | None:
        return None

    def may_create(self, key: Key) -> bool:
        return False

    def find(self, key: Key) -> Resource | None:
        """The object as another release will have it, if that can be told without rendering a chart."""
        return None


_NO_ENTRIES: "HashTrieMap[str, Entry]" = HashTrieMap()


class Cluster(NamedTuple):
    entries: "HashTrieMap[tuple[str, str, str], HashTrieMap[str, Entry]]" = HashTrieMap()  # group, kind and namespace
    definitions: "HashTrieMap[GroupKind, Installed]" = HashTrieMap()
    releases: "HashTrieMap[Owner, StoredRelease]" = HashTrieMap()
    peers: OtherReleases = OtherReleases()
    # Says of a group, a kind and a namespace whether every such object is here.
    listed: Callable[[str, str, str], bool] | None = None
    records: "HashTrieMap[Owner, Record]" = HashTrieMap()  # Helm's own, as `--cluster` shows them
    apis: frozenset[str] = frozenset()  # seen to be served, in the form of .Capabilities.APIVersions
    catalogues: "tuple[Catalogue, ...]" = ()  # schemas for the kinds whose CRD is nowhere in the input

    @property
    def is_observed(self) -> bool:
        """Whether it comes from `--cluster`."""
        return self.listed is not None

    @property
    def knows_all_apis(self) -> bool:
        """Every server has v1, so a list without it is only a part."""
        return "v1" in self.apis

    def get(self, key: Key) -> Entry | None:
        return self.entries.get(key[:3], _NO_ENTRIES).get(key.name)

    def has(self, key: Key) -> bool:
        """Whether a deployer that sends this object finds one there."""
        entry = self.get(key)
        return entry is not None and not entry.assumed

    def of_kind(self, group: str, kind: str, namespace: str | None = None) -> list[Entry]:
        """By namespace and name; from every namespace for None."""
        if namespace is None and apis.is_namespaced(group, kind) is not False:
            places = sorted(place for place in self.entries if place[:2] == (group, kind))
        else:
            places = [(group, kind, namespace or "")]
        return list(self._entries_in(places))

    def with_kinds(self, is_wanted: Callable[[str], bool]) -> list[Entry]:
        kinds = {kind for kind in {place[1] for place in self.entries} if is_wanted(kind)}
        return list(self._entries_in(sorted(place for place in self.entries if place[1] in kinds)))

    def knows_all(self, group: str, kind: str, namespace: str) -> bool:
        """Whether an object that is not here is absent from the real cluster too."""
        return self.listed is not None and self.listed(group, kind, namespace)

    def lacks_kind(self, api_version: str, kind: str) -> bool:
        """Whether the real cluster is known not to serve a custom kind for which it has no definition here."""
        group = apis.group_of(api_version)
        if not self.knows_all("apiextensions.k8s.io", "CustomResourceDefinition", ""):
            return self.knows_all_apis and api_version not in self.apis
        # Without a CRD in the group, it is another server that the cluster passes such requests to.
        is_passed_on = api_version in self.apis and all(other != group for other, _ in self.definitions)
        return not is_passed_on and not any(a.startswith(f"{group}/") and a.endswith(f"/{kind}") for a in self.apis)

    def is_cluster_wide(self, kind: GroupKind) -> bool:
        """Of a custom kind."""
        installed = self.definitions.get(kind)
        crd = installed.crd if installed else self.peers.crd(kind)
        return crd is not None and text_at(crd.body, "spec", "scope") == "Cluster"

    def put(self, entry: Entry) -> "Cluster":
        key = entry.resource.key
        named = self.entries.get(key[:3], _NO_ENTRIES).insert(key.name, entry)
        return self._replace(entries=self.entries.insert(key[:3], named))

    def without(self, key: Key) -> "Cluster":
        named = self.entries.get(key[:3], _NO_ENTRIES).discard(key.name)
        return self._replace(entries=self.entries.insert(key[:3], named))

    def serving(self, installed: Installed) -> "Cluster":
        return self._replace(definitions=self.definitions.insert(defined_kind(installed.crd), installed))

    def not_serving(self, kind: GroupKind) -> "Cluster":
        return self._replace(definitions=self.definitions.discard(kind))

    def recording(self, owner: Owner, stored: StoredRelease) -> "Cluster":
        return self._replace(releases=self.releases.insert(owner, stored))

    def forgetting(self, owner: Owner) -> "Cluster":
        return self._replace(releases=self.releases.discard(owner), records=self.records.discard(owner))

    def _entries_in(self, places: list[tuple[str, str, str]]) -> Iterator[Entry]:
        for place in places:
            named = self.entries.get(place, _NO_ENTRIES)
            yield from (named[name] for name in sorted(named))
