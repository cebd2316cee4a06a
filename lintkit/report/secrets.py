"""Keeps a Secret's values out of reports: out of its own code frames, and out of wherever else they were copied to."""

import base64
import binascii
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeVar, cast
from urllib.parse import quote

from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath, Json, JsonObject, list_at, mapping_at, text_at
from lintkit.report.finding import Finding

# Secrets that show by their surroundings, so that they can be masked even where no Secret could be read.

AnyRecord = TypeVar("AnyRecord")

MASK = "***"
SHORTEST = 6  # shorter values, such as a port or "admin", are everywhere by chance

_SECRET_NAME = re.compile(
    r"passw|passphrase|token|credential|(api|access|secret|private|licen[cs]e|encryption|master)[-_]?key"
    r"|(?<![a-z])(pass|pw)$|pwd$|(?-i:Pass)$|secret$",
    re.I,
)
_NAMES_A_SECRET = re.compile(r"^existing|(pull|tls)[-_]?secret$|(name|ref|file|path|url|passwordkey|tokenkey)$", re.I)
_GROUP_OF_SECRETS = re.compile(r"passwords?|tokens|credentials", re.I)

# In a web address a token may stand in the user's place. Elsewhere, as in ssh://git@host, a user is only a name.
_URL_USER = re.compile(r"""(?:https?|oci)://(?P<secret>[^\s/?#"<>]+)@""", re.I)
_URL_PASSWORD = re.compile(r"://[^\s/:@]*:(?P<secret>[^\s/]+)@")
_URL_PARAMETER = re.compile(
    r"""[?&](?:[\w.-]*(?:token|password|secret|signature|credential|(?:api|access|ssh)[-_]?key)|sig|key|auth|jwt)"""
    r"""=(?P<secret>[^\s&#"'`<>\\]*[^\s&#"'`<>\\.,:;)])""",
    re.I,
)
_URL_CREDENTIALS = (_URL_USER, _URL_PASSWORD, _URL_PARAMETER)
_VARIABLE = re.compile(r"(?:[\w.-]+:)?\$[({]?\w+[)}]?")
_PRIVATE_KEY = re.compile(r"PRIVATE KEY-----\s*(?P<secret>[\w+/=\s\\:,]*[\w+/=])")
_ASSIGNMENT = re.compile(
    r"""(?<![\w.-])(?P<key>[\w.-]{2,200})["']?(?:=|: +| = |(?<="):)"""
    r"""(?=(?P<secret>"[^"\n]*"|'[^'\n]*'|[^\s;,&"']{1,2000}))"""  # it may hold another: args: --password=...
)
_YAML_LINE = re.compile(r"""\s*(?:- )?["']?(?P<key>[\w./-]+)["']?: +(?P<secret>(?!.*\{\{-? *[.$a-z(])\S.*)""")

# What helm, kustomize and their YAML library quote from input that they cannot read, each after a word that it holds.
_ECHOES = (
    ("://", r'://[^\s/@"]+(?=\.\.\.)', f"://{MASK}"),  # cut short, perhaps before the @ that follows a token
    (
        "anchor",
        r"unknown anchor '.*?' referenced",
        f"unknown anchor '{MASK}' referenced (quote a value that starts with *)",
    ),
    ("map key", r"invalid map key: .*", "invalid map key (quote a value that starts with a brace)"),
    ("!!", r"(cannot (?:decode|unmarshal) !!\w+) `.*?`", rf"\1 {MASK}"),
    (
        "no value",
        r'key (?:map )?".{3,}" has no value.*?(?=\.?$)',
        r"a key has no value (write a comma in a value as \\,)",
    ),
    ("strconv", r"(error parsing index): strconv.*?(?=\.?$)", r"\1"),
    ("--set-json", r"(failed parsing --set-json data [^=\s]+=).*?(?=\.?$)", rf"\1{MASK}"),
    ("literal", r"literal sources \[.*", "a literal of a generator is not written as key=value"),
    ("line [", r"line \[[\d ]*(?:\] has invalid utf8 bytes.*|$)", "a line is not UTF-8"),
    (
        "trouble",
        r"(trouble configuring builtin \w+) with config: `.*(?:stringData|Secret).*",
        r"\1, whose text names a Secret",
    ),
)


