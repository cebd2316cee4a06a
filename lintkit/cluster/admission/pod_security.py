"""PodSecurity: the level and the pinned version that a namespace's labels ask for."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import containers
from lintkit.cluster.admission.request import POD_SECURITY, POD_SECURITY_LABEL, AdmissionRequest, Refusal
from lintkit.cluster.admission.view import AdmissionView
from lintkit.kube.apis import within
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, format_path, mapping_at, show

# Holds a pod to the Pod Security Standards of rules/tables/admission/pod-security.yaml.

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


_MODES = ("enforce", "warn", "audit")
_VERSION = re.compile(r"latest|v1\.(0|[1-9][0-9]{0,8})")
_MOST_SHOWN = 6


def refusals(request: AdmissionRequest, view: AdmissionView) -> Iterator[Refusal]:
    if view.minor < table("admission/facts.yaml")["pod_security_since"] or not request.object:
        return
    if request.is_for("", "Namespace"):
        yield from _label_refusals(request)
    elif request.is_for("", "Pod") and (request.old is None or _images(request.old) != _images(request.object)):
        labels = mapping_at(view.namespace(request.key.namespace), "metadata", "labels")
        if refusal := _judged(request, labels, "enforce", view.minor) or _judged(request, labels, "warn", view.minor):
            yield refusal


def _images(pod: JsonObject) -> list[str]:
    """A pod that is there already is judged again only when these change."""
    return [container.get("image", "") for _, container in containers(pod)]


def _judged(request: AdmissionRequest, labels: JsonObject, mode: str, minor: int) -> Refusal | None:
    level = labels.get(POD_SECURITY_LABEL + mode)
    version = _VERSION.fullmatch(labels.get(f"{POD_SECURITY_LABEL}{mode}-version", "latest"))
    if level not in LEVELS or version is None:
        return None
    found = violations(request.object, level, min(int(version[1] or minor), minor))
    if not found:
        return None
    verb = "enforces" if mode == "enforce" else "warns of"
    reason = f"namespace {request.key.namespace} {verb} Pod Security {level}:{version[0]}, so {_listed(found)}"
    help = f"Change these fields, or give the namespace a laxer {POD_SECURITY_LABEL}{mode} label."
    return Refusal(POD_SECURITY, found[0].path, reason, help, "error" if mode == "enforce" else "note")


def _listed(found: list[Violation]) -> str:
    """Containers with the same fault are named together."""
    by_demand: dict[str, list[str]] = {}
    for violation in found:
        by_demand.setdefault(violation.demand, []).append(violation.container)
    parts = []
    for demand, names in by_demand.items():
        names = list(dict.fromkeys(filter(None, names)))
        parts.append(f"{demand} in container{'s' * (len(names) > 1)} {', '.join(names)}" if names else demand)
    more = f"; and {len(parts) - _MOST_SHOWN} more" if len(parts) > _MOST_SHOWN else ""
    return "; ".join(parts[:_MOST_SHOWN]) + more


def _label_refusals(request: AdmissionRequest) -> Iterator[Refusal]:
    """A bad label that is there already may stay."""
    before = mapping_at(request.old, "metadata", "labels")
    for label, value in mapping_at(request.object, "metadata", "labels").items():
        name = label.removeprefix(POD_SECURITY_LABEL)
        if name == label or before.get(label) == value:
            continue
        if name in _MODES and value not in LEVELS:
            help = f"Use one of: {', '.join(LEVELS)}."
        elif name.endswith("-version") and name.removesuffix("-version") in _MODES and not _VERSION.fullmatch(value):
            help = "Use `latest`, or a version such as `v1.34`."
        else:
            continue
        yield Refusal(POD_SECURITY, ("metadata", "labels", label), f"the label {label} cannot be {show(value)}", help)
