"""Options in sections, so that a long `--help` can be read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

_OWN = "Options"


class Option(click.Option):
    def __init__(self, *arguments: Any, section: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.section = section


class Command(click.Command):
    """Its own options come first, and then the sections in the order of their first options."""

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        rows: dict[str, list[tuple[str, str]]] = {_OWN: []}
        for parameter in self.get_params(context):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(context)):
                rows.setdefault(parameter.section if isinstance(parameter, Option) else _OWN, []).append(row)
        for title, own in rows.items():
            with formatter.section(title):
                formatter.write_dl(own)


def section(title: str) -> Callable[..., Callable[[Callable[..., Any]], Callable[..., Any]]]:
    """What `click.option` is, for one section."""
    return partial(click.option, cls=Option, section=title)
