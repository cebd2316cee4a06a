"""Pod security policies, which Kubernetes served until 1.24."""

from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject


def rising(check: Validation, span: JsonObject, path: FieldPath) -> None:
    if span.get("min", 0) > span.get("max", 0):
        check.error((*path, "min"), "is above max", "Swap the two.")


def capabilities(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    dropped = spec.get("requiredDropCapabilities", ())
    for field in ("defaultAddCapabilities", "allowedCapabilities"):
        for index, name in enumerate(spec.get(field, ())):
            if name in dropped or (dropped and name == "*" and field == "allowedCapabilities"):
                check.error((*path, field, index), "allows what requiredDropCapabilities drops", "Remove one of them.")
    if spec.get("defaultAllowPrivilegeEscalation") and spec.get("allowPrivilegeEscalation") is False:
        check.forbidden((*path, "defaultAllowPrivilegeEscalation"), "when allowPrivilegeEscalation is false")
