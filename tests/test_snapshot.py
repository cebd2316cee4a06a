"""`lintkit snapshot`, with a mock for kubectl. The conformance suite runs it against a real server."""

import base64
import json
import os
from pathlib import Path

import pytest

from conformance import cases, linting
from lintkit.cluster import snapshot
from lintkit.kube import apis
from lintkit.snapshot.redaction import Redaction
from tests.clusters import live, mock_kubectl, namespace, record
from tests.repositories import helm_release
from tests.support import ROOT, chart, config_map, deployment, lintkit, refusal, report, run, widget, widget_crd, write

TAKE = ("snapshot", "--context=prod", "--namespace=web", "--output=cluster.json")
JUDGE = ("--cluster=cluster.json", "--namespace=web")
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n"
FLUX_CRD = widget_crd().replace("example.test", "helm.toolkit.fluxcd.io").replace("Widget", "HelmRelease")


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def job(value, argument="--quiet"):
    container = f"{{name: main, image: tool, args: [{argument}], env: [{{name: URL, value: {value}}}]}}"
    pod = f"{{restartPolicy: Never, containers: [{container}]}}"
    return f"apiVersion: batch/v1\nkind: Job\nmetadata: {{name: seed}}\nspec: {{template: {{spec: {pod}}}}}\n"


def take(*objects, options=(), **rights):
    done = lintkit(*TAKE, *options, env=mock_kubectl(namespace("web"), *objects, **rights))
    assert done.status == 0, done.err
    return done.err, Path("cluster.json").read_text()


def with_secrets_everywhere():
    applied = {"kubectl.kubernetes.io/last-applied-configuration": '{"spec":"Canary-applied"}'}
    return [
        live(f"{SECRET}data: {{password: {encoded('Canary-live')}}}\n", "web", annotations=applied),
        live(config_map("copy", "db://app:Canary-live@db"), "web"),
        live(config_map("flux-values", "password%3DCanary-elsewhere").replace("mode", "name"), "web"),
        live(job("Canary-env", "--token=Canary-args"), "web", annotations={"note": "Canary-annotation"}),
        live(widget_crd("{type: string}"), None),
        live(widget("https://user:Canary-url@git.example.test"), "web"),
        live(FLUX_CRD, None),
        live(helm_release("blog", "values: {name: Canary-flux, pin: 7654321}"), "web", annotations=applied),
        live("apiVersion: auth.example.test/v1\nkind: Token\nmetadata: {name: Canary-token}\n", "web"),
        record(
            f"{SECRET}stringData: {{key: Canary-manifest}}\n",
            config_map("rendered", "Canary-rendered"),
            where="web",
            config={"mode": "Canary-values"},
            hooks=[{"manifest": "Canary-hook"}],
            info={"status": "deployed", "notes": "Canary-notes"},
        ),
    ]


def test_it_holds_no_secret_and_only_reads():
    said, text = take(*with_secrets_everywhere())
    assert [word for word in ("Canary", "7654321", encoded("Canary"), encoded("H4sI")[:5]) if word in text] == []
    assert '"password"' in text
    assert "1 Helm release" in said
    assert Path("cluster.json").stat().st_mode & 0o077 == 0
    calls = [json.loads(line) for line in Path("../bin/kubectl.log").read_text().splitlines()]
    assert {call[1] for call in calls} == {"version", "api-versions", "api-resources", "get"}
    assert all("--namespace=web" in call for call in calls if "secrets" in "".join(call))


def test_with_values_it_holds_those_and_still_no_secret():
    _, text = take(*with_secrets_everywhere(), options=["--with-values"])
    assert ("Canary-values" in text, "Canary-flux" in text) == (True, True)
    assert [word for word in ("live", "manifest", "hook", "notes") if f"Canary-{word}" in text] == []


def sealed(value):
    return f"{config_map(value=value)}immutable: true\nbinaryData: {{key: {encoded('binary')}}}\n"


@pytest.mark.parametrize("make", [job, sealed])
def test_a_fingerprint_tells_a_changed_text_from_the_same(make):
    take(live(make("first"), "web", "rel"), record(make("first"), where="web"))
    assert report("diff", chart("same", make("first")), *JUDGE).found == []
    changed = report("diff", chart("other", make("second")), *JUDGE)
    assert changed.found == [("error", "immutable-field")]
    assert 'was "redacted", and becomes "second"' in changed.findings[0]["message"]


@pytest.mark.parametrize(("value", "found"), [("edited", []), ("other", [("error", "field-conflict")])])
def test_a_fingerprint_decides_a_conflict(value, found):
    take(live(config_map(value="edited"), "web", managers={"kubectl-edit": {"f:data": {"f:mode": {}}}}))
    write("app.yaml", config_map(value=value))
    assert report("check", "app.yaml", *JUDGE, "--server-side").found == found


