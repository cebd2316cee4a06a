"""What is a manifest, what belongs together, and files as people save them."""

import json
import os
from pathlib import Path

import pytest

from lintkit.manifest.parse import parse
from tests.support import (
    NEW_SHOP,
    OLD_SHOP,
    chart,
    claim,
    commit,
    config_map,
    deployment,
    must,
    package,
    report,
    service,
    widget,
    widget_crd,
    write,
)

CLEAN = deployment() + "---\n" + service(app="website") + "---\n" + service("other", port=70000)
EXPECTED = [("error", "invalid-port"), ("warning", "selector-no-match")]
OBJECTS = [parse(document) for document in CLEAN.split("---\n")]
AS_LIST = {"apiVersion": "v1", "kind": "List", "items": OBJECTS}
ANCHORED = CLEAN.replace("matchLabels:", "matchLabels: &labels").replace(
    "labels:\n        app: web", "labels:\n        <<: *labels"
)
SERVED = "  uid: 5b1f6f1c-0000-4000-8000-000000000000\n  resourceVersion: '812'\n  generation: 3\n"
SERVED += "  creationTimestamp: '2025-01-31T10:00:00Z'\n  name: web\n"
FORMS = {
    "utf-8-bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "line-separator-in-a-value": CLEAN.replace("image: web:1", 'image: web:1\n          args: ["a\u2028b"]').encode(),
    "latin-1-comment": ("# café\n" + CLEAN).encode("latin-1"),
    "powershell": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "empty-documents": ("---\n# nothing\n---\n\n---\n" + CLEAN + "...\n--- # end\n").encode(),
    "no-final-newline": CLEAN.rstrip().encode(),
    "anchors-and-merge-keys": ANCHORED.encode(),
    "flow-style": CLEAN.replace("- name: main\n          image: web:1", "- {name: main, image: web:1}").encode(),
    "json-list": json.dumps(AS_LIST, indent="\t").encode(),
    "json-stream": "\n".join(json.dumps(body, indent=2) for body in OBJECTS).encode(),
    "kubectl-get": CLEAN.replace("  name: web\n", SERVED).replace("---", "status: {}\n---").encode(),
    "oci-pull": f"Pulled: example.test/c:1\nDigest: sha256:00\n---\n{CLEAN}".encode(),
    "dry-run": (
        "NAME: rel\nLAST DEPLOYED: Fri Jan 31 10:00:00 2025\nNAMESPACE: default\nSTATUS: pending-install\nHOOKS:\n"
        f"---\n{config_map()}MANIFEST:\n---\n{CLEAN}\nNOTES:\n1. Get the URL: run this\n---\n\tdone\n"
    ).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_findings(form):
    Path("folder").mkdir()
    Path("folder/a.yaml").write_bytes(FORMS[form])
    named = report("check", "folder/a.yaml")
    assert named.found == report("check", "folder").found == report("check", "-", stdin=FORMS[form]).found == EXPECTED
    lines = FORMS[form].decode(json.detect_encoding(FORMS[form]), "replace").split("\n")
    assert "70000" in lines[named.one("invalid-port")["line"] - 1]


@pytest.mark.parametrize("name", ["a.yml", "A.YAML", "my files/größe 日本.yaml", "-a.yaml"])
@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_any_file_name_in_any_locale(name, locale):
    write(name, CLEAN.replace("name: main", "name: main # größe"))
    done = report("check", ".", env={"LC_ALL": locale})
    assert (done.found, done.findings[0]["file"]) == (EXPECTED, name)


def test_carriage_returns_alone_hide_no_document():
    Path("a.yaml").write_bytes(CLEAN.replace("\n", "\r").encode())
    assert report("check", "a.yaml").found == EXPECTED


def test_text_report_in_an_ascii_locale():
    write("größe.yaml", service("größe"))
    assert "größe" in must(
        "lintkit", "check", ".", "--fail-on=never", env={"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}
    )


def test_what_helm_prints(each_helm):
    write("rendered.yaml", must(each_helm, "template", "rel", NEW_SHOP))
    must(each_helm, "template", "rel", NEW_SHOP, "--output-dir", "tree")
    assert report("check", "rendered.yaml").found == report("check", "tree").found == [("warning", "selector-no-match")]


def test_an_output_tree_is_one_release_across_its_folders(each_helm):
    chart("c", service(app="website"))
    chart("c/charts/part", deployment(), name="part")
    must(each_helm, "template", "rel", "c", "--output-dir", "tree")
    assert report("check", "tree").found == [("warning", "selector-no-match")]


def test_whole_renders_side_by_side_are_separate_releases():
    for name in ("dev", "prod"):
        write(f"{name}.yaml", must(os.environ["HELM3"], "template", "rel", OLD_SHOP, f"--set=image={name}"))
    assert report("check", ".").found == []


def test_an_installed_manifest_against_a_chart():
    write("installed.yaml", must(os.environ["HELM3"], "template", "rel", OLD_SHOP, "--include-crds"))
    assert report("diff", "installed.yaml", NEW_SHOP).found == report("diff", OLD_SHOP, NEW_SHOP).found


def test_files_meet_within_a_folder_only():
    write("dev/deployment.yaml", deployment())
    write("dev/service.yaml", service(app="website"))
    write("prod/deployment.yaml", deployment(image="web:2"))
    assert report("check", ".").found == [("warning", "selector-no-match")]
    assert report("check", "dev/deployment.yaml", "dev/service.yaml").found == [("warning", "selector-no-match")]


def test_alternatives_in_one_folder_are_each_compared_with_themselves():
    write("old/a.yaml", deployment())
    write("old/b.yaml", deployment(app="site"))
    assert report("diff", "old", "old").found == [("warning", "duplicate-object")]


def test_crds_are_visible_to_all_sets_and_through_the_option():
    write("app/widget.yaml", widget("large"))
    assert report("check", "app").found == [("note", "unknown-kind")]
    chart("operator", widget_crd())
    assert [severity for severity, _ in report("check", ".").found] == ["error"]
    assert report("check", "app", "--crds", "operator").found == report("check", ".").found


def test_crds_that_disagree_decide_nothing():
    write("a/crd.yaml", widget_crd())
    write("b/crd.yaml", widget_crd("{type: string}"))
    write("c/widget.yaml", widget("large"))
    assert report("check", ".").found == [("note", "unknown-kind")]


def test_what_is_no_manifest_is_skipped_and_counted():
    write("a.yaml", config_map())
    write("compose.yaml", "services: {web: {image: web}}\n")
    write("package.json", '{"name": "web"}')
    write("ansible.yaml", config_map(name="{{ name }}"))
    write("jinja.yaml", "{% if wanted %}\n" + config_map() + "{% endif %}\n")
    write("envsubst.yaml", config_map().replace("ConfigMap", "${KIND}"))
    write("kind.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n")
    chart("library", metadata="type: library\n")
    must("tar", "-czf", "backup.tgz", "a.yaml")
    done = report("check", ".")
    assert (done.found, done.json["summary"]["objects"], done.json["summary"]["skipped"]) == ([], 1, 8)
    assert report("check", "compose.yaml").found == [("error", "missing-field")]
    assert report("check", "library").found == [("error", "render-failed")]


@pytest.mark.parametrize(("files", "objects", "severity"), [(2, 2, "warning"), (2, 3, "note"), (3, 1, "note")])
def test_files_that_share_much_are_alternatives(files, objects, severity):
    for file in ("install", "install-ha", "install-small")[:files]:
        write(f"deploy/{file}.yaml", *(config_map(f"part-{number}", value=file) for number in range(objects)))
    assert set(report("check", ".").found) == {(severity, "duplicate-object")}
    assert ("warning", "duplicate-object") in report("check", "deploy/install.yaml", "deploy/install-ha.yaml").found


def test_a_large_crd_is_no_error_where_nothing_says_how_it_is_applied():
    write("crd.yaml", widget_crd(f"{{type: object, description: {'word ' * 60_000}}}"))
    write("kustomization.yaml", "resources: [crd.yaml]\n")
    commit()
    assert report("check", ".").found == [("note", "object-too-large")]
    assert report("check", "crd.yaml").found == [("error", "object-too-large")]


@pytest.mark.parametrize("port", ["${PORT}", "WEB_PORT"])
def test_a_placeholder_in_a_walked_file_is_no_error(port):
    write("a.yaml", service(port=port))
    assert {severity for severity, _ in report("check", ".").found} == {"note"}
    assert report("check", "a.yaml").status == 1


@pytest.mark.parametrize(("namespace", "severity"), [("$NAMESPACE", "note"), ("elsewhere", "warning")])
def test_a_reference_by_a_placeholder_does_not_dangle(namespace, severity):
    binding = f"""\
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{name: web}}
roleRef: {{apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}}
subjects: [{{kind: ServiceAccount, name: web, namespace: {namespace}}}]
"""
    write("a.yaml", "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: web}\n", binding)
    assert report("check", ".").found == [(severity, "dangling-reference")]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (b"apiVersion: v1\nkind: ConfigMap\nmetadata:\n\tname: a\n", 4, "cannot start any token"),
        (b"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n data: {}\n", 5, "expected key"),
        (b"apiVersion: v1\nkind: ConfigMap\nmetadata: *missing\n", 3, "no anchor"),
        (b"apiVersion: v1\nkind: ConfigMap\ndata: {a: \x07}\n", 3, "control characters"),
        (
            f"{config_map()}---{config_map('other')}".encode(),
            7,
            "`---`",
        ),
    ],
)
def test_a_broken_file_is_a_finding_and_the_others_are_still_checked(text, line, words):
    Path("broken.yaml").write_bytes(text)
    write("other.yaml", service(port=70000))
    done = report("check", ".")
    assert done.found == [("error", "invalid-port"), ("error", "invalid-yaml")]
    finding = done.one("invalid-yaml")
    assert (finding["file"], finding["line"], finding["object"]) == ("broken.yaml", line, None)
    assert words in finding["message"]


