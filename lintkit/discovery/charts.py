"""The charts that releases name, each loaded once however many releases use it."""

from collections.abc import Callable
from pathlib import Path

from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import SetupError, UnavailableError
from lintkit.errors import LintkitError
from lintkit.manifest.values import text_at
from lintkit.render import chart as charts
from lintkit.render import dependencies
from lintkit.render.chart import Chart
from lintkit.sources.remote import Remote

# The archive, or None if it is not in the cache and may not be pulled.
Fetch = Callable[[Remote], Path | None]
_PULL = "Pass --pull to let helm download it."


class Charts:
    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._archives: dict[Remote, Path | UnavailableError | None] = {}
        self._loaded: dict[Remote | Path, Chart] = {}
        self._local: dict[Path, dependencies.LocalCharts] = {}

    def pull(self, remote: Remote) -> Chart:
        if remote not in self._loaded:
            archive = self._archive(remote)
            if archive is None:
                raise UnavailableError("its chart is not in the cache", _PULL)
            self._loaded[remote] = charts.load(archive, str(remote), archive.parent)
        return self._loaded[remote]

    def load(self, checkout: Checkout, folder: Path) -> Chart:
        """Flux, Argo CD and helmfile all fetch the dependencies that a chart in git does not hold."""
        if folder not in self._loaded:
            chart = charts.load(folder, checkout.label(folder), checkout.top)
            local = self._local.setdefault(checkout.top, dependencies.LocalCharts(checkout.top))
            dependencies.complete(chart, folder, checkout.top, self._archive, local=local)
            self._loaded[folder] = chart
        if missing := next(dependencies.unfetched(self._loaded[folder]), None):
            raise UnavailableError(f"its dependency {text_at(missing, 'name')} is not in the cache", _PULL)
        return self._loaded[folder]

    def _archive(self, remote: Remote) -> Path | None:
        if remote not in self._archives:
            try:
                self._archives[remote] = self._fetch(remote)
            except LintkitError as error:
                help = "Check the version, the address and your login to the repository."
                self._archives[remote] = SetupError(str(error).removesuffix("."), help)
        if isinstance(found := self._archives[remote], UnavailableError):
            raise found
        return found
