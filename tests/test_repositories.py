"""Who is blamed for what in a whole repository."""

from pathlib import Path

import pytest

from tests.repositories import REPOSITORY, application, flux_cluster, flux_kustomization
from tests.support import (
    against,
    chart,
    claim,
    commit,
    config_map,
    deployment,
    lintkit,
    must,
    names,
    report,
    service,
    widget,
    widget_crd,
    write,
)

WEB = deployment(app="{{ .Values.app }}")
DEFAULTS = {"values.yaml": "app: web\n"}
BROKEN = ("error", "immutable-field")


def flux_with_an_attic():
    flux_cluster(flux_kustomization("web"))
    write("web/app.yaml", deployment())
    write("spare/app.yaml", deployment(), config_map("Bad"))
    commit()


def test_what_nothing_deploys_is_named_with_the_lines_that_would_declare_it():
    flux_with_an_attic()
    done = report("check", ".")
    assert (done.status, done.found, done.json["skipped_files"]) == (0, [("note", "not-checked")], ["spare"])
    write(".lintkit.yaml", done.one("not-checked")["help"].partition(":\n")[2])
    assert report("check", ".").found == [("error", "invalid-name")]


@pytest.mark.parametrize(
    ("new", "loud"),
    [(deployment(image="web:2"), []), (deployment(app="shop"), [("warning", "immutable-field")])],
    ids=["harmless", "breaking"],
)
def test_a_change_to_what_nothing_deploys_is_blamed_only_for_itself(new, loud):
    flux_with_an_attic()
    write("spare/app.yaml", new, config_map("Bad"))
    done = against()
    assert (names(done), [each for each in done.found if each[0] != "note"]) == (["spare"], loud)


def test_a_changed_fixture_fails_nothing():
    chart("shop", config_map())
    write("tests/broken.yaml", service())
    commit()
    write("tests/broken.yaml", service(port=0))
    assert (against().status, report("check", ".").status, report("check", "tests").status) == (0, 0, 1)


@pytest.mark.parametrize("path", ["web/unlisted.yaml", "helm/values-prod.yaml"])
def test_a_changed_file_that_nothing_reads_is_a_warning(path):
    write("web/kustomization.yaml", "resources: [app.yaml]\n")
    write("web/app.yaml", deployment())
    write("web/unlisted.yaml", config_map())
    write("helm/values-prod.yaml", "mode: fast\n")
    write("settings.yaml", "mode: fast\n")
    commit()
    for changed in (path, "settings.yaml"):
        write(changed, Path(changed).read_text().replace("fast", "slow"))
    done = against()
    assert (done.found, done.findings[0]["file"]) == ([("warning", "not-checked")], path)


def test_a_changed_values_file_in_a_chart_is_tried_on_it():
    chart("shop", WEB, files={**DEFAULTS, "values-prod.yaml": "app: web\n"})
    commit()
    write("shop/values-prod.yaml", "app: shop\n")
    assert against().found == [("warning", "immutable-field")]


def test_a_selector_change_counts_where_the_name_is_a_variable():
    write("k8s/app.yaml", deployment(name="${APP}"))
    commit()
    write("k8s/app.yaml", deployment(name="${APP}", app="shop"))
    assert [each for each in against().found if each[0] != "note"] == [BROKEN]


@pytest.mark.parametrize(("by_flux", "severity"), [(False, "note"), (True, "error")])
def test_an_old_error_stays_one_only_where_it_stops_the_change(by_flux, severity):
    if by_flux:
        flux_cluster(flux_kustomization("web"))
    write("web/app.yaml", deployment(), service(port=70000))
    commit()
    write("web/app.yaml", deployment(image="web:2"), service(port=70000))
    assert against().found == [(severity, "invalid-port")]


def test_a_second_fault_of_an_old_kind_is_new():
    write("k8s/app.yaml", deployment(image="web:one two"), deployment("db", "db"))
    commit()
    write("k8s/app.yaml", deployment(image="web:one two"), deployment("db", "db", image="web:one two"))
    assert against().found == [("note", "malformed-image"), ("warning", "malformed-image")]


