"""The fast reader, for the everyday YAML on which py-yaml12 and the reference reader agree.

py-yaml12 follows YAML 1.2 and go-yaml does not, so whatever they might read differently is left to the reference
reader, as is every error. A property test holds the two to the same values.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

import yaml12

from lintkit import limits
from lintkit.manifest import scalars
from lintkit.manifest.values import Json

_ORDINARY_BYTES = bytes([10, *range(32, 127)])
_SPECIAL_CHARACTER = re.compile("[\x80-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff\ufffe\uffff]")
_SPECIAL_LINE = re.compile(r"\n(?:%|---|\.\.\.|[|>])")  # a directive, a document's end, or a bare block of text
_DEEP_LIST = re.compile(r"- (?: *- ){4}")
_DEEP_INDENT = " " * 256
# The rest of the line from a bracket, anchor, alias, tag, explicit or empty key, or number that may not be decimal.
_MARKED = re.compile(
    r"""[\[{&*!?:0] (?: (?<=[-:\s]\s.) | (?<=\n.) | (?<=\s[-+]0) )
        (?: (?<![0*]) | (?<=\*)(?=\S) | (?<=0)(?=[0-9]+\s|[ox]) ) .*""",
    re.VERBOSE,
)
# `re` finds one character several times faster than any of a set, so marks are sought in a copy where all are `[`.
_MARKS_ALIKE = bytes.maketrans(b"{&*!?:0", b"[" * 7)
_POSSIBLE_MARK = re.compile(rb"\[(?<=[\s+-].)")
_KEY = re.compile(r"\?(?:\s|$)|[&!0].*:(?:\s|$)|:(?:\s|$)|\*\S*:\s*$")
_SIMPLE_FLOW = re.compile(
    r"""[\[{](?:[][{}, ]|"(?:[^"\\]|\\.)*"(?:: )?|'[^']*'|(?![-+]?0[0-9ox]|- )[-\w./=+$()]+(?:: |(?=[]}, ])))*"""
)
_FILE_MODE = re.compile(r"ode: (0[0-7]{3})(?=\n)")  # mode and defaultMode: octal for go-yaml, decimal in YAML 1.2
_RESPELT = "#respelt"
# YAML 1.2 gives these a type too, so as strings they must have been quoted.
_TYPED_ALIKE = re.compile(r"[tT]rue|[fF]alse|null|[0-9]{1,18}(?:\.[0-9]+)?")
_NEVER_SURE = ("<<", "\n")  # py-yaml12 reads an empty block at the end as "\n"
_DOUBTFUL_WORDS = frozenset((*scalars.WORDS, *_NEVER_SURE))
_PROPERTIES, _PART = " properties:\n", "lintkit-part-"
_SMALLEST_PART, _DEEPEST_PART, _PARTS_KEPT = 2000, 40, 2048
_SHORT, _SURE_KEPT = 500, 50_000


class UnsureError(Exception):
    """The text is for the reference reader to judge."""


def read(text: str) -> Json:
    """Large values may share parts, so they must not be changed."""
    text = f"\n{text}"  # so that the first line starts like any other
    if len(text) > _SMALLEST_PART and _PROPERTIES in text and _PART not in text:
        with suppress(UnsureError):
            return _read_in_parts(text, 0, 0)
    return _read_whole(text, {}, 0)


def _read_in_parts(text: str, start: int, depth: int) -> Json:
    """CRDs repeat most of their schemas: in each version, in other CRDs, and in the next release of their chart."""
    pieces, parts, copied_to = [], dict[str, Json](), 0
    while (key := text.find(_PROPERTIES, start)) >= 0:
        line, start = text.rfind("\n", 0, key), key + len(_PROPERTIES) - 1
        if (indent := key - line) > _DEEPEST_PART or text[line + 1 : key].strip(" "):
            continue
        end = _end_of_block(indent).search(text, start)
        start = end.start() if end else len(text) - 1
        if start - line >= _SMALLEST_PART:
            parts[name := f"{_PART}{len(parts)}"] = _read_part(text[line : start + 1], indent)
            pieces += [text[copied_to:key], f" properties: {name}"]
            copied_to = start
    return _read_whole("".join([*pieces, text[copied_to:]]), parts, depth)


@cache
def _end_of_block(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?! {{{indent + 1}}}| *\n)")


@lru_cache(_PARTS_KEPT)
def _read_part(text: str, indent: int) -> Json:
    """The text starts with the line of its key. No value lies deeper than twice its indent."""
    return _read_in_parts(text, indent + len(_PROPERTIES) - 1, 2 * indent)["properties"]


def _read_whole(text: str, parts: dict[str, Json], depth: int) -> Json:
    if _is_everyday(text):
        return _read_everyday(text, parts, depth)
    # File modes are what most often keeps a manifest from being everyday.
    text, modes = _FILE_MODE.subn(lambda mode: f"ode: {int(mode[1], 8)} {_RESPELT}", text)
    if not modes or not _is_everyday(text):
        raise UnsureError
    value = _read_everyday(text, parts, depth)
    if _RESPELT in repr(value):
        raise UnsureError  # the line was part of some text, which must stay as it is
    return value


def _read_everyday(text: str, parts: dict[str, Json], depth: int) -> Json:
    try:
        if "\\/" in text:  # go-yaml has no such escape. With one that neither has in its place, py-yaml12 refuses too
            yaml12.parse_yaml(text.replace("\\/", "\\q"))
        value = yaml12.parse_yaml(text)
    except ValueError:
        raise UnsureError from None
    if isinstance(value, str):
        raise UnsureError  # a block of text at the top need not be indented in YAML 1.2
    value = _Converter(text, parts).convert(value, depth)
    if parts:
        raise UnsureError  # what looked like a key was part of some text
    return value


def _is_everyday(text: str) -> bool:
    if not text.endswith("\n") or _SPECIAL_LINE.search(text):
        return False
    if _DEEP_INDENT in text or _DEEP_LIST.search(text):
        return False  # it may be deep enough to overflow the parser's stack
    in_ascii = text.encode("ascii", "replace")  # a byte for each character
    has_control_character = in_ascii.translate(None, _ORDINARY_BYTES)
    if has_control_character or (not text.isascii() and _SPECIAL_CHARACTER.search(text)):
        return False
    return all(_is_simple_flow(mark[0]) or not _may_start_node(mark) for mark in _marks(text, in_ascii))


def _marks(text: str, in_ascii: bytes) -> Iterator[re.Match[str]]:
    """The first in each line."""
    end = 0
    for possible in _POSSIBLE_MARK.finditer(in_ascii.translate(_MARKS_ALIKE)):
        if possible.start() >= end and (mark := _MARKED.match(text, possible.start())):
            end = mark.end()
            yield mark


def _may_start_node(mark: re.Match[str]) -> bool:
    """Otherwise the mark stands in the middle of some text, such as a script, and means nothing."""
    before = mark.string[max(mark.start() - 1024, 0) : mark.start()].rstrip("+ \n")
    last_line = before.rpartition("\n")[2]
    return not before or before[-1] in ":-" or "#" in last_line or _KEY.match(mark[0]) is not None


def _is_simple_flow(line: str) -> bool:
    if line in ("{}", "[]"):
        return True
    is_closed = line.count("[") == line.count("]") and line.count("{") == line.count("}")
    return is_closed and _SIMPLE_FLOW.fullmatch(line) is not None


# The short strings met so far that are strings however they are written. Most are keys, which every document has.
_SURE: dict[Json, str] = {}


class _Converter:
    """Checks each value against go-yaml's types. Equal short strings come out as one object, which saves memory."""

    def __init__(self, text: str, parts: dict[str, Json]) -> None:
        """Each of the `parts` is taken out, and put in the place of its name."""
        self.text, self.parts = text, parts
        self.quoted: set[str] = set()
        if len(_SURE) > _SURE_KEPT:
            _SURE.clear()

    def convert(self, value: Json, depth: int) -> Json:
        kind, sure = type(value), _SURE.get
        if depth >= limits.NESTING:
            raise UnsureError
        if kind is dict:
            result = {}
            for key, item in value.items():
                if type(item) is str:
                    result[sure(key) or self.string(key)] = sure(item) or self.string(item)
                else:
                    result[sure(key) or self.string(key)] = self.convert(item, depth + 1)
            return result
        if kind is list:
            return [self.convert(item, depth + 1) for item in value]
        if kind is int or kind is bool or value is None:
            return value
        if kind is float and abs(value) < 2**53:
            return scalars.through_json(value)
        return (kind is str and sure(value)) or self.string(value)

    def string(self, value: Json) -> Json:
        if type(value) is not str:
            raise UnsureError
        if value.startswith(_PART):
            return self.parts.pop(value, value)
        if value and (value in _DOUBTFUL_WORDS or value[0] in scalars.NUMBER_STARTS):
            if value not in self.quoted and self.may_differ(value):
                raise UnsureError
            self.quoted.add(value)
        elif len(value) <= _SHORT:
            _SURE[value] = value
        return value

    def may_differ(self, value: str) -> bool:
        """Whether go-yaml might read something else, as it does for `yes` or `1_000`."""
        if value in _NEVER_SURE:
            return True
        return type(scalars.resolve(value)) is not str and self.may_be_unquoted(value)

    def may_be_unquoted(self, value: str) -> bool:
        if _TYPED_ALIKE.fullmatch(value):
            return False
        word = re.escape(value)
        return re.search(rf"{word}(?<=[\s\[{{,:]{word})(?: *[\n\]}},:]| +#)", self.text) is not None
