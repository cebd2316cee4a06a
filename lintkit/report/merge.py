"""The findings of all jobs as one list, in an order that does not depend on how the work was split."""

from collections import defaultdict
from collections.abc import Sequence

from lintkit.checks.stale_ignore import STALE_IGNORE
from lintkit.report.annotations import PREFIX
from lintkit.report.finding import Finding, ObjectChange, ObjectId
from lintkit.rule import RANK


def merge(jobs: list[tuple[str, list[Finding], list[Finding]]]) -> tuple[list[Finding], int]:
    """From each job's setting, findings and hidden findings: those to show, and how many were hidden."""
    hidden = {_identity(finding) for _, _, found in jobs for finding in found}
    # An annotation that is needed under one setting is not stale under another.
    needed = {(f.object, f"metadata.annotations[{PREFIX}{f.rule}]") for _, _, found in jobs for f in found}
    merged: dict[object, Finding] = {}
    for setting, findings, _ in jobs:
        for finding in findings:
            if finding.rule == STALE_IGNORE.id and (finding.object, finding.field) in needed:
                continue
            first = merged.setdefault(_identity(finding), finding)
            if setting and setting not in first.settings:
                merged[_identity(finding)] = first._replace(settings=(*first.settings, setting))
    return sorted(merged.values(), key=_order), len(hidden)


def merge_changes(jobs: list[tuple[str, str, Sequence[ObjectChange]]]) -> tuple[ObjectChange, ...]:
    """From each job's release, setting and changes. A change that is the same under several settings is one."""
    same: dict[tuple[str, ObjectId], list[tuple[ObjectChange, list[str]]]] = defaultdict(list)
    for release, setting, changes in jobs:
        for change in changes:
            known = same[release, change.object]
            if all(change != other for other, _ in known):
                known.append((change, []))
            next(settings for other, settings in known if other == change).extend(filter(None, [setting]))
    return tuple(
        change._replace(release=release, settings=tuple(settings))
        for (release, _), known in same.items()
        for change, settings in known
    )


def _identity(finding: Finding) -> object:
    place = finding.file, finding.line, finding.release
    return finding.rule, finding.severity, finding.object, finding.field, finding.message, place


def _order(finding: Finding) -> tuple[object, ...]:
    """The worst come last, next to the verdict."""
    place = finding.place
    about = tuple(part or "" for part in finding.object or ())
    return (
        RANK[finding.severity],
        place.file,
        place.line or 0,
        about,
        place.rendered_line or 0,
        finding.rule,
        finding.message,
    )
