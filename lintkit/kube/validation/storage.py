"""Claims, persistent volumes and the kinds that describe storage."""

import posixpath

from lintkit.kube.refusals import INVALID_NAME, INVALID_RESOURCES
from lintkit.kube.validation import metadata
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.resources import thousandths
from lintkit.kube.validation.shapes import shape
from lintkit.manifest.values import FieldPath, JsonObject, dig

_SIZE = ("resources", "requests", "storage")
_OLD_SOURCES = (("", "PersistentVolumeClaim"), ("snapshot.storage.k8s.io", "VolumeSnapshot"))


def class_name(check: Validation, name: str, path: FieldPath) -> None:
    if name == "-":
        help = 'The chart has to turn "-" into an empty string: `storageClassName: ""`.'
        check.error(path, 'is "-", which is no valid name', help, INVALID_NAME)
    elif name:
        check.text(path, name, "dns-subdomain")


def single_pod_alone(check: Validation, modes: list[str], path: FieldPath) -> None:
    if "ReadWriteOncePod" in modes and len(set(modes)) > 1:
        check.error(path, "hold ReadWriteOncePod together with another mode", "Keep one of them.")


def claim_size(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    if (size := dig(spec, *_SIZE)) is None:
        check.missing((*path, *_SIZE))
    else:
        positive_size(check, size, (*path, *_SIZE))


def positive_size(check: Validation, size: str, path: FieldPath) -> None:
    if thousandths(size) <= 0:
        check.error(
            path,
            f"is {size}, but must be above zero",
            "Give a size such as 1Gi. Null counts as zero.",
            INVALID_RESOURCES,
        )


def data_sources(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    fields = ("dataSource", "dataSourceRef") if check.has("data-source-ref") else ("dataSource",)
    sources = {field: spec[field] for field in fields if field in spec}
    if check.root["kind"] == "PersistentVolumeClaim":
        if check.old is not None or dig(spec, "dataSourceRef", "namespace"):  # the server drops one from elsewhere
            return
        if list(sources) == ["dataSource"] and _identity(spec["dataSource"])[:2] not in _OLD_SOURCES:
            return  # the server drops a source that the older field never supported
    elif not check.has("data-source-ref"):
        return
    for field, source in sources.items():
        shape("storage.DataSource", check.minor)(check, source, (*path, field))
        if not source.get("apiGroup") and source.get("kind", "PersistentVolumeClaim") != "PersistentVolumeClaim":
            check.missing((*path, field, "apiGroup"), "for any kind but PersistentVolumeClaim")
    if len(set(map(_identity, sources.values()))) > 1:
        check.error((*path, "dataSource"), "differs from dataSourceRef", "Keep only one of the two.")


def _identity(source: JsonObject) -> tuple[str, str, str]:
    return source.get("apiGroup", ""), source.get("kind", ""), source.get("name", "")


def volume_spec(check: Validation, spec: JsonObject, path: FieldPath) -> None:
    if "local" in spec and "nodeAffinity" not in spec:
        check.missing((*path, "nodeAffinity"), "for a local volume")
    if "volumeAttributesClassName" in spec and "csi" not in spec and check.has("volume-attributes"):
        check.forbidden((*path, "volumeAttributesClassName"), "on a volume that is not CSI")
    is_root = not posixpath.normpath(dig(spec, "hostPath", "path") or ".").strip("/")
    if is_root and spec.get("persistentVolumeReclaimPolicy") == "Recycle":
        check.error((*path, "persistentVolumeReclaimPolicy"), "would wipe the host's root folder", "Use Retain.")


def distinct_topologies(check: Validation, terms: list[JsonObject], path: FieldPath) -> None:
    seen = []
    for index, term in enumerate(terms):
        labels = {entry.get("key"): set(entry.get("values", ())) for entry in term.get("matchLabelExpressions", ())}
        if not labels:
            check.missing((*path, index, "matchLabelExpressions"))
        elif labels in seen:
            check.repeated((*path, index), term)
        seen.append(labels)


def distinct_audiences(check: Validation, requests: list[JsonObject], path: FieldPath) -> None:
    audiences = [request.get("audience", "") for request in requests]
    for index, audience in enumerate(audiences):
        if audience in audiences[:index]:
            check.repeated((*path, index, "audience"), audience)


def driver_metadata(check: Validation, driver: JsonObject, path: FieldPath) -> None:
    """Early servers checked only that the name could be a driver's."""
    ordinary = check.has("driver-metadata")
    if ordinary:
        metadata.builtin_finalizers(check, dig(driver, "metadata", "finalizers") or [], ("metadata", "finalizers"))
    if name := dig(driver, "metadata", "name"):
        check.text(("metadata", "name"), name, "dns-subdomain" if ordinary else "driver-name")
