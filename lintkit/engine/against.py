"""`diff --against REF`: what has changed since a commit, each part against its old self."""

import contextlib
import os
import re
from collections.abc import Sequence
from pathlib import Path

from lintkit.engine.pairing import Pair, pair
from lintkit.engine.run import Run, Selection
from lintkit.errors import LintkitError
from lintkit.report.finding import Report
from lintkit.sources import disk
from lintkit.sources.discover import Discovery, Unit
from lintkit.sources.git import Repository
from lintkit.sources.programs import Workspace

_LOCAL_DEPENDENCY = re.compile(r"""repository:\s*["']?file://([^\s"',}]+)""")
_DEPLOYS_A_CHART = re.compile(rb"kind\W+(?:Application|HelmRelease)\b")


def diff_against(run: Run, ref: str, paths: Sequence[str]) -> Report:
    places = [Path(os.path.realpath(path)) for path in paths or ["."]]
    with Workspace() as workspace:
        repository = Repository(next(p for p in (places[0], *places[0].parents) if p.is_dir()), workspace)
        top, ref = repository.top, repository.name_of(ref)
        if outside := [path for path, place in zip(paths, places, strict=False) if not place.is_relative_to(top)]:
            raise LintkitError(f"{outside[0]} is not in the repository at {top}.")
        inside = [place.relative_to(top) for place in places]
        commit = repository.commit(ref)
        changed = repository.changed_since(commit) if commit else None
        old_top = repository.export(commit) if commit else workspace.new_path()
        for path, relative in zip(paths, inside, strict=False):
            if not (top / relative).exists() and not (old_top / relative).exists():
                raise LintkitError(f"{path} does not exist, here or in {ref}.")
        new, old = _Tree(run, top, top, "", inside), _Tree(run, old_top, top, f"{ref}:", inside)
        pairs: list[Pair] = [
            (before, after)
            for before, after in pair(old.units, new.units, old_top, top)
            if changed is None or new.is_touched(after, changed) or old.is_touched(before, changed)
        ]
        return run.judge(Selection(pairs, 0, is_upgrade=True, is_complete=False, old_prefix=f"{ref}:"), paths)


class _Tree:
    """The work tree or its old copy. Either is named and excluded by the work tree's paths."""

    def __init__(self, run: Run, root: Path, top: Path, prefix: str, inside: list[Path]) -> None:
        self.root = root

        def in_work_tree(path: Path) -> Path:
            return top / disk.normal(path).relative_to(root)

        self.discovery = Discovery(
            lambda path: run.config.excludes(in_work_tree(path)),
            lambda path: prefix + os.path.relpath(in_work_tree(path)),
        )
        for path in (root / relative for relative in inside):
            if path.is_dir():
                self.discovery.walk(path, root)
            elif path.exists():
                self.discovery.add_owner(path, root)
        self.units = self.discovery.units()

    def is_touched(self, unit: Unit | None, changed: set[Path]) -> bool:
        if unit is None:
            return False
        inputs = {disk.normal(path) for path in self._inputs(unit)}
        if any(not inputs.isdisjoint((self.root / path, *(self.root / path).parents)) for path in changed):
            return True
        # An Application or a HelmRelease may take its values or its chart from anywhere in the repository.
        texts = (disk.read_bytes(path) for path in inputs if unit.kind != "chart" and path.is_file())
        deploying = b"\n".join(text for text in texts if _DEPLOYS_A_CHART.search(text))
        return bool(deploying) and any(os.fsencode(part) in deploying for path in changed for part in _names(path))

    def _inputs(self, unit: Unit) -> set[Path]:
        if unit.kind == "kustomization":
            return self.discovery.kustomizations.inputs(unit.path)
        return {file.path for file in unit.files} if unit.kind == "files" else _with_dependencies(unit.path)


def _names(path: Path) -> list[str]:
    return [path.name, *(parent.as_posix() for parent in path.parents[:-1])]


def _with_dependencies(chart: Path) -> set[Path]:
    found: set[Path] = set()
    pending = [disk.normal(chart)]
    while pending:
        found.add(folder := pending.pop())
        for name in ("Chart.yaml", "requirements.yaml"):
            with contextlib.suppress(LintkitError):
                listed = _LOCAL_DEPENDENCY.findall(disk.decode(disk.read_bytes(folder / name), errors="replace"))
                pending += {disk.normal(folder / target) for target in listed} - found
    return found
