"""CEL's grammar. Macros stay calls here, since which ones exist depends on the server."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lintkit.cel.types import DYN, RESERVED, Type
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.manifest.values import Json

# The words of a CEL expression.

_TOKEN = re.compile(
    r"""(?P<skip>[\t \r\n\f]+|//[^\n]*)
    |(?P<raw>[bB]?[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\r\n]*"|'[^'\r\n]*'))
    |(?P<string>[bB]?(?:\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^\\"\r\n])*"|'(?:\\.|[^\\'\r\n])*'))
    |(?P<double>[0-9]*\.[0-9]+(?:[eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)
    |(?P<int>(?:0x[0-9a-fA-F]+|[0-9]+)[uU]?)
    |(?P<name>[A-Za-z_][A-Za-z0-9_]*)
    |(?P<mark>==|!=|<=|>=|&&|\|\||[-+*/%<>!?:.,()\[\]{}])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"(\\(?:[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|[0-3][0-7]{2}|.))", re.DOTALL)
_LETTERS = dict(zip("abfnrtv\\?\"'`", "\a\b\f\n\r\t\v\\?\"'`", strict=True))
_CONSTANTS = {"true": ("bool", True), "false": ("bool", False), "null": ("null", None), "in": ("in", "in")}


class Token(NamedTuple):
    kind: str  # "name", "end", the type of a literal, or the mark itself
    value: Json
    at: int


def tokens(text: str) -> list[Token]:
    found, at = [], 0
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            problem = "a string that never ends" if text[at] in "\"'" else f"a stray {text[at]!r}"
            raise InvalidError(f"there is {problem} at character {at + 1}")
        if match.lastgroup != "skip":
            found.append(Token(*_read(match.lastgroup, match[0]), at))
        at = match.end()
    return [*found, Token("end", None, at)]


def _read(group: str | None, word: str) -> tuple[str, Json]:
    if group == "name":
        return _CONSTANTS.get(word, ("name", word))
    if group == "mark":
        return word, word
    if group == "double":
        return "double", float(word)
    if group == "int":
        digits = word.rstrip("uU")
        base = 16 if digits.startswith("0x") else 10
        number = int(digits.removeprefix("0x").lstrip("0")[:30] or "0", base)  # 30 digits are out of range already
        return "int" if digits == word else "uint", number
    quoted = word.lstrip("bBrR")
    width = 3 if len(quoted) >= 6 and quoted[:3] in ('"""', "'''") else 1
    body, as_bytes = quoted[width:-width], word[0] in "bB"
    pieces = [body] if group == "raw" else _ESCAPE.split(body)
    data = b"".join(
        _unescape(piece, as_bytes) if i % 2 else piece.encode(errors="replace") for i, piece in enumerate(pieces)
    )
    return ("bytes", data) if as_bytes else ("string", data.decode())


def _unescape(escape: str, as_bytes: bool) -> bytes:
    if escape[1:] in _LETTERS:
        return _LETTERS[escape[1:]].encode()
    if len(escape) > 2 and not (as_bytes and escape[1] in "uU"):
        code = int(escape[1:], 8) if escape[1].isdigit() else int(escape[2:], 16)
        if as_bytes:
            return bytes([code])
        if code <= 0x10FFFF:
            return chr(code).encode(errors="replace")
    raise InvalidError(f"{escape} is no escape in a CEL string; double the backslash, or write r'...'")


_LITERALS = ("int", "uint", "double", "string", "bytes", "bool", "null")
_LEVELS = (("==", "!=", "<", "<=", ">", ">=", "in"), ("+", "-"), ("*", "/", "%"))
_LONGEST = 100_000


class Expr:
    """`kind` and what `value` then holds:

    literal: the value; name: the name; select, select?, has: the field; call, method: the function or operator;
    list, map (keys and values in turn); maybe (an entry written with `?`); loop: the macro and its variables.
    """

    __slots__ = ("args", "kind", "overloads", "type", "value")

    def __init__(self, kind: str, value: Json, *args: "Expr", type: Type = DYN) -> None:
        self.kind = kind
        self.value = value
        self.args = list(args)
        self.type = type
        self.overloads: list[tuple[str, ...]] = []  # for each signature that fits a call, the kinds of its parameters


def parse(text: str) -> Expr:
    if len(text) > _LONGEST:
        raise InvalidError(f"it has over {_LONGEST:,} characters")
    parser = _Parser(tokens(text))
    node = parser.expression()
    parser.expect("end")
    return node


def syntax_fault(text: str) -> str:
    """Why the server cannot parse it; nothing if it can, or if lintkit cannot tell."""
    try:
        parse(text)
    except InvalidError as error:
        return str(error)
    except (UndecidedError, RecursionError):
        pass
    return ""


def qualified_name(node: Expr) -> str:
    """`a.b.c` if that is all that the node says, else nothing."""
    if node.kind == "select" and (head := qualified_name(node.args[0])):
        return f"{head}.{node.value}"
    return node.value if node.kind == "name" else ""


def walk(node: Expr) -> list[Expr]:
    found = [node]
    for each in found:
        found.extend(each.args)
    return found


class _Parser:
    def __init__(self, words: list[Token]) -> None:
        self.words = words[::-1]

    def take(self, *kinds: str) -> Token | None:
        return self.words.pop() if self.words[-1].kind in kinds else None

    def expect(self, *kinds: str) -> Token:
        if word := self.take(*kinds):
            return word
        word = self.words[-1]
        if word.kind == "end":
            raise InvalidError("it ends too soon")
        raise InvalidError(f"{word.value!r} is not expected at character {word.at + 1}")

    def expression(self) -> Expr:
        node = self.either()
        if not self.take("?"):
            return node
        then = self.either()
        self.expect(":")
        return Expr("call", "?:", node, then, self.expression())

    def either(self) -> Expr:
        return self.chain("||", lambda: self.chain("&&", self.binary))

    def chain(self, operator: str, operand: Callable[[], Expr]) -> Expr:
        terms = [operand()]
        while self.take(operator):
            terms.append(operand())
        return Expr("call", operator, *terms) if len(terms) > 1 else terms[0]

    def binary(self, level: int = 0) -> Expr:
        if level == len(_LEVELS):
            return self.unary()
        node = self.binary(level + 1)
        while operator := self.take(*_LEVELS[level]):
            node = Expr("call", operator.kind, node, self.binary(level + 1))
        return node

    def unary(self) -> Expr:
        sign, count = self.words[-1].kind, 0
        if sign == "!" or (sign == "-" and self.words[-2].kind not in ("int", "double")):
            while self.take(sign):
                count += 1
        node = self.member()
        return Expr("call", sign, node) if count % 2 else node

    def member(self) -> Expr:
        node = self.primary()
        while step := self.take(".", "["):
            optional = "?" if self.take("?") else ""
            if step.kind == "[":
                node = Expr("call", f"[{optional}]", node, self.expression())
                self.expect("]")
                continue
            name = self.expect("name").value
            if not optional and self.take("("):
                node = Expr("method", name, node, *self.arguments())
            else:
                node = Expr(f"select{optional}", name, node)
        if self.words[-1].kind == "{" and (name := qualified_name(node)):
            if name.startswith(("google.protobuf.", "Object", "JSONPatch")):
                raise UndecidedError("it builds a protobuf message")
            raise InvalidError(f"{name} is no type that can be built")
        return node

    def primary(self) -> Expr:
        if self.take("("):
            node = self.expression()
            self.expect(")")
            return node
        if self.take("["):
            return Expr("list", None, *self.entries("]"))
        if self.take("{"):
            return Expr("map", None, *self.entries("}"))
        if self.take("-"):
            return _literal(self.expect("int", "double"), negative=True)
        if word := self.take(*_LITERALS):
            return _literal(word, negative=False)
        self.take(".")
        name = self.expect("name").value
        if name in RESERVED:
            raise InvalidError(f"{name} is a reserved word")
        return Expr("call", name, *self.arguments()) if self.take("(") else Expr("name", name)

    def arguments(self) -> list[Expr]:
        if self.take(")"):
            return []
        found = [self.expression()]
        while self.expect(",", ")").kind == ",":
            found.append(self.expression())
        return found

    def entries(self, closer: str) -> list[Expr]:
        found: list[Expr] = []
        if self.take(","):
            self.expect(closer)
            return found
        while not self.take(closer):
            optional = self.take("?")
            if closer == "}":
                found.append(self.expression())
                self.expect(":")
            value = self.expression()
            found.append(Expr("maybe", None, value) if optional else value)
            if self.expect(",", closer).kind == closer:
                break
        return found


def _literal(word: Token, negative: bool) -> Expr:
    value = -word.value if negative else word.value
    low, high = {"int": (-(2**63), 2**63), "uint": (0, 2**64), "double": (-1.8e308, 1.8e308)}.get(word.kind, (0, 0))
    if high and not (low <= value < high and value != -float("inf")):
        raise InvalidError(f"the number at character {word.at + 1} is out of range")
    return Expr("literal", value, type=Type(word.kind))
