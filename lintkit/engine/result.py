"""What a job sends back for each case: findings that are ready to print."""

from typing import NamedTuple

from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.engine.cases import Case
from lintkit.engine.loading import Loader
from lintkit.engine.settings import RunConfig
from lintkit.engine.unit_job import UnitJob
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.places import Place
from lintkit.render import values
from lintkit.render.renderer import Renderer
from lintkit.report import annotations, locate
from lintkit.report.finding import Coverage, Finding, ObjectChange
from lintkit.report.secrets import Mask
from lintkit.sources.content import NOT_CHECKED


class Result(NamedTuple):
    coverage: Coverage
    variant: str
    findings: list[Finding]
    hidden: list[Finding]  # by an annotation, or by a major version bump
    objects: int = 0
    skipped: tuple[str, ...] = ()
    deployers: tuple[str, ...] = ()
    changes: tuple[ObjectChange, ...] = ()
    is_upgrade: bool = False


def work(job: UnitJob, run_config: RunConfig) -> list[Result]:
    """One job, from its files to its findings. This is what runs in a worker process."""
    with Renderer() as renderer:
        return [result_of(case, run_config) for case in job.cases(Loader(run_config, renderer))]


def result_of(case: Case, run_config: RunConfig) -> Result:
    scenario, found = case.scenario, case.found
    if scenario and not scenario.new.partial:
        stale = annotations.unused(scenario.new, found, scenario.old is not None, run_config.switched_off)
        found = [*found, *stale]
    mask = mask_for(scenario)
    shown: list[Finding] = []
    hidden = located(list(case.accepted), case, mask)
    for diagnostic, finding in zip(found, located(found, case, mask), strict=True):
        (hidden if annotations.is_ignored(diagnostic) else shown).append(finding)
    coverage = Coverage(case.name, not case.unjudged, case.unjudged and mask.text(case.unjudged), *case.versions)
    result = Result(coverage, case.variant, shown, hidden, skipped=case.skipped)
    if scenario is None:
        return result
    if run_config.with_changes and scenario.old and not case.unjudged:
        from lintkit.plan.changes import object_changes

        changes = object_changes(scenario.outcomes, [], mask)
        result = result._replace(changes=tuple(change._replace(release=case.name) for change in changes))
    deployers = tuple(deployer.name for deployer in scenario.deployers) if scenario.new.all or found else ()
    return result._replace(objects=len(scenario.new.all), deployers=deployers, is_upgrade=scenario.old is not None)


def located(found: list[Diagnostic], case: Case, mask: Mask) -> list[Finding]:
    findings = [finding._replace(release=case.name) for finding in locate.findings(found, mask)]
    if findings and case.declared:
        anchor = _place_of(case.declared, mask)
        findings = [_through(finding, anchor, case.name) for finding in findings]
    return [_in_work_tree(finding, case.old_prefix) for finding in findings]


def mask_for(scenario: Scenario | None) -> Mask:
    if scenario is None:
        return Mask([])
    releases = filter(None, dict.fromkeys((scenario.new, scenario.old, scenario.fresh)))
    manifests = [resource.manifest for release in releases for resource in release.all]
    if scenario.renders and scenario.before.is_observed:  # a template may copy what `lookup` has found
        found = scenario.renders.current.requested.cluster
        manifests += (
            Manifest(body, Source("", ""))
            for body in found
            if body["kind"] == "Secret" and not placeholders.is_in(body.get("data"))
        )
    return Mask(manifests, values.leaves(scenario.renders.given() if scenario.renders else ()), scenario.spec.secrets)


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
