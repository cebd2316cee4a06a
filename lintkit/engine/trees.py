"""The repository around the input, for the runs that have Flux, Argo CD or helmfile in them."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from lintkit import limits
from lintkit.engine import inputs
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.discover import Discovery, Unit
from lintkit.sources.kustomization import Kustomizations

_CHART_FILES = ("Chart.yaml", "values.yaml")


class Tree(NamedTuple):
    """One side. The paths in declarations start at `top`, and the two sides are paired by paths from `base`."""

    top: Path
    base: Path
    label: Callable[[Path], str]
    units: list[Unit]
    declaring: list[Unit]  # those of the units that may declare a release
    helmfiles: list[Path]
    prefix: str = ""  # of the labels of files that come from git

    @staticmethod
    def of(discovery: Discovery, units: list[Unit], top: Path, prefix: str = "") -> "Tree":
        declaring = [unit for unit in units if may_declare(unit, discovery)]
        return Tree(top, top, discovery.label, units, declaring, sorted(map(disk.normal, discovery.helmfiles)), prefix)

    @property
    def has_gitops(self) -> bool:
        return bool(self.declaring or self.helmfiles)


class Trees(NamedTuple):
    old: Tree | None
    new: Tree
    asked: Sequence[Path] | None = None  # only releases that these files or folders have a part in are judged
    # The releases that are judged although nothing about them has changed.
    unchanged: Literal["none", "manifests", "all"] = "none"


def may_declare(unit: Unit, discovery: Discovery) -> bool:
    if unit.kind == "files":
        return any(file.path in discovery.declaring for file in unit.files)
    return any(map(gitops_kinds.may_declare, _texts(unit, discovery.kustomizations)))


def may_belong_to_gitops(discovery: Discovery, units: list[Unit]) -> bool:
    """Whether it is worth looking through the repository for what deploys these units."""
    if discovery.helmfiles or discovery.declaring or discovery.unfinished:
        return True
    for unit in (unit for unit in units if unit.kind != "files"):
        for text in _texts(unit, discovery.kustomizations):
            if gitops_kinds.may_declare(text) or (not unit.is_chart and gitops_kinds.may_need_a_deployer(text)):
                return True
    return False


def top_of(path: Path, units: list[Unit]) -> Path:
    """Where the paths in declarations start, for a folder that need not be a repository's top."""
    folder = disk.normal(path if path.is_dir() and not (path / "Chart.yaml").exists() else path / "..")
    around = disk.repository_top(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
    named = {name for unit in units for text in _texts(unit, Kustomizations()) for name in gitops_kinds.paths_in(text)}
    return max((around, folder), key=lambda top: sum(disk.exists(top / name) for name in named))


def _texts(unit: Unit, kustomizations: Kustomizations) -> Iterable[bytes]:
    if unit.kind == "remote":
        return ()
    if not unit.is_chart:
        return map(disk.peek, inputs.files_of(unit, kustomizations))
    if unit.path.is_dir():
        return map(disk.peek, (*disk.files_below(unit.path / "templates"), *map(unit.path.joinpath, _CHART_FILES)))
    try:
        return [zlib.decompressobj(wbits=31).decompress(disk.peek(unit.path), limits.FILE_BYTES)]
    except zlib.error:
        return ()
