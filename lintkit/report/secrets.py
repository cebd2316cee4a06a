"""Keeps a Secret's values out of reports: out of its own code frames, and out of wherever else they were copied to."""

import base64
import binascii
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath, Json, mapping_at
from lintkit.report.finding import Finding

MASK = "***"
_SECRET_KEY = re.compile(r"passw|secret(?!s?\.|s?$|name|ref)|token|credential|api[-_]?key", re.I)
_PUBLIC_FIELDS = (
    ("apiVersion",),
    ("kind",),
    ("type",),
    ("immutable",),
    ("metadata", "name"),
    ("metadata", "namespace"),
)
_SIMPLE_LINE = re.compile(r"""\s*(?:- )?["']?[\w./-]+["']?:(?= |$)""")
_TOKEN = re.compile(r"[\w+/=.~-]+")
# Shorter values, such as a port or "admin", are everywhere by chance.
_SHORTEST = 6
_MOST_KEYS = 2


def without_secret_lines(place: Place, manifest: Manifest, path: FieldPath) -> Place:
    """In a document with a Secret, only the key at the place is shown, and a value only if it is public."""
    excerpt = place.excerpt
    in_list = bool(manifest.root) and "Secret" in manifest.source.text
    if excerpt is None or not (in_list or manifest.kind.lower() == "secret" or "stringData" in manifest.body):
        return place
    line = excerpt.lines[0]
    key = _SIMPLE_LINE.match(line)
    if not key:
        return place._replace(excerpt=None)
    rest = line[key.end() :]
    is_public = path in _PUBLIC_FIELDS and key[0].strip(" :") == path[-1] and not re.search(r"[{,#]", rest)
    shown = line if is_public or not rest else f"{key[0]} {MASK}"
    start = min(excerpt.start, len(key[0]) - len(key[0].lstrip()))
    return place._replace(excerpt=excerpt._replace(lines=(shown,), start=start, width=len(shown) - start))


class Mask:
    """`given` are the keys and values of Helm's values options; `more` are values known to come from a Secret."""

    def __init__(
        self, manifests: list[Manifest], given: Iterable[tuple[str, str]] = (), more: Iterable[str] = ()
    ) -> None:
        self._manifests, self._given, self._more = manifests, given, more

    @cached_property
    def _values(self) -> tuple[set[str], list[str]]:
        """Those that are one word, which can be looked up, and the others, which must be searched for."""
        values = {text for m in self._manifests if m.kind == "Secret" for text in _secret_texts(m)}
        values |= {value for key, value in self._given if _SECRET_KEY.search(key)} | set(self._more)
        values = {line.strip() for value in values for line in (value, *value.splitlines())}
        if values:
            # A user name that is also an object's name or label is no secret, and masking it would garble reports.
            values -= {str(word) for m in self._manifests for word in (m.name, m.namespace, *m.labels.values())}
        words = {value for value in values if len(value) >= _SHORTEST and _TOKEN.fullmatch(value)}
        return words, sorted((v for v in values - words if len(v) >= _SHORTEST), key=lambda v: (-len(v), v))

    def apply(self, finding: Finding) -> Finding:
        if not any(self._values):
            return finding
        return finding._replace(
            message=self.text(finding.message),
            help=finding.help if "kubectl" in finding.help else self.text(finding.help),
            place=self._place(finding.place),
            related=tuple(map(self._place, finding.related)),
        )

    def text(self, text: str) -> str:
        words, phrases = self._values
        for phrase in phrases:
            text = text.replace(phrase, MASK)
        return _TOKEN.sub(lambda token: _masked(token[0], words), text)

    def _place(self, place: Place) -> Place:
        if not place.excerpt:
            return place
        lines = tuple(map(self.text, place.excerpt.lines))
        width = max(min(place.excerpt.width, len(lines[0]) - place.excerpt.start), 1)
        return place._replace(excerpt=place.excerpt._replace(lines=lines, width=width))


def _masked(token: str, words: set[str]) -> str:
    """A token may be `--set=key=VALUE`, end a sentence, or be a long value cut short."""
    for ending in (token.split("=", count)[-1] for count in range(_MOST_KEYS + 1)):
        if candidate := next((text for text in (ending, ending.rstrip(".")) if text in words), None):
            return token.replace(candidate, MASK)
    stem = token.removesuffix("...")
    return MASK if stem != token and len(stem) >= _SHORTEST and any(w.startswith(stem) for w in words) else token


def _secret_texts(secret: Manifest) -> Iterator[str]:
    yield from map(_text, mapping_at(secret.body, "stringData").values())
    for encoded in map(_text, mapping_at(secret.body, "data").values()):
        yield encoded
        try:
            yield base64.b64decode(encoded).decode()
        except (binascii.Error, ValueError):
            continue


def _text(value: Json) -> str:
    return "" if value is None else str(value)
