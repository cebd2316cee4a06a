"""Asking git what has changed, without touching the work tree or the index."""

import os
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.sources import disk, process
from lintkit.sources.kustomization import KUSTOMIZATION_FILES
from lintkit.sources.programs import Result, Workspace

_UNSHALLOW = "git fetch --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'"


class Repository:
    """Unless it `may_pull`, git opens no connection, not even for a partial clone's missing files."""

    def __init__(self, top: Path, workspace: Workspace, may_pull: bool = False) -> None:
        self.top, self.workspace, self.may_pull = top, workspace, may_pull

    @staticmethod
    def around(folder: Path, workspace: Workspace, may_pull: bool) -> "Repository":
        found = Repository(folder, workspace).attempt("rev-parse", "--show-toplevel")
        if not found.ok:
            raise LintkitError(f"--against needs a git work tree, and git says: {_reason(found)}.")
        return Repository(Path(os.fsdecode(found.output.removesuffix(b"\n"))), workspace, may_pull)

    def releases(self) -> list[str]:
        """The tags that HEAD comes after, the latest first.

        Many projects tag on a branch that is never merged. Such a tag counts from where its branch left HEAD's history.
        One on the default branch does not, since that is then a later line than HEAD's.
        """
        rank = {commit: n for n, commit in enumerate(self._lines("rev-list", "--topo-order", "HEAD", "--"))}
        main_line = next(filter(None, map(self.find, ("refs/remotes/origin/HEAD", "main", "master"))), "HEAD")
        # Of each commit that is on such a branch alone, the commit from which that branch started.
        forks: dict[str, tuple[str, int]] = {}
        aside = self._lines("rev-list", "--topo-order", "--reverse", "--parents", "--tags", "--not", "HEAD", main_line)
        for commit, *parents in map(str.split, aside):
            start, distance = forks.get(parents[0], (parents[0], 0)) if parents else ("", 0)
            forks[commit] = start, distance + 1
        found: list[tuple[int, int, int, str]] = []
        form = "--format=%(refname:strip=2) %(objectname) %(*objectname)"
        for tag, *_, commit in map(str.split, self._lines("for-each-ref", "--sort=-v:refname", form, "refs/tags")):
            start, distance = forks.get(commit, (commit, 0))
            if start in rank:
                found.append((rank[start], -distance, len(found), tag))
        return [tag for *_, tag in sorted(found)]

    def _lines(self, *arguments: str) -> list[str]:
        return os.fsdecode(self.attempt(*arguments).output).splitlines()

    def require_history(self, missing: str) -> None:
        if self.run("rev-parse", "--is-shallow-repository").strip() == b"true":
            raise LintkitError(f"This shallow clone has no {missing}: run `{_UNSHALLOW}`, or clone with fetch-depth 0.")

    def find(self, ref: str) -> str | None:
        """A CI checkout often has a branch only as origin's."""
        if ref.startswith("-") or not ref.isprintable():
            return None
        for name in (ref, f"refs/remotes/origin/{ref}"):
            if (found := self.attempt("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")).ok:
                return found.output.decode().strip()
        return None

    def commit(self, ref: str) -> str | None:
        """None in a repository with no commit yet."""
        if found := self.find(ref):
            return found
        if not ref.startswith("-") and not self.run("rev-list", "--all", "--max-count=1"):
            return None
        self.require_history(f"commit {ref!r}")
        raise LintkitError(f"git knows no commit {ref!r}.")

    def changed_since(self, commit: str, within: Collection[Path] = ()) -> set[Path]:
        """Relative to the top. What has changed only on the other side since the two forked is left out.

        With `within`, git may pass over the files that lie below none of those paths.
        """
        changed = self.differences(commit, within)
        base = self.attempt("merge-base", commit, "HEAD").output.decode().strip() if changed else ""
        if base and base != commit:
            changed &= self.differences(base, within)
        return changed | self.untracked

    def differences(self, commit: str, within: Collection[Path] = ()) -> set[Path]:
        options = ("--name-only", "--no-renames", "--no-ext-diff", "--no-relative", "--ignore-submodules=none", "-z")
        return _paths(self.run("diff", *options, commit, "--", *(f":(literal){path.as_posix()}" for path in within)))

    def grep(self, commit: str, pattern: str, files: Collection[str]) -> list[str]:
        """The lines that match an extended regular expression, in those of the commit's files that match the globs."""
        options = ("-h", "-I", "-E", "--no-line-number", "--no-column", "--no-color", "--no-recurse-submodules")
        return self._lines("grep", *options, "-e", pattern, commit, "--", *files)

    def chart_names(self, tag: str) -> set[str]:
        lines = self.grep(f"refs/tags/{tag}", "^name:", ["*Chart.yaml"])
        return {line.removeprefix("name:").partition("#")[0].strip("\"' ") for line in lines}

    @cached_property
    def untracked(self) -> set[Path]:
        return _paths(self.run("ls-files", "--others", "--exclude-standard", "-z"))

    @cached_property
    def not_checked_out(self) -> set[Path]:
        """What a sparse checkout leaves out."""
        lines = self.run("ls-files", "-t", "-z").split(b"\0")
        marked = _paths(b"\0".join(line[2:] for line in lines if line.startswith(b"S ")))
        return {path for path in marked if not os.path.lexists(self.top / path)}

    def submodule(self, path: Path) -> "Repository | None":
        """None if it is not checked out."""
        folder = self.top / path
        return Repository(folder, self.workspace, self.may_pull) if (folder / ".git").exists() else None

    @cached_property
    def _program(self) -> str:
        if (program := process.find_program("git")) is None:
            raise LintkitError("--against needs git, and there is none on PATH.")
        return program

    def attempt(self, *arguments: str, data: bytes | None = None, env: Mapping[str, str] | None = None) -> Result:
        environment = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", **(env or {})}
        if not self.may_pull:
            environment |= {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_LFS_SKIP_SMUDGE": "1"}
        if "GIT_INDEX_FILE" not in (env or {}) and (self.top / ".git").is_file():
            # In a hook these name the outer repository, which a submodule must not take for its own.
            environment = {k: v for k, v in environment.items() if k not in ("GIT_INDEX_FILE", "GIT_DIR")}
        command = [self._program, "-C", str(self.top), *arguments]
        return self.workspace.start(command, "git", environment, limits.DOWNLOAD_SECONDS).wait(data)

    def run(self, *arguments: str, data: bytes | None = None, env: Mapping[str, str] | None = None) -> bytes:
        result = self.attempt(*arguments, data=data, env=env)
        if result.ok:
            return result.output
        self.require_blobs()
        raise LintkitError(f"git failed: {_reason(result)}.")

    def require_blobs(self) -> None:
        if not self.may_pull and self.attempt("config", "--get-regexp", r"^remote\..*\.promisor$").ok:
            raise LintkitError(
                "This partial clone lacks the old version's files: pass --pull to let git fetch them, or clone "
                "without --filter."
            )


def hidden_folders_with_yaml(top: Path) -> set[Path]:
    """Those below the top of a repository in which git tracks a YAML file, or would once it is added."""
    if process.find_program("git") is None:
        return set()
    with Workspace() as workspace:
        globs = (f":(glob)**/.*/**/*.{suffix}" for suffix in ("yaml", "yml"))
        listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *globs)
        found = Repository(top, workspace).attempt(*listing)
    folders = {name.rpartition("/")[0] for name in os.fsdecode(found.output).split("\0")}
    return {top / each for folder in map(Path, folders) for each in (folder, *folder.parents)}


