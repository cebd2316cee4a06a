"""Secrets that show by their surroundings, so that they can be masked even where no Secret could be read."""

import re

MASK = "***"
SHORTEST = 6  # shorter values, such as a port or "admin", are everywhere by chance

_SECRET_NAME = re.compile(
    r"passw|passphrase|token|credential|(api|access|secret|private|licen[cs]e|encryption|master)[-_]?key"
    r"|(?<![a-z])(pass|pw)$|pwd$|(?-i:Pass)$|secret$",
    re.I,
)
_NAMES_A_SECRET = re.compile(r"^existing|(pull|tls)[-_]?secret$|(name|ref|file|path|url|passwordkey|tokenkey)$", re.I)
_GROUP_OF_SECRETS = re.compile(r"passwords?|tokens|credentials", re.I)

_URL_PASSWORD = re.compile(r"://[^\s/:@]*:(?P<secret>[^\s/]+)@")
_ASSIGNMENT = re.compile(
    r"""(?<![\w.-])(?P<key>[\w.-]{2,200})["']?(?:=|: +| = )(?P<secret>"[^"\n]*"|'[^'\n]*'|[^\s;,&"']+)"""
)
_YAML_LINE = re.compile(r"""\s*(?:- )?["']?(?P<key>[\w./-]+)["']?: +(?P<secret>(?!.*\{\{-? *[.$a-z(])\S.*)""")

# What helm, kustomize and their YAML library quote from input that they cannot read.
_ECHOES = (
    (r"unknown anchor '.*?' referenced", f"unknown anchor '{MASK}' referenced (quote a value that starts with *)"),
    (r"invalid map key: .*", "invalid map key (quote a value that starts with a brace)"),
    (r"(cannot (?:decode|unmarshal) !!\w+) `.*?`", rf"\1 {MASK}"),
    (r'key (?:map )?".{3,}" has no value.*?(?=\.?$)', r"a key has no value (write a comma in a value as \\,)"),
    (r"(error parsing index): strconv.*?(?=\.?$)", r"\1"),
    (r"(failed parsing --set-json data [^=\s]+=).*?(?=\.?$)", rf"\1{MASK}"),
    (r"literal sources \[.*", "a literal of a generator is not written as key=value"),
    (r"line \[[\d ]*(?:\] has invalid utf8 bytes.*|$)", "a line is not UTF-8"),
    (r"(trouble configuring builtin \w+) with config: `.*(?:stringData|Secret).*", r"\1, whose text names a Secret"),
)


def is_secret_key(path: str) -> bool:
    """Whether a key, or a dotted path of keys, is named like one that holds a secret itself."""
    *parents, name = path.split(".")
    if _NAMES_A_SECRET.search(name):
        return False
    return bool(_SECRET_NAME.search(name) or (parents and _GROUP_OF_SECRETS.fullmatch(parents[-1])))


def embedded_secrets(text: str) -> list[str]:
    """The passwords in a URL, a connection string or a config file."""
    assigned = [found for found in _ASSIGNMENT.finditer(text) if is_secret_key(found["key"])]
    return [found["secret"].strip("\"'") for found in (*_URL_PASSWORD.finditer(text), *assigned)]


def redact(text: str) -> str:
    """For a message, which may quote the input or another program."""
    for pattern, replacement in _ECHOES:
        text = re.sub(pattern, replacement, text)
    return _URL_PASSWORD.sub(_without_secret, text)


def redact_line(line: str) -> str:
    """For a line of YAML. A template's action is no secret."""
    found = _YAML_LINE.match(line)
    if found and is_secret_key(found["key"]) and len(found["secret"].strip("\"' ")) >= SHORTEST:
        return _without_secret(found)
    return line


def _without_secret(found: re.Match[str]) -> str:
    text = found.string
    return text[found.start() : found.start("secret")] + MASK + text[found.end("secret") : found.end()]
