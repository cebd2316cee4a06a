"""The server's estimate of the most that a rule can cost.

It follows the server where that is odd. A value is found in the schema by its path less the first step, which the
server takes to be `self`; so an item of a computed list, whose path has only one step, gets the size of `self`.
"""

import math
from typing import NamedTuple

from lintkit.cel.syntax import Expr
from lintkit.cel.types import Shape, Type, facts

ENDLESS = 2**64 - 1

_SCALARS = ("bool", "int", "uint", "double", "duration", "timestamp")
_LIST, _MAP = 10, 30  # the cost of making one
_BYTE, _PATTERN_BYTE = 0.1, 0.25
_PER_ITEM = {"all": 3, "exists": 4, "exists_one": 2, "existsOne": 2, "transformMap": 3, "transformMapEntry": 2}
_READS_ITS_TEXT = {
    "quantity": "quantities", "isQuantity": "quantities", "semver": "quantities", "isSemver": "quantities",
    "ip": "addresses", "cidr": "addresses", "isIP": "addresses", "isCIDR": "addresses", "ip.isCanonical": "addresses",
}  # fmt: skip


class Size(NamedTuple):
    least: int
    most: int

    def union(self, other: "Size") -> "Size":
        return Size(min(self.least, other.least), max(self.most, other.most))


_UNKNOWN, _ONE = Size(0, ENDLESS), Size(1, 1)


class Estimate(NamedTuple):
    cost: int
    size: Size | None = None
    path: tuple[str, ...] = ()
    entries: tuple[Size, Size] | None = None  # the sizes of the keys and the values that it holds

    @property
    def bounds(self) -> Size:
        return self.size or _UNKNOWN

    @property
    def most(self) -> int:
        return min(self.bounds.most, ENDLESS)


def estimate(node: Expr, root: Shape, minor: int) -> int:
    return min(_Estimator(root, minor).of(node, {}).cost, ENDLESS)


def _scaled(size: int, factor: float = _BYTE) -> int:
    return math.ceil(min(size, ENDLESS) * factor)


def _is_scalar(type: Type) -> bool:
    return _is_scalar(type.params[0]) if type.kind == "optional" else type.kind in _SCALARS


def _both(a: Estimate, b: Estimate) -> tuple[Size, Size] | None:
    return (a.entries[0].union(b.entries[0]), a.entries[1].union(b.entries[1])) if a.entries and b.entries else None


def _span(entries: list[Estimate]) -> Size:
    sizes = [entry.bounds for entry in entries]
    return Size(min((size.least for size in sizes), default=0), max((size.most for size in sizes), default=0))


