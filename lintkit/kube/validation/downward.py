"""References to a pod's own fields and resources."""

import re

from lintkit.catalog import table
from lintkit.formats.quantity import parse_quantity
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject

_TABLE = "validation/downward.yaml"


def env_field(check: Validation, reference: JsonObject, path: FieldPath) -> None:
    later = ["status.hostIPs"] if check.has("host-ips-field") else []
    _field(check, reference, table(_TABLE)["env_fields"] + later, path)


def volume_field(check: Validation, reference: JsonObject, path: FieldPath) -> None:
    _field(check, reference, table(_TABLE)["volume_fields"], path)


def _field(check: Validation, reference: JsonObject, allowed: list[str], path: FieldPath) -> None:
    check.among((*path, "apiVersion"), reference.get("apiVersion", "v1"), ("v1",))
    field, place = reference.get("fieldPath"), (*path, "fieldPath")
    if field in allowed:
        return
    if not field:
        check.missing(place)
    elif entry := re.fullmatch(r"(?s)metadata\.(labels|annotations)\['(.*)'\]", field):
        check.text(place, entry[2], "label-key" if entry[1] == "labels" else "annotation-key")
    else:
        check.among(place, field, [*allowed, "metadata.labels['KEY']", "metadata.annotations['KEY']"])


def resource_field(check: Validation, reference: JsonObject, path: FieldPath) -> None:
    facts, resource = table(_TABLE), reference.get("resource")
    if not resource:
        check.missing((*path, "resource"))
        return
    if not (resource.startswith(("limits.hugepages-", "requests.hugepages-")) and check.has("hugepages-field")):
        check.among((*path, "resource"), resource, facts["resources"])
    divisors = facts["cpu_divisors" if resource.endswith(".cpu") else "size_divisors"]
    divisor = reference.get("divisor", "0")
    if parse_quantity(divisor) and _shortest(divisor) not in map(_shortest, divisors):
        check.among((*path, "divisor"), divisor, divisors, "for this resource")


def _shortest(quantity: str) -> tuple[object, bool]:
    """What decides how the server spells a quantity: 1000m is 1, but 1024 is not 1Ki."""
    return parse_quantity(quantity), quantity.endswith("i")
