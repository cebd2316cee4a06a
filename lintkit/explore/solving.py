"""Finds values under which a template's conditions hold."""

from collections.abc import Iterator, Sequence
from itertools import islice

from lintkit.explore.evaluation import Evaluation, operands
from lintkit.explore.samples import Samples
from lintkit.explore.trees import Assignments, settable
from lintkit.manifest.values import JsonObject
from lintkit.template.conditions.symbols import Applied, Choice, Condition, Conditions, Printed, Symbol, references
from lintkit.template.functions import Gives, function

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
        return list(islice((s for s in found if self.evaluate(s).holds(conditions) is not False), count))

    def evaluate(self, assignments: Assignments) -> Evaluation:
        return Evaluation(self.defaults, assignments)

    def ways_past(self, guard: Conditions, given: Assignments) -> list[Assignments]:
        """Values that keep a guard from refusing. Giving what it asks for comes before switching its feature off."""
        self._steps = 0
        return list(islice(self._broken(guard, given), _MOST_GUARDS))

    def past_guards(self, guards: Sequence[Conditions], given: Assignments, kept: Conditions = ()) -> Assignments:
        """`given` with what the guards that are sure to refuse it ask for, as far as the `kept` conditions allow."""
        for _ in range(_MOST_GUARDS):
            evaluation = self.evaluate(given)
            ways = (way for guard in guards if evaluation.holds(guard) for way in self.ways_past(guard, given))
            way = next((way for way in ways if self.evaluate(way).holds(kept) is not False), None)
            if way is None:
                break
            given = way
        return given

    def _all(self, conditions: Sequence[Condition], given: Assignments) -> Iterator[Assignments]:
        evaluation = self.evaluate(given)
        for index, (symbol, wanted) in enumerate(conditions):
            truth = evaluation.truth(symbol)
            if truth == wanted:
                continue
            for solution in self._change(symbol, wanted, given):
                yield from self._all(conditions[index + 1 :], solution)
            if truth is not None:
                return
        yield given

    def _any(self, conditions: Sequence[Condition], given: Assignments) -> Iterator[Assignments]:
        for symbol, wanted in conditions:
            yield from self._change(symbol, wanted, given)

    def _broken(self, conditions: Conditions, given: Assignments) -> Iterator[Assignments]:
        opposites = [Condition(symbol, not wanted) for symbol, wanted in reversed(conditions)]
        return (way for way in self._any(opposites, given) if way != given)

    def _change(self, symbol: Symbol, wanted: bool, given: Assignments) -> Iterator[Assignments]:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            return
        match symbol:
            case Applied("not" | "empty", (argument,)):
                yield from self._change(argument, not wanted, given)
            case Applied(name, arguments) if function(name).gives is Gives.CHOICE or function(name).keeps_emptiness:
                ordered = arguments[::-1] if name == "default" else operands(name, arguments)
                parts = [Condition(argument, wanted) for argument in ordered]
                yield from (self._all if (name == "and") == wanted else self._any)(parts, given)
            case Printed(pieces) if not wanted:
                evaluation = self.evaluate(given)
                printing = ((*piece.conditions, Condition(piece.symbol, True)) for piece in pieces)
                for way in self._broken(next(filter(evaluation.holds, printing), ()), given):
                    yield from self._all([Condition(symbol, False)], way)
            case Choice(pieces) | Printed(pieces):
                for piece in pieces:
                    found = self._all((*piece.conditions, Condition(piece.symbol, wanted)), given)
                    yield from (way for way in found if self.evaluate(way).truth(symbol) in (wanted, None))
            case _:
                yield from self._by_trying(symbol, wanted, given)

    def _by_trying(self, symbol: Symbol, wanted: bool, given: Assignments) -> Iterator[Assignments]:
        for path in dict.fromkeys(map(settable, references(symbol))):
            if not path or any(path[:length] in given for length in range(1, len(path) + 1)):
                continue
            for sample in (*self.samples.of(path), *self.samples.emptied(path)):
                if self.evaluate(changed := given | {path: sample}).truth(symbol) == wanted:
                    yield changed
