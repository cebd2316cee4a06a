"""A pod's volumes."""

import re

from lintkit.kube.validation.check import Validation
from lintkit.manifest.values import FieldPath, JsonObject, dig, show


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
