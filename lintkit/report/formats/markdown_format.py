"""Markdown for a pull request comment: the releases, then each cause once, within the size that GitHub takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from lintkit.report.finding import Coverage, Finding, ObjectChange, Report
from lintkit.report.formats import markdown as md
from lintkit.report.formats.common import counted, help_lines, trigger_options, where
from lintkit.report.formats.verdict import gaps, verdict, without_unknown_kinds
from lintkit.rule import RANK

# GitHub refuses a comment of more than 65,536 characters. The rest is for headings and for what a workflow adds.
_MOST_BYTES = 56_000
_TABLE_BYTES = 14_000
_GAPS_BYTES = 6_000
_OTHERS_SHOWN = 15
_MOST_COMMANDS = 30

Block = list[str]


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
            lines += ["", f"Left out for lack of room: {counted(left_out, noun)}. Run lintkit to see everything."]
        return lines


def render(report: Report) -> str:
    room, relevant = _Room(), _without_untouched(report)
    findings, unknown_kinds = without_unknown_kinds(relevant.findings)
    lines = ["### lintkit", *_table(report, room), "", md.escape(verdict(report))]
    lines += room.fit([["", md.prose(gap)] for gap in (*unknown_kinds, *gaps(relevant))], "gap", _GAPS_BYTES)
    lines += room.fit(_causes([finding for finding in findings if finding.severity != "note"]), "cause")
    if notes := [finding for finding in findings if finding.severity == "note"]:
        lines += md.folded(f"Notes: {len(notes)}", room.fit(_causes(notes), "note", room.left // 2))
    if report.changes:
        summary = f"What changes: {counted(len(report.changes), 'object')}"
        lines += md.folded(summary, room.fit(list(_changes(report.changes)), "object"))
    return re.sub(r"</summary>\n\n\n", "</summary>\n\n", "\n".join(lines)) + "\n"


def _without_untouched(report: Report) -> Report:
    """Errors and warnings decide the exit status, so they stay wherever they are."""
    if report.changed_files is None:
        return report
    touched = {str(path) for file in report.changed_files for path in (file, *PurePosixPath(file).parents)}
    bumped = {release.name for release in report.releases if release.old_version != release.new_version}
    findings = [f for f in report.findings if f.severity != "note" or f.file in touched or f.release in bumped]
    return report._replace(findings=findings, skipped_files=tuple(f for f in report.skipped_files if f in touched))


def _table(report: Report, room: _Room) -> list[str]:
    if not report.releases:
        return []
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for finding in report.findings:
        name = report.releases[0].name if len(report.releases) == 1 else finding.release
        counts[name][finding.severity] += 1
    worst_first = sorted(
        report.releases, key=lambda r: (not counts[r.name]["error"], r.judged, not counts[r.name]["warning"])
    )
    rows = [[_row(release, counts[release.name])] for release in worst_first]
    return ["", "| Release | Version | Verdict |", "|---|---|---|", *room.fit(rows, "release", _TABLE_BYTES)]


def _row(release: Coverage, counts: Counter[str]) -> str:
    versions = " → ".join(dict.fromkeys(filter(None, (release.old_version, release.new_version))))
    found = ", ".join(counted(counts[severity], severity) for severity in ("error", "warning") if counts[severity])
    if counts["error"]:
        outcome = f"**would fail**: {found}"
    elif not release.judged:
        outcome = "**not judged**"
    else:
        outcome = found or "no error or warning"
    return f"| {md.escape(release.name)} | {md.escape(versions)} | {outcome} |"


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
    commands = list(dict.fromkeys(command for finding in same for command in help_lines(finding)[1:]))
    if len(commands) <= _MOST_COMMANDS:
        first = first._replace(help="\n".join([help_lines(first)[0], *commands]))
    lines = list(md.item(first))
    if others:
        lines += ["", f"  The same holds for {len(others)} more:", "", *map(_other, others[:_OTHERS_SHOWN])]
    if len(others) > _OTHERS_SHOWN:
        lines.append(f"  - and {len(others) - _OTHERS_SHOWN} more")
    return lines


def _other(finding: Finding) -> str:
    name = f"{md.code(f'{finding.object.kind}/{finding.object.name}')} " if finding.object else ""
    release = f" ({md.escape(finding.release)})" if finding.release else ""
    return f"  - {name}in {md.code(where(finding.place))}{release}"


def _changes(changes: Sequence[ObjectChange]) -> Iterator[Block]:
    previous = ""
    for change in changes:
        heading = ["", f"**{md.escape(change.release)}**", ""] if change.release != previous else []
        yield [*heading, *md.changed_object(change)]
        previous = change.release
