"""What a snapshot holds in place of a text: enough to tell whether a manifest has the same, and no more."""

import hashlib
import re

from lintkit.manifest import placeholders
from lintkit.manifest.values import Json, dig

# One text in 4,096 has the same fingerprint. With more digits, a weak password could be found by trying words.
_DIGITS = 3
_FINGERPRINT = re.compile(
    rf"{placeholders.TEXT}-([0-9a-f]{{{_DIGITS}}})|([0-9a-f]{{{_DIGITS}}})A{placeholders.ENCODED}"
)
# Takes the place of a text that is known to differ from the manifest's. It is valid base64 too.
_ANOTHER = "redacted"


def fingerprint(value: str | float, is_base64: bool = False) -> str:
    """It is a placeholder too."""
    return f"{_digits(value)}A{placeholders.ENCODED}" if is_base64 else f"{placeholders.TEXT}-{_digits(value)}"


def is_fingerprint(value: Json) -> bool:
    return isinstance(value, str) and _FINGERPRINT.fullmatch(value) is not None


def resolved(stored: Json, sent: Json, only_equal: bool = False) -> Json:
    """`stored`, in which each fingerprint of a field that `sent` has is now that field's text, or plainly another."""
    if isinstance(stored, dict) and isinstance(sent, dict):
        return {key: resolved(value, sent.get(key), only_equal) for key, value in stored.items()}
    if isinstance(stored, list) and isinstance(sent, list):
        return [resolved(entry, _counterpart(entry, index, sent), only_equal) for index, entry in enumerate(stored)]
    found = _FINGERPRINT.fullmatch(stored) if isinstance(stored, str) else None
    if found is None or not isinstance(sent, str | int | float) or placeholders.is_in(sent):
        return stored
    if _digits(sent) == (found[1] or found[2]):
        return sent
    return stored if only_equal else _ANOTHER


def _counterpart(entry: Json, index: int, sent: list[Json]) -> Json:
    """The server may order a list in its own way, and others may add to it."""
    candidates = [*sent[index : index + 1], *sent]
    if (name := dig(entry, "name")) is not None and not is_fingerprint(name):
        candidates = [each for each in candidates if dig(each, "name") == name]
    else:
        candidates = [each for each in candidates if _agrees(entry, each)] or sent[index : index + 1]
    return next(iter(candidates), None)


def _agrees(entry: Json, other: Json) -> bool:
    if not (isinstance(entry, dict) and isinstance(other, dict)):
        return not isinstance(entry, dict | list) and bool(resolved(entry, other) == other)
    shared = (key for key in entry.keys() & other.keys() if not isinstance(entry[key], dict | list))
    return all(entry[key] == other[key] or is_fingerprint(entry[key]) for key in shared)


def _digits(value: str | float) -> str:
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGITS]
