"""Just enough of Go's template syntax to change a call in place. No rewrite moves a line."""

import re
from collections.abc import Iterator
from functools import lru_cache

_STRING = r""""(?:\\.|[^"\\])*"|`[^`]*`|'(?:\\.|[^'\\])*'"""
_ACTION = re.compile(rf"""\{{\{{(?:(?:-\s)?/\*.*?\*/(?:\s-)?|(?:{_STRING}|[^"`'}}]|\}}(?!\}}))*)\}}\}}""", re.S)
_TOKEN = re.compile(rf"{_STRING}|(?:\s-)?\}}\}}|[\w.$]+|.", re.S)
_FIRST_WORD = re.compile(r"\{\{-?\s*(/\*|\w*)")


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The text cut into plain parts and actions; the flag is true for an action."""
    position = 0
    while (start := text.find("{{", position)) >= 0 and (action := _ACTION.match(text, start)):
        yield text[position:start], False
        yield action[0], True
        position = action.end()
    yield text[position:], False


def first_word(action: str) -> str:
    """`if`, `end`, `include`..., `/*` for a comment, or nothing."""
    found = _FIRST_WORD.match(action)
    return found[1] if found else ""


def calls(text: str, function: str) -> bool:
    return rewrite_calls(text, function, "") != text


def rewrite_calls(text: str, function: str, replacement: str, after: str = "") -> str:
    """Turn each `function ARGS` into `replacement ARGS after`."""
    if function not in text:
        return text
    return _rewritten(text, function, replacement, after)


@lru_cache(maxsize=256)  # for each render of a chart, and each copy of a library chart in it
def _rewritten(text: str, function: str, replacement: str, after: str) -> str:
    return "".join(
        _rewrite_action(piece, function, replacement, after)
        if is_action and function in piece and first_word(piece) != "/*"
        else piece
        for piece, is_action in pieces(text)
    )


def _rewrite_action(action: str, function: str, replacement: str, after: str) -> str:
    output: list[str] = []
    open_calls: list[int] = []  # the depth of parentheses at which each unfinished call stands
    depth = 0
    for token in _TOKEN.findall(action):
        if open_calls and open_calls[-1] == depth and (token in ("|", ")") or token.endswith("}}")):
            open_calls.pop()
            output.append(after)
        depth += (token == "(") - (token == ")")
        if token == function:
            open_calls.append(depth)
        output.append(replacement if token == function else token)
    return "".join(output)
