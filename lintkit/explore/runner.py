"""Answers the search's questions: renders them in batches, has the output judged, and keeps count."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from lintkit.diagnostic import Diagnostic
from lintkit.explore.blame import is_the_values_own
from lintkit.explore.budget import RenderBudget
from lintkit.explore.questions import Answer, Question, SearchTask, Series, fault_of, fault_of_abort
from lintkit.explore.trees import RELEASE_NAME, Assignments, as_tree, fingerprint
from lintkit.manifest import documents
from lintkit.manifest.objects import Source
from lintkit.manifest.values import JsonObject
from lintkit.render.batch import Abort, Batch, Mark, Output, Trial
from lintkit.sources.content import Content, ParseCache

# What would be refused of the objects; given the old ones too, of the upgrade to them.
Refusals = Callable[[Content, Content | None], list[Diagnostic]]

# Starting helm costs about as much as rendering and judging this many templates.
_START_COST = 10
_BATCH_SIZE = 100
_RenderedTexts = tuple[tuple[str, str], ...]


class OutOfBudgetError(Exception):
    pass


class BatchRunner:
    """`old` renders the version that is upgraded from."""

    def __init__(
        self, batch: Batch, old: Batch | None, judge: Refusals, budget: RenderBudget, defaults: JsonObject
    ) -> None:
        self.defaults = defaults
        self.batch, self.old, self.judge, self.budget = batch, old, judge, budget
        self.reached: set[Mark] = set()
        self.rendered: set[str] = set()  # the templates that have given an object
        self._answers: dict[tuple[str, tuple[str, ...]], Answer] = {}
        self._verdicts: dict[tuple[_RenderedTexts, _RenderedTexts | None], list[Diagnostic]] = {}
        self._parsed: ParseCache = {}

    def run(self, task: SearchTask[None], must_stop: Callable[[], bool]) -> bool:
        """Whether the task came to its end."""
        try:
            asked = next(task)
            while True:
                self._answer_all(asked, must_stop)
                asked = task.send([[self._answers.get(_identity(q)) for q in series] for series in asked])
        except StopIteration:
            return True
        except OutOfBudgetError:
            return False

    def _answer_all(self, asked: list[Series], must_stop: Callable[[], bool]) -> None:
        queue = [(series, index) for series in asked for index in range(len(series))]
        while queue := [(series, index) for series, index in queue if _identity(series[index]) not in self._answers]:
            if must_stop():
                raise OutOfBudgetError
            questions = list(_one_batch([series[index] for series, index in queue]))
            outputs = self._render(self.batch, [_trial(q.assignments, q.templates) for q in questions])
            if not isinstance(outputs, Abort):
                olds = self._old_texts(questions)
                for question, new, old in zip(questions, outputs, olds, strict=True):
                    self._answers[_identity(question)] = self._answer(question, new, old)
                continue
            self._answers[_identity(questions[outputs.trial])] = _aborted(outputs)
            # Those before it are known to render. They go last, so that another abort does not lose them again.
            failed = queue[outputs.trial][0]
            queue = [entry for entry in queue[outputs.trial :] if entry[0] is not failed] + queue[: outputs.trial]

    def _render(self, batch: Batch, trials: Sequence[Trial]) -> list[list[Output]] | Abort:
        outputs = self.budget.progress.undisturbed(partial(batch.run, trials), batch.runner.forget)
        self.budget.spend(_START_COST + (0 if isinstance(outputs, Abort) else sum(map(len, outputs))))
        return outputs

    def _old_texts(self, questions: list[Question]) -> list[_RenderedTexts | None]:
        """None where the old version has no such template, or does not take the values."""
        found: dict[int, _RenderedTexts] = {}
        files = self.old.chart.files if self.old else {}
        trials = {
            number: _trial(question.assignments, templates)
            for number, question in enumerate(questions)
            if (templates := tuple(name for name in question.templates if name in files))
        }
        while self.old and trials and not found:
            outputs = self._render(self.old, list(trials.values()))
            if isinstance(outputs, Abort):
                del trials[next(islice(trials, outputs.trial, None))]
            else:
                found = {n: _texts(trials[n].templates, own) for n, own in zip(trials, outputs, strict=True)}
        return [found.get(number) for number in range(len(questions))]

    def _answer(self, question: Question, outputs: list[Output], old: _RenderedTexts | None) -> Answer:
        self.reached.update(*(output.reached for output in outputs))
        texts = _texts(question.templates, outputs)
        with_objects = {name for name, text in texts if "kind" in text}
        self.rendered |= with_objects
        diagnostics = self._verdict(texts, None)
        if old and old != texts and not diagnostics and not self._verdict(old, None):
            diagnostics = self._verdict(texts, old)
        faults = (
            fault_of(d, _template(d))
            for d in diagnostics
            if not is_the_values_own(d, question.assignments, self.defaults)
        )
        refused_in = tuple(name for name, output in zip(question.templates, outputs, strict=True) if output.is_refused)
        return Answer(tuple(dict.fromkeys(faults)), refused_in, bool(with_objects))

    def _verdict(self, new: _RenderedTexts, old: _RenderedTexts | None) -> list[Diagnostic]:
        if (new, old) not in self._verdicts:
            self._verdicts[new, old] = (
                self.judge(self._content(new), self._content(old) if old else None) if new else []
            )
        return self._verdicts[new, old]

    def _content(self, texts: _RenderedTexts) -> Content:
        content = Content()
        content.partial = True
        for name, text in texts:
            for document in documents.split(text):
                content.add(Source(name, document.text), self._parsed)
        return content


def _one_batch(questions: list[Question]) -> Iterator[Question]:
    size = 0
    for question in questions:
        yield question
        size += len(question.templates)
        if size >= _BATCH_SIZE:
            return


def _trial(assignments: Assignments, templates: tuple[str, ...]) -> Trial:
    return Trial(as_tree(assignments), templates, release=assignments.get(RELEASE_NAME, ""))


def _identity(question: Question) -> tuple[str, tuple[str, ...]]:
    return fingerprint(question.assignments), question.templates


def _texts(templates: Sequence[str], outputs: list[Output]) -> _RenderedTexts:
    """Helm trims what a template prints, and sends none of NOTES.txt."""
    printed = (
        (name, output.text.strip()) for name, output in zip(templates, outputs, strict=True) if not output.is_refused
    )
    return tuple((name, text + "\n") for name, text in printed if text and not name.endswith("NOTES.txt"))


def _aborted(abort: Abort) -> Answer:
    if abort.is_refused:
        return Answer(refused_in=(abort.template,))
    return Answer((fault_of_abort(abort),))


def _template(diagnostic: Diagnostic) -> str:
    if diagnostic.resource:
        return diagnostic.resource.manifest.source.file
    return diagnostic.place.file
