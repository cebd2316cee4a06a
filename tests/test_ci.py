"""The comment on a pull request, the GitHub Action and the GitLab job."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from lintkit import tool_cache
from lintkit.manifest.parse import parse
from tests.code_host import READER, WRITER, code_host
from tests.support import ROOT, chart, commit, deployment, lintkit, must, refusal, run, source_repository, write

ACTIONLINT, SHELLCHECK = "1.7.12", "0.11.0"
ACTION = parse((ROOT / "action.yml").read_text(encoding="utf-8"))


def comment(text, env, *options):
    done = lintkit("comment", write("report.md", text), *options, env=env)
    assert done.status == 0
    return done.err


@pytest.mark.parametrize("host", ["github", "gitlab"])
def test_one_comment_is_kept_up_to_date_among_those_of_others(host):
    pasted = {"body": "<!-- lintkit: lintkit -->\nmine", "user": {"id": 9, "type": "User"}}
    with code_host(host) as (comments, env):
        comments += [*({"id": number, "body": "LGTM"} for number in range(120)), {"id": 120, **pasted}]
        comment("first", env)
        comment("second", env)
        comment("of another job", env, "--name=prod")
    assert [each["body"].split("\n")[1] for each in comments[120:]] == ["mine", "second", "of another job"]


def test_nothing_to_check_adds_no_comment_and_corrects_an_old_one():
    Path("empty").mkdir()
    nothing = lintkit("check", "empty", "--allow-empty", "--format=markdown").out
    with code_host("github") as (comments, env):
        comment(nothing, env)
        assert comments == []
        comment("1 error", env)
        comment(nothing, env)
    assert "Nothing to check" in comments[0]["body"]


@pytest.mark.parametrize("change", [{"GITHUB_TOKEN": READER}, {"GITHUB_TOKEN": ""}, {"GITHUB_EVENT_PATH": ""}])
def test_no_right_to_write_is_no_failure(change):
    with code_host("github") as (comments, env):
        assert "No comment was written" in comment("text", env | change)
    assert comments == []


def test_two_long_reports_fit_and_a_malformed_token_is_not_quoted():
    with code_host("github") as (comments, env):
        comment("a" * 56_000, env, write("explore.md", "b" * 56_000))
        assert "Hunter2" not in refusal("comment", "report.md", env=env | {"GITHUB_TOKEN": "Hunter2\nx"})
    assert "left out" in comments[0]["body"]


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


def run_action(temp, env, inputs, is_installed=True):
    """Runs the shell steps as a runner would. Returns the step that judges, the summary and the outputs."""
    known = {f"inputs.{name}": inputs.get(name, each["default"]) for name, each in ACTION["inputs"].items()}
    known["steps.upload.outputs.artifact-url"] = "https://github.example.test/artifacts/1"
    files = {name: write(temp / name, "") for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    env = env | {"RUNNER_TEMP": str(temp), "GITHUB_TOKEN": "", **{name: str(file) for name, file in files.items()}}
    if is_installed:
        (temp / "lintkit").symlink_to(sys.prefix)
    done = {}
    for step in (step for step in ACTION["runs"]["steps"][is_installed:] if "run" in step):
        own = {name: known[text.strip("${} ")] for name, text in step.get("env", {}).items()}
        done[step.get("id")] = run("bash", "-eo", "pipefail", "-c", step["run"], env=env | own, cwd="clone")
        assert step.get("id") == "run" or done[None].status == 0, done[None].err
        outputs = dict(re.findall("(.*?)=(.*)", files["GITHUB_OUTPUT"].read_text()))
        known |= {f"steps.run.outputs.{name}": text for name, text in outputs.items()}
    return done["run"], files["GITHUB_STEP_SUMMARY"].read_text(encoding="utf-8"), outputs


def test_the_action_annotates_summarises_and_comments(tmp_path, pull_request):
    inputs = {"paths": "web\n", "against": pull_request, "args": "--kube-version 1.30\n--helm-version 3"}
    with code_host("github") as (comments, env):
        done, summary, outputs = run_action(tmp_path / "temp", env, inputs | {"token": WRITER, "explore": "true"})
    assert done.status == 1
    assert done.out.startswith("::error file=web/templates/all.yaml,line=8,col=7,title=immutable-field::")
    for text in (summary, comments[0]["body"], Path(outputs["reports"], "report.html").read_text(encoding="utf-8")):
        assert "Kubernetes 1.30 with Helm 3.19.0" in text
    assert "### lintkit explore" in comments[0]["body"]
    assert "(https://github.example.test/artifacts/1)" in comments[0]["body"]


def test_from_a_fork_the_action_passes_without_a_comment(tmp_path, pull_request):
    with code_host("github") as (comments, env):
        done, summary, _ = run_action(tmp_path / "temp", env, {"against": "", "token": READER})
    assert (done.status, comments) == (0, [])
    assert "would go through" in summary


def test_a_run_that_stops_leaves_no_old_verdict(tmp_path, pull_request):
    with code_host("github") as (comments, env):
        done, _, _ = run_action(tmp_path / "temp", env, {"against": "", "paths": "absent", "token": WRITER})
    assert done.status == 2
    assert "could not finish" in comments[0]["body"]


@pytest.mark.system
def test_the_action_installs_lintkit(tmp_path, pull_request):
    source_repository(tmp_path / "lintkit")
    with code_host("github") as (comments, env):
        env["GITHUB_ACTION_PATH"] = str(tmp_path / "lintkit")
        inputs = {"against": pull_request, "token": WRITER}
        done, _, outputs = run_action(tmp_path / "temp", env, inputs, is_installed=False)
    assert (done.status, len(comments)) == (1, 1)
    assert Path(outputs["reports"], "report.html").exists()


@pytest.mark.system
def test_the_action_passes_actionlint():
    """actionlint reads an action's inputs through a workflow that uses it, and its steps only in a workflow."""
    shutil.copy(ROOT / "action.yml", ".")
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    use = {"uses": "./", "with": dict.fromkeys(inputs, "a")}
    jobs = {"use": [use], "steps": ACTION["runs"]["steps"]}
    jobs = {name: {"runs-on": "ubuntu-latest", "steps": steps} for name, steps in jobs.items()}
    write(".github/workflows/a.yml", json.dumps({"on": {"workflow_call": {"inputs": inputs}}, "jobs": jobs}))
    commit()
    shellcheck = tool_cache.install("shellcheck", SHELLCHECK) / "shellcheck"
    assert run(tool_cache.install("actionlint", ACTIONLINT) / "actionlint", "-shellcheck", shellcheck) == (0, "", "")


@pytest.mark.system
def test_the_gitlab_job_installs_from_a_git_url_and_comments(tmp_path, pull_request):
    source_repository(tmp_path / "lintkit")
    must(sys.executable, "-m", "venv", tmp_path / "venv")
    job = parse((ROOT / "examples/ci/gitlab-ci.yml").read_text(encoding="utf-8"))["lintkit"]
    with code_host("gitlab") as (comments, env):
        env |= {"PATH": f"{tmp_path / 'venv' / 'bin'}:{os.defpath}", "HELM_BIN": ""}
        env |= {"LINTKIT_URL": (tmp_path / "lintkit").as_uri(), "CI_MERGE_REQUEST_DIFF_BASE_SHA": pull_request}
        done, after = (
            run("sh", "-ec", "\n".join(job[part]), env=env, cwd="clone") for part in ("script", "after_script")
        )
    assert (done.status, after.status) == (1, 0), done.err + after.err
    (issue,) = json.loads(Path("clone/gl-code-quality.json").read_text())
    assert issue["check_name"] == "immutable-field"
    assert "immutable-field" in comments[0]["body"]
