"""A chart, a kustomization or a set of files, deployed alone on the run's cluster."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from lintkit.cluster.release import defined_kind, is_in_crds
from lintkit.cluster.state import Cluster
from lintkit.deploy import scenario as scenarios
from lintkit.deploy.kubectl import KUBECTL, SERVER_SIDE_KUBECTL
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec, Reuse
from lintkit.diagnostic import Diagnostic
from lintkit.engine import pool
from lintkit.engine.cases import Case, gap_in, reason_for
from lintkit.engine.loading import Loader, NotAChartError
from lintkit.engine.moves import Moves
from lintkit.engine.options import Options
from lintkit.engine.pairing import Pair
from lintkit.engine.start import assuming, no_such_release
from lintkit.engine.variants import Variant
from lintkit.errors import LintkitError
from lintkit.manifest.places import Place
from lintkit.sources.content import CHART_REMOVED, NOT_CHECKED, Content, UnreadableError
from lintkit.sources.discover import Unit

if TYPE_CHECKING:
    from lintkit.render.chart import Chart


class UnitJob(NamedTuple):
    pair: Pair
    variant: Variant
    moves: Moves = Moves()

    def weight(self) -> int:
        unit = self.pair.unit
        return sum(file.size for file in unit.files) if unit.kind == "files" else pool.WORTH_A_POOL

    def cases(self, loader: Loader) -> Iterator[Case]:
        unit, history = self.pair.unit, self.pair.history
        prefix = history.prefix if history else ""
        case = Case(_name(unit).removeprefix(prefix), self.variant.label, old_prefix=prefix)
        if self.pair.new is None and unit.is_chart:
            yield case._replace(name="", found=[_removed(unit)])
            return
        try:
            scenario = self.scenario(loader)
        except NotAChartError:
            yield Case("", skipped=(unit.label,))
            return
        except UnreadableError as error:
            yield case._replace(found=[error.problem], unjudged=reason_for([error.problem]))
            return
        from lintkit.checks.run import diagnose  # only now, so that helm has not had to wait for the import

        old_is_history = history is not None or self.variant.borrowed
        found = diagnose(scenario, loader.run_config.switched_off, old_is_history)
        source = scenario.spec.source
        if isinstance(source, Content):
            is_release = scenario.new.all or found or (scenario.old and scenario.old.all)
            case = case._replace(name=case.name if is_release else "", skipped=tuple(source.skipped))
        case = case._replace(scenario=scenario, found=found, unjudged=gap_in(scenario), versions=scenario.versions)
        if gap := self._gap_in_cluster(scenario):
            case = case._replace(found=[*found, gap], unjudged=reason_for([gap]))
        if self.variant.is_outdated:
            case = case._replace(found=list(_for_old_values(found)), unjudged="")
        if scenario.renders:
            from lintkit.engine.release_gate import gated

            case = gated(case, scenario, loader.options, history is not None)
        yield case

    def scenario(self, loader: Loader) -> Scenario:
        """Raises UnreadableError for a chart that cannot even be loaded."""
        renderer, cluster = loader.renderer, loader.run_config.cluster
        new = self._new_spec(loader)
        old = self._old_spec(loader, new)
        if record := cluster.records.get(new.owner):
            from lintkit.deploy.reuse import from_record

            new, old = from_record(new, old, record)
        elif old and new.reuse:
            from lintkit.deploy.reuse import reusing

            new = reusing(new, old)
        if old is None:
            if not cluster.is_observed:
                _start_renders(None, new, cluster, loader)
            return scenarios.simulate(new, cluster, renderer)
        cluster = _with_unlisted_crds(old, new, cluster, loader)
        _start_renders(old, new, cluster, loader)
        return scenarios.simulate(new, scenarios.install(old, cluster, renderer), renderer)

    def _gap_in_cluster(self, scenario: Scenario) -> Diagnostic | None:
        """Why the upgrade that was judged is not the one that the user would run."""
        if not scenario.before.is_observed:
            return None
        if scenario.spec.uncertainty:
            message = "The upgrade reuses the release's values, which the snapshot does not hold"
            help = "Give them with --values, or take the snapshot with --with-values."
        elif self.pair.old and scenario.stored is None and scenario.deployers[0].helm:
            missing, help = no_such_release(scenario.before, scenario.target)
            message = f"{missing.removesuffix('.')}, so this was judged as an install"
        else:
            return None
        return Diagnostic.at(NOT_CHECKED, message, help, Place(self.pair.unit.label), "warning")

    def _by_helm(self, loader: Loader) -> bool:
        if loader.options.server_side and not any(unit and unit.is_chart for unit in self.pair[:2]):
            return False
        is_from_helm = any(unit and (unit.from_helm or unit.is_chart) for unit in self.pair[:2])
        return (is_from_helm or loader.run_config.helm_is_named) and self.pair.unit.kind != "kustomization"

    def _new_spec(self, loader: Loader) -> ReleaseSpec:
        unit, target, by_helm = self.pair.new, self.variant.target, self._by_helm(loader)
        source: Chart | Content = Content()
        if unit and unit.is_chart:
            source = loader.chart(unit, completed=self.pair.history is not None)
        elif unit:
            source = loader.manifests(unit, not by_helm)
            if by_helm and loader.options.skip_crds:
                source = source.holding(manifest for manifest in source.manifests if not is_in_crds(manifest))
        kubectl = KUBECTL
        if loader.options.server_side:
            kubectl = replace(SERVER_SIDE_KUBECTL, forces_conflicts=loader.options.force_conflicts)
        deployers = loader.run_config.helms_for(target) if by_helm else (kubectl,)
        return ReleaseSpec(source, target, deployers, self.variant.new_values, _reuse(loader.options))

    def _old_spec(self, loader: Loader, new: ReleaseSpec) -> ReleaseSpec | None:
        unit = self.pair.old
        source: Chart | Content | None
        if unit and unit.is_chart:
            source = self._old_chart(unit, loader, None if isinstance(new.source, Content) else new.source)
        else:
            source = self.moves.applied_to(self._old_manifests(unit, loader) if unit else None)
        target = loader.run_config.in_the_past(new.target)
        return new._replace(source=source, target=target, values=self.variant.old_values) if source else None

    def _old_chart(self, unit: Unit, loader: Loader, spare: "Chart | None") -> "Chart | Content":
        try:
            return loader.chart(unit._replace(walked=False), self.pair.history is not None, spare)
        except UnreadableError as error:
            if self.pair.history is None:
                raise
            return Content.of(problems=[error.problem], partial=True)

    def _old_manifests(self, unit: Unit, loader: Loader) -> Content:
        content = loader.manifests(unit, not self._by_helm(loader))
        if not (unit.walked or content.manifests or content.problems or loader.options.allow_empty):
            raise LintkitError(
                f"There is no Kubernetes object in {_name(unit)}, so there is nothing to compare with; "
                "pass --allow-empty if that is fine."
            )
        return content


def _start_renders(old: ReleaseSpec | None, new: ReleaseSpec, cluster: Cluster, loader: Loader) -> None:
    """All that depend on no other run side by side, and lintkit gets ready for their output meanwhile."""
    past = scenarios.prepare(old, cluster, loader.renderer, is_past=True) if old else None
    if install := scenarios.prepare(new, cluster, loader.renderer):
        from lintkit.deploy.renders import start_upgrade
        from lintkit.engine.meanwhile import chores

        if old:
            start_upgrade(install, new, cluster)
        loader.renderer.meanwhile(chores(install, past, loader.run_config.switched_off))


def _reuse(options: Options) -> Reuse:
    """Given both, Helm reuses."""
    if options.reuse_values:
        return "reuse"
    return "reset-then-reuse" if options.reset_then_reuse_values else ""


def _for_old_values(found: list[Diagnostic]) -> Iterator[Diagnostic]:
    """The chart no longer shows these values, so what they meet concerns only users who have copied them."""
    why = "this is for users whose values are like the old version's ci/ file"
    return (diagnostic.lowered("warning", why) for diagnostic in found if diagnostic.severity != "note")


def _name(unit: Unit) -> str:
    if unit.kind == "remote":
        from lintkit.sources.remote import without_credentials

        return without_credentials(unit.label)
    return unit.files[0].label if len(unit.files) == 1 and not unit.walked else unit.label


def _removed(chart: Unit) -> Diagnostic:
    message = "The chart is gone. Releases that were installed from it stay, and cannot be upgraded from here"
    return Diagnostic.at(CHART_REMOVED, message, "Uninstall them or move them.", Place(chart.label), "note")


def _with_unlisted_crds(old: ReleaseSpec, new: ReleaseSpec, cluster: Cluster, loader: Loader) -> Cluster:
    """`helm get manifest` never prints crds/, so what is absent from its output may well be installed."""
    if not isinstance(old.source, Content) or isinstance(new.source, Content):
        return cluster
    if cluster.knows_all("apiextensions.k8s.io", "CustomResourceDefinition", ""):
        return cluster
    if any("/crds/" in manifest.source.template for manifest in old.source.manifests):
        return cluster
    from lintkit.render.render import crd_content

    listed = {defined_kind(manifest) for manifest in old.source.manifests if manifest.is_crd} | set(cluster.definitions)
    crds = (m for chart in new.source.family() for m in crd_content(chart, "", loader.renderer.cache).manifests)
    unlisted = [crd for crd in crds if crd.is_crd and defined_kind(crd) not in listed]
    return assuming(unlisted, cluster, new.target)
