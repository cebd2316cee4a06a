"""The verdict line, coverage, and the Markdown that goes into a pull request."""

import re

import pytest
from markdown_it import MarkdownIt

from lintkit.manifest.places import Place
from lintkit.report import formats
from lintkit.report.finding import Coverage, Finding, ObjectId, Report
from tests.support import lintkit, widget, write


def finding(name, severity="error", message="Deployment/NAME changes its selector from app=NAME", **more):
    about = ObjectId("apps/v1", "Deployment", "default", name)
    text = message.replace("NAME", name)
    return Finding("immutable-field", severity, text, "Delete it.", about, None, Place(f"{name}.yaml", 3), **more)


def printed(form, *findings, **more):
    return formats.render(Report(list(findings), 5, 0, 0, ("1.34",), ("Helm 3",), True)._replace(**more), form)


@pytest.mark.parametrize("form", ["text", "markdown", "github", "junit", "sarif"])
def test_what_was_not_judged_is_named_with_its_reason(form):
    releases = Coverage("web", True), Coverage("db", False, "its chart is remote")
    text = printed(form, releases=releases, skipped=1, skipped_files=("t.yaml",))
    assert "Checked 1 of 2 releases" in text
    assert "Not checked: db: its chart is remote." in text
    assert "Skipped: t.yaml." in text
    assert "The upgrade would go through" not in text


@pytest.mark.parametrize(
    ("more", "words"),
    [
        ({}, "The upgrade would go through on"),
        ({"suppressed": 1}, "no findings, 1 suppressed. This assumes"),
        ({"switched_off": ("data-loss",)}, "1 rule switched off. This assumes"),
        (
            {"releases": (Coverage("db", False, "why"),)},
            "Checked 0 of 1 release (5 objects): no findings. This assumes",
        ),
    ],
)
def test_the_verdict_names_its_reservations(more, words):
    assert words in printed("text", **more).splitlines()[-1]


def test_a_row_for_each_release_and_each_cause_once():
    releases = tuple(Coverage(name, True, "", "1.0.0", "2.0.0") for name in ("calm|x", "blog", "shop"))
    text = printed(
        "markdown", finding("blog", release="blog"), finding("shop", release="shop"), releases=releases, changes=()
    )
    assert "| blog | 1.0.0 → 2.0.0 |  | 1 error |" in text
    assert MarkdownIt("commonmark").enable("table").render(text).count("<td>") == 12
    assert text.count("changes its selector") == 1
    assert "`Deployment/shop` in `shop.yaml:3`" in text


def test_a_comment_fits_and_keeps_the_errors():
    noise = [finding("a", "warning", f"Problem é{number} " * 9) for number in range(3000)]
    releases = tuple(Coverage(f"r{number}", False, f"reason {number}") for number in range(3000))
    text = printed("markdown", *noise, finding("last"), releases=releases)
    assert len(text.encode()) < 60_000
    assert "Deployment/last" in text
    assert "Left out for lack of room" in text


def test_notes_on_untouched_files_are_left_out():
    findings = finding("touched", "note"), finding("other", "note"), finding("broken")
    text = printed("markdown", *findings, changed_files=frozenset({"touched.yaml"}), skipped_files=("t.yaml",))
    assert [name in text for name in ("touched.yaml", "broken.yaml", "other.yaml", "t.yaml")] == [1, 1, 0, 0]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_kinds_with_no_crd_are_one_line(form):
    write("a.yaml", *(widget().replace("first", f"w{number}") for number in range(30)))
    (line,) = (line for line in lintkit("check", "a.yaml", "--format", form).out.splitlines() if "Widget" in line)
    assert "30 objects" in line


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_config_lines_keep_their_shape(form):
    help = "Add this to .lintkit.yaml:\nclusters:\n  a:\n    deployer: flux\n  b:\n    deployer: flux"
    releases = (Coverage("db", False, f"nothing deploys it. {help}"),)
    text = printed(form, finding("a")._replace(help=help), releases=releases)
    assert re.search(r"\n( +)clusters:\n\1  a:\n\1    deployer: flux\n\1  b:\n\1    deployer: flux\n", text)
    assert "Not checked: db: nothing deploys it.\n" in text


def test_a_trigger_can_be_pasted():
    text = printed("text", finding("a", trigger={"ha": {"on": True, "a.b": [1]}}, values=("ha.on",)))
    assert "--set ha.on=true --set-json 'ha.a\\.b=[1]'" in text