@pytest.mark.parametrize(
    ("rule", "is_kept", "accepted", "refused"),
    [("self == oldSelf", False, "Canary", "Other"), ("self.startsWith(oldSelf)", True, "Canary-more", "Other")],
)
def test_a_rule_of_a_crd_still_meets_the_stored_value(rule, is_kept, accepted, refused):
    size = f"{{type: string, maxLength: 12, x-kubernetes-validations: [{{rule: '{rule}'}}]}}"
    _, text = take(live(widget_crd(size), None), live(widget("Canary"), "web"))
    assert ("Canary" in text) == is_kept
    for value, status in ((accepted, 0), (refused, 1)):
        write("app.yaml", widget(value))
        assert lintkit("check", "app.yaml", *JUDGE).status == status


def test_a_field_that_a_controller_has_set_is_not_refused_for_its_fingerprint():
    take(live(widget_crd("{type: string, pattern: '^https:'}"), None), live(widget("https://example.test"), "web"))
    write("app.yaml", widget().replace("size: 1", "  labels: {tier: front}"))
    assert report("check", "app.yaml", *JUDGE, "--kube-version=1.27").found == []


def test_the_params_of_an_admission_policy_are_kept():
    head = "apiVersion: admissionregistration.k8s.io/v1\nmetadata: {name: modes}\nkind: ValidatingAdmissionPolicy"
    policy = f"{head}\nspec: {{paramKind: {{apiVersion: v1, kind: ConfigMap}}}}"
    binding = f"{head}Binding\nspec: {{policyName: modes, paramRef: {{name: limits}}}}"
    maps = [live(config_map(name, f"Canary-{name}"), "web") for name in ("limits", "other")]
    _, text = take(live(policy, None), live(binding, None), *maps)
    assert ("Canary-limits" in text, "Canary-other" in text) == (True, False)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["snapshot", "--context=prod", "-n", "shop"], "snapshot --namespace=shop --context=prod"),
        (["snapshot", "--kube-context=prod", "-A"], "snapshot --context=prod -A"),
        (["explore", "web", "-n", "shop"], "explore --namespace=shop web"),
    ],
)
def test_the_helm_plugin_hands_on_what_helm_keeps_for_itself(arguments, expected):
    """The plugin installs a lintkit that only prints its arguments."""
    plugin = Path("plugins/lintkit")
    for name in ("plugin.yaml", "scripts/helm-plugin", "pyproject.toml"):
        write(plugin / name, (ROOT / name).read_text()).chmod(0o755)
    for name in ("lintkit/a", "rules/a"):
        write(plugin / name, "")
    for name in ("bin/python3", "cache/lintkit/bin/pip", "cache/lintkit/bin/lintkit"):
        write(name, '#!/bin/sh\necho "$@"\n').chmod(0o755)
    env = {"HELM_PLUGINS": f"{Path.cwd()}/plugins", "HELM_CACHE_HOME": f"{Path.cwd()}/cache"}
    env["PATH"] = f"{Path.cwd()}/bin{os.pathsep}{os.environ['PATH']}"
    assert run("helm", "lintkit", *arguments, env=env).out.splitlines()[-1] == expected


def test_what_was_not_listed_is_not_taken_to_be_absent():
    write("app.yaml", config_map().replace("settings", "settings\n  namespace: other"), widget())
    take()
    assert {rule for level, rule in report("check", "app.yaml", *JUDGE).found if level == "error"} == {
        "kind-not-served",
        "namespace-missing",
    }
    said, _ = take(forbidden=["namespaces"], broken=["configmaps"])
    assert "(forbidden), so never taken to be absent: Namespace" in said
    assert "(the server failed), so never taken to be absent: ConfigMap" in said
    write("app.yaml", config_map(), config_map().replace("settings", "settings\n  namespace: other"))
    assert report("check", "app.yaml", *JUDGE).found == [("note", "not-checked")] * 2
    assert "This assumes Kubernetes 1.31.2" in lintkit("check", "app.yaml", *JUDGE).out


def test_a_kind_that_another_server_has_is_not_absent():
    take()
    write("app.yaml", "apiVersion: auth.example.test/v1\nkind: Token\nmetadata: {name: first}\n")
    assert report("check", "app.yaml", *JUDGE).found == [("note", "unknown-kind")]


def test_a_release_whose_values_are_left_out_is_not_judged_without_them():
    take(record(config_map(), where="web", config={"mode": "safe"}))
    chart("new", config_map(value="{{ required `mode` .Values.mode }}"))
    done = report("diff", "new", *JUDGE)
    assert (done.found, done.json["releases"][0]["judged"]) == (
        [("warning", "not-checked"), ("warning", "render-failed")],
        False,
    )
    assert report("diff", "new", *JUDGE, "--set=mode=safe").found == []


