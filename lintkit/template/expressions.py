"""The pipelines of Go's template language. `a | f b` is read as the call `f b a`."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?P<space>\s*)(?:
        (?P<string>"(?:\\.|[^"\\])*"|`[^`]*`|'(?:\\.|[^'\\])*')
      | (?P<number>[-+]?\.?\d[\w.]*(?:(?<=[eE])[-+]\d+)?)
      | (?P<field>\$\w*(?:\.\w+)*|(?:\.\w+)+|\.)
      | (?P<word>\w+)
      | (?P<mark>:=|\S))""",
    re.X | re.S,
)
_DECLARATION = re.compile(r"(\$\w*)\s*(?:,\s*(\$\w*)\s*)?(:?=)")
_CONSTANTS = {"true": True, "false": False, "nil": None}
_DEEPEST = 100


class TemplateSyntaxError(ValueError):
    """The text is no Go template."""


class Literal(NamedTuple):
    value: str | int | float | bool | None


class Field(NamedTuple):
    """`.a.b`, `$x.a` or `(f x).a`: `base` is ".", a variable such as "$" or "$x", or an expression."""

    base: "str | Expression"
    names: tuple[str, ...]


class Call(NamedTuple):
    """`function` is a name, or a field for a method such as `.Files.Get`."""

    function: "str | Field"
    arguments: "tuple[Expression, ...]"


Expression = Literal | Field | Call


class Pipeline(NamedTuple):
    variables: tuple[str, ...]
    declares: bool  # `:=` rather than `=`
    value: Expression


class _Token(NamedTuple):
    kind: str
    text: str
    is_attached: bool  # no space stands before it


@lru_cache(maxsize=8192)  # charts repeat the same actions again and again
def parse_pipeline(code: str) -> Pipeline:
    declared = _DECLARATION.match(code)
    found = _TOKEN.finditer(code, declared.end() if declared else 0)
    tokens = [_Token(m.lastgroup or "", m[m.lastgroup or 0], not m["space"]) for m in found][::-1]
    value = _pipeline(tokens, 0)
    if tokens:
        raise TemplateSyntaxError(f"unexpected `{tokens[-1].text}`")
    if not declared:
        return Pipeline((), False, value)
    return Pipeline(tuple(filter(None, declared.group(1, 2))), declared[3] == ":=", value)


def parts(expression: Expression) -> Iterator[Expression]:
    """The expression and everything in it."""
    yield expression
    if isinstance(expression, Call):
        for part in (expression.function, *expression.arguments):
            if not isinstance(part, str):
                yield from parts(part)
    elif isinstance(expression, Field) and not isinstance(expression.base, str):
        yield from parts(expression.base)


def _pipeline(tokens: list[_Token], depth: int) -> Expression:
    """`tokens` is a stack: the next one is the last."""
    if depth > _DEEPEST:
        raise TemplateSyntaxError("parentheses are nested too deeply")
    if len(tokens) > 1 and tokens[-2].text in (":=", "="):
        del tokens[-2:]  # a declaration in parentheses has the value that it assigns
    value = _command(tokens, (), depth)
    while tokens and tokens[-1].text == "|":
        tokens.pop()
        if tokens and tokens[-1].text != ")":
            value = _command(tokens, (value,), depth)
    return value


def _command(tokens: list[_Token], piped: tuple[Expression, ...], depth: int) -> Expression:
    operands = []
    while tokens and tokens[-1].text not in ("|", ")"):
        operands.append(_operand(tokens, depth))
    if not operands:
        raise TemplateSyntaxError("a value is missing")
    first, arguments = operands[0], (*operands[1:], *piped)
    if not arguments:
        return first
    if isinstance(first, Call) and not first.arguments:
        return Call(first.function, arguments)
    # Go parses arguments to what is no function, and fails only if it comes to run them.
    return Call(first if isinstance(first, Field) else Field(first, ()), arguments)


def _operand(tokens: list[_Token], depth: int) -> Expression:
    kind, text, _ = tokens.pop()
    if kind == "string":
        return Literal(_unquoted(text))
    if kind == "number":
        return Literal(_number(text))
    if kind == "field":
        base, *names = text.split(".")
        return Field(base or ".", tuple(filter(None, names)))
    value: Expression
    if kind == "word":
        value = Literal(_CONSTANTS[text]) if text in _CONSTANTS else Call(text, ())
    elif text == "(":
        value = _pipeline(tokens, depth + 1)
        if not tokens:
            raise TemplateSyntaxError("a parenthesis is not closed")
        tokens.pop()
    else:
        raise TemplateSyntaxError(f"unexpected `{text}`")
    if tokens and tokens[-1].is_attached and tokens[-1].kind == "field" and tokens[-1].text.startswith("."):
        return Field(value, tuple(tokens.pop().text.split(".")[1:]))
    return value


def _unquoted(text: str) -> str:
    if text[0] != '"' or "\\" not in text:
        return text[1:-1]
    try:
        return str(json.loads(text, strict=False))
    except ValueError:  # one of the escapes that Go has and JSON lacks
        return text[1:-1]


def _number(text: str) -> int | float:
    try:
        return int(text, 8 if re.fullmatch(r"[-+]?0\d+", text) else 0)
    except ValueError:
        try:
            return float.fromhex(text) if "x" in text else float(text)
        except ValueError:
            raise TemplateSyntaxError(f"`{text}` is no number") from None
