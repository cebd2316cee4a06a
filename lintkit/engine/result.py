"""What the pipeline gives for each release, and what every command reads."""

from collections.abc import Sequence
from typing import NamedTuple

from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic, Gap
from lintkit.engine.pairing import ReleaseChange
from lintkit.sources.content import NOT_CHECKED


class Subject(NamedTuple):
    """Which release a result is about. What is about no release has no name."""

    name: str = ""
    change: ReleaseChange | None = None
    setting: str = ""  # the Kubernetes version and the values, where the run has several
    cluster: str = ""  # where the input has several


class ReleaseResult(NamedTuple):
    subject: Subject
    diagnostics: Sequence[Diagnostic] = ()
    gaps: Sequence[Gap] = ()
    scenario: Scenario | None = None
    accepted: Sequence[Diagnostic] = ()  # under a major version bump; they count as suppressed
    skipped: Sequence[str] = ()  # files that proved to be another tool's

    @property
    def found(self) -> list[Diagnostic]:
        """All that is to be reported, with the gaps."""
        return [*self.diagnostics, *(_not_checked(gap) for gap in self.gaps if gap.level)]

    @property
    def unjudged(self) -> str:
        """Why the verdict does not cover the release, and how to get it judged. Empty if it does."""
        return next((". ".join(filter(None, gap[:2])) for gap in self.gaps), "")

    @property
    def versions(self) -> tuple[str, str]:
        """Of the old side and the new; empty where there is none."""
        nodes = self.subject.change[:2] if self.subject.change else (None, None)
        loaded = self.scenario.versions if self.scenario else ("", "")
        old, new = (
            node.declaration.shown_version(own) if node else own for node, own in zip(nodes, loaded, strict=True)
        )
        return old, new


def _not_checked(gap: Gap) -> Diagnostic:
    message = f"{gap.subject} {'were' if gap.is_plural else 'was'} not checked: {gap.reason}"
    return Diagnostic.about(gap.where, NOT_CHECKED, gap.level or "note", message, gap.help)
