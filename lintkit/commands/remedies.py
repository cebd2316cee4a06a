"""Releases that one flag or some lines of config would get judged. They fail the run, with one warning for all."""

import re

from lintkit.diagnostic import listing
from lintkit.report.finding import Finding
from lintkit.sources.content import NOT_CHECKED

_HELPS_SHOWN = 3
_CONFIG_LINES = re.compile(r"^  (?:clusters|plugins):", re.M)


def one_warning_each(findings: list[Finding]) -> list[Finding]:
    """The report's list of releases still says why each of them was not judged."""
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(_remedy(finding), []).append(finding)
    others = groups.pop("", [])
    notes = [finding for finding in others if finding.severity == "note"]
    return [*notes, *map(_for_all, groups.values()), *(finding for finding in others if finding.severity != "note")]


def _remedy(finding: Finding) -> str:
    """What nothing deploys is no release, and so stays a note."""
    if finding.rule != NOT_CHECKED.id or not finding.release:
        return ""
    if "--pull" in finding.help:
        return "download"
    is_declared = finding.severity != "note" or "deployer:" not in finding.help
    return "config" if is_declared and _CONFIG_LINES.search(finding.help) else ""


def _for_all(group: list[Finding]) -> Finding:
    first = next((finding for finding in group if finding.severity != "note"), group[0])
    others = {finding.release for finding in group} - {first.release}
    notes = [f"not checked either: {listing(others)}"] if others else []
    helps = list(dict.fromkeys(finding.help for finding in (first, *group)))
    help = first.help if _remedy(first) == "download" else "\n".join(helps[:_HELPS_SHOWN])
    return first._replace(severity="warning", help=help, notes=(*first.notes, *notes))
