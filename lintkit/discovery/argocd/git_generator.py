"""The git generator: a parameter set for each matching folder, or for each entry of each matching file."""

import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from lintkit.discovery.argocd import parameters
from lintkit.discovery.declaration import DeclarationError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, JsonObject, dig, list_at, text_at
from lintkit.sources import disk


def parameter_sets(spec: JsonObject, top: Path, nested: bool) -> list[JsonObject]:
    prefix = text_at(spec, "pathParamPrefix")
    if directories := list_at(spec, "directories"):
        folders = (path for path in _folders(top) if _is_chosen(path, directories, _matches_folder))
        return [parameters.of_path(PurePosixPath(folder), "", prefix, nested) for folder in sorted(folders)]
    if not list_at(spec, "files"):
        raise DeclarationError("A git generator names neither directories nor files", "Add one of the two.")
    found = []
    for name in sorted(path for path in _files(top) if _is_chosen(path, spec["files"], _matches_file)):
        file = PurePosixPath(name)
        place = parameters.of_path(file.parent, file.name, prefix, nested)
        found += [{**(entry if nested else parameters.flattened(entry)), **place} for entry in _entries(top, name)]
    return found


def _is_chosen(path: str, patterns: list[Json], matches: Callable[[str, str], bool]) -> bool:
    """An exclusion wins wherever it stands."""
    excludes = [dig(pattern, "exclude") is True for pattern in patterns if matches(path, text_at(pattern, "path"))]
    return bool(excludes) and not any(excludes)


def _matches_folder(path: str, pattern: str) -> bool:
    """As Go's path.Match: a star stops at a slash."""
    names, parts = path.split("/"), pattern.replace("[^", "[!").split("/")
    return len(names) == len(parts) and all(map(fnmatchcase, names, parts))


def _matches_file(path: str, pattern: str) -> bool:
    """As `git ls-files`, which Argo CD runs by default: a star goes past slashes, and a folder stands for its files."""
    pattern = os.path.normpath(pattern)
    return fnmatchcase(path, pattern) or path.startswith(f"{pattern}/")


def _walk(top: Path) -> Iterator[tuple[Path, list[str]]]:
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name != ".git"]
        yield Path(folder).relative_to(top), files


def _folders(top: Path) -> set[str]:
    """Git has no empty folders, and Argo CD passes over hidden ones."""
    filled = {each for folder, files in _walk(top) if files for each in (folder, *folder.parents)}
    return {each.as_posix() for each in filled if each.parts and not any(p.startswith(".") for p in each.parts)}


def _files(top: Path) -> Iterator[str]:
    return ((folder / name).as_posix() for folder, files in _walk(top) for name in files)


def _entries(top: Path, name: str) -> list[JsonObject]:
    if not disk.is_file_inside(top / name, top):
        return []
    help = "Make it a map or a list of maps, or narrow the generator's path."
    try:
        value = parse(disk.decode(disk.read_bytes(top / name), errors="surrogateescape"))
    except ParseError as error:
        raise DeclarationError(f"The git generator cannot read {name}: {error.reason}", help) from None
    entries = value if isinstance(value, list) else [{} if value is None else value]
    if not all(isinstance(entry, dict) for entry in entries):
        raise DeclarationError(f"The git generator cannot take parameters from {name}", help)
    return entries
