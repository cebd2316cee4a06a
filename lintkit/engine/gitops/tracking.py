"""Which release of the old side is which of the new, and which of them are to be judged."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lintkit.discovery import outline
from lintkit.discovery.declaration import ReleaseId
from lintkit.discovery.node import FAILURES, Node
from lintkit.discovery.root import Root
from lintkit.engine import environments
from lintkit.engine.gitops.asked import Asked
from lintkit.engine.trees import Trees
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import dig, list_at, text_at
from lintkit.render.renderer import PROCESSES
from lintkit.sources import disk
from lintkit.sources.gitops_kinds import HELM_RELEASE

_PATCHES_CHART = re.compile(rb"path:\W*/spec/chart|kind:\W*HelmChart\b")


class Versions(NamedTuple):
    """One release on the two sides."""

    old: Node | None
    new: Node | None

    @property
    def node(self) -> Node:
        node = self.new or self.old
        assert node is not None
        return node

    @property
    def nodes(self) -> list[Node]:
        return [node for node in self if node]

    @property
    def has_changed(self) -> bool:
        old, new = self
        if not (old and new):
            return True
        has_moved = old.parent and new.parent and old.parent.id != new.parent.id
        return bool(has_moved) or old.fingerprint != new.fingerprint


class Tracker:
    def __init__(self, old: list[Root], new: list[Root], trees: Trees, asked: Asked) -> None:
        self.old, self.new, self._trees, self._asked = old, new, trees, asked
        self.all: list[Versions] = []
        self.due: list[Versions] = []  # those to be judged
        self._wanted: dict[Versions, bool] = {}

    def run(self) -> None:
        """Builds the releases that have changed, and those whose own releases may have, until no more turn up."""
        words = self._asked_words()
        while True:
            self.all = list(self._paired())
            lopsided = [each for each in self.all if len({node.is_expanded for node in each.nodes}) > 1]
            fresh = [] if lopsided else [each for each in self.all if each not in self._wanted]
            for each in fresh:
                self._wanted[each] = self._is_wanted(each)
            wanted = [each for each in fresh if self._wanted[each]]
            _expand(lopsided + wanted)
            words |= {name for each in wanted for name in _changed_names(each)} if self.old else set()
            woken = [each for each in self.all if self._may_hold_change(each, words)]
            _expand(woken)
            if not (lopsided or fresh or woken):
                break
        self.due = [each for each in self.all if self._wanted[each] and any(map(self._asked.includes, each.nodes))]

    def _is_wanted(self, each: Versions) -> bool:
        """A changed release is built even outside the paths that were asked for: another may have moved into it."""
        if self._trees.old is None:
            return self._asked.includes(each.node)
        unchanged = self._trees.unchanged
        return unchanged == "all" or (unchanged == "manifests" and bool(each.node.manifest_files)) or each.has_changed

    def _paired(self) -> Iterator[Versions]:
        before, after = _by_key(self.old), _by_key(self.new)
        gone: dict[ReleaseId, list[Node]] = defaultdict(list)
        for key, node in before.items():
            gone[node.id] += [node] if key not in after else []
        places = {root.place for root in self.new}
        for key, new in after.items():
            old = before.get(key) or next((node for node in gone[new.id] if _may_move(node, new, places)), None)
            if old and key not in before:
                gone[new.id].remove(old)
            yield Versions(old, new)
        yield from (Versions(node, None) for nodes in gone.values() for node in nodes)

    def _asked_words(self) -> set[bytes]:
        """The names of the objects in the files that were asked for, which other releases may name."""
        if self._trees.old is not None or not self.new:
            return set()
        root = self.new[0]
        files = root.side.files_in([path for path in self._trees.asked or () if path.is_relative_to(root.side.top)])
        named = {m.name for file in files for m in root.outlines.of(file) if m.kind != "Namespace"}
        named |= {name for file in files for _, name in root.outlines.generated(file)}
        return set(map(os.fsencode, named))

    def _may_hold_change(self, each: Versions, words: set[bytes]) -> bool:
        """Of a release that has not been built: whether one of its HelmReleases uses something that has changed."""
        node = each.node
        releases = [] if node.is_expanded else [m for m in node.outline if (m.group, m.kind) == HELM_RELEASE]
        if not releases:
            return False
        if any(word in node.text for word in words) and not words.isdisjoint(outline.words(node.text)):
            return True
        paths = [path for release in releases for path in _paths_in_git(release)]
        if paths and (_PATCHES_CHART.search(node.text) or any("${" in path for path in paths)):
            return True
        return any(self._is_touched(each, path) for path in paths)

    def _is_touched(self, each: Versions, relative: str) -> bool:
        files = {node: _files_at(node, relative) for node in each.nodes}
        if self._trees.old is None:
            return self._asked.touches(each.node, files[each.node])
        texts = [[node.side.read(file) for file in node.side.files_in(sorted(files[node]))] for node in each.nodes]
        return texts[0] != texts[-1]


def _expand(pairs: Iterable[Versions]) -> None:
    nodes = [node for each in pairs for node in each.nodes]
    for index, node in enumerate(nodes):
        for coming in nodes[index : index + PROCESSES]:
            with suppress(*FAILURES):
                coming.declaration.prepare()
        node.root.expand(node)


def _by_key(roots: list[Root]) -> dict[object, Node]:
    return {(root.place, root.environment, key): node for root in roots for key, node in root.nodes.items()}


def _may_move(old: Node, new: Node, places: set[str]) -> bool:
    """Whether two roots can be one cluster, before and after."""
    source, goal = old.root, new.root
    if source.environment != goal.environment or old.cluster != new.cluster:
        return False
    are_two = source.place in places and source.is_cluster and goal.is_cluster
    return not are_two and not environments.differ(source.place, goal.place)


def _changed_names(each: Versions) -> set[bytes]:
    """Of the objects that a HelmRelease can name."""
    old, new = ({r.key: r.body for r in node.objects} if node and node.manifest_files else {} for node in each)
    changed = (key for key in old.keys() | new.keys() if old.get(key) != new.get(key))
    is_gone = {key: key not in new for key in changed if key.group.endswith("fluxcd.io") or key.kind in _VALUE_KINDS}
    return {os.fsencode(key.name) for key, gone in is_gone.items() if gone or key.kind not in _RELEASE_KINDS}


_VALUE_KINDS = ("ConfigMap", "Secret")
_RELEASE_KINDS = ("HelmRelease", "Kustomization")


def _paths_in_git(release: Manifest) -> list[str]:
    template = dig(release.body, "spec", "chart", "spec")
    if text_at(template, "sourceRef", "kind") == "HelmRepository":
        return []
    return list(filter(None, map(text_at, (dig(template, "chart"), *list_at(template, "valuesFiles")))))


def _files_at(node: Node, relative: str) -> frozenset[Path]:
    path = disk.normal(node.side.top / relative.lstrip("/"))
    return node.side.chart_inputs(path) if path.is_relative_to(node.side.top) and disk.exists(path) else frozenset()