def is_secret_key(path: str) -> bool:
    """Whether a key, or a dotted path of keys, is named like one that holds a secret itself."""
    *parents, name = path.split(".")
    if _NAMES_A_SECRET.search(name):
        return False
    return bool(_SECRET_NAME.search(name) or (parents and _GROUP_OF_SECRETS.fullmatch(parents[-1])))


def embedded_secrets(text: str) -> list[str]:
    """The passwords in a URL, a connection string or a config file."""
    in_urls = [found["secret"] for pattern in _URL_CREDENTIALS for found in pattern.finditer(text)]
    return in_urls + [text[start:end] for start, end in _assigned_secrets(text)]


def mask_addresses(text: str) -> str:
    """With the tokens and passwords in its addresses masked. All that lintkit prints or writes passes through this."""
    if "://" in text or "?" in text:
        for pattern in _URL_CREDENTIALS:
            text = pattern.sub(lambda found: found[0] if _VARIABLE.fullmatch(found["secret"]) else _masked(found), text)
    return text


def mask_addresses_in(record: AnyRecord) -> AnyRecord:
    """For a report, before a format's escapes make its addresses hard to recognise."""
    cleaned: object = record
    if isinstance(record, str):
        cleaned = mask_addresses(record)
    elif isinstance(record, dict):
        cleaned = {key: mask_addresses_in(item) for key, item in record.items()}
    elif isinstance(record, list | tuple):
        cleaned = getattr(record, "_make", type(record))(map(mask_addresses_in, record))
    return cast(AnyRecord, cleaned)


def redact(text: str) -> str:
    """For a message, which may quote the input or another program."""
    for word, pattern, replacement in _ECHOES:
        text = re.sub(pattern, replacement, text) if word in text else text
    return mask_addresses(text)


def redact_line(line: str) -> str:
    """For a line of YAML. A template's action is no secret."""
    found = _YAML_LINE.match(line)
    if found and is_secret_key(found["key"]) and len(found["secret"].strip("\"' ")) >= SHORTEST:
        return _masked(found)
    return line


def _masked(found: re.Match[str]) -> str:
    text = found.string
    return text[found.start() : found.start("secret")] + MASK + text[found.end("secret") : found.end()]


