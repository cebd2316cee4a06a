"""Admission and house rules. The conformance suite holds the cases in testdata/admission to a real server."""

import json
import shutil

import pytest

import lintkit as api
from conformance import admission_cases, linting
from conformance.admission_cases import as_text, namespace
from conformance.admission_server import constraints, policy
from tests.repositories import flux_cluster, flux_kustomization
from tests.support import ROOT, chart, commit, config_map, deployment, lintkit, refusal, report, run, service, write

EXAMPLES = ROOT / "examples" / "policies"
TEAM_LABEL = (EXAMPLES / "team-label.yaml").read_text()
BASELINE = as_text([namespace("shop", {"pod-security.kubernetes.io/enforce": "baseline"})]) + "\n"


def rule(expression, resource="configmaps", group="", binding=None, message=None, **spec):
    validation = {"expression": expression} | ({"messageExpression": message} if message else {})
    spec = {"matchConstraints": constraints(group, resource), "validations": [validation], **spec}
    return as_text(policy("rule", spec, binding)) + "\n"


def judged(rules, *sent, **options):
    given = api.Options(policies=[write("rules.yaml", rules)], **options)
    return api.check([write("app.yaml", *sent)], given).findings


def gist(findings):
    return sorted((finding.severity, finding.rule) for finding in findings)


def in_shop(text):
    return text.replace("metadata:\n", "metadata:\n  namespace: shop\n", 1)


def on_host(text):
    return text.replace("      containers:", "      hostPID: true\n      containers:")


@pytest.mark.parametrize(
    ("case", "client"),
    [pytest.param(c, client, id=f"{c.id}-{client}") for c in admission_cases.releases() for client in c.clients],
)
def test_release(case, client):
    found = linting.findings(admission_cases.with_snapshot(case), client, render=False)
    assert bool(linting.errors(found)) == case.rejected
    assert list(linting.surprises(case, found)) == []


@pytest.mark.parametrize("batch", admission_cases.expressions(), ids=["run", "compiled"])
def test_expressions(batch):
    verdicts = zip(batch.trials, admission_cases.findings(batch), strict=True)
    found = {
        trial.label: {f.severity for f in findings if f.rule.startswith(("policy", "invalid"))}
        for trial, findings in verdicts
    }
    assert found == {trial.label: {"error"} if trial.is_refused else set() for trial in batch.trials}


def test_a_finding_has_the_policy_its_message_and_the_templates_line():
    template = deployment().replace("metadata:\n", "metadata:\n  labels: {team: shop}\n", 1)
    chart("shop", "# {{ .Release.Name }}\n" + template.replace("spec:\n", "spec:\n  replicas: {{ add 10 1 }}\n", 1))
    done = report("check", "shop", "--policies", EXAMPLES)
    replicas, limits = done.one("policy-violated"), done.one("pods-refused")
    assert (replicas["severity"], replicas["policy"], replicas["line"]) == ("warning", "max-replicas", 8)
    assert replicas["file"] == "shop/templates/all.yaml"
    assert replicas["message"].endswith("Run at most 10 replicas.")
    assert (limits["policy"], limits["field"]) == ("memory-limits", "spec.template.spec.containers[0].resources.limits")


def test_the_config_names_policies_and_ignores_one_of_them():
    shutil.copytree(EXAMPLES, "rules")
    write("app/all.yaml", deployment().replace("spec:\n", "spec:\n  replicas: 11\n", 1), in_shop(config_map()))
    write(".lintkit.yaml", "version: 1\npolicies: [rules]\nignore:\n  - {policy: team-*, reason: We have one team.}\n")
    assert sorted(finding["policy"] for finding in report("check", "app").findings) == ["max-replicas", "memory-limits"]


def test_a_baseline_accepts_one_policy_and_not_the_next_on_the_same_field():
    write("app.yaml", config_map())
    write("rules/a.yaml", rule("object.data.mode == 'safe'"))
    lintkit("check", "app.yaml", "--policies", "rules", "--write-baseline", "baseline.json")
    write("rules/b.yaml", rule("object.data.mode == 'safe'").replace('"rule"', '"another"'))
    done = report("check", "app.yaml", "--policies", "rules", "--baseline", "baseline.json")
    assert [finding["policy"] for finding in done.findings] == ["another"]


