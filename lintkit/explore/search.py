"""The search in one chart, from reading its templates to the values that are worth a real check."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from lintkit.explore.blame import companions, is_the_searchs_own
from lintkit.explore.budget import RenderBudget
from lintkit.explore.building import long_name
from lintkit.explore.candidates import CandidatePlanner, grouped
from lintkit.explore.checker import Checker
from lintkit.explore.documentation import Documentation
from lintkit.explore.questions import Question, RenderFault, SearchTask, ask, together
from lintkit.explore.runner import BatchRunner
from lintkit.explore.samples import Samples
from lintkit.explore.solving import Solver
from lintkit.explore.template_search import Counterexample, Guards, TemplateSearch
from lintkit.explore.trees import RELEASE_NAME, Assignments, fingerprint, value_at
from lintkit.manifest.values import KeyPath, text_at
from lintkit.render.batch import Batch, Mark, is_rendered
from lintkit.render.chart import Chart
from lintkit.render.render import Render
from lintkit.render.value_tree import leaves_of
from lintkit.template.conditions.reading import ConditionReader, TemplateFacts

_WHOLE_CHART_GROUPS = 3
_OTHER_WAYS = 3
_MOST_BASES = 3
# What is found when the budget ends is still looked into, with this many more renders.
_RESERVE = 1500


class ChartSearch:
    """Raises BatchError if helm cannot even load the chart with its values."""

    def __init__(self, new: Render, old: Render | None, checker: Checker, budget: RenderBudget) -> None:
        self.chart, self.budget, self._checker, self._usage = new.chart, budget, checker, new.usage
        self.templates = _templates(new)
        templates = list(self.templates.values())
        self.branches = {branch.place for t in templates for branch in t.branches if branch.is_measured}
        self.object_templates = [name for name in self.templates if not name.endswith("NOTES.txt")]
        defaults = new.usage.values
        self.runner = BatchRunner(
            _batch(new, self.branches), _batch(old, ()) if old else None, checker.refusals, budget, defaults
        )
        uses = [use for template in templates for use in template.uses]
        read = {use.path[:length] for use in uses for length in range(1, len(use.path) + 1)}
        self.solver = Solver(
            defaults, Samples(uses, Documentation(new.chart, defaults, new.given.values, read.__contains__))
        )
        self.guards = Guards(self.templates, self.solver)
        self._counterexamples: list[Counterexample] = []
        self._searches: dict[str, TemplateSearch] = {}

    def run(self) -> bool:
        """Whether everything was tried within the budget."""
        return self.runner.run(self._search(), self.budget.is_used_up)

    def counterexamples(self) -> list[Counterexample]:
        """The faults so far that are the chart's, each with values that the whole chart takes. The smallest first."""
        found: list[Counterexample] = []
        most = self.budget.spent + _RESERVE
        self.runner.run(together(self._vet(w, found) for w in self._counterexamples), lambda: self.budget.spent >= most)
        return sorted(found, key=lambda w: (len(w.assignments), w.fault.template, fingerprint(w.assignments)))

    def subchart_switches(self) -> Iterator[Assignments]:
        """Helm settles which subcharts are on before any template runs, so each of these needs a render of its own."""
        conditions = (text_at(entry, "condition").partition(",")[0].strip() for entry in self.chart.dependencies)
        for path in dict.fromkeys(tuple(condition.split(".")) for condition in conditions):
            if value_at(self.solver.defaults, {}, path) is True:
                guards = [guard for own in self.guards.by_template.values() for guard in own]
                yield self.solver.past_guards(guards, self.guards.complete(self.guards.base | {path: False}))

    def with_companions(self, assignments: Assignments) -> Assignments:
        """With the blanks filled that the assignments bring into play."""
        uses = [use for template in self.templates.values() for use in template.uses]
        before, after = (companions(given, uses, self.solver, False) for given in (self.guards.base, assignments))
        return assignments | {path: value for path, value in after.items() if path not in before}

    def _search(self) -> SearchTask[None]:
        self.guards.base = yield from self._base()
        yield from together(map(self._search_template, self.templates))
        yield from self._search_whole_chart()
        yield from self._flip_switches()

    def _base(self) -> SearchTask[Assignments]:
        """What the chart demands. Where that cannot be made up, one of its ci/ files may have it."""
        documentation = self.solver.samples.documentation
        files = (dict(leaves_of(file)) for file in documentation.ci_files if file)
        tried = []
        for file in ({}, *sorted(files, key=len)[:_MOST_BASES]):
            start = self.guards.complete({path: file[path] for path in file if documentation.changes(path, file[path])})
            tried.append((yield from self.guards.satisfied(Question(start, tuple(self.guards.by_template)))) or start)
            check = partial(self._checker.install, self._checker.new, tried[-1])
            if not self.budget.progress.undisturbed(check, self._checker.renderer.forget).is_demanded_more:
                return tried[-1]
        return tried[0]

    def _search_template(self, name: str) -> SearchTask[None]:
        template = self.templates[name]
        first = yield from ask(Question(self.guards.base, (name,)))
        if self.guards.base:
            self._counterexamples += (Counterexample(fault, self.guards.base, (name,)) for fault in first.faults)
        if not first.is_clear:
            return
        search = self._searches[name] = TemplateSearch((name,), self.guards, self._counterexamples, first.faults)
        planner = CandidatePlanner(template, self.solver, self.guards.base)
        yield from search.run(grouped([*planner.for_branches(template.branches), *planner.for_values()]))
        yield from search.run(grouped(planner.for_types()))
        missed = [branch for branch in template.branches if branch.place in self.branches - self.runner.reached]
        yield from search.run(grouped(planner.for_branches(missed, _OTHER_WAYS)))
        yield from search.run(grouped(planner.for_objects({RELEASE_NAME: long_name()})))

    def _search_whole_chart(self) -> SearchTask[None]:
        """For objects that clash with each other. Each template is switched on in the plainest way that worked."""
        names = tuple(name for name in self._searches if name in self.runner.rendered)
        known: list[RenderFault] = [fault for search in self._searches.values() for fault in search.known]
        known += (yield from ask(Question(self.guards.base, names))).faults
        planners = (CandidatePlanner(self.templates[name], self.solver, self.guards.base) for name in names)
        switches = {fingerprint(c.assignments): c for planner in planners for c in planner.for_objects({})}
        search = TemplateSearch(names, self.guards, self._counterexamples, known)
        yield from search.run(
            grouped(filter(search.is_worth_trying, switches.values()), len(switches))[:_WHOLE_CHART_GROUPS]
        )

    def _flip_switches(self) -> SearchTask[None]:
        """For those that a template reads in a way that was not followed. One may hide another, so each goes alone."""
        switches: dict[str, list[KeyPath]] = defaultdict(list)
        for path, value in leaves_of(self._usage.top.own_defaults):
            if isinstance(value, bool) and self.solver.samples.of(path):
                for file in self._usage.readers(path):
                    switches[file.path].append(path)
        planners = {
            name: CandidatePlanner(self.templates[name], self.solver, self.guards.base) for name in self._searches
        }
        yield from together(
            search.run(grouped(planners[name].for_switches(switches[self.chart.path(name)]), 1))
            for name, search in self._searches.items()
        )

    def _vet(self, example: Counterexample, found: list[Counterexample]) -> SearchTask[None]:
        name = example.fault.template
        history = self._searches[name].history if name in self._searches else []
        if (yield from is_the_searchs_own(example, self.templates[name].uses, self.guards, history)):
            return
        others = tuple(other for other in self.guards.by_template if other != name and other in self._searches)
        assignments = yield from self.guards.satisfied(Question(self.guards.complete(example.assignments), others))
        if assignments and example.fault in (yield from ask(Question(assignments, example.templates))).faults:
            found.append(example._replace(assignments=assignments))


