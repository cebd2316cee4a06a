"""What has changed is worked out from what each release reads, and what was not judged never passes for judged."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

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
FROM_VALUES = deployment(app="{{ .Values.app }}")


def edit(path, old, new):
    assert old in Path(path).read_text()
    write(path, Path(path).read_text().replace(old, new))


@pytest.mark.parametrize("named_by", ["option", "config", "value set"])
def test_each_side_reads_its_own_copy_of_a_values_file(named_by):
    chart("charts/web", FROM_VALUES)
    write("prod.yaml", "app: web\n")
    lines = {"option": "", "config": "values: [prod.yaml]", "value set": "value-sets: {prod: {values: [prod.yaml]}}"}
    write(".lintkit.yaml", f"version: 1\n{lines[named_by]}\n")
    commit()
    write("prod.yaml", "app: site\n")
    assert against(*(["-f", "prod.yaml"] if named_by == "option" else [])).found == CHANGED


def test_a_linked_template_brings_in_its_chart():
    chart("charts/web", config_map())
    write("shared/web.tpl", deployment())
    Path("charts/web/templates/web.yaml").symlink_to("../../../shared/web.tpl")
    commit()
    edit("shared/web.tpl", "app: web", "app: site")
    assert against().found == CHANGED


def test_a_bumped_submodule_is_compared_with_its_old_commit(tmp_path):
    chart(tmp_path / "upstream", deployment())
    commit(tmp_path / "upstream")
    commit()
    must("git", "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", tmp_path / "upstream", "web")
    commit()
    edit("web/templates/all.yaml", "app: web", "app: site")
    commit("web")
    assert against().found == CHANGED


def test_a_crd_in_an_unchanged_folder_still_judges():
    write("crds/widget.yaml", widget_crd())
    write("apps/first.yaml", widget())
    commit()
    write("apps/first.yaml", widget("large"))
    assert against().found == [("error", "wrong-type")]


@pytest.mark.parametrize(("app", "found"), [("site", CHANGED), ("web", [])])
def test_a_manifest_that_moves_keeps_its_old_side(app, found):
    write("apps/web.yaml", deployment(), claim())
    commit()
    shutil.rmtree("apps")
    write("services/site.yaml", deployment(app=app), claim())
    assert against().found == found


def test_a_claim_in_another_environment_excuses_nothing():
    write("prod/all.yaml", config_map(), claim())
    write("dev/all.yaml", config_map())
    commit()
    write("prod/all.yaml", config_map())
    write("dev/all.yaml", config_map(), claim())
    assert against().one("data-loss")["file"] == "prod/all.yaml"


@pytest.mark.parametrize("lookalike", ["${PORT}", "'{{ $labels.job }} is down'"])
def test_broken_yaml_beside_what_looks_like_a_template_is_a_finding(lookalike):
    write("apps/a.yaml", config_map(value=lookalike) + " misplaced: key\n")
    done = report("check", "apps")
    assert (done.found, done.json["releases"][0]["judged"]) == ([("error", "invalid-yaml")], False)


def test_a_template_of_another_tool_is_skipped_and_named():
    write("apps/a.yaml", config_map())
    write("apps/b.yaml", "{% for name in names %}\n" + config_map("{{ name }}") + "{% endfor %}\n")
    done = lintkit("check", "apps")
    assert (done.status, "apps/b.yaml" in done.out.splitlines()[-2]) == (0, True)


@pytest.mark.parametrize("old", ["", "Error: release: not found\n"])
def test_an_old_side_with_no_object_is_no_pass(old):
    done = lintkit("diff", write("old.yaml", old), chart("new", deployment()))
    assert done.status != 0
    assert "would go through" not in done.out


def test_a_shallow_clone_without_its_last_tag_is_no_pass(tmp_path):
    chart(tmp_path / "origin/web", deployment())
    commit(tmp_path / "origin")
    must("git", "tag", "v1.0.0", cwd=tmp_path / "origin")
    chart(tmp_path / "origin/web", deployment(app="site"))
    commit(tmp_path / "origin")
    must("git", "clone", "--quiet", "--depth=1", (tmp_path / "origin").as_uri(), ".")
    done = lintkit("diff", "--against", "@last-tag")
    assert (done.status, "git fetch" in done.out + done.err) == (2, True)


def test_a_value_set_that_matches_no_chart_is_no_pass():
    chart("charts/web", config_map())
    write(".lintkit.yaml", "version: 1\nvalue-sets: {prod: {set: [a=b], charts: [chart/web]}}\n")
    assert report("check", ".").found == [("warning", "not-checked")]


def test_a_claim_that_copies_its_volume_name_through_lookup_is_unchanged():
    stored = '(lookup "v1" "PersistentVolumeClaim" .Release.Namespace "data")'
    copied = "{{ with " + stored + " }}volumeName: {{ .spec.volumeName }}, {{ end }}accessModes"
    folder = chart("web", claim().replace("{accessModes", "{ " + copied))
    assert report("diff", folder, folder).found == []


def test_an_installed_manifest_lacks_the_crds_that_are_installed():
    folder = chart("web", widget(), files={"crds/widget.yaml": widget_crd()})
    old = write("old.yaml", "---\n# Source: demo/templates/all.yaml\n" + widget())
    assert report("diff", old, folder).found == []


def test_a_large_file_that_is_no_manifest_is_skipped():
    write("apps/a.yaml", config_map())
    write("apps/data.json", '{"rows": "' + "x" * 80_000_000 + '"}')
    assert report("check", "apps").found == []


# Each file gives one Service its port, so a bad number in any of them breaks a release.
READ_BY_A_RELEASE = {
    "charts/web/templates/all.yaml": service("own", port=81),
    "charts/web/values.yaml": "default: 81\n",
    "charts/web/files/port.txt": "81",
    "charts/web/charts/cache/values.yaml": "port: 81\n",
    "libraries/common/templates/_port.tpl": '{{ define "common.port" }}81{{ end }}',
    "shared/linked.tpl": service("linked", port=81),
    "values/prod.yaml": "given: 81\n",
    "k8s/base/service.yaml": service("base", port=81),
    "k8s/prod/patch.json": '[{"op": "add", "path": "/spec/ports/0/targetPort", "value": 81}]',
    "plain/service.yaml": service("plain", port=81),
}


def repository_of_many_inputs():
    ports = {
        "default": ".Values.default",
        "given": ".Values.given",
        "file": '.Files.Get "files/port.txt"',
        "library": 'include "common.port" .',
    }
    services = "---\n".join(service(name, port=f"{{{{ {port} }}}}") for name, port in ports.items())
    library = "dependencies: [{name: common, version: 1.0.0, repository: 'file://../../libraries/common'}]\n"
    chart("charts/web", name="web", metadata=library, files={"templates/services.yaml": services})
    chart("charts/web/charts/cache", service("cache", port="{{ .Values.port }}"), name="cache")
    chart("libraries/common", name="common", metadata="type: library\n")
    write("k8s/base/kustomization.yaml", "resources: [service.yaml]\n")
    write(
        "k8s/prod/kustomization.yaml", "resources: [../base]\npatches: [{path: patch.json, target: {kind: Service}}]\n"
    )
    write(".lintkit.yaml", "version: 1\nvalues: [values/prod.yaml]\n")
    for name, text in READ_BY_A_RELEASE.items():
        write(name, text)
    Path("charts/web/templates/linked.yaml").symlink_to("../../../shared/linked.tpl")
    commit()


@settings(max_examples=len(READ_BY_A_RELEASE))
@given(name=st.sampled_from(sorted(READ_BY_A_RELEASE)))
def test_whatever_file_breaks_a_release_against_and_changed_find_what_check_finds(name):
    def errors(done):
        return sorted((f["rule"], f["object"]["name"]) for f in done.findings if f["severity"] == "error")

    if not Path(".git").exists():
        repository_of_many_inputs()
    must("git", "checkout", "--quiet", ".")
    edit(name, "81", "70000")
    expected = errors(report("check", ".", "--build-dependencies"))
    assert [rule for rule, _ in expected] == ["invalid-port"]
    assert errors(against()) == errors(report("check", "--changed", "--build-dependencies", name)) == expected


def test_a_file_dependency_may_lie_inside_its_chart():
    chart("shop", metadata="dependencies: [{name: db, version: 1.0.0, repository: 'file://parts/db'}]\n")
    chart("shop/parts/db", service(port=0), name="db")
    assert report("check", ".").one("invalid-port")["file"] == "shop/parts/db/templates/all.yaml"


DEMANDING = config_map(value='{{ required "Give a key." .Values.key }}')


def test_a_found_chart_that_demands_values_is_not_checked_and_not_broken():
    chart("shop", DEMANDING, files={"templates/web.yaml": service(port=0)})
    done = report("check", ".")
    assert sorted(done.found) == [("error", "invalid-port"), ("warning", "not-checked")]
    assert done.one("not-checked")["message"] == "shop was not checked: it demands values: Give a key"
    assert "shop/ci/test-values.yaml" in done.one("not-checked")["help"]
    for asked in (["shop"], [".", "--set", "other=a"]):
        assert ("error", "render-failed") in report("check", *asked).found


@pytest.mark.parametrize(
    ("before", "found"), [(DEMANDING, ("warning", "not-checked")), (config_map(), ("error", "render-failed"))]
)
def test_only_a_new_demand_breaks_an_upgrade(before, found):
    chart("old/shop", before)
    chart("new/shop", DEMANDING + "  more: text\n")
    assert report("diff", "old", "new").found == [found]
