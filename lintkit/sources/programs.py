"""Running helm, kustomize and git: with no shell, under limits, and leaving nothing behind."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.errors import LimitError, LintkitError
from lintkit.sources import process

_RUNNING = ".running"


class Result(NamedTuple):
    ok: bool
    output: bytes
    errors: str


class Process:
    """A program that runs while lintkit does something else. It may use `seconds` of CPU time."""

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str] | None, task: str, seconds: int, folder: Path
    ) -> None:
        self.task, self.seconds = task, seconds
        pipe = subprocess.PIPE
        if (program := process.find_program(command[0])) is None:
            raise LintkitError(f"Cannot run {command[0]}: there is no such program.")
        try:
            self.popen = subprocess.Popen([program, *command[1:]], stdin=pipe, stdout=pipe, stderr=pipe, env=env)
        except (OSError, ValueError) as error:
            raise LintkitError(f"Cannot run {command[0]}: {getattr(error, 'strerror', error)}.") from None
        process.set_limits(self.popen.pid, seconds)
        # By this file another process can stop the program, should this one be killed.
        self._marker = folder / f"{self.popen.pid}{_RUNNING}"
        self._marker.touch()

    def wait(self, data: bytes | None = None) -> Result:
        spent_before = _children_cpu_seconds()
        try:
            output, raw_errors = self.popen.communicate(data, timeout=limits.WALL_SECONDS)
        except subprocess.TimeoutExpired:
            self.stop()
            raise LimitError(f"{self.task} took more than {limits.WALL_SECONDS} seconds.") from None
        self._marker.unlink(missing_ok=True)
        # The kernel kills at the CPU limit with the same signal as for lack of memory, and its count is not exact.
        spent = _children_cpu_seconds() - spent_before
        if process.was_killed(self.popen.returncode) and spent > 0.8 * self.seconds:
            raise LimitError(f"{self.task} took more than {self.seconds} seconds of CPU time.")
        errors = raw_errors.decode(errors="replace")
        if self.popen.returncode and _ran_out_of_memory(errors):
            raise LimitError(f"{self.task} needs more than {limits.PROGRAM_MEMORY_BYTES // limits.MIB} MiB of memory.")
        if self.popen.returncode < 0:
            raise LintkitError(f"{self.task} was stopped by signal {-self.popen.returncode}.")
        return Result(self.popen.returncode == 0, output, errors)

    def stop(self) -> None:
        with self.popen:
            self.popen.kill()
        self._marker.unlink(missing_ok=True)


class Workspace(contextlib.AbstractContextManager["Workspace"]):
    """A temporary folder and the programs that work in it; both end with the `with` block."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="lintkit-")).resolve()  # on macOS, it lies behind a link
        self._processes: list[Process] = []
        self._names = 0

    def __exit__(self, *_: object) -> None:
        for started in self._processes:
            started.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def new_path(self, suffix: str = "") -> Path:
        self._names += 1
        return self.folder / f"{self._names}{suffix}"

    def write(self, data: bytes, suffix: str) -> Path:
        path = self.new_path(suffix)
        path.write_bytes(data)
        return path

    def start(
        self,
        command: Sequence[str],
        task: str,
        env: Mapping[str, str] | None = None,
        seconds: int = limits.RENDER_SECONDS,
    ) -> Process:
        """`task` names the work in messages: "Rendering shop"."""
        self._processes.append(Process(command, env, task, seconds, self.folder))
        return self._processes[-1]


@contextlib.contextmanager
def scratch_for_workers() -> Iterator[Path]:
    """A folder for other processes' workspaces. What a killed one leaves running or lying there ends with it."""
    with tempfile.TemporaryDirectory(prefix="lintkit-", ignore_cleanup_errors=True) as folder:
        try:
            yield Path(folder)
        finally:
            for marker in Path(folder).glob(f"*/*{_RUNNING}"):
                process.kill(int(marker.stem))


def _ran_out_of_memory(errors: str) -> bool:
    """Go's runtime words this in several ways, all in a crash report."""
    words = ("out of memory", "cannot allocate memory", "stack overflow", "pthread_create failed")
    return ("fatal error:" in errors or "runtime/cgo:" in errors) and any(word in errors for word in words)


def _children_cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system
