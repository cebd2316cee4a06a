"""Repositories that helmfile deploys, through the real helmfile."""

import os
import select
import shutil
import socket
from pathlib import Path

import pytest

from tests.support import chart, commit, deployment, lintkit, report, run, service, widget, widget_crd, write

WEB = deployment("{{ .Release.Name }}", app="{{ .Values.app }}")
STATE = """\
environments:
  dev: {values: [{app: web}]}
  prod: {values: [prod.yaml]}
---
releases:
  - name: web
    namespace: shop
    chart: ./charts/web
    values: [{app: "{{ .Values.app }}"}]
"""


def judged(done):
    return {release["name"]: release["judged"] for release in done.json["releases"]}


def test_each_environment_is_judged_with_its_own_values():
    chart("charts/web", WEB, name="web")
    write("helmfile.yaml.gotmpl", STATE)
    write("prod.yaml", "app: web\n")
    commit()
    write("prod.yaml", "app: site\n")
    done = report("diff", "--against", "main")
    assert done.found == [("error", "immutable-field")]
    assert [name.partition(":")[0] for name in judged(done)] == ["prod"]
    assert report("diff", "--against", "main", "--environment=dev", "--allow-empty").found == []


def test_a_release_meets_the_crds_of_one_that_it_needs():
    chart("charts/operator", widget_crd(), name="operator")
    chart("charts/web", widget("large"), name="web")
    releases = "{name: web, chart: ./charts/web, needs: [operator]}, {name: operator, chart: ./charts/operator}"
    write("helmfile.yaml", f"releases: [{releases}]\n")
    assert report("check", ".").found == [("error", "wrong-type")]


HOOK = "{command: ./mark.sh, events: [EVENT]}"
RELEASE = "releases:\n  - name: web\n    chart: ./charts/web\n    "
EXEC = '{{ exec "./mark.sh" (list) }}'
COMPUTED_REF = '{{ tpl (print "{{ fetch" "SecretValue . }}") (print "re" "f+exec://sh/mark.sh") }}'
SECRETS = "environments: {default: {secrets: [secrets.yaml]}}\n"
# Each state file, and whether lintkit can still judge its release.
SPELLINGS = {
    "plain hook": (f"{RELEASE}hooks: [{HOOK.replace('EVENT', 'prepare, presync')}]", True),
    "CRLF": (f"hooks:\r\n- command: ./mark.sh\r\n  events:\r\n  - cleanup\r\n{RELEASE}", True),
    "range": (f"{RELEASE}hooks: [{HOOK.replace('EVENT', '{{ range list `x` }}prepare{{ end }}')}]", False),
    "dict": (RELEASE + 'hooks: [{{ dict "command" "./mark.sh" "events" (list "prepare") | toJson }}]', True),
    "computed event": (f"{RELEASE}hooks: [{HOOK.replace('EVENT', '{{ b64dec `cHJlcGFyZQ==` }}')}]", False),
    "exec": (f"{RELEASE}values: [{{a: '{EXEC}'}}]", False),
    "exec in values": (f"{RELEASE}values: [values.yaml.gotmpl]", False),
    "vals": (f"{RELEASE}values: [refs.yaml]", True),
    "computed vals": (f"{RELEASE}values: [{{a: '{COMPUTED_REF}'}}]", False),
    "helmBinary": (f"helmBinary: ./mark.sh\n---\n{RELEASE}", True),
    "helmBinary for secrets": (f"helmBinary: ./mark.sh\n{SECRETS}---\n{RELEASE}", False),
}


def repository_with(state, mark):
    chart("charts/web", service(), name="web")
    write("mark.sh", f"#!/bin/sh\ntouch {mark}\n").chmod(0o755)
    write("values.yaml.gotmpl", f"a: '{EXEC}'\n")
    write("refs.yaml", "a: ref+exec://sh/mark.sh\n")
    write("secrets.yaml", "a: b\n")
    write("helmfile.yaml.gotmpl", f"{state}\n")


