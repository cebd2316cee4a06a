"""What a user sees for each rule: the text report of the example on its page, held in testdata/output/RULE.txt.

`python3 scripts/dev.py test tests/test_rule_output.py --update-snapshots` writes those files anew.
"""

import shutil
from pathlib import Path

import pytest

from conformance import cases, linting, tools
from tests.repositories import application, flux_cluster, flux_kustomization
from tests.support import ROOT, chart, commit, config_map, deployment, lintkit, write

SNAPSHOTS = ROOT / "testdata" / "output"
EXAMPLES = {case.fires: case for case in cases.examples() if case.fires}


def findings(*arguments, **options):
    return lintkit(*arguments, "--quiet", **options)


def page_example(case):
    client = case.clients[0]
    sides = {"old": case.old, "new": case.new}
    paths = [cases.write_side(side, Path(name), client) for name, side in sides.items() if side is not None]
    helm = {} if client == cases.KUBECTL else {"HELM_BIN": str(tools.client(client))}
    return findings("diff" if case.old else "check", *paths, *linting.arguments(case, client, Path()), env=helm)


def chart_removed():
    chart("charts/shop", config_map(), name="shop")
    chart("charts/web", config_map(), name="web")
    commit()
    shutil.rmtree("charts/shop")
    return findings("diff", "--against", "main")


def not_checked():
    write("app/kustomization.yaml", "resources: [https://example.test/base.yaml]\n")
    return findings("check", "app")


def broken_dependency():
    flux_cluster(flux_kustomization("infrastructure"), flux_kustomization("apps", "dependsOn: [{name: infra}]"))
    write("infrastructure/all.yaml", config_map("common"))
    write("apps/all.yaml", config_map())
    commit()
    return findings("check", ".")


def shared_object():
    flux_cluster(flux_kustomization("shop"), flux_kustomization("blog"))
    write("shop/all.yaml", config_map(value="fast"))
    write("blog/all.yaml", config_map(value="safe"))
    commit()
    return findings("check", ".")


def patch_no_match():
    patch = "{target: {kind: Deployment, name: web}, patch: '- {op: add, path: /spec/replicas, value: 6}'}"
    write("prod/kustomization.yaml", f"resources: [../base]\npatches:\n  - {patch}\n")
    write("base/kustomization.yaml", "resources: [web.yaml]\n")
    write("base/web.yaml", deployment())
    commit()
    write("base/web.yaml", deployment("shop"))
    return findings("diff", "--against", "main")


def policy_not_applied():
    write("policy.yaml", (ROOT / "examples/policies/max-replicas.yaml").read_text().rpartition("---")[0])
    return findings("check", write("app.yaml", deployment()), "--policies", "policy.yaml")


def project_forbids():
    spec = "{sourceRepos: ['*'], destinations: [{server: '*', namespace: '*'}]}"
    metadata = "{name: team, namespace: argocd}"
    project = f"apiVersion: argoproj.io/v1alpha1\nkind: AppProject\nmetadata: {metadata}\nspec: {spec}\n"
    write("apps/all.yaml", project, application("shop").replace("project: default", "project: team"))
    write("shop/role.yaml", "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: reader}\n")
    commit()
    return findings("check", ".")


def sync_status():
    write("apps/all.yaml", application("shop", "syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}"))
    write(
        "shop/hook.yaml",
        config_map().replace("data:\n  mode", "  annotations: {helm.sh/hook: pre-upgrade}\ndata:\n  mode"),
    )
    commit()
    return findings("check", ".")


# The rules whose example is more than a chart.
SCENES = {
    "broken-dependency": broken_dependency,
    "chart-removed": chart_removed,
    "not-checked": not_checked,
    "patch-no-match": patch_no_match,
    "policy-not-applied": policy_not_applied,
    "project-forbids": project_forbids,
    "shared-object": shared_object,
    "sync-status": sync_status,
}


@pytest.mark.parametrize("rule", sorted(cases.levels()))
def test_what_the_user_sees(rule, request):
    printed = (SCENES[rule]() if rule in SCENES else page_example(EXAMPLES[rule])).out
    assert f"[{rule}]" in printed
    snapshot = SNAPSHOTS / f"{rule}.txt"
    if request.config.getoption("--update-snapshots"):
        write(snapshot, printed)
    assert snapshot.exists(), "Run this test with --update-snapshots, and read the file that it writes."
    assert printed == snapshot.read_text(encoding="utf-8")


def test_each_snapshot_has_a_rule():
    assert {file.stem for file in SNAPSHOTS.iterdir()} <= set(cases.levels())
