"""Flux's `${NAME}` expressions. They look like the shell's, and the conformance suite holds them to `flux envsubst`."""

import glob
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from lintkit.manifest import placeholders

_START = re.compile(r"\$\$|\$\{")
_HEAD = re.compile(r"#(\w+)|(\w+)(:[-=?+]|[=:]|##?|%%?|[,^]{1,2}|/[/#%]?|)")
_DEFAULTS = (":-", ":=", ":?", ":+", "=")
_DEEPEST = 20

# An argument is another expression, or text up to a character that depends on its place. Only `/` knows escapes.
_ESCAPE = re.compile(r"\$(\$)|\\([/\\])")
_TEXT = re.compile(r"(?:(?!\$\{)[^}])+")
_OFFSET = re.compile(r"(?:(?!\$\{)[^:}])+")
_SOUGHT = re.compile(r"(?:\$\$|\\[/\\]|(?!\$\{)[^/])+")
_REPLACEMENT = re.compile(r"(?:\$\$|\\[/\\]|(?!\$\{)[^}])+")
_COLONS, _SLASHES, _END = re.compile(":+"), re.compile("/+"), re.compile("}")

_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")
_GLOB_PART = re.compile(r"\\.|\[(?:\^|(?!\^))(?:(?:\\.|[^]\\-])(?:-(?:\\.|[^]\\-]))?)+\]|[^[\\]", re.S)
_CASES: dict[str, Callable[[str], str]] = {
    "^": lambda value: value[:1].upper() + value[1:],
    "^^": str.upper,
    ",": lambda value: value[:1].lower() + value[1:],
    ",,": str.lower,
}

# A variable's value, given its name and whether the expression has a default.
Lookup = Callable[[str, bool], str]


class BadSubstitutionError(Exception):
    """Holds the text that is no expression."""


def substitute(text: str, lookup: Lookup) -> str:
    return _Expander(text, lookup).whole()


class _Expander:
    def __init__(self, text: str, lookup: Lookup) -> None:
        self._text, self._lookup, self._at = text, lookup, 0

    def whole(self) -> str:
        parts = []
        while start := _START.search(self._text, self._at):
            parts.append(self._text[self._at : start.start()])
            self._at = start.end()
            try:
                parts.append("$" if start[0] == "$$" else self._expression(0))
            except ValueError:
                line = self._text[start.start() : start.start() + 40].partition("\n")[0]
                raise BadSubstitutionError("".join(line.partition("}")[:2])) from None
        return "".join([*parts, self._text[self._at :]])

    def _expression(self, depth: int) -> str:
        measured, name, operator = self._take(_HEAD).groups("")
        arguments = self._arguments(operator, depth)
        self._take(_END)
        value = self._lookup(measured or name, operator in _DEFAULTS)
        if placeholders.is_in(value):
            return value
        return str(len(value.encode(errors="replace"))) if measured else _changed(value, operator, arguments)

    def _arguments(self, operator: str, depth: int) -> list[str]:
        arguments = []
        if operator in _DEFAULTS:
            while not self._is_at("}"):
                arguments.append(self._argument(_TEXT, depth))
        elif operator == ":":
            arguments.append(self._argument(_OFFSET, depth))
            if not self._is_at("}"):
                self._take(_COLONS)
                arguments.append(self._argument(_TEXT, depth))
        elif operator.startswith("/"):
            arguments.append(self._argument(_SOUGHT, depth))
            self._take(_SLASHES)
            if not self._is_at("}"):
                arguments.append(self._argument(_REPLACEMENT, depth))
        elif operator.startswith(("#", "%")):
            arguments.append(self._argument(_TEXT, depth))
        return arguments

    def _argument(self, pattern: re.Pattern[str], depth: int) -> str:
        if self._is_at("${") and depth < _DEEPEST:
            self._at += 2
            return self._expression(depth + 1)
        text = self._take(pattern)[0]
        return _ESCAPE.sub(r"\1\2", text) if pattern in (_SOUGHT, _REPLACEMENT) else text

    def _is_at(self, text: str) -> bool:
        return self._text.startswith(text, self._at)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := pattern.match(self._text, self._at)):
            raise ValueError(pattern)
        self._at = found.end()
        return found


def _changed(value: str, operator: str, arguments: list[str]) -> str:
    if operator in _DEFAULTS:
        return value or "".join(arguments)
    if operator == ":":
        return _sliced(value, arguments)
    if operator.startswith("/"):
        return _replaced(value, operator, *arguments)
    if operator.startswith("#"):
        return _trimmed(value, arguments[0], longest=operator == "##")
    if operator.startswith("%"):  # Flux reverses the pattern too, so brackets do not work here
        return _trimmed(value[::-1], arguments[0][::-1], longest=operator == "%%")[::-1]
    return _CASES.get(operator, str)(value)


def _sliced(value: str, arguments: list[str]) -> str:
    if not all(map(_NUMBER.fullmatch, arguments)):
        return value
    rest, length = value.encode(errors="replace")[int(arguments[0]) :], [int(text) for text in arguments[1:]]
    if length and length[0] < 0:
        raise ValueError(length)  # Flux crashes
    return rest[: length[0] if length else None].decode(errors="replace")


def _replaced(value: str, operator: str, old: str, new: str | None = None) -> str:
    if operator == "/#":
        return new + value.removeprefix(old) if new is not None and value.startswith(old) else value
    if operator == "/%":
        return value.removesuffix(old) + new if new is not None and value.endswith(old) else value
    return value.replace(old, new or "", -1 if operator == "//" else 1)


def _trimmed(value: str, pattern: str, longest: bool) -> str:
    """Without the start that matches a glob of Go's. A malformed one matches nothing."""
    parts = _GLOB_PART.findall(pattern)
    if "".join(parts) != pattern:
        return value
    translated = "".join(glob.escape(p[1]) if p[0] == "\\" else re.sub(r"^\[\^", "[!", p) for p in parts)
    sizes = range(1, len(value) + 1)
    matching = (size for size in (reversed(sizes) if longest else sizes) if fnmatchcase(value[:size], translated))
    return value[next(matching, 0) :]
