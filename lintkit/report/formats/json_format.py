"""For programs. Keys are only ever added."""

import json

from lintkit.manifest.places import Place
from lintkit.manifest.values import JsonObject
from lintkit.report.finding import Finding, Report


def render(report: Report) -> str:
    summary = {
        "objects": report.objects,
        "errors": report.count_of("error"),
        "warnings": report.count_of("warning"),
        "notes": report.count_of("note"),
        "suppressed": report.suppressed,
        "skipped": report.skipped,
    }
    assumed = {"kube_versions": report.kube_versions, "deployers": report.deployers}
    findings = [_finding(finding) for finding in report.findings]
    return json.dumps({"version": 1, "findings": findings, "summary": summary, "assumed": assumed}, indent=2) + "\n"


def _finding(finding: Finding) -> JsonObject:
    about = finding.object
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        "object": about and dict(zip(("apiVersion", "kind", "namespace", "name"), about, strict=True)),
        "field": finding.field,
        **_place(finding.place),
        "related": [{"label": place.label, **_place(place)} for place in finding.related],
        "notes": finding.notes,
        "settings": finding.settings,
    }


def _place(place: Place) -> JsonObject:
    return {"file": place.file, "line": place.line, "column": place.column, "rendered_line": place.rendered_line}
