"""Which files and folders kustomizations are made of. Building one is left to kustomize."""

from collections.abc import Iterable
from pathlib import Path

from lintkit.manifest.values import text_at
from lintkit.sources import disk
from lintkit.sources.kustomization_file import (
    KUSTOMIZATION_FILES,
    Kustomization,
    is_kustomization,
    kustomization_file,
    read,
)

__all__ = ["KUSTOMIZATION_FILES", "Kustomizations", "files_of", "is_kustomization"]


class Kustomizations:
    def __init__(self) -> None:
        self._read: dict[Path, Kustomization | None] = {}
        self._inputs: dict[Path, dict[Path, set[Path]]] = {}
        self._owners: dict[Path, list[Kustomization]] = {}

    def at(self, folder: Path) -> Kustomization | None:
        found = self._in(folder)
        return found if found and not text_at(found.body, "apiVersion").startswith("kustomize.toolkit") else None

    def _in(self, folder: Path) -> Kustomization | None:
        if (folder := disk.normal(folder)) not in self._read:
            file = kustomization_file(folder)
            self._read[folder] = read(file) if file else None
        return self._read[folder]

    def closure(self, folder: Path) -> list[Kustomization]:
        """The kustomization in `folder`, and all that it builds on."""
        root = self.at(folder)
        return self.closure_of(root) if root else []

    def closure_of(self, root: Kustomization) -> list[Kustomization]:
        found = {root.file: root}
        pending = [root]
        while pending:
            # kustomize follows a link before it reads `..`.
            folders = (path.resolve() if path.is_symlink() else path for path in pending.pop().paths if path.is_dir())
            for one in filter(None, map(self._in, folders)):
                if one.file not in found:
                    found[one.file] = one
                    pending.append(one)
        return list(found.values())

    def inputs(self, folder: Path) -> set[Path]:
        return files_of(self.closure(folder))

    def users_of(self, file: Path, top: Path) -> list[Path]:
        """The kustomizations below `top` that are built from the file."""
        if top not in self._inputs:
            self._inputs[top] = {folder: self.inputs(folder) for folder in disk.folders_below(top) if self.at(folder)}
        return [folder for folder, inputs in self._inputs[top].items() if disk.normal(file) in inputs]

    def parts(self, folders: Iterable[Path]) -> set[Path]:
        """The folders that are not meant to be built alone."""
        closures = [self.closure(folder) for folder in folders]
        components = {one.file.parent for closure in closures for one in closure if one.is_component}
        uses = {(closure[0].file.parent, one.file.parent) for closure in closures for one in closure[1:]}
        # Folders that use each other are built, so that kustomize reports the cycle.
        return components | {part for user, part in uses if (part, user) not in uses}

    def covers(self, file: Path) -> bool:
        """Whether the file lies among a kustomization's own: an unlisted one there is often a patch switched off."""
        return bool(self._owners_of(disk.normal(file).parent))

    def is_left_out(self, file: Path) -> bool:
        file = disk.normal(file)
        return not any(file in owner.resources for owner in self._owners_of(file.parent))

    def _owners_of(self, folder: Path) -> list[Kustomization]:
        if folder not in self._owners:
            above = (one for parent in (folder, *folder.parents) if (one := self.at(parent)))
            self._owners[folder] = [one for one in above if any(path.parent == folder for path in one.paths)]
        return self._owners[folder]


def files_of(closure: list[Kustomization]) -> set[Path]:
    return {path for one in closure for path in one.paths if not path.is_dir()}
