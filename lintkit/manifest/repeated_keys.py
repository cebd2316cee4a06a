"""A key that a YAML map holds twice. Helm and kubectl take the last one, and kustomize refuses the document."""

from typing import Any, NamedTuple

from ruamel.yaml import events

from lintkit.manifest.reference import NextEvent, consume
from lintkit.manifest.values import FieldPath


class RepeatedKey(NamedTuple):
    path: FieldPath
    line: int

    @property
    def key(self) -> str:
        return str(self.path[-1])


def repeated_key(text: str) -> RepeatedKey | None:
    """The first one in a document that is known to parse."""
    return consume(text, _in_stream)


def _in_stream(next_event: NextEvent) -> RepeatedKey | None:
    next_event()
    if type(next_event()) is events.StreamEndEvent:
        return None
    return _in_node(next_event(), next_event, ())


def _in_node(start: object, next_event: NextEvent, path: FieldPath) -> RepeatedKey | None:
    if type(start) is events.SequenceStartEvent:
        index = 0
        while type(item := next_event()) is not events.SequenceEndEvent:
            if found := _in_node(item, next_event, (*path, index)):
                return found
            index += 1
    elif type(start) is events.MappingStartEvent:
        seen = set()
        while type(key := next_event()) is not events.MappingEndEvent:
            name = key.value if type(key) is events.ScalarEvent else "<<"
            if name in seen and name != "<<":
                return RepeatedKey((*path, name), key.start_mark.line + 1)
            seen.add(name)
            if found := _in_node(next_event(), next_event, (*path, name)):
                return found
    return None


# The objects that were written into one document. Of a key that a map repeats, a reader keeps only the last.

_Pairs = list[tuple[Any, Any]]


class WrittenObject(NamedTuple):
    kind: str
    namespace: str
    name: str


def objects_in(text: str) -> list[WrittenObject]:
    """For a map that is known to parse. Each object has a `kind` and a `metadata` of its own."""
    top = consume(text, _document)
    kinds = [str(value) for key, value in top if key == "kind"]
    metadata = [dict(value) if isinstance(value, list) else {} for key, value in top if key == "metadata"]
    pairs = zip(kinds, metadata, strict=False)
    return [WrittenObject(kind, str(each.get("namespace", "")), str(each.get("name", ""))) for kind, each in pairs]


def _document(next_event: NextEvent) -> _Pairs:
    next_event()
    next_event()
    return list(_node(next_event(), next_event))


def _node(start: object, next_event: NextEvent) -> Any:
    """A map as a list of pairs, and a scalar as its text. Nothing else is of use here."""
    if type(start) is events.MappingStartEvent:
        pairs = []
        while type(key := next_event()) is not events.MappingEndEvent:
            pairs.append((_node(key, next_event), _node(next_event(), next_event)))
        return pairs
    if type(start) is events.SequenceStartEvent:
        while type(item := next_event()) is not events.SequenceEndEvent:
            _node(item, next_event)
    return start.value if type(start) is events.ScalarEvent else ""
