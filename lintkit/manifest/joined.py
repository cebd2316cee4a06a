"""The objects that were written into one document. Of a key that a map repeats, a reader keeps only the last."""

from typing import Any, NamedTuple

from ruamel.yaml import events

from lintkit.manifest.events import NextEvent, consume

_Pairs = list[tuple[Any, Any]]


class Written(NamedTuple):
    kind: str
    namespace: str
    name: str


def objects_in(text: str) -> list[Written]:
    """For a map that is known to parse. Each object has a `kind` and a `metadata` of its own."""
    top = consume(text, _document)
    kinds = [str(value) for key, value in top if key == "kind"]
    metadata = [dict(value) if isinstance(value, list) else {} for key, value in top if key == "metadata"]
    pairs = zip(kinds, metadata, strict=False)
    return [Written(kind, str(each.get("namespace", "")), str(each.get("name", ""))) for kind, each in pairs]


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
