"""No secret reaches a report, however it is written and whoever quotes it."""

from pathlib import Path

import pytest

from lintkit.report import formats
from tests.support import chart, config_map, deployment, lintkit, refusal, report, service, write

JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "admin-tools:1", args: [{{ ARGUMENT | toJson }}]}]
"""


def secret(value):
    return f"apiVersion: v1\nkind: Secret\nmetadata: {{name: db}}\nstringData:\n  user: admin\n  conn: {value}\n"


def changed_job(held, argument, word):
    chart("c", secret(f"{{{{ {held} | toJson }}}}"), JOB.replace("ARGUMENT", argument))
    write("old.yaml", f"word: Old{word}")
    write("new.yaml", f"word: New{word}")
    return lintkit("diff", "c", "c", "--old-values=old.yaml", "--new-values=new.yaml").out


@pytest.mark.parametrize(
    ("held", "argument", "word"),
    [
        (".Values.word", 'printf "-p%s" .Values.word', "Hunter2"),
        (".Values.word", ".Values.word", "\"\\'Hunter2"),
        (".Values.word", ".Values.word | urlquery", "/@ Hunter2"),
        (".Values.word", ".Values.word", "Hunter2" * 40),
        ('printf "postgres://app:%s@db/app" .Values.word', ".Values.word", "Hunter2"),
        ('printf "Server=db;Uid=app;X=%s" .Values.word', ".Values.word", "Hunter2"),
        ('"nothing"', 'printf "postgres://app:%s@db/app" .Values.word', "Hunter2"),
    ],
)
def test_a_secret_is_masked_in_any_spelling(held, argument, word):
    text = changed_job(held, argument, word)
    assert "immutable-field" in text
    assert "Hunter2" not in text


def test_what_reaches_no_secret_is_shown():
    assert "Newgreeting" in changed_job('"nothing"', ".Values.word", "greeting")


@pytest.mark.parametrize("value", ["*Hunter2", "{{Hunter2}}", "!!int Hunter2"])
def test_helm_quotes_a_broken_values_file(value):
    chart("c", config_map())
    text = lintkit("check", "c", "-f", write("prod.yaml", f"password: {value}\n")).out
    assert "invalid-yaml" in text
    assert "Hunter2" not in text


@pytest.mark.parametrize("option", ["--set=password=abc,Hunter2", "--set-json=password=Hunter2"])
def test_helm_quotes_a_broken_option(option):
    done = lintkit("check", chart("c", config_map()), option)
    assert done.status == 2
    assert "--set" in done.err
    assert "Hunter2" not in done.err


def test_kustomize_quotes_a_broken_literal():
    write("app/kustomization.yaml", 'secretGenerator: [{name: db, literals: ["pw:x", "other=Hunter2"]}]')
    text = lintkit("check", "app").out
    assert "key=value" in text
    assert "Hunter2" not in text


ADDRESSES = [
    "https://Tok3n@example.test/base.yaml",
    "https://Tok3n:x-oauth-basic@example.test/base.yaml",
    "https://example.test/base.yaml?private_token=Tok3n&ref=v1",
]


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("form", formats.NAMES)
def test_no_format_shows_the_credentials_of_an_address(address, form):
    write("a.yaml", service(name=f'"{address}"'))
    text = lintkit("check", "a.yaml", "--format", form).out
    assert "example.test/base.yaml" in text
    assert "Tok3n" not in text


@pytest.mark.parametrize("address", ADDRESSES)
def test_nor_does_a_baseline_or_an_error(address):
    write("a.yaml", service(name=f'"{address}"'))
    lintkit("check", "a.yaml", "--write-baseline=b.json")
    assert "Tok3n" not in Path("b.json").read_text()
    assert lintkit("check", "a.yaml", "--baseline=b.json").status == 0
    assert "Tok3n" not in refusal("check", "a.yaml", "--helm-version", address)


@pytest.mark.parametrize("address", ["ssh://git@example.test/a?ref=v1", "https://${TOKEN}@example.test/a@sha256:1"])
def test_a_user_name_or_a_variable_is_no_credential(address):
    write("a.yaml", service(name=f'"{address}"'))
    assert address in report("check", "a.yaml").findings[0]["message"]


def test_the_name_of_a_variable_is_no_secret():
    variable = "          env: [{name: DATABASE_URL, value: 1}]\n"
    write("a.yaml", secret("DATABASE_URL"), deployment() + variable)
    assert "name: DATABASE_URL" in lintkit("check", "a.yaml").out


def test_of_two_long_values_the_difference_is_shown_and_no_part_of_a_secret():
    argument = f'printf "{"run slowly " * 20}%s" .Values.word'
    assert "Newgreeting" in changed_job('"nothing"', argument, "greeting").partition("What changes")[0]
    phrase = 'print (repeat 20 (print "correct Hun" "ter2 ")) .Values.word'
    assert "Hunter2" not in changed_job(phrase, phrase, "greeting")
