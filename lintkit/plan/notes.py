"""Upgrade notes before they are printed: one plan, and what other sets of values add to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lintkit.deploy.scenario import Scenario
from lintkit.formats import semver
from lintkit.manifest.values import KeyPath, dig, show
from lintkit.plan.steps import Action, Step
from lintkit.render import value_tree
from lintkit.render.chart import Chart
from lintkit.render.coalesce import ValuesScope
from lintkit.render.usage import Usage
from lintkit.report.finding import Finding, ObjectChange
from lintkit.report.formats import markdown as md
from lintkit.report.formats.markdown import Transition


class Part(NamedTuple):
    """The way through for one set of values."""

    condition: str  # in Markdown: "`redis.enabled` is true"
    steps: list[Step]
    blockers: list[Finding]
    cautions: list[Finding]
    is_breaking: bool
    unjudged: str = ""  # why there is no plan
    causes: Sequence[Finding] = ()  # the refusals that the steps get past

    def beyond(self, others: "list[Part]") -> "Part":
        """Without what the other parts say already."""
        done = {(step.action, step.key) for other in others for step in other.steps}
        said = {(f.rule, f.message) for other in others for f in (*other.blockers, *other.cautions, *other.causes)}
        return self._replace(
            steps=[s for s in self.steps if (s.action, s.key) not in done and s.action is not Action.UPGRADE],
            blockers=[finding for finding in self.blockers if (finding.rule, finding.message) not in said],
            causes=[finding for finding in self.causes if (finding.rule, finding.message) not in said],
            cautions=[finding for finding in self.cautions if (finding.rule, finding.message) not in said],
        )


class Notes(NamedTuple):
    name: str
    versions: tuple[str, str]  # empty where a side is no chart
    assumed: str
    main: Part
    target: str = ""  # the cluster, chart or folder that its commands are for
    no_script: str = ""  # why its steps may be read, but not run as they are
    others: list[Part] = []  # noqa: RUF012
    facts: list[Transition] = []  # noqa: RUF012
    values: dict[str, list[Transition]] = {}  # noqa: RUF012
    changes: list[ObjectChange] = []  # noqa: RUF012
    breaks_interface: bool = False

    @property
    def title(self) -> str:
        old, new = self.versions
        return f"Upgrading {self.name}" + (f" from {old} to {new}" if old and new and old != new else "")

    @property
    def gets_through(self) -> bool:
        return not self.main.unjudged and not any(part.blockers for part in (self.main, *self.others))

    @property
    def is_news(self) -> bool:
        main = self.main
        return (
            bool(self.changes or self.values or self.others or main.cautions or main.steps[1:]) or not self.gets_through
        )

    @property
    def verdict(self) -> str:
        if self.main.unjudged:
            return f"This upgrade could not be judged: {self.main.unjudged.rstrip('.')}."
        if self.main.is_breaking:
            return f"This upgrade is breaking{self._bump}."
        if self.breaks_interface or any(part.is_breaking for part in self.others):
            return f"This upgrade is breaking for some values{self._bump}."
        if len(self.main.steps) > 1 or any(part.steps for part in self.others):
            return "This upgrade breaks nothing, but takes a step by hand."
        return "This upgrade needs no preparation."

    @property
    def _bump(self) -> str:
        old, new = self.versions
        if not (old and new):
            return ""
        if semver.admits_break(old, new):
            return ", and the chart's version bump admits it"
        return f", and the chart's version bump does not admit it: {semver.next_breaking(old)} would"


# The values under which a part of the notes holds.

_MOST_KEYS = 3


def dormant_switches(old: Chart, new: Chart) -> Iterator[str]:
    """The condition of each subchart that has another version and is off by default."""
    before, top = ValuesScope(old).children, ValuesScope(new)
    enabled = set(top.enabled(top.defaults))
    for name, child in top.children.items():
        has_changed = name in before and before[name].chart.version != child.chart.version
        if has_changed and child not in enabled and child.switches():
            yield ".".join(child.switches()[0])


def condition(label: str, scenario: Scenario | None, part: Part) -> str:
    """In Markdown, to follow "If": the set's switches that decide whether the part's objects are rendered."""
    if scenario and not scenario.spec.values:
        return "you use the default values"
    file = label.removeprefix("the old ")
    like_these = f"your values are like those of {label.removesuffix(file)}{md.code(file)}"
    if scenario is None or scenario.renders is None:
        return like_these
    given = value_tree.merge(scenario.spec.values)
    usage = Usage(ValuesScope(scenario.renders.chart), given.values)
    names = {step.key[1::2] for step in part.steps if step.key}
    names |= {(f.object.kind, f.object.name) for f in (*part.blockers, *part.cautions) if f.object}
    templates = {r.manifest.source.template for r in scenario.new.all if (r.key.kind, r.key.name) in names}
    guards = set.intersection(*(_guards(usage, template) for template in templates)) if templates else set()
    switches = [
        leaf
        for leaf in given.leaves.values()
        if leaf.path in guards and isinstance(leaf.value, bool) and leaf.value != dig(usage.top.defaults, *leaf.path)
    ]
    if not 0 < len(switches) <= _MOST_KEYS:
        return like_these
    return " and ".join(f"{md.code('.'.join(leaf.path))} is {show(leaf.value)}" for leaf in switches)


def _guards(usage: Usage, template: str) -> set[KeyPath]:
    """The keys that the outermost conditions of a template test, and those that switch its chart on."""
    scopes = (scope for scope in usage.top.family() if template.startswith(f"{scope.helm_path}/"))
    found = {path for scope in scopes for path in scope.switches()}
    sites = usage.run(template).sites if usage.has_template(template) else ()
    return found | {read.path for site in sites if site.branches for read in site.reads}
