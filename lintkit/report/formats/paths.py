"""Places as a code host wants them: from the repository's root, wherever lintkit was started."""

import re
from functools import lru_cache
from pathlib import Path

from lintkit.manifest.places import Place
from lintkit.sources import disk

_ARCHIVE = re.compile(r"(.+?\.(?:tgz|tar\.gz))/", re.I)
# Standard input, a remote chart, or a file at a git ref.
_NOT_ON_DISK = re.compile(r"<.*>$|[^:]+:|$")


def repository_place(place: Place) -> Place:
    """A code host knows an archive, but not its members."""
    if archive := _ARCHIVE.match(place.file):
        place = Place(archive[1], label=place.label)
    return place._replace(file=_from_root(place.file, Path.cwd()))


@lru_cache(maxsize=4096)
def _from_root(file: str, working_folder: Path) -> str:
    if _NOT_ON_DISK.match(file) and not (file and Path(file).is_file()):
        return file
    path = disk.normal(working_folder / file)
    for root in (disk.repository_top(working_folder), disk.repository_top(path), working_folder):
        if root and path.is_relative_to(root):
            return path.relative_to(root).as_posix()
    return file
