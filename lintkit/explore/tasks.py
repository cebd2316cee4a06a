"""Searches as generators that ask for renders, so that those of many templates share one helm process."""

from collections.abc import Generator, Iterable
from typing import NamedTuple, TypeVar

from lintkit.explore.faults import Fault
from lintkit.explore.trees import Assignments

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
