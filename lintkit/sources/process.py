"""All that differs between Linux, macOS and Windows: signals, limits, cores, paths, and the finding of programs."""

import contextlib
import os
import shutil
import signal
import stat
import sys
import threading
from collections.abc import Iterator
from pathlib import Path

from lintkit import limits

_MOST_WORKERS_ON_WINDOWS = 61


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_workers(wanted: int) -> int:
    return min(wanted, _MOST_WORKERS_ON_WINDOWS) if sys.platform == "win32" else wanted


def find_program(name: str, *more_folders: Path) -> str | None:
    """A program on PATH or in `more_folders`, or the one that a path leads to."""
    folders = [*os.environ.get("PATH", os.defpath).split(os.pathsep), *map(str, more_folders)]
    if sys.platform != "win32":
        return shutil.which(name, path=os.pathsep.join(folders))
    # Windows and `shutil.which` would look in the working folder first, and so run a repository's own git.exe.
    # A batch file does not count, since a shell would read its arguments.
    file = name if name.lower().endswith(".exe") else f"{name}.exe"
    candidates = [Path(file)] if Path(file).name != file else [Path(folder, file) for folder in folders if folder]
    return next((str(path) for path in candidates if path.is_file()), None)


def is_link(path: str) -> bool:
    """On Windows, a junction leads elsewhere too."""
    try:
        found = os.lstat(path)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(found.st_mode) or bool(getattr(found, "st_reparse_tag", 0))


def with_slashes(path: str | Path) -> str:
    """A path as reports, baselines, git and Helm's --set options write it on every platform."""
    return str(path).replace(os.sep, "/")


def relative(path: str | Path, start: str | Path = ".") -> str:
    """With slashes. On Windows no way leads from one drive to another, so such a path is given whole."""
    # os.path.relpath is slow enough to show in a walk through thousands of files.
    if start == "." and (text := str(path)).startswith(here := os.getcwd() + os.sep) and ".." not in text:  # noqa: PTH109
        return with_slashes(text.removeprefix(here))
    try:
        return with_slashes(os.path.relpath(path, start))
    except ValueError:
        return Path(path).absolute().as_posix()


def set_limits(pid: int, cpu_seconds: int) -> None:
    """Only Linux can limit a process that has started. Elsewhere the limit on waiting for it is the only one."""
    if sys.platform == "linux":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, limits.PROGRAM_MEMORY_BYTES), (resource.RLIMIT_CPU, cpu_seconds)):
            # The program may have ended already, or the user's own limit may be the lower one.
            with contextlib.suppress(OSError, ValueError):
                resource.prlimit(pid, kind, (most, most))


def was_killed(status: int) -> bool:
    """As a program is at its limit of CPU time."""
    return -status in _signals("SIGKILL")


def kill(pid: int) -> None:
    """On Windows, SIGTERM ends a process at once."""
    with contextlib.suppress(OSError):  # it has ended already
        os.kill(pid, _signals("SIGKILL", "SIGTERM")[0])


@contextlib.contextmanager
def stopping_as_interrupt() -> Iterator[None]:
    """A request to stop, or the loss of the terminal, raises KeyboardInterrupt as Ctrl-C does."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    heeded = _heeded("SIGTERM", "SIGHUP", "SIGBREAK") if in_main_thread else []
    previous = {number: signal.signal(number, signal.default_int_handler) for number in heeded}
    try:
        yield
    finally:
        for number, handler in previous.items():
            if handler is not None:
                signal.signal(number, handler)


def leave_stopping_to_parent() -> None:
    """For a worker. What comes from the terminal reaches it too, but its parent decides, and then sends SIGTERM."""
    for number in _heeded("SIGINT", "SIGHUP", "SIGBREAK"):
        signal.signal(number, lambda *_: None)  # the programs that it starts would inherit SIG_IGN
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for more work for ever."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        if hasattr(signal, "pthread_kill"):
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)  # this also ends its waiting
        else:
            signal.raise_signal(signal.SIGTERM)


def _heeded(*names: str) -> list[signal.Signals]:
    """A signal that the caller has chosen to ignore, as nohup does, stays ignored."""
    return [number for number in _signals(*names) if signal.getsignal(number) is not signal.SIG_IGN]


def _signals(*names: str) -> list[signal.Signals]:
    """Those that this platform has."""
    return [getattr(signal, name) for name in names if hasattr(signal, name)]
