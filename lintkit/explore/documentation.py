"""What a chart says about its values: defaults, commented examples, ci/ files, the schema and the README."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import NoneType

from lintkit.explore import comments
from lintkit.explore.schema import Schema
from lintkit.explore.trees import descendants, follow
from lintkit.manifest.values import Json, JsonObject, KeyPath, dig, mapping_at
from lintkit.render.chart import Chart
from lintkit.render.value_tree import leaves_of
from lintkit.sources.content import UnreadableError

_CI_FILE = re.compile(r"ci/[^/]+\.ya?ml")
# What the reader is to replace, to choose from or to define.
_PLACEHOLDER = re.compile(r"<[\w -]+>|^\.\.\.$| \(or |^\w+ (?:or|\|) \w+$|\{\{-? *(?:include|template) ")
_MOST_EXAMPLES = 2


class Documentation:
    """`defaults` are the values as the templates see them, with those that the user has `given`."""

    def __init__(
        self, chart: Chart, defaults: JsonObject, given: JsonObject, is_read: Callable[[KeyPath], bool]
    ) -> None:
        self.defaults, self._given, self._own = defaults, given, mapping_at(chart.document("values.yaml"))
        self.schema = Schema(chart.text("values.schema.json"))
        texts = map(chart.text, ("values.yaml", "values.schema.json", "README.md"))
        self._words = set(re.findall(r"[\w-]+", " ".join(texts)))
        self._examples: dict[KeyPath, list[Json]] = defaultdict(list)
        for path, example in comments.examples(chart.text("values.yaml"), defaults, is_read):
            self._add(path, example)
        self.ci_files: list[JsonObject] = []
        for name in sorted(filter(_CI_FILE.fullmatch, chart.files)):
            with suppress(UnreadableError):
                self.ci_files.append(mapping_at(chart.document(name)))
                self._add((), self.ci_files[-1])

    def mentions(self, path: KeyPath) -> bool:
        """Whether a reader of the chart's documentation could know of this value."""
        return self._words.issuperset(path) or self.shows(path)

    def changes(self, path: KeyPath, value: Json) -> bool:
        """Whether it replaces a default, and nothing that the user has given."""
        return dig(self._given, *path) is None and value != dig(self.defaults, *path)

    def is_users_own(self, path: KeyPath) -> bool:
        """Such a value stays as it is. It may hold a secret too, which must not get into a trigger."""
        value = dig(self._given, *path)
        return isinstance(value, (str, list)) and value != dig(self._own, *path)

    def holds_users_own(self, path: KeyPath) -> bool:
        return any(self.is_users_own(leaf) for leaf, _ in leaves_of(dig(self._given, *path), path))

    def shows(self, path: KeyPath) -> bool:
        """Whether it is among the defaults, in an example or in the schema."""
        return (
            path[-1] in mapping_at(self.defaults, *path[:-1]) or path in self._examples or self.schema.describes(path)
        )

    def examples(self, path: KeyPath) -> list[Json]:
        found = [*self._examples.get(path, ()), *self.schema.listed(path, "examples")]
        return found[:_MOST_EXAMPLES]

    def type_of(self, path: KeyPath, examples: list[Json]) -> type | None:
        """By the default, an example or the schema."""
        for value in (follow(self.defaults, path), *examples):
            if value is not None:
                return type(value)
        return next((kind for kind in self.schema.types(path) if kind is not NoneType), None)

    def _is_placeholder(self, text: str) -> bool:
        """Or a template that reads a value which only the example's author has."""
        paths = (found.split(".") for found in re.findall(r"\.Values\.([\w.]+)", text))
        return bool(_PLACEHOLDER.search(text)) or any(dig(self.defaults, *path) is None for path in paths)

    def _add(self, path: KeyPath, example: Json) -> None:
        for at, value in _with_entries(path, example):
            is_filled_in = not any(isinstance(v, str) and self._is_placeholder(v) for v in descendants(value))
            is_new = value not in self._examples.get(at, ()) and value != dig(self.defaults, *at)
            if value not in (None, "", [], {}) and is_filled_in and is_new:
                self._examples[at].append(value)


def _with_entries(path: KeyPath, value: Json) -> Iterator[tuple[KeyPath, Json]]:
    yield path, value
    for key, entry in mapping_at(value).items():
        yield from _with_entries((*path, key), entry)
