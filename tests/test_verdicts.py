"""Every rule page's examples and every verdict fixture. The conformance suite holds the same cases to a real server."""

import pytest

from conformance import cases, linting
from lintkit import catalog
from tests.support import lintkit

PAGES, FIXTURES = cases.examples(), cases.fixtures()
# These need more than a chart, such as git or a missing program. Their own tests raise them.
WITHOUT_EXAMPLE = {"broken-dependency", "shared-object", "chart-removed", "not-checked"} | {
    rule for rule, facts, text in cases.pages() if facts.get("confirmed") == "tests" and "```yaml new" not in text
}


def needs_helm(case):
    sides = [side for side in (case.old, case.new) if side]
    return case in PAGES or any(list(side) != [cases.TEMPLATE] or "{{" in side[cases.TEMPLATE] for side in sides)


@pytest.mark.parametrize(
    ("case", "client"),
    [pytest.param(c, client, id=f"{c.id}-{client}") for c in PAGES + FIXTURES for client in c.clients],
)
def test_verdict(case, client):
    found = linting.findings(case, client, render=needs_helm(case))
    said = [f"{finding.severity}[{finding.rule}] {finding.message}" for finding in found]
    assert any(finding.severity == "error" for finding in found) == case.rejected, said
    assert list(linting.surprises(case, found)) == []
    assert {finding.rule for finding in found} <= set(catalog.rule_ids())
    assert all(finding.help for finding in found)


def test_each_rule_has_an_example_that_fires_and_one_that_does_not():
    wanted = {f"{rule}/{kind}" for rule in set(catalog.rule_ids()) - WITHOUT_EXAMPLE for kind in ("example", "fixed")}
    assert {case.id for case in PAGES} == wanted - {"release-locked/fixed"}  # no chart mends it


def test_rules_lists_every_page():
    assert [line.split()[0] for line in lintkit("rules").out.splitlines()] == sorted(
        rule for rule, _, _ in cases.pages()
    )


def test_explain_prints_the_page():
    assert "## How to fix it" in lintkit("explain", "immutable-field").out


def test_explain_suggests_a_near_rule():
    done = lintkit("explain", "immutable-fields")
    assert (done.status, "did you mean immutable-field" in done.err) == (2, True)
