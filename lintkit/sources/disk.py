"""Reading the user's files: bounded, and never through a link that leads out of the folder being read."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from lintkit import limits
from lintkit.errors import LimitError, LintkitError
from lintkit.sources.process import with_slashes


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe has no size, and asking for `limit` bytes of every small file would be slow.
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(size or limit + 1)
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
    target, top = (os.path.realpath(each).rstrip(os.sep) + os.sep for each in (path, boundary))
    return target.startswith(top) and f"{os.sep}.git{os.sep}" not in target[len(top) - 1 :]


def is_file_inside(path: Path, boundary: Path) -> bool:
    """For a path that the input names, which may be too long, or hold a NUL."""
    return os.path.isfile(path) and stays_inside(path, boundary)  # noqa: PTH113


def exists(path: Path) -> bool:
    """For a path that the input names. pathlib's own raises for a name that is too long."""
    return os.path.exists(path)  # noqa: PTH110


def entries(folder: Path) -> list[os.DirEntry[str]]:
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
        pending += [Path(entry.path) for entry in reversed(entries(folder)) if is_project_folder(entry)]


def normal(path: Path) -> Path:
    """An absolute path with no `..` in it; links are left as they are."""
    return Path(os.path.normpath(path.absolute())) if ".." in path.parts else path.absolute()


def label_near(label: str, labelled: Path, path: Path) -> str:
    """How a report names `path`, given how it names a folder near it. A git ref in front is kept."""
    ref, colon, own = ("", "", label) if Path(label).is_absolute() else label.rpartition(":")
    near = os.path.normpath(Path(own, os.path.relpath(path.resolve(), labelled.resolve())))
    return ref + colon + with_slashes(near)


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
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (Path(parent, name) for name in (*sorted(files), *links))


def links_below(folder: Path | str) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as found:
        for entry in list(found):
            if entry.is_symlink():
                yield Path(entry.path)
            elif entry.is_dir() and entry.name != ".git":
                yield from links_below(entry.path)


def peek(path: Path) -> bytes:
    """For a look at what a file mentions. One that cannot be read mentions nothing."""
    try:
        return read_bytes(path) if path.is_file() else b""
    except (LintkitError, OSError):
        return b""
