"""The file from which each built object came.

kustomize can note it, and then takes up to four times as long. Mostly an object's kind and name tell just as well.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.side import Side
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.render.kustomize import WrittenFile
from lintkit.sources import disk
from lintkit.sources import kustomize_fields as fields
from lintkit.sources.content import Content
from lintkit.sources.kustomization import Kustomization

_KIND = re.compile(r"""^kind: *["']?(\w+)""", re.M)
_GENERATED = ("ConfigMap", "Secret")


def must_be_noted(closure: list[Kustomization]) -> bool:
    """Whether objects get other names than their files give them, or come from elsewhere."""
    return any(one.remote or fields.renames(one.body) for one in closure)


class Origins:
    """`noted` asks kustomize after all, and gives the file for the text of each object."""

    def __init__(
        self, closure: list[Kustomization], side: Side, checkout: Checkout, noted: Callable[[], dict[str, Path]]
    ) -> None:
        self._closure, self._side, self._checkout, self._ask = closure, side, checkout, noted
        self._files: dict[Path, WrittenFile] = {}
        self._by_name: dict[str, dict[str, list[tuple[Manifest, Path]]]] = {}

    def file(self, path: Path | None) -> WrittenFile | None:
        if path is None or not path.is_file():
            return None
        if path not in self._files:
            self._files[path] = WrittenFile(path, self._checkout.label(path))
        return self._files[path]

    def file_of(self, text: str) -> WrittenFile | None:
        """Of an object as kustomize has printed it."""
        for built in self._objects(text):
            same = [(m, path) for m, path in self._written(built.kind)[built.name] if m.group == built.group]
            if not same and built.kind in _GENERATED and any(fields.generates(one.body) for one in self._closure):
                return None
            if len(paths := {path for _, path in same}) == 1:
                return self.file(paths.pop())
        return self.file(self._noted.get(text))

    @cached_property
    def _noted(self) -> dict[str, Path]:
        return self._ask()

    def _written(self, kind: str) -> dict[str, list[tuple[Manifest, Path]]]:
        if kind not in self._by_name:
            named = self._by_name[kind] = defaultdict(list)
            for text, path in self._documents[kind]:
                for manifest in self._objects(text):
                    named[manifest.name].append((manifest, path))
        return self._by_name[kind]

    @cached_property
    def _documents(self) -> dict[str, list[tuple[str, Path]]]:
        """By kind, so that only those of the kinds in question are parsed."""
        found = defaultdict(list)
        for path in dict.fromkeys(path for one in self._closure for path in one.resources):
            for document in documents.split(disk.decode(self._side.tree.texts[path], errors="replace")):
                if kind := _KIND.search(document.text):
                    found[kind[1]].append((document.text, path))
        return found

    def _objects(self, text: str) -> list[Manifest]:
        content = Content()
        content.add(Source("", text), self._side.renderer.cache)
        return content.manifests
