"""Go's regular expressions, through RE2, which reads the same syntax but for the few points handled here."""

import re
from functools import lru_cache
from itertools import islice
from typing import Any

import re2

from lintkit.formats.errors import UndecidedError
from lintkit.formats.schemas import fact, has

_TOO_LARGE = "pattern too large"
_MEMORY = 8 * 1024 * 1024
_SYNTAX_MEMORY = 16 * 1024  # too little for a large program, so that only the syntax is paid for
_MOST_STEPS = 100_000_000  # instructions times characters, the worst case of a match
_SPECIAL = re.compile(r"\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]|\(\?P?<[^>]*>", re.DOTALL)
_CLASS = re.compile(r"(\\[pP]\{\^?)([\w -]+)\}|\\.", re.DOTALL)


def _with_plain_classes(pattern: str, exact: bool) -> str:
    """Without `exact`, any class stands in for one that RE2 lacks."""

    def rename(found: re.Match[str]) -> str:
        name = re.sub("[ _-]", "", found[2] or "").lower()
        if name in fact("unicode_classes_beyond_re2"):
            return found[0] if exact else f"{found[1]}L}}"
        if not name or not isinstance(_compile(f"\\p{{{found[2]}}}", _MEMORY), str):
            return found[0]
        return f"{found[1]}{fact('unicode_aliases').get(name, name.title())}}}"

    return _CLASS.sub(rename, pattern) if "p{" in pattern.lower() else pattern


def _compile(pattern: str, memory: int) -> Any:
    """The program, or why there is none."""
    options = re2.Options()
    options.log_errors = False
    options.never_capture = True
    options.max_mem = memory
    try:
        return re2.compile(pattern.encode(errors="replace"), options)
    except re2.error as error:
        reason = error.args[0]
        return reason.decode(errors="replace") if isinstance(reason, bytes) else str(reason)


@lru_cache(4096)
def pattern_fault(pattern: str, minor: int) -> str:
    """What the server would refuse in it, if anything."""
    result = _compile(_with_plain_classes(pattern, False) if has("unicode_aliases", minor) else pattern, _SYNTAX_MEMORY)
    if isinstance(result, str) and not result.startswith(_TOO_LARGE):
        return f"a syntax error ({result[:80]})"
    if "\\C" not in pattern and "<" not in pattern:
        return ""
    for piece in _SPECIAL.findall(pattern):
        if piece == "\\C":
            return "the escape \\C, which Go lacks"
        if piece.startswith("(?<") and not has("short_group_names", minor):
            return f"the group {piece}, which this server needs as (?P<name>"
        if piece.startswith("(?") and not piece.isascii():
            return f"the group {piece}, whose name is not ASCII"
    return ""


@lru_cache(512)
def _program(pattern: str) -> Any:
    return _compile(_with_plain_classes(pattern, True), _MEMORY)


def _for(pattern: str, steps: int) -> Any:
    program = _program(pattern)
    if isinstance(program, str):
        if program.startswith(_TOO_LARGE) or "\\p{" in program.lower():
            raise UndecidedError("the pattern is beyond what RE2 compiles")
        raise ValueError(f"the pattern has a syntax error ({program[:80]})")
    if program.programsize * steps > _MOST_STEPS:
        raise UndecidedError("the pattern is too costly on so long a text")
    return program


def matches(pattern: str, text: str) -> bool:
    """Raises ValueError for a pattern that is none, and UndecidedError for one that costs too much."""
    return _for(pattern, len(text)).search(text.encode(errors="replace")) is not None


def find_all(pattern: str, text: str, limit: int) -> list[str]:
    # Each match may have to read on to the end of the text.
    searches = _for(pattern, len(text) * max(1, len(text) // 200 if limit != 1 else 1)).finditer(text.encode())
    found, end = [], -1
    for match in islice(searches, 2 * min(limit, len(text) + 1) if limit >= 0 else None):
        if match.end() > end:  # Go passes over an empty match right after another
            found.append(match.group().decode(errors="replace"))
        end = match.end()
    return found[:limit] if limit >= 0 else found
