"""A catalogue of JSON schemas for custom resources, in a folder or at an address that the user has named."""

import hashlib
import json
import re
import time
from contextlib import suppress
from pathlib import Path

from lintkit import limits, tool_cache
from lintkit.errors import LintkitError
from lintkit.manifest.values import JsonObject
from lintkit.sources import disk
from lintkit.sources.remote import store, without_credentials

_LAYOUT = "{group}/{kind}_{version}.json"
_PARTS = ("{group}", "{kind}", "{version}")
# A manifest supplies these words, so they must not lead to another folder or host.
_WORD = re.compile(r"[a-z0-9]+(?:[.-]+[a-z0-9]+)*")
_FRESH_SECONDS = 24 * 60 * 60


class Catalogue:
    """`pattern` is a path or an address, with {group}, {kind} and {version}. A schema is read when it is needed."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self._schemas: dict[tuple[str, str], JsonObject | None] = {}

    @staticmethod
    def named(entry: str) -> "Catalogue | None":
        """The catalogue that an entry of --crds names, if it names one."""
        if "{kind}" in entry:
            return Catalogue(entry)
        if "://" in entry:
            example = f"{without_credentials(entry).rstrip('/')}/{_LAYOUT}"
            raise LintkitError(f"An address for --crds must say where each schema is, as in {example}.")
        return Catalogue(f"{entry}/{_LAYOUT}") if any(Path(entry).glob("*.*/*_v[0-9]*.json")) else None

    def schema(self, api_version: str, kind: str) -> JsonObject | None:
        """In the dialect of CRDs."""
        if (api_version, kind) not in self._schemas:
            from lintkit.crd.substitutes import from_json_schema

            group, _, version = api_version.rpartition("/")
            document = self._read(group, kind, version)
            self._schemas[api_version, kind] = None if document is None else from_json_schema(document)
        return self._schemas[api_version, kind]

    def _read(self, group: str, kind: str, version: str) -> JsonObject | None:
        place = self.pattern
        for part, word in zip(_PARTS, (group, kind.lower(), version), strict=True):
            if not _WORD.fullmatch(word):
                return None
            place = place.replace(part, word)
        if "://" in place:
            data = _fetched(place)
        else:
            data = disk.read_bytes(Path(place), limits.FILE_BYTES) if Path(place).is_file() else b""
        return _parsed(data, place) if data else None


def _fetched(address: str) -> bytes:
    """Empty if the catalogue has no such schema. An answer is kept for a day, and for longer if none can be had."""
    cached = tool_cache.cache_folder() / "schemas" / hashlib.sha256(address.encode()).hexdigest()
    if cached.is_file() and time.time() - cached.stat().st_mtime < _FRESH_SECONDS:
        return cached.read_bytes()
    try:
        data = _download(address)
    except LintkitError:
        if not cached.is_file():
            raise
        return cached.read_bytes()
    store(data, cached)
    return data


def _download(address: str) -> bytes:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    shown = without_credentials(address)
    if not address.startswith(("https://", "http://")):
        raise LintkitError(f"Cannot download the schema {shown}: the address must start with https://.")
    try:
        with urlopen(address, timeout=limits.DOWNLOAD_SECONDS) as response:
            data: bytes = response.read(limits.FILE_BYTES)
    except (OSError, HTTPException, ValueError) as error:
        if isinstance(error, HTTPError) and error.code == 404:
            return b""
        reason = getattr(error, "reason", type(error).__name__)  # an error's own text may repeat a token
        raise LintkitError(f"Cannot download the schema {shown}: {reason}.") from None
    _parsed(data, address)  # a sign-in page must not stay in the cache
    return data


def _parsed(data: bytes, place: str) -> JsonObject:
    with suppress(ValueError, RecursionError):
        if isinstance(schema := json.loads(data), dict):
            return schema
    raise LintkitError(f"{without_credentials(place)} is not a JSON schema.")
