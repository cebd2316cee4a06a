"""`--cluster` and `--old-kube-version`. Single objects' verdicts are in testdata/verdicts/cluster-live.yaml."""

from pathlib import Path

import pytest

from tests.clusters import cluster_file, live, namespace, record
from tests.repositories import flux_cluster, flux_kustomization, helm_release
from tests.support import chart, claim, commit, config_map, deployment, lintkit, refusal, report, widget, write

LIST = """\
apiVersion: v1
items:
- apiVersion: v1
  kind: Namespace
  metadata:
    name: default
- apiVersion: v1
  data:
    mode: yes please
  kind: ConfigMap
  metadata:
    name: settings
    namespace: default
kind: List
metadata:
  resourceVersion: ""
"""
EDITED = {"helm": {"f:data": {"f:other": {}}}, "kubectl-edit": {"f:data": {"f:mode": {}}}}
BUDGET = """\
apiVersion: policy/{{ ternary "v1beta1" "v1" (semverCompare "<1.25-0" .Capabilities.KubeVersion.Version) }}
kind: PodDisruptionBudget
metadata: {name: "{{ .Release.Name }}"}
spec: {maxUnavailable: 1}
"""
MOVE = ("--old-kube-version=1.24", "--kube-version=1.25")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_kubectls_list_is_read_as_people_save_it(encoding, newline):
    Path("cluster.yaml").write_bytes(LIST.replace("\n", newline).encode(encoding))
    write("app.yaml", config_map())
    finding = report("check", "app.yaml", "--cluster=cluster.yaml", "--helm-version=3").one("needs-adoption")
    assert (finding["related"][0]["file"], finding["related"][0]["line"]) == ("cluster.yaml", 7)


@pytest.mark.parametrize(
    "text",
    [LIST[: LIST.index("kind: List")], LIST + LIST, '{"apiVersion": "v1", "items": [', "", "replicas: 2\n", "a: [\n"],
    ids=["cut", "joined", "cut JSON", "empty", "values", "broken"],
)
def test_a_cut_off_or_foreign_file_is_refused(text):
    write("cluster.yaml", text)
    write("app.yaml", config_map())
    assert "cut off or does not describe a cluster" in refusal("check", "app.yaml", "--cluster=cluster.yaml")


def test_the_file_is_no_input_of_the_folder_that_it_lies_in():
    write("app.yaml", config_map("other"))
    write("cluster.yaml", LIST)
    write(".lintkit.yaml", "version: 1\ncluster: cluster.yaml\n")
    assert lintkit("check", ".").out.startswith("Checked 1 release (1 object): no findings.")


def test_the_installed_release_takes_the_place_of_old():
    history = [record(claim(), revision=9), record(config_map(), revision=10, status="failed")]
    option = cluster_file(live(claim(), release="rel"), *history)
    chart("new", config_map("settings-{{ .Release.Revision }}"))
    done = report("diff", "new", option)
    assert done.found == [("warning", "data-loss")]
    assert "**Created**\n\n- `ConfigMap/settings-11`" in lintkit("plan", "new", option).out
    assert "it has default/rel" in refusal("diff", "new", option, "--release-name=shop")
    assert (
        "no Helm release shop"
        in report("diff", "new", "new", option, "--release-name=shop").one("not-checked")["message"]
    )


@pytest.mark.parametrize(("status", "revision"), [("uninstalled", 1), ("failed", 4)])
def test_a_release_that_was_uninstalled_with_its_history_kept_is_installed_anew(status, revision):
    option = cluster_file(record(config_map(), revision=3, status=status))
    chart("new", config_map("Settings-{{ .Release.Revision }}"))
    assert report("check", "new", option).one("invalid-name")["object"]["name"] == f"Settings-{revision}"


@pytest.mark.parametrize(("earlier", "found"), [("superseded", [("error", "release-locked")]), ("deployed", [])])
def test_an_interrupted_uninstall_stops_an_upgrade_unless_a_revision_is_deployed(earlier, found):
    option = cluster_file(record(status=earlier), record(revision=2, status="uninstalling"))
    assert report("check", chart("new", config_map()), option).found == found


def test_the_stored_values_are_reused_as_helm_does():
    stored = record(config={"name": "Given"}, defaults={"kind": "Default"})
    option = cluster_file(stored)
    chart(
        "new", config_map("{{ .Values.name }}{{ .Values.kind }}{{ .Values.more }}"), files={"values.yaml": "kind: New"}
    )
    for options, name in (
        ([], "GivenNew"),
        (["--set=more=More"], "NewMore"),
        (["--set=more=More", "--reset-then-reuse-values"], "GivenNewMore"),
        (["--reuse-values"], "GivenDefault"),
    ):
        assert report("diff", "new", option, *options).one("invalid-name")["object"]["name"] == name


def test_an_edit_by_hand_stops_only_a_server_side_apply():
    edited = live(config_map(value="hunter2"), release="rel", managers=EDITED)
    chart("new", config_map())
    applied = cluster_file(edited, record(config_map(), apply_method="ssa"))
    done = report("diff", "new", applied)
    assert (done.found, "hunter2" in done.out) == ([("error", "field-conflict")], False)
    assert report("diff", "new", applied, "--force-conflicts").found == [("note", "field-conflict")]
    planned = lintkit("plan", "new", applied, "--format=sh")
    assert (planned.status, "--namespace=default --force-conflicts" in planned.out) == (0, True)
    patched = cluster_file(edited, record(config_map()))
    assert report("diff", "new", patched, "--helm-version=4").found == [("note", "field-conflict")]


