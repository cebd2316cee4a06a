"""The keys that a chart's values.yaml offers and that no template reads, so that setting them does nothing."""

from collections.abc import Iterator
from difflib import get_close_matches

from lintkit.checks.values.given import GivenValues, Setting, values_file
from lintkit.checks.values.ignored import not_for_others
from lintkit.diagnostic import Diagnostic, listing
from lintkit.manifest.values import KeyPath, mapping_at
from lintkit.render import value_places
from lintkit.render.usage import Usage
from lintkit.render.value_tree import leaves_of
from lintkit.render.values import dotted
from lintkit.rule import Rule, Severity

# A parent chart's condition, or its way to the values of this one.
_FOR_A_PARENT = ("enabled", "exports", "tags")
_ALIKE = 0.8


def unread_defaults(rule: Rule, new: GivenValues, old: GivenValues | None) -> Iterator[Diagnostic]:
    """A check lists them all in a note. A diff warns of those that its change leaves unread."""
    if old and _code_and_keys(old) == _code_and_keys(new):
        return
    unread = _unread(new)
    if old:
        offered = {path[:end] for path in _offered(old) for end in range(1, len(path) + 1)}
        unread = [key for key in unread if _is_caused(key, offered, old.usage)]
    if not unread:
        return
    message = (
        f"No template of chart {new.chart.name} reads {listing(map(dotted, unread))}, which its values.yaml offers"
    )
    help = "Setting such a key does nothing. Have a template read it, or take it out of values.yaml."
    (place,) = value_places.places(values_file(new.chart), unread[:1])
    level: Severity = "warning" if old else "note"
    notes = tuple(note for key in unread for note in _near_misses(key, new.usage))
    place = place or new.chart.place("values.yaml")
    yield Diagnostic.at(rule, message, help, place, level, notes=notes, values=tuple(map(dotted, unread)))


def _code_and_keys(side: GivenValues) -> object:
    return side.chart.template_text, _offered(side), side.usage.switches


def _offered(side: GivenValues) -> list[KeyPath]:
    paths = (path for path, _ in leaves_of(side.usage.top.own_defaults) if path)
    return [path for path in paths if path not in side.for_subcharts and path[0] not in _FOR_A_PARENT]


def _unread(side: GivenValues) -> list[KeyPath]:
    """A section of which nothing is read stands for its keys."""
    usage, file = side.usage, values_file(side.chart)
    keys = [path for path in _offered(side) if not usage.can_read(path)]
    meant = {each.path for each in not_for_others([Setting(key, True, None, file) for key in keys], side)}
    tops = (
        next(key[:end] for end in range(1, len(key) + 1) if not usage.can_read(key[:end]))
        for key in keys
        if key in meant
    )
    return list(dict.fromkeys(tops))


def _is_caused(key: KeyPath, offered_before: set[KeyPath], old: Usage) -> bool:
    return key not in offered_before or old.can_read(key)


def _near_misses(key: KeyPath, usage: Usage) -> Iterator[str]:
    """A key beside it that the templates read, and that values.yaml lacks."""
    above, depth = key[:-1], len(key) - 1
    read = {path[depth] for path in usage.paths(usage.top) if path[:depth] == above and len(path) > depth}
    lacking = sorted(read - mapping_at(usage.top.defaults, *above).keys())
    for name in get_close_matches(key[-1], lacking, 1, _ALIKE):
        yield f"in place of {dotted(key)}, the templates read {dotted((*above, name))}"
