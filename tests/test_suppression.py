"""The config file, annotations and the baseline."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import (
    ROOT,
    chart,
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

BOTH = [("error", "invalid-port"), ("warning", "selector-no-match")]


@pytest.fixture
def two_findings():
    write("apps/a.yaml", deployment(), service(app="website"))
    write("other/b.yaml", service("other", port=0))


def configure(text):
    write(".lintkit.yaml", f"version: 1\n{text}\n")


@pytest.mark.usefixtures("two_findings")
@pytest.mark.parametrize(
    ("text", "found", "suppressed"),
    [
        ("", BOTH, 0),
        ("exclude: [other]", BOTH[1:], 0),
        ("exclude: ['**/b.yaml']", BOTH[1:], 0),
        ("select: [invalid-port]", BOTH[:1], 1),
        ("rules: {invalid-port: off, selector-no-match: note}", [("note", "selector-no-match")], 1),
        ("ignore: [{rule: invalid-port, reason: r}]", BOTH[1:], 1),
        ("ignore: [{object: Service/oth*, reason: r}]", BOTH[1:], 1),
        ("ignore: [{object: default/Service/web, path: apps, reason: r}]", BOTH[:1], 1),
        ("ignore: [{rule: invalid-port, path: apps, reason: r}]", sorted([*BOTH, ("note", "stale-ignore")]), 0),
        ("ignore: [{rule: immutable-field, reason: only a diff can tell}]", BOTH, 0),
    ],
)
def test_config(text, found, suppressed):
    configure(text)
    done = report("check", ".")
    assert (done.found, done.json["summary"]["suppressed"]) == (found, suppressed)
    assert report("check", ".", "--no-config").found == BOTH


@pytest.mark.usefixtures("two_findings")
def test_a_block_of_text_that_ends_the_config_has_no_line_break():
    configure("ignore:\n  - reason: known\n    rule: >\n      invalid-port")
    assert report("check", ".").found == BOTH[1:]


@pytest.mark.usefixtures("two_findings")
def test_config_is_found_from_below_and_its_paths_are_its_own():
    configure("ignore: [{path: other/b.yaml, reason: r}, {path: apps/a.yaml, reason: r}]")
    assert report("check", ".", cwd="other").found == []


def test_config_gives_versions_values_and_crds():
    chart("charts/web", service(port="{{ .Values.port }}"), widget("{{ .Values.size }}"))
    write("cluster/crd.yaml", widget_crd())
    write("values/prod.yaml", "port: 0\n")
    chart("charts/other", config_map(value="{{ quote .Values.size }}"))
    configure(
        "kube-versions: ['1.30']\nhelm-version: 3\nnamespace: shop\nset: [size=1]\ncrds: [cluster]\nfail-on: never\n"
        "value-sets:\n  dev: {set: [port=80]}\n  prod: {values: [values/prod.yaml], charts: [charts/web]}\n"
        "  unrelated: {set: [size=large], charts: [charts/other]}"
    )
    done = report("check", "charts")
    assert (done.status, done.found, done.findings[0]["settings"]) == (0, [("error", "invalid-port")], ["prod"])
    assert done.findings[0]["object"]["namespace"] == "shop"
    assert done.json["assumed"] == {"kube_versions": ["1.30"], "deployers": ["Helm 3.19.0"]}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("version: 1\nexcludes: []\n", "'excludes' was unexpected"),
        ("version: 1\nkube-versions: [1.30]\n", ":2: kube-versions[0]: 1.3 is not of type 'string'; put it in quotes"),
        ("version: 1\nignore: [{rule: data-loss, path: a}]\n", "'reason' is a required property"),
        ("version: 1\nrules: {data-los: note}\n", "did you mean data-loss"),
        ("version: 2\n", "upgrade it"),
        ("- a\n", "is not of type 'object'"),
        ("a: b\n c: d\n", ":2: this is not valid YAML"),
    ],
)
def test_a_bad_config_is_named(text, words):
    write(".lintkit.yaml", text)
    assert words in refusal("check", ".")


def test_annotation():
    ignoring = "  annotations: {ignore.lintkit/selector-no-match: pods come later}\n  name:"
    write("a.yaml", deployment(), service(app="website").replace("  name:", ignoring))
    done = report("check", "a.yaml")
    assert (done.status, done.found, done.json["summary"]["suppressed"]) == (0, [], 1)
    assert "1 suppressed" in lintkit("check", "a.yaml").out


def test_a_baseline_survives_moved_lines_and_version_bumps_but_hides_nothing_new():
    first = package(chart("c", service(port=0)))
    assert lintkit("check", first, "--write-baseline", "baseline.json").status == 0
    second = package(chart("c", config_map(), "# moved\n" + service(port=0), service("new", port=0), version="2.0.1"))
    done = report("check", second, "--baseline", "baseline.json")
    assert ([f["object"]["name"] for f in done.findings], done.json["summary"]["suppressed"]) == (["new"], 1)


def test_a_baseline_does_not_hide_a_finding_that_has_become_worse():
    chart("c", config_map() + "colour: blue\n")
    lintkit("check", "c", "--write-baseline", "baseline.json")
    assert report("check", "c", "--baseline", "baseline.json", "--helm-version", "4").status == 1


@pytest.mark.parametrize("text", ["not json", json.dumps({"version": 2, "findings": []})])
def test_a_bad_baseline_is_named(text):
    write("a.yaml", config_map())
    assert "baseline" in refusal("check", "a.yaml", "--baseline", write("b.json", text))


def test_stored_files_of_version_1_still_open():
    shutil.copytree(ROOT / "testdata" / "stored" / "version-1", Path(), dirs_exist_ok=True)
    done = report("check", ".")
    assert (done.found, done.json["summary"]["suppressed"]) == ([], 3)
