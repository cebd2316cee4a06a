"""For people: a code frame, what will happen, and what to do."""

from collections import Counter
from collections.abc import Iterator

from click import style

from lintkit.manifest.places import Excerpt, Place
from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import counted, details, first_few, help_lines, printable, trigger_options, where
from lintkit.report.formats.edits import FieldEdit, diff_lines, transition
from lintkit.report.formats.review import Bump, ObjectRow, Review
from lintkit.report.formats.verdict import (
    gaps,
    no_changes,
    unchecked,
    verdict,
    without_listed_gaps,
    without_unknown_kinds,
)
from lintkit.rule import RANK

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_WIDTH = 110
# Of findings that differ only in their object or release, so many get a frame.
_FRAMES_PER_CAUSE = 2
_VERB_COLOURS = {"uninstall": "red", "delete": "red", "replace": "red", "restart": "yellow", "create": "green"}
_SIGN_COLOURS = {"-": "red", "+": "green"}
_INDENT = " " * 13
# What changes should fit on a screen or two: so many rows for a verb, objects in a row, and lines for fields.
_ROWS, _OBJECTS, _UPDATE_LINES, _LEAST_SHARE, _TEXT_LINES = 12, 8, 50, 6, 12


def render(report: Report, is_quiet: bool = False) -> str:
    """If `is_quiet`, only the findings, and the lines that stand for many of them."""
    findings, unknown_kinds = without_unknown_kinds(without_listed_gaps(report))
    blocks = ["\n".join(_group(same)) for same in _groups(findings)]
    if is_quiet:
        blocks.append("\n".join([*unknown_kinds, *unchecked(report, findings)]))
        return "\n".join(f"{block}\n" for block in blocks if block)
    if report.changes is not None:
        blocks.append("\n".join(_changes(Review(report.changes, report.releases), report)))
    ending = [*unknown_kinds, *gaps(report, findings)]
    if findings:
        worst = max(findings, key=lambda finding: RANK[finding.severity])
        ending.append(f"More: lintkit explain {worst.rule}")
    ending.append(style(verdict(report), bold=True) if findings else verdict(report))
    return "\n\n".join(filter(None, [*blocks, "\n".join(ending)])) + "\n"


def _changes(review: Review, report: Report) -> Iterator[str]:
    if review.total or review.charts:
        yield style(f"What changes: {review.total}" if review.total else "What changes", bold=True)
    else:
        yield no_changes(report)
    yield from _rows(
        "uninstall",
        [f"{row.place} ({row.remark}), which deletes {first_few(row.objects, _OBJECTS)}" for row in review.uninstalled],
    )
    yield from _rows("delete", list(map(_remarked, review.deleted)))
    yield from _rows("replace", list(map(_remarked, review.replaced)))
    yield from _rows("chart", [f"{bump.name}: {bump.old} → {bump.new}" for bump in review.charts])
    yield from _rows("image", [f"{_image(bump)} in {_objects(bump.users, 3)}" for bump in review.images])
    yield from _rows("restart", list(map(_remarked, review.restarts)))
    yield from _rows("create", list(map(_remarked, review.created)))
    yield from _updates(review.updates)
    if review.routine:
        yield from _rows("also", [review.routine])


def _rows(verb: str, texts: list[str]) -> Iterator[str]:
    # No deletion is left out.
    shown = (
        texts
        if verb in ("uninstall", "delete") or len(texts) <= _ROWS + 1
        else [*texts[:_ROWS], f"and {len(texts) - _ROWS} more"]
    )
    for text in shown:
        first, *rest = _wrapped(printable(text), _WIDTH - len(_INDENT))
        yield f"  {style(verb.ljust(len(_INDENT) - 2), fg=_VERB_COLOURS.get(verb))}{first}"
        yield from (_INDENT + line for line in rest)


def _objects(row: ObjectRow, most: int = _OBJECTS) -> str:
    return first_few(row.objects, most) + (f" of {row.place}" if row.place else "")


def _remarked(row: ObjectRow) -> str:
    return _objects(row) + (f", {row.remark}" if row.remark else "")


def _image(bump: Bump) -> str:
    if bump.old and bump.new:
        return f"{bump.name} {bump.old} → {bump.new}".lstrip()
    return f"{bump.name} {bump.old or bump.new}, {'new' if bump.new else 'no longer'}"


