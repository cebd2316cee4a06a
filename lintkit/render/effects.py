"""What single values do to a chart's output, found by rendering the templates that may read them."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at
from lintkit.render import defines, set_syntax
from lintkit.render.batch import Abort, Batch, BatchError, Output, Running, Trial
from lintkit.render.runner import Runner
from lintkit.render.staging import RenderSpec
from lintkit.render.usage import Usage
from lintkit.render.value_tree import keys_before_index

# A checksum of all the values changes with each of them, and says nothing of any.
_CHECKSUM = re.compile(r"(?im)^.*(?:checksum|hash|sha).*: *[\"']?[0-9a-f]{32,64}[\"']? *$")
_MOST_ABORTS = 8

Texts = dict[str, str]  # the output of each template


ValueChange = tuple[FieldPath, Json]  # a key and its new value; None takes the key out


class Setup(NamedTuple):
    """A chart with its values, on which edits are tried."""

    usage: Usage
    spec: RenderSpec
    runner: Runner


class ValuesEdit(NamedTuple):
    changes: tuple[ValueChange, ...]
    everywhere: bool = False  # render all templates, and not just those that seem to read the values


class Effect(NamedTuple):
    """The templates that differ, as they are and with the edit. If `fails`, one of them then does not render."""

    before: Texts
    after: Texts
    fails: bool = False

    def __bool__(self) -> bool:
        return self.fails or bool(self.before)


class Effects:
    """Starts helm for all the edits at once. `read` waits for it."""

    def __init__(self, setup: Setup, edits: Sequence[ValuesEdit]) -> None:
        self._setup, self._usage, self._count = setup, setup.usage, len(edits)
        self._trials = {index: trial for index, edit in enumerate(edits) if (trial := self._trial(edit)).templates}
        self._running = self._start() if self._trials else None

    def read(self) -> list[Effect | None]:
        """None where it could not be found out."""
        found: list[Effect | None] = [None if index in self._trials else Effect({}, {}) for index in range(self._count)]
        running, aborts = self._running, 0
        while running and aborts < _MOST_ABORTS:
            try:
                outputs = self._batch.finish(running)
            except BatchError:
                break
            if not isinstance(outputs, Abort):
                pairs = zip(running.trials, outputs, strict=True)
                base, *edited = (dict(zip(trial.templates, own, strict=True)) for trial, own in pairs)
                for index, after in zip(self._trials, edited, strict=True):
                    found[index] = _effect(base, after)
                break
            if outputs.trial == 0:
                break
            index = list(self._trials)[outputs.trial - 1]
            del self._trials[index]
            found[index], aborts = Effect({}, {}, fails=True), aborts + 1
            running = self._start() if self._trials else None
        return found

    @cached_property
    def _batch(self) -> Batch:
        return Batch(self._usage.top.chart, self._setup.spec, self._setup.runner)

    def _start(self) -> Running:
        needed = dict.fromkeys(name for trial in self._trials.values() for name in trial.templates)
        return self._batch.start([Trial({}, tuple(needed)), *self._trials.values()])

    def _trial(self, edit: ValuesEdit) -> Trial:
        usage, unset = self._usage, []
        values: JsonObject = {}
        for path, value in edit.changes:
            key = keys_before_index(path)
            for copy in usage.top.copies(key):
                if key != path:  # a list is given whole
                    whole = dig(values, *copy) or dig(usage.values, *copy)
                    values = set_syntax.assign(values, copy, _changed(whole, path[len(key) :], value))
                    continue
                unset.append(copy)
                if value is not None:
                    values = set_syntax.assign(values, copy, value)
        if edit.everywhere:
            files = [f for scope in usage.enabled for f in defines.template_files(scope) if not f.is_partial]
        else:
            files = [file for path, _ in edit.changes for file in usage.readers(path)]
        names = {file.helm_path.partition("/")[2] for file in files if not file.is_notes}
        return Trial(values, tuple(sorted(names)), tuple(unset))


def _effect(base: dict[str, Output], edited: dict[str, Output]) -> Effect:
    """A template that calls `fail` with and without the edit, as a password guard does, still has its text compared."""
    effect = Effect({}, {}, any(output.is_refused > base[name].is_refused for name, output in edited.items()))
    for name, output in edited.items():
        before, after = (_CHECKSUM.sub("", each.text) for each in (base[name], output))
        if before.split() != after.split() or base[name].is_refused > output.is_refused:
            effect.before[name], effect.after[name] = before, after
    return effect


def _changed(tree: Json, path: FieldPath, value: Json) -> Json:
    if value is not None:
        return set_syntax.assign(tree, path, value)
    rest = {key: item for key, item in mapping_at(tree, *path[:-1]).items() if key != path[-1]}
    return set_syntax.assign(tree, path[:-1], rest)
