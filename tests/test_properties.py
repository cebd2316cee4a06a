"""Properties that hold for any input. `--hypothesis-profile long` makes a fuzzer of them."""

import copy
import json
import os
import random
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

import lintkit
from conformance import builtin_mutations, cases
from lintkit.manifest import documents, quick, reference
from lintkit.manifest.parse import ParseError, parse
from tests.support import chart, run, widget, widget_crd, write


def objects_in(text):
    bodies = (parse(document.text) for document in documents.split(text))
    return [body for body in bodies if isinstance(body, dict) and isinstance(body.get("kind"), str)]


def plain_sets():
    texts = {text for case in cases.fixtures() if list(case.new) == [cases.TEMPLATE] for text in case.new.values()}
    for text in sorted(text for text in texts if "{{" not in text and len(text) < 5000):
        try:
            yield objects_in(text)
        except ParseError:
            continue


SEEDS = json.loads(json.dumps(builtin_mutations.seeds(34)).replace("NAME", "web"))
SETS = (
    [[body] for body in SEEDS]
    + [objects_in(f"{widget_crd()}---\n{widget()}")]
    + [bodies for bodies in plain_sets() if bodies]
)
SCALER = {"kind": "HorizontalPodAutoscaler", "metadata": {"name": "web"}}
WORDS = st.sampled_from(
    ["", "web", "None", "0", "1Gi", "50%", "a/b", "name", "kind", "type", "self", "List", "Secret", "v1"]
)
SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | WORDS
    | st.text(max_size=8)
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3), max_leaves=6
)
HELMS = st.sampled_from([None, "3", "4"])
KUBES = st.sampled_from(["1.17", "1.21", "1.25", "1.34", "1.37"])
CHANGE_RULES = {
    "immutable-field",
    "needs-adoption",
    "data-loss",
    "crd-breaking-change",
    "crd-not-upgraded",
    "selector-drops-pods",
}


def save(name, bodies):
    return write(name, *(json.dumps(body) + "\n" for body in bodies))


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def gist(result):
    return sorted((f.rule, f.severity, repr(f.object), f.field or "") for f in result.findings)


@given(st.sampled_from(SETS), st.data(), HELMS, KUBES)
def test_any_value_in_any_field_gives_findings_or_none(bodies, data, helm, kube):
    changed = copy.deepcopy(bodies)
    for _ in range(data.draw(st.integers(1, 3))):
        holders = [slot for body in changed for slot in slots(body)]
        holder, key = holders[data.draw(st.integers(0, len(holders) - 1))]
        holder[key] = data.draw(VALUES)
    old, new = save("old.yaml", bodies), save("new.yaml", changed)
    options = lintkit.Options(helm_version=helm, kube_version=kube, allow_empty=True)
    for result in (lintkit.check(new, options), lintkit.diff(old, new, options), lintkit.diff(new, old, options)):
        assert all(finding.message and finding.file for finding in result.findings)


@given(st.sampled_from(SETS), st.data())
def test_any_damage_to_the_text_gives_findings_or_none(bodies, data):
    text = "---\n".join(
        f"apiVersion: {body.get('apiVersion')}\n{json.dumps(body, indent=1)[2:-2]}\n" for body in bodies
    )
    raw = bytearray(text.replace(",\n", "\n").replace("\n ", "\n").encode())
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(raw)))
        marks = st.sampled_from(
            [b"\n---\n", b"&a ", b"*a", b"<<: ", b"!!int ", b"? ", b"\t", b"\r", b"\xc2\x85", b"{a: b:c}"]
        )
        raw[at : at + data.draw(st.integers(0, 3))] = data.draw(marks | st.binary(max_size=3))
    Path("a.yaml").write_bytes(raw)
    result = lintkit.check("a.yaml", lintkit.Options(allow_empty=True))
    assert all(finding.line is None or finding.line >= 1 for finding in result.findings)


@given(st.sampled_from(SETS), HELMS, KUBES)
@example([{**SCALER, "apiVersion": f"autoscaling/v{number}"} for number in (1, 2)], "4.0.0", "1.34")
def test_a_diff_with_itself_reports_no_change(bodies, helm, kube):
    path, options = save("a.yaml", bodies), lintkit.Options(helm_version=helm, kube_version=kube, allow_empty=True)
    on_install = {finding.rule for finding in lintkit.check(path, options).findings if finding.severity != "note"}
    about_change = {f.rule for f in lintkit.diff(path, path, options).findings if f.severity != "error"} & CHANGE_RULES
    assert about_change <= on_install | ({"data-loss"} if "helm.sh/hook" in path.read_text() else set())


@given(st.sampled_from(SEEDS), HELMS)
def test_a_valid_object_can_be_upgraded_to_itself(body, helm):
    path, options = save("a.yaml", [body]), lintkit.Options(helm_version=helm)
    assert not {finding.rule for finding in lintkit.diff(path, path, options).findings} & CHANGE_RULES


