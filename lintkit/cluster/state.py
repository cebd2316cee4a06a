"""What a cluster holds, as far as the input shows. A change makes a new value, which shares the rest with the old."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from rpds import HashTrieMap

from lintkit.cluster.release import GroupKind, Release, defined_kind
from lintkit.cluster.server import Installed, Subject
from lintkit.diagnostic import Diagnostic
from lintkit.kube import apis
from lintkit.kube.verdict import Live
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import JsonObject, text_at

if TYPE_CHECKING:
    from lintkit.cluster.records import Record
    from lintkit.render.render import Render
    from lintkit.sources.catalogue import Catalogue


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
    subject: Subject | None  # None: of a kind that lintkit cannot judge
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
