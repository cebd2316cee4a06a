"""What a job sends back: findings that are ready to print, and what other jobs may need to know."""

from collections.abc import Iterable

from lintkit.checks.data_loss import holds
from lintkit.checks.diagnosis import Diagnosis
from lintkit.checks.kind_not_served import UNKNOWN_KIND
from lintkit.cluster.release import GroupKind
from lintkit.deploy.scenario import Scenario
from lintkit.locate import findings as locate
from lintkit.manifest.objects import Source
from lintkit.render import values
from lintkit.report import annotations
from lintkit.report.finding import Finding
from lintkit.report.secrets import Mask
from lintkit.sources.content import FileProblem


class Result:
    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.hidden: list[Finding] = []  # by an annotation
        self.objects = 0
        self.skipped = 0
        self.deployers: set[str] = set()
        self.crds: dict[GroupKind, Source] = {}
        self.arrived: set[tuple[str, str | None, str]] = set()  # plain manifests that hold data and are new here
        self.unknown_kinds: set[GroupKind] = set()

    def add_problem(self, problem: FileProblem) -> None:
        self.findings += locate.findings([Diagnosis.of(problem)], Mask([]))

    def add(self, scenario: Scenario, found: list[Diagnosis], secrets: Iterable[str] = ()) -> None:
        found = [*found, *annotations.unused(scenario.new, found, scenario.old is not None)]
        for diagnosis, finding in zip(found, locate.findings(found, mask_for(scenario, secrets)), strict=True):
            (self.hidden if annotations.is_ignored(diagnosis) else self.findings).append(finding)
            if diagnosis.rule == UNKNOWN_KIND and diagnosis.resource:
                self.unknown_kinds.add(diagnosis.resource.key[:2])
        self.objects += len(scenario.new.all)
        self.deployers |= {deployer.name for deployer in scenario.deployers if scenario.new.all or found}
        if not scenario.deployers[0].helm:
            self.arrived |= {locate.object_id(r)[1:] for r in scenario.operations[0].created if holds(r)}
        for kind, crd in scenario.new.definitions.items():
            self.crds[kind] = Source(crd.manifest.source.file, crd.manifest.source.stored)


def mask_for(scenario: Scenario, secrets: Iterable[str] = ()) -> Mask:
    releases = {id(release): release for release in (scenario.new, scenario.old, scenario.fresh) if release}
    manifests = [resource.manifest for release in releases.values() for resource in release.all]
    return Mask(manifests, values.leaves(scenario.renders.given() if scenario.renders else ()), secrets)