def _updates(updates: list[tuple[ObjectRow, list[FieldEdit]]]) -> Iterator[str]:
    room, left_out = _UPDATE_LINES, 0
    share = max(room // max(len(updates), 1), _LEAST_SHARE)
    for row, found in updates:
        lines: list[str] = []
        for edit in found:
            if len(lines) < min(share, room):
                lines += _edit(edit, max(share - len(lines), _TEXT_LINES))
            else:
                left_out += 1
        if lines:
            yield from _rows("update", [_objects(row, 4)])
            yield from (f"{_INDENT}  {line}" for line in lines)
            room -= len(lines) + 1
    if left_out:
        yield from _rows("also", [f"{counted(left_out, 'more field')}, which --format html shows"])


def _edit(edit: FieldEdit, most_lines: int) -> Iterator[str]:
    if not edit.has_lines:
        yield printable(f"{edit.path}: {transition(edit.old, edit.new)}")
        return
    yield printable(f"{edit.path}:")
    yield from (style(f"  {line}", fg=_SIGN_COLOURS.get(line[:1])) for line in diff_lines(edit, most_lines))


def _groups(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        about = finding.object
        rest = finding.message.replace(f"{about.kind}/{about.name}", "") if about else (finding.message, finding.place)
        said = (detail for detail in details(finding) if not detail.endswith(f" by {finding.release}"))
        cause = finding.rule, finding.severity, rest, finding.help, trigger_options(finding), *said
        groups.setdefault(cause, []).append(finding)
    return list(groups.values())


def _group(same: list[Finding]) -> Iterator[str]:
    rows = [f"{each.object.kind}/{each.object.name}  {where(each.place)}" if each.object else "" for each in same]
    counts = Counter(rows)  # several releases may share one file
    if len(same) == len(counts) <= _FRAMES_PER_CAUSE:
        yield "\n\n".join("\n".join(_finding(finding)) for finding in same)
        return
    yield from _finding(same[0])
    yield f"   = the same holds for {len(same) - 1} more:"
    for finding, row in zip(same[1:], rows[1:], strict=True):
        release = f"in {finding.release}" if counts[row] > 1 else ""
        yield printable(f"     {'  '.join(filter(None, (row, release)))}")


def _finding(finding: Finding) -> Iterator[str]:
    colour = _COLOURS[finding.severity]
    heading = style(f"{finding.severity}[{finding.rule}]", fg=colour, bold=True)
    yield f"{heading}: {style(printable(finding.message), bold=True)}"
    excerpts = [place.excerpt for place in (finding.place, *finding.related) if place.excerpt]
    gutter = max([2, *(len(str(excerpt.first_line + len(excerpt.lines))) for excerpt in excerpts)])
    yield from _frame(finding.place, "-->", "^", colour, gutter)
    for place in finding.related:
        yield from _frame(place, ":::", "-", "blue", gutter)
    for note in details(finding):
        yield from _paragraph("note", note, gutter)
    if options := trigger_options(finding):
        yield f"{' ' * gutter} = {style('to reproduce', bold=True)}: {options}"
    first, *commands = help_lines(finding)
    yield from _paragraph("help", first, gutter)
    yield from (" " * (gutter + 7) + command for command in commands)


def _paragraph(title: str, text: str, gutter: int) -> Iterator[str]:
    lines = _wrapped(text, _WIDTH - gutter - 9)
    for index, line in enumerate(lines):
        yield " " * (gutter + 9) + line if index else f"{' ' * gutter} = {style(title, bold=True)}: {line}"


def _wrapped(text: str, width: int) -> list[str]:
    import textwrap

    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def _frame(place: Place, arrow: str, mark: str, colour: str, gutter: int) -> Iterator[str]:
    label = f" {printable(place.label)}" if place.label else ""
    suffix = f" ({label.strip()})" if label and not place.excerpt else ""
    yield f"{' ' * gutter}{style(arrow, fg='blue')} {printable(where(place))}{suffix}"
    if not place.excerpt:
        return
    bar = style("|", fg="blue")
    lines, start, width = _window(place.excerpt)
    yield f"{' ' * gutter} {bar}"
    for number, line in enumerate(lines, place.excerpt.first_line):
        yield f"{style(str(number).rjust(gutter), fg='blue')} {bar} {line}"
        if number == place.excerpt.first_line + place.excerpt.marked:
            yield f"{' ' * gutter} {bar} {' ' * start}{style(mark * width + label, fg=colour)}"


def _window(excerpt: Excerpt) -> tuple[list[str], int, int]:
    """Long lines are cut to the part around the mark."""
    shift = excerpt.start - 20 if excerpt.start > _WIDTH - 40 else 0
    lines = [printable(line[shift : shift + _WIDTH + 1].replace("\t", " ")) for line in excerpt.lines]
    lines = [line if len(line) <= _WIDTH else line[: _WIDTH - 3] + "..." for line in lines]
    start = excerpt.start - shift
    return lines, start, max(min(excerpt.width, len(lines[excerpt.marked]) - start), 1)
