"""The objects that every cluster has before any release is installed."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject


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
