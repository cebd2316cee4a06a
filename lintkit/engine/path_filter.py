"""Which releases the paths on the command line have a part in."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from lintkit.config.file import Config
from lintkit.discovery.root import Node, file_of
from lintkit.sources import disk


class PathFilter:
    """With no `paths`, every release is asked for that the config does not exclude. `prefix` starts old labels."""

    def __init__(self, paths: Sequence[Path] | None, config: Config, prefix: str) -> None:
        self.is_all = paths is None
        self._paths, self._config, self._prefix = set(paths or ()), config, prefix
        self._above = {folder for path in self._paths for folder in path.parents}
        self._wholly: dict[Node, bool] = {}

    def includes(self, node: Node) -> bool:
        if self._is_excluded(node):
            return False
        if self.is_all or self._is_declared_here(node) or self.touches(node, (*node.manifest_files, *node.chart_files)):
            return True
        node.declaration.settings()  # it finds the objects that it names
        return any(self._has(file_of(named)) for named in node.named)

    def touches(self, node: Node, paths: Iterable[Path]) -> bool:
        """Of the paths of a node's side, a folder stands for all that is below it."""
        return self.is_all or any(self._has(node.side.label(path)) for path in paths)

    def _is_declared_here(self, node: Node) -> bool:
        if self._has(node.holder_file) or self.touches(node, node.declaration.written_in()):
            return True
        return node.parent is not None and self._includes_children(node.parent)

    def _includes_children(self, parent: Node) -> bool:
        """A patch may concern any of them. But where the paths hold the files of some, just those are meant."""
        if parent not in self._wholly:
            names_some = any(self._has(child.holder_file) for child in parent.children)
            self._wholly[parent] = self._is_declared_here(parent) or (not names_some and self.includes(parent))
        return self._wholly[parent]

    def _is_excluded(self, node: Node) -> bool:
        if not self._config.excluded_paths:
            return False
        own = [node.side.label(path) for path in node.manifest_files]
        return any(
            files and all(self._config.excludes(self._path(f)) for f in files) for files in ([node.holder_file], own)
        )

    def _has(self, label: str) -> bool:
        path = self._path(label)
        return path in self._paths or path in self._above or not self._paths.isdisjoint(path.parents)

    def _path(self, label: str) -> Path:
        return disk.normal(Path(label.removeprefix(self._prefix)))
