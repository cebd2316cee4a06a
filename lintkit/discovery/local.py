"""A chart, a kustomization or a set of files that no object of the repository declares: a release by itself."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from lintkit import limits
from lintkit.cluster.state import Cluster, is_in_crds
from lintkit.config.value_sets import files_of
from lintkit.deploy import scenario
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.kubectl import KUBECTL, SERVER_SIDE_KUBECTL
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.charts import with_all_dependencies
from lintkit.discovery.declaration import FAILURES, Declaration, ReleaseId, UnavailableError
from lintkit.discovery.root import Node, Root
from lintkit.discovery.side import Side
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.render import chart as charts
from lintkit.render import dependencies
from lintkit.render.chart import Chart
from lintkit.render.values import Arguments
from lintkit.sources import archive, disk, plain, pool, remote, sops
from lintkit.sources.content import CHART_REMOVED, Content, UnreadableError
from lintkit.sources.discover import Unit

Identity = tuple[str, str, str, str]


def identity(manifest: Manifest) -> Identity:
    return manifest.kind, manifest.group, manifest.namespace, manifest.name


class Local(Declaration):
    failures = (UnavailableError, UnreadableError)

    def __init__(self, unit: Unit, side: Side, values: Arguments = (), by_helm: bool = False) -> None:
        self.unit, self.side, self.values = unit, side, values
        self._by_helm = by_helm or unit.is_chart
        super().__init__(ReleaseId("", "", _name(unit).removeprefix(side.tree.prefix)), Place(_name(unit)))

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        return ReleaseSpec(
            self.source(), self.side.default_target, self._deployers, self.values, self.side.settings.reuse
        )

    def start(self) -> None:
        """Start the program that `objects` will wait for. What is wrong shows there."""
        with suppress(*FAILURES):
            if self.unit.is_chart:
                scenario.prepare(self.load(), Cluster(), self.side.renderer)
            elif self.unit.kind == "kustomization":
                from lintkit.discovery.kustomize.build import build_alone

                build_alone(self.unit, self.side).start()

    def shown_version(self, of_chart: str) -> str:
        return of_chart

    def left_running(self) -> Diagnostic:
        message = "The chart is gone. Releases that were installed from it stay, and cannot be upgraded from here"
        return Diagnostic.at(CHART_REMOVED, message, "Uninstall them or move them.", Place(self.unit.label), "note")

    def settings(self) -> object:
        return None

    def manifest_files(self) -> frozenset[Path]:
        return frozenset(() if self.unit.is_chart else self.unit.inputs(self.side.kustomizations))

    def chart_files(self) -> frozenset[Path]:
        if self.unit.kind != "chart":
            return frozenset()
        return self.side.chart_inputs(disk.normal(self.unit.path)) | files_of(self.values)

    def objects(self, cluster: Cluster) -> Content:
        """What an install would send. What cannot be read is among the problems."""
        try:
            return scenario.objects_alone(self.load(), cluster, self.side.renderer)
        except UnreadableError as error:
            return Content.of(problems=[error.problem], partial=True)

    def source(self) -> Chart | Content:
        if self.unit.is_chart:
            return self._chart()
        # Whoever applies an encrypted object is taken to decrypt it.
        content = sops.with_placeholders(self._manifests())
        if self._by_helm and self.side.settings.options.skip_crds:
            return content.holding(manifest for manifest in content.manifests if not is_in_crds(manifest))
        return content

    @property
    def _deployers(self) -> Sequence[Deployer]:
        options = self.side.settings.options
        if self._by_helm:
            return self.side.helms
        if options.server_side:
            return (replace(SERVER_SIDE_KUBECTL, forces_conflicts=options.force_conflicts),)
        return (KUBECTL,)

    def _manifests(self) -> Content:
        unit, options = self.unit, self.side.settings.options
        if unit.kind == "kustomization":
            from lintkit.discovery.kustomize.build import built_alone

            return built_alone(unit, self.side)
        # What a worker has read is copied on its way back, which a huge set has no memory for.
        workers = options.jobs if sum(file.size for file in unit.files) < limits.FILE_BYTES else 1
        content, read = Content(), partial(plain.read, by_kubectl=not self._by_helm)
        for part in pool.run_all(read, unit.files, lambda file: file.size, workers):
            content.extend(part)
        return content

    def _chart(self) -> Chart | Content:
        """A library chart or some other archive is skipped, if it was only found in a folder."""
        unit = self.unit
        if unit.walked and not unit.path.is_dir() and not archive.may_be_chart(unit.path):
            return Content.skipping(unit.label)
        chart = self.chart()
        if unit.walked and chart.is_library:
            return Content.skipping(unit.label)
        return with_all_dependencies(chart) if _is_source_in_git(unit) else chart

    def chart(self, spare: Chart | None = None) -> Chart:
        """With the dependencies that can be had. `spare` is another version, whose own may serve."""
        return self._loaded(spare) if spare else self.side.charts.recent(self.unit, partial(self._loaded, None))

    def _loaded(self, spare: Chart | None) -> Chart:
        unit, settings = self.unit, self.side.settings
        if unit.kind == "remote":
            address = remote.from_argument(unit.label, settings.options.plain_http)
            pulled = self.side.charts.download(address, may_pull=True)
            return charts.load(pulled or unit.path, str(address), unit.boundary)
        chart = charts.load(unit.path, unit.label, unit.boundary)
        if chart.dependencies and (_is_source_in_git(unit) or settings.may_download_charts):
            around = unit.path / ".." if unit.boundary == unit.path else unit.boundary
            self.side.charts.complete(chart, unit.path, disk.repository_top(unit.path) or disk.normal(around), spare)
        return chart


class OldLocal(Local):
    """The side that was deployed. What is wrong with it must not keep the new side from being judged.

    The objects that have `arrived` in the new side from other sets count as its own, and those that have `left` do not.
    """

    def __init__(
        self,
        unit: Unit,
        side: Side,
        values: Arguments,
        new: Local,
        arrived: Sequence[Manifest] = (),
        left: Collection[Identity] = (),
    ) -> None:
        super().__init__(unit, side, values, new._by_helm)
        self._new, self._arrived, self._left = new, arrived, left

    @property
    def _deployers(self) -> Sequence[Deployer]:
        return self._new._deployers

    def source(self) -> Chart | Content:
        if self.unit.is_chart:
            return self._old_chart()
        content = super().source()
        assert isinstance(content, Content)
        is_empty = not (self.unit.walked or content.manifests or content.problems)
        if is_empty and not self.side.settings.options.allow_empty:
            raise LintkitError(
                f"There is no Kubernetes object in {_name(self.unit)}, so there is nothing to compare with; "
                "pass --allow-empty if that is fine."
            )
        stayed = (manifest for manifest in content.manifests if identity(manifest) not in self._left)
        return content.holding([*stayed, *self._arrived])

    def _old_chart(self) -> Chart | Content:
        try:
            chart = self.chart()
            if self._new.unit.is_chart and next(dependencies.unfetched(chart), None):
                chart = self.chart(spare=self._new.chart())
        except UnreadableError as error:
            return Content.of(problems=[error.problem], partial=True)
        if self.unit.walked and chart.is_library:
            return Content()
        return with_all_dependencies(chart) if _is_source_in_git(self.unit) else chart


def node_of(declaration: Local, is_undeployed: bool = False) -> Node:
    """It has a cluster to itself, so its root leads to no other release."""
    side = declaration.side
    root = Root(side.tree.place_of(declaration.unit.path), side)
    root.is_undeployed = is_undeployed
    return Node(root, declaration, None, [])


def is_deployed_by_helm(units: Sequence[Unit], side: Side) -> bool:
    """Of the old and the new version of one release."""
    if any(unit.is_chart for unit in units):
        return units[-1].kind != "kustomization"
    is_helms = any(unit.from_helm for unit in units) or side.settings.helm_version is not None
    is_helms = side.cluster.deployer == "helm" if side.cluster.deployer in ("helm", "kubectl") else is_helms
    return is_helms and not side.settings.options.server_side and units[-1].kind != "kustomization"


def _is_source_in_git(chart: Unit) -> bool:
    """Such a folder seldom holds its dependencies. An archive must, and so must a folder that is given to helm."""
    return chart.kind == "chart" and chart.path.is_dir() and chart.is_found


def _name(unit: Unit) -> str:
    if unit.kind == "remote":
        return remote.without_credentials(unit.label)
    return unit.files[0].label if len(unit.files) == 1 and not unit.walked else unit.label
