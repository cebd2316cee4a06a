"""Opens a job's units and makes a scenario of them."""

from contextlib import ExitStack, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lintkit import limits
from lintkit.cluster.release import Target
from lintkit.deploy.deployers import KUBECTL
from lintkit.deploy.scenario import Scenario, Surroundings
from lintkit.engine import pool
from lintkit.engine.settings import RunConfig, Variant
from lintkit.errors import LintkitError
from lintkit.manifest.objects import Manifest, Source
from lintkit.sources import disk, plain
from lintkit.sources.content import Content, UnreadableError
from lintkit.sources.discover import Unit

if TYPE_CHECKING:
    from lintkit.deploy.renders import Renders
    from lintkit.render.chart import Chart
    from lintkit.sources.programs import Workspace
    from lintkit.sources.remote import Remote


class Job(NamedTuple):
    """With no `new`, everything in `old` has been removed."""

    old: Unit | None
    new: Unit | None
    variant: Variant
    against_git: bool = False
    elsewhere: tuple[Source, ...] = ()  # documents of CRDs that other jobs have found

    @property
    def unit(self) -> Unit:
        unit = self.new or self.old
        assert unit is not None
        return unit

    def weight(self) -> int:
        return sum(file.size for file in self.unit.files) if self.unit.kind == "files" else pool.WORTH_A_POOL


class NotAChartError(Exception):
    """Found by walking, and a library chart or some other archive."""


class Loader(ExitStack):
    """What it opens lasts until the `with` block ends. Plain files need no temporary folder, and get none."""

    def __init__(self, run_config: RunConfig) -> None:
        super().__init__()
        self.run_config = run_config
        self.skipped = 0

    @cached_property
    def workspace(self) -> "Workspace":
        from lintkit.sources.programs import Workspace

        return self.enter_context(Workspace())

    def scenario(self, job: Job) -> Scenario:
        """Raises UnreadableError for a chart that cannot even be loaded."""
        if is_chart(job.unit):
            return self._renders(job).scenario
        by_helm = self.run_config.helm_is_named or any(u and (u.from_helm or is_chart(u)) for u in (job.old, job.new))
        by_helm = by_helm and job.unit.kind != "kustomization"
        before = self.content(job.old, job, not by_helm) if job.old else None
        after = self.content(job.new, job, not by_helm) if job.new else Content()
        self.skipped += after.skipped
        deployers = self.run_config.helms_for(job.variant.target) if by_helm else (KUBECTL,)
        return Scenario(job.variant.target, deployers, self.surroundings(job), after, before)

    def _renders(self, job: Job) -> "Renders":
        from lintkit.deploy.renders import Renders, Side

        new, target = Side(self.chart(job.unit, job), job.variant.new_values), job.variant.target
        old: Side | Content | None = None
        if job.old and not is_chart(job.old):
            old = self.content(job.old, job, by_kubectl=False)  # what `helm get manifest` printed
        elif job.old and (chart := self._old_chart(job.old, job, new.chart)):
            old = Side(chart, job.variant.old_values)
        return Renders(new, old, target, self.run_config.helms_for(target), self.surroundings(job), self.workspace)

    def _old_chart(self, unit: Unit, job: Job, new: "Chart") -> "Chart | None":
        try:
            return self.chart(unit._replace(walked=False), job, spare=new)
        except UnreadableError:
            if not job.against_git:
                raise
            return None

    def surroundings(self, job: Job) -> Surroundings:
        elsewhere = Content()
        for source in job.elsewhere:
            elsewhere.add(source)
        return Surroundings(self.run_config.crds, [manifest for manifest in elsewhere.manifests if manifest.is_crd])

    def installed(self, units: list[Unit], target: Target) -> tuple[Manifest, ...]:
        """The objects that `--crds` names, with no tie to this loader."""
        content = Content()
        try:
            for unit in units:
                with suppress(NotAChartError):
                    content.extend(self.content(unit, Job(None, unit, Variant("", target)), by_kubectl=False))
        except UnreadableError as error:
            content.problems.append(error.problem)
        if broken := next((problem for problem in content.problems if problem.severity == "error"), None):
            raise LintkitError(f"Cannot read the CRDs in {broken.place.file}: {broken.message}.")
        return tuple(Manifest(manifest.body, Source(manifest.source.file, "")) for manifest in content.manifests)

    def content(self, unit: Unit, job: Job, by_kubectl: bool) -> Content:
        if unit.kind == "kustomization":
            from lintkit.render import kustomize

            return kustomize.build(unit, self.workspace, self.run_config.pull)
        if is_chart(unit):
            alone = Job(None, unit, job.variant._replace(new_values=job.variant.old_values))
            return self._renders(alone).installed()
        content = Content()
        read = partial(plain.read, by_kubectl=by_kubectl)
        # What a worker has read is copied on its way back, which a huge set has no memory for.
        workers = self.run_config.workers if sum(file.size for file in unit.files) < limits.FILE_BYTES else 1
        for part in pool.run_all(read, unit.files, lambda file: file.size, workers):
            content.extend(part)
        return content

    def chart(self, unit: Unit, job: Job, spare: "Chart | None" = None) -> "Chart":
        from lintkit.render import chart as charts
        from lintkit.sources import archive

        if unit.kind == "remote":
            from lintkit.sources import remote

            address = remote.from_argument(unit.label, self.run_config.plain_http)
            return charts.load(self.fetch(address, may_pull=True) or unit.path, str(address), unit.boundary)
        if unit.walked and not unit.path.is_dir() and not archive.may_be_chart(unit.path):
            raise NotAChartError
        chart = charts.load(unit.path, unit.label, unit.boundary)
        if unit.walked and chart.is_library:
            raise NotAChartError
        if chart.dependencies and (job.against_git or self.run_config.build_dependencies):
            self.complete(chart, unit, spare)
        return chart

    def complete(self, chart: "Chart", unit: Unit, spare: "Chart | None" = None) -> None:
        from lintkit.render import dependencies

        may_pull = self.run_config.build_dependencies
        top = disk.repository_top(unit.path) or disk.normal(
            unit.boundary if unit.boundary != unit.path else unit.path / ".."
        )
        dependencies.complete(chart, unit.path, top, lambda remote: self.fetch(remote, may_pull), spare)

    def fetch(self, address: "Remote", may_pull: bool) -> Path | None:
        from lintkit.sources import remote

        address = address._replace(plain_http=address.plain_http or self.run_config.plain_http)
        return remote.fetch(address, self.workspace, may_pull)


def is_chart(unit: Unit) -> bool:
    return unit.kind in ("chart", "remote")
