"""GitHub Actions workflow commands, which become annotations on the pull request."""

from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import full_text, printable, repository_place, verdict

_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = {**_DATA, **str.maketrans({":": "%3A", ",": "%2C"})}


def render(report: Report) -> str:
    return "".join(f"{line}\n" for line in (*map(_command, report.findings), verdict(report)))


def _command(finding: Finding) -> str:
    place = repository_place(finding.place)
    properties = {"file": printable(place.file), "line": place.line, "col": place.column, "title": finding.rule}
    written = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items() if value)
    return f"::{_LEVELS[finding.severity]} {written}::{full_text(finding).translate(_DATA)}"
