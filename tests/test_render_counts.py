"""How often helm is started. That is most of what a chart costs, and unlike time it can be counted exactly."""

import os
import shutil
from pathlib import Path

import pytest

from lintkit.render.chart import load
from lintkit.render.renderer import Renderer
from lintkit.render.staging import RenderSpec
from tests.support import chart, config_map, deployment, report, widget_crd, write


@pytest.fixture
def count_renders(monkeypatch):
    """Gives the number of renders since it was last asked."""
    runs = Path.cwd().parent / "runs"
    wrapper = write(runs.with_name("helm"), f'#!/bin/sh\necho "$1" >>"{runs}"\nexec "{os.environ["HELM3"]}" "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("HELM_BIN", str(wrapper))

    def count():
        found = runs.read_text().count("template")
        runs.unlink()
        return found

    return count


def secret(password):
    return f"apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\ndata:\n  db-password: {{{{ {password} }}}}\n"


KEPT = 'dig "data" "db-password" (randAlphaNum 8 | b64enc) (lookup "v1" "Secret" .Release.Namespace "db")'


def test_a_diff_renders_each_side_once_and_the_upgrade_where_that_differs(count_renders):
    report("diff", chart("old", config_map()), chart("new", config_map(value="safe")))
    assert count_renders() == 2
    report("diff", chart("old", secret(KEPT)), chart("new", secret(KEPT), version="1.0.1"))
    assert count_renders() == 3


def test_a_password_that_still_shows_takes_no_trial(count_renders):
    chart("old", secret("b64enc .Values.pin"))
    chart("new", secret('required "Give a pin." .Values.pin | b64enc'))
    assert report("diff", "old", "new", "--set=pin=a-long-pin").found == []
    assert count_renders() == 2


@pytest.mark.parametrize(("test", "renders"), [("and .Values.shown .Values.other", 2), ("or .Values.shown false", 4)])
def test_a_switch_that_still_brings_a_template_takes_no_trial(count_renders, test, renders):
    files = {"values.yaml": "shown: false\nother: true\n"}
    chart("old", "{{ if .Values.shown }}\n" + config_map() + "{{ end }}", files=files)
    chart("new", f"{{{{ if {test} }}}}\n" + config_map() + "{{ end }}", files=files)
    assert report("diff", "old", "new", "--set=shown=true").found == []
    assert count_renders() == renders


def test_the_crd_of_applications_in_an_archive_declares_none(count_renders):
    crd = widget_crd("{type: object}").replace("Widget", "Application")
    files = {"templates/crd.yaml": crd, "README.md": "Its apiVersion is argoproj.io/v1alpha1.\n"}
    charts = (chart(side, config_map(value=side), files=files) for side in ("old", "new"))
    report("diff", *(shutil.make_archive(folder.name, "gztar", ".", folder) for folder in charts))
    assert count_renders() == 2


def test_ci_files_share_the_render_of_the_next_upgrade(count_renders):
    files = {f"ci/{number}-values.yaml": f"tag: v{number}" for number in range(4)}
    templates = deployment(app="{{ .Values.app }}", image="web:{{ .Values.tag }}"), secret(KEPT)
    chart("web", *templates, files={"values.yaml": "{app: web, tag: v}", **files})
    assert report("check", "web", "--jobs=1").found == []
    assert count_renders() == 1 + len(files) + 1
    write("web/ci/9-values.yaml", "app: web-1.0.0")
    chart("web", deployment(app='{{ .Values.app | replace "1.0.0" .Chart.Version }}'), secret(KEPT))
    assert report("check", "web", "--jobs=1").one("next-upgrade-fails")["severity"] == "warning"


def test_a_template_is_traced_once_however_often_its_lines_are_asked_for(count_renders):
    web = load(chart("web", config_map("first"), config_map("second")), "web", Path())
    with Renderer() as renderer:
        render = renderer.render(web, RenderSpec((), "rel", "default", "1.34.0"))
        manifests = render.content.manifests
        renderer.forget()
        assert [render.trace([(each, ("data",))])[0].line for each in manifests] == [5, 12]
    assert count_renders() == 2


def test_the_number_of_renders_does_not_grow_with_the_keys(count_renders):
    def renders(count):
        for side, section in (("old", "config"), ("new", "settings")):
            data = "".join(f"  key{n}: {{{{ .Values.{section}.key{n} }}}}\n" for n in range(count))
            defaults = "".join(f"  key{n}: a{n}\n" for n in range(count))
            chart(side, config_map() + data, files={"values.yaml": f"{section}:\n{defaults}"})
        write("prod.yaml", "config:\n" + "".join(f"  key{n}: b{n}\n" for n in range(count)))
        assert len(report("diff", "old", "new", "-f", "prod.yaml").one("value-ignored")["values"]) == count
        return count_renders()

    assert renders(100) == renders(2)
