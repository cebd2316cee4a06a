"""Cuts a template into text and actions, and an action into tokens. That is enough to change a call in place."""

import re
from collections.abc import Iterator
from functools import lru_cache

_STRING = r""""[^"\\]*(?:\\.[^"\\]*)*"|`[^`]*`|'[^'\\]*(?:\\.[^'\\]*)*'"""
_CODE = rf"""[^"`'}}]*(?:(?:{_STRING}|\}}(?!\}}))[^"`'}}]*)*"""
_ACTION = re.compile(rf"\{{\{{(?:(?:-\s)?/\*.*?\*/(?:\s-)?|{_CODE})\}}\}}", re.S)
_NUMBER = r"[-+]?\.?\d[\w.]*(?:(?<=[eE])[-+]\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}|\w+|[.$][\w.]*|{_STRING}|\)(?:\.\w+)*|:=|(?:\s-)?\}}\}}|\S", re.S)
_FIRST_WORD = re.compile(r"\{\{-?\s*(/\*|\w*)")
SPACE = " \t\r\n"  # what `{{-` and `-}}` remove
OPENERS = frozenset({"if", "range", "with", "define", "block"})  # each has an `end`


def split(text: str) -> list[str]:
    """Text and actions in turn, with text at both ends. From an action that is never closed on, all is text."""
    parts: list[str] = []
    position = 0
    while (start := text.find("{{", position)) >= 0 and (action := _ACTION.match(text, start)):
        parts += text[position:start], action[0]
        position = action.end()
    return [*parts, text[position:]]


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The same, each with whether it is an action."""
    return ((piece, index % 2 == 1) for index, piece in enumerate(split(text)))


@lru_cache(maxsize=8192)  # charts repeat the same actions again and again
def first_word(action: str) -> str:
    """`if`, `end`, `include`..., `/*` for a comment, or nothing."""
    found = _FIRST_WORD.match(action)
    return found[1] if found else ""


def trims_before(action: str) -> bool:
    return action[2] == "-" and action[3] in SPACE


def trims_after(action: str) -> bool:
    return action[-3] == "-" and action[-4] in SPACE


def tokens(action: str) -> list[str]:
    """Without the braces. A closing parenthesis has with it the fields that follow: `).a.b`."""
    return _TOKEN.findall(action, 3 if trims_before(action) else 2)[:-1]


def calls(text: str, function: str) -> bool:
    return rewrite_calls(text, function, "") != text


def rewrite_calls(text: str, function: str, replacement: str, after: str = "") -> str:
    """Turn each `function ARGS` into `replacement ARGS after`. No line moves."""
    if function not in text:
        return text
    return _rewritten(text, function, replacement, after)


@lru_cache(maxsize=256)  # for each render of a chart, and each copy of a library chart in it
def _rewritten(text: str, function: str, replacement: str, after: str) -> str:
    parts = split(text)
    parts[1::2] = (
        _rewrite_action(action, function, replacement, after)
        if function in action and first_word(action) != "/*"
        else action
        for action in parts[1::2]
    )
    return "".join(parts)


def _rewrite_action(action: str, function: str, replacement: str, after: str) -> str:
    is_calling = [False]  # for the action and for each open parenthesis

    def rewrite(found: re.Match[str]) -> str:
        token, ending = found[0], ""
        if token == function:
            is_calling[-1] = True
            return replacement
        if is_calling[-1] and (token[0] in "|)" or token.endswith("}}")):
            is_calling[-1], ending = False, after
        if token == "(":
            is_calling.append(False)
        elif token[0] == ")" and len(is_calling) > 1:
            is_calling.pop()
        return ending + token

    return _TOKEN.sub(rewrite, action)
