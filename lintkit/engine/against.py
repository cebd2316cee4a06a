"""`diff --against REF`: what has changed since a commit, each part against its old self."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from lintkit.diagnostic import Diagnostic
from lintkit.engine import inputs, tags
from lintkit.engine.history import History
from lintkit.engine.inputs import Change
from lintkit.engine.pairing import Pair, chart_name, pair
from lintkit.engine.run import Run
from lintkit.engine.selection import Selection, tree_at
from lintkit.engine.trees import Tree, Trees
from lintkit.engine.variants import files_of
from lintkit.errors import LintkitError
from lintkit.manifest.places import Place
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.content import NOT_CHECKED
from lintkit.sources.discover import Discovery, Unit, chart_around
from lintkit.sources.git import Export, Repository, export
from lintkit.sources.programs import Workspace

# With another value for one of these, every release is deployed or judged otherwise.
_KEYS_FOR_ALL = (
    "kube-versions",
    "helm-version",
    "namespace",
    "release-name",
    "crds",
    "policies",
    "cluster",
    "environments",
)


def select(run: Run, ref: str, paths: Sequence[str], workspace: Workspace) -> Selection:
    """The old side lies in `workspace`."""
    places = [Path(os.path.realpath(path)) for path in paths or ["."]]
    start = next(folder for folder in (places[0], *places[0].parents) if folder.is_dir())
    repository = Repository.around(start, workspace, run.options.pull)
    top = repository.top
    if outside := [path for path, place in zip(paths, places, strict=False) if not place.is_relative_to(top)]:
        raise LintkitError(f"{outside[0]} is not in the repository at {top}.")
    inside = [place.relative_to(top) for place in places]
    new = _discover(Discovery(run.config.excludes, os.path.relpath), top, inside)
    units = new.units()
    tree = Tree.of(new, units, top) if inside == [Path()] else tree_at(top, run.config)
    in_sight = tree.units.copy
    own_tags: dict[str, str | None] = {}
    if ref == tags.LAST_TAG:
        ref, own_tags = tags.last_tags(repository, {chart_name(unit) for unit in in_sight() if unit.is_chart})
    tagged = {unit: own_tags[chart_name(unit)] for unit in units if unit.is_chart and chart_name(unit) in own_tags}
    past = _Past(run, repository, ref, new)
    for path, relative in zip(paths, inside, strict=False):
        if not (top / relative).exists() and not (past.history.root / relative).exists():
            raise LintkitError(f"{path} does not exist, here or in {ref}.")
    pairs = [each for each in past.pairs(units, inside) if each.new not in tagged]
    pairs += (each for unit, tag in tagged.items() for each in _since_own_tag(run, repository, unit, tag, new, units))
    asked = [top / path for path in inside]
    left_out = (top / path for path in repository.not_checked_out)
    skipped = [p for p in (*new.skipped, *left_out) if p in past.change.files and any(map(p.is_relative_to, asked))]
    unseen = [_submodule_problem(top / path) for path in past.export.unseen if any(map(path.is_relative_to, inside))]
    changed = frozenset(os.path.relpath(path) for path in past.change.files)
    trees = past.trees(tree, asked)
    return Selection(paths, pairs, in_sight, run.labels(skipped), True, False, unseen, changed, trees)


class _Past:
    """One commit, and what has changed since."""

    def __init__(
        self,
        run: Run,
        repository: Repository,
        ref: str,
        new: Discovery,
        is_left_out: Callable[[Path], bool] | None = None,
    ) -> None:
        self.run, self.top, self.kustomizations = run, repository.top, new.kustomizations
        if commit := repository.commit(ref):
            sparse = repository.not_checked_out
            changed = repository.changed_since(commit)
            self.export = export(
                repository, commit, changed, lambda p: p in sparse or bool(is_left_out and is_left_out(p))
            )
        else:
            self.export = Export(repository.workspace.new_path(), {Path()}, [])
        self.history = History(ref, self.export.folder, self.top, run.config)
        self.change = Change(self.top / path for path in self.export.changed)
        self.old_change = Change(self.export.folder / path for path in self.export.changed)

    def pairs(self, units: list[Unit], inside: list[Path]) -> list[Pair]:
        """Those that the change reaches."""
        history = self.history
        old_units = self._tree.units if inside == [Path()] else self._discover(inside).units()
        pairs = [each._replace(history=history) for each in pair(old_units, units, history.root, self.top)]
        if self._reaches_all:
            return pairs
        kinds = self.change.defined_kinds()
        return [each for each in pairs if self._reaches(each, kinds)]

    def trees(self, new: Tree, asked: list[Path]) -> Trees | None:
        if not (self.change.files or self.run.settings.old_server):
            return None
        # If the new side has nothing of the kind, the old one can have had it only in a file that has changed.
        old_texts = map(disk.peek, self.old_change.files)
        had_helmfile = any(part in gitops_kinds.HELMFILES for path in self.export.changed for part in path.parts)
        if not (new.has_gitops or had_helmfile or any(map(gitops_kinds.may_declare, old_texts))):
            return None
        return Trees(self._tree, new, None if asked == [self.top] else asked, "all" if self._reaches_all else "none")

    @cached_property
    def _tree(self) -> Tree:
        discovery = self._discover([Path()])
        return Tree.of(discovery, discovery.units(), self.history.root, self.history.prefix)

    def _discover(self, inside: list[Path]) -> Discovery:
        history, config = self.history, self.run.config
        discovery = Discovery(lambda path: config.excludes(history.in_work_tree(path)), history.label)
        return _discover(discovery, history.root, inside)

    @cached_property
    def _reaches_all(self) -> bool:
        if self.run.settings.old_server:
            return True
        now, before = self.run.config.body, self.history.config.body
        return any(now.get(key) != before.get(key) for key in _KEYS_FOR_ALL) or self.change.touches(
            self.run.shared_files()
        )

    def _reaches(self, each: Pair, kinds: set[bytes]) -> bool:
        old, new, kustomizations = each.old, each.new, self.kustomizations
        if (new and self.change.reaches(new, kustomizations)) or (old and self.old_change.reaches(old, kustomizations)):
            return True
        if new is None:
            return False
        if new.is_chart and self._has_other_values(new):
            return True
        return bool(kinds) and inputs.has_any_kind(new, kinds, kustomizations)

    def _has_other_values(self, chart: Unit) -> bool:
        variants = list(self.run.variants.of(None, chart, self.history))
        if any(self.change.touches(inputs.with_link_targets(files_of(each.new_values))) for each in variants):
            return True
        config, old_config = self.run.config, self.history.config
        if config.body.get("value-sets") != old_config.body.get("value-sets"):
            before, now = (self.run.variants.sets_in(each, chart) for each in (old_config, config))
            if before != now:
                return True
        return config.values() != old_config.values()


def _discover(discovery: Discovery, root: Path, inside: list[Path]) -> Discovery:
    for path in (root / relative for relative in inside):
        if path.is_dir() and not chart_around(path, root):
            discovery.walk(path, root)
        elif path.exists():
            discovery.add_owner(path, root)
    return discovery


def _since_own_tag(
    run: Run, repository: Repository, chart: Unit, tag: str | None, new: Discovery, units: list[Unit]
) -> list[Pair]:
    if tag is None:
        return [Pair(None, chart)]
    from lintkit.render import dependencies

    # A repository of fifty charts has fifty last tags, so each is copied without the other charts.
    others = {disk.normal(unit.path) for unit in units if unit.is_chart} - dependencies.folders(chart.path)
    folders = {path.relative_to(repository.top) for path in others}
    past = _Past(run, repository, tag, new, lambda path: not folders.isdisjoint(path.parents))
    return [each for each in past.pairs([chart], [Path()]) if each.new]


def _submodule_problem(path: Path) -> Diagnostic:
    message = "This submodule has moved to another commit, and git does not have both of them here"
    help = "Run `git submodule update --init`, and `git fetch` in the submodule."
    return Diagnostic.at(NOT_CHECKED, message, help, Place(os.path.relpath(path)), "warning")
