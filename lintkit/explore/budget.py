"""When a search ends: its budget of renders is used up, or the user has pressed Ctrl-C."""

import contextlib
import ctypes
import signal
from collections.abc import Callable, Iterator
from multiprocessing.sharedctypes import RawArray, RawValue
from typing import TypeVar

from lintkit.errors import LintkitError
from lintkit.render.batch import BatchError

T = TypeVar("T")


class SharedProgress:
    """What the processes of one run share. `show` is told how much is done, by whichever has done some."""

    def __init__(self, charts: int, show: Callable[[float], None]) -> None:
        # No locks: a signal handler writes here.
        self._shares, self._stopped, self._show = RawArray(ctypes.c_double, charts), RawValue(ctypes.c_bool), show

    @property
    def is_stopped(self) -> bool:
        return bool(self._stopped.value)

    def advance(self, chart: int, share: float) -> None:
        self._shares[chart] = min(share, 1)
        self._show(sum(self._shares) / len(self._shares))

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        """The first Ctrl-C only ends the search. A second one does what Ctrl-C did before."""
        previous = signal.getsignal(signal.SIGINT)

        def stop(*_: object) -> None:
            self._stopped.value = True
            signal.signal(signal.SIGINT, previous)

        if previous is not signal.SIG_IGN and not self.is_stopped:
            signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, previous)

    def undisturbed(self, work: Callable[[], T], forget: Callable[[], None]) -> T:
        """Ctrl-C reaches helm too, and what it then says is no verdict. So work that it cuts into is done again."""
        was_stopped = self.is_stopped
        try:
            result = work()
            if self.is_stopped == was_stopped:
                return result
        except (LintkitError, BatchError):
            if self.is_stopped == was_stopped:
                raise
        forget()
        return work()


class RenderBudget:
    """Counts work and not time, so that every run stops at the same point. `chart` is its number in `progress`."""

    def __init__(self, limit: int, progress: SharedProgress, chart: int) -> None:
        self.limit, self.progress, self.chart = limit, progress, chart
        self.spent = 0.0

    def spend(self, renders: float) -> None:
        self.spent += renders
        self.progress.advance(self.chart, self.spent / self.limit)

    def is_used_up(self) -> bool:
        return self.spent >= self.limit or self.progress.is_stopped
