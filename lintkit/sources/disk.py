"""Reading the user's files: bounded, and never through a link that leads out of the folder being read."""

import io
import json
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lintkit import limits
from lintkit.errors import LimitError, LintkitError
from lintkit.sources import process


def read_bytes(path: Path | str, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with io.FileIO(path) as file:
            # A pipe has no size, and asking for `limit` bytes of every small file would be slow.
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.readall() if size else io.BufferedReader(file).read(limit + 1)
    except OSError as error:
        raise LintkitError(f"Cannot read {path}: {error.strerror}.") from None
    if max(size, len(data)) > limit:
        raise LimitError(f"{path} is larger than {limit // limits.MIB} MiB.")
    return data


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8 or UTF-16, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data), errors)


def stays_inside(path: Path, boundary: Path) -> bool:
    """Whether a link ends within `boundary`. A git folder is outside too: it may hold credentials."""
    resolve = str if _is_plainly_below(str(path), str(boundary)) else os.path.realpath
    target, top = (resolve(each).rstrip(os.sep) + os.sep for each in (path, boundary))
    return target.startswith(top) and f"{os.sep}.git{os.sep}" not in target[len(top) - 1 :]


def _is_plainly_below(path: str, folder: str) -> bool:
    """With no link and no `..` on the way, which is much quicker to see than where both of them really are."""
    while len(path) > len(folder):
        if path.endswith("..") or process.is_link(path):
            return False
        path = path.rpartition(os.sep)[0]
    return path == folder


def is_file_inside(path: Path, boundary: Path) -> bool:
    """For a path that the input names, which may be too long, or hold a NUL."""
    return os.path.isfile(path) and stays_inside(path, boundary)  # noqa: PTH113


def exists(path: Path | str) -> bool:
    """For a path that the input names. pathlib's own raises for a name that is too long."""
    return os.path.exists(path)  # noqa: PTH110


def entries(folder: Path | str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as found:
            return sorted(found, key=lambda entry: entry.name)
    except OSError as error:
        raise LintkitError(f"Cannot read {folder}: {error.strerror}.") from None


def is_project_folder(entry: os.DirEntry[str]) -> bool:
    """Not a hidden one, nor one of installed packages, nor a link."""
    is_foreign = entry.name.startswith(".") or entry.name in ("node_modules", "site-packages", "__pycache__")
    return not is_foreign and entry.is_dir(follow_symlinks=False)


def folders_below(top: Path) -> Iterator[Path]:
    pending = [top]
    while pending:
        yield (folder := pending.pop())
        pending += [folder / entry.name for entry in reversed(entries(folder)) if is_project_folder(entry)]


def normal(path: Path) -> Path:
    """An absolute path with no `..` in it; links are left as they are."""
    return Path(os.path.abspath(path)) if ".." in str(path) else path.absolute()  # noqa: PTH100


def below(folder: Path, name: str) -> Path:
    """`normal(folder / name)`, for a folder that is normal. Making a path twice shows in a large repository."""
    return Path(os.path.normpath(os.path.join(folder, name))) if ".." in name else folder / name  # noqa: PTH118


def is_below(path: Path, folder: Path) -> bool:
    """`Path.is_relative_to`, in a tenth of its time."""
    return path.parts[: len(folder.parts)] == folder.parts


def moved(path: Path, folder: Path, to: Path) -> Path:
    """Where it would be if `folder` were at `to`. A path outside of that stays."""
    return to / str(path)[len(str(folder)) :].lstrip(os.sep) if is_below(path, folder) else path


def label_near(label: str, labelled: Path, path: Path) -> str:
    """How a report names `path`, given how it names a folder near it. A git ref in front is kept."""
    ref, colon, own = ("", "", label) if Path(label).is_absolute() else label.rpartition(":")
    near = os.path.normpath(Path(own, os.path.relpath(path.resolve(), labelled.resolve())))
    return ref + colon + process.with_slashes(near)


def read_standard_input() -> bytes:
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
    if len(data) > limits.FILE_BYTES:
        raise LimitError(f"Standard input is larger than {limits.FILE_BYTES // limits.MIB} MiB.")
    return data


def repository_top(start: Path) -> Path | None:
    start = normal(start)
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def write_text(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise LintkitError(f"Cannot write {path}: {error.strerror}.") from None


def files_below(folder: Path) -> Iterator[Path]:
    """Links are among them, and are not followed."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != ".git")
        here = Path(parent)
        links = [name for name in folders if (here / name).is_symlink()]
        yield from (here / name for name in (*sorted(files), *links))


def names_below(top: Path, suffixes: tuple[str, ...]) -> Iterator[str]:
    """The paths of such files in the folders of `folders_below`, as text, since there may be very many."""
    pending = [str(top)]
    while pending:
        found = entries(pending.pop())
        yield from (entry.path for entry in found if entry.name.endswith(suffixes))
        pending += [entry.path for entry in reversed(found) if is_project_folder(entry)]


def links_below(folder: Path | str) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as found:
        for entry in list(found):
            if entry.is_symlink():
                yield Path(entry.path)
            elif entry.is_dir() and entry.name != ".git":
                yield from links_below(entry.path)


def peek(path: Path | str) -> bytes:
    """For a look at what a file mentions. One that cannot be read mentions nothing."""
    # Thousands of files are looked at, so this makes as few calls to the system as will do.
    with suppress(OSError, ValueError):
        found = os.stat(path)  # noqa: PTH116
        if stat.S_ISREG(found.st_mode) and found.st_size <= limits.FILE_BYTES:
            with io.FileIO(path) as file:
                return file.read(found.st_size)
    return b""


class Texts:
    """What `peek` finds in each file. Many steps look at the same files, and each is read once."""

    def __init__(self) -> None:
        self._read: dict[str, bytes] = {}

    def __getitem__(self, path: Path | str) -> bytes:
        if (name := str(path)) not in self._read:
            self._read[name] = peek(name)
        return self._read[name]
