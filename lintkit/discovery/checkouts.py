"""The files that a git address and a revision stand for."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.discovery.declaration import DeclarationError, SetupError, UnavailableError
from lintkit.discovery.tree import Tree
from lintkit.errors import LintkitError
from lintkit.manifest.values import FieldPath
from lintkit.render.renderer import Renderer
from lintkit.sources import disk, process
from lintkit.sources.git import Repository, export
from lintkit.sources.programs import Result, Workspace
from lintkit.sources.remote import without_credentials

_ADDRESS = re.compile(r"(?:(?:https?|ssh|git)://(?:[^/@]*@)?|[\w.-]+@)(\w[^/:]*)(?::\d+)?[/:]+(\S+?)(?:\.git)?/*")
_URL = re.compile(rb"""(?i)\b(?:repo)?url["']?: *["']?([^\s"',}]+)""")
_MAIN_LINE = ("", "HEAD", "main", "master")


class Checkout(NamedTuple):
    """`label` says how reports name a path below `top`."""

    top: Path
    label: Callable[[Path], str]

    def path(self, relative: str) -> Path:
        path = disk.below(self.top, relative.lstrip("/"))
        if "\0" in relative or not disk.is_below(path, self.top) or not disk.stays_inside(path, self.top):
            raise DeclarationError(f"The path {relative!r} leads out of the repository", "Name a path inside it.")
        return path

    def has(self, relative: str) -> bool:
        return disk.exists(f"{self.top}{os.sep}{relative.strip('/')}")

    def folder(self, relative: str, field: FieldPath | None = None) -> Path:
        """A folder that a declaration names."""
        if not (self.has(relative) and (folder := self.path(relative)).is_dir()):
            message = f"The folder {relative} does not exist in the repository"
            raise DeclarationError(message, "Correct the path, which starts at the repository's root.", field)
        return folder


class Checkouts:
    """What both sides of a run share. `tree` is the work tree, whose git history may be read."""

    def __init__(self, tree: Tree, renderer: Renderer, may_pull: bool) -> None:
        self._tree, self.top, self._renderer, self.may_pull = tree, tree.top, renderer, may_pull
        self._exported: dict[tuple[str, str], Checkout | UnavailableError] = {}

    @property
    def workspace(self) -> Workspace:
        return self._renderer.workspace

    def is_own(self, url: str) -> bool | None:
        """None where the address does not tell: the repository has no remote, or may be a fork or a mirror of that."""
        if not url or _address(url) in self._own_addresses:
            return True
        if not self._own_addresses:
            return None
        is_namesake = repository_name(url) in map(repository_name, self._own_addresses)
        return None if is_namesake and not self._names_itself else False

    def is_main_line(self, revision: str) -> bool:
        """Whether it is the branch that a change is merged into, which the work tree stands for."""
        return revision.removeprefix("refs/heads/") in self._main_line

    def own(self, revision: str) -> Checkout | None:
        if ("", revision) not in self._exported:
            name = revision.removeprefix("refs/heads/")
            if not name.startswith("-"):
                for ref in (name, f"refs/remotes/origin/{name}"):
                    if commit := self._lines("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}"):
                        folder = export(Repository(self.top, self.workspace, self.may_pull), commit[0], set()).folder
                        self._exported["", revision] = _labelled(folder, f"{revision}:")
                        break
        found = self._exported.get(("", revision))
        return found if isinstance(found, Checkout) else None

    def fetched(self, url: str, revision: str) -> Checkout:
        name = without_credentials(url) + (f"@{revision}" if revision else "")
        if not _ADDRESS.fullmatch(url) or revision.startswith("-") or not revision.isprintable():
            raise UnavailableError(f"{name} is not a git address that can be fetched", "Check its files by themselves.")
        if not self.may_pull:
            raise UnavailableError(f"it comes from {name}", "Pass --pull to let git download it.")
        if (url, revision) not in self._exported:
            self._exported[url, revision] = self._fetch(url, revision, name)
        if isinstance(found := self._exported[url, revision], UnavailableError):
            raise found
        return found

    def _fetch(self, url: str, revision: str, name: str) -> Checkout | UnavailableError:
        clone = self.workspace.new_path()
        clone.mkdir()
        self._git(clone, "init", "--quiet")
        result = self._git(clone, "fetch", "--quiet", "--depth=1", "--", url, revision or "HEAD")
        if not result.ok:
            reason = without_credentials(result.errors.strip().partition("\n")[0].removeprefix("fatal: "))
            return SetupError(f"git could not fetch {name}: {reason}", "Check the address, revision and login.")
        return _labelled(export(Repository(clone, self.workspace), "FETCH_HEAD", set()).folder, f"{name}/")

    @cached_property
    def _names_itself(self) -> bool:
        """A fork's declarations still name the original."""
        files = (file for unit in self._tree.declaring for file in unit.inputs(self._tree.kustomizations))
        urls = (os.fsdecode(url) for file in files for url in _URL.findall(self._tree.texts[file]))
        return any(_address(url) in self._own_addresses for url in urls)

    @cached_property
    def _own_addresses(self) -> set[str]:
        urls = (line.partition(" ")[2] for line in self._lines("config", "--get-regexp", r"^remote\..*\.url$"))
        return {_address(url) for url in urls if _ADDRESS.fullmatch(url)}

    @cached_property
    def _main_line(self) -> set[str]:
        current = self._lines("symbolic-ref", "--quiet", "--short", "HEAD")
        default = self._lines("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")
        return {*_MAIN_LINE, *current, *(name.removeprefix("origin/") for name in default)}

    def _lines(self, *arguments: str) -> list[str]:
        try:
            result = self._git(self.top, *arguments)
        except LintkitError:  # no git: the files are all that there is
            return []
        return os.fsdecode(result.output).splitlines() if result.ok else []

    def _git(self, folder: Path, *arguments: str) -> Result:
        env = {**os.environ, "GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1"}
        command = ["git", "-C", str(folder), *arguments]
        return self.workspace.start(command, f"git {arguments[0]}", env, limits.DOWNLOAD_SECONDS).wait()


def _address(url: str) -> str:
    """The host and the path, which are the same over HTTPS and SSH. GitHub and others have a host just for SSH."""
    found = _ADDRESS.fullmatch(url)
    return f"{found[1].removeprefix('ssh.').removeprefix('www.')}/{found[2]}".lower() if found else url


def repository_name(url: str) -> str:
    return re.split(r"[/:]", url.rstrip("/"))[-1].removesuffix(".git").lower()


def _labelled(folder: Path, prefix: str) -> Checkout:
    return Checkout(folder, lambda path: prefix + process.relative(path, folder))
