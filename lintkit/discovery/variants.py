"""The ways in which a local chart is deployed: each set of values that the user or the chart itself offers."""

from typing import NamedTuple

from lintkit.config.file import Config, ValueSet
from lintkit.config.history import History
from lintkit.config.settings import Settings
from lintkit.config.value_sets import shared
from lintkit.render.values import Argument, Arguments
from lintkit.sources import disk
from lintkit.sources.discover import Unit


class Variant(NamedTuple):
    """One set of values, as each side has it."""

    name: str = ""  # empty where there is only one
    old: Arguments = ()
    new: Arguments = ()
    borrowed: bool = False  # the old side is rendered with values that were not written for it
    is_outdated: bool = False  # both sides are rendered with values that were written for the old one
    is_optional: bool = False  # the chart may refuse them on purpose, since its ci/ files show what it needs
    is_reconfigured: bool = False  # the config gave the chart other values before


def given_only(settings: Settings, history: History | None = None, is_shared: bool = False) -> Variant:
    """Just the values that the options and the config give to every chart."""
    return _with_given(Variant(), settings, history, is_shared)


def variants(
    settings: Settings, old: Unit | None, new: Unit, history: History | None = None, is_shared: bool = False
) -> list[Variant]:
    """If `is_shared`, other charts get the options' values too."""
    if not new.is_chart:
        return [Variant()]
    own = value_sets(settings, new, history)
    given = settings.values
    if not (own or given.both or given.old or given.new or settings.is_installed or settings.options.no_ci_values):
        own = _from_ci(_ci_values(old) if old else {}, _ci_values(new))
    is_reconfigured = history is not None and _given_by(history.config) != _given_by(settings.config)
    return [_with_given(each, settings, history, is_shared, is_reconfigured) for each in own or [Variant()]]


def value_sets(settings: Settings, chart: Unit, history: History | None = None) -> list[Variant]:
    """Those of the config that are for the chart."""
    return [
        Variant(entry.name, _as_it_was(entry, history) if history else loaded, loaded)
        for entry, loaded in settings.values.sets_for(chart.path)
    ]


def _with_given(
    own: Variant, settings: Settings, history: History | None, is_shared: bool, is_reconfigured: bool = False
) -> Variant:
    given = settings.values
    old_base, old_both = given.base, given.both
    if history:
        old_base, old_both = history.load(history.config.values()), tuple(map(history.as_it_was, given.both))
    last = shared(given.both + given.new) if is_shared else given.both + given.new
    old, new = old_base + own.old + old_both + given.old, given.base + own.new + last
    return own._replace(old=old, new=new, is_reconfigured=is_reconfigured)


def _from_ci(before: dict[str, Arguments], after: dict[str, Arguments]) -> list[Variant]:
    """Most users run the defaults, so those come first. Users may also have copied a file as the old side had it."""
    defaults = Variant("default values", is_optional=True) if after else Variant()
    own = [Variant(name, before.get(name, given), given, name not in before) for name, given in after.items()]
    kept = {name: given[0].data for name, given in after.items()}
    outdated = [
        Variant(f"the old {name}", given, given, borrowed=True, is_outdated=True)
        for name, given in before.items()
        if kept.get(name) != given[0].data
    ]
    return [defaults, *own, *outdated]


def _ci_values(unit: Unit) -> dict[str, Arguments]:
    """chart-testing's convention. An archive is what users install, so it is judged with its defaults."""
    files = sorted(unit.path.glob("ci/*-values.yaml")) if unit.path.is_dir() else []
    named = {f"ci/{path.name}": path for path in files if disk.is_file_inside(path, unit.boundary)}
    return {
        name: (Argument("--values", f"{unit.label}/{name}", disk.read_bytes(path), is_example=True),)
        for name, path in named.items()
    }


def _given_by(config: Config) -> object:
    return config.values(), config.value_sets()


def _as_it_was(entry: ValueSet, history: History) -> Arguments:
    namesake = next((old for old in history.config.value_sets() if old.name == entry.name), entry)
    return history.load(namesake.values)
