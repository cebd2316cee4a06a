"""What a rule or a reader yields. One about an object names a field, and never counts lines."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath
from lintkit.rule import Certainty, Rule, Severity, milder, severity_of

_NAMES_SHOWN = 3
_NOWHERE = Place("")


class Pointer(NamedTuple):
    resource: Resource
    path: FieldPath
    label: str


class Diagnostic(NamedTuple):
    rule: Rule
    level: Severity  # how bad it is, if it is true
    resource: Resource | None
    path: FieldPath
    message: str
    help: str
    related: tuple[Pointer, ...] = ()
    notes: tuple[str, ...] = ()
    cause: str = ""  # those of one object with one rule and cause are one finding; by default the message
    place: Place = _NOWHERE  # for what is about no object
    certainty: Certainty = Certainty.PROVED
    values: tuple[str, ...] = ()  # dotted paths of the chart's values behind it, where the check knows them
    policy: str = ""  # the admission policy that refuses the object
    related_places: tuple[Place, ...] = ()  # beside `related`, for what is no field of an object
    is_demand: bool = False  # the chart itself refuses the values, by `fail`, `required` or its schema

    @staticmethod
    def at(rule: Rule, message: str, help: str, place: Place, level: Severity = "error", **more: Any) -> "Diagnostic":
        """About a file or a chart rather than an object."""
        return Diagnostic(rule, level, None, (), message, help, place=place, **more)

    @staticmethod
    def about(where: Pointer | Place, rule: Rule, level: Severity, message: str, help: str) -> "Diagnostic":
        """For a declaration, which is an object or a line of a helmfile."""
        if isinstance(where, Place):
            return Diagnostic.at(rule, message, help, where, level)
        return Diagnostic(rule, level, where.resource, where.path, message, help)

    @property
    def severity(self) -> Severity:
        return severity_of(self.level, self.certainty)

    def lowered(self, ceiling: Severity, why: str) -> "Diagnostic":
        """The same, where it does less harm."""
        return self._replace(level=milder(self.level, ceiling), notes=(*self.notes, why))

    def doubted(self, certainty: Certainty, why: str) -> "Diagnostic":
        """The same, where it depends on something that lintkit cannot see."""
        least = Certainty(milder(self.certainty.value, certainty.value))
        return self._replace(certainty=least, notes=(*self.notes, why))

    @property
    def subject(self) -> object:
        """What it is about, in a form that holds from one render or release to the next."""
        if self.resource is None:
            return self.place.file
        return self.resource.key if self.resource.key.name else (self.resource.key, self.resource.manifest.source.text)


class Gap(NamedTuple):
    """Something that the verdict does not cover."""

    reason: str  # reads on after "was not checked: "
    help: str = ""
    level: Severity | None = None  # of the finding that says so; None where another finding shows the cause
    subject: str = ""  # what was not checked, for that finding
    where: Pointer | Place = _NOWHERE
    is_plural: bool = False  # the subject is a list


def listing(items: Iterable[object]) -> str:
    """The first few, in an order that does not depend on the input's."""
    names = sorted(set(map(str, items)))
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(names[:_NAMES_SHOWN]) + more


def labels_text(labels: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted(labels.items()))
