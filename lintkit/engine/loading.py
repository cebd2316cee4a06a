"""Opens units: plain files, kustomizations and charts."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from lintkit import limits
from lintkit.deploy.spec import ReleaseSpec
from lintkit.engine import pool
from lintkit.engine.settings import RunConfig
from lintkit.engine.variants import Variant
from lintkit.render.renderer import Renderer
from lintkit.sources import disk, plain, sops
from lintkit.sources.content import Content, UnreadableError
from lintkit.sources.discover import Unit

if TYPE_CHECKING:
    from lintkit.render.chart import Chart
    from lintkit.sources.remote import Remote


class NotAChartError(Exception):
    """Found by walking, and a library chart or some other archive."""


class Loader:
    def __init__(self, run_config: RunConfig, renderer: Renderer) -> None:
        self.run_config, self.options, self.renderer = run_config, run_config.options, renderer

    def manifests(self, unit: Unit, by_kubectl: bool = True) -> Content:
        """Of a kustomization or plain files. Whoever applies an encrypted object is taken to decrypt it."""
        return sops.with_placeholders(self._written(unit, by_kubectl))

    def _written(self, unit: Unit, by_kubectl: bool) -> Content:
        if unit.kind == "kustomization":
            from lintkit.render import kustomize

            return kustomize.build(unit, self.renderer, self.options.pull)
        content = Content()
        read = partial(plain.read, by_kubectl=by_kubectl)
        # What a worker has read is copied on its way back, which a huge set has no memory for.
        workers = self.options.jobs if sum(file.size for file in unit.files) < limits.FILE_BYTES else 1
        for part in pool.run_all(read, unit.files, lambda file: file.size, workers):
            content.extend(part)
        return content

    def installed(self, unit: Unit, variant: Variant, completed: bool = False) -> Content:
        """The objects that an install of any unit would send. What cannot be read is among the problems."""
        if not unit.is_chart:
            return self.manifests(unit, by_kubectl=False)
        from lintkit.deploy.renders import Renders

        try:
            chart = self.chart(unit, completed)
        except NotAChartError:
            return Content()
        except UnreadableError as error:
            return Content.of(problems=[error.problem], partial=True)
        spec = ReleaseSpec(chart, variant.target, self.run_config.helms, variant.new_values)
        return Renders(chart, spec, self.run_config.cluster, self.renderer).content

    def chart(self, unit: Unit, completed: bool = False, spare: "Chart | None" = None) -> "Chart":
        """If `completed`, with the dependencies that are at hand. `spare` is another version, whose own may serve."""
        from lintkit.render import chart as charts
        from lintkit.sources import archive

        if unit.kind == "remote":
            from lintkit.sources import remote

            address = remote.from_argument(unit.label, self.options.plain_http)
            return charts.load(self.fetch(address, may_pull=True) or unit.path, str(address), unit.boundary)
        if unit.walked and not unit.path.is_dir() and not archive.may_be_chart(unit.path):
            raise NotAChartError
        chart = charts.load(unit.path, unit.label, unit.boundary)
        if unit.walked and chart.is_library:
            raise NotAChartError
        if chart.dependencies and (completed or self.options.build_dependencies):
            self._complete(chart, unit, spare)
        return chart

    def fetch(self, address: "Remote", may_pull: bool) -> Path | None:
        from lintkit.sources import remote

        address = address._replace(plain_http=address.plain_http or self.options.plain_http)
        return remote.fetch(address, self.renderer.workspace, may_pull)

    def _complete(self, chart: "Chart", unit: Unit, spare: "Chart | None") -> None:
        from lintkit.render import dependencies

        around = unit.path / ".." if unit.boundary == unit.path else unit.boundary
        top = disk.repository_top(unit.path) or disk.normal(around)
        fetch = partial(self.fetch, may_pull=self.options.build_dependencies)
        dependencies.complete(chart, unit.path, top, fetch, spare, local=dependencies.LocalCharts(top))
