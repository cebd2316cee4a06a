"""Which files and folders kustomizations are made of. Building one is left to kustomize."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lintkit.errors import LimitError
from lintkit.manifest import documents
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath, Json, JsonObject, mapping_at, text_at
from lintkit.sources import disk
from lintkit.sources import kustomize_fields as fields

KUSTOMIZATION_FILES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
API_VERSION = "kustomize.config.k8s.io/v1beta1"
_REMOTE = re.compile(r"[\w+]+://|git::|[\w.-]+@[\w.-]+[:/]|github\.com[/:]", re.I)
_URL = re.compile(r"^[^#\n]*?\b(https?://[^\s\"',\]}]+)", re.I | re.M)
_FLUX = re.compile(r"^apiVersion:\W*kustomize\.toolkit", re.M)
_NO_PATH = re.compile(r"[\0\n]|[^/]{255}")
_LONGEST_PATH = 2048


class Kustomization(NamedTuple):
    file: Path
    body: JsonObject
    resources: list[Path]
    paths: list[Path]  # its own file, and all that it names
    folders: list[Path]  # those among the paths, with links followed
    files: frozenset[Path]  # the other paths, and `charts`
    remote: list[str]
    generators: list[Json]  # their configurations
    programs: list[str]  # the kinds of the transformers that are not built into kustomize
    charts: list[Path]  # the folders of those of `helmCharts` that need no download
    holds_flux: bool = False  # Flux has a kind of the same name, and a file of those may have the same name too

    def edited(self, body: JsonObject) -> "Kustomization":
        """Most edits, such as another namespace, name no other file."""
        is_alike = fields.naming(body) == fields.naming(self.body) and not (self.remote and not self.body)
        return self._replace(body=body) if is_alike else describe(self.file, body)

    @property
    def is_component(self) -> bool:
        return self.body.get("kind") == "Component"

    @property
    def only_lists(self) -> bool:
        """Whether it names resources and changes nothing in them."""
        return _only_lists(self.body) and not self.remote

    @property
    def helm_charts(self) -> list[JsonObject]:
        return fields.helm_charts(self.body, self.generators)


def kustomization_file(folder: Path) -> Path | None:
    # Most folders have none, and for those no path is made.
    found = (name for name in KUSTOMIZATION_FILES if os.path.isfile(f"{folder}{os.sep}{name}"))  # noqa: PTH113
    return next(map(folder.joinpath, found), None)


def describe(file: Path, body: Json, holds_flux: bool = False) -> Kustomization:
    """`body` is what the file holds, or what a deployer makes of it."""
    folder, body = file.parent, mapping_at(body)
    resources = fields.resources(body)
    generators, transformers = _Plugins(folder, fields.generators(body)), _Plugins(folder, fields.transformers(body))
    charts = fields.helm_charts(body, generators.configurations)
    configured = [*generators.configurations, *transformers.configurations]
    others = [*fields.other_files(body), *fields.files_in(configured), *chain(*map(fields.values_files, charts))]
    chart_folders = _local(folder, [fields.chart_folder(chart) for chart in charts])
    chart_folders = [path for path in chart_folders if (path / "Chart.yaml").is_file()]
    listed = _local(folder, resources)
    paths = [file, *listed, *_local(folder, others), *generators.files, *transformers.files]
    folders = list(filter(os.path.isdir, paths[1:]))
    return Kustomization(
        file,
        body,
        listed,
        paths,
        # kustomize follows a link before it reads `..`.
        [path.resolve() if path.is_symlink() else path for path in folders],
        frozenset(paths).difference(folders).union(chart_folders),
        [name for name in (*resources, *others) if _REMOTE.match(name)] + generators.remote + transformers.remote,
        generators.configurations,
        [text_at(each, "kind") for each in transformers.configurations if is_program(each)],
        chart_folders,
        holds_flux,
    )


def is_program(configuration: Json) -> bool:
    """Whether a generator or a transformer is not built into kustomize."""
    return text_at(configuration, "apiVersion") not in ("builtin", "v1", "")


def patched_kinds(one: Kustomization) -> Iterator[tuple[str, bool]]:
    """The kind that each patch is for, or "" if that is not said, and whether the patch may be a strategic merge."""
    for target, entry in fields.patches(one.body):
        file = next((path for path in _local(one.file.parent, [entry]) if path.is_file()), None)
        for body in _documents(disk.decode(disk.peek(file), errors="replace") if file else entry) or [None]:
            yield text_at(target or body, "kind"), not isinstance(body, list)


def read(file: Path) -> Kustomization:
    bodies = _documents(text := _text(file))
    described = describe(file, bodies[0] if bodies else None, _FLUX.search(text) is not None)
    # kustomize says what is wrong with it, unless it might read more in it than lintkit can.
    return described._replace(remote=_URL.findall(text)) if bodies is None else described


def place_of(file: Path, label: str, path: FieldPath) -> Place:
    from lintkit.manifest.positions import positions

    position = positions(_text(file), [path])[path]
    return Place(label, position.line, position.column)


def mention_of(path: Path, one: Kustomization, label: str) -> Place | None:
    """The line that names one of its `paths`. None if a deployer has added that."""
    for number, line in enumerate(_text(one.file).split("\n"), 1):
        if path in _local(one.file.parent, re.split(r"""[\s"',=\[\]{}]+""", line.partition("#")[0])):
            return Place(label, number, label="named here")
    return None


