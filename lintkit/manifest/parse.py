"""One YAML or JSON document as a plain value, built straight from ruamel.yaml's C event stream."""

import base64
import json
import math
import re
from sys import intern
from typing import Any

from ruamel.yaml import events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from lintkit import limits
from lintkit.errors import LimitError
from lintkit.manifest import scalars
from lintkit.manifest.events import NextEvent, consume
from lintkit.manifest.values import Json, JsonObject

_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}
_Scalar, _MappingStart, _MappingEnd = events.ScalarEvent, events.MappingStartEvent, events.MappingEndEvent
_SequenceStart, _SequenceEnd = events.SequenceStartEvent, events.SequenceEndEvent
_UNDECODED = re.compile("[\udc80-\udcff]")
_TOO_DEEP = f"is nested more than {limits.NESTING} levels deep"


class ParseError(Exception):
    """Text that Helm and kubectl cannot read. Lines and columns count from 1, within the document."""

    def __init__(self, reason: str, line: int = 1, column: int = 1) -> None:
        super().__init__(reason, line, column)
        self.reason, self.line, self.column = reason, line, column


def parse(text: str) -> Json:
    """The first document in `text`, or None if it holds none."""
    if not text.isascii() and (undecoded := _UNDECODED.search(text)):
        raise ParseError("it is not UTF-8 text; save it as that", text.count("\n", 0, undecoded.start()) + 1)
    if text.lstrip(" \t\r\n")[:1] == "{":
        try:
            return parse_json(text)
        except ParseError:
            pass  # YAML's flow style also starts with a brace.
    try:
        return consume(text, lambda next_event: _Builder(next_event).document())
    except MarkedYAMLError as error:
        mark = error.problem_mark
        reason = f"{error.problem} ({error.context})" if error.context else str(error.problem)
        raise ParseError(reason, mark.line + 1, mark.column + 1) from None
    except ReaderError as error:
        before = text.encode()[: error.position]
        raise ParseError(str(error.reason), before.count(b"\n") + 1) from None


def parse_json(text: str) -> Json:
    try:
        value = json.loads(text, parse_float=_json_float, parse_constant=_json_float)
    except json.JSONDecodeError as error:
        raise ParseError(error.msg, error.lineno, error.colno) from None
    except ValueError:
        raise ParseError("a number is out of range") from None
    except RecursionError:
        raise LimitError(_TOO_DEEP) from None
    _measure(value, 0)
    if "\\ud" in text or "\\uD" in text:
        # Go replaces half a surrogate pair; Python would keep it and fail when it is next encoded.
        whole = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return json.loads(whole)
    return value


def _json_float(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return scalars.through_json(number)


def _measure(value: Json, depth: int) -> int:
    """The number of nodes in a value that stands `depth` levels down."""
    if not isinstance(value, (dict, list)):
        return 1
    if depth >= limits.NESTING:
        raise LimitError(_TOO_DEEP)
    return 1 + sum(_measure(item, depth + 1) for item in (value.values() if isinstance(value, dict) else value))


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


class _Builder:
    """Recursive descent over the events. This is the hottest code in lintkit, hence the inlined plain-string paths."""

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
            raise LimitError(_TOO_DEEP)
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
        advance, words, digits = self.next, scalars.WORDS, scalars.NUMBER_STARTS
        while type(event := advance()) is not _MappingEnd:
            key = event.value if type(event) is _Scalar else ""
            if key == "<<" and (event.tag == f"{_TAG}merge" if event.ctag else not event.style):
                self.merge(result, advance(), depth)
                continue
            if key in words or key[0] in digits or event.anchor or event.ctag:
                key = self.key(event, depth)
            event = advance()
            text = event.value if type(event) is _Scalar else ""
            if text in words or text[0] in digits or event.anchor or event.ctag:
                result[intern(key)] = self.node(event, depth)
            else:
                result[intern(key)] = intern(text)
        return result

    def key(self, event: Any, depth: int) -> str:
        value = self.scalar(event) if type(event) is _Scalar and not event.anchor else self.node(event, depth)
        if value is None or isinstance(value, (dict, list)):
            raise _error("a map key must be a string, a number or a boolean", event)
        return value if isinstance(value, str) else scalars.key_text(value)

    def merge(self, into: JsonObject, event: Any, depth: int) -> None:
        """go-yaml applies `<<` where it stands, so it overrides the keys above it; of several maps the first wins."""
        value = self.node(event, depth - 1)
        for part in reversed(value) if isinstance(value, list) else [value]:
            if not isinstance(part, dict):
                raise _error("`<<` needs a map or a list of maps", event)
            into.update(part)

    def alias(self, event: Any, depth: int) -> Json:
        if event.anchor not in self.anchors:
            raise _error("an alias names no anchor above it in this document", event)
        value = self.anchors[event.anchor]
        self.aliased += _measure(value, depth)
        if self.aliased > limits.ALIAS_NODES:
            raise LimitError(f"has aliases that expand to more than {limits.ALIAS_NODES:,} values")
        return _copy(value)
