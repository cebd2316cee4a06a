"""What the layout of a repository says of the things in it that nothing is seen to deploy."""

import re
from functools import cache
from pathlib import Path

from lintkit.catalog import table
from lintkit.discovery.tree import Tree
from lintkit.sources import disk, plain, recognition
from lintkit.sources.discover import Unit
from lintkit.sources.file import File


def is_aside(folder: Path, tree: Tree) -> bool:
    """Only the folders below the one that the user has named count."""
    folder = disk.normal(folder)
    return _has_aside_name(folder.parts[len(tree.named_around(folder).parts) :])


@cache
def _has_aside_name(parts: tuple[str, ...]) -> bool:
    """At the top, the first word of a name is enough, as in test-charts."""
    facts = table("found.yaml")
    names = [re.split(r"[-_]", part.lower().strip("._")) for part in parts]
    deeper = {words[0] for words in names if len(words) == 1} - set(facts["aside_at_top"])
    return bool(names) and (names[0][0] in facts["aside"] or not deeper.isdisjoint(facts["aside"]))


def looks_like_values(file: Path) -> bool:
    is_named = re.search(r"(?:^|[-._])values(?:[-._]|$)", file.stem) or file.parent.name == "values"
    return bool(is_named) and file.name.endswith((".yaml", ".yml", ".gotmpl")) and "schema" not in file.name


def looks_deployable(file: Path) -> bool:
    """Whether a file that is no release's is like one that a release would read."""
    text = disk.decode(disk.peek(file), errors="replace")
    if looks_like_values(file) or not recognition.looks_like_manifests(text):
        return looks_like_values(file)
    return not plain.read(File(file, "", walked=True), by_kubectl=False).skipped


def is_environment(folder: Path) -> bool:
    """Whether it is the folder of a cluster or an environment, by its name or by where it lies."""
    return folder.name in table("environments.yaml")["names"] or lies_among_environments(folder)


def lies_among_environments(folder: Path) -> bool:
    return any(each.name in table("environments.yaml")["parents"] for each in folder.parents[:2])


def is_unit_aside(unit: Unit, tree: Tree) -> bool:
    """Whether it is a fixture, an example or a published archive."""
    path = disk.normal(unit.path)
    if not unit.walked:
        return False
    if not unit.is_chart:
        return is_aside(path, tree)
    # A chart's own folder has the name of its product, which may be any word.
    return is_aside(path.parent, tree) or (path.is_file() and _is_published(path, tree))


def _is_published(archive: Path, tree: Tree) -> bool:
    """A chart repository keeps every old release beside its index, or below it."""
    folders = (folder for folder in archive.parents if folder.is_relative_to(tree.top))
    return any((folder / "index.yaml").is_file() for folder in folders)
