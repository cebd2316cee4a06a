"""Whether a change to some files can reach a release."""

import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from lintkit.kube import apis
from lintkit.render import dependencies
from lintkit.sources import disk
from lintkit.sources.discover import MANIFEST_SUFFIXES

CRD = re.compile(rb"kind\W+CustomResourceDefinition\b")
_KIND = re.compile(rb"""kind(?<!\wkind)["']?: *["']?([A-Z]\w*)""")
_READ_BY_HELM = re.compile(
    r"(?:templates|crds|charts)/|ci/.*-values\.yaml$|(?:Chart|requirements)\.(?:yaml|lock)$"
    r"|values\.(?:yaml|schema\.json)$|\.helmignore$"
)
_DOCUMENTATION = re.compile(r"(?:README|CHANGELOG|UPGRAD|CONTRIBUTING|LICEN[CS]E|OWNERS|NOTICE)[^/]*$|docs?/", re.I)
# A file of this size may push a release over what Helm can store, whatever it holds.
_HEAVY_BYTES = 200_000


class ChangedFiles:
    """The files of one side that have changed, by their absolute paths. Without `has_links`, only charts have any."""

    def __init__(self, files: Iterable[Path], has_links: bool = True) -> None:
        self.files, self._has_links = set(files), has_links
        self._altered: dict[Path, bool] = {}
        self._linked: dict[Path, bool] = {}

    @cached_property
    def _below(self) -> dict[Path, list[Path]]:
        found: dict[Path, list[Path]] = {}
        for file in self.files:
            for path in (file, *file.parents):
                found.setdefault(path, []).append(file)
        return found

    @cached_property
    def _folders(self) -> list[Path]:
        """git names a new submodule or a nested repository by its folder alone."""
        return [file for file in self.files if file.is_dir() and not file.is_symlink()]

    def touches(self, paths: Iterable[Path]) -> bool:
        """A folder stands for all that is below it."""
        return any(path in self._below or any(map(path.is_relative_to, self._folders)) for path in paths)

    def alters(self, paths: Iterable[Path]) -> bool:
        """Whether the change can have an effect through one of these files or charts. A chart's README has none."""
        return any(map(self._alters, paths))

    def _alters(self, path: Path) -> bool:
        if path not in self._altered:
            if not path.name.endswith(MANIFEST_SUFFIXES) and (path / "Chart.yaml").is_file():
                is_replaced = any(map(path.is_relative_to, self._folders))
                is_edited = any(_may_alter(path, file) for file in self._below.get(path, ()))
                self._altered[path] = is_replaced or is_edited or self.touches(_linked_from([path]))
            else:
                self._altered[path] = self.touches([path, *self._behind_links(path)])
        return self._altered[path]

    def _behind_links(self, path: Path) -> list[Path]:
        # Few paths have a link in them, and few folders hold all paths.
        if not self._has_links or not (path.is_symlink() or self._is_linked(path.parent)):
            return []
        return [Path(os.path.realpath(path))]

    def _is_linked(self, folder: Path) -> bool:
        if folder not in self._linked:
            self._linked[folder] = folder != folder.parent and (folder.is_symlink() or self._is_linked(folder.parent))
        return self._linked[folder]

    @cached_property
    def all_exist(self) -> bool:
        """Whether this side has each of them."""
        return all(file.is_file() for file in self.files)

    @cached_property
    def defined_kinds(self) -> set[str]:
        """The kinds of the CRDs among the files."""
        texts = (disk.peek(file) for file in self.files if file.name.lower().endswith(MANIFEST_SUFFIXES))
        named = {kind for text in texts if CRD.search(text) for kind in kinds_in(text)}
        return {kind for kind in named if not apis.is_builtin_kind(kind) and kind != "CustomResourceDefinition"}


def kinds_in(text: bytes) -> set[str]:
    return {kind.decode() for kind in _KIND.findall(text)}


def _linked_from(folders: Iterable[Path]) -> set[Path]:
    """Where the links in these folders lead, and the links there."""
    found: set[Path] = set()
    pending = list(folders)
    while pending:
        for link in disk.links_below(pending.pop()):
            if (target := Path(os.path.realpath(link))) not in found:
                found.add(target)
                # Only within a repository can git have seen a change.
                if target.is_dir() and disk.repository_top(target):
                    pending.append(target)
    return found


def is_read_by_helm(chart: Path, file: Path) -> bool:
    return _READ_BY_HELM.match(file.relative_to(chart).as_posix()) is not None


def _may_alter(chart: Path, file: Path) -> bool:
    """Whether a file in a chart's folder can have any effect on what is deployed."""
    name = file.relative_to(chart).as_posix()
    if is_read_by_helm(chart, file) or (file.is_file() and file.stat().st_size > _HEAVY_BYTES):
        return True
    in_code = (path for folder in dependencies.folders(chart) for path in disk.files_below(folder) if _is_code(path))
    code = b"\n".join(map(disk.peek, in_code))
    if b".Files" not in code:
        return False
    return not _DOCUMENTATION.match(name) or os.fsencode(name.partition("/")[0]) in code


def _is_code(path: Path) -> bool:
    return "templates" in path.parts or path.name == "values.yaml"