@pytest.mark.parametrize(
    "text", ["", config_map(), "apiVersion: kyverno.io/v1\nkind: ClusterPolicy\nmetadata: {name: a}\n"]
)
def test_a_path_without_a_policy_is_refused(text):
    write("app.yaml", config_map())
    said = refusal(
        "check", "app.yaml", "--policies", EXAMPLES / "team-label.yaml", "--policies", write("x/a.yaml", text).parent
    )
    assert "no ValidatingAdmissionPolicy in x" in said


@pytest.mark.parametrize(
    ("rules", "expected", "words"),
    [
        (TEAM_LABEL.partition("---")[0], ("warning", "policy-not-applied"), "has no binding"),
        (rule("true") + "---\n" + TEAM_LABEL.partition("---")[2], ("warning", "policy-not-applied"), "is not there"),
        (rule("false", "deployments"), ("warning", "policy-not-applied"), "its apiGroups do not have"),
        (rule("false", "ConfigMap"), ("warning", "policy-not-applied"), "matches nothing"),
        (
            rule("true") + "---\napiVersion: kyverno.io/v1\nkind: Policy\nmetadata: {name: a}\n",
            ("warning", "policy-not-applied"),
            "does not run",
        ),
        (rule("objekt.kind == 'a'"), ("error", "policy-invalid"), "did you mean object"),
        (rule("object.kind =="), ("error", "invalid-value"), "no valid CEL"),
        (rule("true", failurPolicy="Fail"), ("error", "unknown-field"), "failurPolicy"),
    ],
)
def test_a_house_rule_that_cannot_work_is_a_finding(rules, expected, words):
    (finding,) = judged(rules, config_map())
    assert (finding.severity, finding.rule, finding.file) == (*expected, "rules.yaml")
    assert words in finding.message


def test_a_broken_house_rule_inside_the_input_is_one_finding():
    write("rules/a.yaml", rule("objekt.kind == 'a'"))
    assert gist(api.check(["."], api.Options(policies=["rules"])).findings) == [("error", "policy-invalid")]


def test_an_expression_that_cannot_be_finished_is_named_once():
    loops = "object.kind.split('').all(a, " * 5 + "true" + ")" * 5
    (finding,) = judged(rule(loops), config_map("a"), config_map("b"))
    assert (finding.severity, finding.rule) == ("warning", "policy-not-applied")
    assert finding.notes == ("the same holds for 1 more object",)


def test_house_rules_hold_for_a_cluster_that_is_too_old_to_run_them():
    assert gist(judged(TEAM_LABEL, deployment(), kube_version="1.24")) == [("error", "policy-violated")]


def test_a_house_rule_takes_the_place_of_the_clusters_own():
    held = write("cluster.yaml", BASELINE, rule("false"))
    assert judged(rule("true"), config_map(), cluster=held) == []


def selecting(selector):
    return rule("false", binding={"matchResources": {"namespaceSelector": {"matchLabels": selector}}})


WEBHOOK = {
    "apiVersion": "admissionregistration.k8s.io/v1",
    "kind": "MutatingWebhookConfiguration",
    "metadata": {"name": "defaults"},
    "webhooks": [{"name": "defaults.example.test", "rules": constraints("", "configmaps")["resourceRules"]}],
}
WIDGET = "apiVersion: example.test/v1\nkind: Widget\nmetadata: {name: first}\nspec: {size: 1}\n"
NODE_PORT = "apiVersion: v1\nkind: Service\nmetadata: {name: mail}\nspec: {type: NodePort, ports: [{port: 25}]}\n"


@pytest.mark.parametrize(
    ("rules", "sent", "severity"),
    [
        (selecting({"stage": "live"}), config_map(), "warning"),
        (selecting({"stage": "live"}) + "---\n" + BASELINE, in_shop(config_map()), None),
        (selecting({"kubernetes.io/metadata.name": "shop"}), in_shop(config_map()), "error"),
        (selecting({"kubernetes.io/metadata.name": "shop", "stage": "live"}), config_map(), None),
        (rule("'team' in namespaceObject.metadata.labels"), config_map(), "warning"),
        (rule("request.userInfo.username == 'deployer'"), config_map(), "warning"),
        (rule("authorizer.requestResource.check('approve').allowed()"), config_map(), "warning"),
        (rule("object.spec.ports[0].nodePort < 31000", "services"), NODE_PORT, "warning"),
        (rule("has(object.spec.colour)", "widgets", "example.test"), WIDGET, "warning"),
        (rule("object.spec.size > 1", "widgets", "example.test"), WIDGET, "error"),
    ],
)
def test_what_depends_on_something_unseen_is_no_error(rules, sent, severity):
    found = [finding.severity for finding in judged(rules, sent) if finding.policy]
    assert found == ([severity] if severity else [])


