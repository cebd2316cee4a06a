"""Walks a template with terms in place of values, through its includes, and notes what depends on which value."""

import re
from collections import ChainMap
from typing import NamedTuple

from lintkit.template import syntax
from lintkit.template.conditions.outline import Outline
from lintkit.template.conditions.terms import (
    ITEM,
    KEY,
    OPAQUE,
    ROOT,
    Applied,
    Choice,
    Condition,
    Conditions,
    Known,
    MadeDict,
    Piece,
    Printed,
    RootPath,
    TemplateTerm,
    member,
)
from lintkit.template.conditions.uses import Use, uses_in
from lintkit.template.functions import Gives, function
from lintkit.template.library import Library
from lintkit.template.syntax import (
    Body,
    Call,
    ControlBlock,
    Expression,
    FieldAccess,
    Literal,
    Printout,
    Text,
    VariableAssignment,
)

_DEEPEST_INCLUDE = 12
_MOST_INCLUDES = 5000  # and rounds of loops
_LONGEST_UNROLLED = 12


class ConditionalBody(NamedTuple):
    """`place` is the file and the offset of the body. `is_measured` says that a render can tell if it was reached."""

    place: tuple[str, int]
    conditions: Conditions
    is_measured: bool


class _Gathered(NamedTuple):
    """One template or helper. The conditions in it count from its own start."""

    pieces: list[Piece]
    branches: list[ConditionalBody]
    guards: list[Conditions]  # when the chart itself refuses the values
    tests: list[tuple[str, Piece]]  # what each `if`, `with`, `range` and method looks at


class TemplateFacts(NamedTuple):
    """With what the helpers that it includes do."""

    branches: list[ConditionalBody]
    guards: list[Conditions]
    uses: list[Use]
    objects: list[Conditions]  # when it starts an object


class ConditionReader:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._done: dict[tuple[str, RootPath], tuple[_Gathered, Printed]] = {}
        self._running: list[str] = []
        self._includes = 0
        self.stored: dict[str, Choice] = {}  # what `set` has put into the root context

    def read(self, helm_path: str) -> TemplateFacts:
        self._includes = 0
        pieces, branches, guards, tests = self.include(helm_path, ROOT)[0]
        objects = [piece.conditions for piece in pieces if _starts_object(piece.term)]
        return TemplateFacts(branches, guards, uses_in(pieces, tests), objects)

    def rounds(self, looped: TemplateTerm) -> list[tuple[TemplateTerm, TemplateTerm, TemplateTerm]]:
        """For each round of a `range`: what must not be empty, the item and the key."""
        found: list[tuple[TemplateTerm, TemplateTerm, TemplateTerm]] = []
        match looped:
            case MadeDict(entries):
                found = [(looped, item, Known(key)) for key, item in entries.items()]
            case Applied("list", items):
                found = [(looped, item, Known(index)) for index, item in enumerate(items)]
            case Applied(name, (others, item)) if function(name).gives is Gives.MORE_ITEMS:
                found = [(Known(True), item, OPAQUE), *self.rounds(others)]
        self._includes += len(found)
        is_unrolled = 0 < len(found) <= _LONGEST_UNROLLED and self._includes <= _MOST_INCLUDES
        return found if is_unrolled else [(looped, member(looped, ITEM), member(looped, KEY))]

    def include(self, name: str, context: TemplateTerm) -> tuple[_Gathered, TemplateTerm]:
        if isinstance(context, RootPath) and (name, context) in self._done:
            return self._done[name, context]
        self._includes += 1
        is_too_much = len(self._running) > _DEEPEST_INCLUDE or self._includes > _MOST_INCLUDES
        if not self._library.named(name) or name in self._running or is_too_much:
            return _Gathered([], [], [], []), OPAQUE
        file, _, body = self._library.named(name)[0]
        self._running.append(name)
        walk = _Walk(self, file, context)
        walk.body(body, ChainMap({".": context, "$": context}), ())
        self._running.pop()
        result = walk.reading, Printed(tuple(walk.reading.pieces))
        if isinstance(context, RootPath):
            self._done[name, context] = result
        return result


