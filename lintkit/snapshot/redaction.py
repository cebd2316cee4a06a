"""Takes Secrets' values, and releases' own values, out of what a snapshot holds. Stand-ins take their place."""

import base64
import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial

from lintkit.catalog import table
from lintkit.cluster import records
from lintkit.deploy.observed import LAST_APPLIED
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import Json, JsonObject, mapping_at, text_at
from lintkit.report.secrets import SHORTEST, is_secret_key

_PLAIN_WORD = re.compile(r"[a-z]+")
_NAMING = ("apiVersion", "kind", "name", "namespace", "labels", "selector", "managedFields")


class Redaction:
    """`objects` are all that were listed, with their Secrets as they are."""

    def __init__(self, objects: Sequence[Manifest], with_values: bool) -> None:
        self._with_values = with_values
        # A password that is also an object's name cannot be taken out without changing what refers to the object.
        names = {manifest.name for manifest in objects}
        self._passwords: dict[str, set[str]] = defaultdict(set)
        for secret in filter(_is_secret, objects):
            self._passwords[secret.namespace] |= set(_passwords(secret)) - names

    def of_object(self, manifest: Manifest, namespace: str = "") -> Manifest:
        body = manifest.body
        fields = table("snapshot.yaml")["release_values"].get(f"{manifest.group}/{manifest.kind}")
        if _is_secret(manifest) or records.is_record(manifest) or manifest.labels.get("OWNER") == "TILLER":
            body = _without_data(body)
        elif fields and not self._with_values:
            body = _with_annotations(_without_fields(body, fields), _own_annotations(manifest))
        if passwords := self._passwords.get(manifest.namespace or namespace):
            body = _without_copies(body, sorted(passwords, key=len, reverse=True))
        return Manifest(body, manifest.source)

    def of_revision(self, revision: JsonObject) -> JsonObject:
        """Only what an upgrade reads. The notes, the hooks and the chart's files may hold passwords too."""
        kept: JsonObject = {
            key: revision[key] for key in ("name", "namespace", "version", "apply_method") if key in revision
        }
        chart = {"metadata": {key: text_at(revision, "chart", "metadata", key) for key in ("name", "version")}}
        values: Json = mapping_at(revision, "config")
        if self._with_values:
            chart["values"] = mapping_at(revision, "chart", "values")
        elif values:
            values = placeholders.TEXT
        redacted = partial(self.of_object, namespace=text_at(revision, "namespace"))
        objects = map(redacted, records.manifest_of(revision, "a stored release").manifests)
        manifest = "".join(f"---\n{json.dumps(each.body)}\n" for each in objects)
        info = {"status": text_at(revision, "info", "status")}
        return {**kept, "info": info, "chart": chart, "config": values, "manifest": manifest}


def _is_secret(manifest: Manifest) -> bool:
    return (manifest.group, manifest.kind) == ("", "Secret")


def _passwords(secret: Manifest) -> Iterator[str]:
    """As they are and in base64. Host names, user names and the like are in other objects for good reason."""
    for key, encoded in mapping_at(secret.body, "data").items():
        with suppress(ValueError):
            text = base64.b64decode(str(encoded)).decode().strip()
            if is_secret_key(key) and len(text) >= SHORTEST and not _PLAIN_WORD.fullmatch(text):
                yield from (text, json.dumps(text)[1:-1], encoded)


def _without_data(body: JsonObject) -> JsonObject:
    """The keys stay, since pods name them."""
    kept: JsonObject = {
        key: body[key] for key in ("apiVersion", "kind", "metadata", "type", "immutable") if key in body
    }
    for field, stand_in in (("data", placeholders.ENCODED), ("stringData", placeholders.TEXT)):
        kept |= {field: dict.fromkeys(mapping_at(body, field), stand_in)} if field in body else {}
    annotations, harmless = mapping_at(body, "metadata", "annotations"), table("snapshot.yaml")["secret_annotations"]
    return _with_annotations(kept, {k: v if k in harmless else placeholders.TEXT for k, v in annotations.items()})


def _own_annotations(manifest: Manifest) -> JsonObject:
    """Without the copies of the object that kubectl and other tools keep there."""
    copies = {key for key, text in manifest.annotations.items() if key == LAST_APPLIED or '"spec":' in str(text)}
    return manifest.annotations | dict.fromkeys(copies, placeholders.TEXT)


def _with_annotations(body: JsonObject, annotations: JsonObject) -> JsonObject:
    return body | {"metadata": body["metadata"] | {"annotations": annotations}} if annotations else body


def _without_fields(value: Json, fields: Collection[str]) -> Json:
    if isinstance(value, dict):
        return {k: _hidden(v) if k in fields else _without_fields(v, fields) for k, v in value.items()}
    return [_without_fields(item, fields) for item in value] if isinstance(value, list) else value


def _hidden(value: Json) -> Json:
    """In a form that the field's schema still takes."""
    if isinstance(value, dict):
        return {key: _hidden(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_hidden, value))
    return False if isinstance(value, bool) else placeholders.TEXT


def _without_copies(value: Json, passwords: list[str]) -> Json:
    if isinstance(value, dict):
        return {k: v if k in _NAMING else _without_copies(v, passwords) for k, v in value.items()}
    if isinstance(value, list):
        return [_without_copies(item, passwords) for item in value]
    if isinstance(value, str) and len(value) >= SHORTEST:
        for password in passwords:
            value = value.replace(password, placeholders.TEXT)
    return value
