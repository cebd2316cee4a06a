"""Which releases are judged: those that the paths name, or that the change reaches."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from lintkit.config.file import Config
from lintkit.discovery import guesses, outline
from lintkit.discovery.changed_files import is_read_by_helm, kinds_in
from lintkit.discovery.inputs import Comparison
from lintkit.discovery.local import Local, OldLocal, is_deployed_by_helm, node_of
from lintkit.discovery.root import Node, file_of
from lintkit.discovery.roots import Discovered, left_of
from lintkit.discovery.variants import Variant, for_root, variants, with_file
from lintkit.engine.pairing import ReleaseChange, pair_declared, pair_units, with_moves
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import dig, list_at, text_at
from lintkit.sources import disk
from lintkit.sources.discover import Unit, chart_around
from lintkit.sources.gitops_kinds import HELM_RELEASE
from lintkit.sources.kustomization import KUSTOMIZATION_FILES
from lintkit.sources.recognition import looks_like_manifests

# Which releases the paths on the command line have a part in.


class PathFilter:
    """With no `paths`, every release is asked for that the config does not exclude. `prefix` starts old labels."""

    def __init__(self, paths: Sequence[Path] | None, config: Config, prefix: str) -> None:
        self.is_all = paths is None
        self._paths, self._config, self._prefix = set(paths or ()), config, prefix
        self._above = {folder for path in self._paths for folder in path.parents}
        self._wholly: dict[Node, bool] = {}

    def includes(self, node: Node) -> bool:
        if self._is_excluded(node):
            return False
        if self.is_all or self._is_declared_here(node) or self.touches(node, (*node.manifest_files, *node.chart_files)):
            return True
        node.declaration.settings()  # it finds the objects that it names
        return any(self._has(file_of(named)) for named in node.named)

    def touches(self, node: Node, paths: Iterable[Path]) -> bool:
        """Of the paths of a node's side, a folder stands for all that is below it."""
        return self.is_all or any(self._has(node.side.label(path)) for path in paths)

    def _is_declared_here(self, node: Node) -> bool:
        if self._has(node.holder_file) or self.touches(node, node.declaration.written_in()):
            return True
        return node.parent is not None and self._includes_children(node.parent)

    def _includes_children(self, parent: Node) -> bool:
        """A patch may concern any of them. But where the paths hold the files of some, just those are meant."""
        if parent not in self._wholly:
            names_some = any(self._has(child.holder_file) for child in parent.children)
            self._wholly[parent] = self._is_declared_here(parent) or (not names_some and self.includes(parent))
        return self._wholly[parent]

    def _is_excluded(self, node: Node) -> bool:
        if not self._config.excluded_paths:
            return False
        own = [node.side.label(path) for path in node.manifest_files]
        return any(
            files and all(self._config.excludes(self._path(f)) for f in files) for files in ([node.holder_file], own)
        )

    def _has(self, label: str) -> bool:
        path = self._path(label)
        return path in self._paths or path in self._above or not self._paths.isdisjoint(path.parents)

    def _path(self, label: str) -> Path:
        return disk.normal(Path(label.removeprefix(self._prefix)))


_PATCHES_CHART = re.compile(rb"path:\W*/spec/chart|kind:\W*HelmChart\b")
_VALUE_KINDS = ("ConfigMap", "Secret")
_RELEASE_KINDS = ("HelmRelease", "Kustomization")


