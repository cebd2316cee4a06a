"""The file that `--cluster` names: what `lintkit snapshot` wrote, or what `kubectl get` printed."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lintkit.cluster import records
from lintkit.errors import LimitError, LintkitError
from lintkit.kube import apis
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import ParseError, parse, parse_json
from lintkit.manifest.values import Json, JsonObject, mapping_at, text_at
from lintkit.sources.file import File, spool

# Reading the objects of a cluster as `kubectl get` prints them. They keep no text, so no report can quote it.

_LIST_START = re.compile(r"\s*apiVersion: v1\nitems:\n(?=- )")
_LIST_END = re.compile(r"^kind: List$", re.M)
_ITEM = re.compile(r"^- ", re.M)
_IDENTITY = (("apiVersion",), ("kind",), ("metadata", "name"))


def objects_in(text: str, file: str) -> list[Manifest]:
    values = (each for document in documents.split(text) for each in _values(document, file))
    manifests = [stored_object(value, file, line) for line, value in values]
    if not manifests:
        raise damaged(file, 0, "there is no object in it")
    # kubectl prints these last, so an object that lacks them where all others have them was cut short.
    *others, last = (text_at(manifest.body, "metadata", "uid") for manifest in manifests)
    if others and all(others) and not last and text_at(manifests[-1].body, "metadata", "creationTimestamp"):
        raise damaged(file, manifests[-1].source.first_line, "the last object ends within its metadata")
    return manifests


def stored_object(value: Json, file: str, line: int) -> Manifest:
    if not all(text_at(value, *field) for field in _IDENTITY):
        raise damaged(file, line, "this is not an object with an apiVersion, a kind and a name")
    return Manifest(value, Source(file, "", line))


def damaged(file: str, line: int, reason: str) -> LintkitError:
    return LintkitError(
        f"{file}{f':{line}' if line else ''}: {reason}, so the file is cut off or does not describe a cluster. "
        "Write it with `lintkit snapshot`, or with `kubectl get KINDS -A -o yaml --show-managed-fields`."
    )


def _values(document: documents.Document, file: str) -> Iterator[tuple[int, Json]]:
    if start := _LIST_START.match(document.text):
        yield from _items(document, start.end(), file)
        return
    line = document.first_line + document.text.startswith("\n")
    value = _parsed(document.text, document.first_line, file)
    if text_at(value, "kind").endswith("List") and isinstance(value.get("items"), list):
        kind = {"apiVersion": value.get("apiVersion"), "kind": value["kind"].removesuffix("List")}
        yield from ((0, kind | item if isinstance(item, dict) else item) for item in value["items"])
    elif value is not None:
        yield line, value


def _items(document: documents.Document, start: int, file: str) -> Iterator[tuple[int, Json]]:
    """kubectl's List is read an item at a time, so that one unusual item does not send all to the slow reader."""
    text = document.text
    line = document.first_line + text.count("\n", 0, start)
    end = _LIST_END.search(text, start)
    if end is None:
        raise damaged(file, line + text.rstrip().count("\n", start), "the List does not end with its `kind`")
    if _LIST_START.search(text, end.end()):
        raise damaged(file, line + text.count("\n", start, end.end()), "another List follows with no `---` between")
    for item in _ITEM.split(text[start : end.start()])[1:]:
        yield from ((line, value) for value in _parsed(f"- {item}", line, file))
        line += item.count("\n")


def _parsed(text: str, line: int, file: str) -> Json:
    try:
        return parse(text)
    except ParseError as error:
        raise damaged(file, line + error.line - 1, "this is not valid YAML or JSON") from None
    except LimitError as error:
        raise LimitError(f"{file} {error}.") from None


VERSION = 1
MARK = "lintkitSnapshot"
_MARKED = re.compile(rf'"{MARK}"\s*:')


class Unlisted(NamedTuple):
    """Objects that a snapshot says nothing about."""

    group: str
    kind: str  # or * for any
    namespace: str  # empty for all
    reason: str


class SnapshotScope(NamedTuple):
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
    def scope(self) -> SnapshotScope:
        namespaces = None if self.namespaces is None else frozenset(self.namespaces)
        return SnapshotScope(namespaces, frozenset(each[:3] for each in self.unlisted))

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
    objects = objects_in(text, file.label)
    # Only what no CRD and no table of built-in APIs tells.
    services = (m.body for m in objects if m.kind == "APIService" and mapping_at(m.body, "spec", "service"))
    served = [f"{text_at(each, 'spec', 'group')}/{text_at(each, 'spec', 'version')}" for each in services]
    return Snapshot(objects, list(records.revisions_in(objects)), served)


def _own(text: str, file: str) -> Snapshot:
    try:
        body = parse_json(text)
    except ParseError as error:
        raise damaged(file, error.line, "this is not valid JSON") from None
    if body.get(MARK) != VERSION:
        raise LintkitError(f"{file} is not a snapshot of version {VERSION}, which this lintkit reads: take it again.")
    return Snapshot(
        [stored_object(each, file, 0) for each in _entries(body, "objects", dict, file)],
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
        raise damaged(file, 0, f"its `{key}` is missing or is not as lintkit writes it")
    return entries
