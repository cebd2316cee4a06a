"""What went wrong in a render, in a form that can be recognised in another; and whose fault it is."""

import re
from typing import NamedTuple

from lintkit.checks.diagnosis import Diagnosis
from lintkit.explore.samples import GUESS
from lintkit.explore.trees import Assignments, descendants
from lintkit.kube.refusals import MISSING_FIELD, UNKNOWN_FIELD
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath, Json, dig, mapping_at
from lintkit.rule import Rule


class Fault(NamedTuple):
    rule: Rule
    template: str
    kind: str = ""
    field: str = ""  # or the place of the action that fails
    hides_others: bool = False  # the template gives no object to judge
    is_absence: bool = False  # a field is missing or empty

    @property
    def is_action(self) -> bool:
        return self.hides_others and bool(self.field)


def fault_of(diagnosis: Diagnosis, template: str) -> Fault:
    if diagnosis.resource is None:
        return Fault(diagnosis.rule, template, hides_others=True)
    manifest = diagnosis.resource.manifest
    field = ".".join(step for step in diagnosis.path if isinstance(step, str))
    is_empty = dig(manifest.body, *diagnosis.path) in (None, "", [], {})
    is_absence = diagnosis.rule == MISSING_FIELD or (is_empty and diagnosis.rule != UNKNOWN_FIELD)
    return Fault(diagnosis.rule, template, manifest.kind, re.sub(r"[0-9]+", "", field), False, is_absence)


def cause_of(diagnosis: Diagnosis) -> object:
    """Equal for findings that one edit would mend."""
    if diagnosis.resource:
        return fault_of(diagnosis, diagnosis.resource.manifest.source.file)
    place = diagnosis.place or Place("")
    return diagnosis.rule, place.file, place.line


def is_the_values_own(diagnosis: Diagnosis, assignments: Assignments) -> bool:
    """Whether the chart only passed on what it was given, and that is what the server refuses."""
    if diagnosis.resource is None:
        return False
    body, path = diagnosis.resource.body, diagnosis.path
    if any(GUESS in str(step) for step in path) or _is_guess(dig(body, *path)):
        return diagnosis.rule != UNKNOWN_FIELD or any(GUESS in str(step) for step in path)
    if _are_given_rivals(diagnosis.message, dig(body, *path), assignments):
        return True
    given = [part for value in assignments.values() for part in descendants(value) if part and part is not True]
    for length in range(len(path) + 1):
        found = dig(body, *path[:length])
        if not any(found == part and type(found) is type(part) for part in given):
            continue
        is_misplaced = length == len(path) and diagnosis.rule == UNKNOWN_FIELD
        return not is_misplaced and not _is_repeated(body, path[:length], given)
    return False


def _are_given_rivals(message: str, refused: Json, assignments: Assignments) -> bool:
    """Whether fields of a map exclude each other, as minAvailable and maxUnavailable do, and one was asked for."""
    rivals = set(re.findall(r"\w+", message)).intersection(mapping_at(refused))
    given = {path[-1] for path in assignments} | {key for value in assignments.values() for key in mapping_at(value)}
    return len(rivals) > 1 and not rivals.isdisjoint(given)


def _is_guess(value: Json) -> bool:
    first = next(iter(value), None) if isinstance(value, (list, dict)) else value
    return isinstance(first, str) and GUESS in first


def _is_repeated(body: Json, path: FieldPath, given: list[Json]) -> bool:
    """Whether the chart wrote an entry of a list more often than it was given."""
    holder, entry = dig(body, *path[:-1]), dig(body, *path)
    return isinstance(holder, list) and holder.count(entry) > given.count(entry)
