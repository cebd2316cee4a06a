"""`plan`: the results that `diff` would judge, turned into upgrade notes."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lintkit.commands.results import located, mask_for
from lintkit.config.settings import Settings
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.inputs import Inputs
from lintkit.discovery.variants import Variant
from lintkit.engine.pipeline import Pipeline
from lintkit.engine.result import ReleaseResult
from lintkit.engine.schedule import ClusterJob
from lintkit.engine.simulate import results_of
from lintkit.plan import build, documents, facts
from lintkit.plan.crds import Published
from lintkit.plan.notes import Notes, Part, condition, dormant_switches
from lintkit.plan.steps import Action, Plan, Step
from lintkit.render import interface
from lintkit.render.values import Argument
from lintkit.report import annotations
from lintkit.report.changes import object_changes
from lintkit.report.secrets import Mask
from lintkit.sources import remote
from lintkit.sources.discover import Unit

_RESTARTS = "Pods whose template has changed restart."


def plan(settings: Settings, inputs: Inputs, form: str, reference: str | None) -> tuple[str, bool]:
    """The document, and whether its steps get the upgrade through. `reference` names the chart in the commands."""
    planner, written = _Planner(settings, reference), []
    with Pipeline(settings, inputs) as pipeline:
        by_unit: dict[str, list[ClusterJob]] = defaultdict(list)
        for job in pipeline.jobs:
            if job.changes[0].unit:
                by_unit[job.changes[0].node.id.name].append(job)
            else:
                written += planner.of_declared(results_of(job))
        is_one_of_many = bool(written) or len(by_unit) > 1 or not inputs.is_complete
        for jobs in by_unit.values():
            written += (each for each in planner.of_unit(jobs) if not is_one_of_many or _is_news(each[0]))
    gets_through = all(notes.gets_through for notes, _ in written)
    if form == "sh":
        return documents.script([notes for notes, _ in written]), gets_through
    return "\n".join(documents.markdown(*each) for each in written) or "No release changes.\n", gets_through


class _Planner:
    def __init__(self, settings: Settings, reference: str | None) -> None:
        self.settings, self.reference = settings, reference

    def of_declared(self, results: Iterable[ReleaseResult]) -> list[tuple[Notes, Mask]]:
        """The releases of Flux, Argo CD and helmfile."""
        written = [self._notes(result) for result in results if result.scenario or result.gaps]
        return [(notes, mask) for notes, mask in written if _is_news(notes)]

    def of_unit(self, jobs: list[ClusterJob]) -> list[tuple[Notes, Mask]]:
        results = [(job, next(results_of(job))) for job in jobs]
        job, result = next((each for each in results if _is_whole(each[1])), results[0])
        notes, mask = self._notes(result)
        others = [other for _, other in results if other is not result and other.subject.setting]
        if result.gaps:
            return [(notes, mask)]
        others += (next(results_of(each)) for each in self._with_subcharts(job, result))
        parts = [notes.main]
        for other in others:
            part = self._part(other)[0].beyond(parts)
            if part.steps or part.blockers or part.cautions:
                parts.append(part._replace(condition=condition(other.subject.setting, other.scenario, part)))
        return [(notes._replace(others=parts[1:]), mask)]

    def _with_subcharts(self, job: ClusterJob, result: ReleaseResult) -> Iterator[ClusterJob]:
        """With no values given, the notes are for all users, and so for those who switch a changed subchart on."""
        renders = result.scenario.renders if result.scenario else None
        if renders and renders.old_chart and not job.changes[0].variant.new:
            for key in dormant_switches(renders.old_chart, renders.chart):
                given = (Argument("--set", f"{key}=true"),)
                yield job.with_variant(Variant(f"--set {key}=true", given, given, borrowed=True))

    def _notes(self, result: ReleaseResult) -> tuple[Notes, Mask]:
        scenario, mask = result.scenario, mask_for(result.scenario, result.subject.change)
        part, made = self._part(result)
        if scenario is None or made is None:
            return Notes(result.subject.name, result.versions, "", part), mask
        renders = scenario.renders
        changed = interface.compare(renders.old_chart, renders.chart) if renders and renders.old_chart else []
        # Of a user with values of their own, `value-ignored` says more exactly whether the change concerns them.
        is_for_all = renders is not None and not renders.spec.values
        breaks = is_for_all and (any(change.is_breaking for change in changed) or facts.narrows_kubernetes(scenario))
        name = result.subject.name if _unit(result) is None else renders.chart.name if renders else "the manifests"
        notes = Notes(name, result.versions, self._assumed(scenario, result), part, facts=facts.versions(scenario))
        changes = object_changes(made.outcomes[0], mask, scenario.before)
        return notes._replace(values=facts.values(changed, mask), changes=changes, breaks_interface=breaks), mask

    def _part(self, result: ReleaseResult) -> tuple[Part, Plan | None]:
        scenario, mask = result.scenario, mask_for(result.scenario, result.subject.change)
        found = [diagnostic for diagnostic in result.found if not annotations.is_ignored(diagnostic)]
        if scenario is None or result.unjudged:
            causes: list[Diagnostic] = [d for d in found if d.resource is None and d.severity != "note"]
            return Part("", [], located(causes, result.subject, mask), [], False, mask.text(result.unjudged)), None
        unit = _unit(result)
        published = self._published(unit, scenario) if unit else None
        upgrade = self._upgrade_step(unit, _variant(result), scenario, published) if unit else _merge_step(scenario)
        made = build.build(scenario, found, upgrade, published)
        made = made._replace(steps=_suspended(made.steps, result))
        blockers, cautions = located(made.blockers, result.subject, mask), located(made.cautions, result.subject, mask)
        cured = {step.key for step in made.steps if step.key} - {blocker.subject for blocker in made.blockers}
        refusals = located([d for d in found if d.severity == "error" and d.subject in cured], result.subject, mask)
        return Part("", made.steps, blockers, cautions, made.is_breaking, causes=refusals), made

    def _assumed(self, scenario: Scenario, result: ReleaseResult) -> str:
        target, said = scenario.target, assumed(self.settings, scenario)
        if not scenario.renders:
            return said
        values = _variant(result).name or ("the values given" if scenario.spec.values else "the chart's default values")
        return f"{said} The release is {target.name}, in namespace {target.namespace}, with {values}."

    def _published(self, unit: Unit, scenario: Scenario) -> Published | None:
        if not scenario.renders:
            return None
        chart = scenario.renders.chart
        if self.reference:
            return Published(chart, [self.reference, f"--version={chart.version}"])
        if unit.kind != "remote":
            return None
        address = remote.from_argument(remote.without_credentials(unit.label), self.settings.options.plain_http)
        name, options = remote.helm_words(address)
        return Published(chart, [name, *options])

    def _upgrade_step(self, unit: Unit, variant: Variant, scenario: Scenario, published: Published | None) -> Step:
        target = scenario.target
        if not scenario.deployers[0].helm:
            words = ["kubectl", "apply", *scenario.deployers[0].options()]
            words += [f"--filename={file.path}" for file in unit.files] or [f"--kustomize={unit.path}"]
            words += [f"--namespace={target.namespace}"] if target.namespace != "default" else []
            return Step(Action.UPGRADE, None, "Apply the manifests", _RESTARTS, [shlex.join(words)])
        options = [f"--namespace={target.namespace}", *(f"{a.flag}={a.text}" for a in variant.new)]
        options += scenario.deployers[0].options() + ([] if target.hooks else ["--no-hooks"])
        if scenario.spec.reuse:
            options.append(f"--{scenario.spec.reuse}-values")
        elif variant.old and not variant.new:
            options.append("--reset-values")  # given no values at all, Helm would keep the old release's
        chart = shlex.join(published.words) if published else _local_chart(unit)
        needs_build = self.settings.may_download_charts and unit.path.is_dir() and not published
        commands = [f"helm dependency build {chart}"] if needs_build else []
        commands.append(f"helm upgrade {target.name} {chart} {shlex.join(options)}")
        return Step(Action.UPGRADE, None, "Upgrade", _RESTARTS, commands)


def assumed(settings: Settings, scenario: Scenario) -> str:
    deployers = " and ".join(deployer.name for deployer in scenario.deployers)
    return f"Worked out for Kubernetes {next(iter(settings.targets))} with {deployers}."


def _unit(result: ReleaseResult) -> Unit | None:
    return result.subject.change.unit if result.subject.change else None


def _variant(result: ReleaseResult) -> Variant:
    return result.subject.change.variant if result.subject.change else Variant()


def _is_whole(result: ReleaseResult) -> bool:
    return not result.gaps and not (result.scenario and result.scenario.new.partial)


def _merge_step(scenario: Scenario) -> Step:
    title = "Merge the change" if scenario.deployers[0].advice else "Deploy the change with `helmfile apply`"
    return Step(Action.UPGRADE, None, title, _RESTARTS, [])


def _suspended(steps: list[Step], result: ReleaseResult) -> list[Step]:
    """A controller would put back what is deleted by hand before the change has reached it."""
    change = result.subject.change
    suspend, resume = change.node.declaration.suspension() if change else ((), ())
    if not suspend or not any(step.action is Action.DELETE for step in steps):
        return steps
    cost = (
        "Nothing is deployed for it until it is resumed. If git sets that field too, suspend what applies it as well."
    )
    first = Step(Action.SUSPEND, None, f"Suspend {result.subject.name}", cost, list(suspend))
    wait = 'echo "Merge the change, and press Enter once the cluster has fetched it." && read -r _'
    last = Step(Action.RESUME, None, f"Resume {result.subject.name}", "The change is deployed now.", [wait, *resume])
    return sorted([first, *steps, last], key=lambda step: max(step.action, Action.DELETE))


def _is_news(notes: Notes) -> bool:
    return bool(notes.changes or notes.main.cautions or notes.values) or not notes.gets_through


def _local_chart(unit: Unit) -> str:
    if unit.kind != "chart":
        return '"${CHART:?set CHART to the chart that rendered these manifests}"'
    return shlex.quote(unit.label if unit.label.startswith((".", "/")) else f"./{unit.label}")
