"""One module for each report format, each with `render(report) -> str`."""

from importlib import import_module

from lintkit.report.finding import Report

NAMES = ("text", "json", "sarif", "github", "gitlab", "junit", "markdown")


def render(report: Report, name: str) -> str:
    """Text comes with colour codes, which the caller strips where they are not wanted."""
    return str(import_module(f"{__name__}.{name}_format").render(report))
