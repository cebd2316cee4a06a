"""Expands the HelmReleases and Applications of a set into their charts, and judges those too."""

import re
from functools import cached_property
from pathlib import Path

from lintkit.checks.diagnosis import Diagnosis
from lintkit.checks.kind_not_served import UNKNOWN_KIND
from lintkit.checks.run import diagnose
from lintkit.cluster.release import Release
from lintkit.cluster.resource import Resource
from lintkit.deploy.deployers import GITOPS_KINDS, Deployer
from lintkit.deploy.renders import Renders, Side
from lintkit.deploy.scenario import Scenario
from lintkit.engine.loading import Job, Loader
from lintkit.engine.result import Result
from lintkit.engine.settings import name_problem
from lintkit.gitops import deliveries
from lintkit.gitops.deliveries import Delivery
from lintkit.kube.refusals import IMMUTABLE_FIELD
from lintkit.kube.verdict import Client
from lintkit.locate import findings as locate
from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.values import dig, list_at, text_at
from lintkit.render import chart as charts
from lintkit.render.values import Argument
from lintkit.report.finding import Finding
from lintkit.report.secrets import Mask
from lintkit.rule import Severity
from lintkit.sources import disk, plain
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import MANIFEST_SUFFIXES, Unit
from lintkit.sources.file import File
from lintkit.sources.problems import NOT_CHECKED
from lintkit.sources.remote import Remote

_SOURCE_GROUP = "source.toolkit.fluxcd.io"
_SOURCE_KIND = re.compile(rb"source\.toolkit\.fluxcd\.io/")


class _Repository:
    """One side's deliveries. Flux's sources usually lie in some other folder of the repository."""

    def __init__(self, unit: Unit, release: Release) -> None:
        self.unit, self.release = unit, release
        self.top = disk.repository_top(unit.path) or disk.normal(unit.boundary)

    def deliveries(self) -> dict[object, tuple[Resource, Delivery]]:
        holders = (resource for kind in GITOPS_KINDS for resource in self.release.of_kind(*kind))
        return {
            (holder.key, delivery.chart.name if delivery.chart else ""): (holder, delivery)
            for holder in holders
            for delivery in deliveries.read(holder.manifest, self._find, self.top)
        }

    def _find(self, kind: str, namespace: str, name: str) -> Manifest | None:
        def among(manifests: list[Manifest]) -> Manifest | None:
            named = [m for m in manifests if (m.kind, m.name) == (kind, name)]
            # A namespace is often left to a kustomization further up.
            fitting = [m for m in named if m.namespace == namespace] or [
                m for m in named if not (m.namespace and namespace)
            ]
            return (
                fitting[0]
                if fitting and all(m.body.get("spec") == fitting[0].body.get("spec") for m in fitting)
                else None
            )

        own = among([resource.manifest for resource in self.release.all])
        return own or (among(self._sources) if kind and kind not in ("ConfigMap", "Secret") else None)

    @cached_property
    def _sources(self) -> list[Manifest]:
        paths = (Path(entry.path) for folder in disk.folders_below(self.top) for entry in disk.entries(folder))
        files = (p for p in paths if p.name.lower().endswith(MANIFEST_SUFFIXES) and disk.is_file_inside(p, self.top))
        named = (File(path, str(path), walked=True) for path in files if _SOURCE_KIND.search(disk.read_bytes(path)))
        return [manifest for file in named for manifest in plain.read(file, by_kubectl=False).manifests]


class _NotJudgedError(Exception):
    """Says why, and what to do."""


def expand(scenario: Scenario, found: list[Diagnosis], job: Job, loader: Loader, result: Result) -> list[Diagnosis]:
    """Adds the charts' findings to `result`, and returns the set's own diagnoses."""
    new = _Repository(job.unit, scenario.new)
    old = _Repository(job.old, scenario.old) if job.old and scenario.old else None
    before, extra = old.deliveries() if old else {}, []
    for key, (holder, delivery) in new.deliveries().items():
        previous = before[key][1] if key in before else None
        if previous and isinstance(delivery.chart, Remote | None) and _essence(previous) == _essence(delivery):
            continue
        try:
            _judge((new, delivery), (old, previous) if old and previous else None, holder, job, loader, result)
        except UnreadableError as error:
            result.add_problem(error.problem)
        except _NotJudgedError as error:
            # A version bump that could not be judged must not pass for one that was.
            severity: Severity = "warning" if previous else "note"
            message = f"The chart of {holder} was not checked: {error.args[0]}"
            extra.append(Diagnosis(NOT_CHECKED, severity, holder, delivery.path, message, error.args[1]))
    return [d for d in found if not _is_about_the_tool(d)] + extra


