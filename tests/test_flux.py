"""Repositories that Flux deploys."""

import re
import shutil
import textwrap
from pathlib import Path

import pytest

from tests.repositories import GIT_REPOSITORY, REPOSITORY, flux_cluster, flux_kustomization, helm_release
from tests.support import (
    against,
    chart,
    claim,
    commit,
    config_map,
    deployment,
    lintkit,
    must,
    report,
    service,
    widget,
    widget_crd,
    write,
)

CHANGED = [("error", "immutable-field")]
NO_PORT = "{patch: '- {op: replace, path: /spec/ports/0/port, value: 0}', target: {kind: Service}}"
WEB = deployment("{{ .Release.Name }}", app="{{ .Values.app | default `web` }}")
JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: "web:1"}]}}}
"""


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


def test_a_chart_that_is_not_downloaded_is_one_gap_and_the_rest_is_judged():
    source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\nmetadata: {name: charts, namespace: web}\n"
    remote = helm_release("remote").replace("./charts/web", "web\n      version: 1.0.0")
    remote = remote.replace("GitRepository, name: flux-system, namespace: flux-system", "HelmRepository, name: charts")
    chart("charts/web", service(port=0), name="web")
    flux_cluster(source + "spec: {url: 'https://charts.example.test'}\n", remote, helm_release("web"))
    done = check()
    assert done.found == [("error", "invalid-port"), ("warning", "not-checked")]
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


def rendered(release):
    commit()
    return lintkit("render", ".", f"--release={release}").out


def holder(kind, name, data, namespace="web", metadata=""):
    field = "stringData" if kind == "Secret" else "data"
    return (
        f"apiVersion: v1\nkind: {kind}\nmetadata: {{name: {name}, namespace: {namespace}{metadata}}}\n{field}: {data}\n"
    )


def test_a_changed_release_name_uninstalls():
    chart("charts/web", claim(), name="web")
    flux_cluster(helm_release("web"))
    commit()
    flux_cluster(helm_release("web", "releaseName: site"))
    assert alarms(against()) == [("warning", "data-loss")]


def test_the_order_of_values():
    chart("charts/web", config_map(value="'{{ .Values.a }} {{ .Values.b }} {{ .Values.c }} {{ .Values.d.e }}'"))
    first = holder("ConfigMap", "first", "{values.yaml: '{a: first, b: first, c: first}', one: path}")
    second = holder("ConfigMap", "second", "{values.yaml: '{b: second, c: second}'}")
    entries = "{kind: ConfigMap, name: first}, {kind: ConfigMap, name: second}"
    entries += ", {kind: ConfigMap, name: first, valuesKey: one, targetPath: d.e}"
    flux_cluster(first, second, helm_release("web", f"valuesFrom: [{entries}]", "values: {c: own, d: {e: own}}"))
    assert "mode: first second own path" in rendered("web/web")


@pytest.mark.parametrize(("field", "image"), [("newName: site", "site:2"), ("newTag: '3'", "shop:3")])
def test_an_image_is_merged_with_the_kustomizations_own(field, image):
    write("apps/all.yaml", deployment())
    write("apps/kustomization.yaml", "resources: [all.yaml]\nimages: [{name: web, newName: shop, newTag: 2}]\n")
    flux_cluster(flux_kustomization("apps", f"images: [{{name: web, {field}}}]"))
    assert f"image: {image}" in rendered("apps")


@pytest.mark.parametrize(
    ("more", "found"), [("", [("warning", "immutable-field")]), (", serverSideApply: enabled", [])]
)
def test_a_forced_upgrade_replaces_only_what_is_not_applied_on_the_server(more, found):
    chart("charts/web", JOB, WEB, name="web")
    flux_cluster(helm_release("web"))
    commit()
    flux_cluster(helm_release("web", f"upgrade: {{force: true{more}}}"))
    assert alarms(against()) == found


def test_an_ignored_field_keeps_its_value_unless_it_is_immutable():
    write("apps/all.yaml", deployment(), deployment("site"))
    flux_cluster(flux_kustomization("apps", "ignore: [{paths: [/spec], target: {name: 'w.*|site'}}]"))
    commit()
    write("apps/all.yaml", deployment(image="web:2"), deployment("site", app="other"))
    done = against()
    assert done.one("immutable-field")["object"]["name"] == "site"
    assert "web:2" not in str(done.json["changes"])


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ("'POOL=tank; echo ${POOL}'", [("warning", "render-failed")]),
        ('"for POOL in a b; do\\n  echo ${POOL}\\ndone"', [("warning", "render-failed")]),
        ('"set -e\\nPOOL=tank\\necho ${POOL}"', [("warning", "render-failed")]),
        ("'POOL=tank; echo $${POOL} $POOL'", []),
        ("'export POOL=${POOL}'", []),
    ],
)
def test_a_scripts_own_variable_is_not_in_the_secret(script, found):
    write("apps/all.yaml", config_map(value=script))
    flux_cluster(flux_kustomization("apps", "postBuild: {substituteFrom: [{kind: Secret, name: outside}]}"))
    assert alarms(check()) == found


@pytest.mark.parametrize(("name", "is_said"), [("${APP}", True), ("settings", False)])
def test_a_missing_variable_is_named_if_it_hides_an_object(name, is_said):
    write("apps/all.yaml", config_map(name, "${APP}"))
    flux_cluster(flux_kustomization("apps", "postBuild: {substituteFrom: [{kind: ConfigMap, name: outside}]}"))
    assert [(f["severity"], "APP: VALUE" in f["help"]) for f in check().findings] == [("note", True)] * is_said


def test_the_lines_that_give_a_missing_variable():
    write("apps/child.yaml", flux_kustomization("child", path="envs/${STAGE}", namespace="web"))
    write("envs/live/all.yaml", service(port=0))
    outside = "postBuild: {substituteFrom: [{kind: ConfigMap, name: outside}]}"
    flux_cluster(flux_kustomization("apps", outside, namespace=None))
    (help,) = (finding["help"] for finding in check().findings if finding["severity"] == "warning")
    write(".lintkit.yaml", textwrap.dedent(help.partition("\n")[2]).replace("VALUE", "live"))
    assert alarms(check()) == [("error", "invalid-port")]


@pytest.mark.parametrize(
    ("made", "says"),
    [
        ("configMapGenerator: [{name: values, namespace: web, literals: [values.yaml=]}]", "hash"),
        ("resources: [release.yaml, elsewhere.yaml]", "only in the namespace default"),
        ("resources: [release.yaml, reflected.yaml]", None),
    ],
)
def test_values_that_are_made_under_another_address(made, says):
    chart("charts/web", WEB, name="web")
    write("apps/release.yaml", helm_release("web", "valuesFrom: [{kind: ConfigMap, name: values}]"))
    write("apps/elsewhere.yaml", holder("ConfigMap", "values", "{values.yaml: ''}", "default"))
    mark = ", annotations: {reflector.v1.k8s.emberstack.com/reflection-allowed: 'true'}"
    write("apps/reflected.yaml", holder("ConfigMap", "values", "{values.yaml: ''}", "default", mark))
    write("apps/kustomization.yaml", made if "resources" in made else f"resources: [release.yaml]\n{made}\n")
    flux_cluster(flux_kustomization("apps", namespace=None))
    messages = [finding["message"] for finding in check().findings if finding["rule"] == "dangling-reference"]
    assert [says in message for message in messages] == ([True] if says else [])


@pytest.mark.parametrize(
    ("beside", "named", "is_reported"),
    [
        (config_map(), "name: wbe, namespace: web", True),
        (config_map(), "name: web, namespace: other", True),
        (config_map(), "name: coredns, namespace: kube-system", False),
        (widget(), "name: made-by-an-operator, namespace: web", False),
    ],
)
def test_a_health_check_that_names_another_deployment(beside, named, is_reported):
    write("apps/all.yaml", deployment(), beside)
    flux_cluster(flux_kustomization("apps", f"healthChecks: [{{apiVersion: apps/v1, kind: Deployment, {named}}}]"))
    assert alarms(check()) == [("warning", "dangling-reference")] * is_reported


@pytest.mark.parametrize(("ignore", "found"), [("", [("error", "render-failed")]), (", ignore: '*.md'", [])])
def test_a_picture_is_left_out_of_the_artifact_by_default(ignore, found):
    write("apps/logo.png", "picture")
    write("apps/kustomization.yaml", "configMapGenerator: [{name: logo, files: [logo.png]}]\n")
    flux_cluster(flux_kustomization("apps"))
    sync = Path("clusters/prod/flux-system/gotk-sync.yaml")
    sync.write_text(sync.read_text().replace("ref: {branch: main}", f"ref: {{branch: main}}{ignore}"))
    assert check().found == found


def test_a_new_ignore_pattern_prunes_what_it_hides():
    write("apps/claim.yaml", claim())
    write("apps/web.yaml", deployment())
    flux_cluster(flux_kustomization("apps"))
    commit()
    write(".sourceignore", "claim.*\n")
    must("git", "add", ".")
    assert ("warning", "data-loss") in against().found


def test_a_path_stops_at_the_root_of_the_artifact():
    write("apps/all.yaml", service(port=0))
    flux_cluster(flux_kustomization("apps", path="../apps"))
    assert check().found == [("error", "invalid-port")]


def test_flux_inflates_no_chart():
    chart("apps/charts/web", config_map(), name="web")
    write("apps/kustomization.yaml", "helmCharts: [{name: web}]\n")
    flux_cluster(flux_kustomization("apps"))
    assert "HelmRelease" in check().one("render-failed")["help"]


OPERATOR = "apiVersion: fluxcd.controlplane.io/v1\nkind: %s\nmetadata: {name: %s, namespace: flux-system}\nspec:\n"


@pytest.mark.parametrize(
    ("sync", "folder"),
    [
        ("{kind: GitRepository, url: 'https://git.example.test/a', ref: refs/heads/main, path: clusters/prod}", "."),
        ("{kind: OCIRepository, url: 'oci://example.test/a', ref: latest, path: clusters/prod}", "kubernetes"),
    ],
)
def test_a_flux_instance_is_a_root(sync, folder):
    patch = (
        "{target: {kind: Kustomization}, patch: '- {op: add, path: /spec/postBuild, value: {substitute: {A: apps}}}'}"
    )
    instance = OPERATOR % ("FluxInstance", "flux") + f"  sync: {sync}\n  kustomize: {{patches: [{patch}]}}\n"
    apps = flux_kustomization("apps", path="${A}").replace("GitRepository", sync.split()[1].rstrip(","))
    write(f"{folder}/clusters/prod/flux-system/instance.yaml", instance)
    write(f"{folder}/clusters/prod/apps.yaml", apps)
    write(f"{folder}/apps/all.yaml", deployment())
    commit()
    write(f"{folder}/apps/all.yaml", deployment(app="site"))
    done = against()
    assert alarms(done) == CHANGED
    assert [release["name"] for release in done.json["releases"]] == ["Kustomization flux-system/apps"]


RESOURCE_SET = """\
  inputStrategy: {name: Permute}
  inputs: [{team: Red Team, size: 2}, {team: blue, size: 3}]
  inputsFrom: [{kind: ResourceSetInputProvider, name: the-stage}]
  resources:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: "<< inputs.set.team | slugify >>-<< inputs.the_stage.name >>", namespace: web}
      data: {template: "{{ .kept }}", size: "<< inputs.set.size | quote >>"}
  resourcesTemplate: |
    <<- if eq inputs.set.team "blue" >>
    apiVersion: v1
    kind: Service
    metadata: {name: blue, namespace: web}
    spec: {ports: [{port: << inputs.set.size | int >>}]}
    <<- end >>
