"""What a template prints in place of a value or a file, with no complaint from Helm."""

import pytest

import lintkit
from tests.support import chart, config_map, write


def found(rule, old=None):
    report = lintkit.diff(old, "web") if old else lintkit.check(["web"])
    return [finding for finding in report.findings if finding.rule == rule]


@pytest.mark.parametrize(
    ("expression", "mark"),
    [
        ('printf "%s" .Values.unset', "%!s(<nil>)"),
        ("toString .Values.unset", "<nil>"),
        ('printf "%d" .Values.number', "%!d(float64=...)"),
        ('printf "%s:%s" "a"', "%!s(MISSING)"),
        ('printf "%s" "a" "b"', "%!(EXTRA ...)"),
        (".Values.map", "map[port:...]"),
        ('"<nil> is no value"', None),
        ('printf "%v" .Values.number', None),
        ('print "func f(m " "map" "[string]int)"', None),
    ],
)
def test_misprinted_values(expression, mark):
    chart(
        "web", config_map(value=f"{{{{ {expression} | quote }}}}"), files={"values.yaml": "{number: 3, map: {port: 1}}"}
    )
    marks = [finding.message.partition(" has ")[2].partition(", which")[0] for finding in found("misprinted-value")]
    assert marks == ([mark] if mark else [])


def test_a_misprint_in_a_secret_is_found_and_not_shown():
    data = 'data: {pin: {{ printf "%s" .Values.pin | b64enc }}}'
    chart("web", f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{data}", files={"values.yaml": "pin: 4711"})
    (finding,) = found("misprinted-value")
    assert (finding.severity, "4711" in repr(finding)) == ("warning", False)
    assert [finding.severity for finding in found("misprinted-value", old="web")] == ["note"]


@pytest.mark.parametrize(
    ("action", "help"),
    [
        ('{{ .Files.Get "files/other.ini" | quote }}', "Add the file"),
        ('{{ tpl ($.Files.Get (printf "files/%s.ini" .Values.profile)) . | quote }}', "Add the file"),
        ('{{ .Files.Get "./files/app.ini" | quote }}', "no `./`"),
        ('{{ .Files.Get "values.yaml" | quote }}', "Helm's own files"),
        ('{{ .Files.Get "hidden/app.ini" | quote }}', ".helmignore"),
        ('{{ include "file" . | quote }}{{ define "file" }}{{ .Files.Get "other.ini" }}{{ end }}', "Add the file"),
        ('{{ .Files.Get "files/app.ini" | quote }}', None),
        ('{{ .Files.Get "other.ini" | default "none" }}', None),
        ('a{{ if .Values.unset }}{{ .Files.Get "other.ini" }}{{ end }}', None),
        ('a{{ if .Files.Get "other.ini" }}{{ .Files.Get "other.ini" }}{{ end }}', None),
    ],
)
def test_files_that_are_not_there(action, help):
    files = {"files/app.ini": "a", "hidden/app.ini": "a", ".helmignore": "hidden/", "values.yaml": "profile: dev"}
    chart("web", config_map(value=action), files=files)
    assert [help in finding.help for finding in found("chart-file-missing")] == ([True] if help else [])


def test_a_diff_warns_only_of_a_file_that_goes_missing():
    for side in ("old", "web"):
        chart(side, config_map(value='{{ .Files.Get "app.ini" | quote }}'))
    assert [finding.severity for finding in found("chart-file-missing", "old")] == ["note"]
    write("old/app.ini", "a")
    assert [finding.severity for finding in found("chart-file-missing", "old")] == ["warning"]
