"""The search in one chart, from reading its templates to the values that are worth a real check."""

from collections.abc import Iterable, Iterator, Sequence

from lintkit.explore.bench import Bench, Judge, Meter
from lintkit.explore.candidates import Planner, grouped
from lintkit.explore.documentation import Documentation
from lintkit.explore.faults import Fault
from lintkit.explore.guards import Guards
from lintkit.explore.hunt import Hunt, Witness
from lintkit.explore.known import long_name
from lintkit.explore.samples import Samples
from lintkit.explore.solving import Solver
from lintkit.explore.tasks import Answer, Question, Task, ask, together
from lintkit.explore.trees import RELEASE_NAME, Assignments, descendants, fingerprint, includes, settable, value_at
from lintkit.manifest.values import Json, text_at
from lintkit.render.batch import Batch, Mark, is_rendered
from lintkit.render.chart import Chart
from lintkit.render.render import Render
from lintkit.template.conditions.reading import Reader, Template
from lintkit.template.conditions.symbols import ITEM
from lintkit.template.conditions.uses import How, Use
from lintkit.template.library import KeyPath

# Tells a bug from a switch that was turned on without the values that go with it.

_NEED_TEXT = {How.SCALAR, How.STRING, How.LINES, How.NUMBER}
_EMPTY: tuple[Json, ...] = (None, "", [], {})


def companions(given: Assignments, uses: Iterable[Use], solver: Solver, for_absence: bool) -> Assignments:
    """Samples for the values that the chart leaves blank, and that are printed with those given."""
    evaluation, samples = solver.evaluate(given), solver.samples
    found: Assignments = {}
    for use in uses:
        path = settable(use.path)
        if for_absence and path in given and use.path[len(path) : -1] == (ITEM,):
            found[path] = _with_field(found.get(path, given[path]), use.path, solver)
        is_printed = use.how in _NEED_TEXT or (for_absence and use.how is not How.TEST)
        if not path or not is_printed or path in given or value_at(solver.defaults, given, path) not in _EMPTY:
            continue
        is_nearby = any(len(other) > 1 and path[: len(other) - 1] == other[:-1] for other in given)
        if (
            (is_nearby or samples.documentation.shows(path))
            and evaluation.holds(use.conditions) is not False
            and samples.of(path)
        ):
            found[path] = samples.of(path)[0]
    return found


def _with_field(items: Json, field: KeyPath, solver: Solver) -> Json:
    """A list whose entries all have a field that the template reads."""
    sample = solver.samples.needed(field)
    if not isinstance(items, list) or sample is None:
        return items
    return [{field[-1]: sample} | item if isinstance(item, dict) else item for item in items]


def lacks_companions(
    witness: Witness, uses: Sequence[Use], solver: Solver, history: Sequence[tuple[Assignments, Answer]]
) -> Task[bool]:
    """Whether the fault goes away once more is filled in. `history` holds the template's earlier renders."""
    fault, given = witness.fault, witness.assignments
    if fault.is_absence:
        if any(part in ("", []) for value in given.values() for part in descendants(value)):
            return True
        fuller = (answer for assignments, answer in history if includes(assignments, given))
        if any(answer.has_objects and not answer.faults for answer in fuller):
            return True
    if not (more := companions(given, uses, solver, fault.is_absence)):
        return False
    answer = yield from ask(Question(given | more, witness.templates))
    return answer.is_clear and fault not in answer.faults


_WHOLE_CHART_GROUPS = 3
_OTHER_WAYS = 3
# What is found when the budget ends is still looked into, with this many more renders.
_RESERVE = 500


