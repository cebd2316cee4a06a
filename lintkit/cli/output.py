"""Standard output, standard error and the exit status."""

import os
import sys
import time
from pathlib import Path

import click

from lintkit.cli.options import Given
from lintkit.errors import LintkitError
from lintkit.report import formats
from lintkit.report.finding import Report
from lintkit.report.formats.common import counted
from lintkit.sources import disk

_FAILING = {"error": {"error"}, "warning": {"error", "warning"}, "note": {"error", "warning", "note"}, "never": set()}
_QUIET_SECONDS = 1
_PIPE_CLOSED = 141


class ProgressLine:
    """On a terminal, and only once a run has proved to be long."""

    def __init__(self) -> None:
        self.started, self.shown = time.monotonic(), False

    def __call__(self, done: int, total: int) -> None:
        if done == total and self.shown:
            click.echo("\r\x1b[K", nl=False, err=True, color=True)
        elif done < total and time.monotonic() - self.started > _QUIET_SECONDS and sys.stderr.isatty():
            click.echo(f"\rChecking {done}/{total}", nl=False, err=True)
            self.shown = True


def write(text: str, output: str | None = None) -> None:
    if output and output != "-":
        disk.write_text(Path(output), click.unstyle(text))
        return
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    try:
        click.echo(text, nl=False, color=False if plain else None)
    except BrokenPipeError:
        # click would exit with 1, which reads as "findings"; and Python would flush into the pipe once more.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(_PIPE_CLOSED) from None
    except OSError as error:
        raise LintkitError(f"Cannot write to standard output: {error.strerror}.") from None


def finish(report: Report, given: Given, configured_fail_on: str | None) -> int:
    if given["write_baseline"]:
        from lintkit.report import baseline

        baseline.write(Path(given["write_baseline"]), report.findings)
        click.echo(f"Accepted {counted(len(report.findings), 'finding')} in {given['write_baseline']}.", err=True)
        report = report._replace(findings=[], suppressed=report.suppressed + len(report.findings))
    write(formats.render(report, given["format"]), given["output"])
    failing = _FAILING[given["fail_on"] or configured_fail_on or "warning"]
    return int(any(finding.severity in failing for finding in report.findings))
