"""What the server refuses in the constants of a rule that is otherwise well typed."""

import re

from lintkit.cel.signatures import facts
from lintkit.cel.syntax import Node
from lintkit.cel.types import Type
from lintkit.formats.errors import InvalidError

_CLAUSE = re.compile(r"%(?:%|(?:\.[0-9]+)?(.?))", re.DOTALL)
_PRINTABLE = (
    "bool",
    "int",
    "uint",
    "double",
    "string",
    "bytes",
    "duration",
    "timestamp",
    "list",
    "map",
    "null",
    "type",
)
_VERBS = {
    "s": _PRINTABLE,
    "d": ("int", "uint"),
    "o": ("int", "uint"),
    "b": ("int", "uint", "bool"),
    "x": ("int", "uint", "string", "bytes"),
    "X": ("int", "uint", "string", "bytes"),
    "f": ("double", "string"),
    "e": ("double", "string"),
}
_RANGES = {"int": range(-(2**63), 2**63), "uint": range(2**64), "timestamp": range(-62135596800, 253402300800)}
_CONVERSIONS = {
    "int": r"[+-]?[0-9]+",
    "uint": r"[0-9]+",
    "double": r"(?i)[+-]?(([0-9]+(\.[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?|inf|infinity|nan|0x.*p.*)",
    "bool": r"[01tfTF]|true|True|TRUE|false|False|FALSE",
    "duration": r"[+-]?(0|(([0-9]+(\.[0-9]*)?|\.[0-9]+)(ns|us|µs|μs|ms|s|m|h))+)",
    "timestamp": r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]?\d|2[0-3]):[0-5]\d:[0-5]\d([.,]\d+)?"
    r"(Z|[+-]\d\d:\d\d)",
}


def check_literals(node: Node, minor: int, in_format: bool = False) -> None:
    if node.kind in ("list", "map") and not in_format:
        for entries in (node.args,) if node.kind == "list" else (node.args[::2], node.args[1::2]):
            _one_type([entry.type for entry in entries], minor >= facts("features")["exact_literals"])
    elif node.kind in ("call", "method") and node.args:
        _constant_arguments(node, minor)
    for arg in node.args:
        check_literals(arg, minor, in_format or (node.kind == "method" and node.value == "format"))


def _text(node: Node) -> str | None:
    return node.value if node.kind == "literal" and isinstance(node.value, str) else None


def _one_type(types: list[Type], exactly: bool) -> None:
    for other in types[1:]:
        loose = any(each.holds("dyn", "null") for each in (types[0], other))
        if not other.same(types[0]) and other.kind + types[0].kind != "typetype" and (exactly or not loose):
            raise InvalidError(f"a literal mixes {types[0]} and {other}; wrap each entry in dyn()")


def _constant_arguments(node: Node, minor: int) -> None:
    name, first = node.value, _text(node.args[0])
    if name in ("matches", "find", "findAll") and (pattern := _text(node.args[1])) is not None:
        from lintkit.formats.patterns import pattern_fault

        if fault := pattern_fault(pattern, minor):
            raise InvalidError(f"the pattern of {name}() has {fault}")
    elif first is not None and name in _CONVERSIONS and not re.fullmatch(_CONVERSIONS[name], first):
        raise InvalidError(f"{name}() cannot read {first!r}")
    elif name in _RANGES and node.args[0].kind == "literal" and type(number := node.args[0].value) in (int, float):
        if int(number) not in _RANGES[name]:
            raise InvalidError(f"{number} is out of range for {name}()")
    elif first is not None and name == "format" and node.args[1].kind == "list":
        _format(first, node.args[1].args, minor)


def _format(text: str, values: list[Node], minor: int) -> None:
    if minor < facts("features")["format_checks"]:
        return
    verbs = [clause[1] for clause in _CLAUSE.finditer(text) if clause[0] != "%%"]
    if len(verbs) != len(values):
        raise InvalidError(f"format() has {len(verbs)} placeholders and {len(values)} values")
    for verb, value in zip(verbs, values, strict=True):
        if value.type.kind not in _VERBS.get(verb, ()) and (value.type.kind != "dyn" or verb not in _VERBS):
            raise InvalidError(f"format() cannot print {value.type} with %{verb}")