class _Plugins:
    """The generators or the transformers of one kustomization. The files that they load are relative to that."""

    def __init__(self, folder: Path, entries: list[str]) -> None:
        self.configurations: list[Json] = []
        self.files: list[Path] = []
        self.remote: list[str] = []
        for entry in entries:
            if any(isinstance(body, (dict, list)) for body in _documents(entry) or ()) or "\n" in entry:
                self._add_text(entry)
            else:
                self._add_entry(folder, entry)

    def _add_entry(self, folder: Path, entry: str) -> None:
        if _REMOTE.match(entry):
            self.remote.append(entry)
        for path in _local(folder, [entry]):
            if path in self.files:
                continue
            self.files.append(path)
            if path.is_file():
                self._add_text(_text(path))
            elif file := kustomization_file(path):
                self._add_folder(file)

    def _add_folder(self, file: Path) -> None:
        body = next(iter(_documents(_text(file)) or ()), None)
        if not _only_lists(body):
            self.remote.append(f"transformers that {file.parent.name}/ builds, which may name any address")
        for entry in fields.resources(body):
            self._add_entry(file.parent, entry)

    def _add_text(self, text: str) -> None:
        configurations = _documents(text)
        if configurations is None:
            self.remote += _URL.findall(text)
        self.configurations += configurations or ()


def _only_lists(body: Json) -> bool:
    used = {key for key, value in mapping_at(body).items() if value}
    listed = isinstance(body, dict) and isinstance(body.get("resources") or [], list)
    is_typed = text_at(body, "kind") in ("Kustomization", "") and text_at(body, "apiVersion") in (API_VERSION, "")
    return listed and is_typed and used <= {"apiVersion", "kind", "metadata", "resources"}


def _text(file: Path) -> str:
    return disk.decode(disk.read_bytes(file), errors="replace")


@lru_cache(maxsize=4096)  # both sides of a diff have nearly the same files
def _documents(text: str) -> list[Json] | None:
    """None if the text is not YAML."""
    try:
        return [body for document in documents.split(text) if (body := parse(document.text)) is not None]
    except (ParseError, LimitError):
        return None


def _local(folder: Path, names: list[str]) -> list[Path]:
    usable = (name for name in names if len(os.fsencode(name)) < _LONGEST_PATH and not _NO_PATH.search(name))
    return [disk.below(folder, name) for name in usable if not _REMOTE.match(name)]


class Kustomizations:
    def __init__(self) -> None:
        self._read: dict[Path, Kustomization | None] = {}
        self._closures: dict[Path, list[Kustomization]] = {}
        self._inputs: dict[Path, dict[Path, set[Path]]] = {}
        self._owners: dict[Path, list[Kustomization]] = {}

    def at(self, folder: Path) -> Kustomization | None:
        found = self._in(folder)
        return found if found and not text_at(found.body, "apiVersion").startswith("kustomize.toolkit") else None

    def is_at(self, folder: Path) -> bool:
        """Whether the folder's file is for kustomize alone."""
        found = self._in(folder)
        return found is not None and not found.holds_flux

    def _in(self, folder: Path) -> Kustomization | None:
        if folder not in self._read and (folder := disk.normal(folder)) not in self._read:
            file = kustomization_file(folder)
            self._read[folder] = read(file) if file else None
        return self._read[folder]

    def closure(self, folder: Path) -> list[Kustomization]:
        """The kustomization in `folder`, and all that it builds on."""
        if folder not in self._closures:
            root = self.at(folder)
            self._closures[folder] = self.closure_of(root) if root else []
        return self._closures[folder]

    def closure_of(self, root: Kustomization) -> list[Kustomization]:
        found = {root.file: root}
        pending = [root]
        while pending:
            for one in filter(None, map(self._in, pending.pop().folders)):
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
    """A chart's folder stands for the files in it."""
    return set[Path]().union(*(one.files for one in closure))
