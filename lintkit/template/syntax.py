"""Go's template language as a tree. `a | f b` is read as the call `f b a`."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from lintkit.template import lexer

_CONSTANTS = {"true": True, "false": False, "nil": None}
_KEYWORDS = lexer.OPENERS | {"else", "end", "break", "continue"}
_VALUES_PATH = re.compile(r"\.Values((?:\.\w+)*)")
_DEEPEST = 100


class Literal(NamedTuple):
    value: str | int | float | bool | None


class FieldAccess(NamedTuple):
    """`.a.b`, `$x.a` or `(f x).a`: `base` is ".", a variable such as "$" or "$x", or an expression."""

    base: "str | Expression"
    names: tuple[str, ...]


class Call(NamedTuple):
    """`function` is a name, or a field for a method such as `.Files.Get`. `template` counts as a function."""

    function: "str | FieldAccess"
    arguments: "tuple[Expression, ...]"


Expression = Literal | FieldAccess | Call


class Text(NamedTuple):
    """What is printed as it stands, less the white space that `{{-` and `-}}` remove."""

    text: str
    line: int


class Printout(NamedTuple):
    value: Expression
    line: int


class VariableAssignment(NamedTuple):
    variable: str
    value: Expression
    declares: bool  # `:=` rather than `=`
    line: int


class Body(NamedTuple):
    line: int
    start: int  # the offset in the file at which an action can be put in without changing the output
    nodes: "list[TemplateNode]"


class ControlBlock(NamedTuple):
    """`if`, `with` or `range`. An `else if` is a block of its own, alone in `otherwise`."""

    keyword: str
    variables: tuple[str, ...]
    value: Expression
    line: int
    body: Body
    otherwise: Body | None


TemplateNode = Text | Printout | VariableAssignment | ControlBlock


def walk(nodes: Sequence[TemplateNode]) -> Iterator[TemplateNode]:
    """Every node, in the order of the text."""
    for node in nodes:
        yield node
        if isinstance(node, ControlBlock):
            yield from walk(node.body.nodes)
            yield from walk(node.otherwise.nodes if node.otherwise else ())


def parts(expression: Expression) -> Iterator[Expression]:
    """The expression and everything in it."""
    yield expression
    if isinstance(expression, Call):
        for part in (expression.function, *expression.arguments):
            if not isinstance(part, str):
                yield from parts(part)
    elif isinstance(expression, FieldAccess) and not isinstance(expression.base, str):
        yield from parts(expression.base)


class Template:
    """A file or a string. Its body and each of its named templates are parsed when they are first asked for.

    Text that is no template by itself may be a part of one, so it is taken to print every value that it mentions.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._parts = lexer.split(text)
        self._offsets = [0, *accumulate(map(len, self._parts))]
        self._lines = [*accumulate((part.count("\n") for part in self._parts), initial=1)]
        self._bodies: dict[str, Body] = {}

    @cached_property
    def body(self) -> Body:
        return self._parsed(0, len(self._parts))

    @cached_property
    def defines(self) -> dict[str, int]:
        """The names that it defines, each with the index of the action that does."""
        actions = ((index, self._parts[index]) for index in range(1, len(self._parts), 2))
        named = ((i, lexer.tokens(action)) for i, action in actions if lexer.first_word(action) in ("define", "block"))
        return {_unquoted(tokens[1]): index for index, tokens in named if len(tokens) > 1}

    def define(self, name: str) -> Body | None:
        if name in self.defines and name not in self._bodies:
            self._bodies[name] = self._parsed(self.defines[name] + 1, self._end_of(self.defines[name]))
        return self._bodies.get(name)

    def _parsed(self, first: int, end: int) -> Body:
        try:
            body, stop = self._body(first, 0)
            if stop == end:
                return body
        except ValueError:
            pass
        found = _VALUES_PATH.findall(self._text, self._offsets[first], self._offsets[end])
        line, paths = self._lines[first], (("Values", *path.split(".")[1:]) for path in found)
        return Body(line, self._offsets[first], [Printout(FieldAccess("$", path), line) for path in paths])

    def _end_of(self, opener: int) -> int:
        depth = 0
        for index in range(opener, len(self._parts), 2):
            word = lexer.first_word(self._parts[index])
            if not (depth := depth + (word in lexer.OPENERS) - (word == "end")):
                return index
        return len(self._parts)

    def _body(self, index: int, depth: int) -> tuple[Body, int]:
        """From the text at `index` up to an `else`, an `end` or the end of the file, whose index is returned too."""
        parts, lines = self._parts, self._lines
        nodes: list[TemplateNode] = []
        body = Body(lines[max(index - 1, 0)], self._offsets[index] + self._trimmed(index), nodes)
        while index < len(parts):
            skipped, is_last = self._trimmed(index), index + 1 == len(parts)
            text = parts[index][skipped:]
            if text := text.rstrip(lexer.SPACE) if not is_last and lexer.trims_before(parts[index + 1]) else text:
                nodes.append(Text(text, lines[index] + parts[index].count("\n", 0, skipped)))
            if is_last:
                break
            index += 1
            keyword, variables, declares, value = _action(parts[index])
            if keyword in ("else", "end"):
                return body, index
            if keyword in ("if", "with", "range"):
                block, index = self._block(index, depth + 1)
                nodes.append(block)
            elif value and variables:
                nodes.append(VariableAssignment(variables[0], value, declares, lines[index]))
            elif value:
                nodes.append(Printout(value, lines[index]))
            index = (self._end_of(index) if keyword in ("define", "block") else index) + 1
        return body, len(parts)

    def _trimmed(self, index: int) -> int:
        """How much of the text at `index` the action before it removes."""
        text = self._parts[index]
        return len(text) - len(text.lstrip(lexer.SPACE)) if index and lexer.trims_after(self._parts[index - 1]) else 0

    def _block(self, index: int, depth: int) -> tuple[ControlBlock, int]:
        """The block that the action at `index` opens, which may be an `else if`, and the index of its `end`."""
        keyword, variables, _, value = _action(self._parts[index])
        if value is None or depth > _DEEPEST:
            raise ValueError("the block tests nothing, or is nested too deeply")
        keyword = lexer.tokens(self._parts[index])[1] if keyword == "else" else keyword
        (body, stop), otherwise = self._body(index + 1, depth), None
        if self._keyword(stop) == "else" and _action(self._parts[stop]).value:
            chained, stop = self._block(stop, depth + 1)
            otherwise = Body(chained.line, chained.body.start, [chained])
        elif self._keyword(stop) == "else":
            otherwise, stop = self._body(stop + 1, depth)
        if self._keyword(stop) != "end":
            raise ValueError("the block has no end")
        return ControlBlock(keyword, variables, value, body.line, body, otherwise), stop

    def _keyword(self, index: int) -> str:
        return lexer.first_word(self._parts[index]) if index < len(self._parts) else ""