class _Estimator:
    def __init__(self, root: Shape, minor: int) -> None:
        self.root = root
        self.has = {name for name, since in facts("costs").items() if minor >= since}

    def at(self, path: tuple[str, ...]) -> Size | None:
        shape: Shape | None = self.root if path else None
        for index, step in enumerate(path[1:], 2):
            if shape is None:
                break
            if step == "@keys":
                return Size(0, 0) if shape.kind == "map" and index == len(path) else None
            shape = shape.element if step in ("@items", "@values") else shape.fields.get(step)
        return Size(0, shape.most_elements("enums_bound" in self.has, "mixed_bound" in self.has)) if shape else None

    def of(self, node: Expr, scope: dict[str, Estimate]) -> Estimate:
        if node.kind == "literal":
            length = len(node.value) if isinstance(node.value, str | bytes) else 1
            return Estimate(0, Size(length, length))
        if node.kind == "name":
            known = scope.get(node.value, Estimate(0, None, (node.value,)))
            size = self.at(known.path) or (_ONE if _is_scalar(node.type) else known.size)
            return known._replace(cost=1, size=size)
        if node.kind == "loop":
            found = self._loop(node, scope)
        else:
            found = self._compound(node, [self.of(arg, scope) for arg in node.args])
        if "entry_sizes" not in self.has:
            found = found._replace(entries=None)
        return found._replace(size=found.size or self.at(found.path) or (_ONE if _is_scalar(node.type) else None))

    def _compound(self, node: Expr, args: list[Estimate]) -> Estimate:
        cost = sum(arg.cost for arg in args)
        if node.kind == "select":
            return Estimate(cost + (node.args[0].type.kind in ("map", "object")), None, (*args[0].path, node.value))
        if node.kind == "has":
            return Estimate(cost if "has_operand" in self.has else 0)
        if node.kind == "select?":
            return Estimate(cost + 1)
        if node.kind == "maybe":
            return args[0]
        if node.kind == "list":
            return Estimate(cost + _LIST, Size(len(args), len(args)), (), (_ONE, _span(args)))
        if node.kind == "map":
            count = len(args) // 2
            return Estimate(cost + _MAP, Size(count, count), (), (_span(args[::2]), _span(args[1::2])))
        return self._call(node, args, cost)

    def _call(self, node: Expr, args: list[Estimate], cost: int) -> Estimate:
        if node.value in ("&&", "||"):
            return Estimate(cost)
        if node.value == "?:":
            test, then, other = args
            either = then.bounds.union(other.bounds)
            return Estimate(test.cost + max(then.cost, other.cost), either, (), _both(then, other))
        if node.value == "dyn" and "entry_sizes" in self.has:
            return args[0]._replace(cost=cost + 1, path=())
        options = [self._overload(node, kinds, args) for kinds in node.overloads]
        sized = [option for option in options if option.size]
        size = _span(sized) if sized else None
        path = next((option.path for option in reversed(options) if option.path), ())
        entries = next((option.entries for option in options if option.entries), None)
        return Estimate(cost + max(option.cost for option in options), size, path, entries)

    def _overload(self, node: Expr, kinds: tuple[str, ...], args: list[Estimate]) -> Estimate:
        name = node.value
        if name == "[]" and kinds[0] != "optional":
            held = args[0].entries[1] if args[0].entries else None
            return Estimate(1, held, (*args[0].path, "@items" if kinds[0] == "list" else "@values"))
        if name == "+" and kinds[0] in ("string", "bytes", "list"):
            size = Size(args[0].bounds.least + args[1].bounds.least, args[0].most + args[1].most)
            return Estimate(1 if kinds[0] == "list" else _scaled(size.most), size, (), _both(*args))
        if name in ("==", "!=") or (name in ("<", "<=", ">", ">=") and kinds[0] in ("string", "bytes")):
            return Estimate(self._comparison(node, args))
        if name == "in":
            return Estimate(args[1].most if kinds[1] == "list" else 1)
        if name in _READS_ITS_TEXT and kinds[0] == "string" and _READS_ITS_TEXT[name] in self.has:
            return Estimate(_scaled(args[0].most, _BYTE * (2 if name == "ip.isCanonical" else 1)))
        if name in ("isSorted", "sum", "max", "min", "indexOf", "lastIndexOf", "join"):
            return self._over_items(node, args)
        return _on_text(node, kinds, args) or _on_others(node, kinds, args)

    def _comparison(self, node: Expr, args: list[Estimate]) -> int:
        left, right = (arg.type for arg in node.args)
        if node.value == "==" and "opaque_equality" in self.has and left.same(right):
            if left.kind in ("IP", "CIDR", "Quantity", "Semver"):
                return 1
            if left.kind in ("URL", "Format"):
                return _scaled(64 if left.kind == "Format" else args[1].most if args[1].size else 1)
        return _scaled(min(args[0].most, args[1].most))

    def _over_items(self, node: Expr, args: list[Estimate]) -> Estimate:
        held, count = node.args[0].type.params, args[0].most
        item = (args[0].path and self.at((*args[0].path, "@items"))) or _UNKNOWN
        if node.value == "join":
            length = count * item.most if held else 0
            length += args[1].most * max(count - 1, 0) if len(args) > 1 else 0
            return Estimate(_scaled(length), Size(0, length))
        if not held:
            return Estimate(_scaled(count))
        return Estimate(count * (1 + (_scaled(item.most) if held[0].kind in ("string", "bytes") else 0)))

    def _loop(self, node: Expr, scope: dict[str, Estimate]) -> Estimate:
        (macro, *names), source = node.value, self.of(node.args[0], scope)
        if macro.startswith("opt"):
            body = self.of(node.args[1], {**scope, names[0]: Estimate(0)})
            return Estimate(2 * source.cost + 2 + _LIST + body.cost + (macro == "optMap"), _UNKNOWN)
        is_list = node.args[0].type.kind == "list"
        key, value = source.entries or (None, None)
        index = Estimate(0, key, (*source.path, "@indices" if is_list else "@keys"))
        item = Estimate(0, value, (*source.path, "@items" if is_list else "@values"))
        values = [item] if is_list and len(names) == 1 else [index, item]
        inner = {**scope, **dict(zip(names, values, strict=False))}
        bodies = [self.of(body, inner) for body in node.args[1:]]
        if macro == "filter":
            bodies.append(self.of(Expr("name", names[0], type=node.type.params[0]), inner))
        step = sum(body.cost for body in bodies) + _PER_ITEM.get(macro, _LIST + 2)
        cost = source.cost + source.most * step + 1
        if node.type.kind == "bool":
            return Estimate(cost + (macro in ("exists_one", "existsOne")))
        if node.type.kind == "map":
            return Estimate(cost + _MAP, source.bounds)
        size = source.bounds if "loop_sizes" in self.has else _UNKNOWN
        return Estimate(cost + _LIST, size, (), (_ONE, Size(0, bodies[-1].most)))


