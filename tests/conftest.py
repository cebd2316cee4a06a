"""The tests run real programs: those that `scripts/dev.py test` has installed, or else those on PATH."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from conformance import tools
from lintkit import tool_cache

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=50, derandomize=True, **common)
settings.register_profile("long", max_examples=3000, **common)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--update-snapshots", action="store_true", help="Write testdata/output from what lintkit prints.")


def pytest_configure(config):
    for major, version in tools.HELMS.items():
        os.environ.setdefault(f"HELM{major}", str(tool_cache.bin_folder("kubernetes-helm", version) / "helm"))
    folders = [Path(sys.executable).parent, Path(os.environ["HELM3"]).parent]
    os.environ["PATH"] = os.pathsep.join([*map(str, folders), tools.search_path()])
    for program in (os.environ["HELM3"], os.environ["HELM4"], "kustomize", "helmfile", "kubectl"):
        if not shutil.which(program):
            raise pytest.UsageError(f"The tests need {program}. `python3 scripts/dev.py test` installs it.")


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
