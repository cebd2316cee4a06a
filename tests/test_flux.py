"""Repositories that Flux deploys."""

import shutil
from pathlib import Path

import pytest

from tests.repositories import flux_cluster, flux_kustomization, helm_release
from tests.support import (
    chart,
    claim,
    commit,
    config_map,
    deployment,
    lintkit,
    report,
    service,
    widget,
    widget_crd,
    write,
)

CHANGED = [("error", "immutable-field")]
NO_PORT = "{patch: '- {op: replace, path: /spec/ports/0/port, value: 0}', target: {kind: Service}}"
WEB = deployment("{{ .Release.Name }}", app="{{ .Values.app | default `web` }}")


def against(*options):
    return report("diff", "--against", "main", *options)


def check():
    commit()
    return report("check", ".")


def alarms(done):
    return [found for found in done.found if found[0] != "note"]


@pytest.mark.parametrize(("size", "found"), [("1", []), ("large", [("error", "wrong-type")])])
def test_two_releases_on_one_cluster_see_each_others_objects(size, found):
    copied = '{{ (lookup "v1" "ConfigMap" "web" "settings").data.mode }}'
    chart("charts/operator", widget_crd(), config_map(value=f'"{size}"'), name="operator")
    chart("charts/web", widget(copied), name="web")
    flux_cluster(
        helm_release("web", "dependsOn: [{name: operator}]"), helm_release("operator", chart="charts/operator")
    )
    done = check()
    assert done.found == found
    assert all(release["judged"] for release in done.json["releases"])


def test_two_clusters_never_meet():
    write("operator/crd.yaml", widget_crd())
    write("apps/all.yaml", widget("large"))
    flux_cluster(flux_kustomization("operator"), name="dev")
    flux_cluster(flux_kustomization("apps"), name="prod")
    assert check().found == [("note", "unknown-kind")]


@pytest.mark.parametrize(
    ("field", "found"),
    [
        (f"patches: [{NO_PORT}]", "invalid-port"),
        ("postBuild: {substitute: {PORT: '70000'}}", "invalid-port"),
        ("dependsOn: [{name: apps}]", "broken-dependency"),
        ("dependsOn: [{name: absent}]", "broken-dependency"),
        ("dependOn: [{name: flux-system}]", "unknown-field"),
        ("dependsOn: [{name: flux-system}]", None),
    ],
)
def test_the_fields_of_a_kustomization(field, found):
    write("apps/all.yaml", deployment(), service(port="${PORT:=80}" if "PORT" in field else 80))
    flux_cluster(flux_kustomization("apps", field))
    assert [rule for _, rule in check().found] == ([found] if found else [])


def test_a_path_that_does_not_exist():
    flux_cluster(flux_kustomization("apps"))
    finding = check().one("render-failed")
    assert (finding["severity"], finding["field"]) == ("error", "spec.path")


def test_an_encrypted_secret_is_no_error():
    encrypted = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]"
    secret = (
        f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ndata:\n  key: {encrypted}\nsops:\n  mac: {encrypted}\n"
    )
    write("apps/secret.yaml", secret)
    flux_cluster(flux_kustomization("apps", "decryption: {provider: sops}"))
    assert check().found == []


@pytest.mark.parametrize(("force", "found"), [("false", CHANGED), ("true", [])])
def test_force_makes_an_object_again(force, found):
    write("apps/all.yaml", deployment())
    flux_cluster(flux_kustomization("apps", f"force: {force}"))
    commit()
    write("apps/all.yaml", deployment(app="site"))
    done = against()
    assert alarms(done) == found
    assert all("force" in finding["help"] for finding in done.findings if finding["severity"] == "error")


@pytest.mark.parametrize(("prune", "found"), [("true", [("warning", "data-loss")]), ("false", [])])
def test_a_removed_kustomization_takes_its_claim_along_if_it_prunes(prune, found):
    write("apps/all.yaml", claim())
    flux_cluster(flux_kustomization("apps", prune=prune))
    commit()
    flux_cluster()
    assert alarms(against()) == found


