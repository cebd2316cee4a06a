"""The releases of one cluster on one model: the old ones are installed, and then the new ones applied in order."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from lintkit.checks.between_releases import missing_namespace
from lintkit.checks.custom_kinds import KIND_NOT_SERVED
from lintkit.checks.data_loss import DATA_LOSS, deletes_claims
from lintkit.checks.run import diagnose, load_for_charts
from lintkit.cluster import live
from lintkit.cluster.references import made_by
from lintkit.cluster.state import Cluster
from lintkit.deploy import reuse
from lintkit.deploy import scenario as scenarios
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic, listing
from lintkit.discovery.root import Node
from lintkit.engine import blame, gaps
from lintkit.engine.gate import gated
from lintkit.engine.pairing import ReleaseChange
from lintkit.engine.peers import ADMISSION_KINDS, namespaces_of
from lintkit.engine.result import ReleaseResult, Subject
from lintkit.engine.schedule import ClusterJob
from lintkit.engine.start import assuming, with_absent
from lintkit.kube import apis
from lintkit.kube.refusals import CRD_BREAKING_CHANGE
from lintkit.manifest.objects import GroupKind, defined_kind
from lintkit.manifest.resource import Key
from lintkit.rule import Certainty, Scope
from lintkit.sources.content import Content

_ASKED_API = re.compile(rb"""Has\b[^"}]*"((?:[a-z0-9-]+\.)+[a-z]+(?:/[\w/]*)?)[/"%]""")
_ENFORCE = "pod-security.kubernetes.io/enforce"


def results_of(job: ClusterJob) -> Iterator[ReleaseResult]:
    return _Simulation(job).results()


class _Simulation:
    def __init__(self, job: ClusterJob) -> None:
        self._job, self._peers, self._schedule = job, job.peers(), job.schedule
        side = job.changes[0].node.side
        self._renderer, self._settings = side.renderer, side.settings
        self._is_diff = job.schedule.selection.old is not None
        self._new = [each for each in job.changes if each.new and each.new.declaration.installed]
        self._old = {each.old: each for each in job.changes if each.old and each.old.cluster == job.name}
        self._specs: dict[tuple[Node, bool], ReleaseSpec] = {}
        self._unloaded: dict[Node, Exception] = {}  # of the old side
        self._has_charts = False
        start = job.start._replace(peers=self._peers)
        self._cluster = with_absent(self._peers.admission_objects(start, self._is_diff), start)

    def results(self) -> Iterator[ReleaseResult]:
        old = [node for node, change in self._old.items() if change.new or not node.is_local]
        new, at_once = [each.node for each in self._new], self._renderer.processes - 1  # a check may need one too
        for index, node in enumerate(old):
            self._prepare((old[index:] + new)[:at_once], has_past=False)
            self._install(node)
        before = self._cluster
        for change in reversed(self._old.values()):
            yield from (blame.for_guess(result, change, self._is_diff) for result in self._removed(change))
        narrowed: set[GroupKind] = set()
        tightened: set[str] = set()
        for index, change in enumerate(self._new):
            self._prepare(new[index : index + at_once])
            result = blame.for_variant(self._deployed(change, before), change)
            yield blame.for_guess(result, change, self._is_diff)
            crds = (d.resource for d in result.diagnostics if d.rule == CRD_BREAKING_CHANGE and d.resource)
            narrowed |= {defined_kind(crd.manifest) for crd in crds}
            tightened |= _governed_anew(result.scenario) if result.scenario and self._is_diff else set()
        yield from self._users_of(narrowed, before)
        yield from self._tenants_of(tightened, before)

    def _spec(self, node: Node, is_upgrade: bool = False) -> ReleaseSpec:
        key = node, is_upgrade and not node.is_local
        if key not in self._specs:
            self._specs[key] = self._on_this_cluster(node.declaration.load(is_upgrade), node)
        return self._specs[key]

    def _on_this_cluster(self, spec: ReleaseSpec, node: Node) -> ReleaseSpec:
        """A chart is told of the APIs that other releases bring, whether or not they come first."""
        target, version = spec.target, self._job.kube_version
        if version and not (node in self._old and self._settings.old_server):
            target = version.applied_to(target)
        if not node.is_local:
            groups = sorted({api.partition("/")[0] for api in _asked_apis(spec)} - node.defined_groups)
            crds = (crd for group in groups for crd in self._peers.crds_of_group(group))
            served = (entry for crd in crds for entry in live.api_versions(crd))
            target = target._replace(api_versions=(*target.api_versions, *served))
        return spec._replace(target=target)

    def _old_spec(self, node: Node) -> ReleaseSpec:
        """Where Helm's record of the release is known, the values come from that."""
        spec, new = self._spec(node), self._old[node].new if node in self._old else None
        if new and (record := self._cluster.records.get(spec.owner)):
            with suppress(*new.declaration.failures):
                return reuse.from_record(self._spec(new, is_upgrade=True), spec, record, new.is_local)[1] or spec
        return spec

    def _new_spec(self, node: Node, old: Node | None) -> ReleaseSpec:
        spec = self._spec(node)
        if spec.owner not in self._cluster.releases and spec.owner not in self._cluster.records:
            return spec
        spec, past = self._spec(node, is_upgrade=True), self._spec(old) if old and old not in self._unloaded else None
        if record := self._cluster.records.get(spec.owner):
            return reuse.from_record(spec, past, record, node.is_local)[0]
        return reuse.reusing(spec, past) if past and spec.reuse else spec

    def _prepare(self, nodes: Sequence[Node], has_past: bool = True) -> None:
        """Starts their renders, so that several run side by side. `has_past` says that the old side is installed."""
        for node in () if self._cluster.records else nodes:  # with Helm's records, the values are not known yet
            with suppress(*node.declaration.failures):
                spec, is_past = self._spec(node), node in self._old
                if has_past or is_past or not scenarios.waits_for_past(spec):
                    is_rendering = scenarios.prepare(spec, self._cluster, self._renderer, is_past) is not None
                    self._has_charts |= is_rendering
        if self._has_charts:
            load_for_charts()

    def _install(self, node: Node) -> None:
        try:
            if node.declaration.installed:
                spec = self._old_spec(node)
                self._cluster = scenarios.install(spec, self._with_unlisted_crds(node, spec), self._renderer)
        except node.declaration.failures as error:
            self._unloaded[node] = error

    def _with_unlisted_crds(self, node: Node, old: ReleaseSpec) -> Cluster:
        """`helm get manifest` never prints crds/, so what is absent from its output may well be installed."""
        cluster, new = self._cluster, self._old[node].new if node in self._old else None
        if not (node.is_local and isinstance(old.source, Content) and new and not new.manifest_files and new.chart):
            return cluster
        has_crds = any("/crds/" in manifest.source.template for manifest in old.source.manifests)
        if has_crds or cluster.knows_all("apiextensions.k8s.io", "CustomResourceDefinition", ""):
            return cluster
        from lintkit.render.render import crd_content

        listed = {defined_kind(m) for m in old.source.manifests if m.is_crd} | set(cluster.definitions)
        crds = (m for chart in new.chart.family() for m in crd_content(chart, "", self._renderer.cache).manifests)
        return assuming([crd for crd in crds if crd.is_crd and defined_kind(crd) not in listed], cluster, old.target)

    def _removed(self, change: ReleaseChange) -> Iterator[ReleaseResult]:
        old, removals = change.nodes[0], self._schedule.removals
        if old.is_local:
            yield from [] if change.new else [ReleaseResult(Subject("", change), [old.declaration.left_running()])]
        elif change.new is None and removals.is_unknown(old):
            return
        elif deployers := removals.deployers(old):
            subject = self._schedule.subject(change)._replace(change=ReleaseChange(old, None))
            if old in self._unloaded:
                yield ReleaseResult(subject, gaps=[gaps.in_the_past(change.node, self._unloaded[old], is_removed=True)])
            else:
                yield self._uninstalled(subject, old, deployers)
        elif change.new is None and old not in self._unloaded:
            yield ReleaseResult(self._schedule.subject(change), [old.declaration.left_running()])

    def _uninstalled(self, subject: Subject, old: Node, deployers: Sequence[Deployer]) -> ReleaseResult:
        spec = self._spec(old)
        scenario = scenarios.remove(spec._replace(deployers=deployers, named=spec.owner, uncertainty=""), self._cluster)
        self._cluster = scenario.cluster.forgetting(spec.owner)
        found = diagnose(scenario, self._settings.switched_off, old_is_history=True)
        found = [diagnostic for diagnostic in found if not self._finds_claims_again(diagnostic)]
        return ReleaseResult(subject, found, list(gaps.in_scenario(scenario, old)), scenario)

    def _deployed(self, change: ReleaseChange, before: Cluster) -> ReleaseResult:
        old, node, subject = change.old, change.node, self._schedule.subject(change)
        is_history = not node.is_local or change.variant.borrowed or bool(old and old.side.tree.history)
        try:
            scenario = self._simulated(node, old)
            found = diagnose(scenario, self._settings.switched_off, is_history or change.variant.is_optional)
        except node.declaration.failures as error:
            is_changed = self._is_diff and (node.is_local or change.has_changed or bool(self._settings.old_server))
            return gaps.unloaded(subject, node, error, is_changed)
        found = found if node.is_local else self._unless_served(scenario, found)
        self._cluster = scenario.cluster
        found, missed = gaps.for_unseen_values(node, self._reviewed(node, scenario, found), self._is_diff)
        if old and old in self._unloaded:
            missed.append(gaps.in_the_past(node, self._unloaded[old]))
        missed += gaps.in_scenario(scenario, node, has_old=old is not None)
        if old and old not in self._unloaded and scenario.stored:
            comparison = self._schedule.selection.comparison
            found = blame.without_inherited(
                found, scenario, change, comparison, partial(self._found_before, old, before)
            )
        found = blame.with_changed_values(found, node)
        found, accepted = gated(found, scenario, change)
        skipped = scenario.spec.source.skipped if isinstance(scenario.spec.source, Content) else []
        if node.is_local and not (scenario.renders or scenario.new.all or found or (scenario.old and scenario.old.all)):
            subject = Subject("", change)
        return ReleaseResult(subject, found, missed, scenario, accepted, skipped)

    def _unless_served(self, scenario: Scenario, found: list[Diagnostic]) -> list[Diagnostic]:
        """A platform such as OpenShift serves APIs that no release brings, and a chart may adapt to them."""
        spec, cluster = scenario.spec, scenario.before
        errors = [d for d in found if d.severity == "error"]
        if not errors or cluster.is_observed:
            return found
        served = {api.partition("/")[0] for api in spec.target.api_versions} | {
            group for group, _ in cluster.definitions
        }
        unseen = sorted(api for api in _asked_apis(spec) if api.partition("/")[0] not in served)
        if not unseen:
            return found
        target = spec.target._replace(api_versions=(*spec.target.api_versions, *unseen))
        other = scenarios.simulate(spec._replace(target=target), cluster, self._renderer)
        if other.new.partial:
            return found
        still = {(d.rule, d.subject) for d in diagnose(other, self._settings.switched_off)}
        why = (
            f"the chart asks for {listing(unseen)}, and is fine on a cluster that has them: say so with --api-versions"
        )
        mended = [d for d in errors if (d.rule, d.subject) not in still]
        return [d.doubted(Certainty.LIKELY, why) if d in mended else d for d in found]

    def _found_before(self, old: Node, cluster: Cluster) -> list[Diagnostic]:
        """What the old side raises when it is deployed again over itself."""
        spec = self._spec(old, is_upgrade=True)._replace(reuse="")
        scenario = scenarios.simulate(spec, cluster, self._renderer)
        return old.declaration.review(scenario, diagnose(scenario, self._settings.switched_off, old_is_history=True))

    def _simulated(self, node: Node, old: Node | None) -> Scenario:
        spec = self._new_spec(node, old)
        scenario = scenarios.simulate(spec, self._cluster, self._renderer)
        rivals = self._peers.rivals(node, scenario)
        for rival in rivals:
            self._install(rival)
        return scenarios.simulate(spec, self._cluster, self._renderer) if rivals else scenario

    def _reviewed(self, node: Node, scenario: Scenario, found: list[Diagnostic]) -> list[Diagnostic]:
        """With what only its deployer objects to, and what depends on the other releases."""
        found = [d for d in node.declaration.review(scenario, found) if not self._finds_claims_again(d)]
        found = [self._unless_brought(d, scenario) if d.rule == KIND_NOT_SERVED else d for d in found]
        return [*found, *self._peers.claim(node, scenario), *_without_namespace(node, scenario)]

    def _finds_claims_again(self, found: Diagnostic) -> bool:
        """A StatefulSet that is made again under its old name takes up the claims that it left."""
        lost = found.resource if found.rule == DATA_LOSS else None
        if lost is None or lost.key.kind != "StatefulSet" or deletes_claims(lost):
            return False
        releases = (each.node.release for each in self._new if not each.node.is_local)
        return any(release and lost.key in release.by_key for release in releases)

    def _unless_brought(self, found: Diagnostic, scenario: Scenario) -> Diagnostic:
        """A CRD that the cluster lacks may come with another release of this change, whose chart is not downloaded."""
        kind = found.resource.key[:2] if found.resource else None
        is_absent = scenario.before.is_observed and kind not in scenario.cluster.definitions
        if not is_absent or len(self._new) == 1 or all(each.node.spec for each in self._new):
            return found
        return found.doubted(Certainty.LIKELY, "a release that could not be judged may bring the CRD")

    def _users_of(self, kinds: set[GroupKind], before: Cluster) -> Iterator[ReleaseResult]:
        """The unchanged releases that have resources of a CRD which now takes less. Their deployer sends them again."""
        after = self._cluster
        for node in (node for node in (self._peers.unchanged() if kinds else ()) if _may_have(node, kinds)):
            with suppress(*node.declaration.failures):
                past = scenarios.install(self._spec(node), before, self._renderer)
                now = past._replace(definitions=after.definitions)
                scenario = scenarios.simulate(self._spec(node, is_upgrade=True), now, self._renderer)
                found = diagnose(scenario, self._settings.switched_off, old_is_history=True)
                if about := [d for d in found if d.resource and d.resource.key[:2] in kinds and d.severity != "note"]:
                    yield ReleaseResult(self._schedule.subject(ReleaseChange(node, node)), about, (), scenario)

    def _tenants_of(self, namespaces: set[str], before: Cluster) -> Iterator[ReleaseResult]:
        """The unchanged releases that admission would no longer let in. Their pods run on, until one is replaced."""
        for node in self._peers.unchanged() if namespaces else ():
            if "" in namespaces or not namespaces.isdisjoint(namespaces_of(node)):
                with suppress(*node.declaration.failures):
                    yield from self._no_longer_admitted(node, before)

    def _no_longer_admitted(self, node: Node, before: Cluster) -> Iterator[ReleaseResult]:
        def refusals(cluster: Cluster) -> tuple[Scenario, dict[object, Diagnostic]]:
            scenario = scenarios.simulate(self._spec(node), cluster, self._renderer)
            found = diagnose(scenario, self._settings.switched_off)
            loud = (d for d in found if d.rule.scope is Scope.CLUSTER and d.severity != "note")
            return scenario, {(d.rule, d.subject, d.message): d for d in loud}

        scenario, now = refusals(self._cluster)
        known = refusals(before)[1] if now else {}
        why = "this release has not changed, and meets the new rule when its pods or objects are next replaced"
        if found := [diagnostic.lowered("warning", why) for gist, diagnostic in now.items() if gist not in known]:
            yield ReleaseResult(self._schedule.subject(ReleaseChange(node, node)), found, (), scenario)


def _asked_apis(spec: ReleaseSpec) -> set[str]:
    """Those that the templates name to .Capabilities.APIVersions.Has, and that Kubernetes itself does not bring."""
    code = b"" if isinstance(spec.source, Content) else spec.source.code_with(spec.values)
    asked = (api.decode() for api in _ASKED_API.findall(code))
    return {api for api in asked if not apis.is_builtin_group(api.partition("/")[0])}


def _governed_anew(scenario: Scenario) -> set[str]:
    """The namespaces whose admission the release has changed. An empty name stands for all."""
    found = set()
    for resource in (each for each in scenario.new.ordinary if each.key.kind in ADMISSION_KINDS):
        old, key = scenario.old.by_key.get(resource.key) if scenario.old else None, resource.key
        if key.kind == "Namespace":
            levels = [
                {k: v for k, v in r.manifest.labels.items() if k.startswith(_ENFORCE)} if r else {}
                for r in (old, resource)
            ]
            found |= {key.name} if levels[1] and levels[0] != levels[1] else set()
        elif old is None or old.body.get("spec") != resource.body.get("spec"):
            found.add(key.namespace)
    return found


def _may_have(node: Node, kinds: set[GroupKind]) -> bool:
    text = node.text + (node.chart.template_text if node.chart else b"")
    return any(group.encode() in text and kind.encode() in text for group, kind in kinds)


def _without_namespace(node: Node, scenario: Scenario) -> list[Diagnostic]:
    namespace = scenario.target.namespace
    key = Key("", "Namespace", "", namespace)
    if scenario.old or node.parent is None or scenario.deployers[0].creates_namespace or namespace == node.id.namespace:
        return []
    if scenario.before.knows_all(*key[:3]):
        return []  # admission has the answer
    is_used = any(resource.key.namespace == namespace for resource in scenario.new.ordinary)
    is_there = scenario.cluster.get(key) or made_by(key, "") or node.root.find(node.cluster, "Namespace", "", namespace)
    where = node.declaration.pointer(("spec", "destination" if node.id.kind == "Application" else "targetNamespace"))
    return [missing_namespace(where, str(node.id), namespace)] if is_used and not is_there else []
