"""What an expression of a template stands for, before the values are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lintkit.manifest.values import Json
from lintkit.template.functions import Gives, function
from lintkit.template.library import KeyPath

# Steps of a path that stand for any entry of a list or map, and for its key.
ITEM, KEY = "<item>", "<key>"
# These give entries of their arguments.
PASSING = (Gives.CHOICE, Gives.FIRST_ARGUMENT, Gives.LAST_ARGUMENT, Gives.MERGE, Gives.ITEMS, Gives.COMPARED_ITEMS)
_MOST_OPTIONS = 12


@dataclass(frozen=True, eq=False, slots=True)
class Constant:
    value: Json


@dataclass(frozen=True, slots=True)
class Reference:
    """A path from the template's root context, such as ("Values", "image")."""

    path: KeyPath


@dataclass(frozen=True, eq=False, slots=True)
class Record:
    """What `dict` makes."""

    entries: "dict[str, Symbol]"


@dataclass(frozen=True, eq=False, slots=True)
class Applied:
    function: str
    arguments: "tuple[Symbol, ...]"


class Condition(NamedTuple):
    symbol: "Symbol"
    wanted: bool


Conditions = tuple[Condition, ...]


class Piece(NamedTuple):
    """A value that counts only under some conditions. `landing` holds the YAML keys above where it is printed."""

    conditions: Conditions
    symbol: "Symbol"
    landing: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    """The first option whose conditions hold."""

    options: tuple[Piece, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Printed:
    """The output of a named template: all the pieces whose conditions hold."""

    pieces: tuple[Piece, ...]


Symbol = Constant | Reference | Record | Applied | Choice | Printed
ROOT = Reference(())
OPAQUE = Applied("", ())


def value_path(symbol: Symbol) -> KeyPath | None:
    """The path within the chart's values, if the symbol is one of them."""
    is_value = isinstance(symbol, Reference) and len(symbol.path) > 1 and symbol.path[0] == "Values"
    return symbol.path[1:] if is_value and isinstance(symbol, Reference) else None


def member(symbol: Symbol, name: str) -> Symbol:
    """A field of the symbol; or with ITEM and KEY, what `range` gives."""
    match symbol:
        case Reference(("Values",)) if name == "AsMap":
            return symbol
        case Reference(path):
            return Reference((*path, name))
        case Record(entries) if name not in (ITEM, KEY):
            return entries.get(name, Constant(None))
        case Choice(options):
            return Choice(tuple(Piece(o.conditions, member(o.symbol, name)) for o in options[:_MOST_OPTIONS]))
        case Applied("list", items) if name == ITEM:
            return Applied("coalesce", items)
        case Applied(called, arguments) if function(called).gives in PASSING:
            found = (member(argument, name) for argument in arguments if not isinstance(argument, Constant))
            known = [one for one in found if one is not OPAQUE and not isinstance(one, Constant)]
            if called == "default":
                known.reverse()
            if known:
                return known[0] if len(known) == 1 else Applied("coalesce", tuple(known[:_MOST_OPTIONS]))
    return OPAQUE


def references(symbol: Symbol, seen: set[Symbol] | None = None) -> Iterator[KeyPath]:
    """The values that the symbol depends on."""
    seen = set() if seen is None else seen
    if symbol in seen:
        return
    seen.add(symbol)
    if path := value_path(symbol):
        yield path
    for part in _parts(symbol):
        yield from references(part, seen)


def _parts(symbol: Symbol) -> Iterator[Symbol]:
    match symbol:
        case Applied(_, arguments):
            yield from arguments
        case Record(entries):
            yield from entries.values()
        case Choice(pieces) | Printed(pieces):
            for piece in pieces:
                yield piece.symbol
                yield from (condition.symbol for condition in piece.conditions)
