"""`plan`, `graph` and `versions`. The conformance suite runs plans on a real server."""

import json
import os
import shlex
from pathlib import Path

import pytest

from conformance import cases
from tests.support import (
    NEW_SHOP,
    OLD_SHOP,
    ROOT,
    chart,
    claim,
    config_map,
    deployment,
    lintkit,
    must,
    package,
    refusal,
    run,
    service,
    widget_crd,
    write,
)

CASES = {case.id.partition("/")[2]: case for case in cases.read_fixtures(ROOT / "testdata" / "plans.yaml")}
CRD = "customresourcedefinitions.apiextensions.k8s.io/widgets.example.test"


def plan_of(name, *options):
    case = CASES[name]
    sides = cases.write_chart(case.old, Path("old")), cases.write_chart(case.new, Path("new"))
    return lintkit("plan", *sides, "--kube-version", case.kube, *options)


def calls_of(script):
    """Runs the script with programs that only note their arguments."""
    for name in ("kubectl", "helm"):
        write(f"bin/{name}", f'#!/bin/sh\nprintf "%s\\t" {name} "$@" >> calls; echo >> calls; cat >> input\n').chmod(
            0o755
        )
    write("calls", "")
    done = run("sh", "-c", script, env={"PATH": f"{Path('bin').absolute()}:{os.defpath}"})
    return done.status, [line.rstrip("\t").split("\t") for line in Path("calls").read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "verbs"),
    [
        ("selector-that-takes-over", "delete upgrade"),
        ("selector-that-does-not", "delete delete upgrade"),
        ("claims-that-would-go-with-the-set", "delete delete upgrade"),
        ("crd-leaves-crds", "apply wait label annotate upgrade"),
        ("crd-enters-crds", "annotate apply wait upgrade"),
        ("resource-with-a-new-crd-in-templates", "apply wait label annotate upgrade"),
        ("job-that-may-be-gone", "delete upgrade"),
        ("ingress-changes-its-group", "annotate label annotate upgrade"),
        ("claim-is-renamed", "annotate upgrade"),
        ("stored-flag-with-a-structural-schema", "patch label annotate upgrade"),
        ("stored-flag-with-no-schema", "apply wait label annotate upgrade"),
    ],
)
def test_the_order_of_steps(name, verbs):
    done = plan_of(name, "--format=sh")
    status, calls = calls_of(done.out)
    assert (done.status, status, " ".join(call[1] for call in calls)) == (0, 0, verbs)


def test_pods_are_left_running_only_where_they_are_taken_over():
    assert "--cascade=orphan" in plan_of("selector-that-takes-over").out
    text = plan_of("selector-that-does-not").out
    assert "--cascade=orphan" not in text
    assert "Downtime" in text
    assert "admission webhook ValidatingWebhookConfiguration/guard" in text


def test_notes():
    text = lintkit("plan", OLD_SHOP, NEW_SHOP).out
    assert text.startswith("## Upgrading shop from 1.4.0 to 1.5.0\n")
    assert "does not admit it: 2.0.0 would" in text
    assert "`Deployment/rel-web`: recreated" in text
    assert "selector-no-match" in text.partition("### Also look at")[2]
    assert "needs no preparation" in lintkit("plan", OLD_SHOP, OLD_SHOP).out


def test_with_no_safe_step_the_script_stops_before_it_changes_anything():
    chart("old", claim(size="2Gi"), deployment())
    chart("new", claim(size="1Gi"), deployment(app="site"), version="2.0.0")
    notes = lintkit("plan", "old", "new")
    assert (notes.status, "### No safe way through" in notes.out, "bump admits it" in notes.out) == (1, True, True)
    assert calls_of(lintkit("plan", "old", "new", "--format=sh").out) == (1, [])


def test_every_word_is_quoted_and_the_options_are_passed_on():
    name = "a'b $(touch hacked);x"
    binding = f"apiVersion: rbac.authorization.k8s.io/v1\nkind: RoleBinding\nmetadata: {{name: {json.dumps(name)}}}\n"
    chart("old one", binding + "roleRef: {kind: Role, name: a}\n")
    chart("new one", binding + "roleRef: {kind: Role, name: b}\n")
    write("my values.yaml", "a: b\n")
    options = [
        "-n",
        "shop",
        "--release-name",
        "web",
        "-f",
        "my values.yaml",
        "--set",
        "a=$(touch hacked)",
        "--no-hooks",
    ]
    _, calls = calls_of(lintkit("plan", "old one", "new one", "--format=sh", *options).out)
    assert calls[0][:4] == ["kubectl", "delete", f"rolebindings.rbac.authorization.k8s.io/{name}", "--namespace=shop"]
    expected = (
        "helm upgrade web './new one' --namespace=shop '--values=my values.yaml' '--set=a=$(touch hacked)' --no-hooks"
    )
    assert calls[1] == shlex.split(expected)
    assert not Path("hacked").exists()


def test_a_crd_is_taken_out_of_a_nested_archive():
    package(chart("part", name="part", files={"crds/widget.yaml": widget_crd()}), "new/charts")
    inner = Path("new/charts/part-1.0.0.tgz")
    chart("new", config_map())
    must("tar", "-czf", "new.tgz", "new")
    inner.unlink()
    status, _ = calls_of(lintkit("plan", chart("old", config_map()), "new.tgz", "--format=sh").out)
    assert (status, Path("input").read_text()) == (0, widget_crd())


def test_release_notes_hold_no_password():
    chart("c", "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: {{ .Values.auth }}\n")
    text = lintkit("plan", "c", "c", "--set", "auth=correct-horse").out
    assert "--set=auth=***" in text


@pytest.mark.parametrize(
    ("form", "sound", "broken"),
    [
        ("mermaid", 'n1 -->|"selects"| n0', 'n2 -.-x|"selects: BROKEN, selector-no-match"| n0'),
        ("dot", 'n1 -> n0 [label="selects"];', 'n2 -> n0 [label="selects: BROKEN, selector-no-match", color=red'),
    ],
)
def test_graph(form, sound, broken):
    write(
        "a.yaml",
        deployment(),
        service("good"),
        service(app="website"),
        config_map(json.dumps('x"]; <b>')).replace("ConfigMap", "Z"),
    )
    text = lintkit("graph", "a.yaml", "--format", form).out
    assert sound in text and broken in text
    assert 'x"]' not in text


def test_versions():
    for version, app, label in (("1.10.0", "2.1", "site"), ("1.2.0", "2.0", "web"), ("1.9.0", "2.1", "web")):
        template = deployment(app=label, image="web:{{ .Values.tag | default .Chart.AppVersion }}")
        package(chart("c", template, version=version, metadata=f"appVersion: '{app}'\n"), "archives")
    assert [line.split(maxsplit=3) for line in lintkit("versions", "archives").out.splitlines()[1:4]] == [
        ["1.2.0", "2.0", "web:2.0", "install: ok"],
        ["1.9.0", "2.1", "web:2.1", "from 1.2.0: ok"],
        ["1.10.0", "2.1", "web:2.1", "from 1.9.0: fails (immutable-field)"],
    ]
    pinned = lintkit("versions", "archives", "--set-string", "tag=2.0", "--format=json").json["charts"]
    assert [(row["images"], row["rules"]) for row in pinned[:2]] == [
        (["web:2.0"], []),
        (["web:2.0"], ["app-version-mismatch"]),
    ]
    assert "one chart" in refusal("versions", "archives", OLD_SHOP)
