"""Whose fault a refusal is. Where the chart only passes on what it was given, it is the value's own."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lintkit.checks.diagnosis import Diagnosis
from lintkit.errors import LimitError
from lintkit.explore.building import GUESS
from lintkit.explore.trees import Assignments, descendants
from lintkit.kube.refusals import UNKNOWN_FIELD
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at


def is_the_values_own(diagnosis: Diagnosis, assignments: Assignments, defaults: JsonObject) -> bool:
    if diagnosis.resource is None:
        return False
    body, path = diagnosis.resource.body, diagnosis.path
    if any(GUESS in str(step) for step in path):
        return True
    is_unknown = diagnosis.rule == UNKNOWN_FIELD
    if _is_guess(dig(body, *path)):
        return not is_unknown
    if _are_given_rivals(diagnosis.message, dig(body, *path), assignments):
        return True
    if path and not is_unknown and _is_at_odds_with_a_default(body, path, assignments, defaults):
        return True
    given = [part for value in assignments.values() for part in _parts(value) if part and part is not True]
    for length in range(len(path) + 1):
        found = dig(body, *path[:length])
        if any(found == part and type(found) is type(part) for part in given):
            is_misplaced = length == len(path) and is_unknown
            return not is_misplaced and not _is_repeated(body, path[:length], given)
    return False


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
