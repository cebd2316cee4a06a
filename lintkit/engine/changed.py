"""`check --changed`, for hooks: each changed file brings in all that reads it, once."""

import os
from collections.abc import Sequence
from pathlib import Path

from lintkit.engine import inputs
from lintkit.engine.inputs import Change
from lintkit.engine.pairing import Pair
from lintkit.engine.run import Run
from lintkit.engine.selection import Selection, tree_at
from lintkit.engine.trees import Trees
from lintkit.engine.variants import files_of
from lintkit.errors import LintkitError
from lintkit.sources import disk
from lintkit.sources.discover import Discovery, Unit


def select(run: Run, files: Sequence[str]) -> Selection:
    top = disk.repository_top(Path()) or Path.cwd()
    owners = Discovery(run.config.excludes)
    for file in map(Path, files):
        if not os.path.lexists(file):
            raise LintkitError(f"{file} does not exist.")
        if not run.config.excludes(file):
            owners.add_owner(file, top)
    change = Change(disk.normal(Path(file)) for file in files)
    tree = tree_at(top, run.config)
    everything = tree.units
    # A file in a hidden folder is found only through its name.
    units = {(disk.normal(unit.path), unit.kind): unit for unit in (*everything, *owners.units())}
    reaches_all = change.touches(run.shared_files() | {disk.normal(path) for path in [run.config.path] if path})
    kinds, kustomizations = change.defined_kinds(), owners.kustomizations

    def is_reached(unit: Unit) -> bool:
        if reaches_all or change.reaches(unit, kustomizations):
            return True
        if unit.is_chart and any(change.touches(files_of(each.new_values)) for each in run.variants.of(None, unit)):
            return True
        return bool(kinds) and inputs.has_any_kind(unit, kinds, kustomizations)

    pairs = [Pair(None, unit) for unit in sorted(units.values(), key=lambda unit: unit.label) if is_reached(unit)]
    skipped = run.labels([path for path in owners.skipped if disk.normal(path) in change.files])
    trees = Trees(None, tree, None if reaches_all else list(change.files)) if tree.has_gitops else None
    return Selection(files, pairs, everything.copy, skipped, is_upgrade=False, is_complete=False, trees=trees)
