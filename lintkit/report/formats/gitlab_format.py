"""GitLab's code quality report."""

import json

from lintkit.manifest.values import JsonObject
from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import fingerprints, full_text, printable
from lintkit.report.formats.paths import repository_place

_SEVERITIES = {"error": "critical", "warning": "major", "note": "info"}


def render(report: Report) -> str:
    return json.dumps(list(map(_issue, report.findings, fingerprints(report.findings))), indent=2) + "\n"


def _issue(finding: Finding, fingerprint: str) -> JsonObject:
    place = repository_place(finding.place)
    return {
        "check_name": finding.rule,
        "description": printable(" ".join(full_text(finding).replace("\n", ". ", 1).split())),
        "severity": _SEVERITIES[finding.severity],
        "fingerprint": fingerprint,
        "location": {"path": place.file, "lines": {"begin": place.line or 1}},
    }
