"""Real checks of a chart with some values. The search only makes suggestions; what is reported comes from here."""

from typing import NamedTuple

from lintkit.checks import registry
from lintkit.checks.run import diagnose, judge, relationships
from lintkit.cluster.state import Cluster
from lintkit.deploy import scenario as scenarios
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.explore.trees import NAMESPACE, RELEASE_NAME, Assignments, as_tree
from lintkit.render import values
from lintkit.render.renderer import Renderer
from lintkit.rule import Needs
from lintkit.sources.content import Content

TRIGGER_LABEL = "the values that explore tried"


class Verdict(NamedTuple):
    scenario: Scenario
    found: list[Diagnostic]

    @property
    def is_demanded_more(self) -> bool:
        """Whether the chart itself refuses the values."""
        return any(problem.is_demand for problem in self.scenario.problems)

    @property
    def has_errors(self) -> bool:
        return any(diagnostic.severity == "error" for diagnostic in self.found)


class Checker(NamedTuple):
    new: ReleaseSpec
    old: ReleaseSpec | None
    cluster: Cluster
    renderer: Renderer

    def install(self, spec: ReleaseSpec, assignments: Assignments) -> Verdict:
        return self._verdict(_with(spec, assignments), self.cluster)

    def upgrade(self, old: ReleaseSpec, assignments: Assignments) -> Verdict:
        cluster = scenarios.install(_with(old, assignments), self.cluster, self.renderer)
        return self._verdict(_with(self.new, assignments)._replace(judges_fresh_install=False), cluster)

    def refusals(self, new: Content, old: Content | None) -> list[Diagnostic]:
        """What any Helm would refuse of some of the chart's objects; given the old ones too, of the upgrade to them."""
        spec, cluster = self.new._replace(source=new, judges_fresh_install=False), self.cluster
        if old:
            cluster = scenarios.install(spec._replace(source=old), cluster, self.renderer)
        scenario = scenarios.simulate(spec, cluster, self.renderer)
        found = [*new.problems, *(d for outcome in scenario.outcomes for d in judge([outcome]))]
        return [diagnostic for diagnostic in (*found, *relationships(scenario)) if diagnostic.severity == "error"]

    def _verdict(self, spec: ReleaseSpec, cluster: Cluster) -> Verdict:
        scenario = scenarios.simulate(spec, cluster, self.renderer)
        found = diagnose(scenario, without_extra_renders())
        return Verdict(scenario, [diagnostic for diagnostic in found if diagnostic.severity != "note"])


def without_extra_renders() -> frozenset[str]:
    """The rules to switch off, since they need renders of their own."""
    return frozenset(rule.id for rule in registry.rules().values() if Needs.CHART in rule.needs)


def _with(spec: ReleaseSpec, assignments: Assignments) -> ReleaseSpec:
    target = spec.target
    target = target._replace(
        name=assignments.get(RELEASE_NAME, target.name), namespace=assignments.get(NAMESPACE, target.namespace)
    )
    tree = as_tree(assignments)
    return spec._replace(target=target, values=(*spec.values, *([values.inline(TRIGGER_LABEL, tree)] if tree else [])))
