"""Which files and folders a kustomization is made of. Building one is left to kustomize."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lintkit.errors import LimitError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, list_at, text_at
from lintkit.sources import disk

KUSTOMIZATION_FILES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_RESOURCES = ("resources", "bases", "components")
_OTHER_LISTS = ("patchesStrategicMerge", "transformers", "generators", "validators", "configurations", "crds")
_REMOTE = re.compile(r"[\w+]+://|git::|[\w.-]+@[\w.-]+:|github\.com[/:]")


class Kustomization(NamedTuple):
    file: Path
    is_component: bool
    resources: list[Path]
    others: list[Path]  # patches, and the input of generators and transformers
    remote: list[str]
    inflates_charts: bool


def kustomization_file(folder: Path) -> Path | None:
    return next((folder / name for name in KUSTOMIZATION_FILES if (folder / name).is_file()), None)


def is_kustomization(folder: Path) -> bool:
    """Flux has a kind of the same name, and a file of those may have the same name too."""
    file = kustomization_file(folder)
    return file is not None and not re.search(rb"(?m)^apiVersion:\W*kustomize\.toolkit", disk.read_bytes(file))


class Kustomizations:
    def __init__(self) -> None:
        self._read: dict[Path, Kustomization | None] = {}
        self._inputs: dict[Path, dict[Path, set[Path]]] = {}
        self._owners: dict[Path, list[Kustomization]] = {}

    def at(self, folder: Path) -> Kustomization | None:
        if (folder := disk.normal(folder)) not in self._read:
            file = kustomization_file(folder)
            self._read[folder] = _read(file) if file and is_kustomization(folder) else None
        return self._read[folder]

    def closure(self, folder: Path) -> list[Kustomization]:
        """The kustomization in `folder`, and all that it builds on."""
        found: dict[Path, Kustomization] = {}
        pending = [folder]
        while pending:
            if (one := self.at(pending.pop())) and one.file not in found:
                found[one.file] = one
                pending += [path for path in (*one.resources, *one.others) if path.is_dir()]
        return list(found.values())

    def inputs(self, folder: Path) -> set[Path]:
        paths = (path for one in self.closure(folder) for path in (one.file, *one.resources, *one.others))
        return {path for path in paths if not path.is_dir()}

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
            self._owners[folder] = [
                one for one in above if any(path.parent == folder for path in (one.file, *one.resources, *one.others))
            ]
        return self._owners[folder]


def _read(file: Path) -> Kustomization:
    body: Json = None
    # kustomize says what is wrong with it.
    with contextlib.suppress(ParseError, LimitError):
        body = parse(disk.decode(disk.read_bytes(file), errors="replace"))
    resources = [text_at(entry) for field in _RESOURCES for entry in list_at(body, field)]
    others = [name for name in _other_files(body) if "\n" not in name]

    def local(names: list[str]) -> list[Path]:
        usable = (name for name in names if name and len(name) < 255 and "\0" not in name)
        return [disk.normal(file.parent / name) for name in usable if not _REMOTE.match(name)]

    remote = [name for name in (*resources, *others) if _REMOTE.match(name)]
    is_component = text_at(body, "kind") == "Component"
    return Kustomization(file, is_component, local(resources), local(others), remote, bool(list_at(body, "helmCharts")))


def _other_files(body: Json) -> Iterator[str]:
    for field in _OTHER_LISTS:
        yield from map(text_at, list_at(body, field))
    for field in ("patches", "patchesJson6902", "replacements"):
        yield from (text_at(entry, "path") or text_at(entry) for entry in list_at(body, field))
    for generator in (*list_at(body, "configMapGenerator"), *list_at(body, "secretGenerator")):
        listed = (*list_at(generator, "files"), *list_at(generator, "envs"), text_at(generator, "env"))
        yield from (text_at(entry).split("=", 1)[-1] for entry in listed)
    yield text_at(body, "openapi", "path")
