"""`plan`: the cases that `diff` would judge, turned into upgrade notes."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.engine.cases import Case
from lintkit.engine.loading import Loader
from lintkit.engine.pairing import Pair
from lintkit.engine.result import located, mask_for
from lintkit.engine.run import Run
from lintkit.engine.selection import Selection
from lintkit.engine.unit_job import UnitJob
from lintkit.engine.variants import Variant
from lintkit.plan import build, documents, facts
from lintkit.plan.changes import object_changes
from lintkit.plan.crds import Published
from lintkit.plan.notes import Notes, Part, condition, dormant_switches
from lintkit.plan.steps import Action, Plan, Step
from lintkit.render import interface
from lintkit.render.renderer import Renderer
from lintkit.render.values import Argument
from lintkit.report import annotations
from lintkit.report.secrets import Mask
from lintkit.sources import remote
from lintkit.sources.discover import Unit

_RESTARTS = "Pods whose template has changed restart."


def plan(run: Run, selection: Selection, form: str, reference: str | None) -> tuple[str, bool]:
    """The document, and whether its steps get the upgrade through. `reference` names the chart in the commands."""
    run_config, written = run.run_config(selection), []
    with Renderer() as renderer:
        loader = Loader(run_config, renderer)
        planner = _Planner(run, loader, reference)
        if selection.trees:
            from lintkit.engine.gitops.repository import Repository

            repository = Repository(run, selection.trees, loader)
            written += planner.of_declared(repository.cases())
            selection = repository.rest_of(selection)
        by_unit: dict[Pair, list[UnitJob]] = defaultdict(list)
        for job in run.jobs(selection, run_config):
            by_unit[job.pair] += [job] if job.variant.target == run.settings.target else []
        is_one_of_many = bool(written) or len(by_unit) > 1 or not selection.is_complete
        for jobs in by_unit.values():
            written += (each for each in planner.of_unit(jobs) if not is_one_of_many or _is_news(each[0]))
    gets_through = all(notes.gets_through for notes, _ in written)
    if form == "sh":
        return documents.script([notes for notes, _ in written]), gets_through
    return "\n".join(documents.markdown(*each) for each in written) or "No release changes.\n", gets_through


class _Planner:
    def __init__(self, run: Run, loader: Loader, reference: str | None) -> None:
        self.run, self.loader, self.reference = run, loader, reference

    def of_declared(self, cases: Iterable[Case]) -> list[tuple[Notes, Mask]]:
        """The releases of Flux, Argo CD and helmfile."""
        written = [self._notes(case, None) for case in cases if case.scenario or case.unjudged]
        return [(notes, mask) for notes, mask in written if _is_news(notes)]

    def of_unit(self, own: list[UnitJob]) -> list[tuple[Notes, Mask]]:
        # ci/ files are examples: what a reader of the notes has is the defaults.
        if any("ci/" in job.variant.label for job in own):
            own.insert(0, own[0]._replace(variant=self.run.variants.given_only()))
        cases = [(job, next(job.cases(self.loader))) for job in own]
        job, case = next((each for each in cases if not each[1].unjudged), cases[0])
        notes, mask = self._notes(case, job)
        others = [each for each in cases if each[0] is not job and each[1].variant]
        if case.unjudged:
            return [(notes, mask)]
        others += ((each, next(each.cases(self.loader))) for each in self._with_subcharts(job, case))
        parts = [notes.main]
        for other_job, other in others:
            part = self._part(other, other_job)[0].beyond(parts)
            if part.steps or part.blockers or part.cautions:
                parts.append(part._replace(condition=condition(other.variant, other.scenario, part)))
        return [(notes._replace(others=parts[1:]), mask)]

    def _with_subcharts(self, job: UnitJob, case: Case) -> Iterator[UnitJob]:
        """With no values given, the notes are for all users, and so for those who switch a changed subchart on."""
        renders = case.scenario.renders if case.scenario else None
        if renders and renders.old_chart and not job.variant.new_values:
            for key in dormant_switches(renders.old_chart, renders.chart):
                given = (Argument("--set", f"{key}=true"),)
                yield job._replace(
                    variant=Variant(f"--set {key}=true", job.variant.target, given, given, borrowed=True)
                )

    def _notes(self, case: Case, job: UnitJob | None) -> tuple[Notes, Mask]:
        scenario, mask = case.scenario, mask_for(case.scenario)
        part, made = self._part(case, job)
        if scenario is None or made is None:
            return Notes(case.name, case.versions, "", part), mask
        renders = scenario.renders
        changed = interface.compare(renders.old_chart, renders.chart) if renders and renders.old_chart else []
        # Of a user with values of their own, `value-ignored` says more exactly whether the change concerns them.
        is_for_all = renders is not None and not renders.spec.values
        breaks = is_for_all and (any(change.is_breaking for change in changed) or facts.narrows_kubernetes(scenario))
        name = case.name if job is None else renders.chart.name if renders else "the manifests"
        notes = Notes(name, case.versions, self._assumed(scenario, case), part, facts=facts.versions(scenario))
        changes = object_changes(made.outcomes, made.steps, mask)
        return notes._replace(values=facts.values(changed, mask), changes=changes, breaks_interface=breaks), mask

    def _part(self, case: Case, job: UnitJob | None) -> tuple[Part, Plan | None]:
        scenario, mask = case.scenario, mask_for(case.scenario)
        found = [diagnostic for diagnostic in case.found if not annotations.is_ignored(diagnostic)]
        if scenario is None or case.unjudged:
            causes: list[Diagnostic] = [d for d in found if d.resource is None and d.severity != "note"]
            return Part("", [], located(causes, case, mask), [], False, mask.text(case.unjudged)), None
        published = self._published(job.pair.unit, scenario) if job else None
        upgrade = self._upgrade_step(job, scenario, published) if job else _merge_step(scenario)
        made = build.build(scenario, found, upgrade, published)
        made = made._replace(steps=_suspended(made.steps, case))
        blockers, cautions = located(made.blockers, case, mask), located(made.cautions, case, mask)
        cured = {step.key for step in made.steps if step.key} - {blocker.subject for blocker in made.blockers}
        refusals = located([d for d in found if d.severity == "error" and d.subject in cured], case, mask)
        return Part("", made.steps, blockers, cautions, made.is_breaking, causes=refusals), made

    def _assumed(self, scenario: Scenario, case: Case) -> str:
        target, said = scenario.target, assumed(self.run, scenario)
        if not scenario.renders:
            return said
        values = case.variant or ("the values given" if scenario.spec.values else "the chart's default values")
        return f"{said} The release is {target.name}, in namespace {target.namespace}, with {values}."

    def _published(self, unit: Unit, scenario: Scenario) -> Published | None:
        if not scenario.renders:
            return None
        chart = scenario.renders.chart
        if self.reference:
            return Published(chart, [self.reference, f"--version={chart.version}"])
        if unit.kind != "remote":
            return None
        address = remote.from_argument(remote.without_credentials(unit.label), self.run.options.plain_http)
        name, options = remote.helm_words(address)
        return Published(chart, [name, *options])

    def _upgrade_step(self, job: UnitJob, scenario: Scenario, published: Published | None) -> Step:
        unit, variant, target = job.pair.unit, job.variant, scenario.target
        if not scenario.deployers[0].helm:
            words = ["kubectl", "apply", *scenario.deployers[0].options()]
            words += [f"--filename={file.path}" for file in unit.files] or [f"--kustomize={unit.path}"]
            words += [f"--namespace={target.namespace}"] if target.namespace != "default" else []
            return Step(Action.UPGRADE, None, "Apply the manifests", _RESTARTS, [shlex.join(words)])
        options = [f"--namespace={target.namespace}", *(f"{a.flag}={a.text}" for a in variant.new_values)]
        options += scenario.deployers[0].options() + ([] if target.hooks else ["--no-hooks"])
        if scenario.spec.reuse:
            options.append(f"--{scenario.spec.reuse}-values")
        elif variant.old_values and not variant.new_values:
            options.append("--reset-values")  # given no values at all, Helm would keep the old release's
        chart = shlex.join(published.words) if published else _local_chart(unit)
        needs_build = self.run.options.build_dependencies and unit.path.is_dir() and not published
        commands = [f"helm dependency build {chart}"] if needs_build else []
        commands.append(f"helm upgrade {target.name} {chart} {shlex.join(options)}")
        return Step(Action.UPGRADE, None, "Upgrade", _RESTARTS, commands)


def assumed(run: Run, scenario: Scenario) -> str:
    deployers = " and ".join(deployer.name for deployer in scenario.deployers)
    return f"Worked out for Kubernetes {next(iter(run.settings.targets))} with {deployers}."


def _merge_step(scenario: Scenario) -> Step:
    title = "Merge the change" if scenario.deployers[0].advice else "Deploy the change with `helmfile apply`"
    return Step(Action.UPGRADE, None, title, _RESTARTS, [])


def _suspended(steps: list[Step], case: Case) -> list[Step]:
    """A controller would put back what is deleted by hand before the change has reached it."""
    suspend, resume = case.suspension
    if not suspend or not any(step.action is Action.DELETE for step in steps):
        return steps
    cost = (
        "Nothing is deployed for it until it is resumed. If git sets that field too, suspend what applies it as well."
    )
    first = Step(Action.SUSPEND, None, f"Suspend {case.name}", cost, list(suspend))
    wait = 'echo "Merge the change, and press Enter once the cluster has fetched it." && read -r _'
    last = Step(Action.RESUME, None, f"Resume {case.name}", "The change is deployed now.", [wait, *resume])
    return sorted([first, *steps, last], key=lambda step: max(step.action, Action.DELETE))


def _is_news(notes: Notes) -> bool:
    return bool(notes.changes or notes.main.cautions or notes.values) or not notes.gets_through


def _local_chart(unit: Unit) -> str:
    if unit.kind != "chart":
        return '"${CHART:?set CHART to the chart that rendered these manifests}"'
    return shlex.quote(unit.label if unit.label.startswith((".", "/")) else f"./{unit.label}")
