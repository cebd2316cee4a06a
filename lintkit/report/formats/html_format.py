"""One page that needs no network, for changes that are too large for a comment."""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile, zip_longest
from pathlib import Path
from typing import NamedTuple

import jinja2

from lintkit.report.finding import Coverage, ObjectChange, Report
from lintkit.report.formats import common, verdict
from lintkit.report.formats.edits import FieldEdit, edits, hunk_groups
from lintkit.report.formats.review import Review, by_importance, total
from lintkit.rule import RANK

_PAGE = Path(__file__).with_name("page")
_CONTEXT = 3
_WORDS = re.compile(r"[^\W_]+|.", re.S)
_MOST_OPEN = 150  # with more objects than this, each starts folded

Cell = tuple[str, str, str] | None  # a line, split around the part that differs


class _ObjectDiff(NamedTuple):
    change: ObjectChange
    edits: list[FieldEdit]

    @property
    def action(self) -> str:
        return "hook" if self.change.is_hook and self.change.action == "replace" else self.change.action

    @property
    def is_routine(self) -> bool:
        return self.action in ("update", "hook") and not self.change.restarts and all(e.routine for e in self.edits)


class _ReleaseSection(NamedTuple):
    number: int
    coverage: Coverage
    total: str
    objects: list[_ObjectDiff]


def render(report: Report) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (_PAGE / "script.js").read_text(encoding="utf-8")
    findings, unknown_kinds = verdict.without_unknown_kinds(verdict.without_listed_gaps(report))
    clusters = _clusters(report)
    loud = (release.objects for releases in clusters.values() for release in releases)
    return environment.get_template("page.html").render(
        report=report,
        review=Review(report.changes or (), report.releases),
        findings=sorted(findings, key=lambda finding: (-RANK[finding.severity], finding.rule)),
        gaps=[*unknown_kinds, *verdict.gaps(report, findings)],
        clusters=clusters,
        is_open=sum(not each.is_routine for objects in loud for each in objects) <= _MOST_OPEN,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        side_by_side=_side_by_side,
        common=common,
        verdict=verdict,
    )


def _printable(value: object) -> object:
    """What the template's macros return is markup, of a subclass."""
    return common.printable(value.expandtabs(4)) if type(value) is str else value


def _clusters(report: Report) -> dict[str, list[_ReleaseSection]]:
    """The releases that change, by cluster."""
    changes: dict[str, list[ObjectChange]] = defaultdict(list)
    for change in by_importance(report.changes or ()):
        changes[change.release].append(change)
    clusters = defaultdict(list)
    for number, coverage in enumerate(report.releases):
        if own := changes[coverage.name]:
            own.sort(key=lambda change: change.action != "delete")
            objects = [_ObjectDiff(change, edits(change)) for change in own]
            clusters[coverage.cluster].append(_ReleaseSection(number, coverage, total(own), objects))
    return clusters


def _side_by_side(edit: FieldEdit) -> Iterator[tuple[str, Cell, Cell]]:
    """Rows of a kind ("changed", "same" or "skip") with the old and the new line."""
    if not edit.has_lines:
        yield "changed", *_cells(edit.old or None, edit.new or None)
        return
    for number, group in enumerate(hunk_groups(edit, _CONTEXT)):
        yield from [("skip", None, None)] if number else []
        for is_same, old, new in group:
            yield from (("same" if is_same else "changed", *_cells(*pair)) for pair in zip_longest(old, new))


def _cells(old: str | None, new: str | None) -> tuple[Cell, Cell]:
    start = end = 0
    if old and new and old != new:
        before, after = _WORDS.findall(old), _WORDS.findall(new)
        start = len("".join(_same_start(before, after)))
        before, after = _WORDS.findall(old[start:]), _WORDS.findall(new[start:])
        end = len("".join(_same_start(before[::-1], after[::-1])))

    def split(line: str) -> Cell:
        return (line[:start], line[start : len(line) - end], line[len(line) - end :]) if start + end else (line, "", "")

    return None if old is None else split(old), None if new is None else split(new)


def _same_start(old: list[str], new: list[str]) -> Iterator[str]:
    return (word for word, _ in takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False)))
