"""Finds values under which a template's conditions hold."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from lintkit.explore.samples import Samples
from lintkit.explore.trees import Assignments, settable, value_at
from lintkit.manifest.values import Json, JsonObject
from lintkit.template import functions
from lintkit.template.conditions.terms import (
    Applied,
    Choice,
    Condition,
    Conditions,
    Known,
    MadeDict,
    Piece,
    Printed,
    TemplateTerm,
    references,
    value_path,
)
from lintkit.template.functions import Gives, function

# Foretells what a term comes to with given values. It only chooses what to render, so it may be unsure.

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


class Forecast:
    """`read` gathers the values that the answers so far rest on."""

    def __init__(self, defaults: JsonObject, assignments: Assignments) -> None:
        self.defaults, self.assignments = defaults, assignments
        self.read: Assignments = {}
        self._known: dict[TemplateTerm, Json] = {}

    @cached_property
    def _unrecorded(self) -> "Forecast":
        return Forecast(self.defaults, self.assignments)

    def truth(self, term: TemplateTerm) -> bool | None:
        value = self.value(term)
        return None if value is UNKNOWN else bool(value)

    def holds(self, conditions: Conditions) -> bool | None:
        answer: bool | None = True
        for term, wanted in conditions:
            truth = self.truth(term)
            if truth is None:
                answer = None
            elif truth != wanted:
                return False
        return answer

    def value(self, term: TemplateTerm) -> Json:
        if isinstance(term, Known):
            return term.value
        if term not in self._known:
            self._known[term] = self._compute(term)
        return self._known[term]

    def _compute(self, term: TemplateTerm) -> Json:
        if path := value_path(term):
            self.read[path] = value_at(self.defaults, self.assignments, path)
            return self.read[path]
        match term:
            case MadeDict(entries):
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
                return self.value(option.term) if holds else UNKNOWN
        return None

    def _printed(self, pieces: Iterable[Piece]) -> Json:
        text, is_unsure = "", False
        for piece in pieces:
            holds = self.holds(piece.conditions)
            if holds is False:
                continue
            value = self.value(piece.term) if holds else UNKNOWN
            if value is _SOMETHING:
                return _SOMETHING
            is_unsure |= value is UNKNOWN
            text += "" if value is UNKNOWN else _text(value)
        return (_SOMETHING if text else UNKNOWN) if is_unsure else text

    def _applied(self, function: str, arguments: tuple[TemplateTerm, ...]) -> Json:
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

    def _first(self, arguments: tuple[TemplateTerm, ...], wanted: bool) -> Json:
        """The first argument whose truth is `wanted`, or else the last."""
        value, is_unsure = None, False
        for argument in arguments:
            value = self.value(argument)
            if value is UNKNOWN:
                is_unsure = True
            elif bool(value) == wanted:
                return (_SOMETHING if wanted else False) if is_unsure else value
        return UNKNOWN if is_unsure else value


def operands(function: str, arguments: tuple[TemplateTerm, ...]) -> tuple[TemplateTerm, ...]:
    """The arguments less separators and widths. A format counts, since it is printed."""
    if function in ("printf", "print", "append"):
        return arguments
    return tuple(argument for argument in arguments if not isinstance(argument, Known))


_MOST_STEPS = 150
_MOST_GUARDS = 12


class Solver:
    """What is assigned already is never changed. A condition that cannot be foretold counts as met."""

    def __init__(self, defaults: JsonObject, samples: Samples) -> None:
        self.defaults, self.samples = defaults, samples
        self._steps = 0

    def solutions(self, conditions: Conditions, given: Assignments, count: int = 1) -> list[Assignments]:
        self._steps = 0
        found = self._all(conditions, given)
        return list(islice((s for s in found if self.forecast(s).holds(conditions) is not False), count))

    def forecast(self, assignments: Assignments) -> Forecast:
        return Forecast(self.defaults, assignments)

    def ways_past(self, guard: Conditions, given: Assignments) -> list[Assignments]:
        """Values that keep a guard from refusing. Giving what it asks for comes before switching its feature off."""
        self._steps = 0
        return list(islice(self._broken(guard, given), _MOST_GUARDS))

    def past_guards(self, guards: Sequence[Conditions], given: Assignments, kept: Conditions = ()) -> Assignments:
        """`given` with what the guards that are sure to refuse it ask for, as far as the `kept` conditions allow."""
        for _ in range(_MOST_GUARDS):
            forecast = self.forecast(given)
            ways = (way for guard in guards if forecast.holds(guard) for way in self.ways_past(guard, given))
            way = next((way for way in ways if self.forecast(way).holds(kept) is not False), None)
            if way is None:
                break
            given = way
        return given

    def _all(self, conditions: Sequence[Condition], given: Assignments) -> Iterator[Assignments]:
        forecast = self.forecast(given)
        for index, (term, wanted) in enumerate(conditions):
            truth = forecast.truth(term)
            if truth == wanted:
                continue
            for solution in self._change(term, wanted, given):
                yield from self._all(conditions[index + 1 :], solution)
            if truth is not None:
                return
        yield given

    def _any(self, conditions: Sequence[Condition], given: Assignments) -> Iterator[Assignments]:
        for term, wanted in conditions:
            yield from self._change(term, wanted, given)

    def _broken(self, conditions: Conditions, given: Assignments) -> Iterator[Assignments]:
        opposites = [Condition(term, not wanted) for term, wanted in reversed(conditions)]
        return (way for way in self._any(opposites, given) if way != given)

    def _change(self, term: TemplateTerm, wanted: bool, given: Assignments) -> Iterator[Assignments]:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            return
        match term:
            case Applied("not" | "empty", (argument,)):
                yield from self._change(argument, not wanted, given)
            case Applied(name, arguments) if function(name).gives is Gives.CHOICE or function(name).keeps_emptiness:
                ordered = arguments[::-1] if name == "default" else operands(name, arguments)
                parts = [Condition(argument, wanted) for argument in ordered]
                yield from (self._all if (name == "and") == wanted else self._any)(parts, given)
            case Printed(pieces) if not wanted:
                forecast = self.forecast(given)
                printing = ((*piece.conditions, Condition(piece.term, True)) for piece in pieces)
                for way in self._broken(next(filter(forecast.holds, printing), ()), given):
                    yield from self._all([Condition(term, False)], way)
            case Choice(pieces) | Printed(pieces):
                for piece in pieces:
                    found = self._all((*piece.conditions, Condition(piece.term, wanted)), given)
                    yield from (way for way in found if self.forecast(way).truth(term) in (wanted, None))
            case _:
                yield from self._by_trying(term, wanted, given)

    def _by_trying(self, term: TemplateTerm, wanted: bool, given: Assignments) -> Iterator[Assignments]:
        for path in dict.fromkeys(map(settable, references(term))):
            if not path or any(path[:length] in given for length in range(1, len(path) + 1)):
                continue
            for sample in (*self.samples.of(path), *self.samples.emptied(path), *self.samples.other_types(path)):
                if self.forecast(changed := given | {path: sample}).truth(term) == wanted:
                    yield changed
