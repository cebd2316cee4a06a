"""The named templates of a family of charts, which share one namespace."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lintkit.render.coalesce import ValuesScope

_DEFINE = re.compile(rb"""\{\{-?\s*(?:define|block)\s+["`]([^"`]+)["`]""")


class TemplateFile(NamedTuple):
    scope: ValuesScope
    name: str  # within its chart: templates/web.yaml

    @property
    def helm_path(self) -> str:
        return f"{self.scope.helm_path}/{self.name}"

    @property
    def path(self) -> str:
        """As reports name it."""
        return self.scope.chart.path(self.name)

    @property
    def data(self) -> bytes:
        return self.scope.chart.files[self.name]

    @property
    def text(self) -> str:
        return self.scope.chart.text(self.name)

    @property
    def lines(self) -> list[str]:
        return _lines(self.data)

    @property
    def is_partial(self) -> bool:
        """Helm does not run it by itself."""
        return self.name.rpartition("/")[2].startswith("_")

    @property
    def is_notes(self) -> bool:
        return self.name.endswith("NOTES.txt")


@lru_cache(maxsize=256)
def _lines(data: bytes) -> list[str]:
    return data.decode(errors="replace").split("\n")


def template_files(scope: ValuesScope) -> Iterator[TemplateFile]:
    for name in scope.chart.files:
        file = TemplateFile(scope, name)
        if name.startswith("templates/") and (file.is_partial or not scope.chart.is_library):
            yield file


def definitions(scopes: Iterable[ValuesScope]) -> dict[str, list[TemplateFile]]:
    """The files that define each name. Helm uses the first: the least deep, then the first by name."""
    files = [file for scope in scopes for file in template_files(scope)]
    found = defaultdict(list)
    for file in sorted(files, key=lambda file: (file.helm_path.count("/"), file.helm_path)):
        for name in dict.fromkeys(_DEFINE.findall(file.data)):
            found[name.decode(errors="replace")].append(file)
    return found
