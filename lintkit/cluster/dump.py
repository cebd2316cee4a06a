"""Reading the objects of a cluster from a file, as `kubectl get` or `lintkit snapshot` wrote them."""

import re
from collections.abc import Iterator
from pathlib import Path

from lintkit.errors import LimitError, LintkitError
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, text_at
from lintkit.sources.file import File, spool

_LIST_START = re.compile(r"\s*apiVersion: v1\nitems:\n(?=- )")
_LIST_END = re.compile(r"^kind: List$", re.M)
_ITEM = re.compile(r"^- ", re.M)
HOW = "Make it with `lintkit snapshot`, or with `kubectl get KINDS -A -o yaml --show-managed-fields`."


def objects_in(path: Path) -> Iterator[Manifest]:
    """They keep their line and none of their text, so that no report can quote it."""
    try:
        file = File(path, str(path), False) if path.is_file() else spool(path)
        text = "".join(file.blocks())
    except OSError as error:
        raise LintkitError(f"Cannot read {path}: {error.strerror}.") from None
    for document in documents.split(documents.as_kubectl_decodes(text)):
        for line, value in _values(document, file.label):
            if not all(text_at(value, *field) for field in (("apiVersion",), ("kind",), ("metadata", "name"))):
                raise damaged(file.label, line, "this is not an object with an apiVersion, a kind and a name")
            yield Manifest(value, Source(file.label, "", line))


def damaged(label: str, line: int, reason: str) -> LintkitError:
    return LintkitError(f"{label}:{line}: {reason}, so the file is cut off or does not describe a cluster. {HOW}")


def _values(document: documents.Document, label: str) -> Iterator[tuple[int, Json]]:
    if start := _LIST_START.match(document.text):
        yield from _items(document, start.end(), label)
        return
    line = document.first_line + document.text.startswith("\n")
    value = _parsed(document.text, document.first_line, label)
    if text_at(value, "kind").endswith("List") and isinstance(value.get("items"), list):
        kind = {"apiVersion": value.get("apiVersion"), "kind": value["kind"].removesuffix("List")}
        yield from ((line, kind | item if isinstance(item, dict) else item) for item in value["items"])
    elif value is not None:
        yield line, value


def _items(document: documents.Document, start: int, label: str) -> Iterator[tuple[int, Json]]:
    """kubectl's List is read an item at a time, so that one unusual item does not send all to the slow reader."""
    text = document.text
    line = document.first_line + text.count("\n", 0, start)
    end = _LIST_END.search(text, start)
    if end is None:
        raise damaged(label, line + text.count("\n", start), "the List does not end with its `kind`")
    for item in _ITEM.split(text[start : end.start()])[1:]:
        yield from ((line, value) for value in _parsed(f"- {item}", line, label))
        line += item.count("\n")


def _parsed(text: str, line: int, label: str) -> Json:
    try:
        return parse(text)
    except ParseError as error:
        raise damaged(label, line + error.line - 1, "this is not valid YAML or JSON") from None
    except LimitError as error:
        raise LimitError(f"{label} {error}.") from None
