"""Kustomizations, through the real kustomize."""

import sys
from pathlib import Path

import pytest

from tests.support import commit, deployment, report, service, write

PATCH = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: %s}\n"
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
    assert (summary["objects"], summary["errors"], summary["warnings"], summary["skipped"]) == (2, 0, 0, 1)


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
    assert "service.yaml" in finding["message"]


def test_a_remote_base_is_not_fetched_unasked():
    write("base/kustomization.yaml", "resources: ['https://127.0.0.1:1/a.yaml']\n")
    assert report("check", ".").found == [("warning", "not-checked")]


def test_with_no_kustomize_the_resources_are_read_and_nothing_is_an_error():
    write("base/service.yaml", service(port=70000))
    done = report("check", ".", env={"PATH": str(Path(sys.executable).parent)})
    assert done.found == [("note", "not-checked"), ("warning", "invalid-port")]
