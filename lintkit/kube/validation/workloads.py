"""Deployments, StatefulSets, DaemonSets, their kin and their autoscalers."""

from lintkit.formats.quantity import parse_quantity
from lintkit.kube.refusals import SELECTOR_MISMATCH
from lintkit.kube.selectors import expression_holds, matches
from lintkit.kube.validation import common, pods
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.shapes import shape
from lintkit.manifest.values import FieldPath, JsonObject, show

_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")


def selects_own_pods(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    selector = spec.get("selector")
    if not selector:
        message = "is required" if selector is None else "is empty, so it would select every pod"
        help = "Set selector.matchLabels to those labels of the pod template that never change."
        check.error((*path, "selector"), message, help, SELECTOR_MISMATCH)
        return
    selector_matches(check, selector, spec, path)


def controller_selects_own_pods(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    labels = spec.get("selector")
    selects_own_pods(check, {**spec, "selector": {"matchLabels": labels} if labels else None}, path)


def selector_matches(check: Validation, selector: JsonObject, spec: JsonObject, path: FieldPath) -> None:
    labels = spec.get("template", {}).get("metadata", {}).get("labels", {})
    if matches(selector, labels):
        return
    faults = [
        f"{key} is {show(labels[key])}, not {show(value)}" if key in labels else f"{key}: {show(value)} is missing"
        for key, value in selector.get("matchLabels", {}).items()
        if labels.get(key) != value
    ]
    faults += [
        f"{entry['key']} {entry['operator']} {' '.join(entry.get('values', ()))}".rstrip() + " does not hold"
        for entry in selector.get("matchExpressions", ())
        if "key" in entry and entry.get("operator") in _OPERATORS and not expression_holds(entry, labels)
    ]
    if faults:  # otherwise the selector is malformed, which is reported as such
        help = "Give the pod template every label that the selector asks for. The selector cannot be changed later."
        message = f"do not match the selector: {'; '.join(faults)}"
        check.error((*path, "template", "metadata", "labels"), message, help, SELECTOR_MISMATCH)


def runs_for_ever(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    pod_spec = spec.get("template", {}).get("spec", {})
    if pod_spec.get("restartPolicy", "Always") != "Always":
        message = f"is {show(pod_spec['restartPolicy'])}, but the pods of a {check.root['kind']} always restart"
        check.error((*path, "template", "spec", "restartPolicy"), message, "Remove it, or use a Job.")
    if "activeDeadlineSeconds" in pod_spec:
        check.forbidden((*path, "template", "spec", "activeDeadlineSeconds"), f"in a {check.root['kind']}")


def progress_deadline(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    deadline, ready = spec.get("progressDeadlineSeconds", 600), spec.get("minReadySeconds", 0)
    if deadline <= max(ready, 0):
        message = f"is {deadline}, but must be above minReadySeconds ({ready})"
        check.error((*path, "progressDeadlineSeconds"), message, "Raise it; its default is 600.")


def makes_progress(check: Validation, rollout: JsonObject, path: FieldPath) -> None:
    if common.amount(rollout.get("maxUnavailable")) == 0 and common.amount(rollout.get("maxSurge")) == 0:
        message = "is zero and so is maxSurge, so no pod could ever be replaced"
        check.error((*path, "maxUnavailable"), message, "Raise one of the two.")


def daemon_rollout(check: Validation, strategy: JsonObject, path: FieldPath) -> None:
    if strategy.get("type") != "RollingUpdate" or "rollingUpdate" not in strategy:
        return
    rollout, path = dict(strategy["rollingUpdate"]), (*path, "rollingUpdate")
    if not check.has("daemonset-surge"):
        rollout.pop("maxSurge", None)
    for field, value in rollout.items():
        common.share(check, value, (*path, field))
    makes_progress(check, rollout, path)
    if common.amount(rollout.get("maxUnavailable")) and common.amount(rollout.get("maxSurge")):
        help = "Set `maxUnavailable: 0`; its default is 1."
        check.error((*path, "maxSurge"), "may not be above zero while maxUnavailable is", help)


def stateful_pods(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    template, place = spec.get("template", {}), (*path, "template")
    shape("common.Metadata", check.minor)(check, template.get("metadata", {}), (*place, "metadata"))
    start = len(check.problems)
    pods.template(check, template, place)
    if not check.has("statefulset-pod-spec"):
        start = len(check.problems)
    _pods_with_claims(check, spec, path)
    if check.has("statefulset-pod-spec"):
        check.excuse(start, "statefulset-pod-spec")
    else:
        _demote(check, start)


def _pods_with_claims(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    """Each claim template stands for a volume of its name, in place of any that the pod declares."""
    pod_spec, names = spec.get("template", {}).get("spec", {}), set()
    for index, claim in enumerate(spec.get("volumeClaimTemplates", ())):
        place, name = (*path, "volumeClaimTemplates", index), claim.get("metadata", {}).get("name")
        if name is None:
            check.missing((*place, "metadata", "name"))
        elif check.text((*place, "metadata", "name"), name, "dns-label"):
            names.add(name)
        if check.old is None:
            shape("storage.ClaimSpec", check.minor)(check, claim.get("spec", {}), (*place, "spec"))
    if names:
        pod_spec = {**pod_spec, "volumes": _volumes_with_claims(pod_spec.get("volumes", ()), names)}
    shape("pods.Spec", check.minor)(check, pod_spec, (*path, "template", "spec"))


def _volumes_with_claims(volumes: list[JsonObject], claims: set[str]) -> list[JsonObject]:
    """Declared volumes keep their places, so that problems point at the right ones."""
    pending = {name: {"name": name, "persistentVolumeClaim": {"claimName": name}} for name in sorted(claims)}
    merged = []
    for index, volume in enumerate(volumes):
        name = volume.get("name", "")
        merged.append(pending.pop(name, {"name": f"replaced-{index}"}) if name in claims else volume)
    return merged + list(pending.values())


def _demote(check: Validation, start: int) -> None:
    """An older server stores the StatefulSet, and only then refuses its pods."""
    for index in range(start, len(check.problems)):
        problem = check.problems[index]
        message = f"{problem.message}; this server takes the StatefulSet, but none of its pods can be created"
        check.problems[index] = problem._replace(severity="warning", message=message)


# Horizontal pod autoscalers.


def replica_range(check: Validation, spec: JsonObject, path: FieldPath) -> None:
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
