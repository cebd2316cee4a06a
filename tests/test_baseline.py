"""What a baseline or an ignore must not hide."""

import json
from pathlib import Path

from tests.support import chart, deployment, lintkit, report, service, write


def with_variables(*values):
    write("a.yaml", deployment() + f"          env: [{', '.join(f'{{name: V{v}, value: {v}}}' for v in values)}]\n")


def test_one_entry_hides_one_finding_and_the_new_one_is_shown():
    with_variables(1)
    lintkit("check", "a.yaml", "--write-baseline=b.json")
    with_variables("text", 1)
    assert report("check", "a.yaml", "--baseline=b.json").found == []
    with_variables("true", 1)
    assert ".env[0]" in report("check", "a.yaml", "--baseline=b.json").one("wrong-type")["field"]


def test_an_entry_without_a_count_hides_what_it_always_did():
    with_variables(1, "true")
    field = "spec.template.spec.containers[].env[].value"
    entry = {"file": "a.yaml", "object": "default/Deployment/web", "rule": "wrong-type", "field": field}
    write("b.json", json.dumps({"version": 1, "findings": [{**entry, "severity": "error"}]}))
    assert report("check", "a.yaml", "--baseline=b.json").found == []


def test_a_chart_that_was_never_rendered_does_not_pass():
    chart("c", service(port=0), metadata="dependencies: [{name: db, version: 1.0.0}]")
    lintkit("check", "c", "--write-baseline=b.json")
    assert report("check", "c", "--baseline=b.json").found == [("warning", "dependency-missing")]


def test_each_of_many_ignores_finds_its_own_finding():
    patterns = ["object: Service/s0", "object: '*/Service/s1'", "object: '*/*s2*'", "object: 'Service/[s]3'"]
    patterns += ["path: '**/4.yaml'", "path: ./d5/", "path: 'd?/6.yaml'"]
    for number in range(8):
        write(f"d{number}/{number}.yaml", service(f"s{number}", port=70000))
    write(".lintkit.yaml", "version: 1\nignore:\n" + "".join(f"- {{{p}, reason: r}}\n" for p in patterns))
    assert [finding["object"]["name"] for finding in report("check", ".").findings] == ["s7"]


def test_an_entry_that_was_stored_with_a_token_still_matches():
    write("app/kustomization.yaml", "resources: ['https://Token@example.test/base.yaml?private_token=Token']")
    lintkit("check", "app", "--write-baseline=b.json")
    stored = Path("b.json").read_text()
    assert "Token" not in stored
    write("b.json", stored.replace("://", "://Token@").replace("***", "Token"))
    assert report("check", "app", "--baseline=b.json").found == []
