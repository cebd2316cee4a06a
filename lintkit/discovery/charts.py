"""The charts that releases name, each loaded once however many releases use it."""

from collections.abc import Callable, Hashable
from pathlib import Path

from lintkit.config.settings import Settings
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import SetupError, UnavailableError
from lintkit.errors import LintkitError
from lintkit.manifest.values import text_at
from lintkit.render import chart as charts
from lintkit.render import dependencies
from lintkit.render.chart import Chart
from lintkit.render.renderer import Renderer
from lintkit.sources.remote import Remote, fetch

_PULL = "Pass --pull to let helm download it."


class Charts:
    def __init__(self, settings: Settings, renderer: Renderer) -> None:
        self._settings, self._renderer = settings, renderer
        self._archives: dict[Remote, Path | UnavailableError | None] = {}
        self._loaded: dict[Remote | Path, Chart] = {}
        self._recent: dict[Hashable, Chart] = {}
        self._local: dict[Path, dependencies.LocalCharts] = {}

    def pull(self, remote: Remote) -> Chart:
        if remote not in self._loaded:
            archive = self._archive(remote)
            if archive is None:
                raise UnavailableError("its chart has not been downloaded", _PULL)
            self._loaded[remote] = charts.load(archive, str(remote), archive.parent)
        return self._loaded[remote]

    def load(self, checkout: Checkout, folder: Path) -> Chart:
        """Flux, Argo CD and helmfile all fetch the dependencies that a chart in git does not hold."""
        if folder not in self._loaded:
            chart = charts.load(folder, checkout.label(folder), checkout.top)
            self.complete(chart, folder, checkout.top)
            self._loaded[folder] = chart
        return with_all_dependencies(self._loaded[folder])

    def recent(self, key: Hashable, load: Callable[[], Chart]) -> Chart:
        """A chart's sets of values come one after the other, so just its two sides are kept."""
        chart = self._recent.pop(key, None) or load()
        self._recent = {**dict(list(self._recent.items())[-1:]), key: chart}
        return chart

    def complete(self, chart: Chart, folder: Path, top: Path, spare: Chart | None = None) -> None:
        """Add the dependencies that the repository, the cache or another version of the chart has."""
        local = self._local.setdefault(top, dependencies.LocalCharts(top))
        dependencies.complete(chart, folder, top, self._archive, spare, local=local)

    def download(self, remote: Remote, may_pull: bool) -> Path | None:
        """None if the archive is not in the cache and may not be pulled."""
        remote = remote._replace(plain_http=remote.plain_http or self._settings.options.plain_http)
        return fetch(remote, self._renderer.workspace, may_pull)

    def _archive(self, remote: Remote) -> Path | None:
        if remote not in self._archives:
            try:
                self._archives[remote] = self.download(remote, self._settings.may_download_charts)
            except LintkitError as error:
                help = "Check the version, the address and your login to the repository."
                self._archives[remote] = SetupError(str(error).removesuffix("."), help)
        if isinstance(found := self._archives[remote], UnavailableError):
            raise found
        return found


def with_all_dependencies(chart: Chart) -> Chart:
    if missing := next(dependencies.unfetched(chart), None):
        help = _PULL if dependencies.can_be_pulled(missing) else "It needs a plugin: run `helm dependency build` first."
        raise UnavailableError(f"its dependency {text_at(missing, 'name')} has not been downloaded", help)
    return chart
