"""What Windows and macOS lack, taken away on Linux. Each command must give the answer that it gives without that."""

import os
import sys
from pathlib import Path

import pytest

from lintkit.sources import process
from tests.repositories import flux_cluster, helm_release
from tests.support import NEW_SHOP, OLD_SHOP, chart, commit, config_map, deployment, lintkit, write

# Every Python that starts runs this, and so do the workers.
_SITE = """\
import multiprocessing, os, signal, subprocess
subprocess.Popen.kill = subprocess.Popen.terminate
multiprocessing.set_start_method("spawn", force=True)
for name in "SIGHUP SIGKILL SIGPIPE SIGALRM SIG_BLOCK pthread_sigmask pthread_kill alarm setitimer".split():
    delattr(signal, name)
for name in "sched_getaffinity fork killpg setsid getpgid mkfifo".split():
    delattr(os, name)
open(os.environ["PYTHONS"], "a").write("started\\n")
"""


@pytest.fixture
def elsewhere(tmp_path):
    """The environment of such a platform. As on macOS, the temporary folder lies behind a link."""
    write(tmp_path / "site" / "sitecustomize.py", _SITE)
    (tmp_path / "real").mkdir()
    (tmp_path / "temporary").symlink_to(tmp_path / "real")
    yield {
        "PYTHONPATH": str(tmp_path / "site"),
        "TMPDIR": str(tmp_path / "temporary"),
        "PYTHONS": str(tmp_path / "log"),
    }
    assert list((tmp_path / "real").iterdir()) == []


@pytest.mark.parametrize("command", ["diff", "plan"])
def test_two_charts(elsewhere, command):
    assert lintkit(command, OLD_SHOP, NEW_SHOP, env=elsewhere) == lintkit(command, OLD_SHOP, NEW_SHOP)


@pytest.mark.parametrize(
    "arguments",
    [["check", ".", "charts/one", "charts/two"], ["diff", "--against=main"], ["explore", "charts/one", "charts/two"]],
    ids=" ".join,
)
def test_a_repository_in_workers_that_are_not_forked(elsewhere, arguments):
    def charts(app):
        for name in ("web", "one", "two"):
            chart(f"charts/{name}", deployment(app=app, pods="web"), name=name)

    charts("web")
    flux_cluster(helm_release("web"))
    write("tools/kustomization.yaml", "resources: [settings.yaml]\n")
    write("tools/settings.yaml", config_map())
    commit()
    charts("other")
    done = lintkit(*arguments, "--jobs=2", env=elsewhere)
    assert (done.status, done.out) == (1, lintkit(*arguments, "--jobs=1").out)
    assert Path(elsewhere["PYTHONS"]).read_text().count("started") > 2


def test_windows_takes_no_program_from_the_working_folder(tmp_path, monkeypatch):
    for path in ("git.exe", tmp_path / "bin" / "git.exe", tmp_path / "bin" / "helm.bat"):
        write(path).chmod(0o755)
    with monkeypatch.context() as windows:
        windows.setenv("PATH", os.pathsep.join(["", str(tmp_path / "bin")]))
        windows.setattr(sys, "platform", "win32")
        found = [process.find_program(name) for name in ("git", "helm", "./git")]
    assert found == [str(tmp_path / "bin" / "git.exe"), None, "git.exe"]
