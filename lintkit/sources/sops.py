"""Objects that SOPS has encrypted. Their keys can be read, and their values cannot."""

import re

from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import Json, JsonObject, mapping_at
from lintkit.sources.content import Content

_ENCRYPTED = re.compile(r"ENC\[AES256_GCM,.*?(?:type:(\w+))?\]")
_TYPED: dict[str, Json] = {"int": 1, "float": 1.0, "bool": True}


def is_encrypted(body: Json) -> bool:
    return "mac" in mapping_at(body, "sops")


def with_placeholders(content: Content) -> Content:
    """The objects in the shape that they have once they are decrypted."""
    if not any(is_encrypted(manifest.body) for manifest in content.manifests):
        return content
    return content.holding(map(_opened, content.manifests))


def opened(body: JsonObject) -> JsonObject:
    is_secret = body.get("kind") == "Secret"
    return {
        key: _replaced(value, placeholders.ENCODED if is_secret and key == "data" else placeholders.TEXT)
        for key, value in body.items()
        if key != "sops"
    }


def _opened(manifest: Manifest) -> Manifest:
    return Manifest(opened(manifest.body), manifest.source, manifest.root) if is_encrypted(manifest.body) else manifest


def _replaced(value: Json, text: str) -> Json:
    if isinstance(value, dict):
        return {key: _replaced(item, text) for key, item in value.items()}
    if isinstance(value, list):
        # An encrypted comment is written as an item.
        return [
            _replaced(item, text) for item in value if not (isinstance(item, str) and item.endswith("type:comment]"))
        ]
    found = _ENCRYPTED.fullmatch(value) if isinstance(value, str) else None
    return _TYPED.get(found[1], text) if found else value
