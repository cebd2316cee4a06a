"""Whose fault a refusal is. Where the chart only passes on what it was given, it is the value's own."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lintkit.diagnostic import Diagnostic
from lintkit.errors import LimitError
from lintkit.explore.building import GUESS
from lintkit.explore.trees import Assignments, descendants
from lintkit.kube.refusals import UNKNOWN_FIELD, WRONG_TYPE
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at
from lintkit.rule import Rule


def is_the_values_own(diagnostic: Diagnostic, assignments: Assignments, defaults: JsonObject) -> bool:
    if diagnostic.resource is None:
        return False
    body, path = diagnostic.resource.body, diagnostic.path
    refused = dig(body, *path)
    if any(GUESS in str(step) for step in path):
        return True
    given = [part for value in assignments.values() for part in _parts(value) if part and part is not True]
    if diagnostic.rule == UNKNOWN_FIELD:
        # A value in a field that does not exist is misplaced by the chart, unless the field came with it.
        return any(_is_among(dig(body, *path[:length]), given) for length in range(len(path)))
    if _is_guess(refused) or _are_given_rivals(diagnostic.message, refused, assignments):
        return True
    if path and _is_passed_on(diagnostic.rule, body, path, assignments, defaults):
        return True
    copied = next((path[:n] for n in range(len(path) + 1) if _is_among(dig(body, *path[:n]), given)), None)
    return copied is not None and not _is_repeated(body, copied, given)


def _is_among(found: Json, given: list[Json]) -> bool:
    return any(found == part and type(found) is type(part) for part in given)


def _is_passed_on(rule: Rule, body: Json, path: FieldPath, assignments: Assignments, defaults: JsonObject) -> bool:
    """Whether a scalar that the server refuses is just what was asked for."""
    refused, field = dig(body, *path), str(path[-1])
    if refused is True and field.lower().endswith("name"):
        return True  # a default of `false` stands for no name, and is no switch
    if isinstance(refused, bool) and rule != WRONG_TYPE:
        if any(given[-1] == field and value is refused for given, value in assignments.items()):
            return True
    elif isinstance(refused, str) and any(f"{field}: {refused}\n" in str(value) for value in assignments.values()):
        return True
    return _is_at_odds_with_a_default(body, path, assignments, defaults)


def _parts(value: Json) -> Iterator[Json]:
    """With the objects that a string holds as YAML."""
    for part in descendants(value):
        yield part
        if isinstance(part, str) and "\n" in part:
            with suppress(ParseError, LimitError):
                yield from descendants(parse(part))


def _is_guess(value: Json) -> bool:
    first = next(iter(value), None) if isinstance(value, (list, dict)) else value
    return isinstance(first, str) and GUESS in first


def _are_given_rivals(message: str, refused: Json, assignments: Assignments) -> bool:
    """Whether fields of a map exclude each other, as minAvailable and maxUnavailable do, and one was asked for."""
    rivals = set(re.findall(r"\w+", message)).intersection(mapping_at(refused))
    maps = (mapping_at(part) for value in assignments.values() for part in descendants(value))
    return len(rivals) > 1 and not rivals.isdisjoint({path[-1] for path in assignments}.union(*maps))


def _is_at_odds_with_a_default(body: Json, path: FieldPath, assignments: Assignments, defaults: JsonObject) -> bool:
    """Whether two neighbours among the values, such as `type` and `clusterIP`, are passed on and do not go together."""
    holder, refused = mapping_at(body, *path[:-1]), dig(body, *path)
    return refused not in (None, "") and any(
        holder.get(given[-1]) == value and dig(defaults, *given[:-1], path[-1]) == refused
        for given, value in assignments.items()
    )


def _is_repeated(body: Json, path: FieldPath, given: list[Json]) -> bool:
    """Whether the chart wrote an entry of a list more often than it was given."""
    holder, entry = dig(body, *path[:-1]), dig(body, *path)
    return isinstance(holder, list) and holder.count(entry) > given.count(entry)
