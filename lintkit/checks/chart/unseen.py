"""What a chart asks of the world outside, which an offline render cannot answer."""

from collections.abc import Iterator

from lintkit.checks.diagnosis import Diagnosis
from lintkit.checks.registry import on_scenario
from lintkit.deploy.renders import Renders
from lintkit.deploy.scenario import Scenario
from lintkit.manifest.places import Place
from lintkit.render import staging
from lintkit.rule import Certainty
from lintkit.sources.problems import NOT_CHECKED


@on_scenario(NOT_CHECKED)
def check_schema_references(scenario: Scenario) -> Iterator[Diagnosis]:
    if not scenario.renders:
        return
    for chart in scenario.renders.chart.family():
        if outside := staging.outside_references(chart):
            message = f"The parts of values.schema.json that refer to {min(outside)} were not checked"
            help = "lintkit opens no connection while it renders. Copy those definitions into the schema."
            yield Diagnosis(NOT_CHECKED, "note", None, (), message, help, place=chart.place("values.schema.json"))


def with_lookup_doubts(found: list[Diagnosis], scenario: Scenario, renders: Renders) -> list[Diagnosis]:
    """An error from a template that looks up something outside the release may not be one on the real cluster."""
    render = renders.current
    suspects = [d for d in found if d.severity == "error" and not d.rule.despite_lookup]
    if not suspects or not scenario.deployers[0].helm or not render.chart.looks_up(render.requested.values):
        return found
    outside = render.outside_lookups()
    failed_in = {problem.place: template for problem, template in render.failed_in.items()}

    def judged(diagnosis: Diagnosis) -> Diagnosis:
        resource, place = diagnosis.resource, diagnosis.place or Place("")
        template = resource.manifest.source.file if resource else failed_in.get(place, place.file)
        if template not in outside or diagnosis not in suspects:
            return diagnosis
        why = f"the template looks up {outside[template]}, which only the real cluster can answer"
        return diagnosis.doubted(Certainty.POSSIBLE if scenario.new.all else Certainty.LIKELY, why)

    return [judged(diagnosis) for diagnosis in found]
