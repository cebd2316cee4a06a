"""Wall time, processor time and peak memory of whole processes."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import click

Command = Sequence[str | Path]
LINTKIT = str(Path(sys.executable).with_name("lintkit"))


class Cost(NamedTuple):
    seconds: float
    mebibytes: float  # of the largest process
    cpu_seconds: float


class InFolder(list[str | Path]):
    """A command that runs in another folder."""

    def __init__(self, folder: Path, command: Command) -> None:
        super().__init__(command)
        self.folder = folder


def once(command: Command) -> Cost:
    started, folder = time.perf_counter(), command.folder if isinstance(command, InFolder) else None
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    # Findings are an answer. A run of lintkit that gave up early must not count as a fast one.
    if command[0] == LINTKIT and os.waitstatus_to_exitcode(status) not in (0, 1):
        raise click.ClickException(f"This failed: {' '.join(map(str, command))}")
    mebibytes = usage.ru_maxrss / (1024 * 1024 if sys.platform == "darwin" else 1024)
    return Cost(seconds, mebibytes, usage.ru_utime + usage.ru_stime)


def side_by_side(commands: Sequence[Command], rounds: int) -> list[Cost]:
    """The median of each. They take turns, so that a busy moment hits all alike."""
    costs = zip(*([once(command) for command in commands] for _ in range(rounds)), strict=True)
    return [combined(each, statistics.median) for each in costs]


def combined(costs: Sequence[Cost], of_times: Callable[[Sequence[float]], float]) -> Cost:
    seconds, mebibytes, cpu_seconds = zip(*costs, strict=True)
    return Cost(of_times(seconds), max(mebibytes), of_times(cpu_seconds))
