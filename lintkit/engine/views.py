"""`graph` and `versions`: each reads the cases that `check` and `diff` would judge."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lintkit.checks.run import relationships
from lintkit.deploy.scenario import Scenario
from lintkit.engine.cases import Case
from lintkit.engine.loading import Loader
from lintkit.engine.pairing import Pair
from lintkit.engine.result import mask_for
from lintkit.engine.run import Run
from lintkit.engine.selection import Selection
from lintkit.engine.unit_job import UnitJob
from lintkit.engine.upgrade_notes import assumed
from lintkit.errors import LintkitError
from lintkit.formats import semver
from lintkit.plan import versions
from lintkit.plan.drawing import Drawing
from lintkit.render.renderer import Renderer
from lintkit.report import annotations
from lintkit.sources.content import UnreadableError
from lintkit.sources.discover import Unit


def graph(run: Run, path: str, form: str) -> str:
    selection = run.install([path])
    if len(selection.pairs) != 1:
        raise LintkitError(f"{path} holds {len(selection.pairs)} charts or sets of manifests; name exactly one.")
    with _loading(run, selection) as loader:
        scenario = _job(run, None, selection.pairs[0].unit).scenario(loader)
    if scenario.new.partial and scenario.problems:
        problem = scenario.problems[0]
        raise LintkitError(f"{problem.place.file}: {mask_for(scenario).text(problem.message)}.")
    drawing = Drawing(scenario.new, relationships(scenario))
    return "\n".join(drawing.dot() if form == "dot" else drawing.mermaid()) + "\n"


def version_table(run: Run, paths: Sequence[str], form: str) -> str:
    if run.options.cluster:
        raise LintkitError("`versions` judges each version against the one before it, and so takes no --cluster.")
    selection = run.install(paths)
    units = [pair.unit for pair in selection.pairs]
    if not units or not all(unit.is_chart for unit in units):
        raise LintkitError("`versions` takes charts: folders, archives, remote charts or a folder of archives.")
    rows = []
    # The versions of one chart are never in a cluster together, so none sees the CRDs of another.
    with _loading(run, selection._replace(in_sight=list)) as loader:
        loader = Loader(loader.run_config._replace(cluster=loader.run_config.unobserved), loader.renderer)
        loaded = [(loader.chart(unit._replace(walked=False)), unit) for unit in units]
        if len(names := sorted({chart.name for chart, _ in loaded})) > 1:
            raise LintkitError(f"`versions` takes versions of one chart, not of {names[0]} and {names[1]}.")
        loaded.sort(key=lambda both: semver.precedence(both[0].version))
        for (previous, old), (chart, unit) in zip([(None, None), *loaded], loaded, strict=False):
            case = next(_job(run, old, unit).cases(loader))
            found = [diagnostic for diagnostic in case.found if not annotations.is_ignored(diagnostic)]
            rows.append(versions.Row.of(chart, previous, _scenario(case).new, found))
            loader.renderer.forget()
    return versions.render(rows, form, assumed(run, _scenario(case)))


def _scenario(case: Case) -> Scenario:
    if case.scenario is None:
        raise LintkitError(f"{case.name}: {case.found[0].message}.")
    return case.scenario


def _job(run: Run, old: Unit | None, new: Unit) -> UnitJob:
    return UnitJob(Pair(old, new._replace(walked=False)), run.variants.given_only())


@contextmanager
def _loading(run: Run, selection: Selection) -> Iterator[Loader]:
    """These commands have no findings to report a chart in that cannot be loaded."""
    try:
        with Renderer() as renderer:
            yield Loader(run.run_config(selection), renderer)
    except UnreadableError as error:
        raise LintkitError(f"{error.problem.place.file}: {error.problem.message}.") from None
