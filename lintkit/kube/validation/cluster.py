"""Small cluster-wide kinds."""

from lintkit.catalog import table
from lintkit.kube.refusals import INVALID_NAME
from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show

_NAME = ("metadata", "name")
_HIGHEST_PRIORITY = 1_000_000_000


def priority(check: Validation, value: JsonObject, path: FieldPath) -> None:
    name, number = dig(value, *_NAME) or "", value.get("value", 0)
    if not name.startswith("system-"):
        if number > _HIGHEST_PRIORITY:
            check.error(("value",), f"is {number}, above the limit of {_HIGHEST_PRIORITY}", "Lower it.")
    elif table("validation/cluster.yaml")["system_priorities"].get(name) != number:
        check.error(_NAME, 'starts with "system-", which is reserved', "Choose another name.", INVALID_NAME)


def distinct_tolerations(check: Validation, tolerations: list[JsonObject], path: FieldPath) -> None:
    seen = set()
    for index, toleration in enumerate(tolerations):
        key = tuple(toleration.get(field) for field in ("key", "operator", "value", "effect"))
        if key in seen:
            check.repeated((*path, index), toleration)
        seen.add(key)


def api_service(check: Validation, value: JsonObject, path: FieldPath) -> None:
    spec = value.get("spec", {})
    wanted = f"{spec.get('version', '')}.{spec.get('group', '')}"
    if "group" not in spec and spec.get("version") != "v1":
        check.missing(("spec", "group"))
    elif "version" in spec and dig(value, *_NAME) != wanted:
        check.error(_NAME, f"must be the version and the group, {show(wanted)}", "Rename it.", INVALID_NAME)
    if "service" not in spec:
        for field in ("caBundle", "insecureSkipTLSVerify"):
            if spec.get(field):
                check.forbidden(("spec", field), "without a service")
    elif spec.get("caBundle") and spec.get("insecureSkipTLSVerify"):
        check.forbidden(("spec", "insecureSkipTLSVerify"), "together with caBundle")