"""


def resource_set(text=RESOURCE_SET, type="Static"):
    provider = (
        OPERATOR % ("ResourceSetInputProvider", "the-stage") + f"  type: {type}\n  defaultValues: {{name: dev}}\n"
    )
    flux_cluster(provider, OPERATOR % ("ResourceSet", "set") + text)


def test_a_resource_set_is_filled_in_for_each_input():
    resource_set()
    printed = rendered("set")
    assert sorted(re.findall(r"(?m)^  name: (.*)", printed)) == ["blue", "blue-dev", "red-team-dev"]
    assert ("{{ .kept }}" in printed, "port: 3" in printed) == (True, True)


def test_a_resource_set_whose_input_lacks_a_key():
    resource_set(RESOURCE_SET.replace(", size: 2", ""))
    assert "size" in check().one("render-failed")["message"]


def test_a_resource_set_with_inputs_from_a_service_is_not_judged():
    resource_set(type="GitHubPullRequest")
    assert "inputs come from outside" in check().one("not-checked")["message"]


def test_variables_from_a_pinned_revision_are_not_called_misplaced():
    source = GIT_REPOSITORY.replace("name: flux-system", "name: pinned").replace("branch: main", "tag: v1")
    variables = flux_kustomization("settings", namespace="flux-system")
    web = flux_kustomization("web", "postBuild: {substituteFrom: [{kind: ConfigMap, name: settings}]}")
    flux_cluster(source, *(each.replace("name: flux-system}", "name: pinned}") for each in (variables, web)))
    write("settings/settings.yaml", config_map())
    write("web/app.yaml", deployment())
    commit()
    must("git", "tag", "v1")
    must("git", "remote", "add", "origin", REPOSITORY)
    done = report("check", ".")
    assert all(release["judged"] for release in done.json["releases"])
    assert [found for found in done.found if found[1] == "dangling-reference"] == []


@pytest.mark.parametrize(("artifact", "is_judged"), [("web", True), ("other", False)])
def test_an_artifact_generator_is_found_in_a_folder_that_the_root_does_not_lead_to(artifact, is_judged):
    generator = f"""\
