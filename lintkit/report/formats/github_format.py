"""GitHub Actions workflow commands, which become annotations on the pull request."""

from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import full_text, printable
from lintkit.report.formats.paths import repository_place
from lintkit.report.formats.verdict import gaps, verdict

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = {**_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}


def render(report: Report) -> str:
    notices = [f"::notice title=lintkit::{gap.translate(_DATA)}" for gap in gaps(report)]
    return "".join(f"{line}\n" for line in (*map(_command, report.findings), *notices, verdict(report)))


def _command(finding: Finding) -> str:
    place = repository_place(finding.place)
    properties = {"file": printable(place.file), "line": place.line, "col": place.column, "title": finding.rule}
    written = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items() if value)
    return f"::{_LEVELS[finding.severity]} {written}::{full_text(finding).translate(_DATA)}"
