"""One chart explored: the search, and then a real check of each thing that it has found."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, listing
from lintkit.explore import building
from lintkit.explore.budget import RenderBudget
from lintkit.explore.checker import Checker, Verdict
from lintkit.explore.questions import RenderFault, cause_of, fault_of
from lintkit.explore.search import ChartSearch
from lintkit.explore.template_search import Counterexample
from lintkit.explore.trees import NAMESPACE, RELEASE_NAME, Assignments
from lintkit.kube.refusals import REMOVED_API, UNKNOWN_FIELD
from lintkit.manifest.values import KeyPath
from lintkit.render.chart import Chart
from lintkit.render.render import Render
from lintkit.report.finding import Reach


def by_cause(counterexamples: Iterable[Counterexample], chart: Chart) -> list[list[Counterexample]]:
    """Those that show one mistake, such as a helper's in every template. The one with the fewest values is first."""
    groups: list[list[Counterexample]] = []
    for example in sorted(counterexamples, key=lambda w: (RELEASE_NAME in w.assignments, len(w.assignments))):
        if group := next((group for group in groups if _is_same_mistake(group[0], example, chart)), None):
            group.append(example)
        else:
            groups.append([example])
    return groups


def _is_same_mistake(first: Counterexample, other: Counterexample, chart: Chart) -> bool:
    if all(building.long_name() in example.assignments.values() for example in (first, other)):
        return True
    if _is_misplaced_block(first, other) or _is_misplaced_block(other, first):
        return True
    if first.fault.template == other.fault.template and first.assignments.keys() == other.assignments.keys():
        return first.assignments == other.assignments or first.fault.rule == other.fault.rule == UNKNOWN_FIELD
    if (first.fault.rule, first.fault.field) != (other.fault.rule, other.fault.field):
        return False
    if first.fault.is_action or first.assignments.keys() == other.assignments.keys():
        return True
    culprits, text = _culprits(first), chart.text(other.fault.template)
    is_through_helper = not any(path[-1] in text for path in culprits)
    return is_through_helper and all(path in other.assignments for path in culprits)


def _is_misplaced_block(stray: Counterexample, emptied: Counterexample) -> bool:
    """With too little indent, a block's keys land beside their own key, which is left empty."""
    holder, _, key = emptied.fault.field.rpartition(".")
    is_beside = stray.fault.template == emptied.fault.template and stray.fault.field.rpartition(".")[0] == holder
    is_pair = stray.fault.rule == UNKNOWN_FIELD and emptied.fault.is_absence
    return is_pair and is_beside and any(key in path for path in stray.assignments)


def _culprits(example: Counterexample) -> list[KeyPath]:
    """The values, less those that look like the switches which lead to them."""
    given = example.assignments
    with_entries = [path for path, value in given.items() if isinstance(value, (dict, list))]
    return with_entries or [path for path, value in given.items() if not isinstance(value, bool)] or list(given)


_OTHER_NAMESPACE = "example-namespace"
# Of the counterexamples of one mistake, so many get a real check before it is given up.
_MOST_CHECKS = 2


class Bug(NamedTuple):
    diagnostic: Diagnostic
    scenario: Scenario
    assignments: Assignments


