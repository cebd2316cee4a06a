"""`check --changed`, for hooks: each changed file brings in the whole that it belongs to, once."""

from collections.abc import Sequence
from pathlib import Path

from lintkit.engine.pairing import Pair
from lintkit.engine.run import Run, Selection
from lintkit.errors import LintkitError
from lintkit.report.finding import Report
from lintkit.sources import disk
from lintkit.sources.discover import Discovery


def check_changed(run: Run, files: Sequence[str]) -> Report:
    top = disk.repository_top(Path()) or Path.cwd()
    discovery = Discovery(run.config.excludes)
    for file in map(Path, files):
        if not file.exists() and not file.is_symlink():
            raise LintkitError(f"{file} does not exist.")
        if not run.config.excludes(file):
            discovery.add_owner(file, top)
    pairs: list[Pair] = [(None, unit) for unit in discovery.units()]
    return run.judge(Selection(pairs, discovery.skipped, is_upgrade=False, is_complete=False), files)
