"""The code that `include` and `tpl` may run, parsed when it is first asked for."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from lintkit.manifest.values import Json, JsonObject
from lintkit.template import syntax
from lintkit.template.charts import KeyPath, Scope, Source
from lintkit.template.expressions import Field, TemplateSyntaxError
from lintkit.template.reads import symbols
from lintkit.template.reads.symbols import ANY, Builtin, Constant, Symbols
from lintkit.template.syntax import Body, Output, Template

_VALUES_PATH = re.compile(r"\.Values((?:\.\w+)*)")
_MAY_READ = re.compile(rb"\{\{[^}]*(?:Values|include|template)")


class Code(NamedTuple):
    file: str  # as reports name it; empty for a string that `tpl` runs
    name: str  # of the named template or the file; for `tpl`, the string itself
    body: Body


class Library:
    """`files` go by Helm's names for them. `defines` holds the files that define each name, the winner first."""

    def __init__(
        self, files: Mapping[str, Source], defines: Mapping[str, Sequence[Source]], values: JsonObject
    ) -> None:
        self.files, self.defines, self.values = files, defines, values
        self._parsed: dict[Source, Template] = {}

    def of_file(self, file: Source) -> Code:
        return Code(file.path, file.helm_path, self._template(file).body)

    def named(self, pattern: str) -> Iterator[Code]:
        """The templates whose name fits, where ANY stands for what is not known of it."""
        names = [pattern]
        if ANY in pattern:
            fits = re.compile(".*".join(map(re.escape, pattern.split(ANY)))).fullmatch
            names = list(filter(fits, [*self.defines, *self.files]))
        for name in names:
            if name in self.files:
                yield self.of_file(self.files[name])
            for file in self.defines.get(name, []):
                # What looks like a definition may stand in a comment.
                if body := self._template(file).defines.get(name):
                    yield Code(file.path, name, body)
                    break

    def strings(self, value: Symbols) -> Iterator[Code]:
        """The templates in the values, files and constants that an argument of `tpl` may have come from."""
        found = {text for read in symbols.used(value, True) if read.whole for text in _code_at(self.values, read.path)}
        for symbol in symbols.code_in(value):
            if isinstance(symbol, Constant):
                found.add(symbol.text)
            elif isinstance(symbol, Builtin):
                found.update(_code_files(symbol.scope))
        for text in sorted(found):
            template = parsed(text)
            yield Code("", text, template.body)
            yield from (Code("", text + name, body) for name, body in template.defines.items())

    def _template(self, file: Source) -> Template:
        if file not in self._parsed:
            self._parsed[file] = parsed(file.text)
        return self._parsed[file]


@lru_cache(maxsize=2048)  # two versions of a chart share most of their files
def parsed(text: str) -> Template:
    """Text that is no template by itself may be a part of one: it reads every value that it mentions."""
    try:
        return syntax.parse(text)
    except TemplateSyntaxError:
        paths = (("Values", *path.split(".")[1:]) for path in _VALUES_PATH.findall(text))
        return Template(Body(1, 0, [Output(Field("$", path), 1) for path in paths]), {})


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


def _code_files(scope: Scope) -> Iterator[str]:
    for name, data in scope.chart.files.items():
        if not name.startswith(("templates/", "values.yaml", "README")) and _MAY_READ.search(data):
            yield scope.chart.text(name)
