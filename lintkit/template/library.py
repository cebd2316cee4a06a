"""The code that `include` may run, and what else the analyses need to know of a chart. `render` supplies it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Protocol

from lintkit.manifest.values import KeyPath
from lintkit.template import syntax
from lintkit.template.syntax import Body

ANY = "\0"  # a key, or a part of a string, that is not known


class Files(Protocol):
    files: dict[str, bytes]

    def text(self, name: str) -> str: ...


class ChartScope(Protocol):
    """A chart at its place among the subcharts of another."""

    path: KeyPath  # of its values, within the top chart's
    helm_path: str

    @property
    def chart(self) -> Files: ...

    @property
    def children(self) -> "Mapping[str, ChartScope]": ...


class SourceFile(Protocol):
    """One file of templates."""

    @property
    def path(self) -> str: ...

    @property
    def helm_path(self) -> str: ...

    @property
    def text(self) -> str: ...


class Code(NamedTuple):
    file: str  # as reports name it; empty for a string that `tpl` runs
    name: str  # of the named template or the file; for `tpl`, the string itself
    body: Body


class Library:
    """`files` go by Helm's names for them. `defines` holds the files that define each name, the winner first."""

    def __init__(self, files: Mapping[str, SourceFile], defines: Mapping[str, Sequence[SourceFile]]) -> None:
        self._files, self._defines = files, defines
        self._found: dict[str, list[Code]] = {}

    def named(self, pattern: str) -> list[Code]:
        """The files and named templates whose name fits, where ANY stands for what is not known of it."""
        if pattern not in self._found:
            names = [pattern]
            if ANY in pattern:
                fits = re.compile(".*".join(map(re.escape, pattern.split(ANY)))).fullmatch
                names = list(filter(fits, [*self._defines, *self._files]))
            self._found[pattern] = [code for name in names for code in self._called(name)]
        return self._found[pattern]

    def _called(self, name: str) -> Iterator[Code]:
        if file := self._files.get(name):
            yield Code(file.path, name, syntax.parse(file.text).body)
        for file in self._defines.get(name, []):
            # What looks like a definition may stand in a comment.
            if body := syntax.parse(file.text).define(name):
                yield Code(file.path, name, body)
                break
