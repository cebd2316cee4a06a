"""The findings of all jobs as one list, in an order that does not depend on how the work was split."""

from lintkit.checks.stale_ignore import STALE_IGNORE
from lintkit.manifest.places import Place
from lintkit.report.annotations import PREFIX
from lintkit.report.finding import Finding
from lintkit.rule import RANK


def merge(jobs: list[tuple[str, list[Finding], list[Finding]]], old_prefix: str) -> tuple[list[Finding], int]:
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
    return sorted((_in_work_tree(finding, old_prefix) for finding in merged.values()), key=_order), len(hidden)


def _identity(finding: Finding) -> object:
    place = finding.file, finding.line
    return finding.rule, finding.severity, finding.object, finding.field, finding.message, place


def _in_work_tree(finding: Finding, old_prefix: str) -> Finding:
    """What is about the version in git is reported on the file's own path, where a reviewer will look."""
    if not old_prefix or not finding.file.startswith(old_prefix):
        return finding
    was = finding.place._replace(label="in the old version")
    return finding._replace(place=Place(finding.file.removeprefix(old_prefix)), related=(was, *finding.related))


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
