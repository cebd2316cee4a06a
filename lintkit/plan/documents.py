"""A plan as upgrade notes in Markdown, and as a shell script."""

import shlex
import textwrap
from collections.abc import Iterator

from lintkit.plan.steps import Plan, Step
from lintkit.report.finding import Finding
from lintkit.report.formats import markdown as md
from lintkit.report.formats.common import full_text, printable
from lintkit.report.secrets import Mask

_FOLDED_ABOVE = 2000


def markdown(plan: Plan, assumed: str, blockers: list[Finding], cautions: list[Finding], mask: Mask) -> str:
    lines = [
        f"## {md.escape(plan.title)}",
        "",
        f"{md.escape(plan.bump)} {md.escape(assumed)}",
        "",
        "### What changes",
        "",
    ]
    lines += [f"- **{name}:** {', '.join(md.code(str(r)) for r in found)}" for name, found in plan.changes.items()]
    lines += [] if plan.changes else ["No object changes."]
    if blockers:
        lines += ["", "### No safe way through", "", "No step that is safe to run unattended gets past these:"]
        lines += [line for finding in blockers for line in md.item(finding)]
    lines += ["", "### Steps, once that is settled" if blockers else "### Steps"]
    lines += [line for number, step in enumerate(_merged(plan.steps), 1) for line in _markdown_step(number, step, mask)]
    if cautions:
        lines += ["", "### Also look at", *(line for finding in cautions for line in md.item(finding))]
    return "\n".join(lines) + "\n"


def script(plan: Plan, assumed: str, blockers: list[Finding], cautions: list[Finding]) -> str:
    """It stops before it has changed anything if the upgrade cannot succeed."""
    lines = ["#!/bin/sh", *_comment(f"{plan.title}. {plan.bump} {assumed}"), "set -eu"]
    for finding in cautions:
        lines += ["", *_comment(f"Warning: {finding.message}")]
    if blockers:
        said = [
            "No safe step gets this upgrade through:",
            *(line for f in blockers for line in full_text(f).split("\n")),
        ]
        lines += ["", *(f"printf '%s\\n' {shlex.quote(line)} >&2" for line in said), "exit 1"]
    for number, step in enumerate(_merged(plan.steps), 1):
        lines += ["", *_comment(f"{number}. {step.title}."), *_comment(f"Cost: {step.cost}"), *step.commands]
    return "\n".join(lines) + "\n"


def _merged(steps: list[Step]) -> list[Step]:
    """Neighbours of one sort and one cost are one step, and a file of several CRDs is applied once."""
    groups: list[list[Step]] = []
    for step in steps:
        if (
            groups
            and (groups[-1][0].action, groups[-1][0].cost) == (step.action, step.cost)
            and step.key
            and step.key.kind == "CustomResourceDefinition"
        ):
            groups[-1].append(step)
        else:
            groups.append([step])
    return [
        first._replace(
            title=first.title + (f", and the same for {len(rest)} more" if rest else ""),
            commands=list(dict.fromkeys(command for step in (first, *rest) for command in step.commands)),
        )
        for first, *rest in groups
    ]


def _markdown_step(number: int, step: Step, mask: Mask) -> Iterator[str]:
    indent = " " * len(f"{number}. ")
    yield from ("", f"{number}. **{md.escape(step.title)}.** Cost: {md.prose(step.cost)}", "")
    commands = [command if step.key else mask.text(command) for command in step.commands]
    block = md.fenced([printable(line) for command in commands for line in command.split("\n")], "sh", indent)
    if sum(map(len, commands)) > _FOLDED_ABOVE:
        yield from (f"{indent}<details><summary>Commands</summary>", "", *block, "", f"{indent}</details>")
    else:
        yield from block


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(text), 110, break_long_words=False, break_on_hyphens=False)]
