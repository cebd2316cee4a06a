"""Wording and escaping that the formats share."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lintkit.manifest.places import Place
from lintkit.report.finding import Finding, Report
from lintkit.report.trigger import as_options

_ARCHIVE = re.compile(r"(.+?\.(?:tgz|tar\.gz))/", re.I)


def printable(text: str) -> str:
    """On one line, with nothing that a terminal would obey: no control character, and no change of direction."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def help_lines(finding: Finding) -> list[str]:
    """Help has a line of its own for each command."""
    return [printable(line) for line in finding.help.split("\n")]


def details(finding: Finding) -> Iterator[str]:
    """The notes, and the policy, values and settings behind the finding."""
    yield from map(printable, finding.notes)
    if finding.policy and finding.policy not in finding.message:
        yield printable(f"policy: {finding.policy}")
    if finding.values:
        yield printable(f"values behind it: {', '.join(f'`{path}`' for path in finding.values)}")
    if finding.settings:
        yield printable(f"raised with: {'; '.join(finding.settings)}")


def trigger_options(finding: Finding) -> str:
    """What to add to the command line to raise the finding; empty if nothing is needed."""
    return printable(as_options(finding.trigger or {}))


def full_text(finding: Finding) -> str:
    related = (printable(f"{place.label}: {where(place)}") for place in finding.related)
    trigger = [f"to reproduce: {options}"] if (options := trigger_options(finding)) else []
    return "\n".join([printable(finding.message), *details(finding), *trigger, *related, *help_lines(finding)])


def where(place: Place) -> str:
    if place.line:
        return f"{place.file}:{place.line}" + (f":{place.column}" if place.column else "")
    return place.file + (f" (rendered, line {place.rendered_line})" if place.rendered_line else "")


def repository_place(place: Place) -> Place:
    """For a code host, which knows an archive but not its members, and wants a relative path."""
    if archive := _ARCHIVE.match(place.file):
        place = Place(archive[1], label=place.label)
    inside = Path(place.file).is_absolute() and Path(place.file).is_relative_to(Path.cwd())
    return place._replace(file=(os.path.relpath(place.file) if inside else place.file).replace(os.sep, "/"))


def fingerprints(findings: list[Finding]) -> Iterator[str]:
    """Unique within a report, and the same when lines move."""
    import hashlib

    seen: Counter[str] = Counter()
    for finding in findings:
        identity = ascii((finding.rule, finding.file, finding.object, finding.field))
        seen[identity] += 1
        yield hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def verdict(report: Report) -> str:
    if not report.objects and not report.findings:
        return "Nothing to check" + (f" ({counted(report.skipped, 'file')} skipped)." if report.skipped else ".")
    errors, warnings = report.count_of("error"), report.count_of("warning")
    counts = [counted(errors, "error"), counted(warnings, "warning"), counted(report.count_of("note"), "note")]
    counts += [f"{report.suppressed} suppressed"] if report.suppressed else []
    counts += [f"{counted(report.skipped, 'file')} skipped"] if report.skipped else []
    assumed = f"Kubernetes {', '.join(report.kube_versions)}"
    assumed += f" with {' and '.join(report.deployers)}" if report.deployers else ""
    return f"{counted(report.objects, 'object')}: {', '.join(counts)}. {_outcome(report)} on {assumed}."


def _outcome(report: Report) -> str:
    action = "The upgrade" if report.is_upgrade else "The install"
    action = "Applying this" if report.deployers == ("kubectl",) else action
    if report.count_of("error"):
        return f"{action} would fail"
    if any(finding.rule in ("not-checked", "unknown-kind", "rule-not-evaluated") for finding in report.findings):
        return f"{action} would go through, as far as it could be checked,"
    if report.count_of("warning"):
        return f"{action} may go through, but see the warnings,"
    return f"{action} would go through" + (", apart from what is suppressed," if report.suppressed else "")
