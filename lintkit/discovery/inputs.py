"""What a command was given, as the trees that are to be compared."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from lintkit.config.file import NAME, Config
from lintkit.config.settings import Settings
from lintkit.diagnostic import Gap
from lintkit.discovery.changed_files import ChangedFiles
from lintkit.discovery.tree import Tree, may_belong_to_gitops, top_of
from lintkit.errors import LintkitError
from lintkit.sources import disk, process
from lintkit.sources.discover import Finder, Unit

PathLike = str | Path


class Comparison(NamedTuple):
    """With no old side, the new one is installed."""

    old: Tree | None
    new: Tree
    asked: Sequence[Path] | None = None  # only releases that these files or folders have a part in are judged
    # What is judged although nothing about it has changed. "named" leaves out only the charts that others declare.
    unchanged: Literal["none", "named", "all"] = "none"

    @property
    def focus(self) -> Collection[Path] | None:
        """The files and folders of the work tree that alone can bring a release in; None if any may be judged."""
        return self.new.changed.files if self.new.changed and self.unchanged == "none" else self.asked


class Inputs(NamedTuple):
    """There are several comparisons where each chart is held against a release of its own."""

    paths: Sequence[PathLike]
    comparisons: list[Comparison]
    skipped: list[str]  # the files that are no manifests
    is_upgrade: bool
    is_complete: bool = True  # everything under the paths is judged, not just what has changed
    gaps: Sequence[Gap] = ()  # what has changed and cannot be opened

    @property
    def new(self) -> Tree:
        return self.comparisons[0].new

    def only(self, is_wanted: Callable[[Unit], bool]) -> "Inputs":
        """Some of the charts and files by themselves, whatever deploys them."""
        parts = [c._replace(old=c.old and c.old.only(is_wanted), new=c.new.only(is_wanted)) for c in self.comparisons]
        return self._replace(comparisons=parts)


def install(settings: Settings, paths: Sequence[PathLike]) -> Inputs:
    """With --old-kube-version, what is checked was installed before the cluster moved, and is upgraded after."""
    found = find(settings.config, paths)
    tree, asked = _around(paths, found, settings.config)
    comparison = Comparison(tree if settings.old_server else None, tree, asked, "all")
    return Inputs(paths, [comparison], labels(settings, found.skipped), is_upgrade=comparison.old is not None)


def upgrade(settings: Settings, old: PathLike, new: PathLike) -> Inputs:
    if str(old) == str(new) == "-":
        raise LintkitError("Only one side can come from standard input.")
    before, after = find(settings.config, [old]), find(settings.config, [new])
    for path, found in ((old, before), (new, after)):
        if not (found.units or found.helmfiles or settings.options.allow_empty):
            raise LintkitError(f"There is no chart and no Kubernetes object in {path}.")
    comparison = Comparison(_side(old, before), _side(new, after), None, "all" if settings.old_server else "named")
    return Inputs([new], [comparison], labels(settings, after.skipped), is_upgrade=True)


def upgrade_of_installed(settings: Settings, new: PathLike) -> Inputs:
    """The old side is what `--cluster` shows."""
    inputs = install(settings, [new])
    tree = inputs.new
    if not (tree.has_gitops or settings.is_installed) and any(unit.is_chart for unit in tree.units):
        raise LintkitError(" ".join(settings.no_such_release()))
    return Inputs([new], [inputs.comparisons[0]._replace(old=None)], inputs.skipped, is_upgrade=True)


def changed_files(settings: Settings, files: Sequence[str]) -> Inputs:
    """`check --changed`, for hooks: each file brings in all that reads it, once."""
    config, top = settings.config, disk.repository_top(Path()) or Path.cwd()
    owners = Finder(config.excludes)
    for file in map(Path, files):
        if not os.path.lexists(file):
            raise LintkitError(f"{file} does not exist.")
        if not config.excludes(file):
            owners.add_owner(file, top)
    changed, whole = ChangedFiles(disk.normal(Path(file)) for file in files), walk(top, config)
    # A file in a hidden folder is found only through its name.
    units = {(disk.normal(unit.path), unit.kind): unit for unit in (*whole.units, *owners.units)}
    tree = Tree.of(whole, top, (), sorted(units.values(), key=lambda unit: unit.label), changed)
    reaches_all = changed.touches(settings.shared_files() | {disk.normal(path) for path in [config.path] if path})
    old = tree if settings.old_server else None
    comparison = Comparison(old, tree, None, "all") if reaches_all else Comparison(old, tree, list(changed.files))
    skipped = labels(settings, (path for path in owners.skipped if disk.normal(path) in changed.files))
    return Inputs(files, [comparison], skipped, is_upgrade=old is not None, is_complete=False)


def find(config: Config, paths: Iterable[PathLike]) -> Finder:
    found = Finder(config.excludes)
    for path in paths:
        found.add(path)
    return found


def walk(top: Path, config: Config) -> Finder:
    """A whole repository, for when just a part of it was named."""
    found = Finder(config.excludes, process.relative)
    found.walk(top, top)
    return found


def labels(settings: Settings, skipped: Iterable[Path]) -> list[str]:
    """Of the files that are no manifests, those that are not lintkit's own input either."""
    own = {disk.normal(path) for path in (settings.config.path, settings.baseline) if path} | settings.values.files()
    paths = (path for path in skipped if disk.normal(path) not in own and path.name != NAME)
    return [process.relative(path) if path.is_relative_to(Path.cwd()) else _as_given(path) for path in paths]


def _around(paths: Sequence[PathLike], found: Finder, config: Config) -> tuple[Tree, list[Path] | None]:
    """What deploys a folder is usually declared in another one, so the whole repository may be looked through."""
    named = _side(paths[0] if paths else ".", found)
    asked = [disk.normal(Path(path)) for path in paths]
    named = named._replace(base=named.top, named=list(asked))
    is_deployed = bool(config.clusters) or may_belong_to_gitops(found)
    if not is_deployed or named.top in asked or disk.repository_top(named.top) is None:
        return named, None
    whole = Tree.of(walk(named.top, config), named.top, asked, named.units)
    # A walk does not come to standard input, or to a file that a kustomization leaves out.
    seen = {disk.normal(file.path) for unit in whole.all_units for file in unit.files}
    seen |= {disk.normal(unit.path) for unit in whole.all_units if unit.kind != "files"}
    unseen = [u for u in named.declaring if disk.normal(u.files[0].path if u.files else u.path) not in seen]
    tree = whole._replace(declaring=[*whole.declaring, *unseen], helmfiles=sorted({*whole.helmfiles, *named.helmfiles}))
    asked += (disk.normal(Path(file.label)) for unit in unseen for file in unit.files)
    return (tree, asked) if tree.has_gitops or config.clusters else (named, None)


def _side(path: PathLike, found: Finder) -> Tree:
    tree = Tree.of(found, disk.normal(Path(path)), [disk.normal(Path(path))])
    label = _as_given if Path(path).is_absolute() else process.relative
    return tree._replace(top=top_of(Path(path), tree), label=label)


def _as_given(path: Path) -> str:
    return process.with_slashes(os.path.normpath(path))
