"""What an expression may stand for, and the reads that using it amounts to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lintkit.manifest.values import KeyPath
from lintkit.template.library import ANY, ChartScope

_DEEPEST = 16


class Read(NamedTuple):
    """A use of a value. One that is not `whole` only asks whether the key is there, or empty."""

    path: KeyPath
    whole: bool

    def covers(self, key: KeyPath) -> bool:
        return self.meets(key) and (self.whole or len(self.path) >= len(key))

    def meets(self, key: KeyPath) -> bool:
        """Whether one of the two paths leads through the other."""
        return all(step in (name, ANY) for step, name in zip(self.path, key, strict=False))


class Value(NamedTuple):
    """A part of `.Values` itself. As a symbol, a Read is something that was computed from one."""

    path: KeyPath


class Constant(NamedTuple):
    text: str


class Builtin(NamedTuple):
    """A chart's top-level object, or with a `name` its `.Chart`, `.Files`, `.Template` or `.Subcharts`."""

    scope: ChartScope
    name: str = ""


class MadeCollection(NamedTuple):
    """A dict or a list that a template made. A list's keys are its indexes."""

    keys: tuple[str, ...]
    items: "tuple[Symbols, ...]"
    is_list: bool


Symbol = Read | Value | Constant | Builtin | MadeCollection
Symbols = frozenset[Symbol]

NOTHING: Symbols = frozenset()
UNKNOWN: Symbols = frozenset({Constant(ANY)})


def one(symbol: Symbol) -> Symbols:
    return frozenset((symbol,))


def either(choices: Iterable[Symbols]) -> Symbols:
    return NOTHING.union(*choices)


def listed(items: Iterable[Symbols]) -> MadeCollection:
    kept = tuple(items)
    return MadeCollection(tuple(map(str, range(len(kept)))), kept, True)


def texts(symbols: Symbols) -> set[str]:
    """The strings that it may be."""
    return {s.text if isinstance(s, Constant) else ANY for s in symbols if not isinstance(s, Read)} or {ANY}


def member(symbols: Symbols, name: str, scope: ChartScope) -> Symbols:
    """The field or element `name`, in a template that runs for `scope`."""
    name = ANY if ANY in name else name
    found: set[Symbol] = set()
    for symbol in symbols:
        if isinstance(symbol, Value):
            found.add(_below(symbol, name))
        elif isinstance(symbol, Builtin):
            found.update(_builtin_member(symbol, name))
        elif isinstance(symbol, MadeCollection):
            pairs = zip(symbol.keys, symbol.items, strict=True)
            wanted = name.removeprefix("_") if symbol.is_list else name  # `split` names its parts _0, _1...
            found.update(*(item for key, item in pairs if wanted in (key, ANY) or ANY in key))
        else:
            found.add(symbol if isinstance(symbol, Read) else Constant(ANY))
    if name == "Values" and not any(isinstance(symbol, (Value, MadeCollection)) for symbol in found):
        found.add(Value(scope.path))  # the top-level object came by a way that was not followed
    return frozenset(found) or (NOTHING if name == ANY else UNKNOWN)


def used(symbols: Symbols, whole: bool) -> Iterator[Read]:
    for symbol in symbols:
        if isinstance(symbol, Read):
            yield symbol
        elif isinstance(symbol, Value):
            yield Read(symbol.path, whole)
        elif isinstance(symbol, MadeCollection) and whole:
            yield from used(either(symbol.items), whole)


def code_in(symbols: Symbols) -> Iterator[Symbol]:
    """What stays of interest in a computed string besides its reads, since `tpl` may yet run it."""
    for symbol in symbols:
        if isinstance(symbol, MadeCollection):
            yield from code_in(either(symbol.items))
        elif _is_files(symbol) or (isinstance(symbol, Constant) and "{{" in symbol.text):
            yield symbol


def _is_files(symbol: Symbol) -> bool:
    return isinstance(symbol, Builtin) and symbol.name == "Files"


def _below(value: Value, name: str) -> Symbol:
    if name == "AsMap":
        return value
    if name == "YAML" or len(value.path) > _DEEPEST:
        return Read(value.path, True)
    return Value((*value.path, name))


def _builtin_member(builtin: Builtin, name: str) -> Iterable[Symbol]:
    scope = builtin.scope
    if builtin.name == "Subcharts":
        return [Builtin(child) for key, child in scope.children.items() if name in (key, ANY)]
    if builtin.name == "Template":
        return [Constant(f"{scope.helm_path}/templates" if name == "BasePath" else ANY)]
    if builtin.name == "Chart":
        return [Constant(scope.helm_path.rpartition("/")[2] if name == "Name" else ANY)]
    if builtin.name:
        return [builtin]
    if name in ("Values", ANY):
        return [Value(scope.path)]
    return [Builtin(scope, name)] if name in ("Chart", "Files", "Template", "Subcharts") else UNKNOWN
