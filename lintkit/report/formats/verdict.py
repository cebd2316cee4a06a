"""The verdict line, and what it does not cover. It says "would go through" only of what was judged."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from lintkit.catalog import rule_ids
from lintkit.checks.kind_not_served import UNKNOWN_KIND
from lintkit.kube.refusals import RULE_NOT_EVALUATED
from lintkit.report.finding import Finding, Reach, Report
from lintkit.report.formats.common import counted, first_few, printable
from lintkit.sources.content import NOT_CHECKED

_LEAVES_A_GAP = {NOT_CHECKED.id, UNKNOWN_KIND.id, RULE_NOT_EVALUATED.id}
_NAMES_SHOWN = 20
_ENDINGS = {
    "finished": "",
    "out of budget": "The budget ran out; a higher --budget tries the rest.",
    "interrupted": "The search was interrupted.",
}


def verdict(report: Report) -> str:
    skipped = f"{counted(report.skipped, 'file')} skipped" if report.skipped else ""
    if not (report.objects or report.findings or report.suppressed or report.releases):
        return f"Nothing to check ({skipped})." if skipped else "Nothing to check."
    counts = [counted(report.count_of(severity), severity) for severity in ("error", "warning", "note")]
    if report.suppressed:
        counts.append(f"{report.suppressed} suppressed")
    if skipped:
        counts.append(skipped)
    if report.switched_off:
        counts.append(f"{counted(len(report.switched_off), 'rule')} switched off")
    judged = sum(release.judged for release in report.releases)
    coverage = f"{judged} of {len(report.releases)} judged. " if report.releases else ""
    assumed = f"Kubernetes {', '.join(report.kube_versions)}"
    if report.deployers:
        *others, last = report.deployers
        assumed += f" with {', '.join(others)} and {last}" if others else f" with {last}"
    return f"{counted(report.objects, 'object')}: {', '.join(counts)}. {coverage}{_outcome(report)} on {assumed}."


def _outcome(report: Report) -> str:
    action = "The upgrade" if report.is_upgrade else "The install"
    if report.deployers == ("kubectl",):
        action = "Applying this"
    is_exploration = any(release.reach for release in report.releases)
    if report.count_of("error"):
        return "Some values would be refused" if is_exploration else f"{action} would fail"
    if report.releases and not any(release.judged for release in report.releases):
        return f"{action} could not be judged"
    if not all(release.judged for release in report.releases):
        action = "What was judged"
    if is_exploration:
        action = "The values that were tried"
    reservations = _reservations(report)
    if any(finding.severity == "warning" and finding.rule not in _LEAVES_A_GAP for finding in report.findings):
        return ", ".join([f"{action} may go through", *reservations, "but see the warnings,"])
    return ", ".join([f"{action} would go through", *reservations]) + ("," if reservations else "")


def _reservations(report: Report) -> list[str]:
    has_gap = any(finding.rule in _LEAVES_A_GAP for finding in report.findings)
    reservations = []
    if has_gap or not all(release.judged for release in report.releases):
        reservations.append("as far as it could be checked")
    hidden = {"suppressed": report.suppressed, "skipped": report.skipped, "switched off": report.switched_off}
    if ways := [way for way, amount in hidden.items() if amount]:
        reservations.append(f"apart from what is {' or '.join(ways)}")
    return reservations


def gaps(report: Report) -> Iterator[str]:
    """A sentence for each reason why something was not judged."""
    by_reason = defaultdict(list)
    for release in report.releases:
        if not release.judged:
            by_reason[release.reason].append(release.name)
    for reason, names in by_reason.items():
        yield printable(f"Not judged: {first_few(names, _NAMES_SHOWN)}: {reason.rstrip('.')}.")
    yield from (printable(_explored(each.name, each.reach)) for each in report.releases if each.reach)
    if report.skipped_files:
        yield printable(f"Skipped: {first_few(report.skipped_files, _NAMES_SHOWN)}.")
    if report.switched_off:
        yield _switched_off(report.switched_off)


def _explored(name: str, reach: Reach) -> str:
    share = f" ({100 * reach.reached // reach.branches}%)" if reach.branches else ""
    sentences = [
        f"Explored {name}: reached {reach.reached} of {reach.branches} branches{share}.",
        _ENDINGS[reach.ending],
    ]
    if reach.never_rendered:
        sentences.append(f"Never rendered: {first_few(reach.never_rendered, _NAMES_SHOWN)}.")
    return " ".join(filter(None, sentences))


def _switched_off(off: Sequence[str]) -> str:
    on = [rule for rule in rule_ids() if rule not in off]
    if len(on) < len(off):
        return f"Switched off: all rules but {first_few(on, _NAMES_SHOWN)}."
    return f"Switched off: {first_few(off, _NAMES_SHOWN)}."


def without_listed_gaps(report: Report) -> list[Finding]:
    """Many notes about releases that were not judged say no more than the lines of `gaps`."""
    reasons = {release.reason for release in report.releases if not release.judged}

    def is_listed(finding: Finding) -> bool:
        reason = f"{finding.message.partition(' was not checked: ')[2]}. {finding.help}"
        return finding.rule == NOT_CHECKED.id and finding.severity == "note" and reason in reasons

    others = [finding for finding in report.findings if not is_listed(finding)]
    return others if len(report.findings) - len(others) > 1 else list(report.findings)


def without_unknown_kinds(findings: Sequence[Finding]) -> tuple[list[Finding], list[str]]:
    """The other findings, and the one line that stands for the notes about kinds whose CRD is not in sight."""
    unknown = [finding.object for finding in findings if _is_unknown_kind(finding) and finding.object]
    if len(unknown) < 2:
        return list(findings), []
    kinds = sorted({f"{about.kind} ({about.api_version.partition('/')[0]})" for about in unknown})
    line = f"No CRD is in sight for {counted(len(unknown), 'object')}: {first_few(kinds, _NAMES_SHOWN)}."
    others = [finding for finding in findings if not _is_unknown_kind(finding)]
    return others, [printable(f"{line} Pass the CRDs with `--crds PATH` to have them checked ({UNKNOWN_KIND}).")]


def _is_unknown_kind(finding: Finding) -> bool:
    return finding.rule == UNKNOWN_KIND.id and finding.severity == "note"
