"""A CustomResourceDefinition as its custom resources see it."""

from lintkit.manifest.values import Mapping, list_at, text_at


class Definition:
    def __init__(self, stored: Mapping) -> None:
        self.stored = stored
        self.name = text_at(stored, "metadata", "name")
        self.group = text_at(stored, "spec", "group")
        self.kind = text_at(stored, "spec", "names", "kind")
        self.plural = text_at(stored, "spec", "names", "plural")
        self.namespaced = text_at(stored, "spec", "scope") != "Cluster"
        versions = [v for v in list_at(stored, "spec", "versions") if isinstance(v, dict)]
        self.served_versions = [text_at(v, "name") for v in versions if v.get("served") is True]
        if not versions and text_at(stored, "spec", "version"):
            self.served_versions = [text_at(stored, "spec", "version")]

    @classmethod
    def from_manifest(cls, manifest: Mapping) -> "Definition":
        return cls(manifest)
