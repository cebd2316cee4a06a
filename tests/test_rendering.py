"""Charts are rendered as the real install or upgrade would, and findings land on the template's line."""

import json
import re
import shutil
from pathlib import Path

import pytest

import lintkit
from conformance import tools
from tests.support import chart, claim, config_map, deployment, package, report, service, widget_crd, write

pytestmark = pytest.mark.usefixtures("each_helm")


def test_values_for_both_sides_and_for_one():
    chart("c", deployment(app="{{ .Values.app }}"), files={"values.yaml": "app: web\n"})
    write("site.yaml", "app: site\n")
    changed = [("error", "immutable-field")]
    assert report("diff", "c", "c", "--set", "app=site").found == []
    assert report("diff", "c", "c", "--old-set", "app=site").found == changed
    assert report("diff", "c", "c", "--new-values", "site.yaml").found == changed
    assert report("diff", "c", "c", "--old-values", "site.yaml", "--new-set", "app=site").found == []


@pytest.mark.parametrize(
    "option",
    [
        ["--set-string", "v=80"],
        ["--set-json", 'v="80"'],
        ["--set-literal", "v=80"],
        ["--set-file", "v=eighty"],
        ["-f", "v.yaml"],
    ],
)
def test_each_values_option_reaches_helm(option):
    chart("c", config_map(value="{{ toJson .Values.v }}"), files={"values.yaml": "v: 1\n"})
    write("eighty", "80")
    Path("v.yaml").write_text("v: '80'\r\n", encoding="utf-8-sig")
    assert report("check", "c", "--set", "v=80").found == [("error", "wrong-type")]
    assert report("check", "c", *option).found == []


def test_the_faults_of_values_come_in_one_order():
    text = {"additionalProperties": {"type": "string"}}
    schema = json.dumps({"properties": dict.fromkeys("abc", text)})
    values = json.dumps({name: dict.fromkeys("xyz", 1) for name in "abc"})
    chart("c", config_map(), files={"values.schema.json": schema, "values.yaml": values})
    message = report("check", "c").one("values-invalid")["message"]
    assert re.findall(r"'/(\w/\w)'", message)[:6] == ["a/x", "a/y", "a/z", "b/x", "b/y", "b/z"]


def test_values_that_only_the_new_schema_takes_are_no_error():
    chart("old", config_map(), files={"values.schema.json": '{"additionalProperties": false}'})
    new = chart("new", config_map(value="{{ .Values.added }}"))
    assert report("diff", "old", new, "--set", "added=a").found == [("note", "values-invalid")]


@pytest.mark.system
def test_the_oldest_helm_that_is_supported(monkeypatch):
    monkeypatch.setenv("HELM_BIN", str(tools.client("3.9.0")))
    asks = '{{ if or (.Capabilities.APIVersions.Has "policy/v1beta1") (lookup "v1" "Secret" "a" "b") }}'
    asks += "0{{ else }}80{{ end }}"
    assert report("diff", chart("c", service(port=asks)), "c").found == []


def test_capabilities_are_the_target_servers_in_subcharts_too():
    asks = '{{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}70000{{ else }}80{{ end }}'
    chart("c", metadata="dependencies: [{name: part, version: 1.0.0, alias: db}]\n")
    package(chart("part", service(port=asks), name="part"), "c/charts")
    assert report("check", "c").found == []
    assert (
        report("check", "c", "--kube-version", "1.24").one("invalid-port")["file"].endswith("part/templates/all.yaml")
    )


def test_the_crds_of_a_subchart_that_is_switched_off_are_not_sent():
    chart("c", config_map(), metadata="dependencies: [{name: part, version: 1.0.0, condition: part.enabled}]\n")
    chart("c/charts/part", name="part", files={"crds/a.yaml": widget_crd("{}")})
    assert report("check", "c").found == [("error", "crd-non-structural")]
    assert report("check", "c", "--set", "part.enabled=false").found == []


