"""Runs a template on symbols in place of values, taking every branch."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lintkit.manifest.values import Json, JsonObject, KeyPath
from lintkit.template import syntax
from lintkit.template.functions import Gives, function
from lintkit.template.library import ANY, ChartScope, Code, Library
from lintkit.template.reads import symbols
from lintkit.template.reads.functions import Functions
from lintkit.template.reads.symbols import (
    NOTHING,
    UNKNOWN,
    Builtin,
    Constant,
    MadeCollection,
    Read,
    Symbols,
    Value,
    either,
    one,
)
from lintkit.template.syntax import (
    Body,
    Call,
    ControlBlock,
    Expression,
    FieldAccess,
    Literal,
    Printout,
    TemplateNode,
    Text,
    VariableAssignment,
)

_DEEPEST_INCLUDE = 24
_MOST_INCLUDES = 20_000
_LONGEST_UNROLLED = 24
_MAY_READ = re.compile(rb"\{\{[^}]*(?:Values|include|template)")

VariableSymbols = dict[str, Symbols]


class Site(NamedTuple):
    """An action that uses values. Lines that only print text have none."""

    file: str
    line: int
    code: Expression
    reads: frozenset[Read]  # with those of the templates that it includes
    included: "Sequence[Site]"
    branches: "Sequence[Branch]" = ()


class Branch(NamedTuple):
    body: Body
    sites: Sequence[Site]


class TemplateRun(NamedTuple):
    sites: Sequence[Site]
    printed: Symbols
    reads: frozenset[Read]


class Interpreter:
    """For the templates of one scope. A helper is run once for each distinct argument."""

    def __init__(self, library: Library, scope: ChartScope, values: JsonObject) -> None:
        self.library, self.scope, self.values = library, scope, values
        self._results: dict[tuple[str, Symbols], TemplateRun] = {}
        self._running: list[str] = []

    def run(self, code: Code, dot: Symbols) -> TemplateRun:
        if (code.name, dot) in self._results:
            return self._results[code.name, dot]
        is_recursive = self._running.count(code.name) > 1
        if is_recursive or len(self._running) > _DEEPEST_INCLUDE or len(self._results) > _MOST_INCLUDES:
            functions = Functions(self.scope)
            printed = functions.computed([dot]) if is_recursive else functions.serialized([dot])
            return TemplateRun((), printed, frozenset(functions.reads))
        self._running.append(code.name)
        frame = _Frame(self, code.file)
        sites = frame.nodes(code.body.nodes, {".": dot, "$": dot})
        self._running.pop()
        result = self._results[code.name, dot] = TemplateRun(sites, frame.result(), frozenset(frame.reads))
        return result


class _ActionRun(Functions):
    """The evaluation of one action."""

    def __init__(self, interpreter: Interpreter, variables: VariableSymbols) -> None:
        super().__init__(interpreter.scope)
        self.interpreter, self.variables = interpreter, variables
        self.included: list[Site] = []

    def value(self, expression: Expression) -> Symbols:
        if isinstance(expression, Literal):
            return one(Constant(str(expression.value)))
        if isinstance(expression, Call):
            return self._call(expression)
        base = expression.base
        value = self.variables.get(base, UNKNOWN) if isinstance(base, str) else self.value(base)
        for name in expression.names:
            value = symbols.member(value, name, self.scope)
        return value

    def _call(self, call: Call) -> Symbols:
        arguments = [self.value(argument) for argument in call.arguments]
        if isinstance(call.function, FieldAccess):
            return self.computed([self.value(call.function._replace(names=call.function.names[:-1])), *arguments])
        if arguments and call.function in ("include", "template"):
            return self._include(arguments[0], either(arguments[1:]))
        if arguments and call.function == "tpl":
            ran = self._run(_strings(arguments[0], self.interpreter.values), arguments[-1])
            return self.computed([arguments[0], ran])
        result = self.call(call.function, arguments)
        if arguments and function(call.function).gives in (Gives.MERGE, Gives.SET):
            self._changed_in_place(call.arguments[0], arguments[1:], result)
        return result

    def _include(self, name: Symbols, dot: Symbols) -> Symbols:
        names = symbols.texts(name)
        if ANY in names:
            return self.serialized([name, dot])
        found = (code for pattern in sorted(names) for code in self.interpreter.library.named(pattern))
        return self._run(found, dot) | self.use(name, True)

    def _run(self, codes: Iterable[Code], dot: Symbols) -> Symbols:
        results = [self.interpreter.run(code, dot) for code in codes]
        self.included += (site for result in results for site in result.sites)
        self.reads.update(*(result.reads for result in results))
        return either(result.printed for result in results) or UNKNOWN

    def _changed_in_place(self, target: Expression, added: Sequence[Symbols], result: Symbols) -> None:
        if isinstance(target, Call):
            return
        self.computed(added)
        if isinstance(target, FieldAccess) and isinstance(target.base, str) and not target.names:
            self.variables[target.base] = result


class _Frame:
    """One run of one template."""

    def __init__(self, interpreter: Interpreter, file: str) -> None:
        self.interpreter, self.file = interpreter, file
        self.printed: list[Symbols] = []
        self.reads: set[Read] = set()

    def result(self) -> Symbols:
        """A helper that prints one constant may be naming a key."""
        text = Functions(self.interpreter.scope)
        return (text.joined(self.printed) if len(self.printed) == 1 else text.computed(self.printed)) | self.reads

    def nodes(self, nodes: Sequence[TemplateNode], variables: VariableSymbols) -> list[Site]:
        """Changes `variables` as the nodes do, but for those that they declare."""
        sites: list[Site] = []
        shadowed: dict[str, Symbols] = {}
        for node in nodes:
            if isinstance(node, Text):
                self.printed.append(UNKNOWN)
                continue
            action = _ActionRun(self.interpreter, variables)
            value = action.value(node.value)
            branches = self._block(node, value, action) if isinstance(node, ControlBlock) else []
            if isinstance(node, Printout):
                action.use(value, True)
                self.printed.append(value)
            elif isinstance(node, VariableAssignment):
                if node.declares:
                    shadowed.setdefault(node.variable, variables.get(node.variable, NOTHING))
                variables[node.variable] = value
            self.reads |= action.reads
            if action.reads or any(branch.sites for branch in branches):
                sites.append(Site(self.file, node.line, node.value, frozenset(action.reads), action.included, branches))
        variables.update(shadowed)
        return sites

    def _block(self, block: ControlBlock, value: Symbols, action: _ActionRun) -> list[Branch]:
        variables = action.variables
        if block.keyword == "range":
            action.counted([value])
            runs = self._range(block, value, action)
        else:
            action.use(value, False)
            bound = dict.fromkeys([*block.variables, *(["."] if block.keyword == "with" else [])], value)
            runs = [self._body(block.body, variables, [bound])]
        branches = [Branch(block.body, [site for sites, _ in runs for site in sites])]
        outcomes = [after for _, after in runs]
        if block.otherwise:
            sites, after = self._body(block.otherwise, variables, [dict.fromkeys(block.variables, value)])
            branches.append(Branch(block.otherwise, sites))
            outcomes.append(after)
        elif block.keyword != "range" or not _known_lists(value):
            outcomes.append(variables)
        for name, before in list(variables.items()):
            if any(after[name] is not before for after in outcomes):
                variables[name] = either(after[name] for after in outcomes) | action.reads
        return branches

    def _range(
        self, block: ControlBlock, value: Symbols, action: _ActionRun
    ) -> list[tuple[list[Site], VariableSymbols]]:
        """A list that the template made is gone through item by item, which follows a key that was split at dots."""

        def bound(item: Symbols) -> VariableSymbols:
            return {".": item, **dict(zip(reversed(block.variables), (item, UNKNOWN | action.reads), strict=False))}

        if lists := _known_lists(value):
            return [self._body(block.body, action.variables, map(bound, known.items)) for known in lists]
        step = bound(symbols.member(value, ANY, action.scope))
        sites, after = self._body(block.body, action.variables, [step])
        for name, before in action.variables.items():
            # The next round may read on from what this one assigned.
            action.computed([frozenset(s for s in after[name] - before if isinstance(s, Value))])
        return [(sites, after)]

    def _body(
        self, body: Body, outer: VariableSymbols, rounds: Iterable[VariableSymbols]
    ) -> tuple[list[Site], VariableSymbols]:
        variables, sites = dict(outer), []
        for bound in rounds:
            variables.update(bound)
            sites += self.nodes(body.nodes, variables)
            variables.update({name: outer[name] for name in bound if name in outer})
        return sites, variables


def _strings(value: Symbols, values: JsonObject) -> Iterator[Code]:
    """The templates in the values, files and constants that an argument of `tpl` may have come from."""
    found = {text for read in symbols.used(value, True) if read.whole for text in _code_at(values, read.path)}
    for symbol in symbols.code_in(value):
        if isinstance(symbol, Constant):
            found.add(symbol.text)
        elif isinstance(symbol, Builtin):
            found.update(_code_files(symbol.scope))
    for text in sorted(found):
        template = syntax.parse(text)
        yield Code("", text, template.body)
        yield from (Code("", text + name, body) for name in template.defines if (body := template.define(name)))


def _code_at(value: Json, path: KeyPath) -> Iterator[str]:
    if isinstance(value, str) and "{{" in value:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _code_at(item, path[1:])
    elif isinstance(value, dict) and path and path[0] != ANY:
        yield from _code_at(value.get(path[0]), path[1:])
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _code_at(key, ())
            yield from _code_at(item, path[1:])


def _code_files(scope: ChartScope) -> Iterator[str]:
    for name, data in scope.chart.files.items():
        if not name.startswith(("templates/", "values.yaml", "README")) and _MAY_READ.search(data):
            yield scope.chart.text(name)


def _known_lists(value: Symbols) -> list[MadeCollection]:
    choices = [symbol for symbol in value if not isinstance(symbol, Read)]
    lists = [s for s in choices if isinstance(s, MadeCollection) and s.is_list and len(s.items) <= _LONGEST_UNROLLED]
    return lists if len(lists) == len(choices) else []
