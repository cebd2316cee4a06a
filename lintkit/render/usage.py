"""Questions about where a chart uses its values."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from lintkit.manifest.values import FieldPath, JsonObject, KeyPath, dig
from lintkit.render import coalesce, defines
from lintkit.render.coalesce import ValuesScope
from lintkit.render.defines import TemplateFile
from lintkit.render.values import scalars
from lintkit.template import syntax
from lintkit.template.library import ANY, Library
from lintkit.template.reads.interpreter import Interpreter, Site, TemplateRun
from lintkit.template.reads.symbols import Builtin, Read, one
from lintkit.template.syntax import (
    Call,
    ControlBlock,
    Expression,
    FieldAccess,
    TemplateNode,
    Text,
    VariableAssignment,
    walk,
)

T = TypeVar("T")


class Usage:
    """A chart with the values that the user gave. A template is read when a question first needs it."""

    def __init__(
        self, top: ValuesScope, given: JsonObject, readings: "dict[Hashable, _TemplateReads] | None" = None
    ) -> None:
        self.top = top
        self.values = coalesce.coalesced(top, given)
        self.enabled = set(top.enabled(self.values))
        self.switches = {path for scope in top.family() for path in scope.switches()}
        self._readings = {} if readings is None else readings
        self._contexts: dict[ValuesScope, _ReadIndex[int]] = {}

    def with_values(self, given: JsonObject) -> "Usage":
        """The same chart, whose templates are not read again unless these values call for it."""
        return Usage(self.top, given, self._readings)

    @cached_property
    def _reading(self) -> "_TemplateReads":
        code = (entry for entry in scalars(self.values) if "{{" in str(entry))
        key = frozenset(self.enabled), tuple(code)
        if key not in self._readings:
            self._readings[key] = _TemplateReads(self.top, self.values)
        return self._readings[key]

    @property
    def library(self) -> Library:
        return self._reading.library

    def has_template(self, helm_path: str) -> bool:
        return helm_path in self._reading.files

    def file(self, helm_path: str) -> TemplateFile:
        return self._reading.files[helm_path]

    def definition(self, name: str) -> tuple[TemplateFile, range] | None:
        """The file and the lines of a named template."""
        for file in self._reading.defines.get(name, []):
            if body := syntax.parse(file.text).define(name):
                return file, range(body.line, max((_last_line(n) for n in walk(body.nodes)), default=body.line) + 1)
        return None

    def run(self, helm_path: str) -> TemplateRun:
        return self._reading.run(self.file(helm_path))

    def can_read(self, key: FieldPath) -> bool:
        """Whether anything reads this key, or a key below it, under any values."""
        return self._is_switch(key) or any(self._reads(key))

    def can_read_by_name(self, key: FieldPath) -> bool:
        """The same, not counting a template that takes all the values of its chart."""
        return self._is_switch(key) or any(
            set(read.path[len(scope.path) :]) - {ANY} for scope, read in self._reads(key)
        )

    def readers(self, key: FieldPath) -> list[TemplateFile]:
        """The templates of objects that may read a key, in the charts that are switched on."""
        indexes = (
            (self._reading.whole_index(scope), path) for scope, path in self._concerned(key) if scope in self.enabled
        )
        found = {file for index, path in indexes for _, files in index.covering(path) for file in files}
        return sorted((file for file in found if not file.is_notes), key=lambda file: (len(file.data), file.helm_path))

    def prints_only_with(self, helm_path: str, key: FieldPath) -> bool:
        """Whether all of a template stands under `if .Values.KEY`, or under an `and` with that in it."""
        file = self._reading.files.get(helm_path)
        if file is None or key[: len(file.scope.path)] != file.scope.path:
            return False
        names = ("Values", *map(str, key[len(file.scope.path) :]))
        if ".".join(names).encode(errors="replace") not in file.data:
            return False
        return any(needed in (FieldAccess(".", names), FieldAccess("$", names)) for needed in _needed_to_print(file))

    def contexts(self, key: FieldPath) -> set[int]:
        """A digest of each action that reads a key, with the conditions around it and the values that they test."""
        found: set[int] = set()
        for scope, path in self._concerned(key):
            if scope in self.enabled:
                found.update(*(digests for _, digests in self._context_index(scope).covering(path)))
        return found

    def paths(self, scope: ValuesScope) -> set[KeyPath]:
        """Every key that one chart's templates name. ANY stands for an entry of a list, or of a map that is ranged."""
        return {read.path for read, _ in self._reading.whole_index(scope).covering(())}

    def _is_switch(self, key: FieldPath) -> bool:
        return any(path[: len(key)] == key for path in self.switches)

    def _reads(self, key: FieldPath) -> Iterator[tuple[ValuesScope, Read]]:
        for scope, path in self._concerned(key):
            yield from ((scope, read) for read in self._reading.reads(scope, path))

    def _concerned(self, key: FieldPath) -> Iterator[tuple[ValuesScope, KeyPath]]:
        for path in self.top.copies(tuple(map(str, key))):
            yield from ((scope, path) for scope in self.top.family() if Read(scope.path, True).meets(path))

    def _context_index(self, scope: ValuesScope) -> "_ReadIndex[int]":
        if scope not in self._contexts:
            index = self._contexts[scope] = _ReadIndex()
            for file in _run_by_helm(scope):
                self._add_contexts(() if file.is_notes else self.run(file.helm_path).sites, 0, index)
        return self._contexts[scope]

    def _add_contexts(self, sites: Sequence[Site], around: int, index: "_ReadIndex[int]") -> None:
        for site in sites:
            conditions = (read for read in site.reads if site.branches or not read.whole)
            tested = frozenset((read, self._summary(read.path)) for read in conditions)
            context = hash((around, site.code, site.reads, tested))
            for read in site.reads:
                index.add(read, context)
            for number, branch in enumerate(site.branches):
                self._add_contexts(branch.sites, hash((context, number)), index)
            self._add_contexts(site.included, context, index)

    def _summary(self, path: KeyPath) -> object:
        value = dig(self.values, *path)
        return bool(value) if isinstance(value, (dict, list)) else value