def _templates(render: Render) -> dict[str, TemplateFacts]:
    """The chart's own, less the branches in its subcharts' helpers."""
    chart, reader = render.chart, ConditionReader(render.usage.library)
    own = set(map(chart.path, chart.files))
    read = {name: reader.read(f"{chart.name}/{name}") for name in sorted(filter(is_rendered, chart.files))}
    for name, template in read.items():
        template.branches[:] = [branch for branch in template.branches if branch.place[0] in own]
        if name.endswith("NOTES.txt"):  # it is no YAML, so nothing lands in a field
            template.uses[:] = [use._replace(landing=()) for use in template.uses]
    return read


def _batch(render: Render, marks: Iterable[Mark]) -> Batch:
    spec = render.requested._replace(metadata=render.spec.metadata)
    return Batch(_lightened(render.chart, is_top=True), spec, render.runner, marks)


def _lightened(chart: Chart, is_top: bool = False) -> Chart:
    """Without what helm would read at each start and the search does not render: crds/, and subcharts' objects."""
    files = {
        name: data
        for name, data in chart.files.items()
        if not name.startswith("crds/") and (is_top or not is_rendered(name) or b"define" in data)
    }
    return Chart(chart.label, files, list(map(_lightened, chart.subcharts)), on_disk=False)
