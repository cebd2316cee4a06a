"""A release's result as findings that are ready to print. They hold nothing of a render, so a worker can send them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.engine.pairing import ReleaseChange
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.places import Place
from lintkit.manifest.values import text_at
from lintkit.render import values
from lintkit.report import annotations, locate
from lintkit.report.finding import Coverage, Finding, ObjectChange
from lintkit.report.secrets import Mask
from lintkit.sources.content import NOT_CHECKED


class ReleaseReport(NamedTuple):
    coverage: Coverage
    setting: str
    findings: list[Finding]
    hidden: list[Finding]  # by an annotation, or by a major version bump
    objects: int = 0
    skipped: tuple[str, ...] = ()
    deployers: tuple[str, ...] = ()
    changes: Sequence[ObjectChange] = ()
    is_upgrade: bool = False


def report_on(result: ReleaseResult, with_changes: bool = False) -> ReleaseReport:
    subject, scenario, found = result.subject, result.scenario, result.found
    if scenario and subject.change and not scenario.new.partial:
        off = subject.change.node.side.settings.switched_off
        found += annotations.unused(scenario.new, found, scenario.old is not None, off)
    mask = mask_for(scenario, subject.change)
    shown: list[Finding] = []
    hidden = located(list(result.accepted), subject, mask)
    for diagnostic, finding in zip(found, located(found, subject, mask), strict=True):
        (hidden if annotations.is_ignored(diagnostic) else shown).append(finding)
    reason, removal = mask.text(result.unjudged), scenario.deployers[0].removal if scenario else ""
    coverage = Coverage(subject.name, not result.gaps, reason, *result.versions, None, subject.cluster, removal)
    if scenario is None:
        return ReleaseReport(coverage, subject.setting, shown, hidden)
    changes = _changes(result, scenario, mask) if with_changes else []
    deployers = tuple(deployer.name for deployer in scenario.deployers) if scenario.new.all or found else ()
    objects, is_upgrade = len(scenario.new.all), scenario.old is not None
    skipped = tuple(result.skipped)
    return ReleaseReport(coverage, subject.setting, shown, hidden, objects, skipped, deployers, changes, is_upgrade)


def _changes(result: ReleaseResult, scenario: Scenario, mask: Mask) -> list[ObjectChange]:
    """Nothing unless both sides could be read whole, since what is missing would seem to come or go."""
    had_past = scenario.stored or (result.gaps and result.subject.change and result.subject.change.old)
    if scenario.new.partial or (scenario.old.partial if scenario.old else had_past):
        return []
    from lintkit.report.changes import object_changes

    return object_changes(scenario.outcomes[0], mask)


def located(found: list[Diagnostic], subject: Subject, mask: Mask) -> list[Finding]:
    findings = [finding._replace(release=subject.name) for finding in locate.findings(found, mask)]
    if not findings or subject.change is None:
        return findings
    if not subject.change.node.is_local:
        anchor = _place_of(subject.change.node.declaration.pointer(), mask)
        findings = [_through(finding, anchor, subject.name) for finding in findings]
    return [_in_work_tree(finding, subject.change.nodes[0].side.tree.prefix) for finding in findings]


def mask_for(scenario: Scenario | None, change: ReleaseChange | None = None) -> Mask:
    """With `change`, it also hides what the deployer of either side has taken from a Secret or the environment."""
    declared = _declared_secrets(change)
    if scenario is None:
        return Mask([], more=declared)
    releases = filter(None, dict.fromkeys((scenario.new, scenario.old, scenario.fresh)))
    manifests = [resource.manifest for release in releases for resource in release.all]
    if scenario.renders and scenario.before.is_observed:  # a template may copy what `lookup` has found
        found = scenario.renders.current.requested.cluster
        manifests += (
            Manifest(body, Source("", ""))
            for body in found
            if body["kind"] == "Secret" and not placeholders.is_in(body.get("data"))
        )
    renders, names = scenario.renders, [scenario.target.name, scenario.target.namespace]
    for chart in renders.chart.family() if renders else ():
        names += [chart.name, *(text_at(each, key) for each in chart.dependencies for key in ("name", "alias"))]
    given = values.leaves(renders.given() if renders else ())
    return Mask(manifests, given, chain(scenario.spec.secrets, declared), names)


def _declared_secrets(change: ReleaseChange | None) -> Iterator[str]:
    for node in change.nodes if change else ():
        with suppress(*node.declaration.failures):
            yield from node.declaration.secrets()


def _place_of(declared: Pointer | Place, mask: Mask) -> Place:
    if isinstance(declared, Place):
        return declared
    return locate.findings([Diagnostic(NOT_CHECKED, "note", declared.resource, declared.path, "", "")], mask)[0].place


def _through(finding: Finding, anchor: Place, release: str) -> Finding:
    """A finding in somebody else's chart lands on the line that names the chart."""
    if finding.place[:2] == anchor[:2] or finding.file == anchor.file:
        return finding
    notes = (*finding.notes, f"deployed by {release}")
    if "://" not in finding.file:
        return finding._replace(notes=notes, related=(*finding.related, anchor._replace(label="deployed from here")))
    related = (finding.place._replace(label="in the chart"), *finding.related)
    return finding._replace(notes=notes, place=anchor, related=related)


def _in_work_tree(finding: Finding, old_prefix: str) -> Finding:
    """What is about the version in git is reported on the file's own path, where a reviewer will look."""
    if not old_prefix or not finding.file.startswith(old_prefix):
        return finding
    was = finding.place._replace(label="in the old version")
    return finding._replace(place=Place(finding.file.removeprefix(old_prefix)), related=(was, *finding.related))