class _TemplateReads:
    """What the templates read. Of the values, only the subcharts that are on and the code for `tpl` matter to that."""

    def __init__(self, top: ValuesScope, values: JsonObject) -> None:
        self.files = {file.helm_path: file for scope in top.family() for file in defines.template_files(scope)}
        # A subchart that is switched off defines nothing, but its own templates are followed too.
        self.defines = defines.definitions(top.family()) | defines.definitions(top.enabled(values))
        self.library = Library(self.files, self.defines)
        self._interpreters = {scope: Interpreter(self.library, scope, values) for scope in top.family()}
        self._indexes: dict[ValuesScope, _ReadIndex[TemplateFile]] = defaultdict(_ReadIndex)
        self._unread = {scope: list(_run_by_helm(scope)) for scope in top.family()}

    def run(self, file: TemplateFile) -> TemplateRun:
        return self._interpreters[file.scope].run(self.library.named(file.helm_path)[0], one(Builtin(file.scope)))

    def reads(self, scope: ValuesScope, key: KeyPath) -> Iterator[Read]:
        """Those that cover a key, some more than once. Most callers need only the first, so few templates are read."""
        index, unread = self._indexes[scope], self._unread[scope]
        yield from (read for read, _ in index.covering(key))
        words = [step.encode(errors="replace") for step in key[len(scope.path) :]]
        unread.sort(key=lambda file: (sum(word in file.data for word in words), -len(file.data)))
        while unread:
            self._add(unread.pop())
            yield from (read for read, _ in index.covering(key))

    def whole_index(self, scope: ValuesScope) -> "_ReadIndex[TemplateFile]":
        while self._unread[scope]:
            self._add(self._unread[scope].pop())
        return self._indexes[scope]

    def _add(self, file: TemplateFile) -> None:
        for read in self.run(file).reads:
            self._indexes[file.scope].add(read, file)


def _last_line(node: TemplateNode) -> int:
    return node.line + (node.text.rstrip().count("\n") if isinstance(node, Text) else 0)


def _needed_to_print(file: TemplateFile) -> Iterator[Expression]:
    """What must be true for it to print anything."""
    nodes = syntax.parse(file.text).body.nodes
    while len(printing := list(filter(_may_print, nodes))) == 1:
        block = printing[0]
        if not isinstance(block, ControlBlock) or block.keyword != "if" or block.otherwise:
            return
        test, nodes = block.value, block.body.nodes
        yield from test.arguments if isinstance(test, Call) and test.function == "and" else [test]


def _may_print(node: TemplateNode) -> bool:
    return bool(node.text.strip()) if isinstance(node, Text) else not isinstance(node, VariableAssignment)


def _run_by_helm(scope: ValuesScope) -> Iterator[TemplateFile]:
    return (file for file in defines.template_files(scope) if not file.is_partial)


class _ReadIndex(Generic[T]):
    """Reads as a tree of their steps, each with what was noted about it."""

    def __init__(self) -> None:
        self.below: dict[str, _ReadIndex[T]] = defaultdict(_ReadIndex)
        self.noted: dict[Read, set[T]] = defaultdict(set)

    def add(self, read: Read, item: T) -> None:
        node = self
        for step in read.path:
            node = node.below[step]
        node.noted[read].add(item)

    def covering(self, key: KeyPath) -> Iterator[tuple[Read, set[T]]]:
        yield from ((read, items) for read, items in self.noted.items() if read.whole or not key)
        for step in (key[0], ANY) if key else self.below:
            if step in self.below:
                yield from self.below[step].covering(key[1:])
