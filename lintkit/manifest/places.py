"""Where something stands in the user's files."""

from typing import NamedTuple


class Excerpt(NamedTuple):
    """A few lines for a code frame, and the part of one of them to underline."""

    first_line: int
    lines: tuple[str, ...]
    start: int
    width: int
    marked: int = 0  # the index of the underlined line


class Place(NamedTuple):
    """`line` and `column` count from 1 in `file` as written; `rendered_line` counts within the rendered document."""

    file: str
    line: int | None = None
    column: int | None = None
    rendered_line: int | None = None
    label: str = ""
    excerpt: Excerpt | None = None


_FOLLOWING_LINES = 4


def line_excerpt(text: str, number: int, column: int | None = None) -> Excerpt:
    """One line, underlined from `column` or from its first word."""
    start = min(column - 1, len(text)) if column else _indent(text)
    return Excerpt(number, (text.rstrip(),), start, max(len(text.rstrip()) - start, 1))


def block_excerpt(lines: list[str], index: int, number: int, column: int, following: bool) -> Excerpt:
    """The line at `index` and, if `following`, the start of the block that it opens."""
    first = line_excerpt(lines[index], number, column)
    block = []
    if following:
        for line in lines[index + 1 : index + 1 + _FOLLOWING_LINES]:
            if _indent(line) <= first.start and not line[first.start :].startswith("- "):
                break
            block.append(line.rstrip())
    return first._replace(lines=(*first.lines, *block))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
