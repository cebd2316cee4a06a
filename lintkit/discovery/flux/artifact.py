"""Which files of a repository source-controller hands on to the other controllers."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lintkit.catalog import table
from lintkit.discovery.declaration import DeclarationError
from lintkit.sources import disk
from lintkit.sources.kustomization import kustomization_file

if TYPE_CHECKING:
    from pathspec import Pattern

LET_IN = "Let it in with a `!` pattern in .sourceignore, or in the source's `spec.ignore`."
_FILE = ".sourceignore"


class Artifact:
    """`ignore` is the source's `spec.ignore`."""

    def __init__(self, top: Path, ignore: str) -> None:
        self._top, self._ignore = top, _compiled(ignore)
        self._with_patterns: dict[Path, list[Path]] = {}
        self._in_folder: dict[Path, list[Pattern]] = {}

    def ignore_files(self, files: Iterable[Path]) -> set[Path]:
        """Those that have a say about the files."""
        return {folder / _FILE for file in files for folder in self._folders_to(file.parent)}

    def left_out_by(self, file: Path) -> str:
        """What keeps the file out of the artifact; empty if it is in. The last pattern that matches decides."""
        lists = [(self._top, self._ignore, "the source's `spec.ignore`")]
        lists += [(folder, self._patterns(folder), _FILE) for folder in self._folders_to(file.parent)]
        for folder, patterns, name in lists:
            if (is_ignored := _verdict(patterns, file, folder)) is not None:
                return name if is_ignored else ""
        listed, path = table("flux.yaml")["ignored_by_default"], str(file)
        defaults = _compiled("\n".join(line for line in listed if line.strip("*/") in path))
        return "Flux's default ignore list" if _verdict(defaults, file, self._top) and self._has_defaults else ""

    def scanned(self, folder: Path) -> Iterator[Path]:
        """The resources of a folder that has no kustomization."""
        for entry in disk.entries(folder):
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                own = kustomization_file(path)
                if own and not self.left_out_by(own):
                    yield path
                elif entry.name != ".git":
                    yield from self.scanned(path)
            elif entry.name.endswith((".yaml", ".yml")) and not self.left_out_by(path):
                yield path

    @cached_property
    def _has_defaults(self) -> bool:
        """One pattern anywhere takes the place of all the defaults."""
        files = (file for file in disk.files_below(self._top) if file.name == _FILE)
        return not (self._ignore or self._patterns(self._top) or any(self._patterns(file.parent) for file in files))

    def _folders_to(self, folder: Path) -> list[Path]:
        """Those on the way that have patterns, the nearest first."""
        if folder not in self._with_patterns:
            depth = len(folder.parts) - len(self._top.parts)
            own = [folder] if depth >= 0 and self._patterns(folder) else []
            self._with_patterns[folder] = own + (self._folders_to(folder.parent) if depth > 0 else [])
        return self._with_patterns[folder]

    def _patterns(self, folder: Path) -> "list[Pattern]":
        if folder not in self._in_folder:
            data = disk.peek(folder / _FILE) if disk.is_file_inside(folder / _FILE, self._top) else b""
            self._in_folder[folder] = _compiled(disk.decode(data, errors="replace"))
        return self._in_folder[folder]


def _verdict(patterns: "list[Pattern]", file: Path, folder: Path) -> bool | None:
    """Unlike in git, a pattern can bring back a file whose folder is ignored."""
    if not patterns or not file.is_relative_to(folder):
        return None
    relative = file.relative_to(folder)
    names = [relative.as_posix(), *(f"{parent.as_posix()}/" for parent in relative.parents[:-1])]
    return next((each.include for each in reversed(patterns) if any(map(each.match_file, names))), None)


@cache
def _compiled(text: str) -> "list[Pattern]":
    if not text:
        return []
    from pathspec import GitIgnoreSpec  # it is slow to import, and most repositories have no use for it

    try:
        return [each for each in GitIgnoreSpec.from_lines(text.splitlines()).patterns if each.include is not None]
    except ValueError as error:
        message = f"The source's ignore patterns cannot be read: {error}"
        raise DeclarationError(message, "Correct the pattern.") from None
