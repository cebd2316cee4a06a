"""Objects that have left one set of manifests for another. On the cluster each is still one object."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lintkit.discovery.local import Identity, Local, OldLocal, identity, node_of
from lintkit.discovery.root import Node
from lintkit.discovery.side import Side
from lintkit.engine.pairing import ReleaseChange, are_other_environments
from lintkit.manifest.objects import Manifest
from lintkit.sources import plain
from lintkit.sources.discover import MANIFEST_SUFFIXES
from lintkit.sources.file import File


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