def _on_text(node: Expr, kinds: tuple[str, ...], args: list[Estimate]) -> Estimate | None:
    name = node.value
    if kinds[:1] != ("string",):
        return None
    text = args[0]
    if name in ("lowerAscii", "upperAscii", "substring", "trim", "url", "format"):
        return Estimate(_scaled(text.most), None if name == "format" else text.bounds)
    if name in ("find", "findAll") or (name == "matches" and node.kind == "method"):
        cost = _scaled(text.most + 1) * _scaled(args[1].most, _PATTERN_BYTE)
        return Estimate(cost, None if name == "matches" else Size(0, text.most))
    if name in ("startsWith", "endsWith", "contains"):
        return Estimate(_scaled(args[1].most) * (_scaled(text.most) if name == "contains" else 1))
    if name == "split":
        limit = node.args[2].value if len(args) > 2 and node.args[2].kind == "literal" else text.most
        return Estimate(_scaled(text.most, 2 * _BYTE), Size(0, limit % 2**64))
    if name == "replace":
        return Estimate(_scaled(text.most, 2 * _BYTE), Size(0, _replaced(text.most, args[1].bounds, args[2].most)))
    if name in ("bytes", "strings.quote"):
        return Estimate(_scaled(text.most), Size(0, text.most * 4 if name == "bytes" else text.most * 2 + 2))
    return None


def _replaced(length: int, old: Size, new: int) -> int:
    if not old.least:
        return (length + 1) * new + length
    return length if new <= old.least else -(-length // old.least) * new


def _on_others(node: Expr, kinds: tuple[str, ...], args: list[Estimate]) -> Estimate:
    name = node.value
    if name == "string" and kinds == ("bytes",):
        return Estimate(_scaled(args[0].most), Size(0, args[0].most))
    if name.startswith("sets."):
        return Estimate(args[0].most * args[1].most * (2 if name == "sets.equivalent" else 1) + 1)
    if name == "validate":
        return Estimate(_scaled(args[1].most) * 32)
    if name in ("containsIP", "containsCIDR"):
        return Estimate((4 if name == "containsIP" else 7) + (_scaled(args[1].most) if kinds[1] == "string" else 0))
    if name in ("slice", "flatten", "sort", "reverse", "distinct", "lists.range"):
        return Estimate(1, Size(0, 1))  # a lower bound: no server that has these has been measured
    return Estimate(1)
