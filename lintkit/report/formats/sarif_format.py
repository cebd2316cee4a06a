"""SARIF 2.1.0, for code scanning."""

import json
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from lintkit.catalog import page
from lintkit.checks import registry
from lintkit.manifest.places import Place
from lintkit.manifest.values import JsonObject
from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import fingerprints, full_text, printable
from lintkit.report.formats.paths import repository_place
from lintkit.report.formats.verdict import gaps, verdict

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# In a SARIF message, brackets make a link and braces a placeholder.
_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "\\": "\\\\", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    rules = sorted({finding.rule for finding in report.findings})
    marked = zip(report.findings, fingerprints(report.findings), strict=True)
    results = [_result(finding, rules.index(finding.rule), mark) for finding, mark in marked]
    notifications = [{"level": "warning", "message": {"text": gap.translate(_ESCAPES)}} for gap in gaps(report)]
    run = {
        "tool": {"driver": {"name": "lintkit", "version": version("lintkit"), "rules": [_rule(r) for r in rules]}},
        "columnKind": "unicodeCodePoints",
        "results": results,
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "properties": {"verdict": verdict(report)},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: str) -> JsonObject:
    text = page(rule)
    return {
        "id": rule,
        "name": rule,
        "shortDescription": {"text": text.summary},
        "fullDescription": {"text": f"{text.summary} `lintkit explain {rule}` has an example and the remedy."},
        "help": {"text": f"Run `lintkit explain {rule}`.", "markdown": text.text},
        "defaultConfiguration": {"level": registry.rules()[rule].level},
    }


def _result(finding: Finding, rule_index: int, fingerprint: str) -> JsonObject:
    related = [
        {"id": number, "message": {"text": printable(place.label).translate(_ESCAPES)}, **_location(place)}
        for number, place in enumerate(finding.related, 1)
    ]
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": full_text(finding._replace(related=())).translate(_ESCAPES)},
        "locations": [_location(finding.place)],
        "relatedLocations": related,
        "partialFingerprints": {"lintkit/v1": fingerprint, "primaryLocationLineHash": f"{fingerprint[:16]}:1"},
    }


def _location(place: Place) -> JsonObject:
    place = repository_place(place)
    path = Path(place.file)
    uri = path.as_uri() if path.is_absolute() else quote(place.file or ".", errors="replace")
    # GitHub shows no result that lacks a line.
    region = {"startLine": place.line or 1}
    if place.line and place.column:
        region["startColumn"] = place.column
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
