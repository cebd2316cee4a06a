"""Runs the command, and turns every way in which it can end into an exit status."""

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Iterator

import click

from lintkit.cli.commands import lintkit
from lintkit.errors import LintkitError
from lintkit.report.formats.common import printable

_FAILED, _INTERRUPTED = 2, 130


def run() -> int:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with _sigterm_as_interrupt():
            return int(lintkit.main(prog_name="lintkit", standalone_mode=False) or 0)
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
    click.echo(f"lintkit: {printable(message)}", err=True)
    return _FAILED


@contextlib.contextmanager
def _sigterm_as_interrupt() -> Iterator[None]:
    in_main_thread = threading.current_thread() is threading.main_thread()
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler) if in_main_thread else None
    try:
        yield
    finally:
        if previous is not None:
            signal.signal(signal.SIGTERM, previous)
