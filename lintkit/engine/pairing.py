"""Which unit of the old side is which of the new."""

import os
import re
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import NamedTuple

from lintkit.engine import environments
from lintkit.engine.history import History
from lintkit.sources import disk
from lintkit.sources.discover import Unit

_Key = tuple[bool, str, str]  # whether it is a chart, its place, and its kind


class Pair(NamedTuple):
    """`places` are the two paths, each from the top of its side."""

    old: Unit | None
    new: Unit | None
    history: History | None = None  # set where the old side comes from git
    places: tuple[str, str] = ("", "")

    @property
    def unit(self) -> Unit:
        unit = self.new or self.old
        assert unit is not None
        return unit


def pair(old: list[Unit], new: list[Unit], old_root: Path, new_root: Path) -> list[Pair]:
    """By place; then what has moved, by its chart's name or its files' names, where that is unambiguous."""
    before, after = _by_key(old, old_root), _by_key(new, new_root)
    pairs: list[Pair] = []
    for identity in (lambda key, _: key, lambda key, _: key[:2], lambda _, unit: _name(unit)):
        was, now = _unique(before, identity), _unique(after, identity)
        for old_key, new_key in ((was[shared], now[shared]) for shared in now if shared in was):
            if old_key[0] or not environments.differ(old_key[1], new_key[1]):
                pairs.append(Pair(before.pop(old_key), after.pop(new_key), None, (old_key[1], new_key[1])))
    pairs += (Pair(None, unit, None, (key[1], key[1])) for key, unit in after.items())
    pairs += (Pair(unit, None, None, (key[1], key[1])) for key, unit in before.items())
    return sorted(pairs, key=lambda each: (each.unit.label, each.new is None))


def _by_key(units: list[Unit], root: Path) -> dict[_Key, Unit]:
    return {(unit.is_chart, os.path.relpath(unit.path, root), unit.kind): unit for unit in units}


def _unique(units: dict[_Key, Unit], identity: Callable[[_Key, Unit], Hashable]) -> dict[Hashable, _Key]:
    groups: dict[Hashable, list[_Key]] = {}
    for key, unit in units.items():
        groups.setdefault(identity(key, unit), []).append(key)
    return {shared: same[0] for shared, same in groups.items() if len(same) == 1}


def chart_name(unit: Unit) -> str:
    return str(_name(unit))


def _name(unit: Unit) -> Hashable:
    if not unit.is_chart:
        return unit.kind, frozenset(file.path.name for file in unit.files) or unit.path.name
    if not unit.path.is_dir():
        return re.sub(r"-v?\d+\.\d+\.\d+.*", "", unit.path.name)
    text = disk.decode(disk.read_bytes(unit.path / "Chart.yaml"), errors="replace")
    found = re.search(r"""^name:\s*["']?([^\s"']+)""", text, re.M)
    return found[1] if found else unit.path.name
