"""Input that is too large, too deep or endless, and runs that are cut short."""

import gzip
import io
import os
import signal
import subprocess
import tarfile
from pathlib import Path

import pytest

from conformance.api import wait_for
from lintkit import limits
from tests.support import chart, config_map, lintkit, must, refusal, report, run, service, write

ENDLESS = "{{ range until 100000 }}{{ range until 100000 }}{{ end }}{{ end }}"
CHART_YAML = b"apiVersion: v2\nname: demo\nversion: 1.0.0\n"


def archive(members, links=None):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz", compresslevel=1) as tar:
        for name, content in {"demo/Chart.yaml": CHART_YAML, **members}.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
        for name, target in (links or {}).items():
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            tar.addfile(member)
    return data.getvalue()


def heed_interrupts():
    """A test run that was started in the background ignores SIGINT, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def saved(data, name="a.tgz"):
    Path(name).write_bytes(data)
    return name


@pytest.mark.parametrize(("name", "limit"), [("a.yaml", limits.STREAM_BYTES), ("a.tgz", limits.ARCHIVE_BYTES)])
def test_file_size(name, limit):
    with Path(name).open("wb") as file:
        file.truncate(limit + 1)
    assert f"larger than {limit // limits.MIB} MiB" in refusal("check", name)


def test_document_size():
    assert "a document of more than 64 MiB" in refusal("check", write("a.yaml", "#" * (2 * limits.FILE_BYTES)))


@pytest.mark.parametrize("path", ["a.yaml", "-"])
def test_a_long_stream_keeps_its_line_numbers(path):
    padding = ("#" * 99 + "\n") * 10_000
    text = write("a.yaml", *(padding + config_map(f"c{n}") for n in range(40)), service(port=70000)).read_text()
    done = report("check", path, stdin=text.encode())
    assert (done.json["summary"]["objects"], done.one("invalid-port")["line"]) == (41, text.count("\n"))


def test_unpacked_size():
    assert "unpacks to more than" in refusal("check", saved(gzip.compress(bytes(limits.UNPACKED_BYTES + 1), 1)))


def test_number_of_files():
    members = {f"demo/{number}": b"" for number in range(limits.CHART_FILES)}
    assert "more than 20,000 files" in refusal("check", saved(archive(members)))


def test_subchart_depth():
    data = archive({})
    for _ in range(limits.SUBCHART_DEPTH + 1):
        data = archive({"demo/charts/part.tgz": data})
    assert "subcharts nested" in refusal("check", saved(data))


@pytest.mark.parametrize("text", ["a: " + "[" * 100_000, '{"a": ' * 100_000, '{"a": ' * 200 + "1" + "}" * 200])
def test_nesting(text):
    assert "nested more than 128" in refusal("check", write("a.yaml", text))


def test_alias_expansion():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    assert "aliases that expand" in refusal("check", write("a.yaml", "a0: &a0 x\n" + levels))


def test_a_template_that_never_ends():
    assert f"more than {limits.RENDER_SECONDS} seconds" in refusal("check", chart("c", ENDLESS))


def test_a_template_that_eats_memory():
    assert "MiB of memory" in refusal("check", chart("c", '{{ repeat 4000000000 "x" | len }}'))


@pytest.mark.parametrize("member", ["demo/../../outside.yaml", "demo//tmp/outside.yaml"])
def test_a_member_outside_the_chart(member):
    finding = report("check", saved(archive({member: b"a: b"}))).one("render-failed")
    assert "outside the chart" in finding["message"]


@pytest.mark.parametrize("data", [b"", b"not gzip", archive({})[:-40], gzip.compress(b"not tar")])
def test_a_damaged_archive(data):
    assert report("check", saved(data)).found == [("error", "render-failed")]


def test_a_link_in_an_archive_is_not_followed():
    outside = write("outside.yaml", service(port=0)).absolute()
    data = archive({"demo/templates/a.yaml": config_map().encode()}, {"demo/templates/b.yaml": str(outside)})
    assert report("check", saved(data)).found == []


def test_links_stay_inside_the_named_folder():
    write("repo/shared.yaml", service(port=0))
    write("outside.yaml", service(port=0))
    chart("repo/c", config_map())
    Path("repo/c/templates/link.yaml").symlink_to("../../shared.yaml")
    assert "leads outside" in refusal("check", "repo/c")
    Path("repo/link.yaml").symlink_to("../outside.yaml")
    assert [f["file"] for f in report("check", "repo").findings] == ["repo/c/templates/link.yaml", "repo/shared.yaml"]


def test_link_loops_end():
    write("plain/a.yaml", config_map())
    Path("plain/again").symlink_to(".")
    Path("plain/self.yaml").symlink_to("self.yaml")
    os.mkfifo("plain/pipe.yaml")
    assert report("check", "plain").json["summary"]["objects"] == 1
    Path(chart("c", config_map()), "templates/again").symlink_to("..")
    assert "loop of links" in refusal("check", "c")


def test_no_path_or_value_becomes_an_option_or_shell_text():
    chart("--debug $(touch hacked)", config_map(value="{{ .Values.a | quote }}"))
    assert report("check", "--set=a=--post-renderer=$(touch hacked)", "--", "--debug $(touch hacked)").found == []
    assert not Path("hacked").exists()


def test_the_kubeconfig_is_never_read(each_helm):
    # Opening a pipe that nobody writes to would hang until the time limit.
    os.mkfifo("kubeconfig")
    env = {"KUBECONFIG": str(Path("kubeconfig").absolute()), "HELM_NAMESPACE": "other", "HELM_DEBUG": "true"}
    assert report("check", chart("c", config_map()), env=env).found == []


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGTERM), (os.killpg, signal.SIGHUP)],
)
def test_an_interrupt_leaves_nothing_behind(tmp_path, jobs, send, number):
    chart("a", ENDLESS)
    chart("b", ENDLESS)
    (scratch := tmp_path / "scratch").mkdir()

    def helms():
        return run("pgrep", "-f", f"helm template.*{scratch}").out.split()

    command, env = ["lintkit", "check", ".", "--jobs", jobs], {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(
        command,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=heed_interrupts,
    ) as process:
        wait_for("helm to start", lambda: len(helms()) == int(jobs))
        send(process.pid, number)
        out, err = process.communicate(timeout=15)
    assert (process.returncode, out, err.strip()) == (130, b"", b"")
    assert (helms(), list(scratch.iterdir())) == ([], [])


def test_a_killed_worker_leaves_nothing_behind(tmp_path):
    chart("a", ENDLESS)
    chart("b", ENDLESS)
    (scratch := tmp_path / "scratch").mkdir()

    def helms():
        return run("pgrep", "-f", f"helm template.*{scratch}").out.split()

    command, env = ["lintkit", "check", ".", "--jobs=2"], {**os.environ, "TMPDIR": str(scratch)}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as process:
        wait_for("helm to start", lambda: len(helms()) == 2)
        os.kill(int(must("ps", "-o", "ppid=", "-p", helms()[0])), signal.SIGKILL)
        _, err = process.communicate(timeout=60)
    assert process.returncode == 2
    assert "worker process was killed" in err
    wait_for("helm to end", lambda: not helms())
    assert list(scratch.iterdir()) == []


def test_a_closed_pipe_ends_quietly():
    write("a.yaml", *(service(f"s{number}", port=70000 + number) for number in range(600)))
    script = 'lintkit check a.yaml --format=json 2>errors | true; echo "${PIPESTATUS[0]}"'
    assert (must("bash", "-c", script), Path("errors").read_text()) == ("141\n", "")
    assert lintkit("check", "a.yaml").status == 1
