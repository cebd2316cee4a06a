"""`lintkit graph`: what selects or names what, in the one release that a path holds."""

from lintkit.checks.run import relationships
from lintkit.commands.results import mask_for
from lintkit.config.settings import Settings
from lintkit.discovery import inputs
from lintkit.engine.pipeline import Pipeline
from lintkit.errors import LintkitError
from lintkit.plan.drawing import Drawing


def graph(settings: Settings, path: str, form: str) -> str:
    given = inputs.install(settings, [path]).only(bool)
    if len(given.new.units) != 1:
        raise LintkitError(f"{path} holds {len(given.new.units)} charts or sets of manifests; name exactly one.")
    with Pipeline(settings, given) as pipeline:
        result = next(pipeline.results())
    scenario = result.scenario
    if scenario is None or (scenario.new.partial and scenario.problems):
        problem = scenario.problems[0] if scenario else result.found[0]
        raise LintkitError(f"{problem.place.file}: {mask_for(scenario).text(problem.message)}.")
    drawing = Drawing(scenario.new, relationships(scenario))
    return "\n".join(drawing.dot() if form == "dot" else drawing.mermaid()) + "\n"
