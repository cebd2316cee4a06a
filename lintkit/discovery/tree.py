"""One side of the input as it lies on disk: its charts, kustomizations, manifests and helmfiles."""

import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.config.history import History
from lintkit.discovery.changed_files import ChangedFiles
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.discover import Finder, Unit
from lintkit.sources.kustomization import Kustomizations

_CHART_FILES = ("Chart.yaml", "values.yaml")


class Tree(NamedTuple):
    """The paths in declarations start at `top`, and the two sides are paired by paths from `base`."""

    top: Path
    base: Path
    label: Callable[[Path], str]
    kustomizations: Kustomizations
    texts: disk.Texts
    units: list[Unit]  # those below the paths that the user has named
    all_units: list[Unit]  # with the rest of the repository, where that has been looked through
    declaring: list[Unit]  # those that may declare a release
    helmfiles: list[Path]
    named: list[Path]  # the paths that the user has named
    links: list[Path]  # through which a change elsewhere may come in
    changed: ChangedFiles | None = None  # None where git has not been asked
    history: History | None = None  # set for a commit's copy of the work tree

    @staticmethod
    def of(
        found: Finder,
        top: Path,
        named: Iterable[Path] = (),
        units: list[Unit] | None = None,
        changed: ChangedFiles | None = None,
        history: History | None = None,
    ) -> "Tree":
        """All that was found, of which `units` are asked for."""
        declaring = [unit for unit in found.units if may_declare(unit, found)]
        asked, helmfiles = found.units if units is None else units, sorted(map(disk.normal, found.helmfiles))
        reading = found.label, found.kustomizations, found.texts
        links = list(map(disk.normal, found.links))
        tree = Tree(top, top, *reading, asked, found.units, declaring, helmfiles, list(named), links, None, history)
        return tree.with_changed(changed) if changed else tree

    def with_changed(self, changed: ChangedFiles) -> "Tree":
        return self._replace(changed=ChangedFiles(changed.files, bool(self.links)))

    def only(self, is_wanted: Callable[[Unit], bool]) -> "Tree":
        """Some of its units by themselves, whatever deploys them."""
        return self._replace(units=list(filter(is_wanted, self.units)), declaring=[], helmfiles=[])

    def place_of(self, path: Path) -> str:
        """What pairs a path with its like on the other side."""
        parts, depth = disk.normal(path).parts, len(self.base.parts)
        return "/".join(parts[depth:] if parts[:depth] == self.base.parts else ()) or "."

    def named_around(self, path: Path) -> Path:
        """The nearest folder above the path that the user has named, or else the top."""
        around = (folder for folder in self.named if path.parts[: len(folder.parts)] == folder.parts)
        return max(around, key=lambda folder: len(folder.parts), default=self.top)

    def in_work_tree(self, path: Path) -> Path:
        """The config and the options name paths there."""
        return self.history.in_work_tree(path) if self.history else disk.normal(path)

    def of_work_tree(self, path: Path) -> Path:
        return disk.moved(path, self.history.top, self.top) if self.history else path

    @property
    def has_gitops(self) -> bool:
        return bool(self.declaring or self.helmfiles)

    @property
    def prefix(self) -> str:
        """Of the labels of files that come from git."""
        return self.history.prefix if self.history else ""


def may_declare(unit: Unit, found: Finder) -> bool:
    if unit.kind == "files":
        return any(file.path in found.declaring for file in unit.files)
    return any(map(gitops_kinds.may_declare, texts_of(unit, found)))


def may_belong_to_gitops(found: Finder) -> bool:
    """Whether it is worth looking through the repository for what deploys these units."""
    built = [unit for unit in found.units if unit.kind != "files"]
    return bool(found.helmfiles or found.declaring or found.unfinished) or any(
        gitops_kinds.may_declare(text) or (not unit.is_chart and gitops_kinds.may_need_a_deployer(text))
        for unit in built
        for text in texts_of(unit, found)
    )


def top_of(path: Path, tree: Tree) -> Path:
    """Where the paths in declarations start, for a folder that need not be a repository's top."""
    folder = disk.normal(path if path.is_dir() and not (path / "Chart.yaml").exists() else path / "..")
    around = disk.repository_top(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
    texts = (text for unit in tree.declaring for text in texts_of(unit, tree))
    named = {name for text in texts for name in gitops_kinds.paths_in(text)} if around != folder else set()
    return max((around, folder), key=lambda top: sum(disk.exists(top / name) for name in named))


def texts_of(unit: Unit, found: Finder | Tree) -> Iterable[bytes]:
    """Those in which it may declare a release."""
    if unit.kind == "remote":
        return ()
    if not unit.is_chart:
        return (found.texts[file] for file in unit.inputs(found.kustomizations))
    if unit.path.is_dir():
        files = (*disk.files_below(unit.path / "templates"), *map(unit.path.joinpath, _CHART_FILES))
        return (found.texts[file] for file in files)
    try:
        tar = zlib.decompressobj(wbits=31).decompress(disk.peek(unit.path), limits.FILE_BYTES)
    except zlib.error:
        return ()
    # Each header has a run of zeros. Taken together, the words of several files would add up to a declaration.
    return filter(None, tar.split(bytes(64)))
