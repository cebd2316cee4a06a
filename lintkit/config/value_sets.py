"""The values that the options and the config give, read once."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from lintkit.config.file import Config, ValueSet
from lintkit.config.options import Options
from lintkit.render import values
from lintkit.render.values import Arguments, Values
from lintkit.report.ignores import path_matches
from lintkit.sources import disk
from lintkit.sources.discover import ARCHIVE_SUFFIXES


class GivenValues:
    """`base` is the config's, for every chart. `both`, `old` and `new` are the options', by the sides that get them."""

    def __init__(self, options: Options, config: Config) -> None:
        self._root = config.root
        self.base, self.both = self._loaded(config.values(), ()), values.load(options.values)
        self.old, self.new = values.load(options.old_values), values.load(options.new_values)
        self.sets = [(entry, self._loaded(entry.values, entry.charts)) for entry in config.value_sets()]
        self._of_roots = [
            (each.root, ValueSet(each.name, each.values, ()), values.load(each.values))
            for each in config.clusters
            if each.root
        ]

    def sets_for(self, chart: Path) -> list[tuple[ValueSet, Arguments]]:
        """A cluster whose root is the chart counts as a set."""
        of_clusters = [(entry, loaded) for root, entry, loaded in self._of_roots if root == disk.normal(chart)]
        return of_clusters or [(entry, loaded) for entry, loaded in self.sets if self._matches(entry.charts, chart)]

    def files(self) -> set[Path]:
        sets = [loaded for _, loaded in self.sets] + [loaded for _, _, loaded in self._of_roots]
        in_sets = (argument for loaded in sets for argument in loaded)
        return files_of((*self.base, *self.both, *self.old, *self.new, *in_sets))

    def unmatched(self, charts: list[Path]) -> Iterator[tuple[ValueSet, str]]:
        """The globs of value sets that match none of these charts, nor any other below the config."""
        for entry, glob in [(each, glob) for each, _ in self.sets for glob in each.charts]:
            is_found = any(self._matches((glob,), chart) for chart in charts)
            if not is_found and not any(self._matches((glob,), chart) for chart in self._all_charts):
                yield entry, glob

    def _loaded(self, given: Values, globs: tuple[str, ...]) -> Arguments:
        loaded = values.load(given)
        charts = (path for path in self._top_charts if self._matches(globs, path)) if loaded else ()
        return shared(loaded) if len(list(islice(charts, 2))) > 1 else loaded

    def _matches(self, globs: tuple[str, ...], chart: Path) -> bool:
        return not globs or any(path_matches(glob, chart, self._root) for glob in globs)

    @cached_property
    def _all_charts(self) -> set[Path]:
        entries = (entry for folder in disk.folders_below(self._root) for entry in disk.entries(folder))
        paths = (Path(entry.path) for entry in entries if entry.name.endswith(("Chart.yaml", *ARCHIVE_SUFFIXES)))
        return {path.parent if path.name == "Chart.yaml" else path for path in paths}

    @cached_property
    def _top_charts(self) -> list[Path]:
        return [path for path in self._all_charts if self._all_charts.isdisjoint(path.parents)]


def shared(arguments: Arguments) -> Arguments:
    """The same, for several charts at once."""
    return tuple(argument._replace(is_shared=True) for argument in arguments)


def files_of(arguments: Arguments) -> set[Path]:
    return {disk.normal(path) for argument in arguments if (path := values.file_of(argument))}
