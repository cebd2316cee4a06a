"""`--against REF`: the work tree, and a commit's copy of it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from lintkit.config.history import History
from lintkit.config.settings import Settings
from lintkit.diagnostic import Gap
from lintkit.discovery.changed_files import ChangedFiles
from lintkit.discovery.inputs import Comparison, Inputs, labels, walk
from lintkit.discovery.reach import is_only_prose
from lintkit.discovery.tree import Tree
from lintkit.errors import LintkitError
from lintkit.manifest.places import Place
from lintkit.render import dependencies
from lintkit.sources import disk, process
from lintkit.sources.discover import Finder, Unit, chart_around
from lintkit.sources.git import Export, Repository, export
from lintkit.sources.programs import Workspace

LAST_TAG = "@last-tag"
_PROSE = (".md", ".txt", ".rst", ".png", ".svg")
# With another value for one of these, every release is deployed or judged otherwise.
_KEYS_FOR_ALL = (
    *("kube-versions", "helm-version", "namespace", "release-name", "environments"),
    *("crds", "policies", "cluster", "clusters", "plugins"),
)


@contextmanager
def since(settings: Settings, ref: str, paths: Sequence[str]) -> Iterator[Inputs]:
    """The old side is there until the `with` block ends."""
    with Workspace() as workspace:
        yield _since(settings, ref, paths, workspace)


def _since(settings: Settings, ref: str, paths: Sequence[str], workspace: Workspace) -> Inputs:
    repository, inside = _repository(paths, workspace, settings.options.pull)
    top = repository.top
    found = _find(Finder(settings.config.excludes, process.relative), top, inside)
    whole = found if inside == [Path()] else walk(top, settings.config)
    own_tags: dict[str, str | None] = {}
    if ref == LAST_TAG:
        ref, own_tags = _last_tags(repository, {unit.name for unit in whole.units if unit.is_chart})
    tagged = {unit: own_tags[unit.name] for unit in found.units if unit.is_chart and unit.name in own_tags}

    asked = [top / path for path in inside]
    new = Tree.of(whole, top, asked, [unit for unit in found.units if unit not in tagged])
    past = _Past(settings, repository, ref, partial(_unneeded, new, settings))
    for path, relative in zip(paths, inside, strict=False):
        if not (top / relative).exists() and not (past.history.root / relative).exists():
            raise LintkitError(f"{path} does not exist, here or in {ref}.")
    new = new.with_changed(past.changed)
    by_own_tag = {each.name for each in tagged}
    old = past.tree(inside, lambda unit: not (unit.is_chart and unit.name in by_own_tag))
    comparisons = [Comparison(old, new, None if asked == [top] else asked, "all" if past.reaches_all else "none")]
    comparisons += (c for chart, tag in tagged.items() for c in _since_own_tag(settings, repository, new, chart, tag))

    left_out = (*found.skipped, *(top / path for path in repository.not_checked_out))
    skipped = [path for path in left_out if path in past.changed.files and any(map(path.is_relative_to, asked))]
    gaps = [_submodule_gap(top / path) for path in past.export.unseen if any(map(path.is_relative_to, inside))]
    return Inputs(paths, comparisons, labels(settings, skipped), is_upgrade=True, is_complete=False, gaps=gaps)


class _Past:
    """One commit, and what has changed since."""

    def __init__(
        self, settings: Settings, repository: Repository, ref: str, unneeded: Callable[[ChangedFiles], set[Path]]
    ) -> None:
        """`unneeded` gives the paths of the work tree that the copy can do without."""
        self._settings = settings
        if commit := repository.commit(ref):
            sparse, changed = repository.not_checked_out, repository.changed_since(commit)
            folders = unneeded(ChangedFiles(repository.top / path for path in changed))
            left_out = [*sparse, *(path.relative_to(repository.top) for path in folders)]
            self.export = export(repository, commit, changed, left_out)
        else:
            self.export = Export(repository.workspace.new_path(), {Path()}, [])
        self.history = History(ref, self.export.folder, repository.top, settings.config)
        self.changed = ChangedFiles(repository.top / path for path in self.export.changed)

    def tree(self, inside: list[Path], is_asked: Callable[[Unit], bool] = bool) -> Tree:
        whole = self._find([Path()])
        units = filter(is_asked, whole.units if inside == [Path()] else self._find(inside).units)
        changed = ChangedFiles(self.export.folder / path for path in self.export.changed)
        named = (self.history.root / path for path in inside)
        return Tree.of(whole, self.history.root, named, list(units), changed, self.history)

    @property
    def reaches_all(self) -> bool:
        settings = self._settings
        now, before = settings.config.body, self.history.config.body
        is_reconfigured = any(now.get(key) != before.get(key) for key in _KEYS_FOR_ALL)
        return bool(settings.old_server) or is_reconfigured or self.changed.touches(settings.shared_files())

    def _find(self, inside: list[Path]) -> Finder:
        return _find(Finder(self.history.excludes, self.history.label, is_tracked=True), self.history.root, inside)


def _repository(paths: Sequence[str], workspace: Workspace, may_pull: bool) -> tuple[Repository, list[Path]]:
    """With the paths, from its top."""
    places = [Path(os.path.realpath(path)) for path in paths or ["."]]
    start = next(folder for folder in (places[0], *places[0].parents) if folder.is_dir())
    repository = Repository.around(start, workspace, may_pull)
    for path, place in zip(paths, places, strict=False):
        if not place.is_relative_to(repository.top):
            raise LintkitError(f"{path} is not in the repository at {repository.top}.")
    return repository, [place.relative_to(repository.top) for place in places]


def _find(found: Finder, root: Path, inside: list[Path]) -> Finder:
    for path in (root / relative for relative in inside):
        if path.is_dir() and not chart_around(path, root):
            found.walk(path, root)
        elif path.exists():
            found.add_owner(path, root)
    return found


def _unneeded(tree: Tree, settings: Settings, changed: ChangedFiles) -> set[Path]:
    """What the old side can do without: all, if only prose has changed, and else perhaps the untouched charts."""
    if settings.old_server or changed.touches(settings.values.files() | settings.shared_files()):
        return set()
    if tree.has_gitops:
        return {tree.top} if not tree.helmfiles and is_only_prose(tree, changed) else set()
    charts = {disk.normal(unit.path) for unit in tree.all_units if unit.is_chart}
    others = (file for file in changed.files if charts.isdisjoint((file, *file.parents)))
    if changed.defined_kinds or any(file.suffix not in _PROSE for file in others):
        return set()
    families = (dependencies.folders(chart) for chart in charts)
    needed = {f for family in families if changed.touches(family) or changed.alters(family) for f in family}
    has_links = any(next(disk.links_below(chart), None) for chart in needed)
    return set() if has_links else charts - needed - {folder for chart in needed for folder in chart.parents}


def _submodule_gap(path: Path) -> Gap:
    reason = "the submodule has moved to another commit, and git does not have both of them here"
    help = "Run `git submodule update --init`, and `git fetch` in the submodule."
    return Gap(reason, help, "warning", process.relative(path), Place(process.relative(path)))


def _since_own_tag(
    settings: Settings, repository: Repository, whole: Tree, chart: Unit, tag: str | None
) -> Iterator[Comparison]:
    """Nothing for a chart that equals its release."""
    alone = whole._replace(units=[chart], declaring=[], helmfiles=[])
    if tag is None:
        yield Comparison(None, alone, None, "all")
        return
    own, top = dependencies.folders(chart.path), repository.top
    others = {disk.normal(unit.path) for unit in whole.all_units if unit.is_chart} - own
    shared = settings.shared_files() | settings.values.files() | {disk.normal(p) for p in [settings.config.path] if p}
    # Through a link, a change anywhere may come in.
    is_open = any(path.is_symlink() or next(disk.links_below(path), None) for path in (*own, *shared))
    within = [] if is_open else [path.relative_to(top) for path in (*own, *shared) if disk.is_below(path, top)]
    since = (top / path for path in repository.changed_since(f"refs/tags/{tag}", within))
    changed = ChangedFiles(path for path in since if others.isdisjoint(path.parents))
    if settings.old_server or changed.alters((*own, *shared)):
        # A repository of fifty charts has fifty last tags, so each is copied without the other charts.
        past = _Past(settings, repository, tag, lambda _: others)
        old = past.tree([Path()]).only(lambda unit: unit.is_chart and unit.name == chart.name)
        yield Comparison(old, alone._replace(changed=changed), None, "all" if past.reaches_all else "none")


def _last_tags(repository: Repository, names: set[str]) -> tuple[str, dict[str, str | None]]:
    """The repository's own last tag, and that of each chart that has one. None is for a chart never released."""
    tags = repository.releases()
    if not tags:
        repository.require_history("tag behind HEAD")
        return "HEAD", {}
    owners = {tag: next(filter(names.__contains__, _names_in(tag)), "") for tag in tags}
    # A tag may also be that of a chart which has been removed or renamed since.
    latest = {_names_in(tag): tag for tag in reversed(tags) if not owners[tag]}
    candidates = sorted(latest.items(), key=lambda each: tags.index(each[1]))
    shared = next((tag for of, tag in candidates if not of or repository.chart_names(tag).isdisjoint(of)), None)
    own: dict[str, str | None] = {name: tag for tag in reversed(tags) if (name := owners[tag])}
    if shared is None and (untagged := names - own.keys()):
        repository.require_history(f"tag of the chart {min(untagged)}")
        own |= dict.fromkeys(untagged)
    return shared or tags[0], own


def _names_in(tag: str) -> tuple[str, ...]:
    """chart-releaser writes NAME-1.2.3. Other tools write NAME/v1.2.3, NAME@1.2.3 or helm-chart-NAME-1.2.3."""
    found = re.fullmatch(r"(?:.*/)?([^/]+?)[-/@_]v?\d+\.\d+.*", tag)
    return (found[1], re.sub(r"^(?:helm-)?(?:chart-)?|(?:-helm)?(?:-chart)?$", "", found[1])) if found else ()