class Selection:
    """`declared` are all the releases of Flux, Argo CD and helmfile that had to be looked at to find the `selected`."""

    def __init__(self, comparison: Comparison, old: Discovered | None, new: Discovered) -> None:
        self.comparison, self.old, self.new = comparison, old, new
        self.paths = PathFilter(comparison.asked, new.side.settings.config, old.side.tree.prefix if old else "")
        self._is_diff = comparison.old is not None and comparison.old is not comparison.new
        self.declared: list[ReleaseChange] = []
        self.undeployed: list[Unit] = []  # what is only named
        self.selected = self._select_declared()
        local = [each for each in self._local() if self._is_wanted(each)]
        self.selected += with_moves(local, old.side) if old else local

    def _select_declared(self) -> list[ReleaseChange]:
        """Builds the releases that have changed, and those whose own releases may have, until no more turn up."""
        words, wanted = self._asked_words(), dict[ReleaseChange, bool]()
        while True:
            self.declared = list(pair_declared(self.old.roots if self.old else [], self.new.roots))
            lopsided = [each for each in self.declared if len({node.is_expanded for node in each.nodes}) > 1]
            fresh = {} if lopsided else {each: self._is_wanted(each) for each in self.declared if each not in wanted}
            wanted |= fresh
            _expand(lopsided + [each for each in fresh if fresh[each]])
            if self._is_diff:
                words |= {name for each in fresh if fresh[each] for name in _changed_names(each)}
            invalidated = [each for each in self.declared if self._may_hold_change(each, words)]
            _expand(invalidated)
            if not (lopsided or fresh or invalidated):
                return [each for each in self.declared if wanted[each] and self._is_asked(each)]

    def _is_asked(self, each: ReleaseChange) -> bool:
        is_guessed = self.comparison.unchanged == "none" and not guesses.is_aside(
            each.node.side.top / each.node.root.place, each.node.side.tree
        )
        return any(map(self.paths.includes, each.nodes)) and (is_guessed or not each.node.root.is_undeployed)

    def _is_wanted(self, each: ReleaseChange) -> bool:
        """A changed release is built even outside the paths that were asked for: another may have moved into it."""
        node, unchanged = each.node, self.comparison.unchanged
        if (self.new if each.new else self.old or self.new).is_superseded(node):
            return False
        if not self._is_diff and not node.is_local:
            return self.paths.includes(node)
        if unchanged == "all" or (unchanged == "named" and (node.is_local or bool(node.manifest_files))):
            return True
        return each.has_changed or (node.is_local and self._uses_changed_crd(node))

    def _uses_changed_crd(self, node: Node) -> bool:
        changed = node.side.tree.changed
        kinds = changed.defined_kinds if changed else set()
        files = node.side.files_in([*node.manifest_files, *node.chart_files]) if kinds else []
        return any(not kinds.isdisjoint(kinds_in(node.side.read(file))) for file in files)

    def _local(self) -> Iterator[ReleaseChange]:
        """What no release deploys is a release by itself, once for each variant."""
        for pair in pair_units(self.comparison.old, self.comparison.new):
            old, new = self._left_by_releases(*pair)
            if (unit := new or old) is None or not self._may_be_wanted(old, new):
                continue
            side = self.new if new else self.old or self.new
            is_undeployed = side.is_undeployed(unit) and not self._has_own_values(unit)
            # A change to what nothing deploys is still worth a look. A fixture may be broken on purpose.
            is_guessed = self.comparison.unchanged != "all" and not side.lies_aside(unit)
            changes = (self.local_change(old, new, each, is_undeployed) for each in self._variants(old, new))
            if not is_undeployed or is_guessed:
                yield from changes
            elif new and any(map(self._is_wanted, changes)):
                self.undeployed.append(new)
        for chart, file in self._unread_values():
            before = next(
                (old for old, new in pair_units(self.comparison.old, self.comparison.new) if new == chart), None
            )
            name = file.relative_to(disk.normal(chart.path)).as_posix()
            variant = with_file(name, chart, file, self.comparison.new, self.comparison.old)
            yield self.local_change(before, chart, variant._replace(is_guess=True))

    def _may_be_wanted(self, old: Unit | None, new: Unit | None) -> bool:
        """It spares the look at a kustomization or a set of files that git has seen no change in."""
        sides = [
            (unit, tree) for unit, tree in ((old, self.comparison.old), (new, self.comparison.new)) if unit and tree
        ]
        if self.comparison.unchanged != "none" or any(unit.is_chart for unit, _ in sides):
            return True
        return any(
            not tree.changed or tree.changed.defined_kinds or tree.changed.alters(unit.inputs(tree.kustomizations))
            for unit, tree in sides
        )

    def _left_by_releases(self, old: Unit | None, new: Unit | None) -> tuple[Unit | None, Unit | None]:
        if new and new.is_chart and (left_of(new, self.new.deployed) or self._has_own_values(new)):
            return old, new
        after = left_of(new, self.new.deployed) if new else None
        before = left_of(old, self.old.deployed) if old and self.old else None
        return (None, None) if new and not after else (before, after)

    def _has_own_values(self, unit: Unit) -> bool:
        """Or else the values that its releases give are the only ones that a chart is meant to work with."""
        if not unit.is_chart or self.new.lies_aside(unit):
            return False
        return not unit.walked or any(variant.new for variant in variants(self.new.side.settings, None, unit))

    def _variants(self, old: Unit | None, new: Unit | None) -> list[Variant]:
        if new is None:
            return [Variant()]
        settings, (old_tree, tree) = self.new.side.settings, self.comparison[:2]
        if new.is_chart and self.new.is_root(new):
            return for_root(settings, new, tree, old_tree)
        has_given = settings.values.both or settings.values.new
        is_shared = bool(has_given) and sum(unit.is_chart for unit in tree.all_units) > 1
        found = variants(settings, old, new, old_tree.history if old_tree else None, is_shared)
        is_deployed = new.is_chart and new.walked and left_of(new, self.new.deployed) is None
        return [variant for variant in found if not (variant.is_optional and is_deployed)]

    def _unread_values(self) -> Iterator[tuple[Unit, Path]]:
        """The changed values files that lie in a chart, and that neither it nor any release reads."""
        tree = self.comparison.new
        files = sorted(file for file in tree.changed.files if guesses.looks_like_values(file)) if tree.changed else []
        charts = {disk.normal(unit.path): unit for unit in tree.units if unit.is_chart} if files else {}
        read = self.new.files_read | self.new.side.settings.values.files() if charts else set()
        for file in (file for file in files if file.is_file() and file not in read):
            chart = next((charts[folder] for folder in file.parents if folder in charts), None)
            is_unread = chart and not self.new.is_root(chart) and not is_read_by_helm(disk.normal(chart.path), file)
            if chart and is_unread and not guesses.is_aside(file.parent, tree):
                yield chart, file

    def local_change(
        self, old: Unit | None, new: Unit | None, variant: Variant, is_undeployed: bool = False
    ) -> ReleaseChange:
        units = [unit for unit in (old, new) if unit]
        side = self.new.side_for(units[-1], variant.name)
        by_helm = is_deployed_by_helm(units, side)
        if not (old and self.old):
            return ReleaseChange(None, node_of(Local(units[-1], side, variant.new, by_helm), is_undeployed), variant)
        past = self.old.side.for_cluster(side.cluster)
        if new is None and old.is_chart:
            return ReleaseChange(node_of(Local(old, past)), None)
        now = Local(new or old.emptied(past.tree.prefix), side, variant.new, by_helm)
        return ReleaseChange(node_of(OldLocal(old, past, variant.old, now)), node_of(now, is_undeployed), variant)

    def _asked_words(self) -> set[bytes]:
        """The names of the objects in the files that were asked for, which other releases may name."""
        side = self.new.side
        if self._is_diff or not self.new.roots:
            return set()
        files = side.files_in([path for path in self.comparison.asked or () if path.is_relative_to(side.top)])
        named = {m.name for file in files for m in side.outlines.of(file) if m.kind != "Namespace"}
        named |= {name for file in files for _, name in side.outlines.generated(file)}
        return set(map(os.fsencode, named))

    def _may_hold_change(self, each: ReleaseChange, words: set[bytes]) -> bool:
        """Of a release that has not been built: whether one of its HelmReleases uses something that has changed."""
        node = each.node
        is_open = not node.is_expanded and (self._may_touch_charts or any(word in node.text for word in words))
        releases = [m for m in node.outline if (m.group, m.kind) == HELM_RELEASE] if is_open else []
        if not releases:
            return False
        if any(word in node.text and outline.has_word(node.text, word) for word in words):
            return True
        paths = [path for release in releases for path in _paths_in_git(release)] if self._may_touch_charts else []
        if paths and (_PATCHES_CHART.search(node.text) or any("${" in path for path in paths)):
            return True
        return any(self._is_touched(each, path) for path in paths)

    @cached_property
    def _may_touch_charts(self) -> bool:
        """Not if only manifests have changed, which are neither part of a chart nor values."""
        tree = self.comparison.new
        if not (self._is_diff and tree.changed):
            return True
        texts = ((file, disk.decode(self.new.side.read(file), errors="replace")) for file in tree.changed.files)
        return any(
            chart_around(file, tree.top) or not (file.name in KUSTOMIZATION_FILES or looks_like_manifests(text))
            for file, text in texts
        )

    def _is_touched(self, each: ReleaseChange, relative: str) -> bool:
        files = {node: _files_at(node, relative) for node in each.nodes}
        if not self._is_diff:
            return self.paths.touches(each.node, files[each.node])
        texts = [[node.side.read(file) for file in node.side.files_in(sorted(files[node]))] for node in each.nodes]
        return texts[0] != texts[-1]


