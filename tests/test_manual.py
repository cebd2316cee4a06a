"""The manual's `console` blocks are run, and must print what they show. Its links must lead somewhere."""

import re
from pathlib import Path

import pytest

from tests.support import ROOT, run

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```console\n(.*?)^```$", re.M | re.S)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)")
NEXT = "== next command\n"


def text_of(page):
    return page.read_text(encoding="utf-8")


def steps(page):
    """Each command, with the output that is shown for it."""
    parts = re.split(r"^\$ (.*)\n", "".join(BLOCK.findall(text_of(page))), flags=re.M)
    return list(zip(parts[1::2], parts[2::2], strict=True))


def pattern(shown):
    """`...` stands for any lines where it is alone, and else for a part of its line. The output may go on."""
    lines = (
        r"(?:.*\n)*?" if line == "..." else re.escape(line).replace(r"\.\.\.", ".*") + r"\n"
        for line in shown.splitlines()
    )
    return "".join(lines) if shown else r"\Z"


@pytest.mark.parametrize("page", list(filter(steps, PAGES)), ids=lambda page: page.name)
def test_commands_print_what_is_shown(page):
    Path("examples").symlink_to(ROOT / "examples")
    script = "exec 2>&1\n" + "".join(f"{command}\necho {NEXT}" for command, _ in steps(page))
    *outputs, _ = run("bash", "-c", script, env={"TMPDIR": str(Path.cwd())}).out.split(NEXT)
    for (command, shown), output in zip(steps(page), outputs, strict=True):
        assert re.match(pattern(shown), output), f"{command}\n{output}"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