def test_a_folder_of_charts_archives_and_files():
    chart("charts/a", service(port=0))
    package(chart("source", service(port=0)), "charts")
    write("charts/plain/a.yaml", service(port=0))
    files = [finding["file"] for finding in report("check", "charts").findings]
    assert files == [
        "charts/a/templates/all.yaml",
        "charts/demo-1.0.0.tgz/demo/templates/all.yaml",
        "charts/plain/a.yaml",
    ]


def test_two_folders_are_compared_part_by_part():
    chart("old/web", deployment())
    chart("new/moved", deployment(app="site"))
    write("old/a/claim.yaml", claim())
    write("new/b/data.yaml", claim())
    assert report("diff", "old", "new").found == [("error", "immutable-field")]


def test_one_large_set_is_read_by_several_processes_alike():
    for number in range(4):
        write(f"{number}.yaml", "#" * 100_000 + "\n" + deployment(f"d{number}"), service(f"s{number}", port=0))
    assert report("check", ".", "--jobs", "3").out == report("check", ".", "--jobs", "1").out


def test_jobs_and_shards_do_not_change_the_findings():
    for number in range(5):
        chart(f"c{number}", service(f"s{number}", port=0))
    whole = report("check", ".", "--jobs", "1")
    assert report("check", ".", "--jobs", "3").out == whole.out
    shards = [report("check", ".", "--shard", f"{index}/2").findings for index in (1, 2)]
    assert sorted(shards[0] + shards[1], key=lambda finding: finding["file"]) == whole.findings
    assert [len(shard) for shard in shards] == [3, 2]


@pytest.mark.parametrize(
    ("spec", "line"),
    [
        ("spec:\n  type: Wrong\n  ports: [{port: 80}]\n", 5),
        ("spec:\n  type: NodePort\n  ports: [{port: 80}]\n  type: Wrong\n", 7),
        ("spec:\n  type: NodePort\nspec:\n  ports: [{port: 80}]\n  type: Wrong\n", 8),
        ("spec: {type: NodePort, ports: [{port: 80}],\n type: Wrong}\n", 5),
    ],
)
def test_a_finding_lands_on_the_last_of_a_key_that_is_written_twice(spec, line):
    write("a.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n" + spec)
    assert [each["line"] for each in report("check", "a.yaml").findings if "Wrong" in each["message"]] == [line]


def test_a_found_file_of_an_unknown_kind_may_get_its_name_from_a_tool():
    write("ci/build.yaml", "apiVersion: example.test/v1\nkind: Workflow\nmetadata: {namespace: ci}\n")
    assert ("note", "missing-field") in report("check", ".").found
    assert ("error", "missing-field") in report("check", "ci/build.yaml").found
