"""Which release of the old side is which of the new."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path, PurePath
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.discovery.declaration import ReleaseId
from lintkit.discovery.local import Identity, Local, OldLocal, identity, node_of
from lintkit.discovery.root import Node, Root
from lintkit.discovery.side import Side
from lintkit.discovery.tree import Tree
from lintkit.discovery.variants import Variant
from lintkit.manifest.objects import Manifest
from lintkit.sources import plain
from lintkit.sources.discover import MANIFEST_SUFFIXES, Unit
from lintkit.sources.file import File

_UnitKey = tuple[bool, str, str]  # whether it is a chart, its place, and its kind


class ReleaseChange(NamedTuple):
    """One release on the two sides."""

    old: Node | None
    new: Node | None
    variant: Variant = Variant()

    @property
    def node(self) -> Node:
        return self.nodes[-1]

    @property
    def nodes(self) -> list[Node]:
        return [node for node in (self.old, self.new) if node]

    @property
    def unit(self) -> Unit | None:
        """Of a local release."""
        return self.node.declaration.unit if isinstance(self.node.declaration, Local) else None

    @property
    def has_changed(self) -> bool:
        """Whether it is declared otherwise, or reads a file that has changed."""
        old, new = self.old, self.new
        if self.variant.is_reconfigured or any(node.is_altered for node in self.nodes):
            return True
        is_known_to_git = self.node.side.tree.changed is not None
        if not (old and new):
            # git would have named the files of a local one, unless it came or went only on the other branch.
            return not (self.node.is_local and is_known_to_git)
        has_moved = old.parent and new.parent and old.parent.id != new.parent.id
        return bool(has_moved) or old.fingerprint != new.fingerprint or not (is_known_to_git or old.texts == new.texts)


def pair_declared(old: list[Root], new: list[Root]) -> Iterator[ReleaseChange]:
    """By root and id; then what has moved to another root of what may be the same cluster."""
    before, after = _by_root(old), _by_root(new)
    gone: dict[ReleaseId, list[Node]] = defaultdict(list)
    for key, node in before.items():
        gone[node.id] += [node] if key not in after else []
    places = {root.place for root in new}
    for key, node in after.items():
        was = before.get(key) or next((each for each in gone[node.id] if _may_move(each, node, places)), None)
        if was and key not in before:
            gone[node.id].remove(was)
        yield ReleaseChange(was, node)
    yield from (ReleaseChange(node, None) for nodes in gone.values() for node in nodes)


def pair_units(old: Tree | None, new: Tree) -> list[tuple[Unit | None, Unit | None]]:
    """By place; then what has moved, by its chart's name or its files' names, where that is unambiguous."""
    if old is None or old is new:
        return [(unit if old else None, unit) for unit in new.units]
    if old.history is None and len(old.units) == len(new.units) == 1:
        return [(old.units[0], new.units[0])]
    before, after = _by_place(old), _by_place(new)
    pairs: list[tuple[Unit | None, Unit | None]] = []
    for mark in (lambda key, _: key, lambda key, _: key[:2], lambda _, unit: _name(unit)):
        was, now = _unique(before, mark), _unique(after, mark)
        for old_key, new_key in ((was[shared], now[shared]) for shared in now if shared in was):
            if old_key[0] or old_key[1] == new_key[1] or not are_other_environments(old_key[1], new_key[1]):
                pairs.append((before.pop(old_key), after.pop(new_key)))
    pairs += [(None, unit) for unit in after.values()]
    return sorted(pairs, key=lambda pair: pair[1].label if pair[1] else "") + [(unit, None) for unit in before.values()]


def are_other_environments(first: str, second: str) -> bool:
    """Whether two paths are plainly for different clusters. One that names no environment may be of any."""
    one, other = _environments(first), _environments(second)
    return not (one <= other or other <= one)


def _environments(relative: str) -> frozenset[str]:
    """Those that a path names: by a usual word, or by lying in a folder such as clusters/."""
    facts, parts = table("environments.yaml"), PurePath(relative.lower()).parts
    listed = [name for parent, name in pairwise(parts) if parent in facts["parents"]]
    words = (word for part in parts if part not in listed for word in re.split(r"[-_.]", part))
    named = [word for word in words if word in facts["names"]]
    return frozenset(facts["names"].get(name, name) for name in (*listed, *named))


def _by_root(roots: list[Root]) -> dict[object, Node]:
    return {(root.place, root.environment, key): node for root in roots for key, node in root.nodes.items()}


def _may_move(old: Node, new: Node, places: set[str]) -> bool:
    source, goal = old.root, new.root
    if (source.environment, old.cluster, source.is_undeployed) != (goal.environment, new.cluster, goal.is_undeployed):
        return False
    are_two = source.place in places and source.is_cluster and goal.is_cluster
    return not are_two and not are_other_environments(source.place, goal.place)


def _by_place(tree: Tree) -> dict[_UnitKey, Unit]:
    return {(unit.is_chart, tree.place_of(unit.path), unit.kind): unit for unit in tree.units}


def _unique(units: dict[_UnitKey, Unit], mark: Callable[[_UnitKey, Unit], Hashable]) -> dict[Hashable, _UnitKey]:
    groups: dict[Hashable, list[_UnitKey]] = defaultdict(list)
    for key, unit in units.items():
        groups[mark(key, unit)].append(key)
    return {shared: same[0] for shared, same in groups.items() if len(same) == 1}


def _name(unit: Unit) -> Hashable:
    return unit.name if unit.is_chart else (unit.kind, frozenset(f.path.name for f in unit.files) or unit.path.name)


# Objects that have left one set of manifests for another. On the cluster each is still one object.


def with_moves(changes: list[ReleaseChange], old_side: Side) -> list[ReleaseChange]:
    """The local releases, each with the old side that is the true past of its new side."""
    sets = [each for each in changes if each.node.is_local and not _local(each.node).unit.is_chart]
    suspects = _suspects(sets) if len(sets) > 1 else []

    @cache
    def held(node: Node | None) -> dict[Identity, Manifest]:
        return {identity(resource.manifest): resource.manifest for resource in node.objects} if node else {}

    def is_one_environment(source: ReleaseChange, goal: ReleaseChange) -> bool:
        # Two sets that declare one object at the same time are alternatives.
        are_alternatives = any(held(a).keys() & held(b).keys() for a, b in zip(source[:2], goal[:2], strict=True))
        return not are_alternatives and not are_other_environments(source.nodes[0].root.place, goal.node.root.place)

    goals: dict[Identity, list[ReleaseChange]] = defaultdict(list)
    for each in suspects:
        for name in held(each.new).keys() - held(each.old).keys():
            goals[name].append(each)
    arrived: dict[ReleaseChange, list[Manifest]] = defaultdict(list)
    left: dict[ReleaseChange, set[Identity]] = defaultdict(set)
    for source in suspects:
        for name in sorted(held(source.old).keys() - held(source.new).keys()):
            for goal in (goal for goal in goals[name] if is_one_environment(source, goal)):
                arrived[goal].append(held(source.old)[name])
                left[source].add(name)
    return [_moved(c, old_side, arrived[c], left[c]) if c in arrived or c in left else c for c in changes]


def _moved(change: ReleaseChange, side: Side, arrived: list[Manifest], left: set[Identity]) -> ReleaseChange:
    new = _local(change.node)
    unit = _local(change.old).unit if change.old else new.unit.emptied()
    return ReleaseChange(node_of(OldLocal(unit, side, (), new, arrived, left)), change.new)


def _local(node: Node) -> Local:
    assert isinstance(node.declaration, Local)
    return node.declaration


def _suspects(sets: list[ReleaseChange]) -> list[ReleaseChange]:
    """Those that have lost a name which another has gained, told from the files that differ, with nothing built."""
    lost: dict[tuple[str, str], set[ReleaseChange]] = defaultdict(set)
    gained: dict[tuple[str, str], set[ReleaseChange]] = defaultdict(set)
    for each in sets:
        old, new = _files(each.old), _files(each.new)
        before, after = _names(old[text] for text in old.keys() - new), _names(new[text] for text in new.keys() - old)
        for name in before - after:
            lost[name].add(each)
        for name in after - before:
            gained[name].add(each)
    found = {each for name in lost.keys() & gained.keys() for each in lost[name] | gained[name]}
    return [each for each in sets if each in found]


def _files(node: Node | None) -> dict[bytes, Path]:
    paths = (path for path in node.manifest_files if path.is_file()) if node else ()
    return {node.side.read(path): path for path in paths if node and path.name.lower().endswith(MANIFEST_SUFFIXES)}


def _names(paths: Iterable[Path]) -> set[tuple[str, str]]:
    contents = (plain.read(File(path, str(path), walked=True), by_kubectl=True) for path in paths)
    return {(manifest.kind, manifest.name) for content in contents for manifest in content.manifests}
