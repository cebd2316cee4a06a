"""A commit's files in a temporary folder, as a checkout would write them: line endings, filters and submodules."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.sources.git import Repository
from lintkit.sources.kustomization import KUSTOMIZATION_FILES

# Outside a chart or a kustomization no release reads these, and they are most of a large repository.
_SOURCE_CODE = re.compile(
    r"\.(?:go|rs|[ch](?:pp)?|cc|cs|java|kt|scala|swift|py|rb|php|[cm]?[jt]sx?|vue|s?css|html|svg|png|jpe?g|gif|webp"
    r"|ico|woff2?|ttf|pdf|mp4|jar|zip|mdx?|rst|po|snap)$"
)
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


class _Entry(NamedTuple):
    path: Path
    id: str
    size: int | None  # None where a partial clone lacks it
    is_link: bool
    is_submodule: bool


def export(
    repository: Repository, commit: str, changed: set[Path], is_left_out: Callable[[Path], bool] = lambda _: False
) -> Export:
    folder = repository.workspace.new_path().resolve()
    (folder / ".git").mkdir(parents=True)
    result = Export(folder, set(changed), [])
    _export_into(result, Path(), repository, commit, is_left_out)
    return result


def _export_into(
    result: Export, below: Path, repository: Repository, commit: str, is_left_out: Callable[[Path], bool]
) -> None:
    entries = [entry for entry in _entries(repository, commit) if not is_left_out(below / entry.path)]
    wanted = _wanted([entry for entry in entries if not entry.is_submodule])
    if any(entry.size is None for entry in wanted):
        repository.require_blobs()
    _check_out(repository, commit, wanted, result.folder / below)
    for entry in entries:
        if not entry.is_submodule:
            continue
        path, submodule = below / entry.path, repository.submodule(entry.path)
        if submodule and submodule.find(entry.id):
            if path in result.changed:
                result.changed.remove(path)
                result.changed.update(path / file for file in submodule.differences(entry.id) | submodule.untracked)
            _export_into(result, path, submodule, entry.id, is_left_out)
        elif path in result.changed and (repository.top / entry.path).exists():
            result.unseen.append(path)


def _entries(repository: Repository, commit: str) -> Iterator[_Entry]:
    for line in filter(None, repository.run("ls-tree", "-r", "-l", "-z", "--full-tree", commit).split(b"\0")):
        facts, _, name = line.partition(b"\t")
        mode, kind, identity, size = facts.decode().split()
        path = Path(os.fsdecode(name))
        yield _Entry(path, identity, int(size) if size.isdigit() else None, mode == "120000", kind == "commit")


def _wanted(files: list[_Entry]) -> list[_Entry]:
    homes = {file.path.parent for file in files if file.path.name in ("Chart.yaml", *KUSTOMIZATION_FILES)}
    leads_anywhere = any(file.is_link and not homes.isdisjoint(file.path.parents) for file in files)
    return [
        file
        for file in files
        if (file.size or 0) <= limits.FILE_BYTES
        and (leads_anywhere or not _SOURCE_CODE.search(file.path.name) or not homes.isdisjoint(file.path.parents))
    ]


def _check_out(repository: Repository, commit: str, files: list[_Entry], folder: Path) -> None:
    env = {"GIT_INDEX_FILE": str(repository.workspace.new_path())}
    names = b"".join(os.fsencode(file.path) + b"\0" for file in files)
    repository.run(*_PLAIN_INDEX, "read-tree", commit, env=env)
    repository.run(*_PLAIN_INDEX, "checkout-index", f"--prefix={folder}/", "--stdin", "-z", data=names, env=env)
    for file in files:
        if file.size in _POINTER_BYTES and not file.is_link:
            _resolve_pointer(repository, folder / file.path)


def _resolve_pointer(repository: Repository, file: Path) -> None:
    """Git LFS was told not to download, so it has not even used what it holds."""
    if pointer := _LFS_POINTER.match(file.read_bytes()):
        name = pointer[1].decode()
        store = os.fsdecode(repository.run("rev-parse", "--git-common-dir")).strip()
        if (held := repository.top / store / "lfs" / "objects" / name[:2] / name[2:4] / name).is_file():
            shutil.copyfile(held, file)
