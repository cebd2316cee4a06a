"""`plan`, `graph` and `versions`. The conformance suite runs plans on a real server."""

import json
import os
import re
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
    commit,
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
KUSTOMIZATION = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: NAME, namespace: flux-system}
spec:
  {interval: 1m, path: ./NAME, prune: true, targetNamespace: default, sourceRef: {kind: GitRepository, name: git}}
"""


def plan_of(name, *options):
    case = CASES[name]
    sides = cases.write_chart(case.old, Path("old")), cases.write_chart(case.new, Path("new"))
    return lintkit("plan", *sides, "--kube-version", case.kube, *options)


def calls_of(script, **variables):
    """Runs the script with programs that only note what they are asked to change."""
    for name in ("kubectl", "helm", "helmfile", "flux"):
        reads = 'case "$*" in get*) echo null; exit ;; show*|status*|*template) exit ;; *=-*) cat >> input ;; esac'
        write(f"bin/{name}", f'#!/bin/sh\n{reads}\nprintf "%s\\t" {name} "$@" >> calls; echo >> calls\n').chmod(0o755)
    write("calls", "")
    done = run("sh", "-c", script, stdin=b"\n", env={"PATH": f"{Path('bin').absolute()}:{os.defpath}", **variables})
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
    assert "**Replaced**\n\n- `Deployment/rel-web`" in text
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


def test_a_password_comes_from_the_environment():
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData:\n  a: {{ .Values.auth }}\n"
    chart("old", secret, deployment())
    chart("new", secret, deployment(app="site"))
    write(".lintkit.yaml", "version: 1\nset: ['db.password=battery staple']\n")
    given = ("plan", "old", "new", "--set", "auth=correct-horse,mode=fast")
    script = lintkit(*given, "--format=sh").out
    assert not re.search("horse|staple", script + lintkit(*given).out)
    assert calls_of(script, VALUE_AUTH="a b")[1] == []
    options = calls_of(script, VALUE_AUTH="a b", VALUE_DB_PASSWORD="$c")[1][-1][-3:]
    assert options == ["--set=db.password=$c", "--set=auth=a b", "--set=mode=fast"]


def test_one_script_serves_one_target():
    for name in ("dev", "prod"):
        write(f"{name}/web.yaml", deployment())
    commit()
    for name in ("dev", "prod"):
        write(f"{name}/web.yaml", deployment(app="site"))
    assert "cannot serve dev" in refusal("plan", "--against", "main", "--format=sh")
    _, calls = calls_of(lintkit("plan", "--against", "main", "prod", "--format=sh").out)
    assert calls[-1][-1].endswith("prod/web.yaml")


def test_a_script_takes_no_value_set_for_the_releases_own():
    chart("c", config_map(value="{{ .Values.a }}"))
    write(".lintkit.yaml", "version: 1\nvalue-sets: {dev: {set: [a=x]}, prod: {set: [a=z]}}\n")
    assert "value sets dev, prod" in refusal("plan", "c", "c", "--format=sh")


def test_every_release_is_prepared_before_the_one_merge():
    for side, app, name in (("old", "web", "data"), ("new", "site", "files")):
        write(f"{side}/a/all.yaml", deployment(app=app))
        write(f"{side}/b/all.yaml", claim().replace("name: data", f"name: {name}"))
        write(f"{side}/cluster/all.yaml", *(KUSTOMIZATION.replace("NAME", each) for each in "ab"))
    script = lintkit("plan", "old", "new", "--format=sh").out.replace("read -r _", "flux merge")
    *before, merge, resume = (call[1] for call in calls_of(script)[1])
    assert (sorted(before), merge, resume) == (["annotate", "delete", "suspend"], "merge", "resume")


def test_a_helmfile_release_is_prepared_and_synced_in_its_context():
    for side, app in (("old", "web"), ("new", "site")):
        chart(f"{side}/web", deployment(app=app))
        state = "environments: {prod: {kubeContext: eu}}\n---\nreleases: [{name: web, namespace: shop, chart: ./web}]\n"
        write(f"{side}/helmfile.yaml", state)
    delete, sync = calls_of(lintkit("plan", "old", "new", "--format=sh").out)[1]
    assert (delete[1], delete[-1]) == ("delete", "--context=eu")
    assert sync[1:] == ["--file=new/helmfile.yaml", "--environment=prod", "--selector=name=web,namespace=shop", "sync"]


def test_the_configs_levels_and_ignores_hold():
    chart("old", deployment(), service())
    chart("new", deployment(), service(app="site"), config_map("No_Name"))
    config = "version: 1\nignore: [{rule: invalid-name, reason: Known.}]\n"
    write(".lintkit.yaml", config)
    assert lintkit("plan", "old", "new").status == 0
    write(".lintkit.yaml", config + "rules: {selector-no-match: error}\n")
    assert lintkit("plan", "old", "new").status == 1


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
