"""`plan`: the results that `diff` would judge, turned into upgrade notes."""

from collections import defaultdict
from collections.abc import Iterator

from lintkit.commands.results import located, mask_for
from lintkit.config.settings import Settings
from lintkit.deploy.helmfile import HelmUnderHelmfile
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, listing
from lintkit.discovery.inputs import Inputs
from lintkit.discovery.variants import Variant
from lintkit.engine.blame import guess_in
from lintkit.engine.pairing import ReleaseChange
from lintkit.engine.pipeline import Pipeline
from lintkit.engine.result import ReleaseResult
from lintkit.engine.schedule import ClusterJob
from lintkit.engine.simulate import results_of
from lintkit.plan import build, documents, facts, upgrade
from lintkit.plan.crds import Published
from lintkit.plan.notes import Notes, Part, condition, dormant_switches
from lintkit.plan.script import script
from lintkit.plan.steps import Action, Plan, Step
from lintkit.render import interface
from lintkit.render.values import Argument, Arguments
from lintkit.report import annotations, ignores
from lintkit.report.changes import object_changes
from lintkit.report.finding import ObjectChange
from lintkit.report.formats.verdict import deployers_in_words
from lintkit.report.secrets import Mask
from lintkit.rule import Certainty
from lintkit.sources import remote
from lintkit.sources.discover import Unit


def plan(settings: Settings, inputs: Inputs, form: str, reference: str | None) -> tuple[str, bool]:
    """The document, and whether its steps get the upgrade through. `reference` names the chart in the commands."""
    planner = _Planner(settings, inputs, reference)
    of_others: list[Notes] = []
    with Pipeline(settings, inputs) as pipeline:
        by_unit: dict[str, list[ClusterJob]] = defaultdict(list)
        for job in pipeline.jobs:
            if job.changes[0].unit:
                by_unit[job.changes[0].node.id.name].append(job)
            else:
                of_others += map(planner.notes, results_of(job))
        of_units = list(map(planner.of_unit, by_unit.values()))
        remarks = (each for each in pipeline.remarks() if any(d.severity != "note" for d in each.found))
        of_others += map(planner.notes, remarks)
    written = [notes for notes in of_others if notes.is_news]
    is_one_of_many = bool(written) or len(of_units) > 1 or not inputs.is_complete
    written += (notes for notes in of_units if notes.is_news or not is_one_of_many)
    gets_through = all(notes.gets_through for notes in written)
    return script(written) if form == "sh" else documents.markdown(written), gets_through


def as_configured(result: ReleaseResult, settings: Settings) -> list[Diagnostic]:
    """What `diff` would show of a result: without what is ignored, and at the config's levels."""
    config, found = settings.config, [each for each in result.found if not annotations.is_ignored(each)]
    findings = located(found, result.subject, Mask([]))
    kept = set(map(id, ignores.apply(findings, config.ignores(), config.root)[0]))
    return [
        each if shown.severity == each.severity else each._replace(level=shown.severity, certainty=Certainty.PROVED)
        for each, finding in zip(found, findings, strict=True)
        if id(finding) in kept
        for shown in ignores.with_levels([finding], config.levels, config.select)
    ]


def is_whole(result: ReleaseResult) -> bool:
    """A chart may refuse its own defaults on purpose, which is no gap, and leaves nothing to go by."""
    scenario = result.scenario
    is_refused = scenario and any(each.is_demand for each in (*scenario.problems, *scenario.old_problems))
    return not (result.gaps or is_refused or (scenario and scenario.new.partial))


def assumed(settings: Settings, scenario: Scenario) -> str:
    deployers = deployers_in_words([deployer.name for deployer in scenario.deployers])
    return f"Worked out for Kubernetes {', '.join(settings.targets)} with {deployers}."


