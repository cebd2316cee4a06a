"""`lintkit comment`."""

import os
from typing import TextIO

import click

from lintkit.cli import sections


@click.command(cls=sections.Command)
@click.argument("reports", nargs=-1, required=True, type=click.File(encoding="utf-8-sig", errors="replace"))
@click.option("--name", default="lintkit", show_default=True, help="Tells this comment from those of other jobs.")
@click.option("--link", metavar="URL", default="", help="Where the full report is.")
def comment(reports: tuple[TextIO, ...], name: str, link: str) -> None:
    """In CI, keep one comment on the pull request up to date.

    REPORTS are files that --format markdown wrote. The token is GITHUB_TOKEN or GITLAB_TOKEN; having none that may
    write is no failure.
    """
    from lintkit.report.comment import NoAccessError, thread_of

    try:
        done = thread_of(os.environ).keep([report.read() for report in reports], link, name)
    except NoAccessError as error:
        done = f"No comment was written: {error}."
    click.echo(done, err=True)
