"""The roots of one side: the parts that declare releases, and that no release of another root deploys."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lintkit.cluster.release import Release
from lintkit.cluster.state import Cluster
from lintkit.discovery.argocd import apps_chart
from lintkit.discovery.outline import Outlines
from lintkit.discovery.root import Root
from lintkit.discovery.side import Side
from lintkit.engine import inputs
from lintkit.engine.loading import Loader, NotAChartError
from lintkit.engine.trees import Tree
from lintkit.engine.variants import Variant
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import MANIFEST_SUFFIXES, Unit
from lintkit.sources.kustomization import kustomization_file

_SOURCE_KINDS = ("GitRepository", "HelmRepository", "OCIRepository", "HelmChart")


class Roots:
    """`variant` has the values for a root that is a chart."""

    def __init__(self, tree: Tree, side: Side, loader: Loader, variant: Variant) -> None:
        self.tree, self.side, self._loader, self._variant = tree, side, loader, variant
        self.outlines = Outlines(side)

    def find(self) -> list[Root]:
        found: list[tuple[Unit, Root]] = []
        deployed: set[Path] = set()
        for unit in self._likeliest_first():
            if rest := left_of(unit, deployed):
                root = self._root(self._place(unit.path))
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
        files = () if unit.is_chart else inputs.files_of(unit, self.side.kustomizations)
        names = {name for file in files for name in gitops_kinds.paths_in(self.side.read(file))}
        return {self.side.top / name for name in names if name != "."}

    def _objects(self, unit: Unit) -> list[Resource]:
        manifests = self._loader.installed(unit, self._variant, completed=True).manifests
        if unit.is_chart and not manifests:
            with suppress(NotAChartError, UnreadableError):
                manifests = list(apps_chart.declared_in(self._loader.chart(unit, completed=True)))
        objects = Release(manifests, self._variant.target, Cluster()).all
        # A chart that sets Flux up names no folder of the chart's own repository.
        return [each for each in objects if not (unit.is_chart and each.key[:2] == gitops_kinds.KUSTOMIZATION)]

    def _helmfiles(self) -> Iterator[Root]:
        if not self.tree.helmfiles:
            return
        from lintkit.discovery.helmfile import declarations, state_files

        files = [file for file in self.tree.helmfiles if file.is_relative_to(self.side.top)]
        for file in state_files.roots(files, self.side):
            for environment in self.side.environments or state_files.environments(file, self.side):
                root = self._root(self._place(file), environment)
                root.add(declarations.declared_in(file, environment, self.side))
                yield root

    def _root(self, place: str, environment: str = "") -> Root:
        return Root(place, self.side, self.outlines, self._anywhere, environment)

    def _place(self, path: Path) -> str:
        path, base = disk.normal(path), self.tree.base
        return os.path.relpath(path, base) if path.is_relative_to(base) else "."

    def _anywhere(self, kind: str, name: str) -> list[Manifest]:
        return self._sources.get((kind, name), []) if kind in _SOURCE_KINDS else []

    @cached_property
    def _sources(self) -> dict[tuple[str, str], list[Manifest]]:
        """Flux's sources often lie in a folder that the root does not lead to."""
        found = defaultdict(list)
        paths = (Path(entry.path) for folder in disk.folders_below(self.side.top) for entry in disk.entries(folder))
        for path in paths:
            if path.name.endswith(MANIFEST_SUFFIXES) and b"source.toolkit.fluxcd.io/" in self.side.read(path):
                for manifest in self.outlines.of(path):
                    found[manifest.kind, manifest.name].append(manifest)
        return found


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
