"""A repository's files at a ref, copied out without touching the work tree or the index."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.sources.discover import ARCHIVE_SUFFIXES, MANIFEST_SUFFIXES
from lintkit.sources.kustomization import KUSTOMIZATION_FILES
from lintkit.sources.programs import Result, Workspace

LAST_TAG = "@last-tag"
_LINK = b"120000"
_BATCH_BYTES = 64 * limits.MIB


class _Blob(NamedTuple):
    path: PurePosixPath
    id: bytes
    size: int
    is_link: bool


class Repository:
    def __init__(self, inside: Path, workspace: Workspace) -> None:
        program = shutil.which("git")
        if program is None:
            raise LintkitError("--against needs git, and there is none on PATH.")
        self.program, self.workspace, self.top = program, workspace, inside
        found = self._try("rev-parse", "--show-toplevel")
        if not found.ok:
            raise LintkitError(f"--against needs a git work tree, and git says: {_reason(found)}.")
        self.top = Path(os.fsdecode(found.output.removesuffix(b"\n")))

    def name_of(self, ref: str) -> str:
        """`@last-tag` is the newest tag behind HEAD, or HEAD while there is none."""
        if ref != LAST_TAG:
            return ref
        return os.fsdecode(self._try("describe", "--tags", "--abbrev=0").output).strip() or "HEAD"

    def commit(self, ref: str) -> str | None:
        """None in a repository with no commit yet. A CI checkout often has a branch only as origin's."""
        for name in () if ref.startswith("-") else (ref, f"refs/remotes/origin/{ref}"):
            if (found := self._try("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")).ok:
                return found.output.decode().strip()
        if not ref.startswith("-") and not self._run("rev-list", "--all", "--max-count=1"):
            return None
        if self._run("rev-parse", "--is-shallow-repository").strip() == b"true":
            fetch = "git fetch --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'"
            raise LintkitError(f"This shallow clone has no commit {ref!r}: run `{fetch}`, or clone with fetch-depth 0.")
        raise LintkitError(f"git knows no commit {ref!r}.")

    def changed_since(self, commit: str) -> set[Path]:
        """Relative to the top. What has changed only on the other side since the two forked is left out."""
        changed = self._differences(commit)
        base = self._try("merge-base", commit, "HEAD").output.decode().strip()
        if base and base != commit:
            changed &= self._differences(base)
        return changed | _paths(self._run("ls-files", "--others", "--exclude-standard", "-z"))

    def export(self, commit: str) -> Path:
        """Manifests, and everything in charts and kustomizations. Filters and export attributes play no part."""
        folder = self.workspace.new_path().resolve()
        (folder / ".git").mkdir(parents=True)
        blobs = list(self._blobs(commit))
        homes = {blob.path.parent for blob in blobs if blob.path.name in ("Chart.yaml", *KUSTOMIZATION_FILES)}
        everything = any(blob.is_link and not homes.isdisjoint(blob.path.parents) for blob in blobs)
        wanted = [
            blob
            for blob in blobs
            if everything
            or blob.path.name.lower().endswith((*MANIFEST_SUFFIXES, *ARCHIVE_SUFFIXES))
            or not homes.isdisjoint(blob.path.parents)
        ]
        # Links go last, and never below one another, so that nothing is written through one.
        for blob, data in self._contents(sorted(wanted, key=lambda blob: blob.is_link)):
            _write(folder, blob, data)
        return folder

    def _blobs(self, commit: str) -> Iterator[_Blob]:
        for line in filter(None, self._run("ls-tree", "-r", "-l", "-z", "--full-tree", commit).split(b"\0")):
            facts, _, name = line.partition(b"\t")
            mode, kind, identity, size = facts.split()
            path = PurePosixPath(os.fsdecode(name))
            is_safe = not path.is_absolute() and not {"..", ".git"} & set(path.parts)
            if kind == b"blob" and is_safe and int(size) <= limits.FILE_BYTES:
                yield _Blob(path, identity, int(size), mode == _LINK)

    def _contents(self, blobs: list[_Blob]) -> Iterator[tuple[_Blob, bytes]]:
        batches: list[list[_Blob]] = [[]]
        total = 0
        for blob in blobs:
            total += blob.size
            if total > _BATCH_BYTES:
                batches, total = [*batches, []], blob.size
            batches[-1].append(blob)
        for batch in batches:
            output, position = self._run("cat-file", "--batch", data=b"".join(b.id + b"\n" for b in batch)), 0
            for blob in batch:
                start = output.index(b"\n", position) + 1
                position = start + blob.size + 1
                yield blob, output[start : position - 1]

    def _differences(self, commit: str) -> set[Path]:
        options = ("--name-only", "--no-renames", "--no-ext-diff", "--no-relative", "-z")
        return _paths(self._run("diff", *options, commit, "--"))

    def _try(self, *arguments: str, data: bytes | None = None) -> Result:
        env = {**os.environ, "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
        command = [self.program, "-C", str(self.top), *arguments]
        return self.workspace.start(command, f"git {arguments[0]}", env, limits.DOWNLOAD_SECONDS).wait(data)

    def _run(self, *arguments: str, data: bytes | None = None) -> bytes:
        result = self._try(*arguments, data=data)
        if not result.ok:
            raise LintkitError(f"git {arguments[0]} failed: {_reason(result)}.")
        return result.output


def _write(folder: Path, blob: _Blob, data: bytes) -> None:
    path = folder / blob.path
    if not blob.is_link:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    elif Path(os.path.realpath(path.parent)) == path.parent and not os.path.lexists(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(os.fsdecode(data))


def _paths(output: bytes) -> set[Path]:
    return {Path(os.fsdecode(name)) for name in output.split(b"\0") if name}


def _reason(result: Result) -> str:
    return result.errors.strip().partition("\n")[0].removeprefix("fatal: ")
