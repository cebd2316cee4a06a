"""The roots of one side: the parts that declare releases, and that no release of another root deploys."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lintkit.cluster.state import Cluster, Release
from lintkit.discovery.argocd import apps_chart
from lintkit.discovery.declaration import UnavailableError
from lintkit.discovery.local import Local
from lintkit.discovery.root import Root
from lintkit.discovery.side import Side
from lintkit.discovery.variants import given_only
from lintkit.manifest.resource import Resource
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import Unit
from lintkit.sources.kustomization import kustomization_file


class Discovered:
    """One side, and its roots. What they lead to grows as their releases are built."""

    def __init__(self, side: Side, is_old: bool = False) -> None:
        self.side = side
        self.roots = _Roots(side, is_old).find() if side.tree.has_gitops else []

    @cached_property
    def deployed(self) -> set[Path]:
        """For when the releases have been selected, and so all that matter are known."""
        return deployed_files(self.roots)


class _Roots:
    def __init__(self, side: Side, is_old: bool) -> None:
        self.tree, self.side, self._is_old = side.tree, side, is_old

    def find(self) -> list[Root]:
        found: list[tuple[Unit, Root]] = []
        deployed: set[Path] = set()
        for unit in self._likeliest_first():
            if rest := left_of(unit, deployed):
                root = Root(self.tree.place_of(unit.path), self.side)
                root.start(self._objects(rest))
                found += [(unit, root)] if root.nodes else []
                deployed |= deployed_files([root])
        if len(found) > 1:
            for unit, root in list(found):
                later = [
                    other
                    for _, other in found[found.index((unit, root)) + 1 :]
                    if other.is_cluster or not root.is_cluster
                ]
                if left_of(unit, deployed) is None and left_of(unit, deployed_files(later)) is None:
                    found.remove((unit, root))
        return [*(root for _, root in found), *self._helmfiles()]

    def _likeliest_first(self) -> list[Unit]:
        """A root's own folder is named by no other unit, or by its own files too."""
        named = {unit: self._named_by(unit) for unit in self.tree.declaring}
        namers = Counter(folder for folders in named.values() for folder in folders)

        def rank(unit: Unit) -> tuple[bool, int, bool, int]:
            path = disk.normal(unit.path)
            above = {path, *path.parents}
            by_others = sum(namers[folder] for folder in above) - len(above & named[unit])
            return above.isdisjoint(named[unit]), by_others, not named[unit], len(path.parts)

        return sorted(named, key=rank)

    def _named_by(self, unit: Unit) -> set[Path]:
        files = () if unit.is_chart else unit.inputs(self.side.kustomizations)
        names = {name for file in files for name in gitops_kinds.paths_in(self.side.read(file))}
        return {self.side.top / name for name in names if name != "."}

    def _objects(self, unit: Unit) -> list[Resource]:
        given = given_only(self.side.settings, self.tree.history)
        values = given.old if self._is_old else given.new
        root, manifests = Local(unit._replace(walked=unit.walked or unit.path.is_dir()), self.side, values, True), []
        with suppress(UnavailableError):
            manifests = root.objects(self.side.settings.observed).manifests
        if unit.is_chart and not manifests:
            with suppress(UnavailableError, UnreadableError):
                manifests = list(apps_chart.declared_in(root.chart()))
        objects = Release(manifests, self.side.default_target, Cluster()).all
        # A chart that sets Flux up names no folder of the chart's own repository.
        return [each for each in objects if not (unit.is_chart and each.key[:2] == gitops_kinds.KUSTOMIZATION)]

    def _helmfiles(self) -> Iterator[Root]:
        if not self.tree.helmfiles:
            return
        from lintkit.discovery.helmfile import declarations, state_files

        files = [file for file in self.tree.helmfiles if file.is_relative_to(self.side.top)]
        for file in state_files.roots(files, self.side):
            for environment in self.side.environments or state_files.environments(file, self.side):
                root = Root(self.tree.place_of(file), self.side, environment)
                root.add(declarations.declared_in(file, environment, self.side))
                yield root


def deployed_files(roots: list[Root]) -> set[Path]:
    nodes = [node for root in roots for node in root.nodes.values()]
    return {path for node in nodes for path in (*node.manifest_files, *node.chart_files)}


def left_of(unit: Unit, deployed: set[Path]) -> Unit | None:
    """The unit without what releases deploy."""
    if unit.kind == "files":
        files = tuple(file for file in unit.files if disk.normal(file.path) not in deployed)
        return unit._replace(files=files) if files else None
    own = kustomization_file(unit.path) if unit.kind == "kustomization" else unit.path
    return None if own and disk.normal(own) in deployed else unit
