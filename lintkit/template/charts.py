"""What the analyses need to know of a chart. The package `render` supplies it."""

from collections.abc import Mapping
from typing import Protocol

KeyPath = tuple[str, ...]


class Files(Protocol):
    files: dict[str, bytes]

    def text(self, name: str) -> str: ...


class Scope(Protocol):
    """A chart at its place among the subcharts of another."""

    path: KeyPath  # of its values, within the top chart's
    helm_path: str

    @property
    def chart(self) -> Files: ...

    @property
    def children(self) -> "Mapping[str, Scope]": ...


class Source(Protocol):
    """One file of templates."""

    @property
    def path(self) -> str: ...

    @property
    def helm_path(self) -> str: ...

    @property
    def text(self) -> str: ...