parse = lru_cache(maxsize=2048)(Template)  # two versions of a chart share most of their files


class _ParsedAction(NamedTuple):
    keyword: str
    variables: tuple[str, ...] = ()
    declares: bool = False
    value: Expression | None = None


@lru_cache(maxsize=8192)  # charts repeat the same actions again and again
def _action(action: str) -> _ParsedAction:
    """Raises ValueError for one that Go would not parse."""
    word = lexer.first_word(action)
    if word in ("/*", "define", "end", "break", "continue"):
        return _ParsedAction(word)
    tokens = lexer.tokens(action)
    if tokens == ["else"]:
        return _ParsedAction(word)
    keyword = word if word in _KEYWORDS else ""
    tokens = ["template", *tokens[1:]] if word == "block" else tokens[bool(keyword) + (word == "else") :]
    mark = next((at for at in (1, 3) if tokens[at : at + 1] in ([":="], ["="]) and tokens[0][0] == "$"), -1)
    stack = tokens[mark + 1 :][::-1]
    value = _pipeline(stack, 0)
    if stack:
        raise ValueError("a parenthesis closes nothing")
    return _ParsedAction(keyword, tuple(tokens[: mark + 1 : 2]), mark > 0 and tokens[mark] == ":=", value)


def _pipeline(tokens: list[str], depth: int) -> Expression:
    """`tokens` is a stack: the next one is the last."""
    if len(tokens) > 1 and tokens[-2] in (":=", "="):
        del tokens[-2:]  # a declaration in parentheses has the value that it assigns
    value = _command(tokens, (), depth)
    while tokens and tokens[-1] == "|":
        tokens.pop()
        if tokens and tokens[-1][0] != ")":
            value = _command(tokens, (value,), depth)
    return value


def _command(tokens: list[str], piped: tuple[Expression, ...], depth: int) -> Expression:
    operands = []
    while tokens and tokens[-1][0] not in "|)":
        token = tokens.pop()
        operands.append(_parenthesized(tokens, depth + 1) if token == "(" else _operand(token))
    if not operands:
        raise ValueError("a value is missing")
    first, arguments = operands[0], (*operands[1:], *piped)
    if not arguments:
        return first
    if isinstance(first, Call) and not first.arguments:
        return Call(first.function, arguments)
    # Go parses arguments to what is no function, and fails only if it comes to run them.
    return Call(first if isinstance(first, FieldAccess) else FieldAccess(first, ()), arguments)


def _parenthesized(tokens: list[str], depth: int) -> Expression:
    value = _pipeline(tokens, depth) if depth <= _DEEPEST else None
    if value is None or not tokens:
        raise ValueError("a parenthesis is not closed, or is nested too deeply")
    names = tuple(tokens.pop().split(".")[1:])
    return FieldAccess(value, names) if names else value


@lru_cache(maxsize=8192)
def _operand(token: str) -> Expression:
    if token[0] in "\"`'":
        return Literal(_unquoted(token))
    if token.lstrip("+-.")[:1].isdigit():
        return Literal(_number(token))
    if token[0] in ".$":
        base, *names = token.split(".")
        return FieldAccess(base or ".", tuple(filter(None, names)))
    if not token.isidentifier():
        raise ValueError(f"unexpected `{token}`")
    return Literal(_CONSTANTS[token]) if token in _CONSTANTS else Call(token, ())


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
        return float.fromhex(text) if "x" in text else float(text)
