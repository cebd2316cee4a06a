"""Which roots cannot lead to a changed file, told from the text alone, so that they need not be built.

It errs on one side only: a path may start in any folder, and a variable whose value is in doubt stands for anything.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from lintkit.discovery.changed_files import ChangedFiles
from lintkit.discovery.side import Side
from lintkit.discovery.tree import Tree, texts_of
from lintkit.sources import disk, gitops_kinds
from lintkit.sources.discover import Unit, chart_around
from lintkit.sources.kustomization import KUSTOMIZATION_FILES

_PROSE = (".md", ".rst", ".adoc", ".png", ".jpg", ".svg")
_LEADING_KINDS = "|".join(kind for _, kind in gitops_kinds.LEADING_ON)
_LEADS_ON = re.compile(rf"""kind["']?: *["']?(?:{_LEADING_KINDS}|ArtifactGenerator)\b""")
# A pattern that starts with its word, and not with `\b`, is found many times faster.
_IS_PATCH = re.compile(r"""op(?<!\wop)["']?:""")
_NAMES_A_CHART = re.compile(r"""kind["']?: *["']?(?:HelmRelease|HelmChart)\b""")
_VARIABLE = re.compile(r"\{\{.*?\}\}|\$\{.*?\}|<<.*?>>")
_ASSIGNMENT = re.compile(r"^ +(\w+): *(.*)", re.M)
_FROM_ELSEWHERE = re.compile(r"""substituteFrom|(?:postBuild|substitute)["']?: *[{*]|/postBuild|<<:""")
_WHOLE_KUSTOMIZATION = ("kustomize.toolkit.fluxcd.io", "sourceRef", "prune")
# A variable may be empty, or hold several folders. What follows a bracket may have been cut off.
_WILDCARD = re.compile(r"(?:[*?]+/?)+(?:\[.*)?|\[.*")
_WORD = r"""["']?([^\s"',\]}]+)"""
_PATH, _CHART, _VALUE, _FROM = (
    re.compile(rf"""{key}(?<!\w{key})["']?: *{_WORD}""") for key in ("path", "chart", "value", "from")
)
_ITEM = re.compile(rf"(?:- +|[\[,] *){_WORD}")
# Argo CD's reference to another source, an ArtifactGenerator's alias, and steps upwards.
_START = re.compile(r"^(?:[$@][\w-]+/|\.*/)*")


def out_of_reach(side: Side, changed: ChangedFiles) -> set[Unit]:
    """Of the units that may declare releases."""
    if any(file.name == ".sourceignore" for file in changed.files):
        return set()  # it can take any file away from Flux
    tree = side.tree
    if is_only_prose(tree, changed):
        return set(tree.declaring)
    inputs = {unit: unit.inputs(tree.kustomizations) for unit in tree.declaring if not unit.is_chart}
    # What a chart declares shows only once it is rendered.
    charts = [u for u in tree.all_units if u.is_chart and (u in tree.declaring or _is_altered(u, side, changed))]
    goals = {*changed.files, *(disk.normal(chart.path) for chart in charts), *tree.links}
    patches = _patch_files(inputs, side)
    names = {file: set(_names_in(file, side, {}, file in patches)) for file in set().union(*inputs.values())}
    reached = _leading_to(goals, names, side)
    paths = _listed(reached, tree.top)

    def leads_there(unit: Unit, own: set[Path]) -> bool:
        """The clusters of a repository often share all their declarations, and differ in their variables."""
        values = _variables_in(own, side) if any("*" in name for file in own & reached for name in names[file]) else {}
        named = (name for file in own & reached for name in _names_in(file, side, values, file in patches))
        return not values or any(_matches(name, paths) for name in named if name != tree.place_of(unit.path))

    far = ((unit, own) for unit, own in inputs.items() if goals.isdisjoint(own) and not changed.touches(own))
    return {unit for unit, own in far if reached.isdisjoint(own) or not leads_there(unit, own)}


def is_only_prose(tree: Tree, changed: ChangedFiles) -> bool:
    """Whether all that has changed is documentation that no release reads."""
    files = changed.files
    if not (changed.all_exist and all(file.suffix in _PROSE for file in files)):
        return False
    # A generator makes an Application of a new folder, whatever it holds.
    if any(all(changed.touches([Path(entry)]) for entry in disk.entries(file.parent)) for file in files):
        return False
    around = filter(None, (chart_around(file, tree.top) for file in files))
    charts = [*around, *(disk.normal(unit.path) for unit in tree.all_units if unit.is_chart)] if files else []
    built = (unit.inputs(tree.kustomizations) for unit in tree.all_units if unit.kind == "kustomization")
    if changed.alters(charts) or any(map(changed.alters, built)):
        return False
    # Argo CD hands any file to helm that `fileParameters` names.
    texts = (text for unit in tree.declaring for text in texts_of(unit, tree) if b"fileParameters" in text)
    return not any(os.fsencode(file.name) in text for text in texts for file in files)


def _leading_to(goals: set[Path], names: dict[Path, set[str]], side: Side) -> set[Path]:
    """With the files that name one of them, or name such a file."""
    users, every_name = _users(side), set().union(*names.values())
    reached = fresh = goals
    while fresh:
        paths = _listed(fresh, side.top)
        found = {name for name in every_name if _matches(name, paths)}
        fresh = {user for path in fresh for user in users[path]} | {f for f in names if not found.isdisjoint(names[f])}
        fresh -= reached
        reached = reached | fresh
    return reached


def _patch_files(units: Iterable[Unit], side: Side) -> set[Path]:
    """Those that kustomizations load, and not as resources."""
    folders = (unit.path for unit in units if unit.kind == "kustomization")
    used = {one.file: one for folder in folders for one in side.kustomizations.closure(folder)}.values()
    return {path for one in used for path in one.paths[1:]} - {path for one in used for path in one.resources}


def _listed(paths: set[Path], top: Path) -> str:
    return "".join(f"/{'/'.join(path.parts[len(top.parts) :])}/\n" for path in paths if disk.is_below(path, top))


def _variables_in(files: set[Path], side: Side) -> dict[str, str]:
    """Flux's variables to which the files give just one value. Nothing where values may come from elsewhere too."""
    parts = (part for file in files for part in side.read(file).split(b"\n---") if b"postBuild" in part)
    texts = [part.decode(errors="replace") for part in parts if b"kind: CustomResourceDefinition" not in part]
    if side.settings.config.clusters or any(_FROM_ELSEWHERE.search(text) for text in texts):
        return {}
    given = defaultdict(set)
    for name, value in (each for text in texts for each in _ASSIGNMENT.findall(text)):
        if f"${{{name}}}" not in value:  # that only hands it on
            given[name].add(value.strip())
    values = {name: min(own).strip("\"'") for name, own in given.items() if len(own) == 1}
    filled = {name: _filled(value, values) for name, value in values.items()}
    return {name: value for name, value in filled.items() if re.fullmatch(r"[\w./-]+", value)}


def _filled(text: str, values: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda found: values.get(found[0][2:-1], "*"), text)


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


def _names_in(file: Path, side: Side, values: dict[str, str], is_patch: bool) -> Iterator[str]:
    """The paths that a file's declarations and patches may name, with `*` for each variable of unknown value."""
    data = side.read(file)
    if not any(word in data for word in (b"fluxcd.", b"argoproj.io", b"op:", b'"op"')):
        return
    for written in disk.decode(data, errors="replace").split("\n---"):
        if "\nkind: CustomResourceDefinition" in written:
            continue
        document = _filled(written, values)
        declares = _LEADS_ON.search(document) is not None
        leads_on = declares or _IS_PATCH.search(document) is not None
        paths = _PATH.findall(document) if declares else []
        others = [word for key in (_PATH, _VALUE, _FROM) for word in key.findall(document)] if leads_on else []
        if _NAMES_A_CHART.search(document):
            others += _CHART.findall(document)
        items = _ITEM.findall(document) if leads_on or others else []
        if file.name in KUSTOMIZATION_FILES:  # its own lists are followed exactly, but a patch may add a values file
            items = [item for item in items if item.startswith("$")]
        others += (item for item in items if "/" in item or item.endswith((".yaml", ".yml")))
        for word in (*paths, *(word for word in others if word.strip("*./[{"))):
            yield posixpath.normpath(_START.sub("", word) or ".")
        if not (paths or is_patch) and all(word in document for word in _WHOLE_KUSTOMIZATION):
            yield "."  # a Kustomization with no path applies the whole of its source


def _matches(name: str, paths: str) -> bool:
    if name == "." or f"/{name}/" in paths:
        return True
    if not _WILDCARD.search(name):
        return False
    return re.search(f"/{'.*'.join(map(re.escape, _WILDCARD.split(name)))}/", paths) is not None
