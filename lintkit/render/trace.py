"""Which line of a template wrote which line of its output.

The template is rendered once more with an invisible mark before each piece of text and each action. Its output then
travels past Helm's YAML parser as one base64 comment. Named templates get no marks, so what they write belongs to the
`include` that brings it in.
"""

import base64
import re
from typing import NamedTuple

from lintkit.template import lexer

PREFIX = "# lintkit-trace: "
_MARK = re.compile("\ue000(\\d+)\ue001")
_LINE_START = re.compile(r"^([ \t\r]*)(?=[^ \t\r\n])")
_OPENERS = ("if", "range", "with", "define", "block")
_SILENT = (*_OPENERS, "else", "end", "break", "continue", "/*")


class Traced(NamedTuple):
    text: str
    lines: list[int]  # the template's line for each line of `text`


def instrument(name: str, text: str, number: int) -> dict[str, str]:
    """The files that take the place of one template."""
    partial = f"_lintkit_{number}"
    wrapper = PREFIX + f'{{{{ include (print .Template.BasePath "/{partial}") . | b64enc }}}}'
    return {name: wrapper, f"templates/{partial}": _marked(text)}


def read(encoded: str) -> Traced:
    marked = base64.b64decode(encoded).decode(errors="replace").replace("<no value>", "")
    texts, lines, current = [], [], 1
    for line in marked.split("\n"):
        parts = _MARK.split(line)
        writer = None
        for index, part in enumerate(parts):
            if index % 2:
                current = int(part)
            elif writer is None and part.strip(" \t\r-"):
                writer = current
        texts.append("".join(parts[::2]))
        lines.append(writer or current)
    return Traced("\n".join(texts), lines)


def _marked(text: str) -> str:
    output, blocks, line = [], [], 1
    for piece, is_action in lexer.pieces(text):
        word = lexer.first_word(piece) if is_action else ""
        if "define" in blocks or "block" in blocks or word in _SILENT:
            output.append(piece)
        elif is_action:
            trim = "-" if re.match(r"\{\{-\s", piece) else ""
            output.append(f'{{{{{trim} "{_mark(line)}" }}}}{piece}')
        else:
            output.append(_marked_text(piece, line))
        if word in _OPENERS:
            blocks.append(word)
        elif word == "end" and blocks:
            blocks.pop()
        line += piece.count("\n")
    return "".join(output)


def _marked_text(text: str, first_line: int) -> str:
    """Marks go after leading space, so that `{{-` and `-}}` trim just what they did before."""
    lines = enumerate(text.split("\n"), first_line)
    return "\n".join(_LINE_START.sub(rf"\g<1>{_mark(number)}", line) for number, line in lines)


def _mark(line: int) -> str:
    return f"\ue000{line}\ue001"
