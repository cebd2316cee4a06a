"""PodSecurity: the level and the pinned version that a namespace's labels ask for."""

import re
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.cluster.admission.amounts import containers
from lintkit.cluster.admission.request import AdmissionRequest, Refusal
from lintkit.cluster.admission.rules import POD_SECURITY, POD_SECURITY_LABEL
from lintkit.cluster.admission.standards import LEVELS, Violation, violations
from lintkit.cluster.admission.view import View
from lintkit.manifest.values import JsonObject, mapping_at, show

_MODES = ("enforce", "warn", "audit")
_VERSION = re.compile(r"latest|v1\.(0|[1-9][0-9]{0,8})")
_MOST_SHOWN = 6


def refusals(request: AdmissionRequest, view: View) -> Iterator[Refusal]:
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
