"""How a template uses each value: what it expects there, and under which conditions."""

from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from lintkit.manifest.values import Json, KeyPath
from lintkit.template.conditions.outline import PART
from lintkit.template.conditions.terms import (
    PASSING,
    Applied,
    Choice,
    Conditions,
    Known,
    MadeDict,
    Piece,
    Printed,
    TemplateTerm,
    value_path,
)
from lintkit.template.functions import function


class How(Enum):
    TEST = auto()
    COMPARED = auto()  # with a constant
    SCALAR = auto()  # printed as it is
    STRING = auto()  # given to a function that takes only a string
    LINES = auto()  # a string that is indented
    NAME = auto()  # of something that must exist, such as one of the chart's files
    NUMBER = auto()
    YAML = auto()  # written out whole
    LIST = auto()
    MAP = auto()
    RANGE = auto()
    PAIRS = auto()  # ranged over with its keys


class Use(NamedTuple):
    path: KeyPath
    how: How
    conditions: Conditions
    landing: tuple[str, ...] = ()
    constant: Json = None


# Below a value, these are no keys of it: the template has forgotten that `with` or `range` has moved the dot.
BUILT_IN = frozenset(("Values", "Release", "Chart", "Capabilities", "Template", "Files"))
_KEYWORDS = {"range": How.RANGE, "pairs": How.PAIRS, "name": How.NAME}
# A helper that is called all over one template is followed only the first few times.
_MOST_VISITS = 6


def uses_in(pieces: Iterable[Piece], tests: Iterable[tuple[str, Piece]]) -> list[Use]:
    finder = _UseFinder()
    found = [use for p in pieces for use in finder.find(p.term, How.SCALAR, p.conditions, p.landing)]
    for keyword, test in tests:
        found += finder.find(test.term, _KEYWORDS.get(keyword, How.TEST), test.conditions, ())
    meant = (use._replace(path=_meant(use.path)) for use in found)
    return [use for use in meant if use.path and BUILT_IN.isdisjoint(use.path)]


def _meant(path: KeyPath) -> KeyPath:
    """`.Values.env` within `with .Values.env` fails, and still shows what shape the value should have."""
    return path[path.index("Values") + 1 :] if "Values" in path else path


class _UseFinder:
    def __init__(self) -> None:
        self._visits: Counter[tuple[TemplateTerm, How]] = Counter()

    def find(self, term: TemplateTerm, how: How, conditions: Conditions, landing: tuple[str, ...]) -> Iterator[Use]:
        if isinstance(term, Known):
            return
        if path := value_path(term):
            yield Use(path, how, conditions, landing)
            return
        self._visits[term, how] += 1
        if self._visits[term, how] > _MOST_VISITS:
            return
        match term:
            case MadeDict(entries):
                for key, entry in entries.items():
                    yield from self.find(entry, how, conditions, (*landing, key))
            case Choice(options):
                yield from self._in_options(options, how, conditions, landing)
            case Printed(pieces):
                for piece in pieces:
                    yield from self.find(piece.term, How.SCALAR, conditions + piece.conditions, landing + piece.landing)
            case Applied(name, arguments):
                yield from _comparisons(term, conditions)
                inner = (*landing, PART) if name in ("printf", "print", "cat") and arguments[2:] else landing
                for argument in arguments[:1] if name == "tpl" else arguments:
                    yield from self.find(argument, _how_in(name, how), conditions, inner)

    def _in_options(
        self, options: tuple[Piece, ...], how: How, conditions: Conditions, landing: tuple[str, ...]
    ) -> Iterator[Use]:
        for option in options:
            yield from self.find(option.term, how, conditions + option.conditions, landing)
            if option.conditions:
                yield from self.find(option.conditions[-1].term, How.TEST, conditions, ())


def _how_in(name: str, outer: How) -> How:
    """How a function uses its arguments, when its result is used in the `outer` way."""
    if function(name).gives in PASSING or name == "list" or outer is How.NAME:
        return outer
    inner = How[function(name).takes]
    return outer if outer is How.LINES and inner is How.STRING else inner


def _comparisons(call: Applied, conditions: Conditions) -> Iterator[Use]:
    if not function(call.function).compares:
        return
    operands = [leaf for argument in call.arguments for leaf in _unwrapped(argument)]
    for path in filter(None, map(value_path, operands)):
        for constant in operands:
            if isinstance(constant, Known):
                yield Use(path, How.COMPARED, conditions, (), constant.value)


def _unwrapped(term: TemplateTerm) -> Iterator[TemplateTerm]:
    """Looks through conversions and defaults."""
    if isinstance(term, Applied) and function(term.function).converts:
        for argument in term.arguments:
            yield from _unwrapped(argument)
    else:
        yield term
