"""A plan as a shell script. It changes nothing until it knows that it can go all the way."""

import shlex
import textwrap
from collections.abc import Iterator

from lintkit.diagnostic import listing
from lintkit.errors import LintkitError
from lintkit.plan.notes import Notes
from lintkit.plan.steps import Step, merged
from lintkit.report.formats.common import full_text, printable


def script(all_notes: list[Notes]) -> str:
    """Raises LintkitError where no one script could be right."""
    lines = ["#!/bin/sh"]
    for notes in all_notes:
        lines += _comment(f"{notes.title}. {notes.verdict} {notes.assumed}")
    lines.append("set -eu")
    for notes in all_notes:
        warnings = [finding.message for finding in notes.main.cautions]
        warnings += (f"If {part.condition}, more is needed: see the notes in Markdown" for part in notes.others)
        lines += (line for warning in warnings for line in ("", *_comment(f"Warning: {warning}")))
    if stopped := [notes for notes in all_notes if not notes.gets_through]:
        said = (line for notes in stopped for text in _obstacles(notes) for line in text.split("\n"))
        return "\n".join([*lines, "", *(f"printf '%s\\n' {shlex.quote(line)} >&2" for line in said), "exit 1", ""])
    _require_one_target([notes for notes in all_notes if any(step.commands for step in notes.main.steps)])
    steps = _in_turn(all_notes)
    if checks := list(dict.fromkeys(check for step in steps for check in step.checks)):
        lines += ["", "# Nothing is changed unless all that the steps need is there.", *checks]
    for number, step in enumerate(steps, 1):
        commands = (command for command in step.commands if command not in checks)
        lines += ["", *_comment(f"{number}. {step.title}."), *_comment(f"Cost: {step.cost}"), *commands]
    return "\n".join(lines) + "\n"


def _obstacles(notes: Notes) -> Iterator[str]:
    yield f"{notes.title}: {notes.verdict if notes.main.unjudged else 'no safe step gets past this.'}"
    yield from (full_text(finding) for part in (notes.main, *notes.others) for finding in part.blockers)


def _require_one_target(all_notes: list[Notes]) -> None:
    """A script acts on one cluster, and on one release of each name."""
    for notes in all_notes:
        if notes.no_script:
            raise LintkitError(notes.no_script)
    if len(targets := {notes.target for notes in all_notes}) > 1:
        raise LintkitError(
            f"One script cannot serve {listing(targets)}, since it runs against one cluster and one release name."
            " Name the path of one of them, or its --environment."
        )


def _in_turn(all_notes: list[Notes]) -> list[Step]:
    """One merge deploys every release, so all that comes before any release's upgrade comes before the first."""
    steps = sorted((step for notes in all_notes for step in merged(notes.main.steps)), key=lambda step: step.phase)
    commanded = {step.title for step in steps if step.commands}
    wanted = (step for step in steps if step.commands or step.title not in commanded)
    return list({(step.title, *step.commands): step for step in wanted}.values())


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(text), 110, break_long_words=False, break_on_hyphens=False)]
