"""CEL's grammar. Macros stay calls here, since which ones exist depends on the server."""

from collections.abc import Callable

from lintkit.cel.tokens import Token, tokens
from lintkit.cel.types import DYN, RESERVED, Type
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.manifest.values import Json

_LITERALS = ("int", "uint", "double", "string", "bytes", "bool", "null")
_LEVELS = (("==", "!=", "<", "<=", ">", ">=", "in"), ("+", "-"), ("*", "/", "%"))
_LONGEST = 100_000


class Node:
    """`kind` and what `value` then holds:

    literal: the value; name: the name; select, select?, has: the field; call, method: the function or operator;
    list, map (keys and values in turn); maybe (an entry written with `?`); loop: the macro and its variables.
    """

    __slots__ = ("args", "kind", "overloads", "type", "value")

    def __init__(self, kind: str, value: Json, *args: "Node", type: Type = DYN) -> None:
        self.kind = kind
        self.value = value
        self.args = list(args)
        self.type = type
        self.overloads: list[tuple[str, ...]] = []  # for each signature that fits a call, the kinds of its parameters


def parse(text: str) -> Node:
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


def qualified_name(node: Node) -> str:
    """`a.b.c` if that is all that the node says, else nothing."""
    if node.kind == "select" and (head := qualified_name(node.args[0])):
        return f"{head}.{node.value}"
    return node.value if node.kind == "name" else ""


def walk(node: Node) -> list[Node]:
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

    def expression(self) -> Node:
        node = self.either()
        if not self.take("?"):
            return node
        then = self.either()
        self.expect(":")
        return Node("call", "?:", node, then, self.expression())

    def either(self) -> Node:
        return self.chain("||", lambda: self.chain("&&", self.binary))

    def chain(self, operator: str, operand: Callable[[], Node]) -> Node:
        terms = [operand()]
        while self.take(operator):
            terms.append(operand())
        return Node("call", operator, *terms) if len(terms) > 1 else terms[0]

    def binary(self, level: int = 0) -> Node:
        if level == len(_LEVELS):
            return self.unary()
        node = self.binary(level + 1)
        while operator := self.take(*_LEVELS[level]):
            node = Node("call", operator.kind, node, self.binary(level + 1))
        return node

    def unary(self) -> Node:
        sign, count = self.words[-1].kind, 0
        if sign == "!" or (sign == "-" and self.words[-2].kind not in ("int", "double")):
            while self.take(sign):
                count += 1
        node = self.member()
        return Node("call", sign, node) if count % 2 else node

    def member(self) -> Node:
        node = self.primary()
        while step := self.take(".", "["):
            optional = "?" if self.take("?") else ""
            if step.kind == "[":
                node = Node("call", f"[{optional}]", node, self.expression())
                self.expect("]")
                continue
            name = self.expect("name").value
            if not optional and self.take("("):
                node = Node("method", name, node, *self.arguments())
            else:
                node = Node(f"select{optional}", name, node)
        if self.words[-1].kind == "{" and (name := qualified_name(node)):
            if name.startswith(("google.protobuf.", "Object", "JSONPatch")):
                raise UndecidedError("it builds a protobuf message")
            raise InvalidError(f"{name} is no type that can be built")
        return node

    def primary(self) -> Node:
        if self.take("("):
            node = self.expression()
            self.expect(")")
            return node
        if self.take("["):
            return Node("list", None, *self.entries("]"))
        if self.take("{"):
            return Node("map", None, *self.entries("}"))
        if self.take("-"):
            return _literal(self.expect("int", "double"), negative=True)
        if word := self.take(*_LITERALS):
            return _literal(word, negative=False)
        self.take(".")
        name = self.expect("name").value
        if name in RESERVED:
            raise InvalidError(f"{name} is a reserved word")
        return Node("call", name, *self.arguments()) if self.take("(") else Node("name", name)

    def arguments(self) -> list[Node]:
        if self.take(")"):
            return []
        found = [self.expression()]
        while self.expect(",", ")").kind == ",":
            found.append(self.expression())
        return found

    def entries(self, closer: str) -> list[Node]:
        found: list[Node] = []
        if self.take(","):
            self.expect(closer)
            return found
        while not self.take(closer):
            optional = self.take("?")
            if closer == "}":
                found.append(self.expression())
                self.expect(":")
            value = self.expression()
            found.append(Node("maybe", None, value) if optional else value)
            if self.expect(",", closer).kind == closer:
                break
        return found


def _literal(word: Token, negative: bool) -> Node:
    value = -word.value if negative else word.value
    low, high = {"int": (-(2**63), 2**63), "uint": (0, 2**64), "double": (-1.8e308, 1.8e308)}.get(word.kind, (0, 0))
    if high and not (low <= value < high and value != -float("inf")):
        raise InvalidError(f"the number at character {word.at + 1} is out of range")
    return Node("literal", value, type=Type(word.kind))
