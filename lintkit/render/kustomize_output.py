"""What kustomize printed, with each object tied to the file that it came from."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import parse
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.positions import positions
from lintkit.manifest.values import FieldPath, dig, text_at
from lintkit.sources import disk, plain
from lintkit.sources.content import Content
from lintkit.sources.file import File

_METADATA = re.compile(r"^metadata:\n", re.M)
_ORIGIN = re.compile(r"^    config\.kubernetes\.io/origin: \|\n((?: {6}.*\n)+)", re.M)
_NO_ANNOTATIONS = re.compile(r"^  annotations:\n(?! {4})", re.M)


@dataclass(frozen=True)
class Written:
    """The origin of a built object: it finds a field in the file. A generated object has no file."""

    path: Path | None
    label: str = ""

    def trace(self, wanted: Sequence[tuple[Manifest, FieldPath]]) -> list[Place | None]:
        written = plain.read(File(self.path, self.label, False), False).manifests if self.path else []
        return [_place(manifest, path, written) for manifest, path in wanted]


def read(output: str, folder: Path, label: str, label_of: Callable[[Path], str]) -> Content:
    """`folder` is where the origins' paths start, and `label` names the kustomization."""
    content = Content()
    for document in documents.split(output):
        text, relative = _without_origin(document.text.lstrip("\n"))
        path = disk.normal(folder / relative)
        origin = Written(path, label_of(path)) if relative and path.is_file() else Written(None)
        content.add(Source(label, text, origin=origin, walked=True))
    return content


def _without_origin(text: str) -> tuple[str, str]:
    """The document as it would be had lintkit not asked for its origin, and that origin's local path."""
    metadata = _METADATA.search(text)
    found = _ORIGIN.search(text, metadata.end()) if metadata else None
    if not metadata or not found:
        return text, ""
    origin = parse(found[1])
    rest = _NO_ANNOTATIONS.sub("", text[metadata.end() : found.start()] + text[found.end() :], count=1)
    return text[: metadata.end()] + rest, "" if text_at(origin, "repo") else text_at(origin, "path")


def _place(built: Manifest, path: FieldPath, written: list[Manifest]) -> Place | None:
    """Nothing where an overlay has set the field: the base's line would mislead."""
    named = (m for m in written if m.kind == built.kind and (m.name in built.name or "${" in m.name))
    twin = max(named, key=lambda manifest: (manifest.name in built.name, len(manifest.name)), default=None)
    if twin is None or not _wrote(twin, built, path):
        return None
    source, position = twin.source, positions(twin.source.text, [twin.root + path])[twin.root + path]
    number = source.first_line + position.line - 1
    excerpt = line_excerpt(source.text.split("\n")[position.line - 1], number, position.column)
    return Place(source.file, number, position.column, excerpt=None if "Secret" in source.text else excerpt)


def _wrote(twin: Manifest, built: Manifest, path: FieldPath) -> bool:
    value = dig(twin.body, *path)
    return path in ((), ("metadata", "name")) or value == dig(built.body, *path) or "${" in str(value)
