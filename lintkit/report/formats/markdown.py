"""Pieces of Markdown in which the user's text stays text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from lintkit.report.finding import Finding, ObjectChange
from lintkit.report.formats import edits
from lintkit.report.formats.common import details, first_few, help_lines, printable, trigger_options, where
from lintkit.report.formats.edits import FieldEdit, diff_lines
from lintkit.report.formats.review import ObjectRow, Review

# Markup, HTML, and what a code host turns into a link, a mention or an emoji.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$!]|(?<=www)\.|:(?=//)")
_MENTION = re.compile(r"[@#](?=\w)")
_FIELDS_SHOWN, _OBJECTS_SHOWN, _LINES_SHOWN = 25, 12, 30

Block = list[str]


class Transition(NamedTuple):
    """Something with a name, and its two values for display. An empty one is absent."""

    path: str
    old: str
    new: str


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


def folded(summary: str, lines: Block, is_open: bool = False) -> Block:
    """`summary` is lintkit's own text."""
    start = f"<details{' open' if is_open else ''}><summary>{summary}</summary>"
    return ["", start, *lines, "", "</details>"] if lines else []


def highlights(review: Review) -> Iterator[Block]:
    """What a reviewer must not miss."""
    yield from _titled(["", "**Uninstalled**", ""], ([_uninstall(row)] for row in review.uninstalled))
    for title, rows in (("Deleted", review.deleted), ("Replaced", review.replaced)):
        yield from _titled(["", f"**{title}**", ""], ([_bullet(row)] for row in rows))
    heading = ["", "| Image | From | To | In |", "|---|---|---|---|"]
    cells = ([*(text and code(text) for text in bump[:3]), _objects(bump.users, 3)] for bump in review.images)
    yield from _titled(heading, ([table_row(row)] for row in cells))
    yield from _titled(["", "**Pods restart**", ""], ([_bullet(row)] for row in review.restarts))


def other_changes(review: Review) -> Iterator[Block]:
    yield from _titled(["", "**Created**", ""], ([_bullet(row)] for row in review.created))
    for row, found in review.updates:
        lines = [line for edit in found[:_FIELDS_SHOWN] for line in _edit(edit)]
        more = [f"- and {len(found) - _FIELDS_SHOWN} more fields"] if found[_FIELDS_SHOWN:] else []
        yield ["", f"**Updated** {_objects(row)}", "", *lines, *more]
    if review.routine:
        yield ["", f"Also changed: {review.routine}."]


def changes(found: Sequence[ObjectChange]) -> list[str]:
    """All that changes in one release."""
    review = Review(found)
    return [line for block in (*highlights(review), *other_changes(review)) for line in block][1:]


def table_row(cells: Iterable[str]) -> str:
    """A bar ends a cell even inside backticks."""
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |"


def _titled(heading: Block, blocks: Iterable[Block]) -> Iterator[Block]:
    return (block if number else heading + block for number, block in enumerate(blocks))


def _objects(row: ObjectRow, most: int = _OBJECTS_SHOWN) -> str:
    return first_few([code(name) for name in row.objects], most) + (f" of {escape(row.place)}" if row.place else "")


def _bullet(row: ObjectRow) -> str:
    return f"- {_objects(row)}" + (f" ({prose(row.remark)})" if row.remark else "")


def _uninstall(row: ObjectRow) -> str:
    return f"- {escape(row.place)} ({prose(row.remark)}), which deletes {_objects(row._replace(place=''))}"


def _edit(edit: FieldEdit) -> Block:
    if edit.has_lines:
        return [f"- {code(edit.path)}:", *fenced(diff_lines(edit, _LINES_SHOWN), "diff", "  ")]
    return [f"- {code(edit.path)}: {transition(edit.old, edit.new)}"]


def transition(old: str, new: str) -> str:
    return edits.transition(old, new, code)


def item(finding: Finding) -> Iterator[str]:
    first, *commands = help_lines(finding)
    yield from ("", f"- **{finding.severity}** `{finding.rule}` in {code(where(finding.place))}", "")
    sentences = [f"{prose(text[:1].upper() + text[1:])}." for text in (finding.message, *details(finding))]
    yield f"  {' '.join(sentences)} {prose(first)}"
    if commands:
        yield from ("", *fenced(dedent("\n".join(commands)).split("\n"), _language(commands), "  "))
    if options := trigger_options(finding):
        yield from ("", f"  To reproduce: {code(options)}")


def _language(lines: list[str]) -> str:
    """Help goes on with commands to run, or with lines for the config."""
    return "yaml" if re.match(r"\s*[\w-]+:( |$)", lines[0]) else "sh"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall(r"`+", text))])
