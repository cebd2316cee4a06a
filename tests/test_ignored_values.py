"""value-ignored: the user's settings that a chart does not take."""

from pathlib import Path

import pytest

from tests.repositories import application, flux_cluster, helm_release
from tests.support import chart, commit, config_map, lintkit, package, report, service, write

IGNORED = [("warning", "value-ignored")]


def web(folder, port, defaults):
    return chart(folder, service(port=f"{{{{ .Values.{port} }}}}"), files={"values.yaml": defaults})


def renamed():
    return web("old", "port", "port: 80\n"), web("new", "service.port", "service: {port: 80}\n")


def behind_a_switch(folder, default="false"):
    guarded = f"{{{{ if .Values.extra.enabled }}}}\n{config_map('extra', '{{ .Values.extra.mode }}')}{{{{ end }}}}\n"
    return chart(folder, config_map(), guarded, files={"values.yaml": f"extra: {{enabled: {default}, mode: fast}}\n"})


def test_a_renamed_key(each_helm):
    done = report("diff", *renamed(), "-f", write("prod.yaml", "# Ours.\nport: 8080\n"))
    finding = done.one("value-ignored")
    assert (done.found, finding["file"], finding["line"], finding["values"]) == (IGNORED, "prod.yaml", 2, ["port"])
    assert finding["notes"] == ["Service/web: spec.ports[0].port was 8080, and becomes 80"]
    assert finding["help"] == "Set `service.port` instead; a render shows that this takes effect."


def test_nothing_is_lost():
    assert report("diff", *renamed(), "--old-set=port=8080", "--new-set=service.port=8080").found == []
    assert report("diff", *renamed(), "--set=port=80").found == [("note", "value-ignored")]


def test_a_switch_that_the_chart_turns_off():
    done = report("diff", behind_a_switch("old", "true"), behind_a_switch("new"), "--set=extra.mode=safe")
    assert done.one("value-ignored")["values"] == ["extra.mode"]


@pytest.mark.parametrize("test", ["or .Values.shown true", "not (and .Values.shown false)", ".Values.other"])
def test_a_switch_whose_template_now_prints_without_it(test):
    files = {"values.yaml": "shown: false\nother: true\n"}
    chart("old", "{{ if .Values.shown }}\n" + config_map() + "{{ end }}", files=files)
    chart("new", f"{{{{ if {test} }}}}\n" + config_map() + "{{ end }}", files=files)
    assert "took effect in the old" in report("diff", "old", "new", "--set=shown=true").findings[0]["message"]


def test_a_switch_that_the_user_turns_off():
    sides = behind_a_switch("old", "true"), behind_a_switch("new", "true")
    assert report("diff", *sides, "--set=extra.mode=safe", "--new-set=extra.enabled=false").found == []
    sides = behind_a_switch("old"), behind_a_switch("new")
    assert report("diff", *sides, "--set=extra.mode=safe", "--old-set=extra.enabled=true").found == []


def test_a_key_behind_a_switch_that_is_off():
    assert report("check", behind_a_switch("web"), "--set=extra.mode=safe").found == []


@pytest.mark.parametrize(
    ("given", "help"),
    [("service: {prot: 8080}", "`service.port` instead"), ("service.port: 8080", "`service.port` as nested keys")],
)
def test_a_key_that_nothing_reads(given, help):
    _, new = renamed()
    done = report("check", new, "-f", write("prod.yaml", given))
    assert (done.found, help in done.findings[0]["help"]) == (IGNORED, True)
    assert report("diff", new, new, "-f", "prod.yaml").found == [("note", "value-ignored")]


def test_a_subchart_goes_by_its_alias():
    chart("shop", metadata="dependencies: [{name: demo, version: 1.0.0, alias: front}]")
    web("shop/charts/demo", "port", "port: 80\n")
    assert "`front.port`" in report("check", "shop", "--set=demo.port=8080").one("value-ignored")["help"]
    assert report("check", "shop", "--set=front.port=8080").found == []


