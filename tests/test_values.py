"""A chart's values as its interface, the values behind a finding, and Helm's ways to keep old values."""

import time

import pytest

from tests.support import chart, config_map, deployment, lintkit, package, report, service, write


def reading(folder, key, defaults, **more):
    template = config_map(value=f"{{{{ toJson .Values.{key} | quote }}}}")
    return chart(folder, template, files={"values.yaml": defaults, **more.pop("files", {})}, **more)


@pytest.mark.parametrize(
    ("key", "defaults", "said"),
    [
        ("other", "other: 1", "1 value is removed: logLevel"),
        ("log.level", "log: {level: info}", "logLevel is now log.level"),
        ("logLevel", "logLevel: [info]", "1 value is of another type: logLevel"),
    ],
)
def test_a_changed_interface_is_a_note_and_is_breaking(key, defaults, said):
    sides = reading("old", "logLevel", "logLevel: info"), reading("new", key, defaults, version="1.1.0")
    done = report("diff", *sides)
    assert (done.found, said in done.findings[0]["message"]) == ([("note", "values-changed")], True)
    assert "2.0.0" in report("diff", *sides, "--require-bump").one("version-bump")["help"]


@pytest.mark.parametrize("defaults", ["image: {tag: '2'}", "image: {tag: '1'}\nadded: true"])
def test_a_new_key_or_image_tag_is_no_break(defaults):
    sides = reading("old", "image.tag", "image: {tag: '1'}"), reading("new", "image.tag", defaults)
    assert "values-changed" not in report("diff", *sides).out


def test_the_interface_of_a_subchart():
    for side, key in (("old", "mode"), ("new", "other")):
        chart(side, name="shop")
        reading(f"{side}/charts/db", key, f"{key}: {side}", name="db")
    assert report("diff", "old", "new").one("values-changed")["values"] == ["db.mode"]


def test_the_old_ci_files_are_tried_on_the_new_chart():
    reading("old", "mode", "mode: fast", files={"ci/safe-values.yaml": "mode: safe"})
    reading("new", "run.mode", "run: {mode: fast}", files={"ci/safe-values.yaml": "run: {mode: safe}"})
    assert report("diff", "old", "new").one("value-ignored")["settings"] == ["the old ci/safe-values.yaml"]


def test_a_finding_names_its_values_and_the_helpers_that_wrote_it():
    helpers = (
        '{{- define "port" }}{{ include "number" . }}{{ end }}\n{{- define "number" }}{{ .Values.port }}{{ end }}\n'
    )
    chart("web", service(port='{{ include "port" . }}'), files={"templates/_helpers.tpl": helpers})
    finding = report("check", "web", "--set=port=70000").one("invalid-port")
    assert finding["values"] == ["port"]
    assert [(place["label"], place["line"]) for place in finding["related"]] == [
        ('through "port"', 1),
        ('written by "number"', 2),
    ]


def test_an_error_in_a_library_names_its_caller(each_helm):
    chart("web", config_map(value='{{ include "lib.mode" . }}'))
    helpers = {"templates/_mode.tpl": '{{ define "lib.mode" }}{{ .Values.a.b }}{{ end }}'}
    chart("web/charts/lib", name="lib", metadata="type: library\n", files=helpers)
    finding = report("check", "web").one("render-failed")
    files = {place["file"] for place in (finding, *finding["related"])}
    assert files == {"web/charts/lib/templates/_mode.tpl", "web/templates/all.yaml"}


def test_broken_yaml_shows_the_rendered_lines():
    chart("web", config_map(value="{{ .Values.mode }}"))
    assert "mode: a: b\n   |   ---------- renders as" in lintkit("check", "web", "--set=mode=a: b").out


@pytest.mark.parametrize(
    ("option", "found"),
    [
        ("--reuse-values", [("error", "render-failed")]),
        ("--reset-then-reuse-values", []),
        ("--no-hooks", [("error", "immutable-field")]),
    ],
)
def test_which_values_an_upgrade_keeps(option, found):
    """Under --reuse-values, the new chart's defaults are not there."""
    web = deployment(app="{{ .Values.app }}")
    chart("old", web, files={"values.yaml": "app: web"})
    chart("new", web, config_map(value="{{ .Values.run.mode }}"), files={"values.yaml": "app: web\nrun: {mode: a}"})
    assert report("diff", "old", "new", "--old-set=app=shop", option).found == found


@pytest.mark.parametrize(
    ("line", "values", "severity"),
    [
        ("size: {{ quote .Values.count }}", "count: 2000000", "warning"),
        ("size: {{ quote .Values.count }}", "count: 999999", None),
        ("size: {{ quote .Values.count }}", "count: '2e+06'", None),
        ("size: {{ int64 .Values.count | quote }}", "count: 2000000", None),
        ("app.yaml: 'size: {{ .Values.count }}'", "count: 2000000", None),
        ("""app.json: '{"size": {{ .Values.count }} }'""", "count: 2000000", "note"),
        ("""app.json: '{"size": "{{ .Values.count }}"}'""", "count: 2000000", "warning"),
    ],
)
def test_large_numbers(line, values, severity):
    chart("web", f"{config_map()}  {line}\n")
    done = report("check", "web", "-f", write("prod.yaml", values))
    assert done.found == ([(severity, "large-number")] if severity else [])


@pytest.mark.parametrize(
    ("other", "used", "fires"),
    [("safe", True, True), ("fast", True, False), ('{{ "fast" }}', True, False), ("safe", False, False)],
    ids=["differs", "same", "same-output", "unused"],
)
def test_subcharts_that_define_one_template(other, used, fires):
    chart("shop", name="shop")
    for name, text in (("api", "fast"), ("web", other)):
        template = config_map(name, '{{ include "mode" . }}' if used else "a")
        helper = {"templates/_mode.tpl": f'{{{{ define "mode" }}}}{text}{{{{ end }}}}'}
        chart(f"shop/charts/{name}", template, name=name, files=helper)
    assert report("check", "shop").found == ([("warning", "template-conflict")] if fires else [])


def test_the_values_behind_a_finding_in_a_very_long_template():
    """In an archive the line is not known, so every line with the field's key is a candidate."""
    ports = "".join(f"    - name: p{number}\n      port: {number}\n" for number in range(100, 8100))
    archive = package(chart("web", service(port="{{ .Values.port }}") + "      name: web\n" + ports))
    started = time.monotonic()
    assert report("check", archive, "--set=port=70000").one("invalid-port")["values"] == ["port"]
    assert time.monotonic() - started < 30