def test_a_new_quota_is_held_against_unchanged_releases():
    quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: few}\nspec: {hard: {requests.storage: %s}}\n"
    flux_cluster(flux_kustomization("limits"), flux_kustomization("web"))
    write("limits/quota.yaml", quota % "5Gi")
    write("web/data.yaml", claim(size="2Gi"))
    commit()
    write("limits/quota.yaml", quota % "3Gi")
    assert against().found == []
    write("limits/quota.yaml", quota % "1Gi")
    assert against().found == [("warning", "quota-exceeded")]


def test_an_application_that_is_switched_off_and_edited_at_once_is_still_uninstalled():
    flux_cluster(flux_kustomization("apps", namespace=None))
    write("apps/kustomization.yaml", "resources: [db, web]\n")
    for name in ("db", "web"):
        write(f"apps/{name}/kustomization.yaml", "resources: [sync.yaml]\n")
        write(f"apps/{name}/sync.yaml", flux_kustomization(name))
        write(f"{name}/all.yaml", claim(name))
    commit()
    write("apps/kustomization.yaml", "resources: [web]\n")
    write("apps/db/sync.yaml", flux_kustomization("db", "timeout: 1m"))
    assert ("warning", "data-loss") in against().found


@pytest.mark.parametrize("deployer", ["flux", "argocd"])
def test_the_config_says_who_applies_a_folder(deployer):
    write(".lintkit.yaml", f"version: 1\nclusters:\n  live: {{root: live, deployer: {deployer}}}\n")
    write("live/web/app.yaml", deployment().replace("name: web\n", "name: web\n  namespace: web\n", 1))
    commit()
    write("live/web/app.yaml", Path("live/web/app.yaml").read_text().replace("app: web", "app: shop"))
    done = against()
    assert (done.found, done.json["assumed"]["deployers"]) == ([BROKEN], [{"flux": "Flux"}.get(deployer, "Argo CD")])


@pytest.mark.parametrize(("has_own", "found"), [(False, [BROKEN]), (True, [("warning", "immutable-field")])])
def test_a_fork_is_this_repository_unless_something_names_the_fork_itself(has_own, found):
    fork = "git@git.example.test:someone/fleet.git"
    write("argo/web.yaml", application("web"))
    write("argo/db.yaml", application("db").replace(REPOSITORY, fork if has_own else REPOSITORY))
    write("web/app.yaml", deployment())
    write("db/app.yaml", config_map())
    commit()
    must("git", "remote", "add", "origin", fork)
    write("web/app.yaml", deployment(app="shop"))
    assert against().found == found


@pytest.mark.parametrize(("is_sure", "is_judged"), [(True, False), (False, True)])
def test_a_release_below_a_guessed_root_counts_as_failed_only_for_an_error(is_sure, is_judged):
    chart("root", application("web"), name="root", files={"values.yaml": 'domain: ""\n'})
    refused = service(port=70000) if is_sure else widget_crd() + "---\n" + widget('"{{ size }}"')
    write("web/app.yaml", refused)
    commit()
    must("git", "remote", "add", "origin", REPOSITORY)
    done = report("check", ".")
    assert {each["name"]: each["judged"] for each in done.json["releases"]}["Application argocd/web"] == is_judged
    assert not done.json["summary"]["errors"]


@pytest.mark.parametrize("clusters", [("dev", "test"), ("dev", "prod", "test")])
def test_a_finding_that_several_clusters_share_has_one_frame(clusters):
    for name in clusters:
        flux_cluster(flux_kustomization("web"), flux_kustomization("db"), name=name)
    write("web/kustomization.yaml", "resources: [gone.yaml]\n")
    write("db/app.yaml", service(port=70000))
    text = lintkit("check", ".").out
    assert [text.count(f"error[{rule}]") for rule in ("render-failed", "invalid-port")] == [1, 1]
    assert "\n     in clusters/test: Kustomization flux-system/web\n" in text
    assert "db/app.yaml:9:7  in clusters/test: Kustomization flux-system/db\n" in text


def test_long_names_do_not_flood_the_last_lines():
    write("app.yaml", service())
    for number in range(8):
        write(f"{'folder/' * 12}{number}.yaml", "colour: red\n")
    assert "/1.yaml and 6 more.\n" in lintkit("check", ".").out
