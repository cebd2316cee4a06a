"""Standard output, standard error and the exit status."""

import os
import sys
import time
from pathlib import Path

import click

from lintkit.cli.options import Given
from lintkit.report import formats
from lintkit.report.finding import Report
from lintkit.report.formats.common import counted
from lintkit.sources import disk

_FAILING = {"error": {"error"}, "warning": {"error", "warning"}, "note": {"error", "warning", "note"}, "never": set()}
_QUIET_SECONDS = 1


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


def write(text: str, output: str | None) -> None:
    if output and output != "-":
        disk.write_text(Path(output), click.unstyle(text))
    else:
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        click.echo(text, nl=False, color=False if plain else None)


def finish(report: Report, given: Given, configured_fail_on: str | None) -> int:
    if given["write_baseline"]:
        from lintkit.report import baseline

        baseline.write(Path(given["write_baseline"]), report.findings)
        click.echo(f"Accepted {counted(len(report.findings), 'finding')} in {given['write_baseline']}.", err=True)
        report = report._replace(findings=[], suppressed=report.suppressed + len(report.findings))
    write(formats.render(report, given["format"]), given["output"])
    failing = _FAILING[given["fail_on"] or configured_fail_on or "warning"]
    return int(any(finding.severity in failing for finding in report.findings))
