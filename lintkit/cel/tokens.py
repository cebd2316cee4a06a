"""The words of a CEL expression."""

import re
from typing import NamedTuple

from lintkit.formats.errors import InvalidError
from lintkit.manifest.values import Json

_TOKEN = re.compile(
    r"""(?P<skip>[\t \r\n\f]+|//[^\n]*)
    |(?P<raw>[bB]?[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\r\n]*"|'[^'\r\n]*'))
    |(?P<string>[bB]?(?:\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\r\n])*"|'(?:\\.|[^\\'\r\n])*'))
    |(?P<double>[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)
    |(?P<int>(?:0x[0-9a-fA-F]+|[0-9]+)[uU]?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*)
    |(?P<mark>==|!=|<=|>=|&&|\|\||[-+*/%<>!?:.,()\[\]{}])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"(\\(?:[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|.))", re.DOTALL)
_LETTERS = dict(zip("abfnrtv\\?\"'`", "\a\b\f\n\r\t\v\\?\"'`", strict=True))
_CONSTANTS = {"true": ("bool", True), "false": ("bool", False), "null": ("null", None), "in": ("in", "in")}


class Token(NamedTuple):
    kind: str  # "name", "end", the type of a literal, or the mark itself
    value: Json
    at: int


def tokens(text: str) -> list[Token]:
    found, at = [], 0
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            problem = "a string that never ends" if text[at] in "\"'" else f"a stray {text[at]!r}"
            raise InvalidError(f"there is {problem} at character {at + 1}")
        if match.lastgroup != "skip":
            found.append(Token(*_read(match.lastgroup, match[0]), at))
        at = match.end()
    return [*found, Token("end", None, at)]


def _read(group: str | None, word: str) -> tuple[str, Json]:
    if group == "name":
        return _CONSTANTS.get(word, ("name", word))
    if group == "mark":
        return word, word
    if group == "double":
        return "double", float(word)
    if group == "int":
        digits = word.rstrip("uU")
        base = 16 if digits.startswith("0x") else 10
        number = int(digits.removeprefix("0x").lstrip("0")[:30] or "0", base)  # 30 digits are out of range already
        return "int" if digits == word else "uint", number
    quoted = word.lstrip("bBrR")
    width = 3 if len(quoted) >= 6 and quoted[:3] in ('"""', "'''") else 1
    body, as_bytes = quoted[width:-width], word[0] in "bB"
    pieces = [body] if group == "raw" else _ESCAPE.split(body)
    data = b"".join(
        _unescape(piece, as_bytes) if i % 2 else piece.encode(errors="replace") for i, piece in enumerate(pieces)
    )
    return ("bytes", data) if as_bytes else ("string", data.decode())


def _unescape(escape: str, as_bytes: bool) -> bytes:
    if escape[1:] in _LETTERS:
        return _LETTERS[escape[1:]].encode()
    if len(escape) > 2 and not (as_bytes and escape[1] in "uU"):
        code = int(escape[1:], 8) if escape[1].isdigit() else int(escape[2:], 16)
        if as_bytes:
            return bytes([code])
        if code <= 0x10FFFF:
            return chr(code).encode(errors="replace")
    raise InvalidError(f"{escape} is no escape in a CEL string; double the backslash, or write r'...'")
