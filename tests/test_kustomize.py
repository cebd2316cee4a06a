"""Kustomizations, through the real kustomize."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from lintkit.kube import apis, schema
from lintkit.manifest import documents
from lintkit.manifest.parse import parse
from tests.repositories import flux_cluster, flux_kustomization, helm_release
from tests.support import chart, commit, config_map, deployment, lintkit, must, report, service, widget_crd, write

PATCH = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: %s}\n"
SCALER = "HorizontalPodAutoscaler"
OVERLAY = "resources: [../../base]\nnamePrefix: prod-\npatches: [{path: patches/replicas.yaml}]\n"


@pytest.fixture(autouse=True)
def tree():
    write("base/kustomization.yaml", "resources: [deployment.yaml, service.yaml]\n")
    write("base/deployment.yaml", deployment())
    write("base/service.yaml", service())
    write("overlays/prod/kustomization.yaml", OVERLAY)
    write("overlays/prod/patches/replicas.yaml", PATCH % 3)


def test_overlays_are_built_and_patches_and_bases_are_not_judged_alone():
    summary = report("check", ".").json["summary"]
    assert (summary["objects"], summary["errors"], summary["warnings"]) == (2, 0, 0)


def test_a_finding_lands_in_the_file_that_wrote_the_field():
    write("base/service.yaml", service(port=70000))
    write("overlays/prod/patches/replicas.yaml", PATCH % -1)
    places = {(f["object"]["name"], f["file"], f["line"]) for f in report("check", ".").findings}
    assert places == {("prod-web", "base/service.yaml", 9), ("prod-web", "overlays/prod/kustomization.yaml", None)}


def test_a_changed_base_or_patch_brings_in_the_overlay():
    commit()
    write("base/deployment.yaml", deployment(app="site", pods="web"))
    assert report("check", "--changed", "base/deployment.yaml").one("selector-mismatch")["object"]["name"] == "prod-web"
    assert report("check", "--changed", "overlays/prod/patches/replicas.yaml").json["summary"]["objects"] == 2


def test_common_labels_change_the_selector():
    commit()
    write("overlays/prod/kustomization.yaml", OVERLAY + "labels: [{pairs: {tier: front}, includeSelectors: true}]\n")
    assert ("error", "immutable-field") in report("diff", "--against", "main").found


def test_a_kustomization_that_does_not_build():
    Path("base/service.yaml").unlink()
    finding = report("check", ".").one("render-failed")
    assert finding["file"] == "overlays/prod/kustomization.yaml"
    assert finding["message"] == "kustomize cannot build this: base/service.yaml does not exist"
    assert [(place["file"], place["line"]) for place in finding["related"]] == [("base/kustomization.yaml", 1)]


@pytest.mark.parametrize(
    "entry", ["components: [gone]", "patches:\n- path: ./gone", "configMapGenerator:\n- {name: a, files: [key=gone]}"]
)
def test_a_missing_file_is_shown_where_it_is_named(entry):
    write("base/kustomization.yaml", f"# gone\nresources: [deployment.yaml]\n{entry}\n")
    finding = report("check", ".").one("render-failed")
    assert finding["message"].endswith(": base/gone does not exist")
    assert finding["related"][0]["line"] == 3 + entry.count("\n")


def test_a_remote_base_is_not_fetched_unasked():
    write("base/kustomization.yaml", "resources: ['https://127.0.0.1:1/a.yaml']\n")
    assert report("check", ".").found == [("warning", "not-checked")]


def test_with_no_kustomize_the_resources_are_read_and_nothing_is_an_error():
    write("base/service.yaml", service(port=70000))
    done = report("check", ".", env={"PATH": str(Path(sys.executable).parent)})
    assert done.found == [("note", "not-checked"), ("warning", "invalid-port")]


def alarms():
    return [found for found in report("diff", "--against", "main").found if found[0] != "note"]


SCALE = "patch: '- {op: add, path: /spec/replicas, value: 6}'"
LOST = [("warning", "patch-no-match")]


@pytest.mark.parametrize(
    ("overlay", "now", "found"),
    [
        (f"patches: [{{target: {{name: web, kind: Deployment}}, {SCALE}}}]", deployment("shop"), LOST),
        (f"patches: [{{target: {{name: 'w.*', kind: Deployment}}, {SCALE}}}]", deployment("www"), []),
        (f"patches: [{{target: {{name: web, kind: Deployment}}, {SCALE}}}]", config_map(), []),
        (f"patches: [{{target: {{name: never}}, {SCALE}}}]", deployment("shop"), []),
        (
            f"patches: [{{target: {{kind: Deployment}}, {SCALE}}}]",
            deployment().replace("Deployment", "StatefulSet"),
            LOST,
        ),
        ("images: [{name: web, newTag: '2'}]", deployment(image="example.test/web:1"), LOST),
        ("images: [{name: web, newName: shop}]", deployment(image="web:3"), []),
        ("images: [{name: web, newTag: '2'}]", config_map(), []),
    ],
)
def test_a_patch_or_pin_that_loses_its_object(overlay, now, found):
    write("base/kustomization.yaml", "resources: [deployment.yaml]\n")
    write("overlays/prod/kustomization.yaml", f"resources: [../../base]\nnamePrefix: prod-\n{overlay}\n")
    commit()
    write("base/deployment.yaml", now)
    assert alarms() == found


def test_a_target_that_is_misspelt_by_the_change():
    overlay = f"resources: [../../base]\npatches: [{{target: {{kind: Deployment, name: web}}, {SCALE}}}]\n"
    write("overlays/prod/kustomization.yaml", overlay)
    commit()
    write("overlays/prod/kustomization.yaml", overlay.replace("web", "wbe"))
    assert alarms() == LOST


def test_a_post_renderer_whose_chart_renames_its_object():
    chart("charts/web", deployment(), name="web")
    patches = f"patches: [{{target: {{kind: Deployment, name: web}}, {SCALE}}}]"
    flux_cluster(helm_release("web", f"postRenderers: [{{kustomize: {{{patches}}}}}]"))
    commit()
    chart("charts/web", deployment("shop"), name="web")
    assert report("diff", "--against", "main").one("patch-no-match")["file"] == "clusters/prod/releases.yaml"


@pytest.mark.parametrize(
    "entry",
    [
        "",
        "releaseName: shop, namespace: own, includeCRDs: true, skipTests: true",
        "valuesFile: one.yaml, valuesInline: {a: inline}, additionalValuesFiles: [two.yaml]",
        "valuesFile: one.yaml, valuesInline: {a: inline}, valuesMerge: replace, skipHooks: true",
        "valuesInline: {a: inline, d: inline}, valuesMerge: merge, kubeVersion: 1.29.0, apiVersions: [a.test/v1]",
    ],
)
def test_helm_charts_come_out_as_kustomize_has_them(entry):
    facts = "{{ .Release.Name }} {{ .Release.Namespace }} {{ toJson .Values }}"
    facts += ' {{ .Capabilities.APIVersions.Has "a.test/v1" }}'
    test = config_map("test").replace("metadata:", "metadata:\n  annotations: {helm.sh/hook: 'pre-install,test'}")
    files = {"values.yaml": "{a: chart, b: chart, c: chart}", "crds/a.yaml": widget_crd()}
    chart("base/charts/web", config_map(value=f"'{facts}'"), test, name="web", files=files)
    write("base/one.yaml", "{a: one, b: one}")
    write("base/two.yaml", "{b: two}")
    write("base/kustomization.yaml", f"resources: [deployment.yaml]\nhelmCharts: [{{name: web, {entry}}}]\n")
    write("overlays/prod/kustomization.yaml", OVERLAY + "namespace: prod\n")
    real = must("kustomize", "build", "--enable-helm", "overlays/prod")
    assert objects_in(lintkit("render", "overlays/prod").out) == objects_in(real)


def test_a_chart_in_a_generators_own_file():
    chart("app/home/web", service(port="{{ .Values.port }}"), name="web")
    head = "apiVersion: builtin\nkind: HelmChartInflationGenerator\nmetadata: {name: a}\n"
    write("app/chart.yaml", f"{head}name: web\nchartHome: home\nvaluesFile: values.yaml\n")
    write("app/values.yaml", "port: 70000\n")
    write("app/kustomization.yaml", "generators: [chart.yaml]\n")
    assert {(f["rule"], f["file"]) for f in report("check", "app").findings if f["severity"] == "error"} == {
        ("invalid-port", "app/home/web/templates/all.yaml")
    }


def objects_in(text):
    found = filter(None, (parse(document.text) for document in documents.split(text)))
    return {body["metadata"]["name"]: (body.get("data"), body["metadata"].get("annotations")) for body in found}


@pytest.mark.parametrize(
    "kustomization",
    [
        "helmCharts: [{name: web, releaseName: --post-renderer=PROGRAM}]",
        "helmGlobals: {configHome: home}\nhelmCharts: [{name: web, nameTemplate: a, debug: true}]",
        "generators: [plugin.yaml]",
        "transformers: [plugin.yaml]",
    ],
)
def test_no_program_that_a_kustomization_names_is_run(kustomization):
    program = write("app/run.sh", f"#!/bin/sh\ntouch {Path('ran').resolve()}\n").resolve()
    program.chmod(0o755)
    chart("app/charts/web", config_map(), name="web")
    function = f"{{config.kubernetes.io/function: 'exec: {{path: {program}}}'}}"
    write("app/plugin.yaml", f"apiVersion: a.test/v1\nkind: Own\nmetadata: {{name: a, annotations: {function}}}\n")
    write("app/kustomization.yaml", kustomization.replace("PROGRAM", str(program)))
    lintkit("check", "app", "--pull")
    assert not Path("ran").exists()


ENCRYPTED = "ENC[AES256_GCM,data:AAAA,iv:AAAA,tag:AAAA,type:str]"


@pytest.mark.parametrize(
    "generator",
    [
        "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: a}\nfiles: [secret.enc.yaml]\n",
        "apiVersion: viaduct.ai/v1\nkind: ksops\nsecretFrom: [{metadata: {name: db}, envs: [a.env]}]",
        "apiVersion: goabout.com/v1beta1\nkind: SopsSecretGenerator\nmetadata: {name: db}\nenvs: [a.env]\n",
    ],
)
def test_a_secret_generator_gets_a_placeholder(generator):
    secret = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\nstringData:\n  password: {ENCRYPTED}\n"
    write("base/secret.enc.yaml", f"{secret}sops:\n  mac: {ENCRYPTED}\n")
    write("base/a.env", f"password={ENCRYPTED}\nsops_mac={ENCRYPTED}\n")
    write("base/generator.yaml", generator)
    write("base/kustomization.yaml", "resources: [deployment.yaml]\ngenerators: [generator.yaml]\n")
    uses = [f"{{name: {key}, valueFrom: {{secretKeyRef: {{name: db, key: {key}}}}}}}" for key in ("password", "absent")]
    write("base/deployment.yaml", f"{deployment()}          env: [{', '.join(uses)}]\n")
    done = report("check", "overlays/prod")
    assert ["absent" in f["message"] for f in done.findings if f["rule"] != "not-checked"] == [True]
    assert all(release["judged"] for release in done.json["releases"])


def test_an_encrypted_config_map_is_merged_into_the_bases():
    merged = "metadata:\n  annotations: {kustomize.config.k8s.io/behavior: merge}"
    write("app/more.yaml", config_map(value=ENCRYPTED).replace("mode", "more").replace("metadata:", merged))
    write("app/ksops.yaml", "apiVersion: viaduct.ai/v1\nkind: ksops\nmetadata: {name: a}\nfiles: [more.yaml]\n")
    write("app/settings.yaml", config_map())
    write("app/kustomization.yaml", "resources: [settings.yaml]\ngenerators: [ksops.yaml]\n")
    assert list(objects_in(lintkit("render", "app").out)["settings"][0]) == ["mode", "more"]


def test_what_a_change_leaves_alone_is_built_once(tmp_path):
    real = shutil.which("kustomize")
    write(tmp_path / "bin/kustomize", f'#!/bin/sh\necho >> {tmp_path}/runs\nexec {real} "$@"\n').chmod(0o755)
    names = [f"app{number}" for number in range(5)]
    for name in names:
        write(f"{name}/all.yaml", deployment(name, app=name))
    write("apps/all.yaml", *(flux_kustomization(name) for name in names))
    flux_cluster(flux_kustomization("apps", namespace="flux-system"))
    commit()
    write("app0/all.yaml", deployment("app0", app="app0", image="web:2"))
    report("diff", "--against", "main", env={"PATH": f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}"})
    assert (tmp_path / "runs").read_text().count("\n") == 3  # apps, and each side of app0


def keyed_lists(field, path=()):
    """The ways to the lists that the newest Kubernetes merges, each with the key of every list on the way."""
    if field.shape == "struct":
        for name, inner in field.struct.fields.items():
            yield from keyed_lists(inner, (*path, name))
    elif field.shape == "list" and "merge" in field.flags:
        yield (*path, field)
        yield from keyed_lists(field.entry, (*path, field))


def holding(path, number):
    """An object whose last list has one entry of its own, and one that the other number's has too."""
    if not path:
        return {}
    step, *rest = path
    if isinstance(step, str):
        return {step: holding(rest, number)}
    keys = step.apply_keys or [step.patch_key]
    if not step.patch_key:
        return ["both", f"only-{number}"]
    if rest:
        return [{**dict.fromkeys(keys, "both"), **holding(rest, number)}]
    return [{**dict.fromkeys(keys, "both"), f"of{number}": 1}, {**dict.fromkeys(keys, "both"), keys[-1]: f"v{number}"}]


