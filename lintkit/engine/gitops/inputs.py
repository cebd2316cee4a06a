"""The trees for paths that the user has named."""

import os
from collections.abc import Sequence
from pathlib import Path

from lintkit.engine.config import Config
from lintkit.engine.selection import PathLike, tree_at
from lintkit.engine.trees import Tree, Trees, top_of
from lintkit.sources import disk
from lintkit.sources.discover import Discovery, Unit


def around(paths: Sequence[PathLike], discovery: Discovery, units: list[Unit], config: Config) -> Trees | None:
    """What deploys a folder is usually declared in another one, so the whole repository is looked through."""
    asked = [disk.normal(Path(path)) for path in paths]
    named = side_of(paths[0], discovery, units)
    named = named._replace(base=named.top)
    if named.top in asked or disk.repository_top(named.top) is None:
        return Trees(None, named) if named.has_gitops else None
    whole = tree_at(named.top, config)
    # A walk does not come to standard input, to hidden folders, or to a file that a kustomization leaves out.
    seen = {disk.normal(file.path) for unit in whole.units for file in unit.files}
    seen |= {disk.normal(unit.path) for unit in whole.units if unit.kind != "files"}
    unseen = [
        unit for unit in named.declaring if disk.normal(unit.files[0].path if unit.files else unit.path) not in seen
    ]
    tree = whole._replace(declaring=[*whole.declaring, *unseen], helmfiles=sorted({*whole.helmfiles, *named.helmfiles}))
    labels = [disk.normal(Path(file.label)) for unit in unseen for file in unit.files]
    return Trees(None, tree, [*asked, *labels]) if tree.has_gitops else None


def side_of(path: PathLike, discovery: Discovery, units: list[Unit]) -> Tree:
    tree = Tree.of(discovery, units, disk.normal(Path(path)))
    label = os.path.normpath if Path(path).is_absolute() else os.path.relpath
    return tree._replace(top=top_of(Path(path), tree.declaring), label=label)
