"""Writes a typed rule in the CEL that cel-expr-python has.

What that library lacks becomes `kube(name, [arguments])`, a call into functions.py. Times cannot be handed to it, so
the data holds them as text, and they are converted wherever a value is taken out of the data.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from lintkit.cel.compiler import CheckedExpression
from lintkit.cel.functions import FUNCTIONS
from lintkit.cel.syntax import Expr
from lintkit.cel.types import RESERVED, Shape, StructType, Type
from lintkit.formats.errors import UndecidedError
from lintkit.formats.schemas import LIST_TYPE

_OPERATORS = ("&&", "||", "==", "!=", "<", "<=", ">", ">=", "in", "+", "-", "*", "/", "%")
_SAME_MACROS = {"existsOne": "exists_one", "transformList": "map", "transformMap": "map", "transformMapEntry": "map"}
_ONLY_FOR = {"string": ("IP", "CIDR"), "int": ("duration",), "getMilliseconds": ("duration",)}  # else the library's own
_MOST_GROWTH = 4096
_LONGEST = 100_000
_REPEATABLE = 100  # characters of an operand that is written twice, which is faster than a loop


class Term(NamedTuple):
    """`definitions` give variables that are worked out when first read. Each may read those before it."""

    expression: CheckedExpression
    definitions: dict[str, CheckedExpression]


class Lowered:
    """Several terms are joined by `&&`. `shapes` are the schema nodes that the text refers to by number."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self.shapes: list[Type] = []
        self.variables = frozenset(name for term in terms for name in _inputs(term))
        texts, bound = [], []
        for number, (expression, definitions) in enumerate(terms):
            _check_growth(expression, definitions)
            self.defined = {name: f"d{number}_{index}" for index, name in enumerate(definitions)}
            bound += [(self.defined[name], self._write(each.tree, set())) for name, each in definitions.items()]
            texts.append(self._write(expression.tree, set()))
        self.text = " && ".join(texts)
        for name, text in reversed(bound):  # outermost, for the reason that `_opt_map` gives
            self.text = f"cel.bind({name}, {text}, {self.text})"

    def _write(self, node: Expr, local: set[str]) -> str:
        if node.kind == "literal":
            return _literal(node)
        if node.kind == "name":
            if node.value in local:
                return f"v_{node.value}"
            return _variable(node) if node.value in self.variables else self.defined.get(node.value, str(node.value))
        if node.kind == "loop":
            inner = local | set(node.value[1:])
            return _loop(node, self._write(node.args[0], local), [self._write(arg, inner) for arg in node.args[1:]])
        args = [self._write(arg, local) for arg in node.args]
        if node.kind in ("list", "map", "maybe"):
            return _container(node, args)
        if node.kind in ("select", "select?", "has"):
            return _select(node, args[0])
        return self._unordered(node, args) or _operator(node, args) or _call(node, args)

    def _unordered(self, node: Expr, args: list[str]) -> str:
        """Sets and map lists are equal in any order, and adding to one merges."""
        if node.value not in ("==", "!=", "+") or not (left := _data_type(node.args[0])):
            return ""
        if not (_is_keyed(left.shape) if node.value == "+" else _holds_keyed(left)):
            return ""
        self.shapes.append(left)
        if left.kind == "optional":
            args = [f"[?{arg}]" for arg in args]
        call = _kube("merged" if node.value == "+" else "alike", [str(len(self.shapes) - 1), *args])
        return f"(!{call})" if node.value == "!=" else _converted(call, node.type)


def _inputs(term: Term) -> frozenset[str]:
    return term.expression.reads.union(*(each.reads for each in term.definitions.values())).difference(term.definitions)


def _check_growth(expression: CheckedExpression, definitions: dict[str, CheckedExpression]) -> None:
    sizes: dict[str, int] = {}
    for name, each in (*definitions.items(), ("", expression)):
        sizes[name] = _growth(each.tree, sizes)
    if max(sizes.values()) > _MOST_GROWTH:
        raise UndecidedError("it could build values too large to hold")