@pytest.mark.parametrize("name", SPELLINGS)
def test_nothing_of_the_repositorys_is_run(name, tmp_path):
    (state, is_judged), mark = SPELLINGS[name], tmp_path / "mark"
    repository_with(state, mark)
    done = report("check", ".")
    assert not mark.exists()
    assert (any(judged(done).values()), "error" in dict(done.found)) == (is_judged, False)
    run("helmfile", "build", "--embed-values")
    assert mark.exists(), "helmfile by itself does run it"


def test_the_idle_helm_cannot_be_given_variables(tmp_path):
    """With LD_PRELOAD it would run the repository's code."""
    call = '{{ envExec (dict "LD_PRELOAD" "./a.so") "helm" (list "version") }}'
    repository_with(f"{RELEASE}values: [{{a: '{call}'}}]", tmp_path / "mark")
    assert "runs a program with `envExec`" in report("check", ".").one("not-checked")["message"]


def test_the_configs_variables_reach_templates_and_no_program(tmp_path):
    """bash, in which version managers' wrappers are written, runs the file that BASH_ENV names."""
    repository_with(RELEASE + 'values: [{a: {{ requiredEnv "BASH_ENV" }} }]', tmp_path / "mark")
    write(
        ".lintkit.yaml", "version: 1\nclusters: {a: {root: helmfile.yaml.gotmpl, variables: {BASH_ENV: ./mark.sh}}}\n"
    )
    write("../bin/helmfile", f'#!/bin/bash\nexec {shutil.which("helmfile")} "$@"\n').chmod(0o755)
    done = report("check", ".", env={"PATH": os.pathsep.join([str(Path("../bin").resolve()), os.environ["PATH"]])})
    assert (list(judged(done).values()), (tmp_path / "mark").exists()) == ([True], False)


