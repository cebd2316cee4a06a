"""The one place where helm and kustomize are started: a few at a time, and each distinct render once."""

import contextlib
import json
import signal
from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.manifest.values import JsonObject
from lintkit.sources.content import ParseCache

if TYPE_CHECKING:
    from lintkit.render.chart import Chart
    from lintkit.render.render import Render
    from lintkit.render.staging import RenderSpec
    from lintkit.render.usage import Usage
    from lintkit.sources.programs import Process, Result, Workspace


PROCESSES = 4
_DONE = object()


class Task:
    """A program that has been started. Its result, or the reason why it has none, can be asked for again and again."""

    def __init__(self, process: "Process", chores: deque[Iterator[object]]) -> None:
        self._process, self._chores = process, chores
        self.ending: Result | LintkitError | None = None

    def finish(self) -> "Result | LintkitError":
        if self.ending is None:
            while self._chores and not self._process.has_printed():
                self._do_a_chore()
            try:
                self.ending = self._process.wait()
            except LintkitError as error:
                self.ending = error
        return self.ending

    def _do_a_chore(self) -> None:
        # Chores import, and Python loses an interrupt that lands in the clean-up of an import. So it waits a moment.
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM, signal.SIGHUP))
        try:
            if next(self._chores[0], _DONE) is _DONE:
                self._chores.popleft()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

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
        self._usages: dict[Hashable, Usage] = {}
        self._chores: deque[Iterator[object]] = deque()
        self.callback(self.forget)

    def finish(self) -> None:
        """Wait for every program that has been started. A forked process could not."""
        for task in self._running:
            task.finish()

    def leave_to_parent(self) -> None:
        """In a forked process: let go of the parent's workspace without closing it, and make another when needed."""
        self.pop_all()
        self.callback(self.forget)
        self.__dict__.pop("workspace", None)

    @cached_property
    def workspace(self) -> "Workspace":
        from lintkit.sources.programs import Workspace

        self.callback(self.__dict__.pop, "workspace", None)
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
        self._running.append(Task(self.workspace.start(command, task, env, seconds), self._chores))
        return self._running[-1]

    def render(self, chart: "Chart", spec: "RenderSpec") -> "Render":
        """Helm is started now, unless it has had this request already, and is waited for when `content` is read."""
        from lintkit.render.render import Render

        spec = spec._replace(is_constant=self._is_constant)
        key = chart, _identity(spec)
        if key not in self._renders:
            self._renders[key] = Render.started(chart, spec, self)
        return self._renders[key]

    def usage(self, chart: "Chart", given: JsonObject) -> "Usage":
        """The renders of one chart with the same values share it, since reading the templates is slow."""
        from lintkit.render.coalesce import Scope
        from lintkit.render.usage import Usage

        key = chart, repr(given)
        if key not in self._usages:
            self._usages[key] = Usage(Scope(chart), given)
        return self._usages[key]

    def meanwhile(self, chores: Iterator[object]) -> None:
        """Steps to take in place of waiting for a program. They may never be taken, and must not wait for one."""
        self._chores.append(chores)

    def forget(self) -> None:
        """Let go of what has been rendered, for a caller that goes through very many renders."""
        self._renders.clear()
        self._usages.clear()
        self._chores.clear()
        self.cache.clear()


def _identity(spec: "RenderSpec") -> Hashable:
    values = tuple((argument.flag, argument.text, argument.data) for argument in spec.values)
    unhashable = json.dumps([spec.cluster, spec.own_names, spec.apis])
    return spec._replace(values=(), cluster=(), own_names=None, apis=()), values, unhashable