def test_a_file_without_field_managers_says_so():
    write("app.yaml", config_map())
    assert report("check", "app.yaml", cluster_file(live(config_map())), "--server-side").found == [
        ("note", "not-checked")
    ]


def test_a_plan_takes_nothing_from_another_release():
    chart("new", config_map())
    planned = lintkit("plan", "new", cluster_file(live(config_map(), release="blog"), record()), "--format=sh")
    assert planned.status == 1
    assert not any(line.startswith("kubectl") for line in planned.out.splitlines())


def test_lookup_is_answered_by_the_cluster():
    chart("app", config_map(value='{{ (lookup "v1" "ConfigMap" "default" "site").data.mode | required "no site" }}'))
    assert report("check", "app").one("render-failed")["severity"] != "error"
    assert report("check", "app", cluster_file()).one("render-failed")["severity"] == "error"
    assert report("check", "app", cluster_file(live(config_map("site")))).found == []


def test_api_versions_are_given_to_the_templates():
    chart("app", config_map(), '{{ if .Capabilities.APIVersions.Has "example.test/v1" }}\n' + widget() + "{{ end }}")
    assert report("check", "app", "--api-versions=other.test/v1,example.test/v1").one("unknown-kind")


def test_a_snapshot_is_held_only_against_its_own_cluster():
    for name in ("prod", "test"):
        flux_cluster(flux_kustomization("apps"), name=name)
    write("apps/all.yaml", deployment())
    commit()
    there = [namespace("web"), namespace("flux-system"), live(deployment(app="old"), "web")]
    assert "several clusters" in refusal("check", ".", cluster_file(*there, name="../cluster.json"))
    itself = live(flux_kustomization("flux-system", path="clusters/prod"), "flux-system")
    done = report("check", ".", cluster_file(*there, itself, name="../cluster.json"))
    assert "clusters/prod" in done.one("immutable-field")["release"]
    assert "clusters/test were judged without" in done.one("not-checked")["message"]


def test_a_repository_deletes_only_what_is_live_and_not_marked():
    flux_cluster(flux_kustomization("apps"))
    write("apps/all.yaml", config_map(), claim("gone"), claim("marked"), claim("data"))
    write("bootstrap/helmfile.yaml", "releases: [{name: seed, chart: ./seed}]\n")  # no cluster of its own
    chart("bootstrap/seed", config_map("seed"))
    commit()
    write("apps/all.yaml", config_map())
    marked = live(claim("marked"), "web", annotations={"kustomize.toolkit.fluxcd.io/prune": "disabled"})
    option = cluster_file(namespace("web"), marked, live(claim("data"), "web"), name="../cluster.json")
    assert report("diff", "--against=main", option).one("data-loss")["object"]["name"] == "data"


@pytest.mark.parametrize("command", [["check", "."], ["diff", "--against=main"]])
def test_the_releases_in_the_way_of_a_kubernetes_upgrade(command):
    flux_cluster(flux_kustomization("apps"))
    write("apps/all.yaml", helm_release("shop"), helm_release("blog", chart="charts/blog"))
    chart("charts/web", BUDGET, name="web")
    chart("charts/blog", config_map(), name="blog")
    commit()
    errors = [finding for finding in report(*command, *MOVE).findings if finding["severity"] == "error"]
    assert [(finding["rule"], finding["object"]["name"]) for finding in errors] == [("removed-api", "shop")]


def test_a_kind_that_only_the_stored_release_holds():
    option = cluster_file(record("apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: web}\n"))
    chart("new", config_map())
    assert report("diff", "new", option, "--kube-version=1.25").found == [("error", "removed-api")]
    assert "later than 1.23" in refusal("check", "new", "--old-kube-version=1.24", "--kube-version=1.23")


def test_a_helm_release_of_flux_is_upgraded_from_its_record():
    flux_cluster(flux_kustomization("apps"))
    write("apps/all.yaml", helm_release("shop"))
    chart("charts/web", deployment(), name="web")
    commit()
    old = deployment(app="old")
    there = [namespace("web"), live(old, "web", "shop"), record(old, claim(), name="shop", where="web")]
    done = report("check", ".", cluster_file(*there, live(claim(), "web", "shop"), name="../cluster.json"))
    assert done.one("immutable-field")["release"] == done.one("data-loss")["release"] == "HelmRelease web/shop"


def test_an_absent_crd_is_an_error_unless_a_release_that_was_not_judged_may_bring_it():
    flux_cluster(flux_kustomization("apps"), flux_kustomization("more"))
    write("apps/all.yaml", config_map())
    write("more/all.yaml", config_map("more"))
    commit()
    write("apps/all.yaml", widget())
    write("more/all.yaml", widget().replace("first", "second"))
    option = cluster_file(namespace("web"), live(helm_release("other"), "web"), name="../cluster.json")
    assert report("diff", "--against=main", option).found == [("error", "kind-not-served")] * 2
    write("more/all.yaml", helm_release("operator").replace("kind: GitRepository", "kind: HelmRepository"))
    assert report("diff", "--against=main", option).one("kind-not-served")["severity"] == "warning"
