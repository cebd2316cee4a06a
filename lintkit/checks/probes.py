"""Rules that need a chart rendered once more, under other conditions."""

import re
from collections.abc import Iterator

from lintkit.checks import app_version_mismatch, next_upgrade
from lintkit.checks.diagnosis import Diagnosis
from lintkit.deploy.renders import Renders
from lintkit.deploy.scenario import Scenario
from lintkit.manifest.places import Place
from lintkit.render import staging

# These follow from an object's kind and name or from a change, which no `lookup` result could mend.
_BEYOND_DOUBT = re.compile(r"immutable-field|.*-api|crd-.*|release-too-large|kube-version-unsupported|values-invalid")


class Probes:
    def __init__(self, scenario: Scenario, renders: Renders) -> None:
        self.scenario, self.renders = scenario, renders
        renders_well = not scenario.problems and not scenario.new.partial
        self.following = next_upgrade.start(scenario, renders) if renders_well else None
        self.variant = app_version_mismatch.start(scenario, renders) if renders_well else None

    def complete(self, found: list[Diagnosis]) -> list[Diagnosis]:
        found = self._doubt(found)
        if self.following:
            refused = {diagnosis.subject for diagnosis in found if diagnosis.rule == "immutable-field"}
            found += (d for d in next_upgrade.check(self.scenario, self.following) if d.subject not in refused)
        if self.variant:
            found += app_version_mismatch.check(self.scenario, self.renders, self.variant)
        return [*found, *self._schema_references()]

    def _doubt(self, found: list[Diagnosis]) -> list[Diagnosis]:
        """An error from a template that looks up something outside the release may not be one on the real cluster."""
        render = self.renders.current
        suspects = [d for d in found if d.severity == "error" and not _BEYOND_DOUBT.fullmatch(d.rule)]
        if not suspects or not self.scenario.deployers[0].helm or not render.chart.uses_lookup:
            return found
        outside = render.outside_lookups()
        failed_in = {problem.place: template for problem, template in render.failed_in.items()}

        def judged(diagnosis: Diagnosis) -> Diagnosis:
            resource, place = diagnosis.resource, diagnosis.place or Place("")
            template = resource.manifest.source.file if resource else failed_in.get(place, place.file)
            if template not in outside or diagnosis not in suspects:
                return diagnosis
            note = f"the template looks up {outside[template]}, which only the real cluster can answer"
            return diagnosis.lowered("note" if self.scenario.new.all else "warning", note)

        return [judged(diagnosis) for diagnosis in found]

    def _schema_references(self) -> Iterator[Diagnosis]:
        for chart in self.renders.new.chart.family():
            if outside := staging.outside_references(chart):
                message = f"The parts of values.schema.json that refer to {min(outside)} were not checked"
                help = "lintkit opens no connection while it renders. Copy those definitions into the schema."
                yield Diagnosis("not-checked", "note", None, (), message, help, place=chart.place("values.schema.json"))
