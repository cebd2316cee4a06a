"""The data in rules/: tables of platform facts, and one page for each rule."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml12


class Page(NamedTuple):
    rule: str
    summary: str
    text: str


@cache
def rules_folder() -> Path:
    """A wheel carries the folder inside the package; a checkout has it at the top."""
    packaged = Path(__file__).with_name("_rules")
    return packaged if packaged.is_dir() else Path(__file__).parent.parent / "rules"


@cache
def table(name: str) -> Any:
    """A YAML or JSON file of rules/tables, read once. Callers must not change it.

    These files are lintkit's own and are YAML 1.2, so they need none of the care with which input is read.
    """
    text = (rules_folder() / "tables" / name).read_text(encoding="utf-8")
    return json.loads(text) if name.endswith(".json") else yaml12.parse_yaml(text)


@cache
def rule_ids() -> list[str]:
    return sorted(path.stem for path in rules_folder().glob("*.md"))


@cache
def page(rule: str) -> Page:
    _, front, text = (rules_folder() / f"{rule}.md").read_text(encoding="utf-8").split("---\n", 2)
    facts: Any = yaml12.parse_yaml(front)
    return Page(rule, facts["summary"], text.strip())
