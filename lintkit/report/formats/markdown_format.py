"""Markdown for a pull request comment: what matters most first and the rest folded."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

from lintkit.report.finding import Coverage, Finding, Report
from lintkit.report.formats import markdown as md
from lintkit.report.formats.common import counted, help_lines, trigger_options, where
from lintkit.report.formats.markdown import Block
from lintkit.report.formats.review import Review, total
from lintkit.report.formats.verdict import (
    gaps,
    headline,
    no_changes,
    severities,
    verdict,
    without_listed_gaps,
    without_unknown_kinds,
)
from lintkit.rule import RANK

# GitHub refuses a comment of more than 65,536 characters. The rest is for headings and for what a workflow adds.
_MOST_BYTES = 56_000
_HIGHLIGHT_BYTES, _TABLE_BYTES, _GAPS_BYTES = 14_000, 8_000, 6_000
# A fold with no more than this starts open.
_OPEN_LINES, _OPEN_BYTES, _OPEN_OTHERS = 14, 500, 3
_OTHERS_SHOWN = 15
_MOST_COMMANDS = 30
NOTHING = "### lintkit: nothing to check"


class _Room:
    """The bytes that the comment has left. The parts that matter most ask first."""

    def __init__(self) -> None:
        self.left = _MOST_BYTES

    def fit(self, blocks: Sequence[Block], noun: str, at_most: int = _MOST_BYTES) -> list[str]:
        lines, left_out = [], 0
        for block in blocks:
            size = sum(len(line.encode()) + 1 for line in block)
            if size > min(self.left, at_most):
                left_out += 1
                continue
            lines += block
            self.left, at_most = self.left - size, at_most - size
        if left_out:
            lines += ["", f"Left out for lack of room: {counted(left_out, noun)}. `--format html` shows everything."]
        return lines


def render(report: Report) -> str:
    room, relevant = _Room(), _without_untouched(report)
    findings, unknown_kinds = without_unknown_kinds(without_listed_gaps(relevant))
    review = Review(report.changes or (), report.releases)
    notes = [finding for finding in findings if finding.severity == "note"]
    loud = [finding for finding in findings if finding.severity != "note"]
    highlights = room.fit(list(md.highlights(review)), "change", _HIGHLIGHT_BYTES)
    table = _table(report, room)
    left_out = room.fit([["", md.prose(gap)] for gap in (*unknown_kinds, *gaps(relevant, loud))], "line", _GAPS_BYTES)
    causes = room.fit(_causes(loud), "finding")
    others = room.fit(list(md.other_changes(review)), "object", room.left * 3 // 4)
    command = "lintkit explore" if any(release.reach for release in report.releases) else "lintkit"
    lines = [
        f"### {command}: {headline(report)}",
        "",
        md.escape(f"{verdict(report)} {no_changes(report)}".strip()),
        *highlights,
        *table,
        *causes,
    ]
    lines += md.folded(f"What changes: {review.total}", others, is_open=len(others) <= _OPEN_LINES)
    lines += md.folded("Not covered", left_out, is_open=sum(map(len, left_out)) <= _OPEN_BYTES)
    lines += md.folded(counted(len(notes), "note"), room.fit(_causes(notes), "note"))
    return "\n".join(lines) + "\n"


def _without_untouched(report: Report) -> Report:
    """Errors and warnings decide the exit status, so they stay wherever they are."""
    if report.changed_files is None:
        return report
    touched = {str(path) for file in report.changed_files for path in (file, *PurePosixPath(file).parents)}
    bumped = {release.name for release in report.releases if release.old_version != release.new_version}
    findings = [f for f in report.findings if f.severity != "note" or f.file in touched or f.release in bumped]
    return report._replace(findings=findings, skipped_files=tuple(f for f in report.skipped_files if f in touched))


def _table(report: Report, room: _Room) -> list[str]:
    """A row for each release that changes or has a finding, and a count of the others."""
    loud: dict[str, list[Finding]] = defaultdict(list)
    changed = defaultdict(list)
    for finding in report.findings:
        loud[finding.release] += [finding] if finding.severity != "note" else []
    for change in report.changes or ():
        changed[change.release].append(change)
    is_diff = report.changes is not None
    listed = [
        r for r in report.releases if loud[r.name] or changed[r.name] or (is_diff and r.old_version != r.new_version)
    ]
    if len(report.releases) == 1 and not (listed and _versions(listed[0])):
        return []
    listed.sort(key=lambda r: (-max((RANK[finding.severity] for finding in loud[r.name]), default=0), r.judged))
    same: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for release in listed:
        result = severities(loud[release.name]) or ("no findings" if release.judged else "")
        result = ", ".join(filter(None, ("" if release.judged else "**not checked**", result)))
        same[release.short_name, _versions(release), total(changed[release.name]), result].append(release.name)
    review = Review((), report.releases)
    rows = [[md.table_row([md.escape(review.place(names)), *cells[1:]])] for cells, names in same.items()]
    heading = ["", "| Release | Version | Objects | Findings |", "|---|---|---|---|"] if rows else []
    rest = sum(release.judged for release in report.releases) - sum(release.judged for release in listed)
    count = f"{counted(rest, 'other release' if rows else 'release')}: no {'change, ' * is_diff}error or warning."
    return [*heading, *room.fit(rows, "release", _TABLE_BYTES), *(["", count] if rest else [])]


def _versions(release: Coverage) -> str:
    return md.escape(" → ".join(dict.fromkeys(filter(None, (release.old_version, release.new_version)))))


def _causes(findings: list[Finding]) -> list[Block]:
    groups = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: -RANK[finding.severity]):
        groups[_cause(finding)].append(finding)
    return [_group(same) for same in groups.values()]


def _cause(finding: Finding) -> tuple[str, ...]:
    """What is left of a finding without the names of its object and release."""
    words = "\n".join([finding.message, help_lines(finding)[0], *finding.notes])
    names = [finding.release.rpartition("/")[2]]
    if finding.object:
        names = [f"{finding.object.kind}/{finding.object.name}", finding.object.name, *names]
        names.append(finding.object.namespace or "")
    for name in filter(None, names):
        words = words.replace(name, "\0")
    return finding.rule, finding.severity, trigger_options(finding), *finding.settings, words


def _group(same: list[Finding]) -> Block:
    first, *others = same
    commands = [line for own in dict.fromkeys(tuple(help_lines(finding)[1:]) for finding in same) for line in own]
    if len(commands) <= _MOST_COMMANDS:
        first = first._replace(help="\n".join([help_lines(first)[0], *commands]))
    lines = list(md.item(first))
    rest = [f"- and {len(others) - _OTHERS_SHOWN} more"] if others[_OTHERS_SHOWN:] else []
    listed = ["", *(_other(other, first) for other in others[:_OTHERS_SHOWN]), *rest] if others else []
    folded = md.folded(f"The same holds for {len(others)} more", listed, is_open=len(others) <= _OPEN_OTHERS)
    return lines + [f"  {line}".rstrip() for line in folded]


def _other(finding: Finding, first: Finding) -> str:
    name = f"{md.code(f'{finding.object.kind}/{finding.object.name}')} " if finding.object else ""
    release = f" ({md.escape(finding.release)})" if finding.release != first.release else ""
    return f"- {name}in {md.code(where(finding.place))}{release}"
