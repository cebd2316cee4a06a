"""Reading the objects of a cluster as `kubectl get` prints them. They keep no text, so no report can quote it."""

import re
from collections.abc import Iterator

from lintkit.errors import LimitError, LintkitError
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, text_at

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
