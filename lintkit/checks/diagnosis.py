"""What a check yields. It names an object and a field, and never counts lines."""

from collections.abc import Iterable
from typing import NamedTuple

from lintkit.cluster.resource import Resource
from lintkit.kube.verdict import Severity
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath
from lintkit.sources.content import FileProblem

RANK = {"note": 0, "warning": 1, "error": 2}
_NAMES_SHOWN = 3


class Pointer(NamedTuple):
    resource: Resource
    path: FieldPath
    label: str


class Diagnosis(NamedTuple):
    rule: str
    severity: Severity
    resource: Resource | None
    path: FieldPath
    message: str
    help: str
    related: tuple[Pointer, ...] = ()
    notes: tuple[str, ...] = ()
    cause: str = ""  # those of one object with one rule and cause are one finding; by default the message
    place: Place | None = None  # for what is about no object

    @staticmethod
    def of(problem: FileProblem) -> "Diagnosis":
        return Diagnosis(problem.rule, problem.severity, None, (), problem.message, problem.help, place=problem.place)

    def lowered(self, ceiling: Severity, note: str) -> "Diagnosis":
        severity = min(self.severity, ceiling, key=RANK.__getitem__)
        return self._replace(severity=severity, notes=(*self.notes, note))

    @property
    def subject(self) -> object:
        """What it is about, in a form that holds from one render or release to the next."""
        if self.resource is None:
            return self.place and self.place.file
        return self.resource.key if self.resource.key.name else (self.resource.key, self.resource.manifest.source.text)


def listing(items: Iterable[object]) -> str:
    """The first few, in an order that does not depend on the input's."""
    names = sorted(set(map(str, items)))
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def labels_text(labels: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted(labels.items()))
