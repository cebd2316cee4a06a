"""ConfigMaps and Secrets. No message may quote a Secret's values."""

import binascii
import json

from lintkit.catalog import table
from lintkit.kube.refusals import MISSING_FIELD, OBJECT_TOO_LARGE
from lintkit.kube.validation.check import Validation
from lintkit.kube.validation.metadata import byte_length
from lintkit.manifest.values import FieldPath, JsonObject, dig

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
