"""Searches as generators that ask for renders, so that those of many templates share one helm process."""

import re
from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeVar

from lintkit.diagnostic import Diagnostic
from lintkit.explore.trees import Assignments
from lintkit.kube.refusals import MISSING_FIELD, UNKNOWN_FIELD
from lintkit.manifest.values import dig
from lintkit.rule import Rule


class Fault(NamedTuple):
    """What went wrong in a render, in a form that can be recognised in another."""

    rule: Rule
    template: str
    kind: str = ""
    field: str = ""  # or the place of the action that fails
    hides_others: bool = False  # the template gives no object to judge
    is_absence: bool = False  # a field is missing or empty

    @property
    def is_action(self) -> bool:
        return self.hides_others and bool(self.field)


def fault_of(diagnostic: Diagnostic, template: str) -> Fault:
    if diagnostic.resource is None:
        return Fault(diagnostic.rule, template, hides_others=True)
    manifest = diagnostic.resource.manifest
    field = ".".join(step for step in diagnostic.path if isinstance(step, str))
    is_empty = dig(manifest.body, *diagnostic.path) in (None, "", [], {})
    is_absence = diagnostic.rule == MISSING_FIELD or (is_empty and diagnostic.rule != UNKNOWN_FIELD)
    return Fault(diagnostic.rule, template, manifest.kind, re.sub(r"[0-9]+", "", field), False, is_absence)


def cause_of(diagnostic: Diagnostic) -> object:
    """Equal for findings that one edit would mend."""
    if diagnostic.resource:
        return fault_of(diagnostic, diagnostic.resource.manifest.source.file)
    place = diagnostic.place
    return diagnostic.rule, place.file, place.line


T = TypeVar("T")


class Question(NamedTuple):
    assignments: Assignments
    templates: tuple[str, ...]


class Answer(NamedTuple):
    faults: tuple[Fault, ...] = ()
    refused_in: tuple[str, ...] = ()  # the templates in which the chart refused the values
    has_objects: bool = False

    @property
    def is_clear(self) -> bool:
        """Whether everything was rendered and judged."""
        return not self.refused_in and not any(fault.hides_others for fault in self.faults)


# Questions come in series. Once one has stopped helm, the rest of its series is not rendered, and is answered by None.
Series = list[Question]
Task = Generator[list[Series], list[list[Answer | None]], T]


def ask_until_failure(series: Series) -> Task[list[Answer | None]]:
    if not series:
        return []
    return (yield [series])[0]


def ask(question: Question) -> Task[Answer]:
    (answer,) = yield from ask_until_failure([question])
    assert answer is not None, "the first of a series is always answered"
    return answer


def together(tasks: Iterable[Task[None]]) -> Task[None]:
    asking = [(task, asked) for task in tasks if (asked := next(task, None)) is not None]
    while asking:
        answers = iter((yield [series for _, asked in asking for series in asked]))
        waiting, asking = asking, []
        for task, asked in waiting:
            try:
                asking.append((task, task.send([next(answers) for _ in asked])))
            except StopIteration:
                continue
