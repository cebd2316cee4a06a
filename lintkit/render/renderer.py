"""The one place where helm and kustomize are started: a few at a time, and each distinct render once."""

import contextlib
import json
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.sources.content import ParseCache

if TYPE_CHECKING:
    from lintkit.render.chart import Chart
    from lintkit.render.render import Render
    from lintkit.render.staging import RenderSpec
    from lintkit.sources.programs import Process, Result, Workspace

PROCESSES = 4


class Task:
    """A program that has been started. Its result, or the reason why it has none, can be asked for again and again."""

    def __init__(self, process: "Process") -> None:
        self._process = process
        self.ending: Result | LintkitError | None = None

    def finish(self) -> "Result | LintkitError":
        if self.ending is None:
            try:
                self.ending = self._process.wait()
            except LintkitError as error:
                self.ending = error
        return self.ending

    def wait(self) -> "Result":
        ending = self.finish()
        if isinstance(ending, LintkitError):
            raise ending
        return ending


class Renderer(contextlib.ExitStack):
    """Its programs and its temporary folder end with the `with` block. Plain files need neither, and get none.

    If `is_constant`, so is every render: see `RenderSpec`.
    """

    def __init__(self, processes: int = PROCESSES, is_constant: bool = False) -> None:
        super().__init__()
        self._is_constant = is_constant
        self.cache: ParseCache = {}
        self._processes = processes
        self._running: list[Task] = []
        self._renders: dict[Hashable, Render] = {}
        self.callback(self._renders.clear)

    @cached_property
    def workspace(self) -> "Workspace":
        from lintkit.sources.programs import Workspace

        return self.enter_context(Workspace())

    def start(
        self,
        command: Sequence[str],
        task: str,
        env: Mapping[str, str] | None = None,
        seconds: int = limits.RENDER_SECONDS,
    ) -> Task:
        """At the bound, this first waits for the oldest program. `task` names the work in messages."""
        self._running = [running for running in self._running if running.ending is None]
        if len(self._running) >= self._processes:
            self._running.pop(0).finish()
        self._running.append(Task(self.workspace.start(command, task, env, seconds)))
        return self._running[-1]

    def render(self, chart: "Chart", spec: "RenderSpec") -> "Render":
        """Helm is started now, unless it has had this request already, and is waited for when `content` is read."""
        from lintkit.render.render import Render

        spec = spec._replace(is_constant=self._is_constant)
        key = chart, _identity(spec)
        if key not in self._renders:
            self._renders[key] = Render.started(chart, spec, self)
        return self._renders[key]

    def forget(self) -> None:
        """Let go of what has been rendered, for a caller that goes through very many renders."""
        self._renders.clear()
        self.cache.clear()


def _identity(spec: "RenderSpec") -> Hashable:
    values = tuple((argument.flag, argument.text, argument.data) for argument in spec.values)
    unhashable = json.dumps([spec.cluster, spec.own_names, spec.apis])
    return spec._replace(values=(), cluster=(), own_names=None, apis=()), values, unhashable