def test_patches_merge_as_with_kustomizes_own_schema():
    kinds = [("apps/v1", "StatefulSet"), ("batch/v1", "CronJob"), ("v1", "Service"), ("v1", "ServiceAccount")]
    kinds += [("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration"), ("autoscaling/v2", SCALER)]
    ways = [(kind, path) for kind in kinds for path in keyed_lists(schema.root(*kind, apis.NEWEST))]
    ways = [((version, kind), path) for (version, kind), path in ways if path[0] != "status"]
    for number, file in enumerate(("objects.yaml", "patches.yaml")):
        bodies = [holding(path, number) for _, path in ways]
        for index, (body, ((version, kind), _)) in enumerate(zip(bodies, ways, strict=True)):
            body |= {"apiVersion": version, "kind": kind, "metadata": {**body.get("metadata", {}), "name": f"n{index}"}}
        write(f"lists/{file}", *(json.dumps(body) + "\n" for body in bodies))
    write("lists/kustomization.yaml", "resources: [objects.yaml]\npatchesStrategicMerge: [patches.yaml]\n")

    def specs(text):
        bodies = filter(None, (parse(document.text) for document in documents.split(text)))
        return {body["metadata"]["name"]: body for body in bodies}

    ours = specs(lintkit("render", "lists").out)
    assert len(ours) == len(ways) > 50
    assert ours == specs(must("kustomize", "build", "lists"))


RENAME = "patches: [{target: {kind: Service}, patch: '- {op: replace, path: /metadata/name, value: web2}'}]\n"


@pytest.mark.parametrize(
    ("overlay", "name"),
    [("namespace: shop\n", "web"), (RENAME, "web2"), ("resources: [../base, ../namesake]\n", "web")],
    ids=["as written", "renamed by a patch", "beside a namesake"],
)
def test_an_objects_file_is_found_however_it_is_named(overlay, name):
    write("base/service.yaml", service(port=70000))
    write("namesake/kustomization.yaml", "namespace: other\nresources: [service.yaml]\n")
    write("namesake/service.yaml", service())
    write("shop/kustomization.yaml", overlay if "resources" in overlay else f"resources: [../base]\n{overlay}")
    errors = [f for f in report("check", "shop").findings if f["severity"] == "error"]
    assert {(f["object"]["name"], f["file"], f["line"]) for f in errors} == {(name, "base/service.yaml", 9)}
