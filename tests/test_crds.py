"""What findings about CRDs and custom resources say, and the limits on their work. See also testdata/verdicts."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random
from typing import Any

import pytest

import lintkit
from conformance import crd_mutations
from conformance.crd_mutations import definition, resource
from conformance.edits import random_edit
from lintkit.crd.definition import Definition
from lintkit.crd.request import DefinitionRequest, ResourceRequest, same_definition
from lintkit.kube.verdict import Client, Problem, RequestContext

Manifest = dict[str, Any]

SCHEMA = "spec.versions[0].schema.openAPIV3Schema.properties.spec"
RULES = "x-kubernetes-validations"
INTEGER = {"type": "integer"}


def fields(**properties: Any) -> Manifest:
    return {"type": "object", "properties": properties}


def written(folder: Path, name: str, manifest: Manifest) -> str:
    (folder / name).write_text(json.dumps(manifest, indent=1))
    return str(folder / name)


def context(minor: int = 34) -> RequestContext:
    return RequestContext(minor, "default", lambda key: None)


def created(schema: Manifest, value: Any) -> list[Problem]:
    request = ResourceRequest(resource("a", value), Definition(definition("a", schema)), context())
    return request.create(Client.HELM3).problems


def updated(schema: Manifest, old: Any, new: Any, minor: int = 34) -> list[str]:
    """The resource was stored under a schema that allowed anything."""
    before = Definition(definition("a", {"x-kubernetes-preserve-unknown-fields": True}))
    live = ResourceRequest(resource("a", old), before, context(minor)).create(Client.HELM3).live
    request = ResourceRequest(resource("a", new), Definition(definition("a", schema)), context(minor))
    return [problem.rule.id for problem in request.update(live, Client.HELM3).problems]


def test_many_defaults_are_one_finding_with_the_repair(tmp_path: Path) -> None:
    schema = fields(**{f"f{index}": {**INTEGER, "default": 1} for index in range(300)})
    old = written(tmp_path, "old.json", definition("a", {"type": "object"}, beta=True))
    new = written(tmp_path, "new.json", definition("a", schema))
    report = lintkit.diff(old, new, lintkit.Options(kube_version="1.21", helm_version="4"))
    [error] = [finding for finding in report.findings if finding.severity == "error"]
    assert (error.rule, error.field) == ("crd-defaults-unpruned", f"{SCHEMA}.properties.f0.default")
    assert "`preserveUnknownFields: false`" in error.help
    assert "--force-conflicts" in error.help


@pytest.mark.parametrize(
    ("beta", "root"),
    [(False, SCHEMA), (True, "spec.validation.openAPIV3Schema.properties.spec")],
    ids=["v1", "v1beta1"],
)
def test_a_breach_is_placed_in_the_manifest_as_written(tmp_path: Path, beta: bool, root: str) -> None:
    file = written(tmp_path, "crd.json", definition("a", fields(size={"minimum": 1}), beta))
    found = {f.field: f.severity for f in lintkit.check(file, lintkit.Options(kube_version="1.21")).findings}
    assert found[f"{root}.properties.size.type"] == ("warning" if beta else "error")


def test_a_rule_that_does_not_compile_needs_no_evaluator(tmp_path: Path) -> None:
    schema = {**fields(size={**INTEGER, "default": "big"}), RULES: [{"rule": "self.sise > 0"}]}
    file = written(tmp_path, "crd.json", definition("a", schema))
    script = f"import sys, lintkit; print(lintkit.check([{file!r}]).findings, sorted(sys.modules))"
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "crd-invalid-default" in output
    assert "did you mean size?" in output
    assert "'cel_expr_python'" not in output


def test_a_definition_too_large_for_kubectl_passes_with_helm(tmp_path: Path) -> None:
    file = written(tmp_path, "crd.json", definition("a", {"type": "object", "description": "x" * 270_000}))
    assert [finding.rule for finding in lintkit.check([file]).findings] == ["object-too-large"]
    assert not lintkit.check(file, lintkit.Options(helm_version="3")).findings


def test_spelling_out_a_default_is_the_same_definition() -> None:
    plain, beta = definition("a", INTEGER), definition("a", INTEGER, beta=True)
    assert not same_definition(plain, beta)
    beta["spec"] |= {"preserveUnknownFields": False, "conversion": {"strategy": "None"}}
    assert same_definition(plain, beta)
    assert not same_definition(definition("a", {"default": 1}), definition("a", {"default": True}))


def test_a_failed_rule_gives_its_message_at_its_field() -> None:
    rule = {"rule": "self.size < 3", "messageExpression": "'%d is too big'.format([self.size])", "fieldPath": ".size"}
    [problem] = created({**fields(size=INTEGER), RULES: [rule]}, {"size": 7})
    assert (problem.path, problem.message) == (("spec", "size"), "breaks a rule of the CRD: 7 is too big")


def test_ratcheting_forgives_only_what_is_unchanged() -> None:
    schema = fields(a={**INTEGER, "maximum": 1}, b=INTEGER, c={**INTEGER, RULES: [{"rule": "self < 2"}]})
    old = {"a": 5, "b": 1, "c": 5}
    assert updated(schema, old, {**old, "b": 2}) == []
    assert updated(schema, old, {**old, "a": 6, "c": 6}) == ["resource-invalid", "resource-rule-failed"]
    assert updated(schema, old, {**old, "b": 2}, minor=29) == ["resource-invalid", "resource-rule-failed"]


def doubling(times: int) -> str:
    return "[self]" + ".map(a, a + a)" * times + "[0].size() == 0"


@pytest.mark.parametrize(
    ("schema", "rule", "value"),
    [
        ({"type": "array", "maxItems": 900, "items": INTEGER}, "!self.all(a, self.all(b, a == b))", [0] * 900),
        ({"type": "array", "items": INTEGER}, "self.all(a, self.all(b, self.all(c, a == c)))", [0] * 5000),
        ({"type": "array", "maxItems": 1, "items": INTEGER}, doubling(25), [0]),
        ({"type": "string", "maxLength": 9000}, "self.replace('', self) == ''", "a" * 9000),
        ({"type": "string"}, "self.matches('(.?){1000}b')", "a" * 500_000),
        ({"type": "string", "pattern": "(.?){1000}b"}, "true", "a" * 500_000),
        (INTEGER, "[self]" + ".map(a, {a: a})" * 40 + ".size() == 0", 0),
        (INTEGER, "[self]" + ".transformList(i, v, v)" * 40 + ".size() == 0", 0),
        (INTEGER, "(" * 5000 + "false" + ")" * 5000, 0),
    ],
    ids=["loops", "estimate", "doubling", "replace", "matches", "pattern", "types", "chain", "nesting"],
)
def test_what_costs_too_much_is_a_note(schema: Manifest, rule: str, value: Any) -> None:
    problems = created({**schema, RULES: [{"rule": rule}]}, value)
    assert [(problem.rule.id, problem.severity) for problem in problems] == [("rule-not-evaluated", "note")]


def test_a_pattern_that_would_backtrack_gets_its_verdict() -> None:
    assert [problem.rule.id for problem in created({"type": "string", "pattern": "^(a+)+$"}, "a" * 9000 + "!")] == [
        "resource-invalid"
    ]


@pytest.mark.parametrize("generator", crd_mutations.GENERATORS)
def test_spoiled_input_raises_nothing_and_is_left_alone(generator: str) -> None:
    for seed in range(40):
        rng, minor = Random(seed), (21, 34)[seed % 2]
        mutation = crd_mutations.GENERATORS[generator](rng, "a", minor)
        inputs = [random_edit(rng, each).applied_to(each) for each in (mutation.new, *mutation.crds)]
        before = json.dumps(inputs)
        old, new = (
            ResourceRequest(each, Definition(inputs[1]), context(minor))
            if mutation.crds
            else DefinitionRequest(each, context(minor))
            for each in (mutation.old or mutation.new, inputs[0])
        )
        for client in Client:
            new.update(old.create(client).live, client)
            unchanged = new.update(new.create(client).live, client).problems
            assert not [p for p in unchanged if p.rule.id in ("crd-breaking-change", "crd-version-dropped")]
        assert json.dumps(inputs) == before