def shuffled(value, rng):
    if isinstance(value, dict):
        return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}
    return [shuffled(item, rng) for item in value] if isinstance(value, list) else value


@given(st.sampled_from(SETS), st.integers(), HELMS)
def test_the_order_of_keys_documents_and_files_does_not_matter(bodies, seed, helm):
    unique = list({(body["kind"], json.dumps(body.get("metadata", {}).get("name"))): body for body in bodies}.values())
    rng, options = random.Random(seed), lintkit.Options(helm_version=helm, allow_empty=True)
    files = [
        save(f"parts/{number}.yaml", [shuffled(body, rng)])
        for number, body in enumerate(rng.sample(unique, len(unique)))
    ]
    assert gist(lintkit.check(files, options)) == gist(lintkit.check(save("whole.yaml", unique), options))


NUMBERISH = st.text("0123456789" * 2 + "_.eExXoObB+-:af", min_size=1, max_size=7).filter(
    lambda text: text.strip("-") and text[-1] != ":"
)
NAMED = st.sampled_from(
    ["y", "N", "yes", "On", "OFF", "oN", "nULL", "Null", "~", "=", "2024-01-31", "1e400", "0o17", "-0b11", "9" * 20]
)


@settings(max_examples=settings().max_examples // 20)
@given(st.lists(NUMBERISH | NAMED, min_size=150, max_size=150), st.sampled_from("34"))
def test_scalars_are_typed_as_helm_types_them(scalars, helm):
    """`fromYaml` is the reader that Helm uses for manifests."""
    text = "".join(f"k{number}: {scalar}\n" for number, scalar in enumerate(scalars))
    chart("c", '# {{ .Files.Get "a.yaml" | fromYaml | toJson }}', files={"a.yaml": text})
    theirs = json.loads(run(os.environ[f"HELM{helm}"], "template", "c").out.splitlines()[2].removeprefix("# "))

    def typed(body):
        return [
            (s, type(v) is bool, float(v) if type(v) is int else v)
            for s, v in zip(scalars, (body[f"k{n}"] for n in range(150)), strict=True)
        ]

    assert typed(parse(text)) == typed(theirs)


YAML_PIECES = st.sampled_from(
    [
        *["a: ", "b:", "- ", "-", "? ", ": ", "\n", "\n  ", "\n    ", " ", "\t", " # c", "|", ">-", "|+", "---"],
        *["[", "]", "{", "}", ", ", "'", '"', "\\", "&x ", "*x", "<<: ", "!!str ", "%", "@", "é"],
        *["web", "yes", "No", "on", "~", "null", "true", "0", "010", "0o7", "0x1F", "1_000", "1e3", "1.0", ".5", "+1"],
        *["1:30", ".inf", "2026-01-01", "0b11", "9007199254740993", "\\/", "mode: 0755", "\n  mode: 0644\n"],
    ]
)


@settings(max_examples=40 * settings.default.max_examples)
@given(st.lists(YAML_PIECES, max_size=12))
def test_the_quick_reader_agrees_with_the_reference_or_stands_back(pieces):
    text = "key: " + "".join(pieces) + "\n"
    try:
        value = quick.read(text)
    except quick.UnsureError:
        return
    # Where a key is repeated, the two keep the same value but not at the same place.
    assert json.dumps(value, sort_keys=True) == json.dumps(reference.read(text), sort_keys=True)


FIELDS = "".join(f"    field{number}: {{type: string}}\n" for number in range(100))
SCHEMA_PIECES = st.sampled_from(
    [
        *[f"  properties:\n{FIELDS}"] * 4,
        *[FIELDS, "  properties:\n", "    properties:\n", FIELDS.replace("    ", "      "), "a:\n", "b:\n", "\n"],
        *["c: |\n", "    d: |+\n      text\n", "e: 'one\n", "  two'\n", "# c\n", "  # c\n", "   f: 1\n", "  g: yes\n"],
        *[
            "  - x\n",
            "- h:\n",
            "    - i\n",
            "  \n",
            "  j: &x 1\n",
            "    k: *x\n",
            "    mode: 0644\n",
            "  l: [\n",
            "  ]\n",
        ],
    ]
)


@settings(max_examples=5 * settings.default.max_examples)
@given(st.lists(SCHEMA_PIECES, max_size=7))
def test_a_schema_that_is_read_in_parts_comes_out_the_same(pieces):
    text = "key:\n" + "".join(pieces)
    try:
        value = quick.read(text)
    except quick.UnsureError:
        return
    assert json.dumps(value, sort_keys=True) == json.dumps(reference.read(text), sort_keys=True)


def test_a_part_that_two_schemas_have_is_read_once():
    first, second = (parse(f"{name}:\n  properties:\n{FIELDS}")[name]["properties"] for name in ("one", "two"))
    assert first is second
