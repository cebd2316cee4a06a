"""Requests and limits, and the quotas and ranges that bound them."""

from fractions import Fraction
from functools import lru_cache
from math import ceil

from lintkit.catalog import table
from lintkit.formats.names import is_qualified_name
from lintkit.formats.quantity import parse_quantity
from lintkit.kube.refusals import INVALID_RESOURCES
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

_STANDARD = ("cpu", "memory", "ephemeral-storage")
_HUGE = "hugepages-"


@lru_cache(4096)
def thousandths(quantity: str) -> int:
    """A quantity as the server keeps it in a list of resources: rounded away from zero to a thousandth."""
    value = (parse_quantity(quantity) or Fraction(0)) * 1000
    return ceil(value) if value > 0 else -ceil(-value)


def is_native(name: str) -> bool:
    return "/" not in name or "kubernetes.io/" in name


def is_extended(name: str) -> bool:
    return not is_native(name) and not name.startswith("requests.") and is_qualified_name(f"requests.{name}")


def may_overcommit(name: str) -> bool:
    return is_native(name) and not name.startswith(_HUGE)


def container_resource(check: Validation, name: str, path: FieldPath) -> None:
    if name in _STANDARD or not check.text(path, name, "qualified-name"):
        return
    if not (is_extended(name) or name.startswith(_HUGE) or ("/" in name and is_native(name))):
        help = "Use cpu, memory, ephemeral-storage, hugepages-SIZE, or a name with a domain such as nvidia.com/gpu."
        check.error(path, "is no resource that a container can have", help, INVALID_RESOURCES)


def quantity(check: Validation, name: str, value: str, path: FieldPath) -> None:
    size = thousandths(value)
    if size < 0:
        check.error(path, f"is {value}, but may not be negative", "Use zero or more.", INVALID_RESOURCES)
    elif size % 1000 and name not in _STANDARD and (is_extended(name) or name in _counted()):
        check.error(
            path, f"is {value}, but this resource comes in whole units", "Use a whole number.", INVALID_RESOURCES
        )


def _counted() -> list[str]:
    names: list[str] = table("validation/quotas.yaml")["counted"]
    return names


def amounts(check: Validation, listed: JsonObject, path: FieldPath) -> None:
    for name, value in listed.items():
        if name in _STANDARD and thousandths(value) >= 0:
            continue
        container_resource(check, name, (*path, name))
        quantity(check, name, value, (*path, name))
        if name.startswith(_HUGE) and check.has("whole-hugepages"):
            _whole_pages(check, name, value, (*path, name))


