"""The old side of `diff --against`: a commit's copy of the work tree, with its own config and values files."""

import os
from contextlib import suppress
from pathlib import Path

from lintkit.config.file import Config
from lintkit.errors import LintkitError
from lintkit.render import values
from lintkit.render.values import Argument, Arguments, Values
from lintkit.sources import disk, process


class History:
    """`root` is the copy of the work tree at `top`."""

    def __init__(self, ref: str, root: Path, top: Path, config: Config) -> None:
        self.prefix, self.root, self.top = f"{ref}:", root, top
        self.config = self._current = config
        if config.path and (copy := self.copy_of(config.path)):
            # A config that was broken then says nothing of what was deployed.
            with suppress(LintkitError):
                self.config = Config(copy, config.root)

    def copy_of(self, path: Path) -> Path | None:
        """None for a file that the commit does not have."""
        real = Path(os.path.realpath(path.parent), path.name)
        copy = self.root / real.relative_to(self.top) if real.is_relative_to(self.top) else None
        return copy if copy and disk.is_file_inside(copy, self.root) else None

    def in_work_tree(self, path: Path) -> Path:
        return disk.moved(disk.normal(path), self.root, self.top)

    def excludes(self, path: Path) -> bool:
        """Today's config decides, so that a path which is newly excluded does not count as deleted."""
        return self._current.has_exclusions and self._current.excludes(self.in_work_tree(path))

    def label(self, path: Path) -> str:
        return self.prefix + process.relative(self.in_work_tree(path))

    def load(self, given: Values) -> Arguments:
        """Options from the old config, which may name files that have since been deleted."""
        files = [file for path in given.files if (file := self.copy_of(Path(path)) or Path(path)).is_file()]
        loaded = values.load(given._replace(files=files))
        return tuple(
            a._replace(text=self.label(Path(a.text))) if a.text.startswith(str(self.root)) else a for a in loaded
        )

    def as_it_was(self, argument: Argument) -> Argument:
        """A file that git does not have is taken to be as it is now."""
        path = values.file_of(argument)
        copy = self.copy_of(path) if path else None
        if copy is None:
            return argument
        text = self.label(copy) if argument.flag == "--values" else argument.text
        return argument._replace(text=text, data=disk.read_bytes(copy))
