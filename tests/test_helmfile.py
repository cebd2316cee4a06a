"""Repositories that helmfile deploys, through the real helmfile."""

import os
import shutil
from pathlib import Path

import pytest

from tests.support import chart, commit, deployment, report, service, widget, widget_crd, write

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


@pytest.mark.parametrize(
    "field",
    [
        "hooks: [{events: [prepare, presync, cleanup], command: touch, args: [MARK]}]",
        'values: [{a: "{{ exec "touch" (list "MARK") }}"}]',
        'values: [{a: "{{ envExec (dict) "touch" (list "MARK") }}"}]',
        "values: [values.yaml.gotmpl]",
        "postRenderer: ./mark.sh",
        'values: [{a: "ref+exec://./mark.sh"}]',
    ],
)
def test_nothing_of_the_repositorys_is_run(field, tmp_path):
    mark = tmp_path / "mark"
    chart("charts/web", service(), name="web")
    write("values.yaml.gotmpl", f'a: "{{{{ exec "touch" (list "{mark}") }}}}"\n')
    write("mark.sh", f"#!/bin/sh\ntouch {mark}\ncat\n").chmod(0o755)
    write(
        "helmfile.yaml.gotmpl",
        f"releases:\n  - name: web\n    chart: ./charts/web\n    {field}\n".replace("MARK", str(mark)),
    )
    done = report("check", ".")
    assert not mark.exists()
    assert "error" not in dict(done.found)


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
