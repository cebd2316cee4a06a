"""`diff --against`, with the real git."""

import shutil
from pathlib import Path

from tests.support import (
    chart,
    claim,
    commit,
    config_map,
    deployment,
    lintkit,
    must,
    package,
    refusal,
    report,
    service,
    write,
)

CHANGED = [("error", "immutable-field")]


def against(ref="main", *arguments, **options):
    return report("diff", "--against", ref, *arguments, **options)


def test_only_what_changed_is_judged_and_nothing_is_touched():
    chart("charts/web", deployment())
    chart("charts/broken", service(port=0))
    write("plain/a.yaml", deployment())
    write(".gitattributes", "charts/** export-ignore\n")
    commit()
    assert lintkit("diff", "--against", "main") == (0, "Nothing to check.\n", "")
    chart("charts/web", deployment(app="site"))
    write("plain/a.yaml", deployment(app="site"))
    status = must("git", "status", "--porcelain")
    done = against()
    assert [(f["file"], f["line"]) for f in done.findings] == [
        ("charts/web/templates/all.yaml", 8),
        ("plain/a.yaml", 8),
    ]
    assert done.findings[0]["related"][0]["file"] == "main:charts/web/templates/all.yaml"
    assert must("git", "status", "--porcelain") == status
    assert [f["file"] for f in against("main", "plain").findings] == ["plain/a.yaml"]
    assert [f["file"] for f in against(cwd="charts/web").findings] == ["templates/all.yaml"]


def test_new_moved_and_deleted_charts():
    chart("a", deployment(), name="moving")
    chart("b", config_map(), name="leaving")
    commit()
    shutil.rmtree("a")
    shutil.rmtree("b")
    chart("charts/a", deployment(app="site"), name="moving")
    chart("c", service(port=0), name="arriving")
    done = against()
    assert done.found == [("error", "immutable-field"), ("error", "invalid-port"), ("note", "chart-removed")]
    assert done.one("chart-removed")["file"] == "b"


def test_a_deleted_manifest_that_holds_data():
    write("plain/claim.yaml", claim())
    commit()
    shutil.rmtree("plain")
    assert against().one("data-loss")["file"] == "plain/claim.yaml"


def test_a_change_in_a_file_dependency_reaches_its_users():
    labels = '{{- define "app" }}%s{{ end }}'
    chart("common", name="common", metadata="type: library\n", files={"templates/_app.tpl": labels % "web"})
    depends = "dependencies: [{name: common, version: 1.0.0, repository: 'file://../common'}]\n"
    chart("web", deployment(app='{{ include "app" . }}'), metadata=depends)
    commit()
    write("common/templates/_app.tpl", labels % "site")
    assert against().found == CHANGED
    assert report("check", "web").found == [("error", "dependency-missing")]
    assert report("check", "web", "--build-dependencies").found == []
    assert not Path("web/charts").exists()


def test_vendored_dependencies_that_git_ignores_serve_the_old_side_too():
    depends = "dependencies: [{name: part, version: %s, repository: 'https://charts.example.test'}]\n"
    write(".gitignore", "*.tgz\npart/\n")
    package(chart("part", config_map(), name="part"), "web/charts")
    chart("web", deployment(), metadata=depends % "1.0.0")
    commit()
    chart("web", deployment(app="site"), metadata=depends % "1.0.0")
    assert against("main", "web").found == CHANGED
    chart("web", deployment(app="site"), metadata=depends % "1.1.0")
    done = against("main", "web")
    assert done.found == [("warning", "not-checked")]
    assert "--pull" in done.findings[0]["help"]


def test_mending_a_broken_chart_passes():
    chart("web", "{{ if }}")
    commit()
    chart("web", deployment())
    assert against().found == [("note", "not-checked")]


def test_a_repository_with_no_commit():
    must("git", "init", "--quiet")
    chart("web", service(port=0))
    assert against("HEAD").found == [("error", "invalid-port")]


def test_what_changed_only_on_the_base_is_left_out():
    chart("web", deployment())
    commit()
    must("git", "branch", "topic")
    chart("web", deployment(app="site"))
    commit()
    must("git", "checkout", "--quiet", "topic")
    assert against().found == []


def test_last_tag():
    chart("web", deployment())
    commit()
    must("git", "tag", "v1")
    chart("web", deployment(app="site"))
    commit()
    assert (against("HEAD").found, against("@last-tag").found) == ([], CHANGED)


def test_a_shallow_clone_gets_a_command_that_works():
    chart("origin/web", deployment())
    commit("origin")
    must("git", "checkout", "--quiet", "-b", "topic", cwd="origin")
    chart("origin/web", deployment(app="site"))
    commit("origin")
    must("git", "clone", "--quiet", "--depth=1", Path("origin").absolute().as_uri(), "clone")
    must("sh", "-c", refusal("diff", "--against", "main", cwd="clone").split("`")[1], cwd="clone")
    assert against(cwd="clone").found == CHANGED


def test_bad_refs_and_places():
    assert "git work tree" in refusal("diff", "--against", "main")
    commit()
    assert "no commit 'nope'" in refusal("diff", "--against", "nope")
    assert "no commit" in refusal("diff", "--against=--output=written")
    assert not Path("written").exists()
    assert "does not exist" in refusal("diff", "--against", "main", "absent")
