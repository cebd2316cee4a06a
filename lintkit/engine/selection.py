"""What a run is to judge."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lintkit.diagnostic import Diagnostic
from lintkit.engine.config import Config
from lintkit.engine.pairing import Pair
from lintkit.engine.trees import Tree, Trees
from lintkit.sources.discover import Discovery, Unit

PathLike = str | Path


class Selection(NamedTuple):
    paths: Sequence[PathLike]
    pairs: list[Pair]
    in_sight: Callable[[], list[Unit]]  # the units whose CRDs the others may use
    skipped: list[str]
    is_upgrade: bool
    is_complete: bool = True  # everything under the paths is judged, not just what has changed
    unseen: Sequence[Diagnostic] = ()  # what has changed and cannot be opened
    changed_labels: frozenset[str] | None = None
    trees: Trees | None = None  # set where Flux, Argo CD or helmfile may deploy some of it


def units_below(top: Path, config: Config) -> list[Unit]:
    """Every unit of a repository, for when just a part of it was walked."""
    return _walked(top, config).units()


def tree_at(top: Path, config: Config) -> Tree:
    discovery = _walked(top, config)
    return Tree.of(discovery, discovery.units(), top)


def _walked(top: Path, config: Config) -> Discovery:
    discovery = Discovery(config.excludes, os.path.relpath)
    discovery.walk(top, top)
    return discovery
