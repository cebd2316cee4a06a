"""A key that a YAML map holds twice. Helm and kubectl take the last one, and kustomize refuses the document."""

from typing import NamedTuple

from ruamel.yaml import events

from lintkit.manifest.events import NextEvent, consume


class RepeatedKey(NamedTuple):
    key: str
    line: int


def repeated_key(text: str) -> RepeatedKey | None:
    """The first one in a document that is known to parse."""
    return consume(text, _in_stream)


def _in_stream(next_event: NextEvent) -> RepeatedKey | None:
    next_event()
    if type(next_event()) is events.StreamEndEvent:
        return None
    return _in_node(next_event(), next_event)


def _in_node(start: object, next_event: NextEvent) -> RepeatedKey | None:
    if type(start) is events.SequenceStartEvent:
        while type(item := next_event()) is not events.SequenceEndEvent:
            if found := _in_node(item, next_event):
                return found
    elif type(start) is events.MappingStartEvent:
        seen = set()
        while type(key := next_event()) is not events.MappingEndEvent:
            if type(key) is events.ScalarEvent and key.value != "<<":
                if key.value in seen:
                    return RepeatedKey(key.value, key.start_mark.line + 1)
                seen.add(key.value)
            if found := _in_node(next_event(), next_event):
                return found
    return None
