"""The kinds that hold data: claims, volumes and their classes, ConfigMaps and Secrets."""

import binascii
import json
import posixpath

from lintkit.catalog import table
from lintkit.kube.refusals import INVALID_NAME, INVALID_RESOURCES, MISSING_FIELD, OBJECT_TOO_LARGE
from lintkit.kube.validation import metadata
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.metadata import byte_length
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


# ConfigMaps and Secrets. No message may quote a Secret's values.

DATA_BYTES = 1024 * 1024


def config_map(check: Validation, value: JsonObject, path: FieldPath) -> None:
    text, binary = value.get("data", {}), value.get("binaryData", {})
    for key in binary:
        if key in text:
            check.error(("binaryData", key), "is in data too", "Keep the key in one of the two.")
    _size(check, sum(map(byte_length, text.values())) + sum(len(_decoded(entry)) for entry in binary.values()))


def secret(check: Validation, value: JsonObject, path: FieldPath) -> None:
    data = {key: _decoded(entry) for key, entry in value.get("data", {}).items()}
    data.update({key: entry.encode(errors="replace") for key, entry in value.get("stringData", {}).items()})
    _size(check, sum(map(len, data.values())))
    kind = value.get("type")
    needs, when = table("validation/config.yaml")["secret_types"].get(kind, {}), f"in a Secret of type {kind}"
    help = "Add the key, or use type Opaque."
    for key in needs.get("keys", ()):
        if key not in data or (needs.get("filled") and not data[key]):
            check.error(("data", key), f"is required {when}", help, MISSING_FIELD)
        elif needs.get("json") and not _is_json_object(data[key]):
            help = "Under data, it must be JSON that is base64-encoded once; under stringData, plain JSON."
            check.error(("data", key), f"must be a JSON object {when}", help)
    if "any_key" in needs and data.keys().isdisjoint(needs["any_key"]):
        check.error(("data",), f"needs {' or '.join(needs['any_key'])} {when}", help, MISSING_FIELD)
    if "annotation" in needs and not dig(value, "metadata", "annotations", needs["annotation"]):
        check.missing(("metadata", "annotations", needs["annotation"]), when)


def _size(check: Validation, size: int) -> None:
    if size > DATA_BYTES:
        message = f"comes to {size:,} bytes, over the limit of {DATA_BYTES:,}"
        check.error(("data",), message, "Split it over several objects, or ship it in an image.", OBJECT_TOO_LARGE)


def _decoded(text: str) -> bytes:
    try:
        return binascii.a2b_base64(text)
    except ValueError:  # reported when the object is decoded
        return b"{}"


def _is_json_object(data: bytes) -> bool:
    try:
        value = json.loads(data.decode(errors="replace"), parse_int=float, parse_constant=int)
    except (ValueError, RecursionError):
        return False
    return value is None or isinstance(value, dict)
