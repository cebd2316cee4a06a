"""Horizontal pod autoscalers."""

from lintkit.formats.quantity import parse_quantity
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, show


def replicas(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    least, most = spec.get("minReplicas", 1), spec.get("maxReplicas", 0)
    if 0 < most < least:
        check.error((*path, "maxReplicas"), f"is {most}, below minReplicas ({least})", "Raise it.")


def scale_to_zero(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    if spec.get("minReplicas") != 0:
        return
    place, start = (*path, "minReplicas"), len(check.problems)
    if not check.has("scale-to-zero"):
        check.needs_gate(place, "is 0, but must be at least 1", "Use a number that is at least 1.", "HPAScaleToZero")
        check.excuse(start, "scale-to-zero")
    elif not any(metric.get("type") in ("Object", "External") for metric in spec.get("metrics", ())):
        check.error(place, "is 0, which needs an Object or External metric", "Add such a metric, or use at least 1.")


def positive(check: Validation, quantity: str, path: FieldPath) -> None:
    if (parse_quantity(quantity) or 0) <= 0:
        check.error(path, f"is {quantity}, but must be above zero", "Raise it.")


def scale_target(check: Validation, reference: JsonObject, path: FieldPath) -> None:
    _api_version(check, reference, path, needs_group=reference.get("kind") != "ReplicationController")


def described_object(check: Validation, reference: JsonObject, path: FieldPath) -> None:
    _api_version(check, reference, path, needs_group=False)


def _api_version(check: Validation, reference: JsonObject, path: FieldPath, needs_group: bool) -> None:
    version = reference.get("apiVersion", "")
    wrong = version.count("/") > 1 or (needs_group and not version.rpartition("/")[0])
    if wrong and check.has("autoscaler-target-version"):
        start = len(check.problems)
        message = f"is {show(version or None)}, but must be a group and a version"
        check.error((*path, "apiVersion"), message, "Write the target's apiVersion, such as apps/v1.")
        check.excuse(start, f"version-of-{path[-1]}")