@pytest.mark.parametrize(
    ("expression", "given"),
    [
        (".Values.mode", "shared: &mode safe\nmode: *mode"),
        (".Values.mode", "x-shared: {modes: [&mode safe], spare: 1}\nmode: *mode"),
        (".Values.mode", "mode: safe\nglobal: {domain: example.test}"),
        ("tpl .Values.mode .", "mode: '{{ .Values.own }}'\nown: safe"),
        ('index .Values (printf "%s-%s" "a" "b")', "a-b: safe"),
        ("toJson .Values.map | quote", "map: {any: {thing: 1}}"),
        ('dig "a" "b" "fast" .Values.AsMap', "a: {b: safe}"),
    ],
    ids=["anchor", "x-section", "global", "tpl", "index", "toJson", "dig"],
)
def test_look_alikes(expression, given):
    chart("web", config_map(value=f"{{{{ {expression} }}}}"))
    assert report("check", "web", "-f", write("prod.yaml", given)).found == []


def test_values_for_several_charts_need_not_fit_each():
    web("charts/web", "port", "port: 80\n")
    chart("charts/other", config_map(), name="other")
    assert report("check", "charts", "--set=port=8080").found == []


@pytest.mark.parametrize("deployer", ["flux", "argocd"])
def test_the_values_of_a_gitops_release(deployer):
    web("charts/web", "port", "port: 80\n")
    if deployer == "flux":
        flux_cluster(helm_release("web", "values: {port: 8080}"))
    else:
        write("apps/web.yaml", application("web", path="charts/web", source="helm: {valuesObject: {port: 8080}}"))
    commit()
    web("charts/web", "service.port", "service: {port: 80}\n")
    finding = report("diff", "--against", "main").one("value-ignored")
    assert "port: 8080" in Path(finding["file"]).read_text().splitlines()[finding["line"] - 1]


def test_a_password_is_not_shown():
    chart("old", config_map(value="{{ .Values.password }}"), files={"values.yaml": "password: none\n"})
    done = lintkit("diff", "old", chart("new", config_map()), "-f", write("prod.yaml", "password: hunter2-hunter2\n"))
    assert ("[value-ignored]" in done.out, "hunter2" in done.out) == (True, False)


def test_a_key_is_still_read_in_a_template_whose_guard_stops_the_upgrade():
    guard = '{{ if .Release.IsUpgrade }}{{ fail "Give the password." }}{{ end }}\n'
    chart("old", config_map(value="{{ .Values.speed }}"), files={"values.yaml": "speed: fast"})
    chart("new", guard + config_map(value="{{ upper .Values.speed }}"), files={"values.yaml": "speed: fast"})
    assert report("diff", "old", "new", "--set=speed=slow").found == [("error", "render-failed")]


def test_a_key_that_only_the_schema_describes():
    chart("web", config_map(), files={"values.schema.json": '{"properties": {"team": {"type": "string"}}}'})
    assert report("check", "web", "--set=team=shop").found == [("note", "value-ignored")]
    assert report("check", "web", "--set=tean=shop").found == IGNORED


@pytest.mark.parametrize("options", [[], ["--reuse-values"]])
def test_a_value_that_the_chart_takes_from_the_cluster_once_it_is_there(options):
    stored = '(lookup "v1" "ConfigMap" .Release.Namespace "settings")'
    chart("old", config_map(value="{{ .Values.speed }}"), files={"values.yaml": "speed: fast"})
    chart(
        "new",
        config_map(value=f'{{{{ dig "data" "mode" .Values.speed {stored} }}}}'),
        files={"values.yaml": "speed: fast"},
    )
    assert report("diff", "old", "new", "--set=speed=slow", *options).found == []


def test_a_pinned_value_that_the_chart_now_arrives_at_by_itself():
    chart("old", config_map(value="{{ .Values.tag }}"), files={"values.yaml": "tag: v1"})
    chart("new", config_map(value="{{ .Values.tag | default .Chart.AppVersion }}"), metadata="appVersion: v2\n")
    assert report("diff", "old", "new", "--set=tag=v2").found == []


def wrapper(folder, values, port="port", defaults="port: 80\n", own=()):
    chart(
        folder,
        *own,
        name="shop",
        metadata="dependencies: [{name: demo, version: 1.0.0}]",
        files={"values.yaml": values},
    )
    web(f"{folder}/charts/demo", port, defaults)
    return folder


