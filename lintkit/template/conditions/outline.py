"""Follows the YAML keys in a template's text, to tell in which field an action's output lands."""

import re
from typing import NamedTuple

# Steps of a landing that are no key: in a block scalar, in a longer string or a list's item, under a computed key.
TEXT, PART, ANY_KEY = "<text>", "<part>", "<any>"

_ACTION = "\0"
_LINE = re.compile(r"""( *(?:- +)*)(?:["']?([\w./\0-]+)["']?:(?:\s+|$))?(.*)""", re.S)


class _OpenKey(NamedTuple):
    indent: int
    steps: tuple[str, ...]


class Outline:
    def __init__(self) -> None:
        self._open: list[_OpenKey] = []  # the keys that have no value on their own line
        self._line = ""
        self._dash = -1  # the column at which the current item of a list starts
        self._is_bare = False  # nothing has followed the last open key

    def add_text(self, text: str) -> None:
        first, *others = text.split("\n")
        self._line += first
        for line in others:
            self._end_line()
            self._line = line

    def add_output(self, indent: int | None, starts_line: bool) -> tuple[str, ...]:
        """The landing of an action whose output is indented so."""
        if starts_line:
            self._end_line()
        lead, key, rest = self._parts()
        self._line += "" if starts_line else _ACTION
        if key:
            return (*self._above(len(lead)), _step(key), *([PART] if rest.strip("\"' ") else []))
        if self._is_bare and not rest:
            landing = self._above(self._open[-1].indent + 1)
        else:
            column = len(lead) + (indent or 0)
            is_in_item = "-" not in lead and 0 <= self._dash < column and not self._has_key_between(self._dash, column)
            landing = (*self._above(column), *([PART] if is_in_item else []))
        self._is_bare = False
        return (*landing, PART) if rest.strip("\"' ") else landing

    def _parts(self) -> tuple[str, str, str]:
        found = _LINE.fullmatch(self._line)
        return (found[1], found[2] or "", found[3]) if found else ("", "", "")

    def _above(self, indent: int) -> tuple[str, ...]:
        return tuple(step for key in self._open if key.indent < indent for step in key.steps)

    def _has_key_between(self, start: int, end: int) -> bool:
        return any(start < key.indent < end for key in self._open)

    def _end_line(self) -> None:
        lead, key, rest = self._parts()
        self._line = ""
        if "-" in lead or (key and len(lead) <= self._dash):
            self._dash = lead.find("-")
        if key:
            self._open = [above for above in self._open if above.indent < len(lead)]
            self._is_bare = not rest.strip() or rest[0] in "|>"
            if self._is_bare:
                self._open.append(_OpenKey(len(lead), (_step(key), TEXT) if rest.strip() else (_step(key),)))
        elif rest.strip() and not rest.startswith("#"):
            self._is_bare = False


def _step(key: str) -> str:
    return ANY_KEY if _ACTION in key else key
