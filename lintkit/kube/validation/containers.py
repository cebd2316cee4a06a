"""Rules about one container, and about a pod's volumes."""

import re

from lintkit.catalog import table
from lintkit.formats.quantity import parse_quantity
from lintkit.kube.refusals import INVALID_PROBE
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show


def init_container(check: Validation, container: JsonObject, path: FieldPath) -> None:
    if container.get("restartPolicy") == "Always" and check.has("sidecars"):
        return
    for field in ("lifecycle", "livenessProbe", "readinessProbe", "startupProbe"):
        if field in container:
            help = "Remove it. From Kubernetes 1.29, `restartPolicy: Always` makes a sidecar, which may have it."
            check.error((*path, field), "may not be set on an init container", help, INVALID_PROBE)


def propagation(check: Validation, container: JsonObject, path: FieldPath) -> None:
    for index, mount in enumerate(container.get("volumeMounts", ())):
        mode = mount.get("mountPropagation", "None")
        if mode == "Bidirectional" and not dig(container, "securityContext", "privileged"):
            message = "is Bidirectional, which needs a privileged container"
            help = "Use HostToContainer, or set securityContext.privileged."
            check.error((*path, "volumeMounts", index, "mountPropagation"), message, help)
        recursive = mount.get("recursiveReadOnly") in ("Enabled", "IfPossible") and check.has("recursive-read-only")
        if recursive and (mode != "None" or not mount.get("readOnly")):
            when = "on a mount that is writable or that propagates"
            check.forbidden((*path, "volumeMounts", index, "recursiveReadOnly"), when)


# References to a pod's own fields and resources.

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


# A pod's volumes.


def file_mode(check: Validation, mode: int, path: FieldPath) -> None:
    if not 0 <= mode <= 0o777:
        help = "Write it in octal with a leading zero and no quotes, such as 0644, or in decimal (420)."
        check.error(path, f"is {mode}, but a file mode is from 0 to 0777 (511)", help)


def size_limit(check: Validation, size: str, path: FieldPath) -> None:
    from lintkit.kube.validation import resources

    resources.quantity(check, "memory", size, path)


def projected_paths(check: Validation, sources: list[JsonObject], path: FieldPath) -> None:
    seen = set()
    for index, source in enumerate(sources):
        for kind in ("secret", "configMap", "downwardAPI"):
            for number, item in enumerate(dig(source, kind, "items") or ()):
                if (file := item.get("path")) and file in seen:
                    check.repeated((*path, index, kind, "items", number, "path"), file)
                seen.add(file)


def only_labels_and_annotations(check: Validation, metadata: JsonObject, path: FieldPath) -> None:
    for field in metadata:
        if field not in ("labels", "annotations"):
            check.forbidden((*path, field), "on an ephemeral volume's claim")


def iscsi_name(check: Validation, name: str, path: FieldPath) -> None:
    forms = r"iqn\.\d{4}-\d{2}\.[-.A-Za-z0-9]+:[^,;*&$|\s]+|eui.[A-Za-z0-9]{16}|naa.[A-Za-z0-9]{32}"
    if not re.fullmatch(forms, name):
        check.error(
            path, f"is {show(name)}, which is no iSCSI name", "Use a name such as iqn.2001-04.com.example:disk."
        )
