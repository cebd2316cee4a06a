"""Cutting a stream into documents, as Helm and kubectl do: by lines, before any YAML is read."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from lintkit import limits
from lintkit.errors import LimitError
from lintkit.manifest.values import Json

_SEPARATOR = re.compile(r"\n---")
_SOURCE = re.compile(r"\s*# Source: ([^\r\n]+)")
_GLUED = re.compile(r"[ \t]*[^\s#]")
_NOT_SPACE = re.compile(r"\S")
_PULL_LINES = re.compile(r"(?:(?:Pulled|Digest): .*\n)+")
_STATUS_HEADER = re.compile(r"\A(?:(?!---).*\n)*?NAME: .*\nLAST DEPLOYED: (?:.*\n)*?(?:HOOKS|MANIFEST):\r?\n")
_MANIFEST_HEADING = re.compile(r"^MANIFEST:\r?$", re.M)
_NOTES_HEADING = re.compile(r"^NOTES:\r?$", re.M)


class Document(NamedTuple):
    text: str
    first_line: int
    template: str  # what the last `# Source:` comment named
    glued: bool  # it starts on its separator's line, which Helm repairs and kubectl refuses


def split(text: str, more: Iterable[str] = ()) -> Iterator[Document]:
    """The documents of a YAML or JSON stream, the empty ones included. Each block of `more` starts with `---`."""
    template, line = "", 1
    blocks = chain([text], more)
    if json_documents := _json_values(text):
        yield from json_documents
        # kubectl reads whatever follows them as YAML.
        end = sum(len(document.text) for document in json_documents)
        line += text.count("\n", 0, end)
        blocks = chain([text[end:]] if text[end:].strip() else [], more)
    for block in blocks:
        for number, piece in enumerate(_yaml_pieces(block)):
            glued = number > 0 and _GLUED.match(piece) is not None
            if number > 0:
                piece = _without_byte_order_mark(piece.lstrip(" \t"))
            # Helm names a file of crds/ once, however many documents it has.
            if source := _SOURCE.match(piece):
                template = source[1].strip()
            yield Document(piece, line, template, glued)
            line += piece.count("\n")


def as_kubectl_decodes(text: str) -> str:
    """kubectl puts U+FFFD in place of bytes that are not UTF-8, where Helm refuses them."""
    return text if text.isascii() else text.encode(errors="surrogateescape").decode(errors="replace")


def _without_byte_order_mark(piece: str) -> str:
    """Files that were joined each keep their mark. It is allowed there, as the separator's line is cut off."""
    start = piece.find("\n") + 1
    return piece[:start] + piece[start + 1 :] if start and piece.startswith("\ufeff", start) else piece


def without_helm_chatter(text: str) -> str:
    """Blank what Helm prints around manifests (pull lines, a dry run's status and notes); no line moves."""
    if pulled := _PULL_LINES.match(text):
        text = _blank(pulled) + text[pulled.end() :]
    if "\nLAST DEPLOYED: " not in text or not (header := _STATUS_HEADER.match(text)):
        return text
    body = _NOTES_HEADING.split(text[header.end() :], maxsplit=1)[0]
    return _blank(header) + _MANIFEST_HEADING.sub("", body)


def _blank(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _yaml_pieces(text: str) -> Iterator[str]:
    start = 0
    if text.startswith("---"):
        start = 3
        yield ""
    for separator in _SEPARATOR.finditer(text):
        yield text[start : separator.start() + 1]
        start = separator.end()
    yield text[start:]


def _json_values(text: str) -> list[Document]:
    """The JSON objects at the start of the text, one after another as jq prints them."""
    documents: list[Document] = []
    end, line = 0, 1
    while (found := _NOT_SPACE.search(text, end)) and found[0] == "{":
        try:
            stop = json.JSONDecoder().raw_decode(text, found.start())[1]
        except (ValueError, RecursionError):
            break
        documents.append(Document(text[end:stop], line, "", False))
        end, line = stop, line + text.count("\n", end, stop)
    return documents


# The ways in which a document cannot be read.


class ParseError(Exception):
    """Text that Helm and kubectl cannot read. Lines and columns count from 1, within the document."""

    def __init__(self, reason: str, line: int = 1, column: int = 1) -> None:
        super().__init__(reason, line, column)
        self.reason, self.line, self.column = reason, line, column


def too_deep() -> LimitError:
    return LimitError(f"is nested more than {limits.NESTING} levels deep")


def count_nodes(value: Json, depth: int) -> int:
    """The number of nodes in a value that stands `depth` levels down. Raises if they are nested too deeply."""
    if not isinstance(value, (dict, list)):
        return 1
    if depth >= limits.NESTING:
        raise too_deep()
    children = value.values() if isinstance(value, dict) else value
    return 1 + sum(count_nodes(child, depth + 1) for child in children)
