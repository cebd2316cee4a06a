"""What Kustomizations, HelmReleases and ResourceSets have in common."""

import base64
import re
import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.deploy.commands import Suspension
from lintkit.diagnostic import Diagnostic, listing
from lintkit.discovery.declaration import Declaration, Need, ReleaseId, UnavailableError
from lintkit.discovery.side import Context
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.value_tree import overlay
from lintkit.sources.content import Content

_COPYING = re.compile(r"reflect|replicat|kubed|sync|cop(?:y|ied)|clone")


class FluxObject(Declaration):
    program = "flux"  # that suspends it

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

    def secrets(self) -> Sequence[str]:
        """What was substituted in its own text."""
        return self.context.parent.secrets() if self.context.parent else ()

    def unknown_variables(self) -> set[str]:
        """Those that have a placeholder in its objects."""
        return _unknown_above(self.context)

    def suspension(self) -> Suspension:
        words = [self.id.kind.lower(), f"--namespace={self.id.namespace}", "--", self.id.name]
        return Suspension(*([shlex.join([self.program, verb, *words])] for verb in ("suspend", "resume")))

    def with_common_metadata(self, content: Content) -> Content:
        common = {part: mapping_at(self.spec, "commonMetadata", part) for part in ("labels", "annotations")}
        added = {"metadata": {part: entries for part, entries in common.items() if entries}}
        if not added["metadata"]:
            return content
        return content.holding(Manifest(overlay(m.body, added), m.source, m.root) for m in content.manifests)

    def misplaced(self, references: list["DataReference"]) -> Iterator[Diagnostic]:
        """One that is not in the repository may be made by hand. One that is there under another address is a slip."""
        for reference in (each for each in references if each.found is None and not each.is_optional):
            namesakes = self.context.namesakes(reference.kind, reference.name)
            # One from a pinned revision shows only once its release is built, which may be after it was asked for.
            is_there = any(
                (each.key.namespace, each.key.name) == (self.id.namespace, reference.name) for each in namesakes
            )
            if not namesakes or is_there or any(map(_is_copied, namesakes)):
                continue
            key = namesakes[0].key
            if key.name == reference.name:
                places = {each.key.namespace for each in namesakes}
                made = f"only in the namespace{'s' * (len(places) > 1)} {listing(places)}"
                help = "Flux looks for it only in the object's own namespace, so make it there."
            else:
                made = f"as {key.name}, with kustomize's hash in its name"
                help = "Set `disableNameSuffixHash` on the generator, or add a `nameReference` for this field."
            message = f"{self.id} needs {reference} in {self.id.namespace}, which the repository makes {made}"
            yield Diagnostic(DANGLING_REFERENCE, "warning", self.resource, (*reference.field, "name"), message, help)


class DataReference(NamedTuple):
    """An entry of valuesFrom or substituteFrom, and the ConfigMap or Secret that the repository makes for it."""

    entry: Json
    field: FieldPath
    found: Resource | None

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def kind(self) -> str:
        return text_at(self.entry, "kind")

    @property
    def name(self) -> str:
        return text_at(self.entry, "name")

    @property
    def is_optional(self) -> bool:
        return dig(self.entry, "optional") is True

    @property
    def data(self) -> dict[str, str]:
        """An encrypted value is a placeholder."""
        body = self.found.body if self.found else {}
        data = {key: _text(value) for key, value in mapping_at(body, "data").items()}
        if self.kind == "Secret":
            data = {key: _decoded(value) for key, value in data.items()}
            data |= {key: _text(value) for key, value in mapping_at(body, "stringData").items()}
        return {key: placeholders.TEXT if "ENC[AES256_GCM," in value else value for key, value in data.items()}

    def fingerprint(self) -> object:
        if self.found is None:
            return None
        is_encrypted = placeholders.is_in(self.data)
        return (dig(self.found.body, "data"), self.found.manifest.source.text) if is_encrypted else self.data


def references(holder: Resource, field: FieldPath, context: Context) -> list[DataReference]:
    entries = list_at(holder.body, *field)
    found = [context.find(text_at(entry, "kind"), holder.key.namespace, text_at(entry, "name")) for entry in entries]
    found = [None if each and _is_filled_elsewhere(each) else each for each in found]
    return [DataReference(entry, (*field, index), found[index]) for index, entry in enumerate(entries)]


def _is_filled_elsewhere(found: Resource) -> bool:
    return not (found.body.get("data") or found.body.get("stringData")) and _is_copied(found)


def _is_copied(found: Resource) -> bool:
    """Whether a controller copies it to or from another namespace."""
    return any(map(_COPYING.search, [*found.manifest.annotations, *found.manifest.labels]))


def placeholder_of(variable: str) -> str:
    """Each has its own, or two objects that are named by variables would be one."""
    return f"{placeholders.TEXT}-{variable.lower().replace('_', '')}"


def variables_in(value: Json, context: Context) -> list[str]:
    """The variables whose placeholders a part of a declaration holds."""
    words = set(re.findall(rf"{placeholders.TEXT}-[a-z0-9]+", str(value)))
    return sorted(name for name in _unknown_above(context) if placeholder_of(name) in words) if words else []


def require_variables(what: str, value: Json, context: Context) -> None:
    if names := variables_in(value, context):
        reason = f"its {what} holds a variable, and {are(names)} not in the repository"
        raise UnavailableError(reason, lines_for(names, context))


def lines_for(variables: Iterable[str], context: Context) -> str:
    return context.side.cluster_entry(variables=dict.fromkeys(sorted(variables), "VALUE"))


def are(variables: Collection[str]) -> str:
    return f"{listing(f'${{{name}}}' for name in variables)} {'is' if len(set(variables)) == 1 else 'are'}"


def _unknown_above(context: Context) -> set[str]:
    return context.parent.unknown_variables() if isinstance(context.parent, FluxObject) else set()


def without_timing(spec: JsonObject) -> JsonObject:
    kept = {key: value for key, value in spec.items() if key not in table("flux.yaml")["timing"]}
    for action in kept.keys() & {"install", "upgrade"}:
        kept[action] = without_timing(mapping_at(kept[action]))
    return {key: value for key, value in kept.items() if value != {}}


def _text(value: Json) -> str:
    return "" if value is None else str(value)


def _decoded(text: str) -> str:
    with suppress(ValueError):
        return base64.b64decode(text).decode(errors="replace")
    return placeholders.TEXT
