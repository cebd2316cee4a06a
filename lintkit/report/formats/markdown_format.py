"""Markdown, for a pull request comment."""

import re
from collections.abc import Iterator

from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import details, help_lines, printable, trigger_options, verdict, where

# Markup, HTML, and what a code host turns into a link, a mention or an emoji.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!]|(?<=www)\.|:(?=//)")
_MENTION = re.compile(r"[@#](?=\w)")


def escape(text: str) -> str:
    """A backslash does not stop a mention, so a zero-width space goes after its sign."""
    return _MENTION.sub(r"\g<0>&#8203;", _MARKUP.sub(r"\\\g<0>", printable(text)))


def code(text: str) -> str:
    text = printable(text)
    ticks = _ticks(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def prose(text: str) -> str:
    """lintkit's own wording has `code` in it. Between two backticks nothing is markup, whoever wrote them."""
    parts = text.split("`")
    if len(parts) % 2 == 0 or "" in parts[1:-1]:
        return escape(text)
    return "".join(code(part) if index % 2 else escape(part) for index, part in enumerate(parts))


def fenced(lines: list[str], language: str, indent: str = "") -> Iterator[str]:
    fence = _ticks("\n".join(lines), 3)
    return (indent + line for line in (fence + language, *lines, fence))


def render(report: Report) -> str:
    lines = ["### lintkit", "", escape(verdict(report))]
    serious = [finding for finding in report.findings if finding.severity != "note"]
    lines += [line for finding in sorted(serious, key=lambda f: f.severity) for line in item(finding)]
    if notes := [finding for finding in report.findings if finding.severity == "note"]:
        lines += ["", f"<details><summary>Notes: {len(notes)}</summary>"]
        lines += [*(line for finding in notes for line in item(finding)), "", "</details>"]
    return "\n".join(lines) + "\n"


def item(finding: Finding) -> Iterator[str]:
    first, *commands = help_lines(finding)
    yield from ("", f"- **{finding.severity}** `{finding.rule}` in {code(where(finding.place))}", "")
    yield (
        "  "
        + "".join(f"{prose(text[:1].upper() + text[1:])}. " for text in (finding.message, *details(finding)))
        + prose(first)
    )
    if commands:
        yield from ("", *fenced([command.strip() for command in commands], "sh", "  "))
    if options := trigger_options(finding):
        yield from ("", f"  To reproduce: {code(options)}")


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall(r"`+", text))])