def _data_type(node: Expr) -> Type:
    return _data_type(node.args[0]) if node.kind == "call" and node.value == "+" else node.type


def _is_keyed(shape: Shape | None) -> bool:
    return shape is not None and shape.schema.get(LIST_TYPE) in ("set", "map")


def _holds_keyed(type: Type) -> bool:
    fields = type.shape.properties.values() if type.shape and type.kind == "object" else ()
    inner = [*type.params, *(field.type for field in fields if field.type)]
    return _is_keyed(type.shape) or any(map(_holds_keyed, inner))


def _growth(node: Expr, sizes: dict[str, int]) -> int:
    """Roughly how many copies of its input a value can hold, since a few nested doublings would fill the memory."""
    if node.kind == "name":
        return sizes.get(node.value, 1)
    if node.kind == "loop":
        source = _growth(node.args[0], sizes)
        inner = {**sizes, **dict.fromkeys(node.value[1:], source)}
        body = max(_growth(arg, inner) for arg in node.args[1:])
        return max(source, body * (16 if node.args[-1].type.holds("list", "map", "dyn") else 1))
    found = [_growth(arg, sizes) for arg in node.args]
    return sum(found) if node.kind in ("list", "map") or (found and node.value == "+") else max(found, default=0)


def _literal(node: Expr) -> str:
    if node.type.kind == "bytes":
        return 'b"' + "".join(f"\\x{byte:02x}" for byte in node.value) + '"'
    if node.type.kind == "string" and "\0" in node.value:
        raise UndecidedError("it holds a NUL character")
    text = json.dumps(node.value, ensure_ascii=False) + ("u" if node.type.kind == "uint" else "")
    return f"({text})" if text.startswith("-") else text


def _variable(node: Expr) -> str:
    """An optional variable is handed in as a list of one value or none."""
    return _converted(f"{node.value}[?0]" if node.type.kind == "optional" else node.value, node.type)


def _converted(text: str, type: Type) -> str:
    if type.kind in ("duration", "timestamp", "uint"):
        return f"{type.kind}({text})"
    if type.kind in ("list", "optional") and (inner := _converted("t", type.params[0])) != "t":
        return f"{text}.map(t, {inner})" if type.kind == "list" else _opt_map(text, "t", inner)
    return text


def _taken(text: str, holder: Type, type: Type) -> str:
    """A list of the data has been converted as a whole. An object or a map has not."""
    holder = holder.params[0] if holder.kind == "optional" else holder
    return _converted(text, type) if holder.shape and holder.kind != "list" else text


def _kube(name: str, args: list[str]) -> str:
    return f'kube("{name}", [{", ".join(args)}])'


def _container(node: Expr, args: list[str]) -> str:
    if node.kind == "maybe":
        return f"?{args[0]}"
    if node.kind == "list":
        return f"[{', '.join(args)}]"
    pairs = zip(args[::2], args[1::2], strict=True)
    return "{" + ", ".join(f"?{k}: {v[1:]}" if v.startswith("?") else f"{k}: {v}" for k, v in pairs) + "}"


def _select(node: Expr, holder: str) -> str:
    type = node.args[0].type
    shape = (type.params[0] if type.kind == "optional" else type).shape
    is_escaped = shape and node.value in RESERVED and f"__{node.value}__" in shape.fields
    name = f"__{node.value}__" if is_escaped else node.value
    if node.kind != "select" or type.kind == "optional":
        holder = _searchable(holder, type)
    if node.kind == "has":
        return f"has({holder}.{name})"
    return _taken(f"{holder}.{'?' if node.kind == 'select?' else ''}{name}", type, node.type)


def _searchable(holder: str, type: Type) -> str:
    """Asked whether a null or a scalar has a field, the server says no, where the library would fail."""
    guarded = "(type({0}) in [map, list, optional_type] ? {0} : {{}})"
    if type.kind == "dyn" or isinstance(type.shape, StructType):
        return guarded.format(holder) if len(holder) < _REPEATABLE else f"[{holder}].map(t, {guarded.format('t')})[0]"
    is_dyn_inside = type.kind == "optional" and type.params[0].kind == "dyn"
    return _opt_map(holder, "t", guarded.format("t")) if is_dyn_inside else holder


