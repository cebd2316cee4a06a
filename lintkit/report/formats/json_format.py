"""For programs. Keys are only ever added."""

import json

from lintkit.manifest.places import Place
from lintkit.manifest.values import JsonObject
from lintkit.report.finding import Coverage, Finding, Report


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
    body = {
        "version": 1,
        "findings": [_finding(finding) for finding in report.findings],
        "summary": summary,
        "assumed": assumed,
        "releases": [_release(release) for release in report.releases],
        "skipped_files": report.skipped_files,
        "switched_off": report.switched_off,
    }
    return json.dumps(body, indent=2) + "\n"


def _release(release: Coverage) -> JsonObject:
    entry: JsonObject = {"name": release.name, "judged": release.judged}
    if not release.judged:
        entry["reason"] = release.reason
    if release.reach:
        entry["explored"] = release.reach._asdict()
    versions = {"old_version": release.old_version, "new_version": release.new_version}
    return entry | {key: version for key, version in versions.items() if version}


def _finding(finding: Finding) -> JsonObject:
    about = finding.object
    optional = {"trigger": finding.trigger, "policy": finding.policy or None, "release": finding.release or None}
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
        "values": finding.values,
        **{key: value for key, value in optional.items() if value is not None},
    }


def _place(place: Place) -> JsonObject:
    return {"file": place.file, "line": place.line, "column": place.column, "rendered_line": place.rendered_line}
