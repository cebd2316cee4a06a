"""One job, from its files to its findings. This is what runs in a worker process."""

from collections.abc import Iterable

from lintkit.checks.diagnosis import Diagnosis
from lintkit.checks.run import diagnose
from lintkit.engine.loading import Job, Loader, NotAChartError, is_chart
from lintkit.engine.settings import Policy
from lintkit.helm.release import GroupKind
from lintkit.helm.scenario import Scenario
from lintkit.manifest.objects import Source
from lintkit.manifest.places import Place
from lintkit.report import annotations, locate
from lintkit.report.finding import Finding
from lintkit.report.secrets import Mask
from lintkit.sources import values
from lintkit.sources.content import Fault, FaultError

_GITOPS_KINDS = (("helm.toolkit.fluxcd.io", "HelmRelease"), ("argoproj.io", "Application"))


class Result:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.hidden: list[Finding] = []  # by an annotation
        self.objects = 0
        self.skipped = 0
        self.deployers: set[str] = set()
        self.crds: dict[GroupKind, Source] = {}
        self.unknown_kinds: set[GroupKind] = set()

    def add_fault(self, fault: Fault) -> None:
        self.findings += locate.findings([Diagnosis.of(fault)], Mask([]))

    def add(self, scenario: Scenario, found: list[Diagnosis], secrets: Iterable[str] = ()) -> None:
        found = [*found, *annotations.unused(scenario.new, found, scenario.old is not None)]
        for diagnosis, finding in zip(found, locate.findings(found, mask_for(scenario, secrets)), strict=True):
            (self.hidden if annotations.is_ignored(diagnosis) else self.findings).append(finding)
            if diagnosis.rule == "unknown-kind" and diagnosis.resource:
                self.unknown_kinds.add(diagnosis.resource.key[:2])
        self.objects += len(scenario.new.all)
        self.deployers |= {deployer.name for deployer in scenario.deployers if scenario.new.all or found}
        for kind, crd in scenario.new.definitions.items():
            self.crds[kind] = Source(crd.manifest.source.file, crd.manifest.source.text)


def work(job: Job, policy: Policy) -> Result:
    result = Result()
    if job.new is None and is_chart(job.unit):
        message = "The chart is gone. Releases that were installed from it stay, and cannot be upgraded from here"
        result.add_fault(Fault("chart-removed", message, "Uninstall them or move them.", Place(job.unit.label), "note"))
        return result
    with Loader(policy) as loader:
        try:
            scenario = loader.scenario(job)
        except NotAChartError:
            result.skipped = 1
            return result
        except FaultError as error:
            result.add_fault(error.fault)
            return result
        found = judged(scenario, job.against_git or job.setting.borrowed)
        if not is_chart(job.unit) and any(scenario.new.of_kind(*kind) for kind in _GITOPS_KINDS):
            from lintkit.engine import gitops

            found = gitops.expand(scenario, found, job, loader, result)
        result.add(scenario, found)
        result.skipped += loader.skipped
    return result


def judged(scenario: Scenario, old_is_history: bool) -> list[Diagnosis]:
    """A broken old side that nobody can mend any more must not fail the change that replaces it."""
    if old_is_history and (broken := [fault for fault in scenario.old_faults if fault.severity == "error"]):
        scenario.old_faults = [_unread_old(fault) for fault in broken]
    found = diagnose(scenario)
    return [d.lowered("warning", scenario.doubt) if scenario.doubt and d.severity == "error" else d for d in found]


def _unread_old(fault: Fault) -> Fault:
    if fault.rule == "dependency-missing":
        help = "Pass --build-dependencies, so that the old version's dependencies are fetched into a copy."
        return Fault("not-checked", f"{fault.message}, so the upgrade was not checked", help, fault.place, "warning")
    return fault._replace(
        rule="not-checked", severity="note", help="What it held was not compared with the new version."
    )


def mask_for(scenario: Scenario, secrets: Iterable[str] = ()) -> Mask:
    releases = {id(release): release for release in (scenario.new, scenario.old, scenario.fresh) if release}
    manifests = [resource.manifest for release in releases.values() for resource in release.all]
    return Mask(manifests, values.leaves(scenario.renders.given() if scenario.renders else ()), secrets)