def _paths(output: bytes) -> set[Path]:
    return {Path(os.fsdecode(name)) for name in output.split(b"\0") if name}


def _reason(result: Result) -> str:
    return result.errors.strip().partition("\n")[0].removeprefix("fatal: ")


# A commit's files in a temporary folder, as a checkout would write them: line endings, filters and submodules.

# These are most of a large repository. Outside a chart or a kustomization, a release reads one only by its name.
_SOURCE_ENDINGS = (
    r"\.(go|rs|[ch](pp)?|cc|cs|java|kt|scala|swift|py|rb|php|[cm]?[jt]sx?|vue|s?css|html|svg|png|jpe?g|gif|webp"
    r"|ico|woff2?|ttf|pdf|mp4|jar|zip|mdx?|rst|po|snap)"
)
_SOURCE_CODE = re.compile(f"{_SOURCE_ENDINGS}$")
_MAY_NAME_FILES = ("*.yaml", "*.yml", "*.gotmpl", "*.tpl", "*Kustomization")
_NOT_IN_WORD = re.compile(r"[^\w.-]+")
_FEW_FILES = 200  # to copy them takes less time than to find out which are needed
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n")
_POINTER_BYTES = range(100, 200)
# A second index must leave no trace in the repository, and must hold every file.
_PLAIN_INDEX = (
    *("-c", "core.sparseCheckout=false", "-c", "index.sparse=false", "-c", "core.splitIndex=false"),
    *("-c", "core.fsmonitor=", "-c", f"core.hooksPath={os.devnull}"),
)


class Export(NamedTuple):
    folder: Path
    changed: set[Path]  # relative to the top, and with the files of submodules
    unseen: list[Path]  # submodules that have changed, and whose two commits are not both at hand


