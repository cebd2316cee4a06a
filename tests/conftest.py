"""Real programs for the tests, from conda-forge unless HELM3 and HELM4 name others."""

import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from conformance import tools
from lintkit import toolbox

KUSTOMIZE = "5.8.1"

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **common)
settings.register_profile("long", max_examples=3000, **common)
settings.load_profile("quick")


def pytest_configure(config):
    # The controlling process comes first, so the workers find everything installed.
    for helm in ("3", "4"):
        os.environ[f"HELM{helm}"] = str(tools.client(helm))
    folders = [Path(sys.executable).parent, tools.client("3").parent, toolbox.install("kustomize", KUSTOMIZE)]
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), os.environ["PATH"]])


def pytest_make_parametrize_id(val, argname):
    """Workers must agree on every test's name, so data that may hold a timestamp is no part of it. Nor is long text."""
    return argname if isinstance(val, bytes) or (isinstance(val, str) and len(val) > 80) else None


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, with no settings of the user's."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    for name in [name for name in os.environ if name.startswith(("HELM_", "GIT_")) and not name.startswith("GIT_SSL")]:
        monkeypatch.delenv(name)
    for name in ("NO_COLOR", "LINTKIT_DEBUG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HELM_BIN", os.environ["HELM3"])
    monkeypatch.setenv("LINTKIT_CACHE", str(tmp_path / "cache"))
    for kind in ("CACHE", "CONFIG", "DATA"):
        monkeypatch.setenv(f"HELM_{kind}_HOME", str(tmp_path / "helm" / kind.lower()))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "tests")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "tests@example.test")


@pytest.fixture(params=["3", "4"])
def each_helm(request, monkeypatch):
    monkeypatch.setenv("HELM_BIN", os.environ[f"HELM{request.param}"])
    return os.environ["HELM_BIN"]
