"""`lintkit explore`: it finds the values that break a chart, and nothing else."""

import json
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from lintkit.explore.schema import Schema
from tests.support import (
    ROOT,
    chart,
    commit,
    config_map,
    deployment,
    lintkit,
    package,
    refusal,
    report,
    service,
    widget,
    widget_crd,
    write,
)

BLOG = ROOT / "examples" / "blog"
INGRESS = """\
{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
spec:
  defaultBackend: {service: {name: web, port: {number: 80}}}
  rules:
    {{- range .Values.ingress.hosts }}
    - host: HOST
    {{- end }}
{{- end }}
"""
LABELLED = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  {{- with .Values.labels }}
  labels:
    LABELS
  {{- end }}
"""
ENVIRONMENT = """\
          env:
            {{- range $name, $value := .Values.env }}
            - name: {{ $name }}
              value: VALUE
            {{- end }}
"""
PORTS = """\
    {{- range .Values.extraPorts }}
    - name: NAME
      port: {{ .port }}
    {{- end }}
"""
NAMED_PORT = service().replace("- port:", "- name: http\n      port:")
# A template with a gap, its values.yaml, what fills the gap wrongly and rightly, and the value that shows it.
MISTAKES = {
    "a wildcard host without quotes": (
        INGRESS,
        "ingress: {enabled: false, hosts: [web.example.test]}",
        ("HOST", "{{ . }}", "{{ . | quote }}"),
        "ingress",
    ),
    "the dot inside a range": (
        INGRESS,
        "ingress: {enabled: false, hosts: []}",
        ("HOST", "{{ .Release.Name }}.test", "{{ $.Release.Name }}.test"),
        "ingress",
    ),
    "the dot inside a with": (
        config_map()
        + "{{- with .Values.env }}{{ range $k, $v := LOOP }}\n  {{ $k }}: {{ quote $v }}{{ end }}{{ end }}",
        "env: null",
        ("LOOP", ".Values.env", "."),
        "env",
    ),
    "an indent that holds for one entry": (
        LABELLED,
        "labels: {}",
        ("LABELS", "{{ toYaml . }}", "{{- toYaml . | nindent 4 }}"),
        "labels",
    ),
    "a number without quotes": (
        deployment() + ENVIRONMENT,
        "env: {}\n  # WORKERS: 4\n",
        ("VALUE", "{{ $value }}", "{{ $value | quote }}"),
        "env",
    ),
    "one name for each entry": (
        NAMED_PORT + PORTS,
        "extraPorts: []\n  # - name: admin\n  #   port: 8081\n",
        ("NAME", "extra", "{{ .name }}"),
        "extraPorts",
    ),
    "a call that lacks its function": (
        config_map() + '{{ if .Values.extra }}  more: {{ (CALL "value" .Values.extra).value | quote }}{{ end }}\n',
        'extra: ""',
        ("CALL", "", "dict"),
        "extra",
    ),
    "a compared constant": (
        config_map() + '{{ if eq .Values.mode "clustered" }}\n  peers: PEERS\n{{ end }}',
        "mode: single",
        ("PEERS", "3", '"3"'),
        "mode",
    ),
}


def with_values(folder, template, values, **files):
    return chart(folder, template, files={"values.yaml": values + "\n", **files})


def switched(folder, body="  workers: 4\n", values="extra: {enabled: false}"):
    return with_values(folder, f"{config_map()}{{{{- if .Values.extra.enabled }}}}\n{body}{{{{- end }}}}\n", values)


def test_the_example_chart(each_helm):
    assert report("check", BLOG).found == []
    (finding,) = report("explore", BLOG).findings
    assert (finding["rule"], finding["line"]) == ("wrong-type", 19)
    assert finding["trigger"] == {"metrics": {"enabled": True}}
    assert "--set metrics.enabled=true" in lintkit("explore", BLOG).out


@pytest.mark.parametrize("name", MISTAKES)
def test_a_mistake_is_found_once_and_its_trigger_repeats_it(name):
    template, values, (gap, wrong, _), key = MISTAKES[name]
    folder = with_values("web", template.replace(gap, wrong), values)
    assert report("check", folder, "--allow-empty").found == []
    (finding,) = report("explore", folder, "--helm-version=4").findings
    assert (finding["severity"], list(finding["trigger"])) == ("error", [key])
    again = report("check", folder, "--helm-version=4", "-f", write("trigger.yaml", json.dumps(finding["trigger"])))
    assert ("error", finding["rule"]) in again.found


@pytest.mark.parametrize("name", MISTAKES)
def test_the_mended_chart_is_quiet(name):
    template, values, (gap, _, right), _ = MISTAKES[name]
    done = report("explore", with_values("web", template.replace(gap, right), values))
    explored = done.json["releases"][0]["explored"]
    assert (done.status, done.found) == (0, [])
    assert explored["reached"] == explored["branches"] > 0


@pytest.mark.parametrize(
    "guard",
    [
        '  user: {{ required "Name a user." .Values.extra.user | quote }}\n',
        '  {{- if not .Values.extra.user }}{{ fail "Name a user." }}{{ end }}\n',
    ],
)
def test_a_guard_is_satisfied_and_not_reported(guard):
    values = 'extra: {enabled: false, user: ""}'
    assert report("explore", switched("sound", guard, values)).found == []
    (finding,) = report("explore", switched("broken", guard + "  workers: 4\n", values)).findings
    assert (finding["rule"], set(finding["trigger"]["extra"])) == ("wrong-type", {"enabled", "user"})


def test_a_value_that_the_schema_forbids_is_not_tried():
    schema = {"properties": {"extra": {"properties": {"enabled": {"const": False}}}}}
    write(switched("web") / "values.schema.json", json.dumps(schema))
    assert report("explore", "web").found == []


BACKTRACKING = r"^([a-z0-9-]+\.?)+$"
ODD_SCHEMAS = {
    "an unknown type": {"properties": {"host": {"type": "int"}}},
    "a reference into a list": {"allOf": [{}], "properties": {"host": {"$ref": "#/allOf/first"}}},
    "a circle of references": {"properties": {"host": {"$ref": "#/properties/host"}}},
    "references that multiply": {
        "$ref": "#/d/0",
        "d": [*({"allOf": [{"$ref": f"#/d/{n + 1}"}] * 2} for n in range(60)), {}],
    },
    "keywords of the wrong shape": {"$schema": [], "$id": 1, "required": [{}], "properties": {"host": {"enum": 1}}},
    "a pattern that is none": {"properties": {"host": {"pattern": "("}}},
    "a pattern in another dialect": {
        "properties": {"host": {"$schema": "http://json-schema.org/draft-04/schema#", "not": {"pattern": BACKTRACKING}}}
    },
    "a pattern of keys": {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "patternProperties": {BACKTRACKING: {}},
        "additionalProperties": {},
        "unevaluatedProperties": {},
    },
}


@pytest.mark.parametrize("name", ODD_SCHEMAS)
def test_an_odd_schema_objects_to_nothing_and_takes_no_time(name):
    schema, text = Schema(json.dumps(ODD_SCHEMAS[name])), "a" * 60 + "!"
    assert schema.takes(("host",), text)
    assert list(schema.lacking({"host": text, text: 1})) in ([], [("{}",)])


def test_a_schema_is_applied_with_its_patterns_and_references():
    shared = {"anyOf": [{"type": "string", "pattern": BACKTRACKING}, {"type": "integer"}]}
    schema = Schema(json.dumps({"allOf": [{"a/b": shared}], "properties": {"host": {"$ref": "#/allOf/0/a~1b"}}}))
    assert schema.types(("host",)) == [str, int]
    assert [schema.takes(("host",), value) for value in ("a.b", 1, "a" * 60 + "!")] == [True, True, False]


def test_a_remote_reference_is_not_fetched():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        schema = {"properties": {"extra": {"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/extra.json"}}}
        write(switched("web") / "values.schema.json", json.dumps(schema))
        assert report("explore", "web").one("wrong-type")["trigger"] == {"extra": {"enabled": True}}
        with pytest.raises(BlockingIOError):
            server.accept()


def test_fields_that_exclude_each_other_are_not_the_charts_fault():
    values = "minAvailable: 1\nmaxUnavailable: null\n"
    fields = "".join(
        f"  {{{{- with .Values.{key} }}}}\n  {key}: {{{{ . }}}}\n  {{{{- end }}}}\n"
        for key in ("minAvailable", "maxUnavailable")
    )
    budget = "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: web}\nspec:\n" + fields
    folder = with_values("web", budget, values)
    assert report("check", folder, "--set=maxUnavailable=1").status == 1
    assert report("explore", folder).found == []


@pytest.mark.parametrize("name", ["{{ .Values.database.name }}", "{{ .Values.database.name }}-db"])
def test_a_switch_is_judged_with_the_values_that_go_with_it(name):
    database = service(name=name)
    template = f"{config_map()}---\n{{{{ if .Values.database.external }}}}\n{database}{{{{ end }}}}\n"
    folder = with_values("web", template, 'database: {external: false, name: ""}')
    assert report("check", folder, "--set=database.external=true").status == 1
    assert report("explore", folder).found == []


def test_a_value_that_is_passed_on_is_not_the_charts_fault():
    passed_on = service() + "  {{- with .Values.extraSpec }}{{ toYaml . | nindent 2 }}{{ end }}\n"
    assert report("explore", with_values("web", passed_on, "extraSpec: {}\n  # sessionAffinity: Sticky")).found == []


def test_a_broken_helper_is_one_finding():
    helper = '{{- define "labels" -}}\napp: web\n{{- if .Values.canary }}\ncanary: true\n{{- end }}\n{{- end }}\n'
    labels = '  labels: {{- include "labels" . | nindent 4 }}\ndata:'
    files = {f"templates/{name}.yaml": config_map(name).replace("data:\n  mode", labels + "\n  mode") for name in "abc"}
    folder = chart("web", files={"values.yaml": "canary: false\n", "templates/_helpers.tpl": helper, **files})
    (finding,) = report("explore", folder).findings
    assert finding["trigger"] == {"canary": True}


def test_a_block_with_too_little_indent_is_one_finding():
    crd = write("crd.yaml", widget_crd("{type: object, additionalProperties: {type: integer}}"))
    template = widget().replace("size: 1", "{{- with .Values.size }}\nsize: {{ toYaml . | nindent 0 }}\n{{- end }}")
    folder = with_values("web", template, "size: {}\n  # width: 3\n  # height: 4\n")
    (finding,) = report("explore", folder, "--crds", crd, "--helm-version=4").findings
    assert finding["trigger"] == {"size": {"height": 4}}


def test_two_values_may_hold_the_same_text():
    both = LABELLED.replace("LABELS", "{{- toYaml . | nindent 4 }}{{ if $.Values.pod.labels }}!{{ end }}")
    folder = with_values("web", both, "labels: {}\npod: {labels: {}}")
    assert set(report("explore", folder).one("invalid-yaml")["trigger"]) == {"labels", "pod"}


def test_two_switches_that_clash():
    unbroken = "{{ if .Values.a }}  a: one{{ end }}{{ if .Values.b }}  b: two{{ end }}"
    either = config_map() + "{{ if or .Values.a .Values.b }}" + unbroken + "{{ end }}"
    (finding,) = report("explore", with_values("web", either, "a: false\nb: false")).findings
    assert finding["trigger"] == {"a": True, "b": True}


@pytest.mark.parametrize(
    ("name", "needs"), [(".Release.Name", "settings"), ('.Values.fullnameOverride | default "web"', "trigger")]
)
def test_a_long_name_is_a_note_and_is_not_saved(name, needs):
    folder = with_values("web", service(name=f"{{{{ {name} }}}}-metrics-headless"), 'fullnameOverride: ""')
    done = report("explore", folder, "--save-triggers")
    assert (done.status, done.found) == (0, [("note", "invalid-name")])
    assert "fifty-three" in str(done.findings[0][needs])
    assert not (folder / "ci").exists()


def test_a_switch_for_older_clusters_is_a_note_unless_the_kind_has_a_successor():
    old = "{{ if .Values.KIND }}\napiVersion: policy/v1beta1\nkind: KIND\nmetadata: {name: web}\n{{ end }}\n"
    kinds = ("PodDisruptionBudget", "PodSecurityPolicy")
    files = {"values.yaml": json.dumps(dict.fromkeys(kinds, False))}
    done = report("explore", chart("web", *(old.replace("KIND", kind) for kind in kinds), files=files))
    assert {(*finding["trigger"], finding["severity"]) for finding in done.findings} == {
        ("PodDisruptionBudget", "error"),
        ("PodSecurityPolicy", "note"),
    }


def volume(key):
    return f"        {{{{- if .Values.{key} }}}}\n        - {{name: ca, emptyDir: {{}}}}\n        {{{{- end }}}}\n"


# Sound charts that some values break: the template, values.yaml, and other files.
NO_USER_WRITES = {
    "the name of a template": (
        config_map() + "{{ with .Values.helper }}  more: {{ include . $ | quote }}{{ end }}\n",
        'helper: ""',
        {},
    ),
    "the name of a file": (
        config_map() + "{{ with .Values.file }}  more: {{ ($.Files.Get . | fromJson).a.b | quote }}{{ end }}\n",
        '# file: files/mine.json\nfile: ""',
        {},
    ),
    "a version": (
        config_map() + '{{ with .Values.release }}  new: {{ semverCompare ">1" . | quote }}{{ end }}\n',
        'release: ""',
        {},
    ),
    "keys of a configuration": (
        config_map() + "{{ with .Values.config }}  port: {{ (toYaml . | fromYaml).server.port | quote }}{{ end }}\n",
        "config: {}",
        {},
    ),
    "a manifest": (config_map() + "{{ range .Values.more }}\n---\n{{ tpl . $ }}\n{{ end }}\n", "more: []", {}),
    "two alternatives": (
        deployment() + "      volumes:\n" + volume("ca") + volume("caSecret"),
        'ca: ""\ncaSecret: ""',
        {},
    ),
    "one example for two values": (
        deployment() + ENVIRONMENT.replace("VALUE", "a") + ENVIRONMENT.partition("\n")[2].replace(".env", ".secrets"),
        "env: {}\n  # NAME: value\nsecrets: {}\n  # NAME: value",
        {},
    ),
    "a field that the server requires": (
        INGRESS.replace(
            "HOST",
            "a.test\n      http: {paths: [{path: {{ .path }}, {{ with .pathType }}pathType: {{ . }}, {{ end }}\n"
            "        backend: {service: {name: web, port: {number: 80}}}}]}",
        ),
        "ingress: {enabled: false, hosts: []}",
        {},
    ),
    "half of a file": (
        config_map() + "{{ with .Values.store }}  url: {{ (index $.Values.stores .).url.host | quote }}{{ end }}\n",
        'store: ""\nstores: {}',
        {"ci/store-values.yaml": "store: main\nstores: {main: {url: {host: a.test}}}\n"},
    ),
    "a wildcard for a host that is also called": (
        INGRESS.replace("HOST", "{{ $.Values.domain }}") + "---\n" + config_map() + "  at: {{ .Values.domain }}\n",
        "ingress: {enabled: true, hosts: [a]}\ndomain: a.test",
        {},
    ),
}


@pytest.mark.parametrize("name", NO_USER_WRITES)
def test_the_chart_is_not_blamed_for_what_was_made_up(name):
    template, values, files = NO_USER_WRITES[name]
    done = report("explore", with_values("web", template, values, **files))
    assert (done.found, done.json["releases"][0]["judged"]) == ([], True)


@pytest.mark.parametrize(
    "opening",
    [
        '{{ range $name, $part := dict "a" .Values.agent }}{{ if $part.metrics.enabled }}',
        '{{ range list "agent" }}{{ if (index $.Values .).metrics.enabled }}',
        "{{ with toYaml .Values.agent | fromYaml }}{{ if and .enabled .metrics.enabled }}",
        '{{ with get .Values (lower "AGENT") }}{{ if and .enabled .metrics.enabled }}',
    ],
)
def test_a_switch_is_flipped_however_it_is_read(opening):
    template = f"{config_map()}{opening}\n  port: 1\n{{{{ end }}}}{{{{ end }}}}\n"
    values = "agent: {enabled: false, metrics: {enabled: false}}"
    trigger = report("explore", with_values("web", template, values)).one("wrong-type")["trigger"]
    assert trigger["agent"]["metrics"] == {"enabled": True}


@pytest.mark.parametrize(
    ("allowed", "action", "tried"),
    [
        ({"oneOf": [{"type": "string"}, {"type": "boolean"}]}, "upper", True),
        ({"type": ["string", "null"]}, "len", None),
    ],
)
def test_each_type_that_the_schema_allows_is_tried(allowed, action, tried):
    template = config_map() + f"  level: {{{{ .Values.level | {action} | quote }}}}\n"
    files = {"values.schema.json": json.dumps({"properties": {"level": allowed}})}
    folder = with_values("web", template, "level: low", **files)
    assert report("explore", folder).one("render-failed")["trigger"] == {"level": tried}


def test_a_users_own_strings_stay_out_of_triggers():
    template = config_map() + "  keys: {{ keys .Values.login | len | quote }}\n"
    files = {"values.schema.json": json.dumps({"properties": {"login": {"type": ["object", "string"]}}})}
    folder = with_values("web", template, "login: {user: a}", **files)
    assert report("explore", folder).one("render-failed")["trigger"] == {"login": "user: a\n"}
    assert "hunter2" not in report("explore", folder, "--set=login.user=hunter2").out


def test_a_demand_is_met_from_a_file_in_ci():
    guard = '  {{- if ne (b64enc .Values.key) "b3Blbg==" | or (not .Values.door) }}{{ fail "Shut." }}{{ end }}\n'
    template = f"{config_map()}{guard}{{{{ if .Values.extra }}}}  workers: 4{{{{ end }}}}\n"
    files = {"ci/open-values.yaml": "{key: open, door: front}"}
    folder = with_values("web", template, 'key: ""\nextra: false', **files)
    assert report("explore", folder).one("wrong-type")["trigger"] == {"key": "open", "door": "front", "extra": True}


def test_given_values_are_the_base():
    folder = switched(
        "web", "  {{- if .Values.more }}\n  workers: 4\n  {{- end }}\n", "extra: {enabled: false}\nmore: false"
    )
    assert report("explore", folder).one("wrong-type")["trigger"] == {"extra": {"enabled": True}, "more": True}
    assert report("explore", folder, "--set=more=true").one("wrong-type")["trigger"] == {"extra": {"enabled": True}}
    assert report("explore", folder, "--set=more=true,extra.enabled=true").one("wrong-type")["trigger"] == {}


def test_a_template_that_never_renders_is_named():
    never = f'{{{{ if .Capabilities.APIVersions.Has "example.test/v1" }}}}\n{config_map("other")}{{{{ end }}}}\n'
    folder = chart("web", config_map(), files={"templates/other.yaml": never})
    assert report("explore", folder).json["releases"][0]["explored"]["never_rendered"] == ["templates/other.yaml"]
    assert "templates/other.yaml" in lintkit("explore", folder).out


def test_a_budget_that_runs_out_is_said():
    done = report("explore", BLOG, "--budget=1")
    assert done.json["releases"][0]["explored"]["ending"] == "out of budget"
    assert "--budget" in lintkit("explore", BLOG, "--budget=1").out


def test_several_charts_give_one_report_on_every_run():
    switched("charts/a"), switched("charts/b", "  workers: four\n"), package(switched("c"), "charts")
    first, second = (report("explore", "charts", f"--jobs={jobs}") for jobs in (1, 2))
    assert first.out == second.out
    assert [finding["release"] for finding in first.findings] == ["charts/a", "charts/demo-1.0.0.tgz"]


def test_a_baseline_and_an_ignore_hide_findings():
    folder = switched("web")
    lintkit("explore", folder, "--write-baseline=baseline.json")
    assert report("explore", folder, "--baseline=baseline.json").json["summary"]["suppressed"] == 1
    write(".lintkit.yaml", "version: 1\nignore: [{rule: wrong-type, reason: Known.}]\n")
    done = report("explore", folder)
    assert (done.found, done.json["summary"]["suppressed"]) == ([], 1)


@pytest.mark.parametrize("format", ["sarif", "github", "gitlab", "junit", "markdown"])
def test_each_format_has_the_trigger(format):
    assert "extra.enabled=true" in lintkit("explore", switched("web"), f"--format={format}").out


def test_saved_triggers_keep_a_bug_in_sight():
    folder = switched("web")
    lintkit("explore", folder)
    assert not (folder / "ci").exists()
    lintkit("explore", folder, "--save-triggers")
    saved = {path: path.read_text() for path in (folder / "ci").iterdir()}
    assert len(saved) == 2
    assert report("check", folder).found == [("error", "wrong-type")]
    lintkit("explore", folder, "--save-triggers")
    assert {path: path.read_text() for path in (folder / "ci").iterdir()} == saved


def test_against_git_only_what_is_new():
    old_bug = "  workers: 4\n"
    switched("web", old_bug, "extra: {enabled: false}\nmore: false")
    commit()
    write("web/templates/more.yaml", f"{{{{ if .Values.more }}}}\n{config_map('more', '1')}{{{{ end }}}}\n")
    assert [finding["trigger"] for finding in report("explore", "--against=HEAD").findings] == [{"more": True}]


def test_against_git_an_upgrade_that_is_refused():
    def worker(app):
        template = f"{{{{ if .Values.worker }}}}\n{deployment(app=app)}{{{{ end }}}}\n"
        chart("web", config_map(), template, files={"values.yaml": "worker: false\n"})

    worker("old")
    commit()
    worker("new")
    assert report("diff", "--against=HEAD").found == []
    assert report("explore", "--against=HEAD").one("immutable-field")["trigger"] == {"worker": True}


def test_a_chart_whose_demand_cannot_be_met_is_not_vouched_for():
    guard = '{{ if ne (sha256sum .Values.key) "0" }}{{ fail "Wrong key." }}{{ end }}\n'
    done = report("explore", with_values("web", guard + config_map(), 'key: ""'))
    assert (done.found, done.json["releases"][0]["judged"]) == ([("warning", "not-checked")], False)


def test_input_that_is_no_chart():
    assert "only charts have values" in refusal("explore", write("web.yaml", service()))


def test_ctrl_c_reports_what_was_found(tmp_path):
    switched("charts/a")
    switches = "".join(f"{{{{ if .Values.s{n} }}}}  k{n}: {n}\n{{{{ end }}}}" for n in range(400))
    for name in "bcd":
        with_values(f"charts/{name}", config_map() + switches, "".join(f"s{n}: false\n" for n in range(400)))
    started = Path("started")
    helm = write("helm", f'#!/bin/sh\ngrep -rqs s399 "$TMPDIR" && touch {started.resolve()}\nexec "$HELM3" "$@"\n')
    helm.chmod(0o755)
    (scratch := tmp_path / "scratch").mkdir()
    command = ["env", f"HELM_BIN={helm.resolve()}", f"TMPDIR={scratch}", "lintkit", "explore", "charts"]
    with subprocess.Popen([*command, "--jobs=1", "--format=json"], stdout=subprocess.PIPE) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        said = json.loads(process.communicate()[0])
    assert (process.returncode, list(scratch.iterdir())) == (130, [])
    assert said["findings"][0]["release"] == "charts/a"
    assert said["releases"][-1] == {"name": "charts/d", "judged": False, "reason": "the search was interrupted"}
