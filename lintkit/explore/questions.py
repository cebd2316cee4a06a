"""Searches as generators that ask for renders, so that those of many templates share one helm process."""

import re
from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeVar

from lintkit.diagnostic import Diagnostic
from lintkit.explore.trees import Assignments
from lintkit.kube.refusals import MISSING_FIELD, UNKNOWN_FIELD
from lintkit.manifest.values import dig
from lintkit.render.batch import Abort
from lintkit.rule import Rule
from lintkit.sources.content import RENDER_FAILED
from lintkit.template.conditions.uses import BUILT_IN

T = TypeVar("T")

# In the words of Go's templates and of Sprig.
_ABOUT_TEXT = re.compile(r'no template "|(?i:invalid semantic version)|improper constraint|out of range|calling must')
_ABOUT_SHAPE = re.compile(r"nil pointer|can't evaluate field|can't iterate|invalid value;|got interface \{\}")


class RenderFault(NamedTuple):
    """What went wrong in a render, in a form that can be recognised in another."""

    rule: Rule
    template: str
    kind: str = ""
    field: str = ""  # or the place of the action that fails
    hides_others: bool = False  # the template gives no object to judge
    is_absence: bool = False  # a field is missing or empty
    is_about_text: bool = False  # a function could make nothing of a string
    is_about_shape: bool = False  # a list or map lacks what the template reads in it

    @property
    def is_action(self) -> bool:
        return self.hides_others and bool(self.field)


def fault_of(diagnostic: Diagnostic, template: str) -> RenderFault:
    if diagnostic.resource is None:
        return RenderFault(diagnostic.rule, template, hides_others=True)
    manifest = diagnostic.resource.manifest
    field = ".".join(step for step in diagnostic.path if isinstance(step, str))
    is_empty = dig(manifest.body, *diagnostic.path) in (None, "", [], {})
    is_absence = diagnostic.rule == MISSING_FIELD or (is_empty and diagnostic.rule != UNKNOWN_FIELD)
    return RenderFault(diagnostic.rule, template, manifest.kind, re.sub(r"[0-9]+", "", field), False, is_absence)


def fault_of_abort(abort: Abort) -> RenderFault:
    action, _, reason = abort.errors.rpartition("at <")[2].partition(">:")
    # Where `.Values` or `.Release` is not found, the template has lost its context, whatever the value holds.
    is_about_shape = bool(_ABOUT_SHAPE.search(reason)) and BUILT_IN.isdisjoint(re.findall(r"\w+", action))
    is_about_text = bool(_ABOUT_TEXT.search(reason))
    return RenderFault(RENDER_FAILED, abort.template, "", abort.location, True, False, is_about_text, is_about_shape)


def cause_of(diagnostic: Diagnostic) -> object:
    """Equal for findings that one edit would mend."""
    if diagnostic.resource:
        return fault_of(diagnostic, diagnostic.resource.manifest.source.file)
    place = diagnostic.place
    return diagnostic.rule, place.file, place.line


class Question(NamedTuple):
    assignments: Assignments
    templates: tuple[str, ...]


class Answer(NamedTuple):
    faults: tuple[RenderFault, ...] = ()
    refused_in: tuple[str, ...] = ()  # the templates in which the chart refused the values
    has_objects: bool = False

    @property
    def is_clear(self) -> bool:
        """Whether everything was rendered and judged."""
        return not self.refused_in and not any(fault.hides_others for fault in self.faults)


# Questions come in series. Once one has stopped helm, the rest of its series is not rendered, and is answered by None.
Series = list[Question]
SearchTask = Generator[list[Series], list[list[Answer | None]], T]


def ask_until_failure(series: Series) -> SearchTask[list[Answer | None]]:
    if not series:
        return []
    return (yield [series])[0]


def ask(question: Question) -> SearchTask[Answer]:
    (answer,) = yield from ask_until_failure([question])
    assert answer is not None, "the first of a series is always answered"
    return answer


def together(tasks: Iterable[SearchTask[None]]) -> SearchTask[None]:
    asking = [(task, asked) for task in tasks if (asked := next(task, None)) is not None]
    while asking:
        answers = iter((yield [series for _, asked in asking for series in asked]))
        waiting, asking = asking, []
        for task, asked in waiting:
            try:
                asking.append((task, task.send([next(answers) for _ in asked])))
            except StopIteration:
                continue