def _whole_pages(check: Validation, name: str, value: str, path: FieldPath) -> None:
    page = thousandths(name.removeprefix(_HUGE))
    if page <= 0 or page % 1000 or ceil(Fraction(thousandths(value), 1000)) % (page // 1000):
        start = len(check.problems)
        check.error(
            path,
            f"is {value}, which is no whole number of pages",
            "Use a multiple of the page size.",
            INVALID_RESOURCES,
        )
        check.excuse(start, "whole-pages")


def requirements(check: Validation, value: JsonObject, path: FieldPath) -> None:
    limits, requests = value.get("limits", {}), value.get("requests", {})
    amounts(check, limits, (*path, "limits"))
    amounts(check, requests, (*path, "requests"))
    for name, request in requests.items():
        limit = limits.get(name)
        if name not in _STANDARD and not may_overcommit(name):
            if limit is None or thousandths(limit) != thousandths(request):
                message = f"is {request}, but must equal the limit ({limit or 'unset'}) for this resource"
                check.error(
                    (*path, "requests", name), message, "Set only the limit; the request follows it.", INVALID_RESOURCES
                )
        elif limit is not None and thousandths(request) > thousandths(limit):
            check.error(
                (*path, "requests", name),
                f"is {request}, above the limit of {limit}",
                _cure(name, limit),
                INVALID_RESOURCES,
            )
    if "cpu" in limits or "memory" in limits or "cpu" in requests or "memory" in requests:
        return
    if any(name.startswith(_HUGE) for name in (*limits, *requests)):
        check.error(
            path, "has huge pages, but neither cpu nor memory", "Add a request for cpu or memory.", INVALID_RESOURCES
        )


def _cure(name: str, limit: str) -> str:
    if thousandths(limit) == 0:
        return "A null or zero limit is a limit of nothing. Leave the key out to have no limit."
    if name != "cpu" and limit.endswith("m"):
        return "The suffix m means thousandths of a byte. Write Mi or M."
    return "Lower the request, or raise the limit."


def pod_requirements(check: Validation, value: JsonObject, path: FieldPath) -> None:
    requirements(check, value, path)
    if "claims" in value:
        check.forbidden((*path, "claims"), "for a whole pod", INVALID_RESOURCES)
    for side in ("limits", "requests"):
        for name in value.get(side, ()):
            if not name.startswith(_HUGE):
                check.among((*path, side, name), name, ("cpu", "memory"), "for a whole pod", INVALID_RESOURCES)


def pod_covers_containers(check: Validation, pod_spec: JsonObject, path: FieldPath) -> None:
    for name, request in pod_spec["resources"].get("requests", {}).items():
        if thousandths(request) < _peak_request(pod_spec, name):
            message = f"is {request}, less than the containers request together"
            check.error(
                (*path, "resources", "requests", name), message, "Raise it, or lower theirs.", INVALID_RESOURCES
            )
    for name, limit in pod_spec["resources"].get("limits", {}).items():
        for index, container in enumerate(pod_spec.get("containers", ())):
            own = dig(container, "resources", "limits", name)
            if own and thousandths(own) > thousandths(limit):
                message = f"is {own}, above the pod's limit of {show(limit)}"
                check.error(
                    (*path, "containers", index, "resources", "limits", name), message, "Lower it.", INVALID_RESOURCES
                )


def _peak_request(pod_spec: JsonObject, name: str) -> int:
    """Init containers run in turn, beside the sidecars that have started; then the others run together."""
    sidecars = peak = 0
    for container in pod_spec.get("initContainers", ()):
        request = _request(container, name)
        peak = max(peak, sidecars + request)
        sidecars += request if container.get("restartPolicy") == "Always" else 0
    return max(peak, sidecars + sum(_request(container, name) for container in pod_spec.get("containers", ())))


def _request(container: JsonObject, name: str) -> int:
    return thousandths(dig(container, "resources", "requests", name) or "0")


# Resource quotas and limit ranges.

_TABLE = "validation/quotas.yaml"
_RISING = ("min", "defaultRequest", "default", "max")


def _is_standard(name: str) -> bool:
    facts = table(_TABLE)
    listed = any(name in facts[group] for group in ("counted", "compute", "storage"))
    return listed or name.startswith(("hugepages-", "requests.hugepages-"))


def _quota_resource(check: Validation, name: str, path: FieldPath) -> None:
    if check.text(path, name, "qualified-name") and "/" not in name and not _is_standard(name):
        help = "Use a name such as requests.cpu, limits.memory or pods, or count/deployments.apps for other kinds."
        check.error(path, "is no resource that can be limited", help, INVALID_RESOURCES)


def hard_limits(check: Validation, limits: JsonObject, path: FieldPath) -> None:
    for name, value in limits.items():
        _quota_resource(check, name, (*path, name))
        quantity(check, name, value, (*path, name))


def scopes(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    expressions = dig(spec, "scopeSelector", "matchExpressions") or ()
    _scope_list(check, spec.get("scopes", []), spec, (*path, "scopes"))
    _scope_list(check, [entry.get("scopeName") for entry in expressions], spec, (*path, "scopeSelector"))
    for index, entry in enumerate(expressions):
        if entry.get("scopeName") not in ("PriorityClass", "VolumeAttributesClass", None) and "operator" in entry:
            place = (*path, "scopeSelector", "matchExpressions", index, "operator")
            check.among(place, entry["operator"], ["Exists"], "for this scope")


def _scope_list(check: Validation, names: list[str], spec: JsonObject, path: FieldPath) -> None:
    facts = table(_TABLE)
    for first, second in facts["opposites"]:
        if first in names and second in names:
            check.error(path, f"holds both {first} and {second}", "Use a quota for each.")
    for scope in filter(None, names):
        fitting = ["pods"] if scope == "BestEffort" else ["pods", *facts["compute"]]
        if scope == "VolumeAttributesClass":
            fitting = ["persistentvolumeclaims", "requests.storage"]
        for name in spec.get("hard", ()):
            if _is_standard(name) and name not in fitting:
                check.error(path, f"holds {scope}, which does not apply to {name}", "Use a separate quota for it.")


def limit(check: Validation, item: JsonObject, path: FieldPath) -> None:
    kind = item.get("type", "")
    if kind and check.text((*path, "type"), kind, "qualified-name") and "/" not in kind:
        check.among((*path, "type"), kind, ("Container", "Pod", "PersistentVolumeClaim"))
    if kind == "PersistentVolumeClaim" and not any("storage" in item.get(bound, ()) for bound in ("min", "max")):
        check.missing((*path, "max", "storage"), "for a claim, unless min.storage is set")
    for field in ("default", "defaultRequest"):
        if kind == "Pod" and field in item:
            check.forbidden((*path, field), "for a whole pod")
    places = {
        name: (*path, field, name) for field in (*_RISING, "maxLimitRequestRatio") for name in item.get(field, ())
    }
    for name, place in places.items():
        if kind in ("Container", "Pod"):
            container_resource(check, name, place)
        elif name != "storage":
            _quota_resource(check, name, place)
        _bounds(check, item, name, path)


def _bounds(check: Validation, item: JsonObject, name: str, path: FieldPath) -> None:
    given = {field: item[field][name] for field in _RISING if name in item.get(field, ())}
    sizes = {field: thousandths(value) for field, value in given.items()}
    for lower, upper in zip(given, list(given)[1:], strict=False):
        if sizes[lower] > sizes[upper]:
            message = f"is {given[lower]}, above {upper} ({given[upper]})"
            check.error((*path, lower, name), message, f"Keep the order {' <= '.join(_RISING)}.", INVALID_RESOURCES)
    if not may_overcommit(name) and len({sizes[f] for f in ("default", "defaultRequest") if f in sizes}) > 1:
        check.error(
            (*path, "defaultRequest", name),
            "must equal default for this resource",
            "Make them equal.",
            INVALID_RESOURCES,
        )
    if (ratio := dig(item, "maxLimitRequestRatio", name)) is not None:
        bounded = sizes.get("min", 0) > 0 and "max" in sizes
        if thousandths(ratio) < 1000 or (bounded and thousandths(ratio) * sizes["min"] > 1000 * sizes["max"]):
            message = f"is {ratio}, but must be from 1 to max divided by min"
            check.error((*path, "maxLimitRequestRatio", name), message, "Change it, or remove it.", INVALID_RESOURCES)