class Exploration:
    """`new` and `old` are the renders with the user's own values."""

    def __init__(self, checker: Checker, new: Render, old: Render | None, budget: RenderBudget) -> None:
        self.checker, self.budget = checker, budget
        self.search = ChartSearch(new, old, checker, budget)
        self._causes: set[object] = set()

    def run(self) -> Reach:
        is_finished = self.search.run()
        runner, branches = self.search.runner, self.search.branches
        never_rendered = tuple(name for name in self.search.object_templates if name not in runner.rendered)
        reach = Reach(len(branches), len(branches & runner.reached), never_rendered, "finished")
        if is_finished:
            return reach
        return reach._replace(ending="interrupted" if self.budget.progress.is_stopped else "out of budget")

    def start(self) -> Verdict:
        """With nothing but what the chart demands."""
        return self._news(self.search.guards.base)

    def bugs(self, start: Verdict) -> Iterator[Bug]:
        """Each cause once, with the fewest values that raise it."""
        yield from self._unreported(start.found, start, self.search.guards.base)
        for same in by_cause(self.search.counterexamples(), self.search.chart):
            yield from self._confirmed(same)
        if self.budget.progress.is_stopped:
            return
        for assignments in self.search.subchart_switches():
            yield from self._without_subchart(assignments)
        assignments = self.search.guards.base | {NAMESPACE: _OTHER_NAMESPACE}
        verdict = self._news(assignments)
        yield from self._unreported(verdict.found, verdict, assignments)

    def _without_subchart(self, assignments: Assignments) -> Iterator[Bug]:
        """A database that is switched off wants another named in its place, so only what stays then is a bug."""
        verdict = self._news(assignments)
        if verdict.has_errors:
            lasting = set(map(cause_of, self._news(self.search.with_companions(assignments)).found))
            found = [d for d in verdict.found if d.severity == "error" and cause_of(d) in lasting]
            yield from self._unreported(found, verdict, assignments)

    def _confirmed(self, same: list[Counterexample]) -> Iterator[Bug]:
        for example in same[:_MOST_CHECKS]:
            verdict = self._news(example.assignments)
            # Several faults of one object may have been folded into one finding.
            faults = [other.fault for other in same if other.assignments == example.assignments]
            if found := next((d for fault in faults for d in verdict.found if self._is_the_fault(d, fault)), None):
                if others := {other.fault.template for other in same} - {example.fault.template}:
                    found = found._replace(notes=(*found.notes, f"the search met the same in {listing(others)}"))
                yield from self._unreported([found], verdict, example.assignments)
                return

    def _is_the_fault(self, diagnostic: Diagnostic, fault: RenderFault) -> bool:
        path = self.search.chart.path(fault.template)
        if diagnostic.resource:
            return fault_of(diagnostic, fault.template) == fault and diagnostic.resource.manifest.source.file == path
        places = (diagnostic.place, *diagnostic.related_places)
        return fault.hides_others and any(place and place.file == path for place in places)

    def _unreported(self, found: list[Diagnostic], verdict: Verdict, assignments: Assignments) -> Iterator[Bug]:
        if verdict.is_demanded_more:
            return
        for diagnostic in found:
            if (cause := cause_of(diagnostic)) not in self._causes:
                self._causes.add(cause)
                yield Bug(_weighed(diagnostic, verdict.found, assignments), verdict.scenario, assignments)

    def _news(self, assignments: Assignments) -> Verdict:
        return self.budget.progress.undisturbed(partial(self._compared, assignments), self.checker.renderer.forget)

    def _compared(self, assignments: Assignments) -> Verdict:
        """Against an old version: what is new in an install, or else what is wrong with the upgrade."""
        checker = self.checker
        now = checker.install(checker.new, assignments)
        if checker.old is None or now.is_demanded_more:
            return now
        before = checker.install(checker.old, assignments)
        if not (now.has_errors or before.has_errors):
            now = checker.upgrade(checker.old, assignments)
        known = {_gist(diagnostic, before) for diagnostic in before.found}
        return now._replace(found=[diagnostic for diagnostic in now.found if _gist(diagnostic, now) not in known])


def _weighed(diagnostic: Diagnostic, found: list[Diagnostic], assignments: Assignments) -> Diagnostic:
    """What a maintainer may well leave as it is fails nothing."""
    if building.long_name() in assignments.values():
        return diagnostic.lowered("note", "a shorter name avoids this")
    is_gone = diagnostic.resource and diagnostic.resource.manifest.kind in table("api-advice.yaml")["gone"]
    if is_gone and assignments and any(d.rule == REMOVED_API and d.subject == diagnostic.subject for d in found):
        return diagnostic.lowered("note", "it is off by default, and may be meant for older clusters")
    return diagnostic


def _gist(diagnostic: Diagnostic, verdict: Verdict) -> RenderFault:
    """The same in two versions of a chart, though its lines have moved."""
    renders = verdict.scenario.renders
    file = diagnostic.resource.manifest.source.file if diagnostic.resource else diagnostic.place.file
    return fault_of(diagnostic, (file or "").removeprefix(renders.chart.path("") if renders else ""))
