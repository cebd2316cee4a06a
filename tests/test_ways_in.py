"""lintkit installed outside the checkout: as a Helm plugin, a GitHub Action and a GitLab job."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from lintkit import tool_cache
from lintkit.manifest.parse import parse
from tests.support import NEW_SHOP, OLD_SHOP, ROOT, chart, commit, deployment, must, run, source_repository, write

ACTIONLINT = "1.7.12"
pytestmark = pytest.mark.system


@pytest.fixture
def pull_request():
    """A one-commit checkout of a branch that changes a selector, and the base's commit."""
    chart("origin/web", deployment())
    base = commit("origin")
    must("git", "checkout", "--quiet", "-b", "topic", cwd="origin")
    chart("origin/web", deployment(app="site"))
    commit("origin")
    must("git", "clone", "--quiet", "--depth=1", Path("origin").absolute().as_uri(), "clone")
    return base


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


def test_the_action_passes_actionlint(tmp_path):
    """actionlint reads an action through a workflow that uses it."""
    shutil.copy(ROOT / "action.yml", ".")
    steps = "[{uses: ./, with: {paths: charts, against: main, args: --pull}}]"
    write(
        ".github/workflows/a.yml",
        f"on: pull_request\njobs:\n  lintkit:\n    runs-on: ubuntu-latest\n    steps: {steps}\n",
    )
    commit()
    assert run(tool_cache.install("actionlint", ACTIONLINT) / "actionlint") == (0, "", "")


def test_the_actions_steps(tmp_path, pull_request):
    source_repository(tmp_path / "lintkit")
    install, check = parse((ROOT / "action.yml").read_text())["runs"]["steps"]
    env = {"RUNNER_TEMP": str(tmp_path / "temp"), "GITHUB_ACTION_PATH": str(tmp_path / "lintkit")}
    env |= {
        "INPUT_PATHS": "web\n",
        "INPUT_AGAINST": pull_request,
        "INPUT_ARGS": "--kube-version 1.30\n--helm-version 3",
    }
    must("bash", "-eo", "pipefail", "-c", install["run"], env=env, cwd="clone")
    done = run("bash", "-eo", "pipefail", "-c", check["run"], env=env, cwd="clone")
    assert done.status == 1
    assert done.out.startswith("::error file=web/templates/all.yaml,line=8,col=7,title=immutable-field::")
    assert "Kubernetes 1.30 with Helm 3.19.0" in done.out


def test_the_gitlab_job_installs_from_a_git_url(tmp_path, pull_request):
    source_repository(tmp_path / "lintkit")
    must(sys.executable, "-m", "venv", tmp_path / "venv")
    env = {
        "PATH": f"{tmp_path / 'venv' / 'bin'}:{os.defpath}",
        "HELM_BIN": "",
        "LINTKIT_URL": (tmp_path / "lintkit").as_uri(),
    }
    script = "\n".join(parse((ROOT / "examples/ci/gitlab-ci.yml").read_text())["lintkit"]["script"])
    done = run("sh", "-ec", script, env={**env, "CI_MERGE_REQUEST_DIFF_BASE_SHA": pull_request}, cwd="clone")
    assert (done.status, Path("clone/gl-code-quality.json").exists()) == (1, True), done.err
    assert [issue["check_name"] for issue in json.loads(Path("clone/gl-code-quality.json").read_text())] == [
        "immutable-field"
    ]
