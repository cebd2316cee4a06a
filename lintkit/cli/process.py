"""Runs the command, and turns every way in which it can end into an exit status."""

import io
import os
import sys
from collections.abc import Sequence

import click

from lintkit.cli.commands import lintkit
from lintkit.errors import LintkitError
from lintkit.report.formats.common import printable
from lintkit.report.secrets import redact
from lintkit.sources.process import stopping_as_interrupt

_FAILED, _INTERRUPTED = 2, 130


def run(arguments: Sequence[str] | None = None) -> int:
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, the rest of a short write would be dropped without an error.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with stopping_as_interrupt():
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
