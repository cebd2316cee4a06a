"""What Kustomizations and HelmReleases have in common."""

import base64
import shlex
from contextlib import suppress

from lintkit.catalog import table
from lintkit.deploy.commands import Suspension
from lintkit.discovery.declaration import Declaration, Need, ReleaseId
from lintkit.discovery.side import Context
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.value_tree import overlay
from lintkit.sources.content import Content


class FluxObject(Declaration):
    def __init__(self, holder: Resource, field: FieldPath, context: Context) -> None:
        super().__init__(ReleaseId.of(holder), holder, field)
        self.resource, self.context, self.side = holder, context, context.side
        self.spec = mapping_at(holder.body, "spec")
        self.is_suspended = self.spec.get("suspend") is True
        self.needs = tuple(
            Need(
                ReleaseId(self.id.kind, text_at(entry, "namespace") or self.id.namespace, text_at(entry, "name")),
                ("spec", "dependsOn", index),
            )
            for index, entry in enumerate(list_at(self.spec, "dependsOn"))
        )
        if remote := mapping_at(self.spec, "kubeConfig"):
            self.cluster = text_at(remote, "secretRef", "name") or text_at(remote, "configMapRef", "name")

    def suspension(self) -> Suspension:
        words = [self.id.kind.lower(), f"--namespace={self.id.namespace}", "--", self.id.name]
        return Suspension(*([shlex.join(["flux", verb, *words])] for verb in ("suspend", "resume")))

    def with_common_metadata(self, content: Content) -> Content:
        common = {part: mapping_at(self.spec, "commonMetadata", part) for part in ("labels", "annotations")}
        added = {"metadata": {part: entries for part, entries in common.items() if entries}}
        if not added["metadata"]:
            return content
        return content.holding(Manifest(overlay(m.body, added), m.source, m.root) for m in content.manifests)


def without_timing(spec: JsonObject) -> JsonObject:
    kept = {key: value for key, value in spec.items() if key not in table("flux.yaml")["timing"]}
    for action in kept.keys() & {"install", "upgrade"}:
        kept[action] = without_timing(mapping_at(kept[action]))
    return {key: value for key, value in kept.items() if value != {}}


def data_of(holder: Resource) -> dict[str, str]:
    """A ConfigMap's or a Secret's entries. One that is encrypted holds a placeholder."""
    data = {key: _text(value) for key, value in mapping_at(holder.body, "data").items()}
    if holder.key.kind == "Secret":
        data = {key: _decoded(value) for key, value in data.items()}
        data |= {key: _text(value) for key, value in mapping_at(holder.body, "stringData").items()}
    return {key: placeholders.TEXT if "ENC[AES256_GCM," in value else value for key, value in data.items()}


def essence(found: Resource | None) -> object:
    """What a change of an object that a release names would show in."""
    if found is None:
        return None
    if found.key.kind not in ("ConfigMap", "Secret"):
        return without_timing(mapping_at(found.body, "spec"))
    data = data_of(found)
    return (dig(found.body, "data"), found.manifest.source.text) if placeholders.is_in(data) else data


def _text(value: Json) -> str:
    return "" if value is None else str(value)


def _decoded(text: str) -> str:
    with suppress(ValueError):
        return base64.b64decode(text).decode(errors="replace")
    return placeholders.TEXT
