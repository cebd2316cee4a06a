"""`plan`, `graph` and `versions`: each opens its input as `check` and `diff` do, and hands it to `lintkit.plan`."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lintkit.checks.diagnosis import Diagnosis
from lintkit.checks.run import diagnose, relationships
from lintkit.deploy.scenario import Scenario
from lintkit.engine.loading import Job, Loader, is_chart
from lintkit.engine.result import mask_for
from lintkit.engine.run import Run
from lintkit.errors import LintkitError
from lintkit.locate import findings as locate
from lintkit.plan import build, documents, semver, versions
from lintkit.plan.drawing import Drawing
from lintkit.plan.steps import Action, Step
from lintkit.report import annotations
from lintkit.sources import remote
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import Unit


def plan(run: Run, old: str, new: str, form: str) -> tuple[str, bool]:
    """The document, and whether its steps get the upgrade through."""
    job = _job(run, _only_unit(run, old), _only_unit(run, new))
    with _loading(run) as loader:
        scenario = loader.scenario(job)
        made = build.build(scenario, _found(scenario), _upgrade_step(run, job, scenario))
        mask = mask_for(scenario)
        blockers, cautions = locate.findings(made.blockers, mask), locate.findings(made.cautions, mask)
    assumed = (
        _assumed(run, scenario) + f" The release is {scenario.target.name}, in namespace {scenario.target.namespace}."
    )
    if form == "sh":
        return documents.script(made, assumed, blockers, cautions), not blockers
    return documents.markdown(made, assumed, blockers, cautions, mask), not blockers


def graph(run: Run, path: str, form: str) -> str:
    with _loading(run) as loader:
        scenario = loader.scenario(_job(run, None, _only_unit(run, path)))
    if scenario.new.partial and scenario.problems:
        raise LintkitError(f"{scenario.problems[0].place.file}: {scenario.problems[0].message}.")
    drawing = Drawing(scenario.new, relationships(scenario))
    return "\n".join(drawing.dot() if form == "dot" else drawing.mermaid()) + "\n"


def version_table(run: Run, paths: Sequence[str], form: str) -> str:
    units = run.discover(paths).units()
    if not units or not all(map(is_chart, units)):
        raise LintkitError("`versions` takes charts: folders, archives, remote charts or a folder of archives.")
    rows = []
    with _loading(run) as loader:
        loaded = [(loader.chart(unit, _job(run, None, unit)), unit) for unit in units]
        if len(names := sorted({chart.name for chart, _ in loaded})) > 1:
            raise LintkitError(f"`versions` takes versions of one chart, not of {names[0]} and {names[1]}.")
        loaded.sort(key=lambda both: semver.precedence(both[0].version))
        for (previous, old), (chart, unit) in zip([(None, None), *loaded], loaded, strict=False):
            scenario = loader.scenario(_job(run, old, unit))
            rows.append(versions.Row.of(chart, previous, scenario.new, _found(scenario)))
    return versions.render(rows, form, _assumed(run, scenario))


def _only_unit(run: Run, path: str) -> Unit:
    units = run.discover([path]).units()
    if len(units) != 1:
        raise LintkitError(f"{path} holds {len(units)} charts or sets of manifests; name exactly one.")
    return units[0]


def _job(run: Run, old: Unit | None, new: Unit) -> Job:
    return Job(old, new._replace(walked=False), run.settings.given_only())


@contextmanager
def _loading(run: Run) -> Iterator[Loader]:
    """These commands have no findings to report a chart in that cannot be loaded."""
    try:
        with Loader(run.run_config) as loader:
            yield loader
    except UnreadableError as error:
        raise LintkitError(f"{error.problem.place.file}: {error.problem.message}.") from None


def _found(scenario: Scenario) -> list[Diagnosis]:
    return [d for d in diagnose(scenario, old_is_history=False) if not annotations.is_ignored(d)]


def _assumed(run: Run, scenario: Scenario) -> str:
    deployers = " and ".join(deployer.name for deployer in scenario.deployers)
    return f"Worked out for Kubernetes {next(iter(run.settings.targets))} with {deployers}."


def _upgrade_step(run: Run, job: Job, scenario: Scenario) -> Step:
    unit, variant, target = job.unit, job.variant, scenario.target
    cost = "Pods whose template has changed restart."
    if not scenario.deployers[0].helm:
        inputs = [f"--filename={file.path}" for file in unit.files] or [f"--kustomize={unit.path}"]
        command = shlex.join(["kubectl", "apply", *inputs]) + (
            f" --namespace={target.namespace}" if target.namespace != "default" else ""
        )
        return Step(Action.UPGRADE, None, "Apply the manifests", cost, [command])
    options = [f"--namespace={target.namespace}", *(f"{flag}={text}" for flag, text, _ in variant.new_values)]
    options += [] if target.hooks else ["--no-hooks"]
    # Given no values at all, Helm would keep the old release's.
    options += ["--reset-values"] if variant.old_values and not variant.new_values else []
    chart, source_options = _chart_words(unit, run.run_config.plain_http)
    first = [f"helm dependency build {chart}"] if run.run_config.build_dependencies and unit.path.is_dir() else []
    command = f"helm upgrade {target.name} {chart} {shlex.join([*source_options, *options])}"
    return Step(Action.UPGRADE, None, "Upgrade", cost, [*first, command])


def _chart_words(unit: Unit, plain_http: bool) -> tuple[str, list[str]]:
    if unit.kind == "chart":
        return shlex.quote(unit.label if unit.label.startswith((".", "/")) else f"./{unit.label}"), []
    if unit.kind != "remote":
        return '"${CHART:?set CHART to the chart that rendered these manifests}"', []
    chart, options = remote.helm_words(remote.from_argument(remote.without_credentials(unit.label), plain_http))
    return shlex.quote(chart), options
