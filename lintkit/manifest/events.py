"""ruamel.yaml's event stream, made to accept and refuse the same text as go-yaml."""

import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ruamel.yaml import YAML, events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.scanner import ScannerError

from lintkit import limits
from lintkit.errors import LimitError
from lintkit.manifest.values import Json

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


NextEvent = Callable[[], Any]
T = TypeVar("T")

_ESCAPE = re.compile(r"\\.")


def consume(text: str, reader: Callable[[NextEvent], T]) -> T:
    """Run `reader` over the events of `text`. It may be started again from the top."""
    try:
        return reader(_events(text, pure=False).__next__)
    except ScannerError as error:
        if error.problem == "found unknown escape character" and "\\'" in text:
            return consume(_without_quote_escape(text, error), reader)
        if error.problem != "found unexpected ':'":
            raise
    # `{image: nginx:1.27}` is fine for go-yaml and for the slower Python scanner.
    return reader(_events(text, pure=True).__next__)


def _events(text: str, pure: bool) -> Iterator[Any]:
    stream: Iterator[Any] = YAML(typ="base", pure=True).parse(text) if pure else _compiled_events(text)
    if "\\/" in text:
        stream = _refusing_escaped_slash(stream, text)
    return _refusing_question_mark(stream) if pure else stream


def _compiled_events(text: str) -> Iterator[Any]:
    """The parser that `YAML` would use. A `YAML` is slow to make, and holds its text until cycles are collected."""
    return iter(CParser(text).get_event, None)


def _refusing_escaped_slash(stream: Iterator[Any], text: str) -> Iterator[Any]:
    for event in stream:
        is_double_quoted = type(event) is events.ScalarEvent and event.style == '"'
        if is_double_quoted and "\\/" in _ESCAPE.findall(text, event.start_mark.index, event.end_mark.index):
            raise ScannerError(problem="`\\/` is no escape; write `/`", problem_mark=event.start_mark)
        yield event


def _refusing_question_mark(stream: Iterator[Any]) -> Iterator[Any]:
    """Inside brackets or braces, go-yaml ends an unquoted scalar at a `?`. The Python scanner reads on."""
    in_flow = [False]
    for event in stream:
        if isinstance(event, events.CollectionStartEvent):
            in_flow.append(in_flow[-1] or bool(event.flow_style))
        elif isinstance(event, events.CollectionEndEvent):
            in_flow.pop()
        elif in_flow[-1] and type(event) is events.ScalarEvent and not event.style and "?" in event.value:
            raise ScannerError(problem="a `?` inside [] or {} needs quotes", problem_mark=event.start_mark)
        yield event


def _without_quote_escape(text: str, error: ScannerError) -> str:
    r"""go-yaml reads `\'` in double quotes as an apostrophe; respell the one that the scanner stopped at."""
    at = error.problem_mark.index
    if text[at : at + 2] != "\\'":
        raise error
    return text[:at] + text[at + 1 :]