def test_a_guard_is_reported_and_so_is_what_lies_behind_it():
    notes = (
        '{{ if .Release.IsUpgrade }}{{ fail "PASSWORDS ERROR: when upgrading, add --set auth.password=$P" }}{{ end }}'
    )
    chart("old", deployment(), claim())
    chart("new", deployment(app="site"), files={"templates/NOTES.txt": notes})
    done = report("diff", "old", "new")
    assert done.found == [("error", "immutable-field"), ("error", "render-failed"), ("warning", "data-loss")]
    assert "--set auth.password=" in done.one("render-failed")["help"]


def test_every_missing_value_is_named_and_the_rest_is_checked():
    files = {f"templates/{key}.yaml": config_map(key, f'{{{{ required "give {key}" .Values.{key} }}}}') for key in "ab"}
    done = report("check", chart("c", service(port=0), files=files))
    failed = [finding for finding in done.findings if finding["rule"] == "render-failed"]
    assert [(f["file"], f["line"]) for f in failed] == [("c/templates/a.yaml", 6), ("c/templates/b.yaml", 6)]
    assert "--set a=VALUE" in failed[0]["help"]
    assert done.one("invalid-port")


def test_a_template_that_fails_is_not_taken_for_deleted():
    chart("old", claim())
    chart("new", claim(size="{{ .Values.a.b }}"), files={"templates/other.yaml": config_map()})
    assert report("diff", "old", "new").found == [("error", "render-failed")]


@pytest.mark.parametrize(
    "use", ['{{ required "no domain" (dig "data" "domain" "" $found) }}', '{{ dig "data" "domain" "7" $found }}']
)
def test_a_lookup_outside_the_release_raises_no_error(use):
    looks = '{{- $found := lookup "v1" "ConfigMap" "kube-system" "cluster-info" }}\n'
    done = report("check", chart("c", looks + config_map(value=use), files={"templates/other.yaml": service(port=0)}))
    assert [finding["rule"] for finding in done.findings if finding["severity"] != "note"] == ["invalid-port"]
    assert "ConfigMap/kube-system/cluster-info" in done.findings[0]["notes"][0]


@pytest.mark.parametrize(
    ("found", "use"),
    [
        ('"v1" "Service" "default" "kubernetes"', "$found.spec.clusterIP | trim"),
        ('"v1" "Service" "default" "kubernetes"', "(index $found.spec.ports 0).name"),
        ('"v1" "Namespace" "" "kube-system"', "$found.metadata.uid | sha256sum"),
        ('"v1" "Namespace" "" .Release.Namespace', 'index $found.metadata.labels "kubernetes.io/metadata.name"'),
        ('"v1" "Namespace" "" .Release.Namespace', "$found.status.phase"),
        ('"v1" "ConfigMap" "default" "kube-root-ca.crt"', 'index $found.data "ca.crt" | b64enc'),
        ('"v1" "Service" .Release.Namespace "web"', "$found.status.loadBalancer.ingress | toJson"),
    ],
)
def test_what_is_looked_up_has_the_fields_that_a_server_gives_it(found, use):
    def verdict(expression):
        value = f"x{{{{ $found := lookup {found} }}}}{{{{ if $found }}}}{{{{ {expression} }}}}{{{{ end }}}}"
        chart("c", config_map(value=value), files={"templates/web.yaml": service()})
        return {each for each in report("diff", "c", "c").found if each[0] != "note"}

    assert verdict(use) == set()
    assert verdict("$found.absent.field") == {("error", "render-failed")}


def test_lookup_in_comments_and_strings_is_left_alone():
    text = '{{/* lookup "v1" */}}\n' + config_map(value='{{ if ne "lookup a }}" (print "look" "up a }}") }}7{{ end }}x')
    assert report("check", chart("c", text.replace("{{ end }}x", "{{ else }}x{{ end }}"))).found == []


