"""A CustomResourceDefinition as its custom resources see it."""

from functools import cached_property
from typing import TYPE_CHECKING

from lintkit.crd.decoding import decode
from lintkit.crd.versions import FLAG, is_beta, schema_of, to_v1, with_defaults
from lintkit.formats.schemas import PRESERVE, has_rules
from lintkit.manifest.values import JsonObject, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from lintkit.crd.evaluation import Rules


class ServedVersion:
    """One version of a definition, on one server."""

    def __init__(self, spec: JsonObject, name: str, minor: int) -> None:
        entry: JsonObject = next((each for each in spec.get("versions", ()) if each.get("name") == name), {})
        schema = schema_of(entry)
        self.minor = minor
        self.schema: JsonObject = {PRESERVE: True} if schema is None else schema
        self.prunes = not spec[FLAG]
        self.converts = spec["conversion"].get("strategy") == "Webhook"
        self.has_status = "status" in entry.get("subresources", {})
        self.scale = mapping_at(entry, "subresources", "scale")

    @cached_property
    def rules(self) -> "Rules | None":
        if not has_rules(self.schema):
            return None
        from lintkit.crd.evaluation import Rules

        return Rules(self.schema, self.minor)


class Definition:
    """Making one costs nothing: a version is compiled when a resource first asks for it."""

    def __init__(self, stored: JsonObject) -> None:
        self.stored = stored
        self.name = text_at(stored, "metadata", "name")
        self.group = text_at(stored, "spec", "group")
        self.kind = text_at(stored, "spec", "names", "kind")
        self.plural = text_at(stored, "spec", "names", "plural")
        self.namespaced = text_at(stored, "spec", "scope") != "Cluster"
        versions = [each for each in list_at(stored, "spec", "versions") if isinstance(each, dict)]
        self.served_versions = [text_at(each, "name") for each in versions if each.get("served") is True]
        if not versions and (only := text_at(stored, "spec", "version")):
            self.served_versions = [only]
        self._versions: dict[tuple[str, int], ServedVersion] = {}

    def version(self, name: str, minor: int) -> ServedVersion:
        if (name, minor) not in self._versions:
            self._versions[name, minor] = ServedVersion(stored_spec(self.stored, minor), name, minor)
        return self._versions[name, minor]


def stored_spec(manifest: JsonObject, minor: int) -> JsonObject:
    """The spec that a fresh install would leave, in v1 shape."""
    beta = is_beta(manifest)
    spec = with_defaults(decode(manifest.get("spec"), "BetaSpec" if beta else "Spec", minor)[0], beta)
    return to_v1(spec) if beta else spec
