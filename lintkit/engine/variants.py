"""The ways in which each unit is deployed: every Kubernetes version with every set of values."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lintkit.cluster.release import Target
from lintkit.engine.config import Config, ValueSet
from lintkit.engine.history import History
from lintkit.engine.settings import ResolvedOptions
from lintkit.render import values
from lintkit.render.values import Argument, Arguments, Values
from lintkit.report.ignores import path_matches
from lintkit.sources import disk
from lintkit.sources.discover import ARCHIVE_SUFFIXES, Unit


class Variant(NamedTuple):
    """One way of deploying a unit."""

    label: str  # empty where there is only one
    target: Target
    old_values: Arguments = ()
    new_values: Arguments = ()
    borrowed: bool = False  # the old side is rendered with values that were written for the new one
    is_outdated: bool = False  # both sides are rendered with values that were written for the old one


class _Values(NamedTuple):
    name: str = ""
    old: Arguments = ()
    new: Arguments = ()
    borrowed: bool = False
    is_outdated: bool = False


class Variants:
    def __init__(self, settings: ResolvedOptions) -> None:
        self.settings, self.config, options = settings, settings.config, settings.options
        self._base, self._given = self._loaded(self.config.values(), ()), values.load(options.values)
        self._old, self._new = values.load(options.old_values), values.load(options.new_values)
        self._sets = [(entry, self._loaded(entry.values, entry.charts)) for entry in self.config.value_sets()]

    @property
    def has_given(self) -> bool:
        return bool(self._given or self._new)

    def share_given(self) -> None:
        """For a run of several charts."""
        self._given, self._new = _shared(self._given), _shared(self._new)

    def _loaded(self, given: Values, globs: tuple[str, ...]) -> Arguments:
        """Values from the config, which are for the charts that match one of the globs, or else for all."""
        loaded, root = values.load(given), self.config.root
        if not loaded:
            return loaded
        charts = (p for p in self._all_charts if not globs or any(path_matches(glob, p, root) for glob in globs))
        return _shared(loaded) if len(list(islice(charts, 2))) > 1 else loaded

    @cached_property
    def _all_charts(self) -> list[Path]:
        found = set(_charts_below(self.config.root))
        return [path for path in found if found.isdisjoint(path.parents)]

    def given_only(self) -> Variant:
        """The first Kubernetes version, with just the values that the user gave."""
        both = self._base + self._given
        return Variant("", self.settings.target, both + self._old, both + self._new)

    def of(self, old: Unit | None, new: Unit, history: History | None = None) -> Iterator[Variant]:
        targets = self.settings.targets
        sets = [_Values()]
        if new.is_chart:
            sets = [self._with_options(each, history) for each in self._sets_for(old, new, history) or sets]
        for version, target in targets.items():
            for each in sets:
                label = ", ".join(filter(None, (f"Kubernetes {version}" if len(targets) > 1 else "", each.name)))
                yield Variant(label, target, each.old, each.new, each.borrowed, each.is_outdated)

    def sets_in(self, config: Config, chart: Unit) -> dict[str, Values]:
        """The value sets that apply to the chart."""
        return {
            entry.name: entry.values
            for entry in config.value_sets()
            if not entry.charts or any(path_matches(glob, chart.path, config.root) for glob in entry.charts)
        }

    def files(self) -> set[Path]:
        """Those that the options and the config name."""
        in_sets = (argument for _, loaded in self._sets for argument in loaded)
        return files_of((*self._base, *self._given, *self._old, *self._new, *in_sets))

    def unmatched(self, units: list[Unit]) -> list[tuple[ValueSet, str]]:
        """The globs of value sets that match no chart, in this run or anywhere else below the config."""
        globs = [(entry, glob) for entry, _ in self._sets for glob in entry.charts]
        root, charts = self.config.root, [unit.path for unit in units if unit.is_chart]
        globs = [(entry, glob) for entry, glob in globs if not any(path_matches(glob, path, root) for path in charts)]
        if globs:
            charts = list(_charts_below(root))
        return [(entry, glob) for entry, glob in globs if not any(path_matches(glob, path, root) for path in charts)]

    def _with_options(self, own: _Values, history: History | None) -> _Values:
        base, given = self._base, self._given
        if history:
            base, given = history.load(history.config.values()), tuple(map(history.as_it_was, given))
        return own._replace(old=base + own.old + given + self._old, new=self._base + own.new + self._given + self._new)

    def _sets_for(self, old: Unit | None, new: Unit, history: History | None) -> list[_Values]:
        applying = self.sets_in(self.config, new)
        named = [
            _Values(entry.name, _old_set(entry, history) if history else loaded, loaded)
            for entry, loaded in self._sets
            if entry.name in applying
        ]
        has_values = self._given or self._old or self._new or self.settings.is_installed
        if named or has_values or self.settings.options.no_ci_values:
            return named
        before, after = ci_values(old) if old else {}, ci_values(new)
        own = [_Values(name, before.get(name, given), given, name not in before) for name, given in after.items()]
        kept = {name: given[0].data for name, given in after.items()}
        outdated = [
            _Values(f"the old {name}", given, given, borrowed=True, is_outdated=True)
            for name, given in before.items()
            if kept.get(name) != given[0].data
        ]
        return (own or [_Values()]) + outdated


def _shared(arguments: Arguments) -> Arguments:
    return tuple(argument._replace(is_shared=True) for argument in arguments)


def files_of(arguments: Arguments) -> set[Path]:
    return {disk.normal(path) for argument in arguments if (path := values.file_of(argument))}


def ci_values(unit: Unit) -> dict[str, Arguments]:
    """chart-testing's convention. An archive is what users install, so it is judged with its defaults."""
    files = sorted(unit.path.glob("ci/*-values.yaml")) if unit.path.is_dir() else []
    usable = (path for path in files if disk.is_file_inside(path, unit.boundary))
    return {
        f"ci/{path.name}": (
            Argument("--values", f"{unit.label}/ci/{path.name}", disk.read_bytes(path), is_example=True),
        )
        for path in usable
    }


def _old_set(entry: ValueSet, history: History) -> Arguments:
    namesake = next((old for old in history.config.value_sets() if old.name == entry.name), entry)
    return history.load(namesake.values)


def _charts_below(root: Path) -> Iterator[Path]:
    for folder in disk.folders_below(root):
        for entry in disk.entries(folder):
            if entry.name == "Chart.yaml":
                yield folder
            elif entry.name.endswith(ARCHIVE_SUFFIXES):
                yield Path(entry.path)
