"""Options, exit status, JSON and the Python API: what programs rely on."""

import os
import pty
import subprocess
from pathlib import Path

import pytest

import lintkit as api
from tests.support import (
    NEW_SHOP,
    OLD_SHOP,
    chart,
    claim,
    config_map,
    deployment,
    lintkit,
    must,
    package,
    refusal,
    report,
    service,
    widget,
    widget_crd,
    write,
)

SHOP = [("error", "immutable-field"), ("error", "needs-adoption"), ("warning", "selector-no-match")]


def test_diff_of_two_archives(each_helm):
    done = report("diff", package(OLD_SHOP), package(NEW_SHOP))
    assert (done.status, done.found) == (1, SHOP)
    finding = done.one("immutable-field")
    assert finding["object"] == {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "namespace": "default",
        "name": "rel-web",
    }
    assert finding["file"] == "shop-1.5.0.tgz/shop/templates/deployment.yaml"
    assert (finding["line"], finding["column"], finding["rendered_line"]) == (None, None, 8)
    assert '"shop"' in finding["message"] and '"shop-web"' in finding["message"]
    assert finding["related"][0]["file"] == "shop-1.4.0.tgz/shop/templates/deployment.yaml"
    assert done.json["version"] == 1
    assert done.json["summary"] == {"objects": 4, "errors": 2, "warnings": 1, "notes": 0, "suppressed": 0, "skipped": 0}


def test_text_report():
    write("old.yaml", deployment())
    write("new.yaml", deployment(app="site"))
    lines = lintkit("diff", "old.yaml", "new.yaml").out.splitlines()
    assert lines[0].startswith("error[immutable-field]: Deployment/web: spec.selector")
    assert lines[1:9] == [
        "  --> new.yaml:8:7",
        "   |",
        " 8 |       app: site",
        "   |       ^^^^^^^^^",
        "  ::: old.yaml:8:7",
        "   |",
        " 8 |       app: web",
        "   |       -------- was installed as",
    ]
    counts = "Checked 1 release (1 object): 1 error."
    assert lines[-1] == f"{counts} Applying this would fail on Kubernetes 1.34 with kubectl."


def test_text_groups_objects_with_one_cause_and_json_does_not():
    write("all.yaml", *(service(f"web-{n}", port=70000) for n in range(4)))
    assert lintkit("check", "all.yaml").out.count("error[") == 1
    assert report("check", "all.yaml").json["summary"]["errors"] == 4


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal_only(env, coloured):
    write("a.yaml", service(port=0))
    assert "\x1b" not in lintkit("check", "a.yaml").out
    reader, terminal = pty.openpty()
    subprocess.run(["lintkit", "check", "a.yaml"], stdout=terminal, env={**os.environ, "TERM": "xterm", **env})
    assert (b"\x1b[31m" in os.read(reader, 65536)) == coloured


@pytest.mark.parametrize(("level", "status"), [(None, 1), ("note", 1), ("warning", 1), ("error", 0), ("never", 0)])
def test_fail_on(level, status):
    write("a.yaml", deployment(), service(app="website"))
    assert lintkit("check", "a.yaml", *(["--fail-on", level] if level else [])).status == status


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check", "absent.yaml"], "absent.yaml does not exist"),
        (["check", "empty"], "no Kubernetes object in empty"),
        (["diff", "empty", "a.yaml"], "no Kubernetes object in empty"),
        (["diff", "-", "-"], "Only one side"),
        (["check", "a.yaml", "--kube-version", "latest"], "not a Kubernetes version"),
        (["check", "a.yaml", "--kube-version", "1.9"], "not 1.9"),
        (["check", "a.yaml", "--helm-version", "2"], "not a Helm version"),
        (["check", "a.yaml", "--release-name", "--debug"], "not a valid release name"),
        (["check", "a.yaml", "-f", "https://127.0.0.1/values.yaml"], "Cannot read"),
        (["check", "a.yaml", "--output", "absent/out.txt"], "Cannot write"),
        (["check", OLD_SHOP, "--set", "a"], 'key "a" has no value'),
    ],
)
def test_what_lintkit_cannot_do_is_one_sentence(arguments, words):
    write("a.yaml", config_map())
    write("empty/notes.yaml", "colour: blue\n")
    assert words in refusal(*arguments)


def test_only_charts_need_helm():
    write("a.yaml", config_map())
    env = {"PATH": str(Path(must("which", "lintkit").strip()).parent), "HELM_BIN": ""}
    assert lintkit("check", "a.yaml", env=env).status == 0
    assert "lintkit install-helm" in refusal("check", OLD_SHOP, env=env)


def test_install_helm_provides_the_last_resort():
    env = {"PATH": str(Path(must("which", "lintkit").strip()).parent), "HELM_BIN": ""}
    assert Path(must("lintkit", "install-helm", env=env).strip()).is_file()
    assert report("check", OLD_SHOP, env=env).found == []


def test_allow_empty():
    Path("empty").mkdir()
    assert lintkit("check", "empty", "--allow-empty") == (0, "Nothing to check.\n", "")


@pytest.mark.parametrize("version", ["1.25", "v1.25.3", "1.25.3-eks-abc", "v1.25.3+k3s1"])
def test_kube_version_spellings(version):
    write("a.yaml", "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\n")
    assert report("check", "a.yaml", "--kube-version", version).found == [("error", "removed-api")]