def test_no_connection_is_made(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        repository_with(f"bases: ['http://127.0.0.1:{server.getsockname()[1]}/a.yaml']\n---\n{RELEASE}", tmp_path / "m")
        assert "remote file" in report("check", ".").one("not-checked")["message"]
        assert not select.select([server], [], [], 0)[0]


@pytest.mark.parametrize("file", ["../outside.txt", ".git/config", "link.txt"])
def test_only_the_repositorys_files_are_read(file, tmp_path):
    write("../outside.txt", "private")
    repository_with(f'{RELEASE}values: [{{a: {{{{ readFile "{file}" | quote }}}} }}]', tmp_path / "mark")
    Path("link.txt").symlink_to("../outside.txt")
    commit()
    assert "outside the repository" in report("check", ".").one("not-checked")["message"]


def test_templates_read_files_and_secrets_and_nothing_is_written():
    chart("charts/web", deployment(app="{{ .Values.app }}", image="{{ .Values.image }}"), name="web")
    write("secrets.yaml", "app: Not Valid\n")
    write("image.txt", "web:1")
    write("web.yaml.gotmpl", 'app: {{ .Values.app }}\nimage: {{ readFile (print "image" ".txt") }}\n')
    write("helmfile.yaml", f"{SECRETS}---\n{RELEASE}values: [web.yaml.gotmpl]\n")
    before = Path().stat().st_mtime_ns
    assert "Not Valid" in report("check", ".").out
    assert Path().stat().st_mtime_ns == before


LISTINGS = {
    "readDir": '{{ range readDir "jobs" }}{{ readFile . }}{{ end }}',
    "readDirEntries": '{{ range readDirEntries "jobs" }}{{ readFile (print "jobs/" .Name) }}{{ end }}',
    "computed": '{{ range readDir (print "jo" "bs") }}{{ readFile . }}{{ end }}',
}


@pytest.mark.parametrize("listing", LISTINGS.values(), ids=LISTINGS)
@pytest.mark.parametrize("change", ["edit", "add", "delete"])
def test_a_change_in_a_folder_that_a_template_lists_is_judged(listing, change):
    chart("charts/web", WEB, name="web")
    write("helmfile.yaml", f"{RELEASE}values: [web.yaml.gotmpl]\n")
    write("web.yaml.gotmpl", f"app: {listing}\n")
    write("jobs/a.py", "a")
    write("jobs/b.py", "b")
    for number in range(300):  # so much code that the old side gets only a part of it
        write(f"src/{number}.py", "")
    commit()
    if change == "delete":
        Path("jobs/b.py").unlink()
    else:
        write("jobs/b.py" if change == "edit" else "jobs/c.py", "c")
    assert report("diff", "--against", "HEAD").one("immutable-field")["severity"] == "error"


def test_a_release_whose_template_fails_leaves_the_others_judged():
    chart("charts/web", service("{{ .Release.Name }}"), name="web")
    templates = {"a": '{{ requiredEnv "A_KEY" }} {{ requiredEnv "B_KEY" }}', "b": EXEC, "c": "{{ .Release.Chart }}"}
    for name, text in templates.items():
        write(f"{name}.yaml.gotmpl", f"x: {text}\n")
    releases = (f"{{name: {name}, chart: ./charts/web, values: [{name}.yaml.gotmpl]}}" for name in templates)
    write("helmfile.yaml", f"releases: [{', '.join(releases)}]\n")
    reasons = [release.get("reason") or "" for release in report("check", ".").json["releases"]]
    assert ["A_KEY, B_KEY" in reasons[0], "`exec`" in reasons[1], reasons[2]] == [True, True, ""]


@pytest.mark.parametrize("call", ['requiredEnv "DB_URL"', 'env (print "DB" "_URL")'])
def test_what_comes_from_a_variable_is_masked(call):
    chart("charts/web", deployment(app="{{ .Values.app }}"), name="web")
    write("helmfile.yaml.gotmpl", f"{RELEASE}values: [{{app: {{{{ {call} }}}} }}]\n")
    done = report("check", ".", env={"DB_URL": "Tr0ub4dor and 3"})
    assert ("error" in dict(done.found), "Tr0ub4dor" in done.out) == (True, False)


def test_without_the_program_nothing_passes():
    chart("charts/web", service(), name="web")
    write("helmfile.yaml", "releases: [{name: web, chart: ./charts/web}]\n")
    folders = [f for f in os.environ["PATH"].split(os.pathsep) if not Path(f, "helmfile").exists()]
    assert shutil.which("helmfile")
    done = report("check", ".", env={"PATH": os.pathsep.join(folders)})
    assert (done.status, done.one("not-checked")["severity"]) == (1, "warning")


def test_a_run_that_can_judge_nothing_does_not_pass():
    write("helmfile.yaml", "releases: [{name: web, chart: 'oci://charts.example.test/web', version: 1.0.0}]\n")
    done = report("check", ".")
    assert (done.status, done.found) == (1, [("warning", "not-checked")])


def test_helmfile_is_started_only_for_a_state_that_the_change_touches():
    chart("charts/web", service(), name="web")
    for name in ("dev", "prod"):
        write(f"clusters/{name}.yaml", f"releases: [{{name: web, chart: ../charts/web, values: [../{name}.yaml]}}]\n")
        write(f"{name}.yaml", "a: b\n")
    commit()
    write("prod.yaml", "a: c\n")
    log = write("../started", "").resolve()
    # It is a version manager's wrapper too, which the sandbox must let through.
    wrapper = f'#!/bin/sh\nbasename -- "$1" >> {log}\nexec {shutil.which("helmfile")} "$@"\n'
    path = os.pathsep.join([str(write("../bin/helmfile", wrapper).resolve().parent), os.environ["PATH"]])
    Path("../bin/helmfile").chmod(0o755)
    assert list(judged(report("diff", "--against", "main", env={"PATH": path})).values()) == [True]
    assert log.read_text().split() == ["prod.yaml"]


def test_workers_do_not_get_in_each_others_way():
    write("web.yaml.gotmpl", "app: {{ .Environment.Name }}\n")
    environments = "".join(f"  {name}: {{}}\n" for name in ("dev", "test", "stage", "prod"))
    release = "{name: web, chart: 'oci://charts.example.test/web', version: 1.0.0, values: [web.yaml.gotmpl]}"
    write("helmfile.yaml.gotmpl", f"environments:\n{environments}", f"releases: [{release}]\n")
    alone, together = (lintkit("check", ".", "--format=json", f"--jobs={jobs}") for jobs in (1, 4))
    assert (together, len(judged(alone))) == (alone, 4)
