"""From the paths that the user names to the units that are judged together."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from lintkit.catalog import table
from lintkit.errors import LintkitError
from lintkit.sources import disk, git, gitops_kinds, helmfiles, recognition
from lintkit.sources.file import File, spool
from lintkit.sources.kustomization import KUSTOMIZATION_FILES, Kustomizations
from lintkit.sources.process import with_slashes

MANIFEST_SUFFIXES = (".yaml", ".yml", ".json")
ARCHIVE_SUFFIXES = (".tgz", ".tar.gz")
_SOUGHT = (*MANIFEST_SUFFIXES, *ARCHIVE_SUFFIXES, *helmfiles.SUFFIXES)
# A pattern that starts with its words, and not with `^`, is found many times faster.
_SOURCE = re.compile(r"# Source: (?<![^\n].{10})([^\r\n]+/(?:templates|crds)/[^\r\n]+)")
_REMOTE = re.compile(r"(?:oci|https?)://")


class Unit(NamedTuple):
    """A chart, a kustomization or a set of plain files. No link may lead out of `boundary`."""

    kind: Literal["chart", "remote", "kustomization", "files"]
    path: Path
    label: str
    boundary: Path
    walked: bool = False
    files: tuple[File, ...] = ()
    from_helm: bool = False  # the files carry `# Source:` comments

    @property
    def is_chart(self) -> bool:
        return self.kind in ("chart", "remote")

    @property
    def is_found(self) -> bool:
        """Come upon in a folder, or the top of a repository, which `check .` names without meaning it."""
        return self.walked or (self.path / ".git").exists()

    @property
    def name(self) -> str:
        """Of a chart, whatever its version and its place."""
        if not self.path.is_dir():
            return re.sub(r"-v?\d+\.\d+\.\d+.*", "", self.path.name)
        text = disk.decode(disk.peek(self.path / "Chart.yaml"), errors="replace")
        found = re.search(r"""^name:\s*["']?([^\s"']+)""", text, re.M)
        return found[1] if found else self.path.name

    def inputs(self, kustomizations: Kustomizations) -> set[Path]:
        """The files that it is made of."""
        if self.kind == "kustomization":
            return kustomizations.inputs(self.path)
        if self.kind == "files":
            return {disk.normal(file.path) for file in self.files}
        return set(map(disk.normal, disk.files_below(self.path) if self.path.is_dir() else [self.path]))

    def emptied(self, prefix: str = "") -> "Unit":
        """A set of manifests, on the side that does not have it. `prefix` is what its label loses there."""
        return Unit("files", self.path, self.label.removeprefix(prefix), self.boundary, walked=True)

    def label_of(self, path: Path) -> str:
        return disk.label_near(self.label, self.path, path)


class Finder:
    """Give it paths, and only then read `units`. `label` says how reports name a path."""

    def __init__(
        self,
        excluded: Callable[[Path], bool] = lambda _: False,
        label: Callable[[Path], str] = os.path.normpath,
        is_tracked: bool = False,
    ) -> None:
        """If `is_tracked`, the files come from git, so that no hidden folder among them is some tool's scratch."""
        self.excluded, self._label, self._is_tracked = excluded, label, is_tracked
        self.skipped: list[Path] = []
        self.helmfiles: set[Path] = set()
        self.links: list[Path] = []
        # Known once `units` has been read: the plain files that may declare a release, and those with variables.
        self.declaring: set[Path] = set()
        self.unfinished: set[Path] = set()
        self.kustomizations, self.texts = Kustomizations(), disk.Texts()
        self._hidden: dict[Path, set[Path]] = {}  # by repository
        self._walked: set[Path] = set()
        self._units: dict[Path, Unit] = {}
        self._files: dict[Path, tuple[File, Path]] = {}  # those that the user has named, each with its boundary
        self._found: dict[Path, tuple[Path, Path]] = {}

    def label(self, path: Path) -> str:
        return with_slashes(self._label(path))

    def add(self, given: str | Path) -> None:
        """A path that the user named: a file is then a manifest whatever it looks like."""
        path = Path(given)
        if str(given) == "-":
            self._files[path] = spool(path), Path()
        elif _REMOTE.match(str(given)):
            self._units[path] = Unit("remote", path, str(given), Path())
        elif not disk.exists(path):
            raise LintkitError(f"{given} does not exist.")
        elif _has_state_name(path) or _is_helmfile(path):
            self.helmfiles.add(path)
        elif path.is_dir():
            self.walk(path, path, walked=False)
        elif path.name == "Chart.yaml" or path.name in KUSTOMIZATION_FILES:
            self.walk(path.parent, path.parent, walked=False)
        elif path.name.lower().endswith(ARCHIVE_SUFFIXES):
            self._add_unit("chart", path, path.parent, False)
        else:
            file = File(path, self.label(path), walked=False) if path.is_file() else spool(path)
            self._files[disk.normal(path)] = file, path.parent

    def add_owner(self, file: Path, top: Path) -> None:
        """The chart, the kustomizations or the set of manifests that a file is part of, if any."""
        if chart := chart_around(file, top):
            self._add_unit("chart", _like(file, chart), top, True)
        elif self.kustomizations.covers(file):
            for folder in self.kustomizations.users_of(file, top):
                self._add_unit("kustomization", _like(file, folder), top, True)
        elif file.name.lower().endswith(ARCHIVE_SUFFIXES):
            self._add_unit("chart", file, top, True)
        elif file.name.lower().endswith(MANIFEST_SUFFIXES) and file.is_file():
            found = File(file, "", walked=True)
            templates = _templates(found, found.head())
            tree = _output_tree(file, templates[0]) if templates else None
            if templates is not None and (tree or file.parent) not in self._walked:
                self._walked.add(tree or file.parent)
                self.walk(tree or file.parent, top, deep=tree is not None)

    def walk(self, folder: Path, boundary: Path, walked: bool = True, deep: bool = True) -> None:
        pending = [(folder, walked)]
        while pending:
            folder, walked = pending.pop()
            # A folder that the user may not read, such as a container's volume, is no reason to give up.
            if walked and not os.access(folder, os.R_OK):
                self.skipped.append(folder)
                continue
            entries = {entry.name: entry for entry in disk.entries(folder)}
            if "Chart.yaml" in entries and (folder / "Chart.yaml").is_file():
                self._add_unit("chart", folder, boundary, walked)
                continue
            if not entries.keys().isdisjoint(KUSTOMIZATION_FILES) and self.kustomizations.is_at(folder):
                self._add_unit("kustomization", folder, boundary, walked)
            for name, entry in entries.items():
                if entry.is_file(follow_symlinks=False) and not name.lower().endswith(_SOUGHT):
                    continue  # most files of a large repository
                if self.excluded(path := folder / name):
                    continue
                self.links += [path] if entry.is_symlink() else []
                if helmfiles.has_state_name(name) and not entry.is_symlink() and _has_state_name(path):
                    self.helmfiles.add(path)
                    pending += ((path / each.name, True) for each in _folders_in(entry))
                elif not entry.is_dir(follow_symlinks=False):
                    self._add_found(entry, path, boundary, deep)
                elif deep and (disk.is_project_folder(entry) or self._is_hidden_project(entry)):
                    pending.append((path, True))

    @cached_property
    def units(self) -> list[Unit]:
        """Bases and components are left to the kustomizations that use them."""
        folders = [unit.path for unit in self._units.values() if unit.kind == "kustomization"]
        parts = self.kustomizations.parts(folders)
        whole = [unit for path, unit in self._units.items() if not (unit.walked and path in parts)]
        return sorted([*whole, *self._sets()], key=lambda unit: unit.label)

    def _is_hidden_project(self, entry: os.DirEntry[str]) -> bool:
        """Such as .helm, which git holds like any other folder."""
        if not entry.name.startswith(".") or entry.name in table("found.yaml")["hidden"]:
            return False
        folder = Path(os.path.realpath(entry.path))
        if self._is_tracked or (top := disk.repository_top(folder)) is None:
            return self._is_tracked
        if top not in self._hidden:
            self._hidden[top] = git.hidden_folders_with_yaml(top)
        return folder in self._hidden[top] or (folder == top and any(disk.names_below(top, (".yaml", ".yml"))))

    def _add_unit(self, kind: Literal["chart", "kustomization"], path: Path, boundary: Path, walked: bool) -> None:
        if not (walked and disk.normal(path) in self._units):
            self._units[disk.normal(path)] = Unit(kind, path, self.label(path), boundary, walked)

    def _add_found(self, entry: os.DirEntry[str], path: Path, boundary: Path, deep: bool) -> None:
        name = entry.name.lower()
        if name.endswith(".gotmpl") and entry.is_file(follow_symlinks=False):
            self._skip(path)
        if not name.endswith((*MANIFEST_SUFFIXES, *ARCHIVE_SUFFIXES)):
            return
        if entry.name in KUSTOMIZATION_FILES and self.kustomizations.is_at(path.parent):
            return
        # A link to a folder is not followed at all: inside the tree its target is walked anyway.
        if not (entry.is_file(follow_symlinks=False) or disk.is_file_inside(path, boundary)):
            self.skipped.append(path)
        elif name.endswith(MANIFEST_SUFFIXES):
            self._found.setdefault(disk.normal(path), (path, boundary))
        elif deep:
            self._add_unit("chart", path, boundary, True)

    def _sets(self) -> Iterable[Unit]:
        folders: dict[Path, list[tuple[File, Path, bool]]] = {}
        whole_renders: set[File] = set()
        for file, boundary in sorted([*self._files.values(), *self._unbuilt()], key=lambda found: found[0].label):
            if file.walked and self.kustomizations.covers(file.path):
                if self.kustomizations.is_left_out(file.path):
                    self._skip(file.path)
                continue
            text = file.head()
            templates = _templates(file, text)
            if templates is None:
                self._skip(file.path, text)
                continue
            self._note_gitops(file, text.encode(errors="replace"))
            tree = _output_tree(file.path, templates[0]) if templates else None
            folders.setdefault(tree or file.path.parent, []).append((file, boundary, bool(templates)))
            whole_renders |= {file} if len(templates) > 1 and not tree else set()
        for folder, members in folders.items():
            # Several outputs of `helm template` side by side are several releases.
            apart = [member for member in members if member[0] in whole_renders]
            if len(apart) > 1:
                yield from (self._set(member[0].path, [member]) for member in apart)
                members = [member for member in members if member[0] not in whole_renders]
            if members:
                yield self._set(folder, members)

    def _unbuilt(self) -> Iterable[tuple[File, Path]]:
        """The files that were found, and that no kustomization names."""
        own = (self.kustomizations.at(unit.path) for unit in self._units.values() if unit.kind == "kustomization")
        taken = {path for kustomization in own if kustomization for path in kustomization.paths}.union(self._files)
        found = (each for normal, each in self._found.items() if normal not in taken)
        return ((File(path, self.label(path), walked=True), boundary) for path, boundary in found)

    def _skip(self, path: Path, text: str | None = None) -> None:
        if _is_helmfile(path, text):
            self.helmfiles.add(path)
        else:
            self.skipped.append(path)

    def _note_gitops(self, file: File, text: bytes) -> None:
        if gitops_kinds.may_declare(text):
            self.declaring.add(file.path)
        elif file.spooled is None and gitops_kinds.may_need_a_deployer(text):
            self.unfinished.add(file.path)

    def _set(self, path: Path, members: list[tuple[File, Path, bool]]) -> Unit:
        files = tuple(file for file, _, _ in members)
        from_helm = any(rendered for _, _, rendered in members)
        return Unit("files", path, self.label(path), members[0][1], all(f.walked for f in files), files, from_helm)


def _has_state_name(path: Path) -> bool:
    """A helmfile.d with only folders in it is just a place for helmfiles."""
    return helmfiles.has_state_name(path.name) and (not path.is_dir() or any(path.glob("*.y*ml*")))


def _folders_in(entry: os.DirEntry[str]) -> Iterable[os.DirEntry[str]]:
    return filter(disk.is_project_folder, disk.entries(Path(entry.path)) if entry.is_dir() else ())


def _is_helmfile(path: Path, text: str | None = None) -> bool:
    if not path.name.endswith(helmfiles.SUFFIXES):
        return False
    return helmfiles.is_state(path.name, disk.decode(disk.peek(path), errors="replace") if text is None else text)


def _output_tree(path: Path, template: str) -> Path | None:
    """The chart's folder in what `helm template --output-dir` wrote, if `path` is part of such a tree."""
    below = Path(template).parts[1:] if template.endswith(path.name) else (template,)
    return path.parents[len(below) - 1] if len(path.parts) > len(below) and path.parts[-len(below) :] == below else None


def chart_around(path: Path, top: Path) -> Path | None:
    """A subchart is checked through its parent."""
    above = [folder for folder in disk.normal(path).parents if folder.is_relative_to(disk.normal(top))]
    charts = [folder for folder in above if (folder / "Chart.yaml").is_file()]
    return next((chart for chart in charts if chart.parent.name != "charts" or chart.parent.parent not in charts), None)


def _like(file: Path, folder: Path) -> Path:
    return folder if file.is_absolute() else Path(os.path.relpath(folder))


def _templates(file: File, text: str) -> list[str] | None:
    """Up to two templates that the file's `# Source:` comments name; None if it is no manifest."""
    if file.walked and not recognition.looks_like_manifests(text):
        return None
    found: list[str] = []
    for match in _SOURCE.finditer(text):
        if match[1] not in found:
            found.append(match[1])
        if len(found) > 1:
            break
    return found
