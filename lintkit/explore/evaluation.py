"""Foretells what a symbol comes to with given values. It only chooses what to render, so it may be unsure."""

import operator
from collections.abc import Callable, Iterable
from functools import cached_property

from lintkit.explore.trees import Assignments, value_at
from lintkit.manifest.values import Json, JsonObject
from lintkit.template import functions
from lintkit.template.conditions.symbols import (
    Applied,
    Choice,
    Conditions,
    Constant,
    Piece,
    Printed,
    Record,
    Symbol,
    value_path,
)

UNKNOWN = object()
_SOMETHING = object()  # unknown, but not empty
_KINDS = {dict: "map", list: "slice", str: "string", bool: "bool", int: "float64", float: "float64"}


def _text(value: Json) -> str:
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)


_FUNCTIONS: dict[str, Callable[..., Json]] = {
    "eq": lambda first, *others: first in others,
    "ne": operator.ne,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
    "mul": operator.mul,
    "add": operator.add,
    "len": len,
    "int": lambda value: int(value or 0),
    "int64": lambda value: int(value or 0),
    "until": lambda count: [0] * min(count, 2),
    "toString": _text,
    "lower": str.lower,
    "upper": str.upper,
    "trim": str.strip,
    "list": lambda *items: list(items),
    "has": lambda item, items: item in (items or ()),
    "hasKey": lambda mapping, key: key in mapping,
    "contains": lambda part, text: part in text,
    "hasPrefix": lambda part, text: text.startswith(part),
    "hasSuffix": lambda part, text: text.endswith(part),
    "kindIs": lambda kind, value: kind == _KINDS.get(type(value), "invalid"),
    "typeIs": lambda kind, value: kind == _KINDS.get(type(value)),
    "kindOf": lambda value: _KINDS.get(type(value), "invalid"),
}


class Evaluation:
    """`read` gathers the values that the answers so far rest on."""

    def __init__(self, defaults: JsonObject, assignments: Assignments) -> None:
        self.defaults, self.assignments = defaults, assignments
        self.read: Assignments = {}
        self._known: dict[Symbol, Json] = {}

    @cached_property
    def _unrecorded(self) -> "Evaluation":
        return Evaluation(self.defaults, self.assignments)

    def truth(self, symbol: Symbol) -> bool | None:
        value = self.value(symbol)
        return None if value is UNKNOWN else bool(value)

    def holds(self, conditions: Conditions) -> bool | None:
        answer: bool | None = True
        for symbol, wanted in conditions:
            truth = self.truth(symbol)
            if truth is None:
                answer = None
            elif truth != wanted:
                return False
        return answer

    def value(self, symbol: Symbol) -> Json:
        if isinstance(symbol, Constant):
            return symbol.value
        if symbol not in self._known:
            self._known[symbol] = self._compute(symbol)
        return self._known[symbol]

    def _compute(self, symbol: Symbol) -> Json:
        if path := value_path(symbol):
            self.read[path] = value_at(self.defaults, self.assignments, path)
            return self.read[path]
        match symbol:
            case Record(entries):
                return _SOMETHING if entries else {}
            case Choice(options):
                return self._chosen(options)
            case Printed(pieces):
                return self._printed(pieces)
            case Applied(function, arguments):
                return self._applied(function, arguments)
        return UNKNOWN

    def _chosen(self, options: Iterable[Piece]) -> Json:
        for option in options:
            holds = self.holds(option.conditions)
            if holds is not False:
                return self.value(option.symbol) if holds else UNKNOWN
        return None

    def _printed(self, pieces: Iterable[Piece]) -> Json:
        text, is_unsure = "", False
        for piece in pieces:
            holds = self.holds(piece.conditions)
            if holds is False:
                continue
            value = self.value(piece.symbol) if holds else UNKNOWN
            if value is _SOMETHING:
                return _SOMETHING
            is_unsure |= value is UNKNOWN
            text += "" if value is UNKNOWN else _text(value)
        return (_SOMETHING if text else UNKNOWN) if is_unsure else text

    def _applied(self, function: str, arguments: tuple[Symbol, ...]) -> Json:
        if function == "or" and (deciding := next(filter(self._unrecorded.truth, arguments), None)):
            return self.value(deciding)  # it does not rest on the others, so they can be switched on beside it
        if function in ("and", "or", "coalesce", "default"):
            return self._first(arguments[::-1] if function == "default" else arguments, function != "and")
        if function in ("not", "empty") and arguments:
            truth = self.truth(arguments[0])
            return UNKNOWN if truth is None else not truth
        if function in ("tpl", "required") and arguments:
            return self.value(arguments[0 if function == "tpl" else -1])
        if functions.function(function).keeps_emptiness:
            truths = [self.truth(argument) for argument in operands(function, arguments)]
            return _SOMETHING if any(truths) else UNKNOWN if None in truths else ""
        if function not in _FUNCTIONS:
            return UNKNOWN
        values = [self.value(argument) for argument in arguments]
        if any(value is UNKNOWN or value is _SOMETHING for value in values):
            return UNKNOWN
        try:
            return _FUNCTIONS[function](*values)
        except (TypeError, ValueError, AttributeError, OverflowError):
            return UNKNOWN

    def _first(self, arguments: tuple[Symbol, ...], wanted: bool) -> Json:
        """The first argument whose truth is `wanted`, or else the last."""
        value, is_unsure = None, False
        for argument in arguments:
            value = self.value(argument)
            if value is UNKNOWN:
                is_unsure = True
            elif bool(value) == wanted:
                return (_SOMETHING if wanted else False) if is_unsure else value
        return UNKNOWN if is_unsure else value


def operands(function: str, arguments: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
    """The arguments less separators and widths. A format counts, since it is printed."""
    if function in ("printf", "print", "append"):
        return arguments
    return tuple(argument for argument in arguments if not isinstance(argument, Constant))