def test_a_mutating_webhook_may_mend_the_object():
    (finding,) = judged(rule("false"), config_map(), cluster=write("cluster.yaml", as_text([WEBHOOK])))
    assert (finding.severity, "defaults.example.test" in finding.notes[0]) == ("warning", True)


POD = """\
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  hostIPC: true
  initContainers: [{name: first, image: "web:latest"}]
  containers:
    - {name: main, image: "web:1", env: [{name: A, value: a}]}
    - {name: helper, image: "web:1", env: [{name: B, value: b}, {name: DEBUG, value: "1"}]}
"""


@pytest.mark.parametrize(
    ("expression", "field"),
    [
        (
            "(object.spec.containers + object.spec.initContainers).all(c, c.image != 'web:latest')",
            "spec.initContainers[0].image",
        ),
        ("object.spec.containers.all(c, c.env.all(e, e.name != 'DEBUG'))", "spec.containers[1].env[1].name"),
        ("!has(object.spec.hostPID) && !has(object.spec.hostIPC)", "spec.hostIPC"),
        ("has(object.spec.hostIPC) && has(object.spec.hostname)", "spec.hostname"),
        ("object.spec.containers.exists(c, c.name == 'proxy')", "spec.containers"),
        ("object.metadata.namespace != 'default'", "metadata.namespace"),
    ],
)
def test_a_finding_lands_on_the_field_that_decides(expression, field):
    assert [finding.field for finding in judged(rule(expression, "pods"), POD)] == [field]


@pytest.mark.parametrize(
    "rules",
    [rule("false", "secrets", message="'It is ' + object.data.pin"), rule("int(object.data.pin) > 0", "secrets")],
)
def test_a_policy_cannot_quote_a_secret(rules):
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: door}\nstringData: {pin: zq7}\n"
    (finding,) = judged(rules, secret)
    assert "enE3" not in finding.message


def test_a_quota_in_the_input_is_counted_from_what_is_in_sight():
    quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: budget}\nspec: {hard: {pods: 2, services: 1}}\n"
    old = write("old.yaml", quota, deployment("a", "a"), deployment("b", "b"), service("a", "a"))
    new = write("new.yaml", old.read_text(), deployment("c", "c"), service("b", "b"))
    found = api.diff(old, new).findings
    assert sorted((f.severity, f.rule, f.object.name) for f in found) == [
        ("warning", "pods-refused", "c"),
        ("warning", "quota-exceeded", "b"),
    ]


def test_an_upgrade_is_blamed_only_for_refusals_that_it_brings():
    workload = on_host(in_shop(deployment()))
    lax, strict = (
        write("lax.yaml", BASELINE.replace("baseline", "privileged"), workload),
        write("strict.yaml", BASELINE, workload),
    )
    assert gist(api.diff(lax, strict).findings) == [("warning", "pods-refused")]
    assert gist(api.diff(strict, strict).findings) == [("note", "pods-refused")]


def test_a_terminating_namespace_takes_nothing_new():
    held = write("cluster.yaml", json.dumps(namespace("shop") | {"status": {"phase": "Terminating"}}))
    (finding,) = api.check([write("app.yaml", in_shop(config_map()))], api.Options(cluster=held)).findings
    assert (finding.severity, finding.message.endswith("is being deleted")) == ("error", True)


def test_an_unchanged_release_of_the_repository_governs_a_changed_one():
    flux_cluster(flux_kustomization("apps", namespace=""), flux_kustomization("platform", namespace=""))
    write("platform/all.yaml", BASELINE, TEAM_LABEL)
    write("apps/all.yaml", in_shop(config_map()))
    commit()
    labelled = deployment("api", "api").replace("metadata:\n", "metadata:\n  labels: {team: shop}\n", 1)
    write("apps/more.yaml", in_shop(deployment()), on_host(in_shop(labelled)))
    expected = [("error", "policy-violated"), ("warning", "pods-refused")]
    assert report("diff", "--against", "main").found == expected
    assert report("check", ".").found == expected


def test_input_with_nothing_that_could_refuse_imports_no_plugin():
    write("app.yaml", deployment(), service())
    imported = run("lintkit", "check", "app.yaml", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "lintkit.cluster.admission.request" in imported
    assert "admission.chain" not in imported
    assert "lintkit.cel" not in imported
