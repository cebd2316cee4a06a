"""`lintkit explore`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from lintkit.cli import destination, options, output, sections
from lintkit.cli.options import PATH
from lintkit.config.settings import Settings
from lintkit.discovery import inputs
from lintkit.report.finding import Report
from lintkit.report.formats.common import printable

_BUDGET = 4000
_BAR_WIDTH = 40


@click.command(cls=sections.Command)
@click.argument("charts", nargs=-1, type=PATH, metavar="CHART...")
@click.option("--against", metavar="REF", help="Report only what is new since this git ref, and try upgrades from it.")
@click.option(
    "--budget",
    type=click.IntRange(1),
    default=_BUDGET,
    show_default=True,
    metavar="N",
    help="The most renders of a template to spend on each chart.",
)
@click.option("--save-triggers", is_flag=True, help="Write each finding's values to a new file in its chart's ci/.")
@options.deployment
@options.reporting
def explore(charts: tuple[str, ...], against: str | None, budget: int, save_triggers: bool, **given: Any) -> int:
    """Find the values that break a chart.

    It tries values that the chart invites, on top of any that you give. Ctrl-C reports what it has found so far.
    """
    from lintkit.commands import explore as command
    from lintkit.discovery.against import since

    if not charts and against is None:
        raise click.UsageError("Give a CHART, or --against REF.")
    # The files in ci/ are examples to the search, and not a base of their own.
    settings = Settings(options.options_from(given)._replace(no_ci_values=True), given["shard"])
    with (
        nullcontext(inputs.install(settings, charts)) if against is None else since(settings, against, charts) as found
    ):
        try:
            report, is_interrupted = command.explore(settings, found, budget, _show_progress)
        finally:
            _show("")
    if save_triggers:
        _save(report)
    status = output.finish(report, given, settings.config.get("fail-on"))
    if is_interrupted:
        raise click.Abort
    return status


def _save(report: Report) -> None:
    from lintkit.report import saved_triggers

    for release in report.releases:
        findings = [f for f in report.findings if f.release == release.name and f.severity != "note"]
        if not Path(release.name).is_dir():
            click.echo(printable(f"{release.name} is no folder, so its triggers are not saved."), err=True)
            continue
        for path, text in list(saved_triggers.files(Path(release.name), findings)):
            path.parent.mkdir(exist_ok=True)
            destination.save(path, text)
            click.echo(printable(f"Wrote {path}."), err=True)


def _show_progress(share: float) -> None:
    _show(f"Exploring [{'#' * int(share * _BAR_WIDTH):-<{_BAR_WIDTH}}] {share:.0%}")


def _show(line: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r\x1b[K{line}", nl=False, err=True, color=True)