def test_a_missing_dependency_gets_the_command():
    finding = report("check", chart("my chart", metadata="dependencies:\n  - name: db\n")).one("dependency-missing")
    assert "`helm dependency build 'my chart'`" in finding["help"]
    assert (finding["file"], finding["line"]) == ("my chart/Chart.yaml", 5)


@pytest.mark.parametrize("file", ["values.yaml", "Chart.yaml", "charts/part/values.yaml"])
def test_broken_yaml_in_a_charts_own_files(file):
    chart("c", config_map())
    chart("c/charts/part", name="part")
    write(f"c/{file}", "a: b\n c: d\n")
    finding = report("check", "c").one("invalid-yaml")
    assert (finding["file"], finding["line"]) == (f"c/{file}", 2)


def test_broken_output_lands_on_the_template_line():
    text = "{{- if true }}\n{{- /* two\nlines */}}\n" + config_map(value='{{ "a: b" }}') + "{{- end }}\n"
    done = report("check", chart("c", text, files={"templates/other.yaml": service(port=0)}))
    assert done.found == [("error", "invalid-port"), ("error", "invalid-yaml")]
    assert (done.one("invalid-yaml")["file"], done.one("invalid-yaml")["line"]) == ("c/templates/all.yaml", 9)


def test_findings_land_on_the_line_or_the_include_that_writes_the_field():
    helpers = '{{- define "labels" -}}\napp: web\nchart: demo+1\n{{- end }}\n'
    template = """\
{{- range $name := list "a" "b" }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  {{- if eq $name "a" }}
  labels:
    {{- include "labels" $ | nindent 4 }}
  {{- end }}
spec:
  ports:
    {{- if eq $name "a" }}
    - port: 80
    {{- else }}
    - name: http
      port: {{ 70000 }}
    {{- end }}
{{- end }}
"""
    chart("c", metadata="dependencies: [{name: part, version: 1.0.0, alias: db}]\n")
    chart("c/charts/part", template, name="part", files={"templates/_helpers.tpl": helpers})
    places = [(f["rule"], f["file"], f["line"], f["column"]) for f in report("check", "c").findings]
    file = "c/charts/part/templates/all.yaml"
    assert places == [("invalid-label", file, 9, 5), ("invalid-port", file, 17, 7)]


def test_helmignore_is_honoured():
    chart("c", config_map(), files={"templates/draft.yaml": service(port=0), ".helmignore": "# drafts\ndraft.*\n"})
    assert report("check", "c").found == []


def test_ci_values_are_each_tried_and_a_finding_shows_once():
    ci = {"ci/a-values.yaml": "port: 0\n", "ci/b-values.yaml": "port: 0\n", "ci/c-values.yaml": "port: 80\n"}
    chart("c", service(port='{{ required "port" .Values.port }}'), files=ci)
    assert report("check", "c").one("invalid-port")["settings"] == ["ci/a-values.yaml", "ci/b-values.yaml"]
    assert report("check", "c", "--set", "port=80").found == []
    assert report("check", "c", "--no-ci-values").found == [("error", "render-failed")]


def test_ci_values_in_a_diff():
    chart("old", deployment(app="{{ .Values.app | default `web` }}"), files={"ci/site-values.yaml": "app: site\n"})
    shutil.copytree("old", "new")
    write("new/templates/all.yaml", deployment())
    assert report("diff", "old", "new").one("immutable-field")["settings"] == ["ci/site-values.yaml"]


def test_several_kubernetes_versions():
    budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\n"
    done = report("check", chart("c", budget), *(f"--kube-version=1.{minor}" for minor in (20, 25, 30)))
    assert done.one("removed-api")["settings"] == ["Kubernetes 1.25", "Kubernetes 1.30"]
    assert done.json["summary"]["objects"] == 1


