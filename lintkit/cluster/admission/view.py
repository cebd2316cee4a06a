"""A cluster as admission plugins read it: objects in their stored form, and what is known to be absent."""

from functools import lru_cache

from lintkit.cluster.server import Server, Submission
from lintkit.cluster.state import Cluster, Entry
from lintkit.kube import apis, schema, services, storing
from lintkit.kube.decode import decode
from lintkit.kube.schema import Field
from lintkit.kube.verdict import Client, RequestContext
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import JsonObject, text_at


class AdmissionView:
    def __init__(self, cluster: Cluster, server: Server) -> None:
        self.cluster, self.server, self.minor = cluster, server, server.minor

    def get(self, key: Key) -> JsonObject | None:
        entry = self.cluster.get(key)
        return self.stored(entry) if entry else None

    def of_kind(self, group: str, kind: str, namespace: str = "") -> list[JsonObject]:
        return [self.stored(entry) for entry in self.entries(group, kind, namespace)]

    def entries(self, group: str, kind: str, namespace: str = "") -> list[Entry]:
        return self.cluster.of_kind(group, kind, namespace) if (group, kind, namespace) in self.cluster.entries else []

    def namespace(self, name: str) -> JsonObject | None:
        """None too for one that a snapshot proves only by the objects in it, since its labels are not known."""
        entry = self.cluster.get(Key("", "Namespace", "", name))
        is_bare = entry is not None and entry.assumed and not entry.resource.manifest.source.stored
        return self.stored(entry) if entry and not is_bare else None

    def has_quota(self, namespace: str) -> bool:
        return ("", "ResourceQuota", namespace) in self.cluster.entries

    def knows_all(self, group: str, kind: str, namespace: str = "") -> bool:
        return self.cluster.knows_all(group, kind, namespace)

    def stored(self, entry: Entry) -> JsonObject:
        """Callers must not change it."""
        resource = entry.resource
        installed = self.cluster.definitions.get(resource.key[:2])
        definition = entry.subject.definition if entry.subject else installed.definition if installed else None
        if definition is None or entry.live:
            return stored_builtin(entry, self.minor)
        if resource.manifest.api_version.rpartition("/")[2] not in definition.served_versions:
            return resource.body
        return self.server.create(Submission(resource, definition), Client.HELM3).live.stored

    def crd(self, group: str, kind: str) -> JsonObject | None:
        installed = self.cluster.definitions.get((group, kind))
        crd = installed.crd if installed else self.cluster.peers.crd((group, kind))
        return crd.body if crd else None

    def plural(self, group: str, kind: str) -> str:
        """For a kind whose CRD is not in the input, the plural that nearly every CRD would have."""
        if known := apis.resource_name(group, kind) or text_at(self.crd(group, kind), "spec", "names", "plural"):
            return known
        word = kind.lower()
        if word.endswith("y") and word[-2:-1] not in "aeiou":
            return f"{word[:-1]}ies"
        return f"{word}es" if word.endswith(("s", "x", "ch", "sh")) else f"{word}s"


def root_of(body: JsonObject, minor: int) -> Field | None:
    """The fields of a built-in kind."""
    api_version, kind = text_at(body, "apiVersion"), text_at(body, "kind")
    return schema.root(api_version, kind, apis.judging_minor(api_version, kind, minor))


def as_created(body: JsonObject, namespace: str, minor: int) -> JsonObject:
    """A new object with its defaults. It is not validated again."""
    if (root := root_of(body, minor)) is None:
        return body
    stored = decode(body, root).value
    storing.prepare(stored, None, RequestContext(root.minor, namespace, lambda _: None))
    return services.allocate(stored, minor) if stored["kind"] == "Service" else stored


def stored_builtin(entry: Entry, minor: int) -> JsonObject:
    """It does for any other entry that needs no CRD's defaults, too."""
    return (
        entry.live.stored if entry.live and not entry.is_observed else _stored(entry.resource, minor, entry.is_observed)
    )


@lru_cache(256)
def _stored(resource: Resource, minor: int, is_observed: bool) -> JsonObject:
    if not is_observed:
        return as_created(resource.body, resource.key.namespace, minor)
    root = root_of(resource.body, minor)
    return decode(resource.body, root).value if root else resource.body
