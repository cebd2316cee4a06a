"""A temporary folder from which kustomize builds kustomizations that differ from their files.

Only those, and the ones that build on them, are written there. All other folders are read where they are.
"""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import Json, JsonObject, list_at
from lintkit.sources import disk, process
from lintkit.sources.kustomization import KUSTOMIZATION_FILES, Kustomization
from lintkit.sources.kustomize_fields import MAY_NAME_FOLDERS


class Edited(NamedTuple):
    """What a kustomization is built as. `added` are further resources, which are in no file."""

    body: JsonObject
    added: tuple[Manifest, ...] = ()


class Stage:
    """`edits` are by the kustomization's file. Only what lies below `top` is copied into `scratch`."""

    def __init__(self, closure: list[Kustomization], edits: Mapping[Path, Edited], top: Path, scratch: Path) -> None:
        self.top, self._scratch = top, scratch
        self._spellings: dict[str, str] = {}  # of folders: as kustomize is told, and as the user wrote it
        self._added: dict[Path, Manifest] = {}
        # kustomize takes only relative paths, and on Windows none leads to another drive.
        staged = _with_users(closure, edits) if scratch.drive == top.drive else closure
        self._folders = {one.file.parent.resolve(): self._copy_of(one.file.parent) for one in staged}
        for one in staged:
            self._copy_files(one)
        bodies = {one.file.parent: self._body(one, edits.get(one.file, Edited(one.body))) for one in staged}
        for folder, body in bodies.items():
            _write(self._copy_of(folder) / KUSTOMIZATION_FILES[0], body)
        root = closure[0]
        # Only the top kustomization says whether origins are noted and which schema is used, so it must be ours.
        self.folder = self._copy_of(root.file.parent) if staged else scratch
        wrapper = {"components" if root.is_component else "resources": [process.relative(root.file.parent, scratch)]}
        self.body = bodies.get(root.file.parent, wrapper)

    def origin(self, relative: str) -> Path | Manifest:
        """What a path in kustomize's output stands for."""
        path = disk.normal(self.folder / relative)
        if path.is_relative_to(self._scratch):
            return self._added.get(path) or Path(self.top.anchor, path.relative_to(self._scratch))
        return path

    def readable(self, errors: str) -> str:
        """kustomize's message, without the folders of lintkit's making."""
        if "recursed accumulation of path" in errors:  # each folder on the way adds clauses, and the last is the cause
            errors = errors.rpartition("recursed accumulation of path")[2].split("': ", 1)[-1]
        for told, written in sorted(self._spellings.items(), reverse=True):
            errors = errors.replace(told, written)
        for top in (self._copy_of(self.top), self.top.resolve(), self.top):
            errors = errors.replace(f"{top}{os.sep}", "")
        return errors

    def _copy_of(self, path: Path) -> Path:
        return self._scratch / path.relative_to(path.anchor)

    def _copy_files(self, one: Kustomization) -> None:
        for path in one.paths[1:]:
            if disk.is_file_inside(path, self.top):
                self._copy_of(path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, self._copy_of(path))

    def _body(self, one: Kustomization, edit: Edited) -> JsonObject:
        folder = one.file.parent
        body = {
            key: [self._redirected(entry, folder) for entry in value]
            if key.casefold() in MAY_NAME_FOLDERS and isinstance(value, list)
            else value
            for key, value in edit.body.items()
        }
        added = {self._copy_of(folder) / f"lintkit-{n}.json": manifest for n, manifest in enumerate(edit.added)}
        for path, manifest in added.items():
            _write(path, manifest.body)
        self._added |= added
        return {**body, "resources": [*list_at(body, "resources"), *(path.name for path in added)]} if added else body

    def _redirected(self, entry: Json, folder: Path) -> Json:
        """A folder above is left as it is, for kustomize to refuse."""
        if not isinstance(entry, str) or not os.path.isdir(named := disk.normal(folder / entry)):  # noqa: PTH112
            return entry
        if folder.is_relative_to(named):
            return entry
        told = process.relative(self._folders.get(named.resolve(), named), self._copy_of(folder))
        self._spellings[told] = entry
        return told


def _write(file: Path, value: Json) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(value, ensure_ascii=False), encoding="utf-8", errors="replace")


def _with_users(closure: list[Kustomization], edits: Mapping[Path, Edited]) -> list[Kustomization]:
    staged = [one for one in closure if one.file in edits]
    if any(one is not closure[0] for one in staged):
        uses = {one.file: {path.resolve() for path in one.folders} for one in closure}
        for used in staged:  # it grows
            folder = used.file.parent.resolve()
            staged += [one for one in closure if folder in uses[one.file] and one not in staged]
    return staged
