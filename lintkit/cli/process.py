"""Runs the command, and turns every way in which it can end into an exit status."""

import contextlib
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence

import click

from lintkit.cli.commands import lintkit
from lintkit.errors import LintkitError
from lintkit.report.formats.common import printable
from lintkit.report.secrets import redact

_FAILED, _INTERRUPTED = 2, 130


def run(arguments: Sequence[str] | None = None) -> int:
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, the rest of a short write would be dropped without an error.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _as_interrupt(signal.SIGTERM), _as_interrupt(signal.SIGHUP):
            return int(lintkit.main(arguments, prog_name="lintkit", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return _FAILED
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except LintkitError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.strerror or error}: {error.filename}." if error.filename else f"{error}.")
    except MemoryError:
        return _fail("The input needs more memory than there is.")
    except Exception as error:
        if os.environ.get("LINTKIT_DEBUG"):
            raise
        return _fail(f"Internal error, so nothing is confirmed ({type(error).__name__}); LINTKIT_DEBUG=1 shows where.")


def _fail(message: str) -> int:
    click.echo(f"lintkit: {printable(redact(message))}", err=True)
    return _FAILED


@contextlib.contextmanager
def _as_interrupt(number: signal.Signals) -> Iterator[None]:
    """A signal that the caller has chosen to ignore, as nohup does, stays ignored."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    is_heeded = in_main_thread and signal.getsignal(number) is not signal.SIG_IGN
    previous = signal.signal(number, signal.default_int_handler) if is_heeded else None
    try:
        yield
    finally:
        if previous is not None:
            signal.signal(number, previous)
