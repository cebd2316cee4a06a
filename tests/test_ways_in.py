"""lintkit installed outside the checkout, as a Helm plugin."""

import os

import pytest

from tests.support import NEW_SHOP, OLD_SHOP, must, run, source_repository

pytestmark = pytest.mark.system


def test_helm_plugin(tmp_path):
    source_repository(tmp_path / "lintkit")
    for major in "34":
        helm, env = (
            os.environ[f"HELM{major}"],
            {"HELM_DATA_HOME": str(tmp_path / f"data-{major}"), "HELM_BIN": os.environ[f"HELM{major}"]},
        )
        must(helm, "plugin", "install", tmp_path / "lintkit", env=env)
        done = run(helm, "lintkit", "diff", OLD_SHOP, NEW_SHOP, "-n", "shop", "--format", "json", env=env)
        assert (done.status, done.one("immutable-field")["object"]["namespace"]) == (1, "shop")
