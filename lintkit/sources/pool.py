"""Work on several cores. Results come in the items' order, and no worker outlives an interrupt."""

import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from lintkit.errors import LintkitError
from lintkit.sources import process

Item = TypeVar("Item")
Returned = TypeVar("Returned")

# Weights are bytes of plain YAML. Below this many, starting workers takes longer than the work.
WORTH_A_POOL = 300_000
_FULL = 4  # heavy items in a batch; progress shows only when a batch ends

_function: Callable[[Any], Any] | None = None  # in a worker; it may hold much data, so it is sent once


class _StoppedError(BaseException):
    """Unwinds a worker, so that it removes its temporary folder and stops its helm."""


def run_all(
    function: Callable[[Item], Returned],
    items: Sequence[Item],
    weight: Callable[[Item], int],
    workers: int,
    done: Callable[[Item], None] = lambda _: None,
) -> list[Returned]:
    """`done` is told of each item that has ended. A worker starts no workers of its own."""
    weights = list(map(weight, items)) if workers > 1 and len(items) > 1 and _function is None else []
    if sum(weights) < WORTH_A_POOL:
        return _collect(items, map(function, items), done)
    # The heaviest go first, so that no worker is left alone with one at the end.
    order = sorted(range(len(items)), key=lambda index: -weights[index])
    batches = [[items[index] for index in batch] for batch in _batches(order, weights, workers)]
    results = dict(zip(order, _in_workers(function, batches, workers, done), strict=True))
    return [results[index] for index in range(len(items))]


def _batches(order: list[int], weights: list[int], workers: int) -> Iterator[list[int]]:
    """Items travel together: a trip costs as much as a small file, and neighbours often have the same CRDs.

    Batches shrink towards the end.
    """
    batch, load, left = [], 0, sum(weights)
    for index in order:
        batch.append(index)
        load += weights[index]
        if load >= left // (2 * workers) or (load >= _FULL * WORTH_A_POOL and len(batch) >= _FULL):
            yield batch
            batch, load, left = [], 0, left - load
    if batch:
        yield batch


def _collect(items: Iterable[Item], results: Iterable[Returned], done: Callable[[Item], None]) -> list[Returned]:
    collected = []
    for item, result in zip(items, results, strict=True):
        collected.append(result)
        done(item)
    return collected


def _in_workers(
    function: Callable[[Item], Returned], batches: list[list[Item]], workers: int, done: Callable[[Item], None]
) -> list[Returned]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    from lintkit.sources import programs

    workers = process.usable_workers(min(workers, len(batches)))
    others = set(multiprocessing.active_children())
    with (
        programs.scratch_for_workers() as scratch,
        ProcessPoolExecutor(workers, initializer=_prepare, initargs=(function, scratch)) as pool,
    ):
        try:
            return _collect(chain(*batches), chain.from_iterable(pool.map(_call, batches)), done)
        except BrokenExecutor:
            raise LintkitError("A worker process was killed, perhaps for lack of memory: try --jobs 1.") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _prepare(function: Callable[[Any], Any], scratch: Path) -> None:
    import tempfile

    global _function
    _function = function
    tempfile.tempdir = str(scratch)
    process.leave_stopping_to_parent()


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _StoppedError


def _call(batch: list[Any]) -> list[Any]:
    assert _function is not None
    try:
        signal.signal(signal.SIGTERM, _stop)
        try:
            return list(map(_function, batch))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except _StoppedError:
        os._exit(1)
