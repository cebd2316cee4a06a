"""Renders charts, each distinct request once."""

from typing import TYPE_CHECKING

from lintkit.render.runner import PROCESSES, Runner

if TYPE_CHECKING:
    from lintkit.render.chart import Chart
    from lintkit.render.render import ChartRenderer, Render
    from lintkit.render.staging import RenderSpec


class Renderer(Runner):
    """If `is_constant`, so is every render: see `RenderSpec`."""

    def __init__(self, processes: int = PROCESSES, is_constant: bool = False) -> None:
        super().__init__(processes)
        self._is_constant = is_constant
        self._charts: dict[Chart, ChartRenderer] = {}

    def render(self, chart: "Chart", spec: "RenderSpec") -> "Render":
        """Helm is started now, unless it has had this request already, and is waited for when `content` is read."""
        from lintkit.render.render import ChartRenderer

        if chart not in self._charts:
            self._charts[chart] = ChartRenderer(chart, self)
        return self._charts[chart].render(spec._replace(is_constant=self._is_constant))

    def forget(self) -> None:
        super().forget()
        while self._charts:
            self._charts.popitem()[1].forget()
