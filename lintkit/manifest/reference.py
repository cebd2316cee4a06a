"""The reference reader: a value built from ruamel.yaml's events, by the rules of the go-yaml in Helm and kubectl."""

import base64
import math
import re
from collections.abc import Callable, Iterator
from sys import intern
from typing import Any, TypeVar

from ruamel.yaml import YAML, events
from ruamel.yaml.cyaml import CParser  # type: ignore[attr-defined]
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.scanner import ScannerError

from lintkit import limits
from lintkit.errors import LimitError
from lintkit.manifest import scalars
from lintkit.manifest.documents import ParseError, count_nodes, too_deep
from lintkit.manifest.values import Json, JsonObject

# ruamel.yaml's event stream, made to accept and refuse the same text as go-yaml.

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


_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}
_Scalar, _MappingStart, _MappingEnd = events.ScalarEvent, events.MappingStartEvent, events.MappingEndEvent
_SequenceStart, _SequenceEnd = events.SequenceStartEvent, events.SequenceEndEvent


def read(text: str) -> Json:
    """The first document in `text`, or None if it holds none."""
    return _consume(text, lambda next_event: _ValueBuilder(next_event).document())


def skim(text: str) -> None:
    """Reads the syntax of all documents, and builds nothing. It gives up on what is nested too deeply."""

    def to_the_end(next_event: NextEvent) -> None:
        depth = 0
        while depth < limits.NESTING and type(event := next_event()) is not events.StreamEndEvent:
            depth += isinstance(event, events.CollectionStartEvent) - isinstance(event, events.CollectionEndEvent)

    _consume(text, to_the_end)


def _consume(text: str, reader: Callable[[NextEvent], Json]) -> Json:
    try:
        return consume(text, reader)
    except MarkedYAMLError as error:
        mark = error.problem_mark
        reason = f"{error.problem} ({error.context})" if error.context else str(error.problem)
        raise ParseError(reason, mark.line + 1, mark.column + 1) from None
    except ReaderError as error:
        before = text.encode()[: error.position]
        raise ParseError(str(error.reason), before.count(b"\n") + 1) from None


def _copy(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return [_copy(item) for item in value] if isinstance(value, list) else value


def _error(reason: str, event: Any) -> ParseError:
    return ParseError(reason, event.start_mark.line + 1, event.start_mark.column + 1)


def _tagged(event: Any) -> Json:
    tag = str(event.tag).removeprefix(_TAG)
    if tag == "binary":
        try:
            return base64.b64decode(event.value).decode(errors="replace")
        except ValueError:
            raise _error("the !!binary value is not base64", event) from None
    if tag not in _TYPED_TAGS:
        return event.value
    value = scalars.resolve(event.value)
    if type(value) not in _TYPED_TAGS[tag]:
        raise _error(f"the value does not fit its tag !!{tag}", event)
    return value


def _plain_string(event: Any) -> str:
    """A short cut for most keys and values: the text of a scalar that can only be a string, or else ""."""
    if type(event) is not _Scalar or event.anchor or event.ctag:
        return ""
    text = event.value
    return "" if text in scalars.WORDS or text[0] in scalars.NUMBER_STARTS else intern(text)


def _is_merge_key(event: Any) -> bool:
    if type(event) is not _Scalar or event.value != "<<":
        return False
    return bool(event.tag == f"{_TAG}merge") if event.ctag else not event.style


class _ValueBuilder:
    """Recursive descent over the events."""

    def __init__(self, next_event: NextEvent) -> None:
        self.next = next_event
        self.anchors: JsonObject = {}
        self.aliased = 0

    def document(self) -> Json:
        self.next()
        if type(self.next()) is events.StreamEndEvent:
            return None
        value = self.node(self.next(), 0)
        self.next()
        return value

    def node(self, event: Any, depth: int) -> Json:
        kind = type(event)
        if kind is _Scalar:
            value = self.scalar(event)
            if type(value) is float:
                if not math.isfinite(value):
                    raise _error("JSON has no infinity or NaN; quote the value", event)
                value = scalars.through_json(value)
        elif depth >= limits.NESTING:
            raise too_deep()
        elif kind is _MappingStart:
            value = self.mapping(depth + 1)
        elif kind is _SequenceStart:
            value = []
            while type(item := self.next()) is not _SequenceEnd:
                value.append(self.node(item, depth + 1))
        else:
            return self.alias(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def scalar(self, event: Any) -> Json:
        if event.ctag:
            return _tagged(event)
        return event.value if event.style else scalars.resolve(event.value)

    def mapping(self, depth: int) -> JsonObject:
        result: JsonObject = {}
        while type(event := self.next()) is not _MappingEnd:
            if _is_merge_key(event):
                self.merge(result, self.next(), depth)
                continue
            key = _plain_string(event) or self.key(event, depth)
            event = self.next()
            result[key] = _plain_string(event) or self.node(event, depth)
        return result

    def key(self, event: Any, depth: int) -> str:
        value = self.scalar(event) if type(event) is _Scalar and not event.anchor else self.node(event, depth)
        if value is None or isinstance(value, (dict, list)):
            raise _error("a map key must be a string, a number or a boolean", event)
        return value if isinstance(value, str) else scalars.key_text(value)

    def merge(self, into: JsonObject, event: Any, depth: int) -> None:
        """go-yaml applies `<<` where it stands, so it overrides the keys above it; of several maps the first wins."""
        value = self.node(event, depth - 1)
        parts = value if isinstance(value, list) else [value]
        for part in reversed(parts):
            if not isinstance(part, dict):
                raise _error("`<<` needs a map or a list of maps", event)
            into.update(part)

    def alias(self, event: Any, depth: int) -> Json:
        if event.anchor not in self.anchors:
            raise _error("an alias names no anchor above it in this document", event)
        value = self.anchors[event.anchor]
        self.aliased += count_nodes(value, depth)
        if self.aliased > limits.ALIAS_NODES:
            raise LimitError(f"has aliases that expand to more than {limits.ALIAS_NODES:,} values")
        return _copy(value)
