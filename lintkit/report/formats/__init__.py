"""One module for each report format, each with `render(report) -> str`."""

from importlib import import_module

from lintkit.report.finding import Report

NAMES = ("text", "json", "sarif", "github", "gitlab", "junit", "markdown", "html")


def render(report: Report, name: str, is_quiet: bool = False) -> str:
    """Text comes with colour codes, which the caller strips where they are not wanted. Only text can be quiet."""
    module = import_module(f"{__name__}.{name}_format")
    return str(module.render(report, is_quiet) if name == "text" else module.render(report))