def _opt_map(source: str, name: str, body: str) -> str:
    """The library's own optMap, like any inner cel.bind, may read what a loop that ended early has left behind."""
    return f"[?{source}].map({name}, {body})[?0]"


def _operator(node: Expr, args: list[str]) -> str:
    if node.value == "?:":
        return f"({args[0]} ? {args[1]} : {args[2]})"
    if node.value in ("[]", "[?]"):
        holder = _searchable(args[0], node.args[0].type) if node.type.kind == "optional" else args[0]
        return _taken(f"{holder}{node.value[:-1]}{args[1]}]", node.args[0].type, node.type)
    if node.value in ("==", "!=") and all(arg.type.kind == "Quantity" for arg in node.args):
        return f"({args[0]}.Quantity {node.value} {args[1]}.Quantity)"
    if node.value in ("!", "-") and len(args) == 1:
        return f"({node.value}{args[0]})"
    return f"({f' {node.value} '.join(args)})" if node.value in _OPERATORS else ""


def _call(node: Expr, args: list[str]) -> str:
    name, first = node.value, node.args[0].type.kind if args else ""
    if name.startswith("format.") and not args:
        return _kube("format.named", [json.dumps(name.removeprefix("format."))]) + "[0]"
    if name in ("unwrapOpt", "optional.unwrap"):
        return f"{args[0]}.map(t, t.hasValue(), t.value())"
    if name in FUNCTIONS and first in _ONLY_FOR.get(name, (first,)):
        text = _kube(name, args) + ("[?0]" if node.type.kind == "optional" else "")
        if name == "sum" and node.type.kind in ("double", "duration"):
            zero = "0.0" if node.type.kind == "double" else '"0s"'
            text = _kube(name, [*args, zero])
        return _converted(text, node.type)
    return f"{args[0]}.{name}({', '.join(args[1:])})" if node.kind == "method" else f"{name}({', '.join(args)})"


def _keys(source: str, held: Type) -> str:
    """What the first of two loop variables runs over: the keys of a map, or the positions in a list."""
    if held.kind == "map":
        return source
    positions = _kube("lists.range", [f"size({source})"])
    return positions if held.kind == "list" else f"(type({source}) == list ? {positions} : {source})"


def _loop(node: Expr, source: str, bodies: list[str]) -> str:
    """Each round asks `going()` first, which is how a rule that runs too long is stopped."""
    macro, first, *second = node.value
    name, held = f"v_{first}", node.args[0].type
    if len(source) > _LONGEST:  # a loop with two variables repeats its source
        raise UndecidedError("it is too long")
    if macro.startswith("opt"):
        return _opt_map(source, name, bodies[0]) + (".orValue(optional.none())" if macro == "optFlatMap" else "")
    if macro == "sortBy":
        return _converted(_kube(macro, [f"{source}.map({name}, going(), [{bodies[0]}, {name}])"]), node.type)
    if macro == "transformMap":
        bodies[-1] = f"{{{name}: {bodies[-1]}}}"
    if second:
        value = _taken(f"{source}[{name}]", held, held.params[-1] if held.params else held)
        bodies = [f"[{value}].map(v_{second[0]}, {body})[0]" for body in bodies]
        source = _keys(source, held)
    plain = _SAME_MACROS.get(macro, macro)
    if plain == "map" and len(bodies) == 1:
        text = f"{source}.map({name}, going(), {bodies[0]})"
    else:
        text = f"{source}.{plain}({name}, going() && {', '.join(bodies)})"
    if node.type.kind == "map" and node.type.holds("duration", "timestamp", "uint"):
        raise UndecidedError(f"{macro}() gives a map of times or unsigned numbers")
    return _kube("oneMap", [text]) if node.type.kind == "map" else text
