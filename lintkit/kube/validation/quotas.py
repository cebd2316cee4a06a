"""Resource quotas and limit ranges."""

from lintkit.catalog import table
from lintkit.kube.refusals import INVALID_RESOURCES
from lintkit.kube.validation import resources
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.resources import thousandths
from lintkit.manifest.values import FieldPath, JsonObject, dig

_TABLE = "validation/quotas.yaml"
_RISING = ("min", "defaultRequest", "default", "max")


def _is_standard(name: str) -> bool:
    facts = table(_TABLE)
    listed = any(name in facts[group] for group in ("counted", "compute", "storage"))
    return listed or name.startswith(("hugepages-", "requests.hugepages-"))


def _resource(check: Validation, name: str, path: FieldPath) -> None:
    if check.text(path, name, "qualified-name") and "/" not in name and not _is_standard(name):
        help = "Use a name such as requests.cpu, limits.memory or pods, or count/deployments.apps for other kinds."
        check.error(path, "is no resource that can be limited", help, INVALID_RESOURCES)


def hard_limits(check: Validation, limits: JsonObject, path: FieldPath) -> None:
    for name, value in limits.items():
        _resource(check, name, (*path, name))
        resources.quantity(check, name, value, (*path, name))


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
            resources.container_resource(check, name, place)
        elif name != "storage":
            _resource(check, name, place)
        _bounds(check, item, name, path)


def _bounds(check: Validation, item: JsonObject, name: str, path: FieldPath) -> None:
    given = {field: item[field][name] for field in _RISING if name in item.get(field, ())}
    sizes = {field: thousandths(value) for field, value in given.items()}
    for lower, upper in zip(given, list(given)[1:], strict=False):
        if sizes[lower] > sizes[upper]:
            message = f"is {given[lower]}, above {upper} ({given[upper]})"
            check.error((*path, lower, name), message, f"Keep the order {' <= '.join(_RISING)}.", INVALID_RESOURCES)
    if not resources.may_overcommit(name) and len({sizes[f] for f in ("default", "defaultRequest") if f in sizes}) > 1:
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
