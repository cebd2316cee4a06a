"""For programs. Keys are only ever added."""

import json

from lintkit.manifest.places import Place
from lintkit.manifest.values import JsonObject
from lintkit.report.finding import Coverage, Finding, ListItem, ObjectChange, ObjectId, Report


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
    if report.changes is not None:
        body["changes"] = [_change(change) for change in report.changes]
    return json.dumps(body, indent=2, default=str) + "\n"


def _change(change: ObjectChange) -> JsonObject:
    fields = [
        {"path": [step.key if isinstance(step, ListItem) else step for step in path], "old": old, "new": new}
        for path, old, new, *_ in (change.fields if change.action != "create" else ())
    ]
    return {
        "release": change.release,
        "object": _object(change.object),
        "action": change.action,
        "restarts": change.restarts,
        "fields": fields,
        "settings": change.settings,
    }


def _object(about: ObjectId) -> JsonObject:
    return dict(zip(("apiVersion", "kind", "namespace", "name"), about, strict=True))


def _release(release: Coverage) -> JsonObject:
    entry: JsonObject = {"name": release.name, "judged": release.judged}
    if not release.judged:
        entry["reason"] = release.reason
    if release.reach:
        entry["explored"] = release.reach._asdict()
    optional = {"cluster": release.cluster, "old_version": release.old_version, "new_version": release.new_version}
    return entry | {key: text for key, text in optional.items() if text}


def _finding(finding: Finding) -> JsonObject:
    about = finding.object
    optional = {"trigger": finding.trigger, "policy": finding.policy or None, "release": finding.release or None}
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "message": finding.message,
        "help": finding.help,
        "object": about and _object(about),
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