class Search:
    """Raises BatchError if helm cannot even load the chart with its values."""

    def __init__(self, new: Render, old: Render | None, judge: Judge, meter: Meter) -> None:
        self.chart, self.meter = new.chart, meter
        self.templates = _templates(new)
        templates = list(self.templates.values())
        self.branches = {branch.place for t in templates for branch in t.branches if branch.is_measured}
        self.object_templates = [name for name in self.templates if not name.endswith("NOTES.txt")]
        defaults = new.usage.values
        self.bench = Bench(_batch(new, self.branches), _batch(old, ()) if old else None, judge, meter, defaults)
        uses = [use for template in templates for use in template.uses]
        read = {use.path[:length] for use in uses for length in range(1, len(use.path) + 1)}
        self.solver = Solver(
            defaults, Samples(uses, Documentation(new.chart, defaults, new.given.values, read.__contains__))
        )
        self.guards = Guards(self.templates, self.solver)
        self._witnesses: list[Witness] = []
        self._hunts: dict[str, Hunt] = {}

    def run(self) -> bool:
        """Whether everything was tried within the budget."""
        return self.bench.run(self._search(), self.meter.is_used_up)

    def witnesses(self) -> list[Witness]:
        """The faults so far that are the chart's, each with values that the whole chart takes. The smallest first."""
        found: list[Witness] = []
        most = self.meter.spent + _RESERVE
        self.bench.run(together(self._vet(w, found) for w in self._witnesses), lambda: self.meter.spent >= most)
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

    def _search(self) -> Task[None]:
        start = self.guards.complete({})
        self.guards.base = (yield from self.guards.satisfied(Question(start, tuple(self.guards.by_template)))) or start
        yield from together(map(self._search_template, self.templates))
        yield from self._search_whole_chart()

    def _search_template(self, name: str) -> Task[None]:
        template = self.templates[name]
        first = yield from ask(Question(self.guards.base, (name,)))
        if self.guards.base:
            self._witnesses += (Witness(fault, self.guards.base, (name,)) for fault in first.faults)
        if not first.is_clear:
            return
        hunt = self._hunts[name] = Hunt((name,), self.guards, self._witnesses, first.faults)
        planner = Planner(template, self.solver, self.guards.base)
        yield from hunt.run(grouped([*planner.for_branches(template.branches), *planner.for_values()]))
        missed = [branch for branch in template.branches if branch.place in self.branches - self.bench.reached]
        yield from hunt.run(grouped(planner.for_branches(missed, _OTHER_WAYS)))
        yield from hunt.run(grouped(planner.for_objects({RELEASE_NAME: long_name()})))

    def _search_whole_chart(self) -> Task[None]:
        """For objects that clash with each other. Each template is switched on in the plainest way that worked."""
        names = tuple(name for name in self._hunts if name in self.bench.rendered)
        known: list[Fault] = [fault for hunt in self._hunts.values() for fault in hunt.known]
        known += (yield from ask(Question(self.guards.base, names))).faults
        planners = (Planner(self.templates[name], self.solver, self.guards.base) for name in names)
        switches = {fingerprint(c.assignments): c for planner in planners for c in planner.for_objects({})}
        hunt = Hunt(names, self.guards, self._witnesses, known)
        yield from hunt.run(
            grouped(filter(hunt.is_worth_trying, switches.values()), len(switches))[:_WHOLE_CHART_GROUPS]
        )

    def _vet(self, witness: Witness, found: list[Witness]) -> Task[None]:
        name = witness.fault.template
        history = self._hunts[name].history if name in self._hunts else []
        if (yield from lacks_companions(witness, self.templates[name].uses, self.solver, history)):
            return
        others = tuple(other for other in self.guards.by_template if other != name and other in self._hunts)
        assignments = yield from self.guards.satisfied(Question(self.guards.complete(witness.assignments), others))
        if assignments and witness.fault in (yield from ask(Question(assignments, witness.templates))).faults:
            found.append(witness._replace(assignments=assignments))


def _templates(render: Render) -> dict[str, Template]:
    """The chart's own, less the branches in its subcharts' helpers."""
    chart, reader = render.chart, Reader(render.usage.library)
    own = set(map(chart.path, chart.files))
    read = {name: reader.read(f"{chart.name}/{name}") for name in sorted(filter(is_rendered, chart.files))}
    return {name: t._replace(branches=[b for b in t.branches if b.place[0] in own]) for name, t in read.items()}


def _batch(render: Render, marks: Iterable[Mark]) -> Batch:
    spec = render.requested._replace(metadata=render.spec.metadata)
    return Batch(_lightened(render.chart, is_top=True), spec, render.renderer, marks)


def _lightened(chart: Chart, is_top: bool = False) -> Chart:
    """Without what helm would read at each start and the search does not render: crds/, and subcharts' objects."""
    files = {
        name: data
        for name, data in chart.files.items()
        if not name.startswith("crds/") and (is_top or not is_rendered(name) or b"define" in data)
    }
    return Chart(chart.label, files, list(map(_lightened, chart.subcharts)), on_disk=False)