class _Planner:
    def __init__(self, settings: Settings, inputs: Inputs, reference: str | None) -> None:
        self.settings, self.inputs, self.reference = settings, inputs, reference

    def of_unit(self, jobs: list[ClusterJob]) -> Notes:
        """The first set of values that can be judged leads, and the notes say what each further one adds."""
        results = [(job, result) for job in jobs for result in results_of(job)]
        usable = [each for each in results if is_whole(each[1])] or [each for each in results if each[1].gaps]
        job, result = (usable or results)[0]
        notes = self.notes(result)
        others = [other for _, other in results if other is not result and (is_whole(other) or other.found)]
        others += (next(results_of(each)) for each in self._with_subcharts(job, result))
        parts = [notes.main]
        for other in others:
            part = self._part(other, mask_for(other.scenario, other.subject.change))[0].beyond(parts)
            if part.steps or part.blockers or part.cautions:
                label = _variant(other).name
                version = other.subject.setting.removesuffix(label).rstrip(", ")
                is_other_version = version and not result.subject.setting.startswith(version)
                said = [f"you run {version}"] if is_other_version else []
                said += [condition(label, other.scenario, part)] if label != _variant(result).name else []
                parts.append(part._replace(condition=" and ".join(said)))
        no_script = notes.no_script or _why_no_script(result, [each for _, each in results])
        return notes._replace(others=parts[1:], no_script=no_script)

    def notes(self, result: ReleaseResult) -> Notes:
        scenario, change = result.scenario, result.subject.change
        mask = mask_for(scenario, change)
        part, made = self._part(result, mask)
        if scenario is None or made is None or change is None:
            return Notes(result.subject.name or "the repository", result.versions, "", part)
        renders = scenario.renders
        changed = interface.compare(renders.old_chart, renders.chart) if renders and renders.old_chart else []
        # Of a user with values of their own, `value-ignored` says more exactly whether the change concerns them.
        is_for_all = renders is not None and all(argument.is_example for argument in renders.spec.values)
        return Notes(
            result.subject.name if change.unit is None else renders.chart.name if renders else "the manifests",
            result.versions,
            self._assumed(scenario, change.variant),
            part,
            target=change.unit.label if change.unit else _cluster_of(change),
            no_script=f"No script is written on a guess: {guess.reason}." if (guess := guess_in(change)) else "",
            facts=facts.versions(scenario),
            values=facts.values(changed, mask),
            changes=_changes(made, scenario, mask),
            breaks_interface=is_for_all and (any(c.is_breaking for c in changed) or facts.narrows_kubernetes(scenario)),
        )

    def _with_subcharts(self, job: ClusterJob, result: ReleaseResult) -> Iterator[ClusterJob]:
        """With no values given, the notes are for all users, and so for those who switch a changed subchart on."""
        renders = result.scenario.renders if result.scenario else None
        if renders and renders.old_chart and not (result.gaps or job.changes[0].variant.new):
            for key in dormant_switches(renders.old_chart, renders.chart):
                given = (Argument("--set", f"{key}=true"),)
                yield job.with_variant(Variant(f"--set {key}=true", given, given, borrowed=True))

    def _part(self, result: ReleaseResult, mask: Mask) -> tuple[Part, Plan | None]:
        scenario, subject, found = result.scenario, result.subject, as_configured(result, self.settings)
        if scenario is None or subject.change is None or result.gaps:
            failing = [each for each in found if each.severity == "error" or (result.gaps and each.severity != "note")]
            doubtful = [each for each in found if each.severity == "warning" and not result.gaps]
            blockers, cautions = located(failing, subject, mask), located(doubtful, subject, mask)
            return Part("", [], blockers, cautions, bool(failing) and not result.gaps, mask.text(result.unjudged)), None
        unit, deployer = subject.change.unit, scenario.deployers[0]
        published = self._published(unit, scenario) if unit else None
        made = build.build(scenario, found, self._upgrade(subject.change, scenario, published, mask), published)
        if isinstance(deployer, HelmUnderHelmfile):
            steps = [upgrade.in_context(step, deployer.context) for step in made.steps]
        else:
            suspension = subject.change.node.declaration.suspension()
            steps = made.steps if unit else upgrade.around_merge(made.steps, subject.name, *suspension)
        blockers, cautions, causes = (
            located(each, subject, mask) for each in (made.blockers, made.cautions, made.causes)
        )
        return Part("", steps, blockers, cautions, made.is_breaking, causes=causes), made

    def _upgrade(self, change: ReleaseChange, scenario: Scenario, published: Published | None, mask: Mask) -> Step:
        unit, root, deployer = change.unit, change.node.root, scenario.deployers[0]
        if isinstance(deployer, HelmUnderHelmfile):
            tree = self.inputs.new
            return upgrade.by_helmfile(tree.label(tree.base / root.place), root.environment, scenario)
        if unit is None:
            return upgrade.MERGE
        if not deployer.helm:
            return upgrade.by_kubectl(unit, scenario)
        old, new = (_users_own(side, change.variant) for side in (change.variant.old, change.variant.new))
        return upgrade.by_helm(unit, published, new, bool(old and not new), scenario, mask)

    def _assumed(self, scenario: Scenario, variant: Variant) -> str:
        target, said = scenario.target, assumed(self.settings, scenario)
        if not scenario.renders:
            return said
        values = "the values given" if scenario.spec.values else "the chart's default values"
        values = variant.name if variant.name and not variant.is_optional else values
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


def _variant(result: ReleaseResult) -> Variant:
    return result.subject.change.variant if result.subject.change else Variant()


def _users_own(arguments: Arguments, variant: Variant) -> Arguments:
    """A file that the chart brings along would take the place of the values that a real release has."""
    return tuple(a for a in arguments if not (a.is_example or (variant.is_guess and a.text.endswith(variant.name))))


def _cluster_of(change: ReleaseChange) -> str:
    root = change.node.root
    return " ".join(dict.fromkeys(filter(None, (root.name, root.environment, change.node.cluster))))


def _why_no_script(main: ReleaseResult, results: list[ReleaseResult]) -> str:
    """Steps for other values than the release's own may delete the wrong thing."""
    if any(argument.is_example for argument in _variant(main).new):
        return (
            f"{main.subject.name} does not render with its defaults, and a script must be for the values of your"
            " release. Save them with `helm get values`, and give them with -f."
        )
    sets = {each.name for each in map(_variant, results) if each.new and _users_own(each.new, each) == each.new}
    if len(sets) > 1:
        return (
            f"One script cannot serve the value sets {listing(sets)}, since it upgrades one release."
            " Give that release's values with -f, and pass --no-config."
        )
    return ""


def _changes(made: Plan, scenario: Scenario, mask: Mask) -> list[ObjectChange]:
    """An object that a step marks is not deleted."""
    kept = {(step.key.kind, step.key.name) for step in made.steps if step.key and step.action is Action.PROTECT}
    changes = object_changes(made.outcomes[0], mask, scenario.before)
    return [each for each in changes if each.action != "delete" or (each.object.kind, each.object.name) not in kept]
