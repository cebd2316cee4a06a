"""What the server asks of every object's metadata."""

from lintkit.formats.names import label_value_fault, qualified_name_fault
from lintkit.kube.refusals import OBJECT_TOO_LARGE
from lintkit.kube.validation.check import Validation
from lintkit.kube.verdict import Problem
from lintkit.manifest.values import FieldPath, JsonObject, show

ANNOTATION_BYTES = 256 * 1024
_STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")


def validate_metadata(metadata: JsonObject, minor: int, path: FieldPath = ("metadata",)) -> list[Problem]:
    """The problems of decoded metadata whose name must be a DNS subdomain, as a custom resource's must."""
    check = Validation({}, minor)
    name(check, metadata, path, "dns-subdomain")
    namespace(check, metadata, path)
    common(check, metadata, path)
    return check.problems


def name(check: Validation, metadata: JsonObject, path: FieldPath, form: str) -> None:
    prefix = metadata.get("generateName")
    if prefix:
        # The server appends letters, so a final dash is fine.
        whole = prefix[:-1] + "a" if len(prefix) > 1 and prefix.endswith("-") else prefix
        check.text((*path, "generateName"), whole, form)
    if given := metadata.get("name"):
        check.text((*path, "name"), given, form)
    elif not prefix:
        check.missing((*path, "name"))


def namespace(check: Validation, metadata: JsonObject, path: FieldPath) -> None:
    if given := metadata.get("namespace"):
        check.text((*path, "namespace"), given, "dns-label")


def common(check: Validation, metadata: JsonObject, path: FieldPath) -> None:
    """Everything but the name and the namespace."""
    if "labels" in metadata:
        labels(check, metadata["labels"], (*path, "labels"))
    if "annotations" in metadata:
        annotations(check, metadata["annotations"], (*path, "annotations"))
    if "ownerReferences" in metadata:
        _owners(check, metadata["ownerReferences"], (*path, "ownerReferences"))
    if "finalizers" in metadata:
        _finalizers(check, metadata["finalizers"], (*path, "finalizers"))


def labels(check: Validation, pairs: JsonObject, path: FieldPath) -> None:
    for key, value in pairs.items():
        if qualified_name_fault(key) or label_value_fault(value):
            check.text((*path, key), key, "label-key")
            check.text((*path, key), value, "label-value")


def annotations(check: Validation, pairs: JsonObject, path: FieldPath) -> None:
    size = 0
    for key, value in pairs.items():
        if qualified_name_fault(key):
            check.text((*path, key), key, "annotation-key")
        size += len(key) + byte_length(value)
    if size > ANNOTATION_BYTES:
        message = f"come to {size:,} bytes, over the limit of {ANNOTATION_BYTES:,}"
        check.error(path, message, "Move the large value to a ConfigMap, or keep only its hash.", OBJECT_TOO_LARGE)


def byte_length(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


def _owners(check: Validation, owners: list[JsonObject], path: FieldPath) -> None:
    for index, owner in enumerate(owners):
        for field in ("apiVersion", "kind", "name", "uid"):
            if not owner.get(field):
                check.missing((*path, index, field))
        version = owner.get("apiVersion", "")
        if version.count("/") > 1 or version.endswith("/"):
            check.error(
                (*path, index, "apiVersion"), f"is {show(version)}, which names no version", "Use apps/v1, say."
            )
        if (version, owner.get("kind")) == ("v1", "Event"):
            check.error((*path, index), "is an Event, which cannot own anything", "Name another owner.")
    if len({show(owner, 1000) for owner in owners if owner.get("controller")}) > 1:
        check.error(path, "name more than one controller", "Keep `controller: true` on one of them.")


def _finalizers(check: Validation, finalizers: list[str], path: FieldPath) -> None:
    for index, finalizer in enumerate(finalizers):
        check.text((*path, index), finalizer, "qualified-name")
    if "orphan" in finalizers and "foregroundDeletion" in finalizers:
        check.error(path, "hold both orphan and foregroundDeletion", "Keep one of the two.")


def builtin_finalizers(check: Validation, finalizers: list[str], path: FieldPath) -> None:
    """Most built-in kinds also want a domain on every finalizer but Kubernetes' own."""
    for index, finalizer in enumerate(finalizers):
        if finalizer not in _STANDARD_FINALIZERS and not qualified_name_fault(finalizer):
            check.text((*path, index), finalizer, "domain-key")
