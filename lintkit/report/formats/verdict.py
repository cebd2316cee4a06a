"""The verdict line, and what it does not cover."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from lintkit.catalog import rule_ids
from lintkit.checks.custom_kinds import UNKNOWN_KIND
from lintkit.kube.refusals import RULE_NOT_EVALUATED
from lintkit.report.finding import Finding, Reach, Report
from lintkit.report.formats.common import counted, first_few, in_words, printable
from lintkit.rule import RANK
from lintkit.sources.content import NOT_CHECKED

_LEAVES_A_GAP = {NOT_CHECKED.id, UNKNOWN_KIND.id, RULE_NOT_EVALUATED.id}
_NAMES_SHOWN, _ROOM_FOR_NAMES, _REASONS_SHOWN = 10, 200, 3
_CONFIG_LINES = re.compile(r"(\. (?:(?!\. )[^\n])*:)?\n.*", re.S)  # and the sentence that leads to them
_ENDINGS = {
    "finished": "",
    "out of budget": "The budget ran out; a higher --budget tries the rest.",
    "interrupted": "The search was interrupted.",
}


def verdict(report: Report) -> str:
    """Such as "Checked 8 of 14 releases (96 objects): 2 warnings.", and what that means for the deployment."""
    return " ".join(filter(None, (tally(report), outcome(report))))


def headline(report: Report) -> str:
    """The verdict in a word or two."""
    if loud := severities([finding for finding in report.findings if finding.severity != "note"]):
        return loud
    if _is_empty(report):
        return "nothing to check"
    return "no problems" if all(release.judged for release in report.releases) else "not all was checked"


def tally(report: Report) -> str:
    left_out = [
        f"{report.suppressed} suppressed" if report.suppressed else "",
        f"{counted(report.skipped, 'file')} skipped" if report.skipped else "",
        f"{counted(len(report.switched_off), 'rule')} switched off" if report.switched_off else "",
    ]
    if _is_empty(report):
        return f"Nothing to check ({left_out[1]})." if report.skipped else "Nothing to check."
    checked, releases = counted(report.objects, "object"), counted(len(report.releases), "release")
    if report.releases:
        judged = sum(release.judged for release in report.releases)
        checked = f"{'' if judged == len(report.releases) else f'{judged} of '}{releases} ({checked})"
    return f"Checked {checked}: {', '.join(filter(None, [severities(report.findings) or 'no findings', *left_out]))}."


def severities(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(counted(counts[each], each) for each in sorted(counts, key=lambda each: -RANK[each]))


def outcome(report: Report) -> str:
    """It promises success only if nothing was left unchecked or hidden."""
    if _is_empty(report):
        return ""
    server = f"Kubernetes {', '.join(report.kube_versions)}"
    assumed = " with ".join(filter(None, (server, deployers_in_words(report.deployers))))
    action = "The upgrade" if report.is_upgrade else "The install"
    if report.deployers == ("kubectl",):
        action = "Applying this"
    is_exploration = any(release.reach for release in report.releases)
    if report.count_of("error"):
        return f"{'Some values' if is_exploration else action} would fail on {assumed}."
    if not is_complete(report) or report.count_of("warning"):
        return f"This assumes {assumed}."
    return f"{'The values that were tried' if is_exploration else action} would go through on {assumed}."


def no_changes(report: Report) -> str:
    """For a diff that has checked something, and found that no object changes."""
    judged = [release.judged for release in report.releases]
    if report.changes != () or not any(judged):
        return ""
    return "No object changes." if all(judged) else "No object changes in the releases that were checked."


def deployers_in_words(names: Sequence[str]) -> str:
    """Flux, Flux with Helm 3 and Flux with Helm 4 are named as one."""
    helms: dict[str, list[str]] = defaultdict(list)
    for tool, _, helm in (name.partition(" with ") for name in names):
        helms[tool] += [helm] if helm else []
    return in_words([f"{tool} ({in_words(own)})" if own else tool for tool, own in helms.items()])


def is_complete(report: Report) -> bool:
    has_gap = any(finding.rule in _LEAVES_A_GAP for finding in report.findings)
    is_hidden = report.suppressed or report.skipped or report.switched_off
    return all(release.judged for release in report.releases) and not has_gap and not is_hidden


def _is_empty(report: Report) -> bool:
    return not (report.objects or report.findings or report.suppressed or report.releases)


def unchecked(report: Report, shown: Sequence[Finding] = ()) -> Iterator[str]:
    """A sentence for each reason why releases were not checked, unless one of the `shown` findings gives it.

    Many reasons with one remedy are one.
    """
    explained = {finding.release for finding in shown if finding.rule == NOT_CHECKED.id}
    by_remedy: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for release in report.releases:
        if not release.judged and release.name not in explained:
            reason = _CONFIG_LINES.sub("", release.reason)
            by_remedy[reason.rpartition(". ")[2]][reason].append(release.name)
    for remedy, by_reason in by_remedy.items():
        if len(by_reason) > _REASONS_SHOWN and "--" in remedy:
            names = [name for same in by_reason.values() for name in same]
            yield printable(f"Not checked: {_some_of(names)}. {remedy.rstrip('.')}.")
            continue
        for reason, names in by_reason.items():
            yield printable(f"Not checked: {_some_of(names)}: {reason.rstrip('.')}.")


def gaps(report: Report, shown: Sequence[Finding] = ()) -> Iterator[str]:
    """All that the verdict does not cover."""
    yield from unchecked(report, shown)
    yield from (printable(_explored(each.name, each.reach)) for each in report.releases if each.reach)
    if report.skipped_files:
        yield printable(f"Skipped: {_some_of(report.skipped_files)}.")
    if report.switched_off:
        yield _switched_off(report.switched_off)


def _some_of(names: Sequence[str]) -> str:
    """As many as fit on about two lines. JSON has them all."""
    fitting = sum(length <= _ROOM_FOR_NAMES for length in accumulate(map(len, names[:_NAMES_SHOWN])))
    return first_few(names, max(fitting, 1))


def _explored(name: str, reach: Reach) -> str:
    share = f" ({100 * reach.reached // reach.branches}%)" if reach.branches else ""
    sentences = [
        f"Explored {name}: reached {reach.reached} of {reach.branches} branches{share}.",
        _ENDINGS[reach.ending],
    ]
    if reach.never_rendered:
        sentences.append(f"Never rendered: {_some_of(reach.never_rendered)}.")
    return " ".join(filter(None, sentences))


def _switched_off(off: Sequence[str]) -> str:
    on = [rule for rule in rule_ids() if rule not in off]
    if len(on) < len(off):
        return f"Switched off: all rules but {_some_of(on)}."
    return f"Switched off: {_some_of(off)}."


def without_listed_gaps(report: Report) -> list[Finding]:
    """Many notes about releases that were not judged say no more than the lines of `gaps`."""
    reasons = {release.reason for release in report.releases if not release.judged and "\n" not in release.reason}

    def is_listed(finding: Finding) -> bool:
        reason = f"{finding.message.partition(' was not checked: ')[2]}. {finding.help}"
        return finding.rule == NOT_CHECKED.id and finding.severity == "note" and reason in reasons

    others = [finding for finding in report.findings if not is_listed(finding)]
    return others if len(report.findings) - len(others) > 1 else list(report.findings)


def without_unknown_kinds(findings: Sequence[Finding]) -> tuple[list[Finding], list[str]]:
    """The other findings, and the one line that stands for the notes about kinds whose CRD the input lacks."""
    unknown = [finding.object for finding in findings if _is_unknown_kind(finding) and finding.object]
    if len(unknown) < 2:
        return list(findings), []
    kinds = sorted({f"{about.kind} ({about.api_version.partition('/')[0]})" for about in unknown})
    line = f"The input has no CRD for {counted(len(unknown), 'object')}: {_some_of(kinds)}."
    others = [finding for finding in findings if not _is_unknown_kind(finding)]
    return others, [printable(f"{line} Pass the CRDs with `--crds PATH` to have them checked ({UNKNOWN_KIND}).")]


def _is_unknown_kind(finding: Finding) -> bool:
    return finding.rule == UNKNOWN_KIND.id and finding.severity == "note"
