"""A small change starts few programs, and what is spared hides nothing."""

import os
import pty
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from tests.repositories import GIT_REPOSITORY, REPOSITORY, application, flux_cluster, flux_kustomization, helm_release
from tests.support import against, chart, commit, config_map, deployment, must, names, report, service, write

WEB = deployment(app="{{ .Values.app }}")
DEFAULTS = {"values.yaml": "app: web\n"}
BROKEN = ("error", "immutable-field")


def changed(done):
    return [(change["action"], change["object"]["name"]) for change in done.json["changes"]]


@pytest.fixture
def count_runs(tmp_path):
    """Gives an environment in which helm and kustomize note their runs, and a function that counts those."""
    log = write(tmp_path / "runs")
    for name, real in (("helm", os.environ["HELM3"]), ("kustomize", shutil.which("kustomize"))):
        write(tmp_path / "bin" / name, f'#!/bin/sh\necho {name} >>"{log}"\nexec "{real}" "$@"\n').chmod(0o755)
    env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}", "HELM_BIN": str(tmp_path / "bin" / "helm")}
    return env, lambda: Counter(log.read_text().split())


def clusters_with_overlays(path="apps/{name}"):
    for name in ("one", "two", "three"):
        sync = flux_kustomization("apps", f"postBuild: {{substitute: {{NAME: {name}}}}}", path=path.format(name=name))
        flux_cluster(sync, name=name)
        write(f"apps/{name}/kustomization.yaml", f"namePrefix: {name}-\nresources: [../base, own.yaml]\n")
        write(f"apps/{name}/own.yaml", deployment("own", "own"))
    write("apps/base/kustomization.yaml", "resources: [app.yaml]\n")
    write("apps/base/app.yaml", deployment())
    write("README.md", "Clusters.\n")
    commit()


@pytest.mark.parametrize("path", ["apps/{name}", "apps/${{NAME}}"], ids=["plain", "variable"])
@pytest.mark.parametrize(("file", "clusters"), [("base/app.yaml", ["one", "three", "two"]), ("two/own.yaml", ["two"])])
def test_a_change_reaches_just_the_clusters_that_read_it(path, file, clusters):
    clusters_with_overlays(path)
    if "$" in path:
        for name in ("one", "two", "three"):
            sync = Path(f"clusters/{name}/flux-system/gotk-sync.yaml")
            write(sync, sync.read_text() + f"  postBuild: {{substitute: {{NAME: {name}}}}}\n")
        commit()
    write(f"apps/{file}", Path(f"apps/{file}").read_text().replace("app: ", "app: new-"))
    done = against()
    assert sorted(names(done)) == [f"clusters/{name}: Kustomization flux-system/apps" for name in clusters]
    assert done.found == [BROKEN] * len(clusters)


def test_other_clusters_are_not_built(count_runs):
    env, runs = count_runs
    clusters_with_overlays()
    write("README.md", "Three clusters.\n")
    assert (against(env=env).json["releases"], runs()) == ([], {})
    write("apps/two/own.yaml", deployment("own", "own", image="web:2"))
    assert (against(env=env).status, runs()) == (0, {"kustomize": 2})


def test_a_values_file_outside_the_chart_reaches_its_cluster():
    chart("charts/web", WEB, files=DEFAULTS)
    release = helm_release("web").replace("      sourceRef", "      valuesFiles: [settings/web.yaml]\n      sourceRef")
    flux_cluster(release, name="one")
    flux_cluster(helm_release("web"), name="two")
    write("settings/web.yaml", "app: web\n")
    commit()
    write("settings/web.yaml", "app: shop\n")
    assert (against().found[0], names(against())) == (BROKEN, ["clusters/one: HelmRelease web/web"])


def test_charts_that_equal_their_tags_are_not_rendered(count_runs):
    env, runs = count_runs
    for name in ("shop", "blog"):
        chart(name, config_map(), name=name)
    commit()
    for name in ("shop", "blog"):
        must("git", "tag", f"{name}-1.0.0")
    chart("shop", config_map(value="slow"), name="shop")
    done = report("diff", "--against", "@last-tag", env=env)
    assert (names(done), runs()) == (["shop"], {"helm": 2})


def test_the_tag_of_a_removed_chart_is_not_the_repositorys():
    chart("charts/attic", config_map(), name="old-shop")
    chart("charts/shop", config_map(), name="shop")
    commit()
    must("git", "tag", "old-shop-1.0.0")
    shutil.rmtree("charts/attic")
    commit()
    must("git", "tag", "shop-1.0.0")
    assert report("diff", "--against", "@last-tag").found == []


def clusters_that_differ_in_a_variable(given="substitute:\n      NAME: {name}"):
    write("shared/apps.yaml", flux_kustomization("apps", path="apps/${NAME}"))
    for name in ("one", "two", "three"):
        own = flux_kustomization("flux-system", "postBuild:", f"  {given.format(name=name)}", path=f"clusters/{name}")
        write(f"clusters/{name}/sync.yaml", GIT_REPOSITORY, own.replace("targetNamespace: web", "wait: true"))
        write(f"clusters/{name}/kustomization.yaml", "resources: [sync.yaml, names.yaml, ../../shared/apps.yaml]\n")
        settings = f"metadata: {{name: names, namespace: flux-system}}\ndata: {{NAME: {name}}}\n"
        write(f"clusters/{name}/names.yaml", f"apiVersion: v1\nkind: ConfigMap\n{settings}")
        write(f"apps/{name}/app.yaml", deployment())
    commit()
    write("apps/two/app.yaml", deployment(app="shop"))


