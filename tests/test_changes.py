"""What a diff says will change, in JSON and to people; and `render`."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from lintkit.manifest.parse import parse
from lintkit.report.yaml_text import as_yaml
from tests.repositories import flux_cluster, flux_kustomization
from tests.support import chart, commit, config_map, deployment, lintkit, refusal, report, service, widget, write

CONTAINER = ["spec", "template", "spec", "containers", "main"]
HOOK = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: job, annotations: {helm.sh/hook: "pre-upgrade"}}\n'


def files(old, new):
    return write("old.yaml", *old), write("new.yaml", *new)


def changes(old, new):
    return report("diff", *files(old, new)).json["changes"]


def fields(old, new):
    (change,) = changes([old], [new])
    return [tuple(field.values()) for field in change["fields"]]


def text(old, new, *options):
    return lintkit("diff", *files(old, new), *options).out


def container(line):
    return f"{deployment()}          {line}\n"


def with_spec(document, line):
    return document.replace("\nspec:\n", f"\nspec:\n  {line}\n")


def with_pod_annotation(value):
    return deployment().replace("      labels:", f"      annotations: {{checksum/config: {value}}}\n      labels:")


def test_each_action():
    forced = deployment("db").replace(
        "  name: db", "  name: db\n  annotations: {kustomize.toolkit.fluxcd.io/force: enabled}"
    )
    old, new = [deployment(), config_map("a"), forced], [deployment(image="web:2"), config_map("b")]
    found = changes(old, [*new, forced.replace("app: web", "app: db")])
    assert {each["object"]["name"]: (each["action"], each["restarts"]) for each in found} == {
        "web": ("update", True),
        "db": ("replace", True),
        "b": ("create", False),
        "a": ("delete", False),
    }
    assert "changes" not in report("check", "new.yaml").json


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("env: [{name: A, value: a}]", "env: [{name: A, value: b}]", [(["env", "A", "value"], "a", "b")]),
        ("", "env: [{name: A, value: a}]", [(["env", "A", "name"], None, "A"), (["env", "A", "value"], None, "a")]),
        ("env: [{name: A}, {name: B}]", "env: [{name: B}, {name: A}]", [(["env"], ["A", "B"], ["B", "A"])]),
        (
            "args: [b, c=1]",
            "args: [a, b, x, c=2]",
            [(["args", 0], None, "a"), (["args", 2], None, "x"), (["args", 3], "c=1", "c=2")],
        ),
        ("imagePullPolicy: Always", "", [(["imagePullPolicy"], "Always", "IfNotPresent")]),
        (
            "env: [{name: PASSWORD, value: a}]",
            "env: [{name: PASSWORD, value: b}]",
            [(["env", "PASSWORD", "value"], "***", "***")],
        ),
    ],
)
def test_fields_are_the_stored_leaves(old, new, expected):
    assert fields(container(old), container(new)) == [(CONTAINER + path, *values) for path, *values in expected]


def test_what_the_server_stores_alike_is_no_change():
    old, new = (container(f"resources: {{limits: {{cpu: {cpu}}}}}") for cpu in ("1000m", 1))
    assert changes([old, service()], [new, with_spec(service(), "type: ClusterIP")]) == []


def test_a_kind_with_no_schema_has_positions_and_keeps_types_apart():
    old, new = widget("[{name: a, up: 1}]"), widget("[{name: a, up: '1'}]")
    assert fields(old, new) == [(["size", 0, "up"], 1, "1")]
    assert 'size[a].up: 1 → "1"' in text([old], [new])


@pytest.mark.parametrize("line", ["paused: true", "replicas: 0"])
def test_pods_that_do_not_restart(line):
    (change,) = changes([with_spec(deployment(), line)], [with_spec(deployment(image="web:2"), line)])
    assert not change["restarts"]


def test_a_checksum_is_a_count_unless_it_is_why_pods_restart():
    assert "only because of checksum/config" in text([with_pod_annotation("a")], [with_pod_annotation("b")])
    printed = text([with_pod_annotation("a")], [with_pod_annotation("b").replace("web:1", "web:2")])
    assert "1 checksum" in printed
    assert "checksum/config" not in printed


def test_a_hook_is_listed_only_if_it_changes():
    assert report("diff", chart("old", HOOK, config_map()), "old").json["changes"] == []
    assert "ConfigMap/job (hook)" in lintkit("diff", "old", chart("new", HOOK + "data: {a: b}\n", config_map())).out


def test_a_generated_config_map_is_compared_with_the_one_before_it():
    for side, mode in (("old", "fast"), ("new", "safe")):
        write(f"{side}/kustomization.yaml", f"configMapGenerator: [{{name: conf, literals: [mode={mode}]}}]")
    printed = lintkit("diff", "old", "new").out
    assert "data.mode: fast → safe" in printed
    assert "  delete" not in printed
    assert sorted(each["action"] for each in report("diff", "old", "new").json["changes"]) == ["create", "delete"]


def test_an_encrypted_value_changes_with_its_ciphertext():
    def secret(data):
        values = {key: f"ENC[AES256_GCM,data:{each},iv:a,tag:b,type:str]" for key, each in (("a", "x"), ("b", data))}
        return f"apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\nstringData: {values}\nsops: {{mac: {data}}}\n"

    flux_cluster(flux_kustomization("apps", "decryption: {provider: sops}"))
    write("apps/db.yaml", secret("y"))
    commit()
    write("apps/db.yaml", secret("z"))
    (change,) = report("diff", "--against=main").json["changes"]
    assert change["fields"] == [{"path": ["stringData", "b"], "old": "***", "new": "***"}]


@pytest.mark.parametrize(
    "value",
    [
        '"a: 1\\npassword: WORD\\n"',
        '\'{"token":"WORD"}\'',
        "https://WORD@example.test",
        '"args: --password=WORD"',
        '"-----BEGIN PRIVATE KEY-----\\nWORD\\n-----END"',
    ],
)
def test_a_secret_in_a_text_is_masked_and_still_a_change(value):
    printed = text(*([config_map(value=value.replace("WORD", f"Hunter2{side}"))] for side in ("old", "new")))
    assert "data.mode: changes (masked)" in printed


def test_an_option_names_the_password_after_it():
    old, new = (container(f"args: [--password, Hunter2{side}, --mode, {side}]") for side in ("old", "new"))
    assert [values for _, *values in fields(old, new)] == [["***", "***"], ["old", "new"]]


def test_a_new_release_is_created_and_one_that_does_not_render_deletes_nothing():
    chart("old", config_map(), service())
    commit()
    chart("old", "{{ fail `no` }}")
    chart("new", config_map(), name="new")
    found = report("diff", "--against=main").json["changes"]
    assert [(each["release"], each["action"]) for each in found] == [("new", "create")]


def test_a_change_under_some_values_names_them():
    values = {"ci/a-values.yaml": "mode: a"}
    template = config_map(value='{{ .Values.mode | default "none" }}')
    chart("old", template, service(), files=values)
    chart("new", template.replace("none", "other"), service(port=81), files=values)
    printed = lintkit("diff", "old", "new").out
    assert "ConfigMap/settings of new with default values\n" in printed
    assert "Service/web\n" in printed


def test_a_large_change_stays_short_and_says_what_is_left_out():
    old, new = ([config_map(f"c{n}", f"{word}{n}") for n in range(200)] for word in "ab")
    printed = text([*old, service()], new)
    assert len(printed.splitlines()) < 70
    assert "delete     Service/web" in printed
    assert "more fields, which --format html shows" in printed


def test_the_comment_opens_with_deletions_and_images_and_their_text_stays_text():
    old, new = [deployment(), config_map(), service()], [deployment(image='"web:2|`<img>"')]
    printed = text(old, [*new, config_map(value='"```\\n</details><img>\\n/merge"')], "--format=markdown")
    assert printed.index("Service/web") < printed.index("| `web` | `1` |") < printed.index("<details")
    html = MarkdownIt("commonmark").enable("table").render(printed)
    assert (html.count("<td>"), html.count("<img"), html.count("</details>")) == (4, 0, html.count("<details"))
    assert "\n/merge" not in printed  # GitLab would obey it


def test_quiet_prints_findings_alone():
    assert text([deployment()], [deployment(image="web:2")], "--quiet") == ""
    printed = text([deployment()], [deployment(app="site")], "--quiet")
    assert printed.startswith("error[immutable-field]")
    assert "What changes" not in printed


def test_one_run_writes_several_formats():
    assert "Checked" in text(
        [deployment()], [deployment(image="web:2")], "--report=html=a.html", "--report=json=a.json"
    )
    assert Path("a.html").read_text(encoding="utf-8").lstrip().startswith("<!DOCTYPE html>")
    assert '"web:2"' in Path("a.json").read_text()
    assert "would overwrite" in refusal("check", "new.yaml", "--report=text=new.yaml")
    assert "FORMAT=FILE" in lintkit("check", "new.yaml", "--report=pdf=a").err


def test_render_prints_one_release_of_one_cluster():
    for cluster in ("north", "south"):
        write(f"clusters/{cluster}/all.yaml", flux_kustomization("shop"), flux_kustomization("blog"))
    write("shop/all.yaml", config_map(value='"yes"'))
    write("blog/all.yaml", service())
    commit()
    done = lintkit("render", ".", "--release=shop", "--cluster-name=south")
    assert (done.status, done.out.count("---"), parse(done.out)["data"]) == (0, 1, {"mode": "yes"})
    assert "flux-system/blog" in refusal("render", ".", "--release=absent")


def test_render_says_what_it_could_not_print():
    done = lintkit("render", chart("c", "{{ fail `give a name` }}"))
    assert (done.status, done.out) == (1, "")
    assert "give a name" in done.err


@given(st.text() | st.sampled_from(["yes", "y", "off", "0644", "0o17", "1e3", "1_0", "~", "<<", "a\n b \n\n", "\x85"]))
def test_rendered_text_reads_back(value):
    assert parse(as_yaml({"key": value, value or "a": [1]})) == {"key": value, value or "a": [1]}


def test_a_tag_in_a_charts_values_is_an_image():
    old, new = (widget(f"{{image: {{repository: example.test/web, tag: v{tag}}}}}") for tag in (1, 2))
    assert "image      example.test/web v1 → v2 in Widget/first" in text([old], [new])