apiVersion: source.extensions.fluxcd.io/v1beta1
kind: ArtifactGenerator
metadata: {{name: split, namespace: flux-system}}
spec:
  sources: [{{alias: repo, kind: GitRepository, name: flux-system}}]
  artifacts: [{{name: {artifact}, copy: [{{from: "@repo/web/**", to: "@artifact/web/"}}]}}]
"""
    write("generators/split.yaml", generator)
    source = "{kind: GitRepository, name: flux-system}", "{kind: ExternalArtifact, name: web}"
    write("clusters/prod/web.yaml", flux_kustomization("web").replace(*source))
    write("web/all.yaml", config_map())
    commit()
    (release,) = (each for each in report("check", ".").json["releases"] if "flux-system/web" in each["name"])
    assert release["judged"] == is_judged
    assert "neither" not in release.get("reason", "")


def test_a_kustomization_that_a_large_cluster_has_switched_off_fails_nothing():
    names = [f"app-{number}" for number in range(10)]
    write("start/kustomization.yaml", f"resources: {[f'../apps/on/{name}/ks.yaml' for name in names]}\n")
    for folder, name in [*(("on", name) for name in names), ("off", "old")]:
        needs = ["dependsOn: [{name: app-0}]"] if folder == "off" else []
        write(f"apps/{folder}/{name}/ks.yaml", flux_kustomization(name, *needs, path=f"apps/{folder}/{name}/app"))
        write(f"apps/{folder}/{name}/app/all.yaml", config_map(name, value=7 if folder == "off" else "fast"))
    commit()
    assert report("check", ".").found == [("note", "not-checked")]
    assert ("error", "wrong-type") in report("check", "apps/off/old/app").found
