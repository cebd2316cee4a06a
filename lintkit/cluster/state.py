"""What a cluster holds, as far as the input shows."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lintkit.catalog import table
from lintkit.cluster.release import GroupKind
from lintkit.cluster.resource import Resource
from lintkit.cluster.server import Subject
from lintkit.kube.verdict import Key, Live
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import JsonObject

if TYPE_CHECKING:
    from lintkit.crd.definition import Definition


class Entry(NamedTuple):
    """A stored object. `live` is None while it is as it was created, which is worked out only if needed."""

    resource: Resource
    owned: bool
    subject: Subject | None  # None: of a kind that lintkit cannot judge
    live: Live | None = None


class Installed(NamedTuple):
    crd: Manifest
    definition: "Definition"


class Cluster:
    def __init__(self) -> None:
        self.objects: dict[Key, Entry] = {}
        self.definitions: dict[GroupKind, Installed] = {}
        self.by_file: dict[tuple[Key, str], Entry] = {}  # applied objects, by the name of the file that declared them

    def copy(self) -> "Cluster":
        other = Cluster()
        other.objects, other.definitions = dict(self.objects), dict(self.definitions)
        return other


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
            yield {"apiVersion": version, "kind": kind, "metadata": {"name": name, **place}}