class _Blob(NamedTuple):
    name: str  # its path, with slashes. It stays text, since there is one for every file of the repository
    id: str
    size: int | None  # None where a partial clone lacks it
    is_link: bool
    is_submodule: bool


def export(repository: Repository, commit: str, changed: set[Path], left_out: Collection[Path] = ()) -> Export:
    """`left_out` has files and folders, relative to the top."""
    folder = repository.workspace.new_path().resolve()
    (folder / ".git").mkdir(parents=True)
    result = Export(folder, set(changed), [])
    _export_into(result, Path(), repository, commit, left_out)
    return result


def _export_into(result: Export, below: Path, repository: Repository, commit: str, left_out: Collection[Path]) -> None:
    unwanted = {path.relative_to(below).as_posix() for path in left_out if disk.is_below(path, below)}
    entries = [entry for entry in _entries(repository, commit) if not (unwanted and _lies_in(entry.name, unwanted))]
    wanted = _wanted([entry for entry in entries if not entry.is_submodule], repository, commit)
    if any(entry.size is None for entry in wanted):
        repository.require_blobs()
    _check_out(repository, commit, wanted, result.folder / below)
    for entry in entries:
        if not entry.is_submodule:
            continue
        path, submodule = below / entry.name, repository.submodule(Path(entry.name))
        if submodule and submodule.find(entry.id):
            if path in result.changed:
                result.changed.remove(path)
                result.changed.update(path / file for file in submodule.differences(entry.id) | submodule.untracked)
            _export_into(result, path, submodule, entry.id, left_out)
        elif path in result.changed and (repository.top / entry.name).exists():
            result.unseen.append(path)


def _entries(repository: Repository, commit: str) -> Iterator[_Blob]:
    listing = os.fsdecode(repository.run("ls-tree", "-r", "-l", "-z", "--full-tree", commit))
    for line in filter(None, listing.split("\0")):
        facts, _, name = line.partition("\t")
        mode, kind, identity, size = facts.split()
        yield _Blob(name, identity, int(size) if size.isdigit() else None, mode == "120000", kind == "commit")


def _lies_in(name: str, names: set[str]) -> bool:
    """Whether it, or a folder above it, is among them. The top is a dot."""
    while name and name not in names:
        name = name.rpartition("/")[0]
    return bool(name) or "." in names


def _wanted(files: list[_Blob], repository: Repository, commit: str) -> list[_Blob]:
    files = [file for file in files if (file.size or 0) <= limits.FILE_BYTES]
    parts = (file.name.rpartition("/") for file in files)
    homes = {folder or "." for folder, _, name in parts if name in ("Chart.yaml", *KUSTOMIZATION_FILES)}
    if any(file.is_link and _lies_in(file.name, homes) for file in files):
        return files
    code = {file for file in files if _SOURCE_CODE.search(file.name) and not _lies_in(file.name, homes)}
    at_hand = {file for file in code if file.size is not None}
    at_hand = _named(at_hand, repository, commit) if len(at_hand) > _FEW_FILES else at_hand
    return [file for file in files if file not in code or file in at_hand]


def _named(files: set[_Blob], repository: Repository, commit: str) -> set[_Blob]:
    """All of them if a helmfile lists folders. git finds endings ten times as fast as whole names."""
    lines = repository.grep(commit, f"{_SOURCE_ENDINGS}|readDir", _MAY_NAME_FILES)
    words = set(_NOT_IN_WORD.split("\n".join(lines)))
    if not words.isdisjoint(("readDir", "readDirEntries")):
        return files
    return {file for file in files if _NOT_IN_WORD.split(file.name)[-1] in words}


def _check_out(repository: Repository, commit: str, files: list[_Blob], folder: Path) -> None:
    env = {"GIT_INDEX_FILE": str(repository.workspace.new_path())}
    names = os.fsencode("".join(f"{file.name}\0" for file in files))
    repository.run(*_PLAIN_INDEX, "read-tree", commit, env=env)
    repository.run(
        *_PLAIN_INDEX, "checkout-index", f"--prefix={folder.as_posix()}/", "--stdin", "-z", data=names, env=env
    )
    for file in files:
        if file.size in _POINTER_BYTES and not file.is_link:
            _resolve_pointer(repository, folder / file.name)


def _resolve_pointer(repository: Repository, file: Path) -> None:
    """Git LFS was told not to download, so it has not even used what it holds."""
    if pointer := _LFS_POINTER.match(file.read_bytes()):
        name = pointer[1].decode()
        store = os.fsdecode(repository.run("rev-parse", "--git-common-dir")).strip()
        if (held := repository.top / store / "lfs" / "objects" / name[:2] / name[2:4] / name).is_file():
            shutil.copyfile(held, file)
