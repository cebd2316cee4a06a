"""The shape of the source. import-linter holds the order of the packages; this is about single files."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

from tests.support import ROOT

MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
    for path in (ROOT / "lintkit").rglob("*.py")
}


def imported_by(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_no_files_import_each_other_in_a_circle():
    graph = {name: set(imported_by(tree)) & MODULES.keys() - {name} for name, tree in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_glossary_names_types_that_exist_once():
    glossary = (
        (ROOT / "docs/dev/design.md").read_text(encoding="utf-8").partition("## Glossary")[2].partition("\n## ")[0]
    )
    rows = (line.split("|")[1] for line in glossary.splitlines() if line.startswith("| `"))
    homes = defaultdict(list)
    for module, tree in MODULES.items():
        for node in (node for node in tree.body if isinstance(node, ast.ClassDef)):
            homes[node.name].append(module)
    names = [name.strip(" `") for row in rows for name in row.split(",")]
    assert {name: homes[name] for name in names if len(homes[name]) != 1} == {}