def _expand(changes: Iterable[ReleaseChange]) -> None:
    nodes = [node for each in changes for node in each.nodes]
    for index, node in enumerate(nodes):
        for coming in nodes[index : index + node.side.renderer.processes]:
            coming.prepare()
        node.root.expand(node)


def _changed_names(each: ReleaseChange) -> set[bytes]:
    """Of the objects that a HelmRelease can name."""
    old, new = ({r.key: r.body for r in node.objects} if node and node.manifest_files else {} for node in each[:2])
    changed = (key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    is_gone = {key: key not in new for key in changed if key.group.endswith("fluxcd.io") or key.kind in _VALUE_KINDS}
    return {os.fsencode(key.name) for key, gone in is_gone.items() if gone or key.kind not in _RELEASE_KINDS}


def _paths_in_git(release: Manifest) -> list[str]:
    template = dig(release.body, "spec", "chart", "spec")
    if text_at(template, "sourceRef", "kind") == "HelmRepository":
        return []
    return list(filter(None, map(text_at, (dig(template, "chart"), *list_at(template, "valuesFiles")))))


def _files_at(node: Node, relative: str) -> frozenset[Path]:
    path = disk.normal(node.side.top / relative.lstrip("/"))
    return node.side.chart_inputs(path) if path.is_relative_to(node.side.top) and disk.exists(path) else frozenset()
