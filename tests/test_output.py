"""Where a report goes, and the paths in it."""

import json
import re
import resource
import subprocess
from pathlib import Path

import pytest

from tests.support import chart, commit, config_map, lintkit, package, refusal, service, write


def with_small_files(*arguments, **options):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    command = ["env", "PYTHONUNBUFFERED=1", "PYTHONDONTWRITEBYTECODE=1", "lintkit", *arguments]
    return subprocess.run(command, preexec_fn=limit, stderr=subprocess.PIPE, text=True, **options)


def test_the_verdict_still_shows_and_a_report_may_be_replaced():
    write("a.yaml", service(port=70000))
    for _ in range(2):
        done = lintkit("check", ".", "--format=json", "--output=report.json")
        assert (done.status, done.out) == (1, "")
        assert "would fail" in done.err


@pytest.mark.parametrize("option", ["--output", "--write-baseline"])
@pytest.mark.parametrize("file", ["k8s/a.yaml", "c/templates/NOTES.txt", "mine", "link.txt"])
def test_no_input_is_overwritten(option, file):
    write("k8s/a.yaml", config_map())
    chart("c", config_map(), files={"templates/NOTES.txt": "Hello"})
    write("mine", "a: b")
    Path("link.txt").symlink_to("k8s/a.yaml")
    before = Path(file).read_text()
    assert "would overwrite" in refusal("check", "k8s", "-f", "mine", option, file)
    assert Path(file).read_text() == before


def test_a_failed_write_keeps_the_old_file():
    write("k8s/a.yaml", service(port=70000))
    write("out/report.txt", "earlier")
    done = with_small_files("check", "k8s", "--output=out/report.txt")
    assert (done.returncode, [path.read_text() for path in Path("out").iterdir()]) == (2, ["earlier"])


def test_a_short_write_fails_the_run():
    write("a.yaml", config_map())
    with Path("report.json").open("w") as file:
        done = with_small_files("check", "a.yaml", "--format=json", stdout=file)
    assert done.returncode == 2
    assert "Cannot write to standard output" in done.stderr


@pytest.mark.parametrize(("folder", "path"), [("repo/apps", "web"), ("repo/apps/web", "../web"), (".", "repo")])
def test_paths_start_at_the_root_of_the_repository(folder, path):
    write("repo/apps/web/a.yaml", service(port=70000))
    commit("repo")
    assert "file=apps/web/a.yaml," in lintkit("check", path, "--format=github", cwd=folder).out
    assert '"uri": "apps/web/a.yaml"' in lintkit("check", path, "--format=sarif", cwd=folder).out


def test_sarif_has_what_github_asks_for_even_in_an_archive():
    (run,) = json.loads(lintkit("check", package(chart("c", service(port=70000))), "--format=sarif").out)["runs"]
    (result,) = run["results"]
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 1}
    assert result["partialFingerprints"]["primaryLocationLineHash"]
    assert 0 < len(run["tool"]["driver"]["rules"][0]["fullDescription"]["text"]) <= 1024


def test_a_cache_that_cannot_be_written_is_named():
    write("file", "")
    assert "LINTKIT_CACHE" in refusal("install-helm", env={"LINTKIT_CACHE": "file/cache"})


@pytest.mark.parametrize("command", ["check", "diff", "plan", "explore"])
def test_help_has_its_options_in_sections(command):
    _, *parts = re.split(r"^([A-Z][\w ]+):\n", lintkit(command, "--help").out, flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert "--set-json" in sections["Values"]
    assert "--kube-version" in sections["The cluster"]
    assert max(len(re.findall(r"^  -", text, flags=re.M)) for text in sections.values()) <= 10
