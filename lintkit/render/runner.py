"""The one place where helm and kustomize are started, a few at a time."""

import contextlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.sources.content import ParseCache

if TYPE_CHECKING:
    from lintkit.sources.programs import Process, Result, Workspace

PROCESSES = 4  # at a time, unless one process has many cores to itself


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


class Runner(contextlib.ExitStack):
    """Its programs and its temporary folder end with the `with` block. Plain files need neither, and get none."""

    def __init__(self, processes: int = PROCESSES) -> None:
        super().__init__()
        self.cache: ParseCache = {}
        # Findings that outlast `forget`, so that the next release or ci/ file need not find them again.
        self.facts: dict[Hashable, Any] = {}
        self.processes = processes
        self.on_start: Callable[[], None] | None = None
        self._running: list[Task] = []
        self.callback(self.forget)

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
        if self.on_start:
            self.on_start()
        self._running = [running for running in self._running if running.ending is None]
        if len(self._running) >= self.processes:
            self._running.pop(0).finish()
        self._running.append(Task(self.workspace.start(command, task, env, seconds)))
        return self._running[-1]

    def finish(self) -> None:
        """Wait for every program that has been started. A forked process could not."""
        for task in self._running:
            task.finish()

    def leave_to_parent(self) -> None:
        """In a forked process: let go of the parent's workspace without closing it, and make another when needed."""
        self.pop_all()
        self.callback(self.forget)
        self.__dict__.pop("workspace", None)
        self.processes = PROCESSES

    def forget(self) -> None:
        """Let go of what the programs have printed, for a caller that goes through very many renders."""
        self.cache.clear()