def test_a_placeholder_neither_changes_an_immutable_secret_nor_fails_a_template():
    secret = f"{SECRET}immutable: true\ndata: {{key: {encoded('{}')}}}\n"
    take(live(secret, "web", "rel"), record(secret, where="web"))
    chart("same", secret)
    assert report("diff", "same", *JUDGE).found == [("note", "not-checked")]
    chart("other", secret.replace(encoded("{}"), encoded("[]")))
    assert ("error", "immutable-field") in report("diff", "same", "other", *JUDGE).found
    chart(
        "reads", secret, '# {{ with lookup "v1" "Secret" "web" "login" }}{{ b64dec .data.key | mustFromJson }}{{ end }}'
    )
    assert report("diff", "reads", *JUDGE).one("render-failed")["severity"] == "warning"


def guard(name):
    found = f'dig "data" "mode" "" (lookup "v1" "ConfigMap" "web" "{name}")'
    return f'{{{{ if and .Release.IsUpgrade (ne ({found}) "fast") }}}}{{{{ fail "the mode differs" }}}}{{{{ end }}}}\n'


def test_a_guard_does_not_fail_over_a_fingerprint():
    take(live(config_map(value="fast"), "web", "rel"), live(config_map("site", "fast"), "web"), record(where="web"))
    assert report("diff", chart("own", guard("settings") + config_map(value="fast")), *JUDGE).found == []
    others = report("diff", chart("other", guard("site") + config_map(value="fast")), *JUDGE)
    assert others.one("render-failed")["severity"] == "warning"


def test_a_failure_leaves_the_last_snapshot():
    _, text = take()
    assert "does not exist" in refusal(*TAKE, "--context=test", env=mock_kubectl())
    assert Path("cluster.json").read_text() == text


def test_it_overwrites_no_input():
    write("values.yaml", "mode: fast\n")
    assert "would overwrite" in refusal(*TAKE, "--output=values.yaml", env=mock_kubectl())


@pytest.mark.parametrize("options", [["-n", "web"], ["--context=prod"], ["--context=prod", "-n", "web,shop"]])
def test_it_asks_no_cluster_that_was_not_named_in_full(options):
    assert lintkit("snapshot", *options, env=mock_kubectl()).status == 2
    assert not Path("../bin/kubectl.log").exists()


def test_a_cut_or_newer_snapshot_is_refused():
    _, text = take()
    write("app.yaml", config_map())
    write("cluster.json", text[: text.rindex("\n]")])
    assert "cut off" in refusal("check", "app.yaml", *JUDGE)
    write("cluster.json", text.replace('"lintkitSnapshot": 1', '"lintkitSnapshot": 2'))
    assert "version 1" in refusal("check", "app.yaml", *JUDGE)


def test_a_stored_snapshot_of_version_1_still_opens():
    stored = ROOT / "testdata" / "stored" / "snapshot-1.json"
    done = report("diff", chart("web", deployment(app="site")), f"--cluster={stored}", "--namespace=web")
    assert done.found == [("error", "immutable-field")]
    assert done.json["assumed"]["kube_versions"] == ["1.31.2"]


def as_live(case):
    """What a fixture's cluster holds, or else its old side as kubectl would have left it."""
    if case.cluster:
        return snapshot.objects_in(case.cluster, "cluster")
    objects = snapshot.objects_in(case.old[cases.TEMPLATE], "old")
    for each in objects:
        copy = json.dumps(each.body)
        each.body["metadata"]["annotations"] = {
            **each.annotations,
            "kubectl.kubernetes.io/last-applied-configuration": copy,
        }
        if apis.is_namespaced(each.group, each.kind) is not False:
            each.body["metadata"].setdefault("namespace", "default")
    return objects


def can_be_live(case):
    sides = [side.get(cases.TEMPLATE, "{{") for side in (case.new, case.old) if side]
    is_plain = not any(word in text for text in sides for word in ("{{", "kind: Secret", "generateName"))
    return is_plain and (case.old or case.cluster) and "lintkitSnapshot" not in (case.cluster or "")


@pytest.mark.parametrize("case", list(filter(can_be_live, cases.fixtures())), ids=lambda case: case.id)
def test_what_a_snapshot_leaves_out_changes_no_verdict(case):
    objects = as_live(case)
    redaction = Redaction(objects, int(case.kube.split(".")[1]), with_values=False)
    verdicts = []
    for held in (objects, map(redaction.of_object, objects)):
        listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": [each.body for each in held]})
        found = linting.findings(case._replace(old=None, cluster=listed), case.clients[0], render=False)
        verdicts.append([(finding.severity, finding.rule, finding.field) for finding in found])
    assert verdicts[0] == verdicts[1]
