"""What Helm remembers of a release, in the Secrets or ConfigMaps that it labels `owner: helm`."""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.manifest import documents, placeholders
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.values import Json, JsonObject, dig, mapping_at, text_at
from lintkit.sources.content import Content

_GZIP = 31  # zlib's name for that format


class Record(NamedTuple):
    """`last` is the newest revision, and `current` the one that an upgrade starts from. Both are in Helm's form."""

    last: JsonObject
    current: JsonObject
    file: str

    @property
    def revision(self) -> int:
        return _number(self.last.get("version"))

    @property
    def status(self) -> str:
        return text_at(self.last, "info", "status")

    @property
    def chart_version(self) -> str:
        return text_at(self.current, "chart", "metadata", "version")

    @property
    def is_server_side(self) -> bool:
        return self.last.get("apply_method") == "ssa"

    @property
    def values(self) -> JsonObject | None:
        """Those that its user gave; None if the snapshot leaves them out."""
        return None if self.current.get("config") == placeholders.TEXT else mapping_at(self.current, "config")

    @property
    def defaults(self) -> JsonObject | None:
        """The values.yaml of its chart; None if the snapshot leaves it out."""
        chart = mapping_at(self.current, "chart")
        return mapping_at(chart, "values") if "values" in chart else None

    def content(self) -> Content:
        return manifest_of(self.current, self.file)


def manifest_of(revision: JsonObject, file: str) -> Content:
    """The objects keep none of their text, so that no report can quote it."""
    content = Content()
    for document in documents.split(text_at(revision, "manifest")):
        content.add(Source(file, document.text))
    return Content.of((Manifest(m.body, Source(file, "", 0)) for m in content.manifests), partial=content.partial)


def is_record(manifest: Manifest) -> bool:
    is_storage = manifest.api_version == "v1" and manifest.kind in ("Secret", "ConfigMap")
    return is_storage and manifest.name.startswith("sh.helm.release.v1.") and manifest.labels.get("owner") == "helm"


def revisions_in(manifests: Iterable[Manifest]) -> Iterator[JsonObject]:
    """Of each release the newest revision and the newest deployed one, which are all that an upgrade reads."""
    histories: dict[tuple[str, str], list[Manifest]] = defaultdict(list)
    for manifest in manifests:
        encoded = text_at(manifest.body, "data", "release")
        if is_record(manifest) and encoded and not placeholders.is_in(encoded):
            histories[manifest.namespace, text_at(manifest.labels, "name")].append(manifest)
    for history in histories.values():
        history.sort(key=lambda each: _number(each.labels.get("version")))
        deployed = [each for each in history if each.labels.get("status") == "deployed"]
        yield from map(_decoded, dict.fromkeys([*deployed[-1:], history[-1]]))


def by_release(revisions: Iterable[JsonObject], file: str) -> dict[tuple[str, str], Record]:
    """By namespace and name. A release that was uninstalled with its history kept is not there."""
    records: dict[tuple[str, str], Record] = {}
    for revision in sorted(revisions, key=lambda each: _number(each.get("version"))):
        key = text_at(revision, "namespace"), text_at(revision, "name")
        is_deployed = text_at(revision, "info", "status") == "deployed"
        records[key] = Record(revision, records[key].current if key in records and not is_deployed else revision, file)
    return {key: record for key, record in records.items() if record.status != "uninstalled"}


def _decoded(record: Manifest) -> JsonObject:
    try:
        data = base64.b64decode(text_at(record.body, "data", "release"))
        packed = base64.b64decode(data) if record.kind == "Secret" else data
        revision: JsonObject = json.loads(zlib.decompressobj(_GZIP).decompress(packed, limits.FILE_BYTES))
    except (ValueError, zlib.error, RecursionError):
        revision = {}
    if not text_at(revision, "name") or dig(revision, "version") is None:
        raise LintkitError(f"{record.source.file}: {record} in {record.namespace} is not a release that Helm can read.")
    return revision


def _number(value: Json) -> int:
    return int(value) if str(value).isdecimal() else 0