def test_a_variable_keeps_other_clusters_from_being_built(count_runs):
    env, runs = count_runs
    clusters_that_differ_in_a_variable()
    done = against(env=env)
    assert (done.found, names(done)) == ([BROKEN], ["clusters/two: Kustomization flux-system/apps"])
    assert runs() == {"kustomize": 1 + 2}  # the root, and each side of the folder


def test_a_variable_from_a_config_map_may_stand_for_anything():
    given = "substituteFrom: [{{kind: ConfigMap, name: names}}]"
    clusters_that_differ_in_a_variable(given)
    decoy = flux_kustomization("decoy", "postBuild:", "  substitute:", "    NAME: one", path="apps/one")
    write("shared/apps.yaml", Path("shared/apps.yaml").read_text(), decoy.replace("Namespace: web", "Namespace: x"))
    must("git", "commit", "--quiet", "--message=Decoy", "shared")
    assert names(against()) == ["clusters/two: Kustomization flux-system/apps"]


def app_of_apps():
    """Its chart `monitoring` declares an Application too."""
    chart("root", application("monitoring"), application("web"), name="root")
    chart("monitoring", application("alerts"), name="monitoring")
    write("alerts/app.yaml", service("alerts"))
    write("web/app.yaml", deployment())
    write("README.md", "Applications.\n")
    commit()
    must("git", "remote", "add", "origin", REPOSITORY)


def test_a_chart_that_the_change_leaves_alone_is_rendered_once_for_both_sides(count_runs):
    env, runs = count_runs
    app_of_apps()
    write("web/app.yaml", deployment(image="web:2"))
    # Either chart may be the root, and then one proves to be the other's release.
    assert (changed(against(env=env)), runs()) == ([("update", "web")], {"helm": 2 + 1})


@pytest.mark.parametrize("file", ["README.md", "root/README.md", "web/README.md"])
def test_prose_starts_no_program(count_runs, file):
    env, runs = count_runs
    app_of_apps()
    write(file, "More words.\n")
    assert (names(against(env=env)), runs()) == ([], {})


def test_prose_counts_where_a_kustomization_reads_it():
    flux_cluster(flux_kustomization("web"))
    write("web/kustomization.yaml", "configMapGenerator: [{name: help, files: [../README.md]}]\n")
    write("README.md", "Help.\n")
    commit()
    write("README.md", "More help.\n")
    assert names(against()) == ["Kustomization flux-system/web"]


def test_prose_counts_where_argo_cd_hands_it_to_helm():
    chart("web", config_map(value="{{ .Values.help | quote }}"))
    write("apps/web.yaml", application("web", source="helm: {fileParameters: [{name: help, path: /README.md}]}"))
    write("README.md", "Help.\n")
    commit()
    write("README.md", "More help.\n")
    assert changed(against()) == [("update", "settings")]


def test_a_deleted_file_is_missed_although_the_new_release_reads_no_changed_file():
    flux_cluster(flux_kustomization("web"))
    write("web/app.yaml", deployment())
    write("web/settings.yaml", config_map())
    commit()
    Path("web/settings.yaml").unlink()
    assert changed(against()) == [("delete", "settings")]


def test_an_emptied_sourceignore_brings_files_in():
    flux_cluster(flux_kustomization("web"))
    write("web/app.yaml", deployment())
    write("web/settings.yaml", config_map())
    write(".sourceignore", "settings.yaml\n")
    commit()
    write(".sourceignore", "# nothing\n")
    assert changed(against()) == [("create", "settings")]


def test_overrides_that_no_longer_parse_are_an_error():
    write("apps/web.yaml", application("web"))
    write("web/app.yaml", deployment())
    write("web/.argocd-source.yaml", "{}\n")
    commit()
    write("web/.argocd-source.yaml", "kustomize: [\n")
    assert against().one("render-failed")["severity"] == "error"


@pytest.mark.parametrize(("job", "others"), [("job", 0), ("job", 300), ("the job", 300), ("jöb+1", 300)])
def test_the_old_side_has_the_source_code_that_a_release_reads(job, others):
    flux_cluster(flux_kustomization("web"))
    generator = f"{{name: job, files: [run=../src/{job}.py], options: {{disableNameSuffixHash: true}}}}"
    write("web/kustomization.yaml", f"configMapGenerator: [{generator}]\n")
    for name in (job, *range(others)):
        write(f"src/{name}.py", "print(1)\n")
    commit()
    write(f"src/{job}.py", "print(2)\n")
    done = against()
    assert (done.found, changed(done)) == ([], [("update", "job")])


def test_a_hidden_folder_is_read_if_git_would_track_its_manifests():
    for folder in (".deploy", "app/.helm/more", ".scratch"):
        write(f"{folder}/app.yaml", service())
    write(".gitignore", ".scratch\n")
    commit()
    assert names(report("check", ".")) == [".deploy", "app/.helm/more"]


def test_progress_shows_while_releases_are_found_and_within_one_cluster(tmp_path):
    slow = write(tmp_path / "helm", f'#!/bin/sh\nsleep 0.6\nexec "{os.environ["HELM3"]}" "$@"\n')
    slow.chmod(0o755)
    app_of_apps()
    reader, terminal = pty.openpty()
    env = {**os.environ, "HELM_BIN": str(slow)}
    subprocess.run(["lintkit", "check", ".", "--jobs=1"], stdout=subprocess.PIPE, stderr=terminal, env=env)
    shown = [line.strip() for line in os.read(reader, 65536).decode().split("\r")]
    assert {"Finding the releases", "Checking 1/4", "Checking 2/4"} <= set(shown)
    assert shown[-1] == "\x1b[K"
