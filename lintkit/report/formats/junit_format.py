"""JUnit XML: a failed test for each error and warning, a skipped one for each note."""

from xml.etree import ElementTree

from lintkit.report.finding import Finding, Report
from lintkit.report.formats.common import full_text, printable, where
from lintkit.report.formats.verdict import gaps, verdict


def render(report: Report) -> str:
    notes = report.count_of("note")
    counts = {"tests": len(report.findings) or 1, "failures": len(report.findings) - notes, "errors": 0}
    attributes = {"name": "lintkit", **{name: str(count) for name, count in counts.items()}}
    suites = ElementTree.Element("testsuites", attributes)
    suite = ElementTree.SubElement(suites, "testsuite", attributes, skipped=str(notes))
    suite.extend(map(_case, report.findings))
    if not report.findings:
        ElementTree.SubElement(suite, "testcase", classname="lintkit", name="no findings")
    ElementTree.SubElement(suite, "system-out").text = "\n".join([*gaps(report), verdict(report)])
    ElementTree.indent(suites)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(suites, encoding="unicode")}\n'


def _case(finding: Finding) -> ElementTree.Element:
    about = (
        f"{finding.object.kind}/{finding.object.name} {finding.field or ''}" if finding.object else where(finding.place)
    )
    file = printable(finding.file)
    case = ElementTree.Element(
        "testcase", classname=file, name=printable(f"{finding.rule}: {about}".strip()), file=file
    )
    if finding.severity == "note":
        ElementTree.SubElement(case, "skipped", message=printable(finding.message))
    else:
        failure = ElementTree.SubElement(case, "failure", type=finding.severity, message=printable(finding.message))
        failure.text = f"{printable(where(finding.place))}\n{full_text(finding)}"
    return case
