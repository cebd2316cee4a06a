"""A run loads only what its input needs."""

import re

import pytest

from lintkit import catalog
from lintkit.manifest.parse import parse
from tests.support import ROOT, deployment, lintkit, service, write

_HEAVY_PACKAGES = {"cel_expr_python", "jsonschema", "multiprocessing", "networkx", "pathspec", "re2", "ruamel"}
_UNNEEDED_PARTS = ("cel", "crd", "explore", "plan")
_UNNEEDED_PARTS += ("checks.chart", "checks.observed", "discovery.argocd", "discovery.flux", "render.render")
_TABLES = ROOT / "rules" / "tables"


def test_a_small_check_imports_nothing_heavy():
    done = lintkit("check", write("app.yaml", deployment(), service()), env={"PYTHONVERBOSE": "1"})
    assert done.status == 0
    imported = set(re.findall(r"^import '([\w.]+)'", done.err, re.M))
    assert "lintkit.checks.port_not_declared" in imported
    assert imported & {*_HEAVY_PACKAGES, *(f"lintkit.{part}" for part in _UNNEEDED_PARTS)} == set()


@pytest.mark.parametrize("name", sorted(str(path.relative_to(_TABLES)) for path in _TABLES.rglob("*.yaml")))
def test_a_table_means_the_same_in_both_versions_of_yaml(name):
    assert repr(catalog.table(name)) == repr(parse((_TABLES / name).read_text(encoding="utf-8")))