def test_a_refusal_by_one_helm_is_a_warning_that_names_it():
    chart("c", config_map() + "colour: blue\n")
    assert "only Helm 4 refuses" in report("check", "c").one("unknown-field")["message"]
    assert report("check", "c").found == [("warning", "unknown-field")]
    assert report("check", "c", "--helm-version", "4").found == [("error", "unknown-field")]


def test_only_helm_3_is_assumed_on_old_servers():
    done = report("check", chart("c", config_map()), "--kube-version", "1.18")
    assert done.json["assumed"]["deployers"] == ["Helm 3.19.0"]


def test_a_refusal_by_both_helms_for_different_reasons_is_an_error():
    chart("c", deployment(), deployment(app="site"))
    assert {("error", "duplicate-object"), ("error", "immutable-field")} <= set(report("check", "c").found)


def test_plain_files_are_a_helm_release_only_when_they_say_so():
    write("plain.yaml", widget_crd(), widget())
    write("rendered.yaml", "# Source: c/templates/a.yaml\n" + widget_crd(), "# Source: c/templates/b.yaml\n" + widget())
    assert report("check", "plain.yaml").found == []
    assert report("check", "plain.yaml", "--helm-version", "3").found == [("error", "kind-not-served")]
    assert report("check", "rendered.yaml").found == [("error", "kind-not-served")]


@pytest.mark.parametrize(
    ("helm", "deleted"), [("3.16.4", False), ("3.17.1", False), ("4.0.0", True), ("4.1.0", True), ("4.1.1", False)]
)
def test_some_helms_delete_what_changes_its_api_version(helm, deleted):
    scaler = "kind: HorizontalPodAutoscaler\nmetadata: {name: a}\n"
    scaler += "spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}\n"
    write("old.yaml", "apiVersion: autoscaling/v1\n" + scaler)
    write("new.yaml", "apiVersion: autoscaling/v2\n" + scaler)
    done = report("diff", "old.yaml", "new.yaml", "--helm-version", helm)
    assert done.found == [("warning", "data-loss")] * deleted + [("warning", "needs-adoption")]
    assert (
        "kubectl label horizontalpodautoscalers.autoscaling/a --namespace=default" in done.one("needs-adoption")["help"]
    )
    assert report("diff", "old.yaml", "new.yaml", "--helm-version", "3.1.2").found == [("error", "needs-adoption")]
    assert report("diff", "old.yaml", "new.yaml").found == [("note", "needs-adoption")]


def test_what_fails_only_a_fresh_install_is_a_warning_in_a_diff():
    chart("old", widget_crd())
    chart("new", widget_crd(), widget())
    assert report("diff", "old", "new").found == [("warning", "kind-not-served")]


def test_a_removed_api_does_not_hide_the_other_findings():
    write("old.yaml", deployment().replace("apps/v1", "extensions/v1beta1"), claim())
    write("new.yaml", deployment(app="site"))
    rules = {rule for _, rule in report("diff", "old.yaml", "new.yaml", "--helm-version", "3").found}
    assert rules == {"removed-api", "immutable-field", "needs-adoption", "data-loss"}


def test_python_api():
    result = api.diff(OLD_SHOP, NEW_SHOP, api.Options(helm_version="3", values=api.Values(set=["storage=5Gi"])))
    assert sorted((finding.severity, finding.rule) for finding in result.findings) == SHOP
    worst = result.findings[-1]
    assert (worst.object.name, Path(worst.file).name, worst.line, worst.column) == ("rel-web", "deployment.yaml", 8, 7)
    assert api.check(OLD_SHOP).findings == []
    with pytest.raises(api.LintkitError, match="does not exist"):
        api.check(["absent"])


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_script(shell):
    assert "_LINTKIT_COMPLETE" in must("lintkit", "completion", shell)


def test_completion_in_bash():
    script = 'eval "$(lintkit completion bash)"; COMP_WORDS=(lintkit explain immu); COMP_CWORD=2; '
    assert must("bash", "-c", script + '_lintkit_completion lintkit; echo "${COMPREPLY[@]}"') == "immutable-field\n"


def test_progress_on_a_terminal_during_a_long_run():
    slow = "{{ range until 8000 }}{{ range until 8000 }}{{ end }}{{ end }}"
    for name in "ab":
        chart(name, slow + config_map())
    reader, terminal = pty.openpty()
    done = subprocess.run(["lintkit", "check", ".", "--jobs=1"], stdout=subprocess.PIPE, stderr=terminal)
    os.write(terminal, b".")
    assert b"Checking 1/2" in os.read(reader, 65536)
    assert b"Checking" not in done.stdout


def test_shards_with_one_selector_are_reported_and_their_service_is_not():
    write("a.yaml", deployment("shard-0"), deployment("shard-1"), service())
    assert [finding["object"]["name"] for finding in report("check", "a.yaml").findings] == ["shard-0", "shard-1"]


@pytest.mark.parametrize(("options", "told"), [(["--helm-version=4"], True), ([], False)])
def test_only_helm_4_may_send_two_copies_at_once(options, told):
    write("a.yaml", service(port=80), service(port=81))
    done = lintkit("check", "a.yaml", *options)
    assert "warning[duplicate-object]" in done.out
    assert ("at the same moment" in done.out) == told
