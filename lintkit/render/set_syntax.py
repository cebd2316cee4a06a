"""The text of `--set` and its relatives, read as Helm reads it."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from lintkit.manifest.values import FieldPath, Json

_WHOLE_NUMBER = re.compile(r"0|(?:[-+][0-9]|[1-9])[0-9]{0,18}")
_WORDS = {"true": True, "false": False, "null": None}
_HIGHEST_INDEX = 65536
_DEEPEST_KEY = 30


class Assignment(NamedTuple):
    path: FieldPath
    value: Json
    text: str  # as it was written, without the comma that follows it


def assignments(flag: str, text: str) -> list[Assignment]:
    """Raises ValueError for text that Helm refuses."""
    return list(_SetReader(flag, text).assignments())


def assign(node: Json, path: FieldPath, value: Json) -> Json:
    """A copy of `node` with the value at `path`. A list that is too short is filled with nulls."""
    if not path:
        return value
    step = path[0]
    if isinstance(step, int):
        items = list(node) if isinstance(node, list) else []
        items += [None] * (step + 1 - len(items))
        items[step] = assign(items[step], path[1:], value)
        return items
    entries = node if isinstance(node, dict) else {}
    return {**entries, step: assign(entries.get(step), path[1:], value)}


class _SetReader:
    def __init__(self, flag: str, text: str) -> None:
        self.flag, self.text, self.at = flag, text, 0
        self.is_literal = flag == "--set-literal"

    def assignments(self) -> Iterator[Assignment]:
        while self.at < len(self.text):
            start = self.at
            path = self._key()
            value = self._value()
            if "" not in path:  # Helm drops a value whose key is empty
                yield Assignment(path, value, self.text[start : self.at])
            self._skip(",")

    def _key(self) -> FieldPath:
        path: list[str | int] = []
        while len(path) <= _DEEPEST_KEY:
            path.append(self._until("=[." if self.is_literal else "=[.,"))
            while self._skip("["):
                path.append(self._index())
            if self._skip("="):
                return tuple(path)
            if not self._skip("."):
                raise ValueError("a key has no value")
        raise ValueError("a key is nested too deeply")

    def _index(self) -> int:
        index = int(self._until("]"))
        if not self._skip("]") or not 0 <= index <= _HIGHEST_INDEX:
            raise ValueError("a list index is out of range")
        return index

    def _value(self) -> Json:
        if self.is_literal:
            return self._until("")
        if self.flag == "--set-json":
            return self._json()
        if not self._skip("{"):
            return self._typed(self._until(","))
        items = [self._typed(self._until(",}"))]
        while self._skip(","):
            items.append(self._typed(self._until(",}")))
        if not self._skip("}"):
            raise ValueError("a list does not end")
        return items

    def _json(self) -> Json:
        self._skip_space()
        if self.text[self.at : self.at + 1] in ("", ","):
            return None
        value, self.at = json.JSONDecoder().raw_decode(self.text, self.at)
        self._skip_space()
        return value

    def _typed(self, text: str) -> Json:
        if self.flag != "--set":
            return text
        if _WHOLE_NUMBER.fullmatch(text) and -(2**63) <= int(text) < 2**63:
            return int(text)
        return _WORDS.get(text.lower(), text)

    def _until(self, stops: str) -> str:
        """The text before the next of these characters. A backslash takes the next character as it is."""
        characters = []
        while self.at < len(self.text) and self.text[self.at] not in stops:
            if not self.is_literal:
                self._skip("\\")
            characters.append(self.text[self.at : self.at + 1])
            self.at += 1
        return "".join(characters)

    def _skip(self, character: str) -> bool:
        found = self.text.startswith(character, self.at)
        self.at += found
        return found

    def _skip_space(self) -> None:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
