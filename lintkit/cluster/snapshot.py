"""The file that `--cluster` names: what `lintkit snapshot` wrote, or what `kubectl get` printed."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lintkit.cluster import dump, records
from lintkit.errors import LintkitError
from lintkit.kube import apis
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest
from lintkit.manifest.parse import ParseError, parse_json
from lintkit.manifest.values import Json, JsonObject, mapping_at, text_at
from lintkit.sources.file import File, spool

VERSION = 1
MARK = "lintkitSnapshot"
_MARKED = re.compile(rf'"{MARK}"\s*:')


class Unlisted(NamedTuple):
    """Objects that a snapshot says nothing about."""

    group: str
    kind: str  # or * for any
    namespace: str  # empty for all
    reason: str


class Coverage(NamedTuple):
    namespaces: frozenset[str] | None = None  # None for all
    unlisted: frozenset[tuple[str, str, str]] = frozenset()

    def includes(self, group: str, kind: str, namespace: str) -> bool:
        """With no namespace, a namespaced kind is asked for in all of them."""
        is_named = self.namespaces is None or namespace in self.namespaces
        if not is_named and (namespace or apis.is_namespaced(group, kind)):
            return False
        if not namespace:
            return not any(each[:2] in ((group, kind), (group, "*")) for each in self.unlisted)
        return self.unlisted.isdisjoint({(group, kind, namespace), (group, kind, ""), (group, "*", "")})


class Snapshot(NamedTuple):
    objects: Sequence[Manifest]
    revisions: Sequence[JsonObject]  # of Helm's releases
    apis: Sequence[str]  # as in .Capabilities.APIVersions
    kube_version: str = ""
    context: str = ""
    namespaces: Sequence[str] | None = None  # None for all
    unlisted: Sequence[Unlisted] = ()

    @property
    def coverage(self) -> Coverage:
        namespaces = None if self.namespaces is None else frozenset(self.namespaces)
        return Coverage(namespaces, frozenset(each[:3] for each in self.unlisted))

    def text(self) -> str:
        """JSON with a line for each entry. It is no List, so that nobody can apply its placeholders to a cluster."""
        head = {MARK: VERSION, "context": self.context, "kubeVersion": self.kube_version, "namespaces": self.namespaces}
        lists: dict[str, Sequence[Json]] = {
            "unlisted": [each._asdict() for each in self.unlisted],
            "apis": self.apis,
            "releases": self.revisions,
            "objects": [manifest.body for manifest in self.objects],
        }
        lines = [f'"{key}": {json.dumps(value)}' for key, value in head.items()]
        lines += (f'"{key}": [' + ",".join(f"\n{json.dumps(e)}" for e in each) + "\n]" for key, each in lists.items())
        return "{" + ",\n".join(lines) + "}\n"


def is_own(path: Path) -> bool:
    """Whether `lintkit snapshot` has written the file, and so may write it anew."""
    return path.is_file() and File(path, str(path), walked=False).head().startswith(f'{{"{MARK}"')


def read(path: Path) -> Snapshot:
    try:
        file = File(path, str(path), walked=False) if path.is_file() else spool(path)
        text = documents.as_kubectl_decodes(file.whole())
    except OSError as error:
        raise LintkitError(f"Cannot read {path}: {error.strerror}.") from None
    if text.lstrip().startswith("{") and _MARKED.search(text):
        return _own(text, file.label)
    objects = dump.objects_in(text, file.label)
    # Only what no CRD and no table of built-in APIs tells.
    services = (m.body for m in objects if m.kind == "APIService" and mapping_at(m.body, "spec", "service"))
    served = [f"{text_at(each, 'spec', 'group')}/{text_at(each, 'spec', 'version')}" for each in services]
    return Snapshot(objects, list(records.revisions_in(objects)), served)


def _own(text: str, file: str) -> Snapshot:
    try:
        body = parse_json(text)
    except ParseError as error:
        raise dump.damaged(file, error.line, "this is not valid JSON") from None
    if body.get(MARK) != VERSION:
        raise LintkitError(f"{file} is not a snapshot of version {VERSION}, which this lintkit reads: take it again.")
    return Snapshot(
        [dump.stored_object(each, file, 0) for each in _entries(body, "objects", dict, file)],
        _entries(body, "releases", dict, file),
        _entries(body, "apis", str, file),
        text_at(body, "kubeVersion"),
        text_at(body, "context"),
        None if body.get("namespaces", ()) is None else _entries(body, "namespaces", str, file),
        [Unlisted(*(text_at(e, key) for key in Unlisted._fields)) for e in _entries(body, "unlisted", dict, file)],
    )


def _entries(body: JsonObject, key: str, kind: type, file: str) -> list[Json]:
    entries = body.get(key)
    if not isinstance(entries, list) or not all(isinstance(entry, kind) for entry in entries):
        raise dump.damaged(file, 0, f"its `{key}` is missing or is not as lintkit writes it")
    return entries
