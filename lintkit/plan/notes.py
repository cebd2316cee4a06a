"""Upgrade notes before they are printed: one plan, and what other sets of values add to it."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.formats import semver
from lintkit.plan.steps import Action, Step
from lintkit.report.finding import FieldChange, Finding, ObjectChange


class Part(NamedTuple):
    """The way through for one set of values."""

    condition: str  # in Markdown: "`redis.enabled` is true"
    steps: list[Step]
    blockers: list[Finding]
    cautions: list[Finding]
    is_breaking: bool
    unjudged: str = ""  # why there is no plan
    causes: Sequence[Finding] = ()  # the refusals that the steps get past

    def beyond(self, others: "list[Part]") -> "Part":
        """Without what the other parts say already."""
        done = {(step.action, step.key) for other in others for step in other.steps}
        said = {(f.rule, f.message) for other in others for f in (*other.blockers, *other.cautions, *other.causes)}
        return self._replace(
            steps=[s for s in self.steps if (s.action, s.key) not in done and s.action is not Action.UPGRADE],
            blockers=[finding for finding in self.blockers if (finding.rule, finding.message) not in said],
            causes=[finding for finding in self.causes if (finding.rule, finding.message) not in said],
            cautions=[finding for finding in self.cautions if (finding.rule, finding.message) not in said],
        )


class Notes(NamedTuple):
    name: str
    versions: tuple[str, str]  # empty where a side is no chart
    assumed: str
    main: Part
    others: list[Part] = []  # noqa: RUF012
    facts: list[FieldChange] = []  # noqa: RUF012
    values: dict[str, list[FieldChange]] = {}  # noqa: RUF012
    changes: list[ObjectChange] = []  # noqa: RUF012
    breaks_interface: bool = False

    @property
    def title(self) -> str:
        old, new = self.versions
        return f"Upgrading {self.name}" + (f" from {old} to {new}" if old and new else "")

    @property
    def gets_through(self) -> bool:
        return not self.main.unjudged and not any(part.blockers for part in (self.main, *self.others))

    @property
    def verdict(self) -> str:
        if self.main.unjudged:
            return f"This upgrade could not be judged: {self.main.unjudged.rstrip('.')}."
        if self.main.is_breaking:
            return f"This upgrade is breaking{self._bump}."
        if self.breaks_interface or any(part.is_breaking for part in self.others):
            return f"This upgrade is breaking for some values{self._bump}."
        if len(self.main.steps) > 1 or any(part.steps for part in self.others):
            return "This upgrade breaks nothing, but takes a step by hand."
        return "This upgrade needs no preparation."

    @property
    def _bump(self) -> str:
        old, new = self.versions
        if not (old and new):
            return ""
        if semver.admits_break(old, new):
            return ", and the chart's version bump admits it"
        return f", and the chart's version bump does not admit it: {semver.next_breaking(old)} would"
