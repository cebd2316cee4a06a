"""The line and column of a field path. Looked up only for findings, by reading the document's events again."""

import contextlib
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from ruamel.yaml import events
from ruamel.yaml.error import YAMLError

from lintkit.manifest import scalars
from lintkit.manifest.reference import NextEvent, consume
from lintkit.manifest.values import FieldPath

# YAML counts these as line breaks, and editors do not.
_OTHER_BREAKS = re.compile("[\r\x85\u2028\u2029]")
_OPENS = (events.MappingStartEvent, events.SequenceStartEvent)
_CLOSES = (events.MappingEndEvent, events.SequenceEndEvent)


class Position(NamedTuple):
    """Counted from 1 within the document. `path` is the part of the wanted path that exists."""

    line: int
    column: int
    path: FieldPath


def positions(text: str, paths: Iterable[FieldPath]) -> dict[FieldPath, Position]:
    """Where each path's key or list item stands; an absent field gets its nearest parent's position."""
    wanted = set(paths)
    text = _OTHER_BREAKS.sub(" ", text)
    finder = _PositionFinder(text, {path[:end] for path in wanted for end in range(len(path) + 1)})
    # JSON has a few escapes that YAML lacks; what was found before one of them still holds.
    with contextlib.suppress(YAMLError, _AllFoundError):
        consume(text, finder.read)
    return {path: finder.nearest(path) for path in wanted}


class _AllFoundError(Exception):
    """The rest of the document need not be read."""


class _PositionFinder:
    def __init__(self, text: str, wanted: set[FieldPath]) -> None:
        self.text, self.wanted = text, wanted
        self.unsettled = set(wanted)
        self.found: dict[FieldPath, Position] = {(): Position(1, 1, ())}

    def read(self, next_event: NextEvent) -> None:
        self.next = next_event
        next_event()
        if type(next_event()) is not events.StreamEndEvent:
            root = next_event()
            self.visit((), root, root)

    def nearest(self, path: FieldPath) -> Position:
        return next(self.found[path[:end]] for end in range(len(path), -1, -1) if path[:end] in self.found)

    def visit(self, path: FieldPath, label: Any, event: Any) -> None:
        if path not in self.wanted:
            self.skip(event)
            return
        if path in self.found:  # its key is written again
            self.unsettled |= {each for each in self.wanted if each[: len(path)] == path}
        self.found[path] = Position(label.start_mark.line + 1, label.start_mark.column + 1, path)
        if not (path and isinstance(path[-1], str) and self.may_come_again(label)):
            self.unsettled.discard(path)
        if not self.unsettled:
            raise _AllFoundError
        if type(event) is events.MappingStartEvent:
            while type(key := self.next()) is not events.MappingEndEvent:
                self.skip(key)
                self.visit((*path, _key_name(key)), key, self.next())
        elif type(event) is events.SequenceStartEvent:
            index = 0
            while type(item := self.next()) is not events.SequenceEndEvent:
                self.visit((*path, index), item, item)
                index += 1

    def may_come_again(self, key: Any) -> bool:
        """Of a key that is written twice, the last counts. In a block, the two start in the same column."""
        start, end = key.start_mark, key.end_mark
        before, written = self.text[start.index - start.column : start.index], self.text[start.index : end.index]
        return bool(before.strip("- ")) or self.text.find(f"\n{' ' * start.column}{written}", end.index) >= 0

    def skip(self, event: Any) -> None:
        depth = int(type(event) in _OPENS)
        while depth:
            kind = type(self.next())
            depth += (kind in _OPENS) - (kind in _CLOSES)


def _key_name(event: Any) -> str:
    if type(event) is not events.ScalarEvent:
        return ""
    value = event.value if event.style else scalars.resolve(event.value)
    return scalars.key_text(value) if isinstance(value, (int, float)) else str(event.value)