class _Walk:
    def __init__(self, reader: ConditionReader, file: str, context: TemplateTerm) -> None:
        self.reader, self.file = reader, file
        self.has_root = context == ROOT or (isinstance(context, MadeDict) and ROOT in context.entries.values())
        self.reading = _Gathered([], [], [], [])
        self.outline = Outline()

    def body(self, body: Body, scope: ChainMap[str, TemplateTerm], conditions: Conditions) -> None:
        for node in body.nodes:
            match node:
                case Text(text):
                    self.outline.add_text(text)
                    if text.strip():
                        self.reading.pieces.append(Piece(conditions, Known(text)))
                case Printout(value):
                    term = self._term(value, scope, conditions)
                    self.reading.pieces.append(Piece(conditions, term, self.outline.add_output(*_indent(value))))
                case VariableAssignment(variable, value, True):
                    scope[variable] = self._term(value, scope, conditions)
                    if any(isinstance(part, Call) and part.function == "include" for part in syntax.parts(value)):
                        # What is taken out of a helper's output later cannot be followed back into the helper.
                        self.reading.tests.append(("if", Piece(conditions, scope[variable])))
                case VariableAssignment(variable, value):
                    _assign(scope, variable, Piece(conditions, self._term(value, scope, conditions)))
                case ControlBlock():
                    self._block(node, scope, conditions)

    def _block(self, block: ControlBlock, scope: ChainMap[str, TemplateTerm], conditions: Conditions) -> None:
        tested = self._term(block.value, scope, conditions)
        is_loop = block.keyword == "range"
        self.reading.tests.append(("pairs" if len(block.variables) > 1 else block.keyword, Piece(conditions, tested)))
        names = dict.fromkeys(block.variables, tested)
        for needed, item, key in self.reader.rounds(tested) if is_loop else [(tested, tested, tested)]:
            variables = dict(zip(reversed(block.variables), (item, key), strict=False))
            dot = {} if block.keyword == "if" else {".": item}
            self._branch(block.body, scope.new_child(variables | dot), (*conditions, Condition(needed, True)))
        if block.otherwise:
            self._branch(block.otherwise, scope.new_child(names), (*conditions, Condition(tested, False)))

    def _branch(self, body: Body, scope: ChainMap[str, TemplateTerm], conditions: Conditions) -> None:
        self.reading.branches.append(ConditionalBody((self.file, body.start), conditions, self.has_root))
        self.body(body, scope, conditions)

    def _term(self, expression: Expression, scope: ChainMap[str, TemplateTerm], conditions: Conditions) -> TemplateTerm:
        if isinstance(expression, Literal):
            return Known(expression.value)
        if isinstance(expression, FieldAccess):
            base = expression.base
            term = scope.get(base, OPAQUE) if isinstance(base, str) else self._term(base, scope, conditions)
            for name in expression.names:
                term = (term == ROOT and self.reader.stored.get(name)) or member(term, name)
            return term
        arguments = tuple(self._term(argument, scope, conditions) for argument in expression.arguments)
        if not isinstance(called := expression.function, str):  # a method, such as `.Files.Get`
            self.reading.tests.extend(("name", Piece(conditions, argument)) for argument in arguments if called.names)
            return Applied("", arguments)
        match called, arguments:
            case "include" | "template", (_, *_):
                return self._include(arguments, conditions)
            case "fail", _:
                self.reading.guards.append(conditions)
            case "required", (*_, needed):
                self.reading.guards.append((*conditions, Condition(needed, False)))
            case "set", (RootPath(()), Known(str(key)), value):
                earlier = self.reader.stored.get(key, Choice(())).options
                self.reader.stored[key] = Choice((Piece(conditions, value), *earlier))
        return _call(called, arguments)

    def _include(self, arguments: tuple[TemplateTerm, ...], conditions: Conditions) -> TemplateTerm:
        if not isinstance(name := arguments[0], Known):
            return OPAQUE
        inner, printed = self.reader.include(str(name.value), arguments[1] if arguments[1:] else OPAQUE)
        own = self.reading
        own.branches.extend(ConditionalBody(b.place, conditions + b.conditions, b.is_measured) for b in inner.branches)
        own.guards.extend(conditions + guard for guard in inner.guards)
        own.tests.extend((how, Piece(conditions + test.conditions, test.term)) for how, test in inner.tests)
        return printed


def _starts_object(term: TemplateTerm) -> bool:
    return isinstance(term, Known) and re.search(r"^kind:", str(term.value), re.M) is not None


def _assign(scope: ChainMap[str, TemplateTerm], variable: str, assigned: Piece) -> None:
    for names in scope.maps:
        if variable in names:
            old = names[variable]
            earlier = old.options if isinstance(old, Choice) else (Piece((), old),)
            names[variable] = assigned.term if names is scope.maps[0] else Choice((assigned, *earlier))
            return


def _call(called: str, arguments: tuple[TemplateTerm, ...]) -> TemplateTerm:
    match function(called).gives, arguments:
        case Gives.DICT, _:
            pairs = zip(arguments[::2], arguments[1::2], strict=False)
            return MadeDict({str(key.value): value for key, value in pairs if isinstance(key, Known)})
        case Gives.LIST, _:
            return Applied("list", arguments)
        case Gives.TERNARY, (first, second, test):
            return Choice((Piece((Condition(test, True),), first), Piece((), second)))
        case Gives.MEMBER, (holder, *keys):
            return _indexed(holder, keys)
        case Gives.DIG, (*keys, fallback, holder):
            return Applied("default", (fallback, _indexed(holder, keys)))
        case Gives.ITEM, (holder,) if called == "first":
            return member(holder, ITEM)
    return Applied(called, arguments)


def _indexed(term: TemplateTerm, keys: list[TemplateTerm]) -> TemplateTerm:
    for key in keys:
        step = key.value if isinstance(key, Known) else None
        if isinstance(term, Applied) and term.function == "list" and step in range(len(term.arguments)):
            term = term.arguments[int(step or 0)]
        else:
            term = member(term, step if isinstance(step, str) else ITEM)
    return term


def _indent(expression: Expression) -> tuple[int | None, bool]:
    """By how much the output is indented, and whether it starts a line of its own."""
    for part in syntax.parts(expression):
        match part:
            case Call("indent" | "nindent" as function, (Literal(int(width)), *_)):
                return width, function == "nindent"
    return None, False