def test_an_image_that_never_followed_app_version_is_at_most_a_note():
    files = {"values.yaml": "tag: 2.4.9\n"}
    chart("c", deployment(image="web:{{ .Values.tag }}"), metadata="appVersion: 2.4.9\n", files=files)
    assert report("check", "c", "--set", "tag=2.4.8").found == [("note", "app-version-mismatch")]
    assert report("check", "c", "--set", "tag=v2.4.9-alpine").found == []


def test_the_input_is_never_changed():
    chart("c", config_map(value='{{ lookup "v1" "Secret" "a" "b" | len }}'))
    before = {path: path.read_bytes() for path in Path("c").rglob("*") if path.is_file()}
    assert report("diff", "c", "c").one("wrong-type")["line"] == 6
    assert {path: path.read_bytes() for path in Path("c").rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    ("file", "written", "by_helm_3", "by_helm_4"),
    [
        ("templates/a.yaml", "uid: 5b1f6f1c-0000-4000-8000-000000000000", True, True),
        ("templates/a.yaml", "resourceVersion: '812'", True, True),
        ("templates/a.yaml", "resourceVersion: '0'", False, False),
        (
            "templates/a.yaml",
            'uid: "{{ dig "metadata" "uid" "" (lookup "v1" "ConfigMap" "default" "a") }}"',
            False,
            False,
        ),
        ("crds/a.yaml", "uid: 5b1f6f1c-0000-4000-8000-000000000000", False, True),
        ("crds/a.yaml", "resourceVersion: '812'", False, False),
    ],
)
def test_an_identity_that_was_copied_from_a_cluster(file, written, by_helm_3, by_helm_4):
    chart("c", service(), files={file: config_map("a").replace("  name: a\n", f"  name: a\n  {written}\n")})
    for helm, warned in (("3", by_helm_3), ("4", by_helm_4)):
        found = report("diff", "c", "c", "--helm-version", helm).found
        assert (("warning", "copied-identity") in found) == warned


KEPT = '{{ dig "data" "mode" (randAlpha 9) (lookup "v1" "ConfigMap" "default" "settings") }}'


@pytest.mark.parametrize(
    ("source", "files", "options"),
    [
        (".Values.mode", {"values.yaml": f"mode: {json.dumps(KEPT)}\n"}, []),
        (".Values.mode", {}, ["--values", "site.yaml"]),
        (".Values.mode", {}, ["--set-literal", f"mode={KEPT}"]),
        (".Values.mode", {}, ["--set-json", f"mode={json.dumps(KEPT)}"]),
        (".Values.mode", {}, ["--set-file", "mode=mode.txt"]),
        ('(.Files.Get "files/mode")', {"files/mode": KEPT}, []),
    ],
)
def test_a_lookup_that_tpl_runs_sees_the_old_release(source, files, options):
    write("site.yaml", f"mode: >-\n  {KEPT}\n")
    write("mode.txt", KEPT)
    chart("c", config_map(value=f"{{{{ tpl {source} . | quote }}}}") + "immutable: true\n", files=files)
    assert report("diff", "c", "c", *options).found == []


def test_without_that_lookup_the_value_changes():
    files = {"values.yaml": "mode: '{{ randAlpha 9 }}'\n"}
    chart("c", config_map(value="{{ tpl .Values.mode . | quote }}") + "immutable: true\n", files=files)
    assert report("diff", "c", "c").found == [("error", "immutable-field")]


@pytest.mark.parametrize("text", ["{{ lookup('env', 'HOME') }}", "{{ lookup $a $b $c $d }}"])
def test_a_lookup_that_is_only_text_breaks_no_quotes(text):
    chart("c", config_map(value='"{{ .Values.mode }}"'), files={"values.yaml": f"mode: {json.dumps(text)}\n"})
    assert report("check", "c").found == []


def test_capabilities_in_given_values_are_the_target_servers():
    write("site.yaml", """port: '{{ if .Capabilities.APIVersions.Has "policy/v1beta1" }}70000{{ else }}80{{ end }}'""")
    assert report("check", chart("c", service(port="{{ tpl .Values.port . }}")), "-f", "site.yaml").found == []


