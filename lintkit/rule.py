"""What a rule is. Each is defined once, in the module that raises it; its page is rules/ID.md."""

from enum import Enum, Flag, auto
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]
RANK = {"note": 0, "warning": 1, "error": 2}


class Scope(Enum):
    """How much a rule has to look at."""

    OBJECT = "one object"
    RELEASE = "one release"
    UPGRADE = "two versions of a release"
    CLUSTER = "what else the cluster holds"


class Needs(Flag):
    """What must be there for a rule's checks to run at all."""

    NOTHING = 0
    WHOLE_RELEASE = auto()  # every object could be read, so an absence means something
    HELM = auto()  # Helm deploys the release
    CHART = auto()  # the release comes from a chart, which can be rendered again


class Rule(NamedTuple):
    id: str
    level: Severity  # the highest severity that it gives
    scope: Scope
    needs: Needs
    despite_lookup: bool  # no answer of the cluster to a template's `lookup` could mend what it finds

    def __str__(self) -> str:
        return self.id


class Certainty(Enum):
    """How sure a finding is. The value is the highest severity that is fair at that certainty."""

    PROVED = "error"
    LIKELY = "warning"
    POSSIBLE = "note"


DEFINED: dict[str, Rule] = {}


def define(
    id: str, level: Severity, scope: Scope, needs: Needs = Needs.NOTHING, *, despite_lookup: bool = False
) -> Rule:
    assert id not in DEFINED, f"two modules define {id}"
    DEFINED[id] = Rule(id, level, scope, needs, despite_lookup)
    return DEFINED[id]


def milder(first: Severity, second: Severity) -> Severity:
    return first if RANK[first] <= RANK[second] else second


def severity_of(level: Severity, certainty: Certainty) -> Severity:
    """`level` says how bad it is if it is true."""
    return milder(level, certainty.value)
