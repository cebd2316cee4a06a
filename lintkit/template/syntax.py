"""Go's template language as a tree. It says what a template may do; only helm says what it does."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lintkit.template import lexer
from lintkit.template.expressions import Call, Expression, Literal, Pipeline, TemplateSyntaxError, parse_pipeline

_TRIMMED = " \t\r\n"
_ACTION = re.compile(r"\{\{(-\s)?\s*(.*?)(\s-)?\}\}", re.S)
_KEYWORD = re.compile(r"(if|with|range|else|end|define|block|template|break|continue)\b\s*(.*)", re.S)
_TRIMS_BEFORE = re.compile(r"\{\{-\s")
_DEEPEST = 100


class Text(NamedTuple):
    """What is printed as it stands, less the white space that `{{-` and `-}}` remove."""

    text: str
    line: int


class Output(NamedTuple):
    """An action that prints. `{{ template "x" . }}` is a call of the function `template`."""

    value: Expression
    line: int


class Assignment(NamedTuple):
    variable: str
    value: Expression
    declares: bool  # `:=` rather than `=`
    line: int


@dataclass
class Body:
    """`start` is the offset in the file at which an action can be put in without changing the output."""

    line: int
    start: int
    nodes: "list[Node]" = field(default_factory=list)


@dataclass
class Block:
    """`if`, `with` or `range`. An `else if` is a block of its own, alone in `otherwise`."""

    keyword: str
    variables: tuple[str, ...]
    value: Expression
    line: int
    body: Body
    otherwise: Body | None = None
    is_chained: bool = False  # it follows an `else`, and shares that block's `end`


Node = Text | Output | Assignment | Block


class Template(NamedTuple):
    body: Body
    defines: dict[str, Body]


def parse(text: str) -> Template:
    """Raises TemplateSyntaxError."""
    builder = _Builder()
    offset, line, trims = 0, 1, False
    pieces = list(lexer.pieces(text))
    for index, (piece, is_action) in enumerate(pieces):
        offset += len(piece)
        if is_action and (action := _ACTION.fullmatch(piece)):
            trims, following = bool(action[3]), pieces[index + 1][0]
            skipped = len(following) - len(following.lstrip(_TRIMMED)) if trims else 0
            try:
                builder.add_action(action[2].strip(), line, offset + skipped)
            except TemplateSyntaxError as error:
                raise TemplateSyntaxError(f"line {line}: {error}") from None
        else:
            kept = piece.lstrip(_TRIMMED) if trims else piece
            first_line = line + piece.count("\n", 0, len(piece) - len(kept))
            if index + 1 < len(pieces) and _TRIMS_BEFORE.match(pieces[index + 1][0]):
                kept = kept.rstrip(_TRIMMED)
            builder.add_text(kept, first_line)
        line += piece.count("\n")
    return builder.finish()


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    """Every node, in the order of the text."""
    for node in nodes:
        yield node
        if isinstance(node, Block):
            yield from walk(node.body.nodes)
            yield from walk(node.otherwise.nodes if node.otherwise else ())


class _Builder:
    def __init__(self) -> None:
        self.template = Template(Body(1, 0), {})
        self.open: list[tuple[Block | None, Body]] = [(None, self.template.body)]

    def add_text(self, text: str, line: int) -> None:
        if text:
            self._add(Text(text, line))

    def add_action(self, code: str, line: int, end: int) -> None:
        if code.startswith("/*"):
            return
        found = _KEYWORD.fullmatch(code)
        keyword, rest = found.groups() if found else ("", code)
        if keyword in ("if", "with", "range"):
            self._open_block(keyword, parse_pipeline(rest), Body(line, end))
        elif keyword == "else":
            self._else(rest, line, end)
        elif keyword == "end":
            self._end()
        elif keyword in ("define", "block"):
            self._define(keyword, rest, Body(line, end))
        elif keyword == "template":
            self._add(Output(parse_pipeline(code).value, line))
        elif not keyword:
            variables, declares, value = parse_pipeline(code)
            self._add(Assignment(variables[0], value, declares, line) if variables else Output(value, line))

    def finish(self) -> Template:
        if len(self.open) > 1:
            raise TemplateSyntaxError(f"line {self.open[-1][1].line}: the block has no `end`")
        return self.template

    def _add(self, node: Node) -> None:
        self.open[-1][1].nodes.append(node)

    def _open_block(self, keyword: str, pipeline: Pipeline, body: Body, is_chained: bool = False) -> None:
        if len(self.open) > _DEEPEST:
            raise TemplateSyntaxError("blocks are nested too deeply")
        block = Block(keyword, pipeline.variables, pipeline.value, body.line, body, None, is_chained)
        self._add(block)
        self.open.append((block, body))

    def _else(self, rest: str, line: int, end: int) -> None:
        block = self.open[-1][0]
        if block is None or block.otherwise:
            raise TemplateSyntaxError("`else` follows no `if`, `with` or `range`")
        block.otherwise = Body(line, end)
        self.open[-1] = block, block.otherwise
        if chained := _KEYWORD.fullmatch(rest):
            self._open_block(chained[1], parse_pipeline(chained[2]), Body(line, end), is_chained=True)

    def _end(self) -> None:
        if len(self.open) == 1:
            raise TemplateSyntaxError("`end` closes nothing")
        block, _ = self.open.pop()
        if block and block.is_chained:
            self._end()

    def _define(self, keyword: str, rest: str, body: Body) -> None:
        call = parse_pipeline(f"template {rest}").value
        if not (isinstance(call, Call) and call.arguments and isinstance(name := call.arguments[0], Literal)):
            raise TemplateSyntaxError(f"`{keyword}` needs a name")
        if keyword == "block":
            self._add(Output(call, body.line))
        self.template.defines[str(name.value)] = body
        self.open.append((None, body))