def test_a_wrapper_whose_dependency_renames_a_key():
    old = wrapper("old", "# Ours.\ndemo: {port: 8080}\n")
    new = wrapper("new", "# Ours.\ndemo: {port: 8080}\n", "service.port", "service: {port: 80}\n")
    finding = report("diff", old, new).one("value-ignored")
    assert (finding["severity"], finding["file"], finding["line"]) == ("warning", "new/values.yaml", 2)
    assert finding["notes"] == ["Service/web: spec.ports[0].port was 8080, and becomes 80"]
    assert "`demo.service.port` instead; a render shows" in finding["help"]
    assert report("diff", package(old, "a"), package(new, "b")).found == []


@pytest.mark.parametrize("own", [(), (config_map(),)], ids=["no templates", "some templates"])
def test_a_wrapper_that_sets_a_key_outside_its_subcharts_section(own):
    done = report("check", wrapper("shop", "port: 8080\n", own=own))
    assert (done.found, "`demo.port` instead; a render shows" in done.findings[0]["help"]) == (IGNORED, True)


def test_a_wrapper_that_turns_a_switch_off():
    for side, values in (
        ("old", "demo: {extra: {mode: safe}}"),
        ("new", "demo: {extra: {mode: safe, enabled: false}}"),
    ):
        chart(side, name="shop", files={"values.yaml": values})
        behind_a_switch(f"{side}/charts/demo", "true")
    write("new/charts/demo/templates/more.yaml", config_map("more"))
    assert "value-ignored" not in report("diff", "old", "new").out


def queues(folder, key):
    entries = (
        f"{{{{- range .Values.queues }}}}\n  {{{{ .name }}}}: {{{{ .{key} | default 10 | quote }}}}\n{{{{- end }}}}\n"
    )
    return chart(folder, config_map() + entries, files={"values.yaml": "queues: []\n"})


def test_a_key_in_the_entries_of_a_list_is_one_finding():
    write("prod.yaml", "queues:\n  - name: mail\n    depth: 500\n  - name: post\n    depth: 20\n")
    finding = report("diff", queues("old", "depth"), queues("new", "capacity"), "-f", "prod.yaml").one("value-ignored")
    assert (finding["line"], finding["values"]) == (3, ["queues[0].depth", "queues[1].depth"])
    assert finding["notes"][0] == 'ConfigMap/settings: data.mail was "500", and becomes "10"'
    assert "`queues[0].capacity` instead; a render shows" in finding["help"]
    assert report("check", "old", "-f", "prod.yaml").found == []
    assert report("diff", "new", "new", "-f", "prod.yaml").found == [("note", "value-ignored")]


def test_values_that_are_passed_on_all_at_once():
    copied = "{{ (toYaml .Values | fromYaml).mode }}"
    chart("web", config_map(value=copied), files={"values.yaml": "mode: fast\n"})
    finding = report("check", "web", "--set=mode=safe,typo=1").one("value-ignored")
    assert (finding["severity"], finding["values"], "cannot tell" in finding["notes"][-1]) == ("note", ["typo"], True)
    chart("dump", config_map(value="{{ toJson .Values | quote }}"))
    assert report("check", "dump", "--set=typo=1").found == []


def test_a_default_that_no_template_reads():
    old, new = web("old", "port", "port: 80\nspare: 1\n"), web("new", "ports | default 80", "port: 80\nspare: 1\n")
    finding = report("diff", old, new).one("value-ignored")
    assert (finding["severity"], finding["values"]) == ("warning", ["port"])
    assert finding["notes"] == ["in place of port, the templates read ports"]
    finding = report("check", new).one("value-ignored")
    assert (finding["severity"], finding["values"]) == ("note", ["port", "spare"])
    assert report("diff", old, old).found == []


def test_a_chart_of_applications_may_hand_each_the_same_values():
    web("charts/web", "port", "port: 80\n")
    chart("charts/apps", application("web", path="charts/web", source="helm: {valuesObject: {port: 1, other: 1}}"))
    write("root.yaml", application("root", path="charts/apps"))
    commit()
    assert "value-ignored" not in report("check", ".").out
    web("charts/web", "service.port", "service: {port: 80}\n")
    assert report("diff", "--against=main").one("value-ignored")["values"] == ["port"]
