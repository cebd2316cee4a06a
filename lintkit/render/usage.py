"""Questions about where a chart uses its values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from lintkit.manifest.values import JsonObject, dig
from lintkit.render import coalesce, defines
from lintkit.render.coalesce import Scope
from lintkit.render.defines import TemplateFile
from lintkit.render.value_tree import KeyPath
from lintkit.template import syntax
from lintkit.template.library import ANY, Library
from lintkit.template.reads.interpreter import Interpreter, Result, Site
from lintkit.template.reads.symbols import Builtin, Read, one
from lintkit.template.syntax import Node, Text, walk

T = TypeVar("T")


class Usage:
    """A chart with the values that the user gave. A subchart is analysed when a question first concerns it."""

    def __init__(self, top: Scope, given: JsonObject) -> None:
        self.top = top
        self.values = coalesce.coalesced(top, given)
        self.enabled = set(top.enabled(self.values))
        self.switches = {path for scope in top.family() for path in scope.switches()}
        self._files = {file.helm_path: file for scope in top.family() for file in defines.template_files(scope)}
        # A subchart that is switched off defines nothing, but its own templates are followed too.
        self._defines = defines.definitions(top.family()) | defines.definitions(top.enabled(self.values))
        self.library = Library(self._files, self._defines)
        self._interpreters = {scope: Interpreter(self.library, scope, self.values) for scope in top.family()}
        self._readers: dict[Scope, _Index[TemplateFile]] = {}
        self._contexts: dict[Scope, _Index[int]] = {}

    def has_template(self, helm_path: str) -> bool:
        return helm_path in self._files

    def file(self, helm_path: str) -> TemplateFile:
        return self._files[helm_path]

    def definition(self, name: str) -> tuple[TemplateFile, range] | None:
        """The file and the lines of a named template."""
        for file in self._defines.get(name, []):
            if body := syntax.parse(file.text).define(name):
                return file, range(body.line, max((_last_line(n) for n in walk(body.nodes)), default=body.line) + 1)
        return None

    def run(self, helm_path: str) -> Result:
        file = self._files[helm_path]
        return self._interpreters[file.scope].run(self.library.named(helm_path)[0], one(Builtin(file.scope)))

    def read_ahead(self, keys: Iterable[KeyPath]) -> Iterator[Result]:
        """Runs the templates that questions about these keys will need, one at each step."""
        for scope in dict.fromkeys(scope for key in keys for scope, _ in self._concerned(key)):
            yield from (self.run(file.helm_path) for file in _run_by_helm(scope))

    def can_read(self, key: KeyPath) -> bool:
        """Whether anything reads this key, or a key below it, under any values."""
        return any(path[: len(key)] == key for path in self.switches) or bool(self._all_readers(key))

    def readers(self, key: KeyPath) -> list[TemplateFile]:
        """The templates of objects that may read a key, in the charts that are switched on."""
        found = (file for file in self._all_readers(key) if file.scope in self.enabled and not file.is_notes)
        return sorted(found, key=lambda file: (len(file.scope.chart.files[file.name]), file.helm_path))

    def contexts(self, key: KeyPath) -> set[int]:
        """A digest of each action that reads a key, with the conditions around it and the values that they test."""
        found: set[int] = set()
        for scope, path in self._concerned(key):
            if scope in self.enabled:
                found |= self._context_index(scope).covering(path)
        return found

    def paths(self, scope: Scope) -> set[KeyPath]:
        """Every key that one chart's templates name."""
        return {read.path for read in self._reader_index(scope).reads() if ANY not in read.path}

    def _all_readers(self, key: KeyPath) -> set[TemplateFile]:
        return {file for scope, path in self._concerned(key) for file in self._reader_index(scope).covering(path)}

    def _concerned(self, key: KeyPath) -> Iterator[tuple[Scope, KeyPath]]:
        for path in self.top.copies(key):
            yield from ((scope, path) for scope in self._interpreters if Read(scope.path, True).meets(path))

    def _reader_index(self, scope: Scope) -> "_Index[TemplateFile]":
        if scope not in self._readers:
            index = self._readers[scope] = _Index()
            for file in _run_by_helm(scope):
                for read in self.run(file.helm_path).reads:
                    index.add(read, file)
        return self._readers[scope]

    def _context_index(self, scope: Scope) -> "_Index[int]":
        if scope not in self._contexts:
            index = self._contexts[scope] = _Index()
            for file in _run_by_helm(scope):
                self._add_contexts(() if file.is_notes else self.run(file.helm_path).sites, 0, index)
        return self._contexts[scope]

    def _add_contexts(self, sites: Sequence[Site], around: int, index: "_Index[int]") -> None:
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


def _last_line(node: Node) -> int:
    return node.line + (node.text.rstrip().count("\n") if isinstance(node, Text) else 0)


def _run_by_helm(scope: Scope) -> Iterator[TemplateFile]:
    return (file for file in defines.template_files(scope) if not file.is_partial)


class _Index(Generic[T]):
    """Reads as a tree of their steps, each with what was noted about it."""

    def __init__(self) -> None:
        self.below: dict[str, _Index[T]] = defaultdict(_Index)
        self.noted: dict[Read, set[T]] = defaultdict(set)

    def add(self, read: Read, item: T) -> None:
        node = self
        for step in read.path:
            node = node.below[step]
        node.noted[read].add(item)

    def reads(self) -> Iterator[Read]:
        yield from self.noted
        for node in self.below.values():
            yield from node.reads()

    def covering(self, key: KeyPath) -> set[T]:
        found = {item for read, items in self.noted.items() if read.whole or not key for item in items}
        for step in (key[0], ANY) if key else self.below:
            if step in self.below:
                found |= self.below[step].covering(key[1:])
        return found
