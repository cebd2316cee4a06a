"""Pieces of Markdown in which the user's text stays text."""

import re
from collections.abc import Iterable, Iterator

from lintkit.report.finding import Finding, ObjectChange
from lintkit.report.formats.common import details, help_lines, printable, trigger_options, where

# Markup, HTML, and what a code host turns into a link, a mention or an emoji.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!]|(?<=www)\.|:(?=//)")
_MENTION = re.compile(r"[@#](?=\w)")
_FIELDS_SHOWN = 25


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


def folded(summary: str, lines: Iterable[str], indent: str = "") -> list[str]:
    """`summary` is lintkit's own text."""
    return ["", f"{indent}<details><summary>{summary}</summary>", "", *lines, "", f"{indent}</details>"]


def changed_object(change: ObjectChange) -> Iterator[str]:
    yield f"- {code(change.name)}: {change.action}"
    for field in change.fields[:_FIELDS_SHOWN]:
        yield f"  - {code(field.path)}: {transition(field.old, field.new)}"
    if len(change.fields) > _FIELDS_SHOWN:
        yield f"  - and {len(change.fields) - _FIELDS_SHOWN} more fields"


def transition(old: str, new: str) -> str:
    """An empty side is absent."""
    if old == new:
        return "changes"
    if not old:
        return f"added, {code(new)}"
    return f"{code(old)} → {code(new)}" if new else f"removed, was {code(old)}"


def item(finding: Finding) -> Iterator[str]:
    first, *commands = help_lines(finding)
    yield from ("", f"- **{finding.severity}** `{finding.rule}` in {code(where(finding.place))}", "")
    sentences = [f"{prose(text[:1].upper() + text[1:])}." for text in (finding.message, *details(finding))]
    yield f"  {' '.join(sentences)} {prose(first)}"
    if commands:
        yield from ("", *fenced([command.strip() for command in commands], "sh", "  "))
    if options := trigger_options(finding):
        yield from ("", f"  To reproduce: {code(options)}")


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall(r"`+", text))])
