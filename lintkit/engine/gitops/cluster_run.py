"""The releases of one cluster on one model: the old ones are installed, and then the new ones applied in order."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from lintkit.checks.data_loss import DATA_LOSS, deletes_claims
from lintkit.checks.kind_not_served import KIND_NOT_SERVED
from lintkit.checks.run import diagnose
from lintkit.cluster import live
from lintkit.cluster.release import GroupKind, defined_kind
from lintkit.cluster.state import Cluster
from lintkit.deploy import scenario as scenarios
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.crds import ClusterCrds
from lintkit.discovery.node import FAILURES, Node
from lintkit.discovery.root import Root
from lintkit.engine.cases import Case, gap_in
from lintkit.engine.gitops import needs, verdicts
from lintkit.engine.gitops.admission_objects import with_admission_objects
from lintkit.engine.gitops.ownership import Ownership
from lintkit.engine.gitops.removals import Removals
from lintkit.engine.gitops.tracking import Versions
from lintkit.engine.loading import Loader
from lintkit.kube import apis
from lintkit.kube.refusals import CRD_BREAKING_CHANGE
from lintkit.rule import Certainty
from lintkit.sources.content import Content

_ASKED_GROUP = re.compile(rb"""Has\b[^"}]*"((?:[a-z0-9-]+\.)+[a-z]+)[/"]""")
_RENDERS_AHEAD = 2


class ClusterRun:
    """`blank` gives a release's case with only its name and place. With `is_diff`, the releases have changed."""

    def __init__(
        self,
        root: Root,
        name: str,
        releases: list[Versions],
        crds: ClusterCrds,
        removals: Removals,
        loader: Loader,
        blank: Callable[[Node], Case],
        is_diff: bool,
    ) -> None:
        self._releases, self._crds, self._removals = needs.in_order(releases), crds, removals
        self._renderer, self._off = loader.renderer, loader.run_config.switched_off
        self._blank, self._is_diff = blank, is_diff
        self._root, self._name = root, name
        self._judged = {each.new for each in releases if each.new}
        self._ownership = Ownership(root, name, self._judged)
        self._has_moved = loader.run_config.old_server is not None
        self._cluster = Cluster()
        self._unloaded: dict[Node, Exception] = {}  # of the old side

    def cases(self, start: Cluster) -> Iterator[Case]:
        start = start._replace(external_crds=self._crds.find)
        self._cluster = with_admission_objects(start, self._root, self._name, self._judged, self._is_diff)
        old = [each.old for each in self._releases if each.old and each.old.cluster == self._name]
        new = [each for each in self._releases if each.new and each.new.declaration.installed]
        for index, node in enumerate(old):
            self._prepare(old[index:], is_past=True)
            self._prepare([each.node for each in new] if index + _RENDERS_AHEAD >= len(old) else [])
            self._install(node)
        before = self._cluster
        for each in reversed(self._releases):
            yield from self._removed(each)
        narrowed: set[GroupKind] = set()
        for index, each in enumerate(new):
            self._prepare([later.node for later in new[index : index + _RENDERS_AHEAD + 1]])
            yield (case := self._deployed(each))
            narrowed |= {
                defined_kind(d.resource.manifest) for d in case.found if d.rule == CRD_BREAKING_CHANGE and d.resource
            }
        yield from self._users_of(narrowed, before)

    def _spec(self, node: Node, is_upgrade: bool = False) -> ReleaseSpec:
        """A chart is told of the APIs that other releases bring, whether or not they come first."""
        spec = node.declaration.load(is_upgrade)
        if isinstance(spec.source, Content):
            return spec
        asked = {group.decode() for group in _ASKED_GROUP.findall(spec.source.code_with(spec.values))}
        groups = sorted(group for group in asked - node.defined_groups if not apis.is_builtin_group(group))
        served = [entry for group in groups for crd in self._crds.of_group(group) for entry in live.api_versions(crd)]
        return spec._replace(target=spec.target._replace(api_versions=(*spec.target.api_versions, *served)))

    def _prepare(self, nodes: Sequence[Node], is_past: bool = False) -> None:
        for node in nodes[: _RENDERS_AHEAD + 1]:
            with suppress(*FAILURES):
                scenarios.prepare(self._spec(node), self._cluster, self._renderer, is_past)

    def _install(self, node: Node) -> None:
        try:
            if node.declaration.installed:
                self._cluster = scenarios.install(self._spec(node), self._cluster, self._renderer)
        except FAILURES as error:
            self._unloaded[node] = error

    def _removed(self, each: Versions) -> Iterator[Case]:
        old, new = each
        if old is None or old.cluster != self._name or (new is None and self._removals.is_unknown(old)):
            return
        case = self._blank(each.node)._replace(versions=(old.declaration.version(), ""))
        deployers = self._removals.deployers(old)
        if deployers and old in self._unloaded:
            yield verdicts.unloaded(case, each.node, self._unloaded[old], "The removal of")
        elif deployers:
            yield self._uninstalled(case, old, deployers)
        elif new is None and old not in self._unloaded:
            yield case._replace(found=[verdicts.left_running(old)])

    def _uninstalled(self, case: Case, old: Node, deployers: Sequence[Deployer]) -> Case:
        spec = self._spec(old)
        scenario = scenarios.remove(spec._replace(deployers=deployers, named=spec.owner), self._cluster)
        self._cluster = scenario.cluster.forgetting(spec.owner)
        found = [d for d in diagnose(scenario, self._off, old_is_history=True) if not self._finds_claims_again(d)]
        return case._replace(scenario=scenario, found=found, unjudged=gap_in(scenario))

    def _finds_claims_again(self, found: Diagnostic) -> bool:
        """A StatefulSet that is made again under its old name takes up the claims that it left."""
        lost = found.resource if found.rule == DATA_LOSS else None
        if lost is None or lost.key.kind != "StatefulSet" or deletes_claims(lost):
            return False
        return any(node.release and lost.key in node.release.by_key for node in self._judged)

    def _deployed(self, each: Versions) -> Case:
        old, node = each.old, each.node
        versions = old.declaration.version() if old else "", node.declaration.version()
        case = self._blank(node)._replace(versions=versions)
        try:
            scenario = self._play(node)
            found = diagnose(scenario, self._off, old_is_history=True)
        except FAILURES as error:
            return verdicts.unloaded(case, node, error, is_due=self._is_diff and (each.has_changed or self._has_moved))
        self._cluster = scenario.cluster
        found = [d for d in node.declaration.review(scenario, found) if not self._finds_claims_again(d)]
        found = [self._unless_brought(d, scenario) if d.rule == KIND_NOT_SERVED else d for d in found]
        found += self._ownership.claim(node, scenario)
        case = verdicts.reviewed(case, node, scenario, found, self._is_diff)
        return verdicts.without_past(case, node, self._unloaded[old]) if old in self._unloaded else case

    def _unless_brought(self, found: Diagnostic, scenario: Scenario) -> Diagnostic:
        """A CRD that the cluster lacks may come with another release of this change, whose chart is not at hand."""
        kind = found.resource.key[:2] if found.resource else None
        is_absent = scenario.before.is_observed and kind not in scenario.cluster.definitions
        if not is_absent or all(node.spec for node in self._judged):
            return found
        return found.doubted(Certainty.LIKELY, "a release that could not be judged may bring the CRD")

    def _play(self, node: Node) -> Scenario:
        spec = self._spec(node)
        if spec.owner in self._cluster.releases or spec.owner in self._cluster.records:
            spec = self._spec(node, is_upgrade=True)
        scenario = scenarios.simulate(spec, self._cluster, self._renderer)
        rivals = self._ownership.rivals(node, scenario)
        for rival in rivals:
            self._install(rival)
        return scenarios.simulate(spec, self._cluster, self._renderer) if rivals else scenario

    def _users_of(self, kinds: set[GroupKind], before: Cluster) -> Iterator[Case]:
        """The unchanged releases that have resources of a CRD which now takes less. Their deployer sends them again."""
        if not kinds:
            return
        self._root.expand_all("HelmRelease")
        after = self._cluster
        for node in list(self._root.nodes.values()):
            if node in self._judged or node.cluster != self._name or not _may_have(node, kinds):
                continue
            with suppress(*FAILURES):
                past = scenarios.install(self._spec(node), before, self._renderer)
                now = past._replace(definitions=after.definitions)
                scenario = scenarios.simulate(self._spec(node, is_upgrade=True), now, self._renderer)
                found = diagnose(scenario, self._off, old_is_history=True)
                about = [d for d in found if d.resource and d.resource.key[:2] in kinds and d.severity != "note"]
                if about:
                    yield self._blank(node)._replace(scenario=scenario, found=about)


def _may_have(node: Node, kinds: set[GroupKind]) -> bool:
    text = node.text + (node.chart.template_text if node.chart else b"")
    return any(group.encode() in text and kind.encode() in text for group, kind in kinds)