@pytest.mark.parametrize("change", ["removed", "renamed", "moved"])
def test_a_helm_release_is_tracked_by_its_name(change):
    chart("charts/web", claim("{{ .Release.Name }}"), name="web")
    write("apps/web.yaml", helm_release("web"))
    write("apps/other.yaml", config_map())
    flux_cluster(flux_kustomization("apps"))
    commit()
    Path("apps/web.yaml").unlink()
    if change != "removed":
        write("apps/site/release.yaml", helm_release("web" if change == "moved" else "site"))
    assert alarms(against()) == ([] if change == "moved" else [("warning", "data-loss")])


def test_values_from_a_generated_config_map():
    chart("charts/web", WEB, name="web")
    write("apps/release.yaml", helm_release("web", "valuesFrom: [{kind: ConfigMap, name: values}]"))
    write("apps/values.yaml", "app: web\n")
    generator = "configMapGenerator: [{name: values, namespace: web, files: [values.yaml]}]\n"
    options = "generatorOptions: {disableNameSuffixHash: true}\n"
    write("apps/kustomization.yaml", f"resources: [release.yaml]\n{generator}{options}")
    flux_cluster(flux_kustomization("apps"))
    commit()
    write("apps/values.yaml", "app: site\n")
    assert against().found == CHANGED


def test_a_post_renderer_has_the_last_word():
    chart("charts/web", deployment(), service(), name="web")
    flux_cluster(helm_release("web", f"postRenderers: [{{kustomize: {{patches: [{NO_PORT}]}}}}]"))
    assert check().found == [("error", "invalid-port")]


@pytest.mark.parametrize(("through_flux", "found"), [(True, "note"), (False, "error")])
def test_a_repositorys_cluster_may_have_a_feature_gate_on(through_flux, found):
    target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}"
    scaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n"
    write("apps/all.yaml", deployment(), f"{scaler}spec: {{{target}, minReplicas: 0, maxReplicas: 1}}\n")
    if through_flux:
        flux_cluster(flux_kustomization("apps"))
    assert check().found == [(found, "invalid-value")]


@pytest.mark.parametrize(("options", "found"), [([], "warning"), (["--kube-version=1.34"], "error")])
def test_a_newer_api_is_an_error_only_for_a_version_that_was_named(options, found):
    write(
        "apps/all.yaml",
        "apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingAdmissionPolicy\nmetadata: {name: a}\n",
    )
    flux_cluster(flux_kustomization("apps", namespace=None))
    commit()
    assert report("check", ".", *options).found == [(found, "unavailable-api")]


def test_a_chart_that_is_not_at_hand_is_one_gap_and_the_rest_is_judged():
    source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: charts, namespace: web}\n"
    remote = helm_release("remote").replace("./charts/web", "web\n      version: 1.0.0")
    remote = remote.replace("GitRepository, name: flux-system, namespace: flux-system", "HelmRepository, name: charts")
    chart("charts/web", service(port=0), name="web")
    flux_cluster(source + "spec: {url: 'https://charts.example.test'}\n", remote, helm_release("web"))
    done = check()
    assert done.found == [("error", "invalid-port"), ("note", "not-checked")]
    assert [r["name"] for r in done.json["releases"] if not r["judged"]] == ["HelmRelease web/remote"]


def test_the_comment_and_the_plan_name_only_what_changed():
    chart("charts/web", WEB, name="web")
    flux_cluster(helm_release("web"), helm_release("untouched", "values: {app: other}"))
    commit()
    shutil.rmtree("clusters")
    flux_cluster(helm_release("web", "values: {app: site}"), helm_release("untouched", "values: {app: other}"))
    comment = lintkit("diff", "--against", "main", "--format=markdown").out
    assert ("HelmRelease web/web" in comment, "untouched" in comment) == (True, False)
    script = lintkit("plan", "--against", "main", "--format=sh").out
    assert script.index("flux suspend") < script.index("kubectl delete") < script.index("flux resume")
