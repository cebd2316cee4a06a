"""Which unit of the old side is which of the new."""

import os
import re
from collections.abc import Callable, Hashable
from pathlib import Path

from lintkit.engine.loading import is_chart
from lintkit.sources import disk
from lintkit.sources.discover import Unit

Pair = tuple[Unit | None, Unit | None]


def pair(old: list[Unit], new: list[Unit], old_root: Path, new_root: Path) -> list[Pair]:
    """By place; then what has moved, by its chart's name or its files' names, where that is unambiguous."""
    pairs: list[Pair] = []
    old, new = list(old), list(new)

    def place(unit: Unit, root: Path) -> Hashable:
        return is_chart(unit), os.path.relpath(unit.path, root)

    for identity in (place, lambda unit, _: _name(unit)):
        before, after = _unique(old, old_root, identity), _unique(new, new_root, identity)
        matched = [(before[key], unit) for key, unit in after.items() if key in before]
        pairs += matched
        taken = {id(unit) for both in matched for unit in both}
        old, new = [u for u in old if id(u) not in taken], [u for u in new if id(u) not in taken]
    pairs += [*((None, unit) for unit in new), *((unit, None) for unit in old)]
    return sorted(pairs, key=lambda both: [unit.label for unit in reversed(both) if unit])


def _unique(units: list[Unit], root: Path, identity: Callable[[Unit, Path], Hashable]) -> dict[Hashable, Unit]:
    groups: dict[Hashable, list[Unit]] = {}
    for unit in units:
        groups.setdefault(identity(unit, root), []).append(unit)
    return {key: same[0] for key, same in groups.items() if len(same) == 1}


def _name(unit: Unit) -> Hashable:
    if not is_chart(unit):
        return unit.kind, frozenset(file.path.name for file in unit.files) or unit.path.name
    if not unit.path.is_dir():
        return re.sub(r"-v?\d+\.\d+\.\d+.*", "", unit.path.name)
    text = disk.decode(disk.read_bytes(unit.path / "Chart.yaml"), errors="replace")
    found = re.search(r"""^name:\s*["']?([^\s"']+)""", text, re.M)
    return found[1] if found else unit.path.name
