"""Standard output, standard error and the exit status."""

import os
import sys
import time
from pathlib import Path

import click

from lintkit.cli import destination
from lintkit.cli.options import Given
from lintkit.errors import LintkitError
from lintkit.report import formats
from lintkit.report.finding import Report
from lintkit.report.formats.common import counted
from lintkit.report.formats.verdict import verdict
from lintkit.report.secrets import mask_addresses, mask_addresses_in

_FAILING = {"error": {"error"}, "warning": {"error", "warning"}, "note": {"error", "warning", "note"}, "never": set()}
_QUIET_SECONDS = 1
_PIPE_CLOSED = 141


class ProgressLine:
    """On a terminal, and only once a run has proved to be long."""

    def __init__(self) -> None:
        self.started, self.shown = time.monotonic(), False

    def __call__(self, done: int, total: int | None) -> None:
        if done == total and self.shown:
            click.echo("\r\x1b[K", nl=False, err=True, color=True)
        elif done != total and time.monotonic() - self.started > _QUIET_SECONDS and sys.stderr.isatty():
            line = "Finding the releases" if total is None else f"Checking {done}/{total}"
            click.echo(f"\r{line:20}", nl=False, err=True)
            self.shown = True


def write(text: str, output: str | None = None) -> None:
    """Any document but a report."""
    _send(mask_addresses(text), output)


def _send(text: str, output: str | None, option: str = "output") -> None:
    if output and output != "-":
        destination.protect_inputs(Path(output), option)
        destination.save(Path(output), click.unstyle(text))
        return
    if sys.stdout is None:
        raise LintkitError("Cannot write to standard output: it is closed.")
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    try:
        click.echo(text, nl=False, color=False if plain else None)
    except OSError as error:
        # At exit Python would flush once more, fail again, and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            # click would exit with 1, which reads as "findings".
            raise click.exceptions.Exit(_PIPE_CLOSED) from None
        raise LintkitError(f"Cannot write to standard output: {error.strerror}.") from None


def finish(report: Report, given: Given, configured_fail_on: str | None) -> int:
    report = mask_addresses_in(report)
    if given["write_baseline"]:
        from lintkit.report import baseline

        path = Path(given["write_baseline"])
        destination.protect_inputs(path, "write_baseline", may_replace="baseline")
        destination.save(path, baseline.text(path, report.findings))
        click.echo(f"Accepted {counted(len(report.findings), 'finding')} in {given['write_baseline']}.", err=True)
        report = report._replace(findings=[], suppressed=report.suppressed + len(report.findings))
    for name, file in given["more_reports"]:
        _send(formats.render(report, name), file, "report")
    _send(formats.render(report, given["format"], given["quiet"]), given["output"])
    if given["output"] not in (None, "", "-") and not given["quiet"]:
        click.echo(verdict(report), err=True)
    failing = _FAILING[given["fail_on"] or configured_fail_on or "warning"]
    return int(any(finding.severity in failing for finding in report.findings))
