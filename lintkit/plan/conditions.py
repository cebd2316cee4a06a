"""The values under which a part of the notes holds."""

from collections.abc import Iterator

from lintkit.deploy.scenario import Scenario
from lintkit.manifest.values import dig, show
from lintkit.plan.notes import Part
from lintkit.render import value_tree
from lintkit.render.chart import Chart
from lintkit.render.coalesce import Scope
from lintkit.render.reads.usage import Usage
from lintkit.render.value_tree import KeyPath
from lintkit.report.formats import markdown as md

_MOST_KEYS = 3


def dormant_switches(old: Chart, new: Chart) -> Iterator[str]:
    """The condition of each subchart that has another version and is off by default."""
    before, top = Scope(old).children, Scope(new)
    enabled = set(top.enabled(top.defaults))
    for name, child in top.children.items():
        has_changed = name in before and before[name].chart.version != child.chart.version
        if has_changed and child not in enabled and child.switches():
            yield ".".join(child.switches()[0])


def condition(label: str, scenario: Scenario | None, part: Part) -> str:
    """In Markdown, to follow "If": the set's switches that decide whether the part's objects are rendered."""
    file = label.removeprefix("the old ")
    like_these = f"your values are like those of {label.removesuffix(file)}{md.code(file)}"
    if scenario is None or scenario.renders is None:
        return like_these
    given = value_tree.merge(scenario.spec.values)
    usage = Usage(Scope(scenario.renders.chart), given.values)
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