@pytest.mark.parametrize(
    ("template", "advice"),
    [
        ("{{ .Values.smoke.test.enabled }}", "Nothing sets `smoke`. Add a default for it to web/values.yaml"),
        ("{{ $.Values.map.inner.enabled }}", "Nothing sets `map.inner`"),
        ("{{ range .Values.list }}{{ .Values.map.key }}{{ end }}", "write `$.Values`"),
        ("{{ with .Values.text }}{{ .Release.Name }}{{ end }}", "write `$.Release`"),
        ("{{ with .Values.map }}{{ .Chart.Name }}{{ end }}", "write `$.Chart`"),
        ("{{ with .Values.map }}{{ .inner.key }}{{ end }}", "The map that should hold `key` is not set"),
        ("{{ .Values.number | trunc 63 }}", "is given a number"),
        ("{{ .Values.map | nindent 4 }}", "`toYaml`"),
        ("{{ .Values.unset | trunc 63 }}", "a value that is not set"),
        ("{{ len .Values.unset }}", "a value that is not set"),
        ("{{ .Values.text.key }}", "expects a map"),
        ("{{ range .Values.text }}{{ end }}", "expects a list"),
        ("{{ eq .Values.number 3 }}", "`int`"),
        ('{{ include "labels" . }}', 'defines "labels"'),
        ('{{ template "labels" . }}', 'defines "labels"'),
        ("{{ quoet 1 }}", 'no function "quoet"'),
        ("{{ .Values.some-key }}", "`index .Values"),
        ("{{ .Values.text .Values.text }}", "where a function should"),
        ("{{ if .Values.text }}", "has no `end`"),
        ("{{ end }}", "This `end` belongs to no"),
    ],
)
def test_advice_for_helms_own_errors(each_helm, template, advice):
    chart("web", template, files={"values.yaml": "{number: 3, text: a, map: {key: 1}, list: [{key: 1}]}"})
    (failure,) = (finding for finding in lintkit.check(["web"]).findings if finding.rule == "render-failed")
    assert advice in failure.help


def test_advice_for_a_default_that_the_user_takes_away():
    chart("old", config_map())
    chart("new", config_map(value="{{ .Values.smoke.mode }}"), files={"values.yaml": "smoke: {mode: fast}"})
    assert "--reset-then-reuse-values" in report("diff", "old", "new", "--reuse-values").one("render-failed")["help"]
    assert "set `smoke` to null" in report("check", "new", "--set=smoke=null").one("render-failed")["help"]


@pytest.mark.parametrize(
    ("keywords", "helm", "severities"),
    [
        ({"examples": "one"}, "3.18.4", ["note"]),
        ({"examples": "one"}, "3.18.5", ["error"]),
        ({"examples": "one", "type": "integer"}, "3.17.0", ["error", "note"]),
        ({"items": [{}], "allOf": [{"deprecated": "yes"}]}, "3.17.0", ["note"]),
        ({"type": "int"}, "3.17.0", ["error"]),
        ({"$ref": "#/nowhere"}, "3.17.0", ["error"]),
    ],
)
def test_a_schema_that_is_itself_invalid(keywords, helm, severities):
    chart("web", config_map())
    schema = json.dumps({"properties": {"mode": keywords}})
    chart("web/charts/db", name="db", files={"values.schema.json": schema, "values.yaml": "mode: fast"})
    findings = report("check", "web", "--helm-version", helm).findings
    findings = [finding for finding in findings if finding["rule"] == "values-invalid"]
    assert sorted(finding["severity"] for finding in findings) == severities
    assert {finding["file"] for finding in findings} == {"web/charts/db/values.schema.json"}
    assert sum("is not a valid schema" in finding["message"] for finding in findings) == 1
