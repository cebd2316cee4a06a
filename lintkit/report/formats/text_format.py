"""For people: a code frame, what will happen, and what to do."""

from collections.abc import Iterator

from click import style

from lintkit.manifest.places import Excerpt, Place
from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import details, help_lines, printable, trigger_options, where
from lintkit.report.formats.verdict import gaps, verdict, without_listed_gaps, without_unknown_kinds
from lintkit.rule import RANK

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_WIDTH = 110
# Of findings that differ only in their object, so many get a frame.
_FRAMES_PER_CAUSE = 2


def render(report: Report) -> str:
    findings, unknown_kinds = without_unknown_kinds(without_listed_gaps(report))
    blocks = ["\n".join(_group(same)) for same in _groups(findings)]
    ending = [*unknown_kinds, *gaps(report)]
    if findings:
        worst = max(findings, key=lambda finding: RANK[finding.severity])
        ending.append(f"More: lintkit explain {worst.rule}")
    ending.append(style(verdict(report), bold=True) if findings else verdict(report))
    return "\n\n".join([*blocks, "\n".join(ending)]) + "\n"


def _groups(findings: list[Finding]) -> list[list[Finding]]:
    groups: dict[object, list[Finding]] = {}
    for index, finding in enumerate(findings):
        about = finding.object
        rest = finding.message.replace(f"{about.kind}/{about.name}", "") if about else index
        said = (detail for detail in details(finding) if not detail.endswith(f" by {finding.release}"))
        cause = finding.rule, finding.severity, rest, finding.help, trigger_options(finding), *said
        groups.setdefault(cause, []).append(finding)
    return list(groups.values())


def _group(same: list[Finding]) -> Iterator[str]:
    if len(same) <= _FRAMES_PER_CAUSE:
        yield "\n\n".join("\n".join(_finding(finding)) for finding in same)
        return
    yield from _finding(same[0])
    yield f"   = the same holds for {len(same) - 1} more:"
    for finding in same[1:]:
        name = f"{finding.object.kind}/{finding.object.name}" if finding.object else ""
        yield printable(f"     {name}  {where(finding.place)}")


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
    import textwrap

    lines = textwrap.wrap(text, _WIDTH - gutter - 9, break_long_words=False, break_on_hyphens=False)
    for index, line in enumerate(lines):
        yield " " * (gutter + 9) + line if index else f"{' ' * gutter} = {style(title, bold=True)}: {line}"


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
