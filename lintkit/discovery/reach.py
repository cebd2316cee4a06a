"""Which roots cannot lead to a changed file, told from the text alone, so that they need not be built.

It errs on one side only: a variable may stand for anything, and a path may start in any folder.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lintkit.discovery.changed_files import ChangedFiles
from lintkit.discovery.side import Side
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.discover import Unit
from lintkit.sources.kustomization import KUSTOMIZATION_FILES

_LEADING_KINDS = "|".join(kind for _, kind in gitops_kinds.LEADING_ON)
_LEADS_ON = re.compile(rf"""kind["']?: *["']?(?:{_LEADING_KINDS}|ArtifactGenerator)\b|\bop["']?:""")
_NAMES_A_CHART = re.compile(r"""kind["']?: *["']?(?:HelmRelease|HelmChart)\b""")
_VARIABLE = re.compile(r"\{\{.*?\}\}|\$\{.*?\}|<<.*?>>")
_WORD = r"""["']?([^\s"',\]}]+)"""
_PATH, _CHART, _VALUE = (re.compile(rf"""\b{key}["']?: *{_WORD}""") for key in ("path", "chart", "(?:value|from)"))
_ITEM = re.compile(rf"(?:- +|[\[,] *){_WORD}")
# Argo CD's reference to another source, an ArtifactGenerator's alias, and steps upwards.
_START = re.compile(r"^(?:[$@][\w-]+/|\.*/)*")


def out_of_reach(side: Side, changed: ChangedFiles) -> set[Unit]:
    """Of the units that may declare releases."""
    if any(file.name == ".sourceignore" for file in changed.files):
        return set()  # it can take any file away from Flux
    tree = side.tree
    inputs = {unit: unit.inputs(tree.kustomizations) for unit in tree.declaring if not unit.is_chart}
    # What a chart declares shows only once it is rendered.
    charts = [u for u in tree.all_units if u.is_chart and (u in tree.declaring or _is_altered(u, side, changed))]
    reached = {*changed.files, *(disk.normal(chart.path) for chart in charts), *tree.links}
    names = {file: set(_names_in(file, side)) for own in inputs.values() for file in own}
    users, fresh = _users(side), reached
    while fresh:
        paths = "".join(
            f"/{path.relative_to(tree.top).as_posix()}/\n" for path in fresh if path.is_relative_to(tree.top)
        )
        found = {name for name in set().union(*names.values()) if _matches(name, paths)}
        fresh = {user for path in fresh for user in users[path]} | {f for f in names if not found.isdisjoint(names[f])}
        fresh -= reached
        reached = reached | fresh
    return {unit for unit, own in inputs.items() if reached.isdisjoint(own) and not changed.touches(own)}


def _is_altered(chart: Unit, side: Side, changed: ChangedFiles) -> bool:
    return changed.alters(side.chart_inputs(disk.normal(chart.path)))


def _users(side: Side) -> dict[Path, set[Path]]:
    """For each file, the kustomization files that name it or its folder."""
    kustomizations, users = side.kustomizations, defaultdict[Path, set[Path]](set)
    folders = (unit.path for unit in side.tree.all_units if unit.kind == "kustomization")
    for one in {one.file: one for folder in folders for one in kustomizations.closure(folder)}.values():
        for path in one.paths[1:]:
            for named in (path, *(path / name for name in (*KUSTOMIZATION_FILES, "Chart.yaml") if not path.suffix)):
                users[named].add(one.file)
    return users


def _names_in(file: Path, side: Side) -> Iterator[str]:
    """The paths that a file's declarations and patches may name, with `*` for each variable."""
    data = side.read(file)
    if not any(word in data for word in (b"fluxcd.", b"argoproj.io", b"op:", b'"op"')):
        return
    for document in _VARIABLE.sub("*", disk.decode(data, errors="replace")).split("\n---"):
        if "\nkind: CustomResourceDefinition" in document:
            continue
        leads_on = _LEADS_ON.search(document) is not None
        paths, others = (pattern.findall(document) if leads_on else [] for pattern in (_PATH, _VALUE))
        if _NAMES_A_CHART.search(document):
            others += _CHART.findall(document)
        items = _ITEM.findall(document) if leads_on or others else []
        if file.name in KUSTOMIZATION_FILES:  # its own lists are followed exactly, but a patch may add a values file
            items = [item for item in items if item.startswith("$")]
        others += (item for item in items if "/" in item or item.endswith((".yaml", ".yml")))
        for word in (*paths, *(word for word in others if word.strip("*./"))):
            yield posixpath.normpath(_START.sub("", word) or ".")
        if not paths and "kustomize.toolkit.fluxcd.io" in document and "sourceRef" in document and "prune" in document:
            yield "."  # a Kustomization with no path applies the whole of its source


def _matches(name: str, paths: str) -> bool:
    if name == "." or f"/{name}/" in paths:
        return True
    if not any(sign in name for sign in "*?["):
        return False
    # What comes after the first wildcard could only narrow the match.
    return "/" + re.split(r"[*?\[]", name)[0] in paths
