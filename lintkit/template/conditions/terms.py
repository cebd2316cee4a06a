"""What an expression of a template stands for, before the values are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lintkit.manifest.values import Json, KeyPath
from lintkit.template.functions import Gives, function

# Steps of a path that stand for any entry of a list or map, and for its key.
ITEM, KEY = "<item>", "<key>"
# These give entries of their arguments.
PASSING = (Gives.CHOICE, Gives.FIRST_ARGUMENT, Gives.LAST_ARGUMENT, Gives.MERGE, Gives.ITEMS, Gives.COMPARED_ITEMS)
_MOST_OPTIONS = 12


@dataclass(frozen=True, eq=False, slots=True)
class Known:
    value: Json


@dataclass(frozen=True, slots=True)
class RootPath:
    """A path from the template's root context, such as ("Values", "image")."""

    path: KeyPath


@dataclass(frozen=True, eq=False, slots=True)
class MadeDict:
    """What `dict` makes."""

    entries: "dict[str, TemplateTerm]"


@dataclass(frozen=True, eq=False, slots=True)
class Applied:
    function: str
    arguments: "tuple[TemplateTerm, ...]"


class Condition(NamedTuple):
    term: "TemplateTerm"
    wanted: bool


Conditions = tuple[Condition, ...]


class Piece(NamedTuple):
    """A value that counts only under some conditions. `landing` holds the YAML keys above where it is printed."""

    conditions: Conditions
    term: "TemplateTerm"
    landing: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    """The first option whose conditions hold."""

    options: tuple[Piece, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Printed:
    """The output of a named template: all the pieces whose conditions hold."""

    pieces: tuple[Piece, ...]


TemplateTerm = Known | RootPath | MadeDict | Applied | Choice | Printed
ROOT = RootPath(())
OPAQUE = Applied("", ())


def value_path(term: TemplateTerm) -> KeyPath | None:
    """The path within the chart's values, if the term is one of them."""
    is_value = isinstance(term, RootPath) and len(term.path) > 1 and term.path[0] == "Values"
    return term.path[1:] if is_value and isinstance(term, RootPath) else None


def member(term: TemplateTerm, name: str) -> TemplateTerm:
    """A field of the term; or with ITEM and KEY, what `range` gives."""
    match term:
        case RootPath(("Values",)) if name == "AsMap":
            return term
        case RootPath(path):
            return RootPath((*path, name))
        case MadeDict(entries) if name not in (ITEM, KEY):
            return entries.get(name, Known(None))
        case Choice(options):
            return Choice(tuple(Piece(o.conditions, member(o.term, name)) for o in options[:_MOST_OPTIONS]))
        case Applied("list", items) if name == ITEM:
            return Applied("coalesce", items)
        case Applied(called, arguments) if function(called).gives in PASSING:
            found = (member(argument, name) for argument in arguments if not isinstance(argument, Known))
            known = [one for one in found if one is not OPAQUE and not isinstance(one, Known)]
            if called == "default":
                known.reverse()
            if known:
                return known[0] if len(known) == 1 else Applied("coalesce", tuple(known[:_MOST_OPTIONS]))
    return OPAQUE


def references(term: TemplateTerm, seen: set[TemplateTerm] | None = None) -> Iterator[KeyPath]:
    """The values that the term depends on."""
    seen = set() if seen is None else seen
    if term in seen:
        return
    seen.add(term)
    if path := value_path(term):
        yield path
    for part in _parts(term):
        yield from references(part, seen)


def _parts(term: TemplateTerm) -> Iterator[TemplateTerm]:
    match term:
        case Applied(_, arguments):
            yield from arguments
        case MadeDict(entries):
            yield from entries.values()
        case Choice(pieces) | Printed(pieces):
            for piece in pieces:
                yield piece.term
                yield from (condition.term for condition in piece.conditions)
