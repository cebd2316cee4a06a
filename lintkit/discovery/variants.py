"""The ways in which a local chart is deployed: each set of values that the user or the chart itself offers."""

import re
from pathlib import Path
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.config.file import Config, ValueSet
from lintkit.config.history import History
from lintkit.config.settings import Settings
from lintkit.config.value_sets import shared
from lintkit.discovery.tree import Tree
from lintkit.errors import LintkitError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, mapping_at
from lintkit.render.values import Argument, Arguments
from lintkit.sources import disk
from lintkit.sources.discover import Unit

_ENVIRONMENT_FILE = re.compile(
    r"(?:\w+/)?(?:values[-._]([\w.-]+)|([\w.-]+)[-._]values)\.ya?ml|\w+/([\w.-]+?)(?:/values)?\.ya?ml"
)
_TOP_VALUE = re.compile(rb"\.Values\.(\w+)")


class Variant(NamedTuple):
    """One set of values, as each side has it."""

    name: str = ""  # empty where there is only one
    old: Arguments = ()
    new: Arguments = ()
    borrowed: bool = False  # the old side is rendered with values that were not written for it
    is_outdated: bool = False  # both sides are rendered with values that were written for the old one
    is_optional: bool = False  # the chart may refuse them on purpose, since its ci/ files show what it needs
    is_reconfigured: bool = False  # the config gave the chart other values before
    is_guess: bool = False  # they lie in the chart's folder, and nothing is seen to use them
    lacks_values: bool = False  # the bare defaults of a root, which leave blanks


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


def for_root(settings: Settings, unit: Unit, tree: Tree, old: Tree | None = None) -> list[Variant]:
    """A chart that declares releases is deployed once for each environment. `old` is the other side of a diff."""
    history, given = (old or tree).history, settings.values
    if not unit.is_chart:
        return [Variant()]
    own = value_sets(settings, unit._replace(path=tree.in_work_tree(unit.path)), history)
    if not (own or given.base or given.both or given.old or given.new):
        files = environment_files(unit)
        own = [with_file(name, unit, path, tree, old) for name, path in files.items()]
        has_blanks = unit.path.is_dir() and _has_blanks(unit.path)
        if not (own and has_blanks):
            own.insert(0, Variant(lacks_values=has_blanks and (unit.walked or disk.normal(unit.path) == tree.top)))
    return [_with_given(each, settings, history, False) for each in own or [Variant()]]


def with_file(name: str, chart: Unit, file: Path, tree: Tree, old: Tree | None) -> Variant:
    """The values of a file in the chart's folder. The old side borrows it if it has none of that name."""
    new = Argument("--values", chart.label_of(file), disk.read_bytes(file))
    copy = old.base / tree.place_of(file) if old else None
    if not (old and copy and disk.is_file_inside(copy, old.base)):
        return Variant(name, (new,), (new,), borrowed=True)
    return Variant(name, (Argument("--values", old.label(copy), disk.read_bytes(copy)),), (new,))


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


def environment_files(chart: Unit) -> dict[str, Path]:
    """By the environments' names: values-prod.yaml, prod-values.yaml, values/prod.yaml, envs/prod/values.yaml."""
    folders = ["values", *table("environments.yaml")["parents"]] if chart.path.is_dir() else []
    paths = [*chart.path.glob("*.y*ml"), *(p for name in folders for p in chart.path.glob(f"{name}/**/*.y*ml"))]
    usable = (path for path in sorted(paths) if disk.is_file_inside(path, chart.boundary))
    matches = ((_ENVIRONMENT_FILE.fullmatch(path.relative_to(chart.path).as_posix()), path) for path in usable)
    named = {match[match.lastindex or 0]: path for match, path in matches if match}
    return {name: path for name, path in named.items() if name not in table("found.yaml")["not_environments"]}


def _has_blanks(chart: Path) -> bool:
    """Whether its defaults leave a value empty, or lack one that a template reads."""

    def is_blank(value: Json) -> bool:
        return any(map(is_blank, value.values())) if isinstance(value, dict) else value in ("", None)

    try:
        defaults = mapping_at(parse(disk.decode(disk.peek(chart / "values.yaml"), errors="replace")))
    except (ParseError, LintkitError):
        return False
    code = b"\n".join(map(disk.peek, disk.files_below(chart / "templates")))
    if not defaults:  # it may hand its values on whole, and name none
        return b".Values" in code
    return is_blank(defaults) or any(key.decode() not in defaults for key in _TOP_VALUE.findall(code))


def _given_by(config: Config) -> object:
    return config.values(), config.value_sets()


def _as_it_was(entry: ValueSet, history: History) -> Arguments:
    namesake = next((old for old in history.config.value_sets() if old.name == entry.name), entry)
    return history.load(namesake.values)
