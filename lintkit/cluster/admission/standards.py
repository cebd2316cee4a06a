"""Holds a pod to the Pod Security Standards of rules/tables/admission/pod-security.yaml."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import containers
from lintkit.kube.apis import within
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, show

LEVELS = ("privileged", "baseline", "restricted")


class Violation(NamedTuple):
    path: FieldPath
    demand: str  # "securityContext.privileged must not be true"
    container: str = ""


def violations(pod: JsonObject, level: str, pin: int) -> list[Violation]:
    """At most one for each field. `pin` is the minor version of the standards."""
    found: dict[FieldPath, Violation] = {}
    for row in _rows(level, pin):
        if not _is_exempt(pod, row, pin):
            for violation in _violations_of(pod, row, pin):
                found.setdefault(violation.path, violation)
    return list(found.values())


@cache
def _rows(level: str, pin: int) -> list[JsonObject]:
    levels = LEVELS[: LEVELS.index(level) + 1]
    rows = table("admission/pod-security.yaml")
    return [row for row in rows if row["level"] in levels and within(row.get("pins", "-"), pin)]


def _is_exempt(pod: JsonObject, row: JsonObject, pin: int) -> bool:
    if "windows" in row and pin >= row["windows"] and dig(pod, "spec", "os", "name") == "windows":
        return True
    return "user_namespace" in row and pin >= row["user_namespace"] and dig(pod, "spec", "hostUsers") is False


def _violations_of(pod: JsonObject, row: JsonObject, pin: int) -> Iterator[Violation]:
    first, *steps = row["path"]
    if first != "container":
        for path, demand in _faults(pod, row["path"], row, pin):
            yield Violation(path, f"{format_path(path[1:] if first == 'spec' else path)} {demand}")
        return
    is_inherited = row.get("inherited") and dig(pod, "spec", *steps) is not None
    for place, container in containers(pod):
        faults = list(_faults(container, steps, row, pin))
        if "required" in row and not is_inherited and dig(container, *steps) is None:
            faults.append((tuple(steps), f"must be {show(row['required'])}"))
        for path, demand in faults:
            yield Violation((*place, *path), f"{format_path(path)} {demand}", container.get("name", ""))


def _faults(holder: JsonObject, steps: list[str], row: JsonObject, pin: int) -> Iterator[tuple[FieldPath, str]]:
    for path, value in _values(holder, steps, ()):
        if "keys" in row:
            yield from (((*path, key), "must not be set") for key in value if key not in row["keys"])
        elif demand := _demand(value, row, pin):
            yield path, demand


def _demand(value: Json, row: JsonObject, pin: int) -> str:
    if "holds" in row:
        return "" if row["holds"] in value else f"must hold {row['holds']}"
    if "refused" in row:
        is_allowed = value not in row["refused"]
    elif "allowed" in row:
        later = [name for name, since in row.get("allowed_from", {}).items() if pin >= since]
        is_allowed = any(fnmatchcase(value, pattern) for pattern in (*row["allowed"], *later))
    else:
        return "must not be set"
    return "" if is_allowed else f"must not be {show(value)}"


def _values(value: Json, steps: Sequence[str], path: FieldPath) -> Iterator[tuple[FieldPath, Json]]:
    if value is None:
        return
    if not steps:
        yield path, value
    elif "*" not in steps[0]:
        yield from _values(dig(value, steps[0]), steps[1:], (*path, steps[0]))
    else:
        entries = enumerate(value) if isinstance(value, list) else value.items()
        for key, inner in entries:
            if fnmatchcase(str(key), steps[0]):
                yield from _values(inner, steps[1:], (*path, key))