_PUBLIC_FIELDS = (
    ("apiVersion",),
    ("kind",),
    ("type",),
    ("immutable",),
    ("metadata", "name"),
    ("metadata", "namespace"),
)
_SIMPLE_LINE = re.compile(r"""\s*(?:- )?["']?[\w./-]+["']?:(?= |$)""")
_ORDINARY_WORD = re.compile(r"[a-z]{1,8}")
# A switch, a number of seconds or a variable, under a key such as `automountServiceAccountToken`.
_NO_PASSWORD = re.compile(r"true|false|null|none|\d{0,5}|\d+[smhd]|\{\}|\[\]|\$[({]?\w+[)}]?", re.I)
_SHORTEST_PASSWORD = 4
_ELLIPSIS = re.compile(r"\.\.\.|…")
# A line of a config file in a Secret that any other file may have too: `global:`, `enabled: true`.
_ORDINARY_LINE = re.compile(r"""[\s-]*["']?[\w.-]+["']?:(?: +(?:true|false|\d{1,5}[smh]?|[\[\]{}|]+),?)?\s*""")
_SECRET_WORD = re.compile(r"pass|pw|token|credential|key|secret", re.I)  # a quick test before `_ASSIGNMENT`
_OPTION = re.compile(r"--?[\w.-]+")
_ENV_NAME = re.compile(r"env\w*\[\d+\]\.name$", re.I)
SECRET_DATA = "<data>"  # in place of a key, for all that a Secret holds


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
    """Hides one release's secrets wherever they turn up.

    `given` are the keys and values of Helm's values options, and `more` are values known to come from a Secret.
    `names` are those of the release and its charts, which are no secret even if a password is the same word.
    """

    def __init__(
        self,
        manifests: list[Manifest],
        given: Iterable[tuple[str, str]] = (),
        more: Iterable[str] = (),
        names: Iterable[str] = (),
    ) -> None:
        self._manifests, self._given, self._more, self._names = manifests, given, more, names

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """Every way in which a secret may be written, by its first characters, the longest first."""
        by_start = defaultdict(list)
        spellings = {spelling for secret in self._secrets() for spelling in _spellings_of(secret)}
        for spelling in sorted(spellings, key=len, reverse=True):
            by_start[spelling[:_SHORTEST_PASSWORD]].append(spelling)
        return dict(by_start)

    @cached_property
    def _all(self) -> str:
        return "".join(f"\0{spelling}\0" for same in self._spellings.values() for spelling in same)

    def _secrets(self) -> set[str]:
        held = {*self._more, *(text for m in self._manifests if m.kind == "Secret" for text in _secret_texts(m))}
        given, all_held = self._leaves, "\0".join(held)
        passwords = {value for key, value in given if is_secret_key(key) and not _NO_PASSWORD.fullmatch(value)}
        copied = {value for _, value in given if len(value) >= SHORTEST and value in all_held}
        lines = {line for text in held | passwords for line in text.splitlines() if not _ORDINARY_LINE.fullmatch(line)}
        parts = lines | {part for text in held | passwords for part in embedded_secrets(text)}
        secrets = {text.strip() for text in held | copied | parts if len(text.strip()) >= SHORTEST}
        secrets |= {text.strip() for text in passwords if len(text.strip()) >= _SHORTEST_PASSWORD}
        return secrets - self._public if secrets else secrets

    @cached_property
    def _public(self) -> set[str]:
        """What also names a chart, an object or a variable is no secret, and masking it would garble reports."""
        names = {*self._names, *(name for manifest in self._manifests for name in _names_in(manifest))}
        names |= {value for key, value in self._leaves if _ENV_NAME.search(key)}
        return names | {word for name in names for word in name.split("-")}

    @cached_property
    def _leaves(self) -> list[tuple[str, str]]:
        return list(self._given)

    def apply(self, finding: Finding) -> Finding:
        first, *commands = finding.help.split("\n")
        # A kubectl command holds names only, and must stay as it is to work.
        commands = [line if line.lstrip().startswith("kubectl ") else self.text(line) for line in commands]
        return finding._replace(
            message=self.text(finding.message),
            help="\n".join([self.text(first), *commands]),
            notes=tuple(map(self.text, finding.notes)),
            place=self._place(finding.place),
            related=tuple(map(self._place, finding.related)),
        )

    def text(self, text: str) -> str:
        """For a message."""
        return redact(self._without_known(text))

    def value(self, key: str, value: Json) -> Json:
        """For data that stands under `key`, which gives away even a short password."""
        if isinstance(value, dict):
            return {name: self.value(key_of(name, value, key), item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.value(key_at(position, value, key), item) for position, item in enumerate(value)]
        if value is None or value == "":
            return value
        text = str(value)
        if key == SECRET_DATA or (is_secret_key(key) and not _NO_PASSWORD.fullmatch(text)):
            return MASK
        masked = _PRIVATE_KEY.sub(_masked, mask_addresses(self._without_known(text)))
        if _SECRET_WORD.search(masked):
            masked = _with_masks(masked, _assigned_secrets(masked))
        return value if masked == text else masked

    def _without_known(self, text: str) -> str:
        if not text or not self._spellings:
            return text
        starts = (at for at in range(len(text)) if text[at : at + _SHORTEST_PASSWORD] in self._spellings)
        spans = [(start, self._end_of_secret(text, start)) for start in starts]
        spans += (span for cut in _ELLIPSIS.finditer(text) for span in self._cut_secrets(text, *cut.span()))
        return _with_masks(text, spans)

    def _end_of_secret(self, text: str, start: int) -> int:
        """Where the secret that starts here ends, or 0."""
        found = (
            each for each in self._spellings[text[start : start + _SHORTEST_PASSWORD]] if text.startswith(each, start)
        )
        return next((start + len(each) for each in found if not _is_there_by_chance(text, start, start + len(each))), 0)

    def _cut_secrets(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Around an ellipsis: what is left of a secret that a message has cut short, at either end."""
        before = after = _SHORTEST_PASSWORD
        while before <= start and text[start - before : start] in self._all:
            if f"\0{text[start - before : start]}" in self._all:
                yield start - before, start
            before += 1
        while end + after <= len(text) and text[end : end + after] in self._all:
            if f"{text[end : end + after]}\0" in self._all or _ELLIPSIS.match(text, end + after):
                yield end, end + after
            after += 1

    def _place(self, place: Place) -> Place:
        if not place.excerpt:
            return place
        lines = tuple(self.text(redact_line(line)) for line in place.excerpt.lines)
        width = max(min(place.excerpt.width, len(lines[place.excerpt.marked]) - place.excerpt.start), 1)
        return place._replace(excerpt=place.excerpt._replace(lines=lines, width=width))


def key_of(name: str, holder: JsonObject, holder_key: str) -> str:
    """The key by which `Mask.value` judges `holder[name]`."""
    if holder_key == SECRET_DATA or (name in ("data", "stringData") and holder.get("kind") == "Secret"):
        return SECRET_DATA
    if name == "value":  # as in `env`, where the name beside it says what it is
        return text_at(holder, "name") or holder_key
    return f"{holder_key.rpartition('.')[2]}.{name}"


def key_at(position: int, items: list[Json], key: str) -> str:
    """The same for an item of a list, where an option may name the one after it: `--password`, `...`."""
    previous = text_at(items, position - 1) if 0 < position < len(items) and key != SECRET_DATA else ""
    return previous if _OPTION.fullmatch(previous) and not str(items[position]).startswith("-") else key


def _assigned_secrets(text: str) -> Iterator[tuple[int, int]]:
    for found in _ASSIGNMENT.finditer(text):
        if is_secret_key(found["key"]) and not _NO_PASSWORD.fullmatch(value := found["secret"].strip("\"'")):
            start = text.index(value, found.start("secret"))
            yield start, start + len(value)


def _with_masks(text: str, spans: Iterable[tuple[int, int]]) -> str:
    pieces, copied_to = [], 0
    for start, end in sorted(span for span in spans if span[1] > span[0]):
        if start >= copied_to:
            pieces += [text[copied_to:start], MASK]
        copied_to = max(copied_to, end)
    return "".join(pieces) + text[copied_to:]


def _spellings_of(secret: str) -> set[str]:
    """As it is, and as JSON, Go, YAML, the shell, a URL or a one-line message would write it."""
    data = secret.encode(errors="replace")
    if secret.isascii() and secret.isalnum():
        return {secret, base64.b64encode(data).decode()}
    in_url = quote(data, safe="")
    return {
        secret,
        json.dumps(secret)[1:-1],
        json.dumps(secret, ensure_ascii=False)[1:-1],
        repr(secret)[1:-1],
        secret.replace("'", "''"),
        secret.replace("'", "'\"'\"'"),
        secret.replace(",", "\\,"),
        " ".join(secret.split()),
        in_url,
        in_url.replace("%20", "+"),
        base64.b64encode(data).decode(),
    }


def _is_there_by_chance(text: str, start: int, end: int) -> bool:
    """A short or ordinary word inside a longer one, such as "select" in "selector". `-pWORD` is an option."""
    if end - start >= SHORTEST and not _ORDINARY_WORD.fullmatch(text, start, end):
        return False
    follows_option = start >= 2 and text[start - 2] == "-"
    return text[end : end + 1].isalnum() or (text[start - 1 : start].isalnum() and not follows_option)


def _names_in(manifest: Manifest) -> Iterator[str]:
    yield from map(str, (manifest.kind, manifest.name, manifest.namespace, *manifest.labels.values()))
    yield from (key for field in ("data", "stringData") for key in mapping_at(manifest.body, field))
    pending = [] if manifest.is_crd else [manifest.body.get("spec")]
    while pending:
        value = pending.pop()
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            if "image" in value and (image := text_at(value, "image")):
                yield from (text_at(value, "name"), *re.split("[/:@]", image))
            if "env" in value:
                yield from (text_at(variable, "name") for variable in list_at(value, "env"))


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
