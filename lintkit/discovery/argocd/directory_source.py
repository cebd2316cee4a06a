"""The files that Argo CD takes from a folder of plain manifests."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import UnavailableError
from lintkit.manifest.values import JsonObject, text_at
from lintkit.sources import disk, plain
from lintkit.sources.content import Content
from lintkit.sources.file import File

_ALTERNATIVES = re.compile(r"\{([^{}]*)\}")


def files(folder: Path, options: JsonObject) -> list[Path]:
    found = disk.files_below(folder) if options.get("recurse") is True else map(Path, disk.entries(folder))
    include, exclude = text_at(options, "include") or "*", text_at(options, "exclude")
    named = (
        (path, path.relative_to(folder).as_posix()) for path in found if not path.name.startswith(".argocd-source")
    )
    return [
        path
        for path, name in named
        if name.endswith((".yaml", ".yml", ".json", ".jsonnet"))
        and _matches(name, include)
        and not _matches(name, exclude)
    ]


def read(paths: list[Path], checkout: Checkout) -> Content:
    if any(path.suffix == ".jsonnet" for path in paths):
        raise UnavailableError("it is written in Jsonnet", "Pipe `argocd app manifests` into `lintkit check -`.")
    content = Content()
    for path in paths:
        if disk.is_file_inside(path, checkout.top) and b"+argocd:skip-file-rendering" not in disk.peek(path):
            content.extend(plain.read(File(path, checkout.label(path), walked=True), by_kubectl=False))
    return content


def _matches(name: str, pattern: str) -> bool:
    """A star goes past slashes here, and braces list alternatives."""
    return any(fnmatchcase(name, each) for each in _spelt_out(pattern))


def _spelt_out(pattern: str) -> Iterator[str]:
    found = _ALTERNATIVES.search(pattern)
    if found is None:
        yield pattern
        return
    for choice in found[1].split(","):
        yield from _spelt_out(pattern[: found.start()] + choice + pattern[found.end() :])