def _is_about_the_tool(diagnosis: Diagnosis) -> bool:
    """Nobody needs telling that a cluster which runs Flux or Argo CD has their CRDs."""
    key = diagnosis.resource.key if diagnosis.resource and diagnosis.rule == UNKNOWN_KIND else None
    return key is not None and (key[:2] in GITOPS_KINDS or key.group == _SOURCE_GROUP)


def _essence(delivery: Delivery) -> object:
    return delivery[2:]


def _judge(
    new: tuple[_Repository, Delivery],
    old: tuple[_Repository, Delivery] | None,
    holder: Resource,
    job: Job,
    loader: Loader,
    result: Result,
) -> None:
    delivery = new[1]
    target = job.variant.target._replace(name=delivery.release, namespace=delivery.namespace or holder.key.namespace)
    if problem := name_problem(target.name, target.namespace):
        raise _NotJudgedError(problem, "Give it a plain release name and namespace.")
    target = target._replace(hooks=target.hooks and dig(holder.body, "spec", "upgrade", "disableHooks") is not True)
    sides = _side(*new, loader), _side(*old, loader) if old else None
    deployers = _deployers(delivery, loader.run_config.helms_for(target))
    scenario = Renders(*sides, target, deployers, loader.surroundings(job), loader.workspace).scenario
    scenario.uncertainty = delivery.uncertainty
    found = diagnose(scenario, old_is_history=True)
    if "Force=true" in list_at(holder.body, "spec", "syncPolicy", "syncOptions"):
        found = [d.lowered("note", "Force=true recreates it") if d.rule == IMMUTABLE_FIELD else d for d in found]
    (anchor,) = locate.findings([Diagnosis(NOT_CHECKED, "note", holder, delivery.path, "", "")], Mask([]))
    first = len(result.findings)
    result.add(scenario, found, delivery.secrets)
    result.findings[first:] = [_through(finding, anchor.place, holder) for finding in result.findings[first:]]


def _through(finding: Finding, anchor: Place, holder: Resource) -> Finding:
    """A finding in somebody else's chart lands on the line that names the chart."""
    notes = (*finding.notes, f"deployed by {holder}")
    if "://" not in finding.file:
        return finding._replace(notes=notes, related=(*finding.related, anchor._replace(label="deployed from here")))
    related = (finding.place._replace(label="in the chart"), *finding.related)
    return finding._replace(notes=notes, place=anchor, related=related)


def _side(repository: _Repository, delivery: Delivery, loader: Loader) -> Side:
    source = delivery.chart
    if source is None:
        raise _NotJudgedError(
            delivery.uncertainty, "Check the chart itself, with `lintkit diff OLD NEW` and these values."
        )
    if isinstance(source, Path):
        unit = Unit("chart", source, repository.unit.label_of(source), repository.top)
        chart = charts.load(source, unit.label, repository.top)
        loader.complete(chart, unit)
    elif archive := loader.fetch(source, loader.run_config.pull):
        chart = charts.load(archive, str(source), repository.top)
    else:
        raise _NotJudgedError(f"{source} is not in the cache", "Pass --pull to let helm download it.")
    inside = [
        Argument("--values", chart.path(name), chart.files[name])
        for name in delivery.chart_values
        if name in chart.files
    ]
    if _skips_crds(delivery):
        for member in chart.family():
            member.sends_crds = False
    return Side(chart, (*inside, *delivery.values))


def _skips_crds(delivery: Delivery) -> bool:
    body = delivery.holder.body
    if delivery.tool == "argo":
        return dig(body, *delivery.path[:-1], "helm", "skipCrds") is True
    return text_at(body, "spec", "install", "crds") == "Skip"


def _deployers(delivery: Delivery, helms: tuple[Deployer, ...]) -> list[Deployer]:
    spec = delivery.holder.body.get("spec")
    if delivery.tool == "argo":
        server_side = "ServerSideApply=true" in list_at(spec, "syncPolicy", "syncOptions")
        return [Deployer("Argo CD", Client.HELM4 if server_side else Client.KUBECTL)]
    owns = dig(spec, "upgrade", "disableTakeOwnership") is not True
    crds = text_at(spec, "upgrade", "crds") in ("Create", "CreateReplace")
    return [helm._replace(takes_ownership=owns, upgrades_crds=crds) for helm in helms]
