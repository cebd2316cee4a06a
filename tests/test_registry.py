"""A rule stands once, and its page and everything else agree with it."""

import re
from pathlib import Path

import pytest

from lintkit import catalog
from lintkit.checks import registry
from lintkit.rule import Scope

SOURCE = Path(catalog.__file__).parent


def test_each_rule_has_a_page_and_each_page_a_rule():
    assert list(registry.rules()) == catalog.rule_ids()


@pytest.mark.parametrize("rule", registry.rules().values(), ids=str)
def test_a_page_agrees_with_its_rule(rule):
    page = catalog.page(rule.id)
    assert page.summary.endswith(".")
    assert "## How to fix it" in page.text
    if "```yaml new" in page.text:
        assert ("```yaml old" in page.text) or rule.scope is not Scope.UPGRADE, "an upgrade rule needs an old side"


def test_a_rule_id_is_written_once():
    code = "\n".join(path.read_text() for path in SOURCE.rglob("*.py"))
    repeated = [rule for rule in registry.rules() if len(re.findall(f'"{rule}"', code)) != 1]
    assert repeated == []
