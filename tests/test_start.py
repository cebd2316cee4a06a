"""A run loads only what its input needs, and the shortcuts for that agree with the long way."""

import json
import re
import sys

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lintkit import catalog
from lintkit.engine.config_schema import fault_in
from lintkit.manifest.parse import parse
from tests.support import NEW_SHOP, OLD_SHOP, ROOT, deployment, lintkit, must, service, write

_HEAVY_PACKAGES = {"cel_expr_python", "jsonschema", "multiprocessing", "networkx", "pathspec", "re2", "ruamel"}
_HEAVY_PACKAGES |= {"subprocess", "tarfile", "tempfile"}
_UNNEEDED_PARTS = ("cel", "crd", "explore", "discovery", "plan")
_UNNEEDED_PARTS += ("checks.chart", "checks.observed", "engine.gitops", "render.chart")
_CONFIG = """\
version: 1
kube-versions: ["1.34"]
exclude: [vendor]
rules:
  data-loss: error
ignore:
  - rule: selector-overlap
    path: vendor
    reason: It is meant.
"""
_SCHEMA = json.loads((ROOT / "rules" / "config.schema.json").read_text(encoding="utf-8"))
_TABLES = ROOT / "rules" / "tables"


@pytest.mark.parametrize("config", ["", _CONFIG], ids=["no config", "config"])
def test_a_small_check_imports_nothing_heavy(config):
    if config:
        write(".lintkit.yaml", config)
    done = lintkit("check", write("app.yaml", deployment(), service()), env={"PYTHONVERBOSE": "1"})
    assert done.status == 0
    imported = set(re.findall(r"^import '([\w.]+)'", done.err, re.M))
    assert "lintkit.checks.port_not_declared" in imported
    assert imported & {*_HEAVY_PACKAGES, *(f"lintkit.{part}" for part in _UNNEEDED_PARTS)} == set()


def test_a_diff_starts_both_renders_before_it_imports_the_server_model():
    script = """
import sys, lintkit
sys.addaudithook(lambda event, _: event == "subprocess.Popen" and print("lintkit.kube.request" in sys.modules))
lintkit.diff(*sys.argv[1:])
print("lintkit.kube.request" in sys.modules)
"""
    first, second, *_, in_the_end = must(sys.executable, "-c", script, OLD_SHOP, NEW_SHOP).split()
    assert (first, second, in_the_end) == ("False", "False", "True")


@pytest.mark.parametrize("name", sorted(str(path.relative_to(_TABLES)) for path in _TABLES.rglob("*.yaml")))
def test_a_table_means_the_same_in_both_versions_of_yaml(name):
    assert repr(catalog.table(name)) == repr(parse((_TABLES / name).read_text(encoding="utf-8")))


_SCALARS = st.sampled_from([None, True, False, 0, 1, 1.0, 2, "", "a", "a/b", "a\0", "error", "off", "never"])
_INNER_KEYS = st.sampled_from(["reason", "rule", "object", "path", "values", "charts", "other"])
_VALUES = st.recursive(
    _SCALARS, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(_INNER_KEYS, inner, max_size=3), max_leaves=4
)


@pytest.mark.parametrize("key", [*_SCHEMA["properties"], "other"])
@given(value=_VALUES)
def test_a_config_passes_only_if_jsonschema_accepts_it(key, value):
    body = {"version": 1, key: value}
    assert (fault_in(body) is None) == jsonschema.Draft202012Validator(_SCHEMA).is_valid(body)
