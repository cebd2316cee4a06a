"""Runs jobs on several cores. Results come in the jobs' order, and no worker outlives an interrupt."""

import os
import signal
from collections.abc import Callable, Iterable, Sequence

from lintkit.engine.loading import Job
from lintkit.engine.result import Result
from lintkit.engine.settings import Policy
from lintkit.engine.work import work
from lintkit.errors import LintkitError

# Below this much plain YAML, starting workers takes longer than the work.
_WORTH_A_POOL = 300_000

_policy: Policy  # in a worker; it holds all of --crds, so it is sent once


class _StoppedError(BaseException):
    """Unwinds a worker, so that it removes its temporary folder and stops its helm."""


def run_all(jobs: Sequence[Job], policy: Policy, done: Callable[[int], None]) -> list[Result]:
    """`done` is told how many jobs have ended."""
    weights = list(map(_weight, jobs)) if policy.workers > 1 and len(jobs) > 1 else []
    if sum(weights) < _WORTH_A_POOL:
        return _collect((work(job, policy) for job in jobs), done)
    # The heaviest go first, so that no worker is left alone with one at the end.
    order = sorted(range(len(jobs)), key=lambda index: -weights[index])
    results = dict(zip(order, _in_workers([jobs[index] for index in order], policy, done), strict=True))
    return [results[index] for index in range(len(jobs))]


def _collect(results: Iterable[Result], done: Callable[[int], None]) -> list[Result]:
    collected = []
    for result in results:
        collected.append(result)
        done(len(collected))
    return collected


def _in_workers(jobs: list[Job], policy: Policy, done: Callable[[int], None]) -> list[Result]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(min(policy.workers, len(jobs)), initializer=_prepare, initargs=(policy,)) as pool:
        try:
            return _collect(pool.map(_work, jobs), done)
        except BrokenExecutor:
            raise LintkitError("A worker process was killed, perhaps for lack of memory: try --jobs 1.") from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _weight(job: Job) -> int:
    if job.unit.kind != "files":
        return _WORTH_A_POOL
    return sum(file.size for file in job.unit.files)


def _prepare(policy: Policy) -> None:
    global _policy
    _policy = policy
    # Ctrl-C reaches the whole process group. The parent decides, and then sends SIGTERM.
    signal.signal(signal.SIGINT, lambda *_: None)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _stop(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _StoppedError


def _work(job: Job) -> Result:
    try:
        signal.signal(signal.SIGTERM, _stop)
        try:
            return work(job, _policy)
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
    except _StoppedError:
        os._exit(1)
