"""Flux's post-build variables: `${NAME}`, with the shell's forms for defaults, case, slices and replacement."""

import re
from collections.abc import Callable, Mapping
from fnmatch import fnmatchcase

from lintkit.manifest import placeholders

_START = re.compile(r"\$\$|\$\{")
_BRACE = re.compile(r"\$\{|\}")
_EXPRESSION = re.compile(r"(#?)(\w+)(:[-=?+]|[=:]|##?|%%?|\^\^?|,,?|/[/#%]?|)(.*)", re.S)
_SLICE = re.compile(r" *(-?\d{1,9})(?:: *(\d{1,9}))?")
_DEEPEST = 20
_CASES: dict[str, Callable[[str], str]] = {
    "^": lambda value: value[:1].upper() + value[1:],
    "^^": str.upper,
    ",": lambda value: value[:1].lower() + value[1:],
    ",,": str.lower,
}


class BadSubstitutionError(Exception):
    """Holds the text that is no expression."""


class Substitution:
    """If not `is_complete`, a variable that is not given may be in a ConfigMap or Secret that is not in sight."""

    def __init__(self, variables: Mapping[str, str], is_complete: bool) -> None:
        self._variables, self._is_complete = variables, is_complete
        self.unset: list[str] = []

    def apply(self, text: str, depth: int = 0) -> str:
        parts, done = [], 0
        while start := _START.search(text, done):
            parts.append(text[done : start.start()])
            if start[0] == "$$":
                parts.append("$")
                done = start.end()
            else:
                done = _end_of_expression(text, start.start())
                parts.append(self._value(text[start.end() : done - 1], depth))
        return "".join([*parts, text[done:]])

    def _value(self, expression: str, depth: int) -> str:
        found = _EXPRESSION.fullmatch(expression)
        if not found or (found[4] and not found[3]) or depth > _DEEPEST:
            raise BadSubstitutionError(f"${{{expression[:40]}}}")
        length, name, operator, argument = found.groups()
        if operator in (":-", ":=", "=", ":?", ":+"):
            return self._variables.get(name) or self.apply(argument, depth + 1)
        value = self._lookup(name)
        if placeholders.is_in(value):
            return value
        return str(len(value)) if length else _changed(value, operator, self.apply(argument, depth + 1))

    def _lookup(self, name: str) -> str:
        value = self._variables.get(name, "" if self._is_complete else placeholders.TEXT)
        if name not in self._variables and self._is_complete:
            self.unset.append(name)
        # Each variable has a placeholder of its own, or two objects that are named by them would be one.
        return f"{value}-{name.lower().replace('_', '')}" if value == placeholders.TEXT else value


def _end_of_expression(text: str, start: int) -> int:
    depth = 0
    for brace in _BRACE.finditer(text, start):
        depth += -1 if brace[0] == "}" else 1
        if depth == 0:
            return brace.end()
    raise BadSubstitutionError(text[start : start + 40].partition("\n")[0])


def _changed(value: str, operator: str, argument: str) -> str:
    if operator in _CASES:
        return _CASES[operator](value)
    if operator == ":":
        found = _SLICE.fullmatch(argument)
        return value[int(found[1]) :][: int(found[2]) if found[2] else None] if found else value
    if operator.startswith("/"):
        return _replaced(value, operator, *argument.partition("/")[::2])
    return _trimmed(value, operator, argument) if operator else value


def _replaced(value: str, operator: str, old: str, new: str) -> str:
    if operator == "/#":
        return new + value.removeprefix(old) if value.startswith(old) else value
    if operator == "/%":
        return value.removesuffix(old) + new if value.endswith(old) else value
    return value.replace(old, new, -1 if operator == "//" else 1)


def _trimmed(value: str, operator: str, pattern: str) -> str:
    """`#` cuts from the start and `%` from the end: the shortest match, or doubled the longest."""
    sizes = range(len(value) + 1)
    for size in reversed(sizes) if len(operator) == 2 else sizes:
        cut = size if operator[0] == "#" else len(value) - size
        gone, kept = (value[:cut], value[cut:]) if operator[0] == "#" else (value[cut:], value[:cut])
        if fnmatchcase(gone, pattern):
            return kept
    return value
