"""Objects that have left one set of manifests for another. On the cluster each is still one object."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lintkit.engine import environments, inputs
from lintkit.engine.pairing import Pair
from lintkit.manifest.objects import Manifest
from lintkit.sources import disk, plain
from lintkit.sources.content import Content
from lintkit.sources.discover import MANIFEST_SUFFIXES, Unit
from lintkit.sources.file import File
from lintkit.sources.kustomization import Kustomizations

Identity = tuple[str, str, str, str]


class Moves(NamedTuple):
    """What makes one set's old side the true past of its new side."""

    arrived: tuple[Manifest, ...] = ()  # as they were in the set that they left
    left: frozenset[Identity] = frozenset()

    def applied_to(self, old: Content | None) -> Content | None:
        if self == Moves():
            return old
        old = old or Content()
        return old.holding([*(m for m in old.manifests if identity(m) not in self.left), *self.arrived])


def identity(manifest: Manifest) -> Identity:
    return manifest.kind, manifest.group, manifest.namespace, manifest.name


def find(pairs: list[Pair], load: Callable[[Unit], Content]) -> dict[int, Moves]:
    """By the index of each pair that an object has left or come to."""
    sets = {index: pair for index, pair in enumerate(pairs) if not pair.unit.is_chart}
    suspects = _suspects(sets) if len(sets) > 1 else set()

    @cache
    def held(unit: Unit | None) -> dict[Identity, Manifest]:
        return {identity(manifest): manifest for manifest in load(unit).manifests} if unit else {}

    def is_one_environment(source: Pair, goal: Pair) -> bool:
        # Two sets that declare one object at the same time are alternatives.
        are_alternatives = any(held(a).keys() & held(b).keys() for a, b in zip(source[:2], goal[:2], strict=True))
        return not are_alternatives and not environments.differ(source.places[0], goal.places[1])

    goals: dict[Identity, list[int]] = defaultdict(list)
    for index in sorted(suspects):
        for name in held(sets[index].new).keys() - held(sets[index].old).keys():
            goals[name].append(index)
    moves: dict[int, Moves] = defaultdict(Moves)
    for index in sorted(suspects):
        source = sets[index]
        for name in sorted(held(source.old).keys() - held(source.new).keys()):
            for goal in (goal for goal in goals[name] if is_one_environment(source, sets[goal])):
                moves[goal] = moves[goal]._replace(arrived=(*moves[goal].arrived, held(source.old)[name]))
                moves[index] = moves[index]._replace(left=moves[index].left | {name})
    return moves


def _suspects(sets: dict[int, Pair]) -> set[int]:
    """Those that have lost a name which another has gained, told from the files that differ, with nothing built."""
    kustomizations = Kustomizations()
    lost: dict[tuple[str, str], set[int]] = defaultdict(set)
    gained: dict[tuple[str, str], set[int]] = defaultdict(set)
    for index, pair in sets.items():
        old, new = (_files(unit, kustomizations) for unit in (pair.old, pair.new))
        before, after = _names(old[text] for text in old.keys() - new), _names(new[text] for text in new.keys() - old)
        for name in before - after:
            lost[name].add(index)
        for name in after - before:
            gained[name].add(index)
    return {index for name in lost.keys() & gained.keys() for index in lost[name] | gained[name]}


def _files(unit: Unit | None, kustomizations: Kustomizations) -> dict[bytes, Path]:
    paths = inputs.files_of(unit, kustomizations) if unit else set()
    return {disk.peek(path): path for path in paths if path.name.lower().endswith(MANIFEST_SUFFIXES) and path.is_file()}


def _names(paths: Iterable[Path]) -> set[tuple[str, str]]:
    contents = (plain.read(File(path, str(path), walked=True), by_kubectl=True) for path in paths)
    return {(manifest.kind, manifest.name) for content in contents for manifest in content.manifests}
