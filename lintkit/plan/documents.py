"""A plan as upgrade notes in Markdown, and as a shell script."""

import shlex
import textwrap
from collections.abc import Iterator

from lintkit.plan.notes import Notes, Part
from lintkit.plan.steps import Step
from lintkit.report.formats import markdown as md
from lintkit.report.formats.common import first_few, full_text, printable
from lintkit.report.formats.markdown import Transition
from lintkit.report.secrets import Mask

_FOLDED_ABOVE = 2000


_VALUE_HEADINGS = {
    "renamed": "Renamed, going by name and default",
    "removed": "Removed",
    "retyped": "Of another type",
    "default": "With another default",
}
_MOST_NEW_KEYS = 40
_MOST_CAUSES = 10


def markdown(notes: Notes, mask: Mask) -> str:
    lines = [f"## {md.escape(notes.title)}", "", f"{md.escape(notes.verdict)} {md.escape(notes.assumed)}"]
    lines += _part(notes.main, "###", mask)
    for part in notes.others:
        lines += ["", f"### If {part.condition}", *_part(part, "####", mask)]
    if notes.facts:
        lines += ["", "### Versions", ""]
        lines += (f"- {md.escape(fact.path)}: {md.transition(fact.old, fact.new)}" for fact in notes.facts)
    if notes.values:
        lines += ["", "### Values", *_values(notes.values)]
    if not notes.main.unjudged:
        lines += ["", "### Objects", "", *md.changes(notes.changes)]
        lines += [] if notes.changes else ["No object changes."]
    return "\n".join(lines) + "\n"


def _part(part: Part, heading: str, mask: Mask) -> Iterator[str]:
    is_main = not part.condition
    if part.unjudged:
        yield from () if is_main else ("", f"This could not be judged: {md.prose(part.unjudged.rstrip('.'))}.")
        yield from (line for finding in part.blockers for line in md.item(finding))
        return
    if part.blockers:
        yield from ("", f"{heading} No safe way through", "", "No step that is safe to run unattended gets past these:")
        yield from (line for finding in part.blockers for line in md.item(finding))
    if part.causes and part.steps:
        yield from ("", "Without the steps below, the upgrade is refused:", "")
        yield from (f"- {md.prose(finding.message)}" for finding in part.causes[:_MOST_CAUSES])
        yield from [f"- and {len(part.causes) - _MOST_CAUSES} more"] if len(part.causes) > _MOST_CAUSES else []
    if part.steps:
        title = "Steps, once that is settled" if part.blockers else "Steps"
        yield from (
            "",
            f"{heading} {title}" if is_main else "Do this too, before the upgrade unless it says otherwise:",
        )
        for number, step in enumerate(_merged(part.steps), 1):
            yield from _markdown_step(number, step, mask)
    if part.cautions:
        yield from ("", f"{heading} Also look at", *(line for finding in part.cautions for line in md.item(finding)))


def _values(changes: dict[str, list[Transition]]) -> Iterator[str]:
    for kind, heading in _VALUE_HEADINGS.items():
        if kind in changes:
            yield from ("", f"{heading}:", "", *(_value_line(kind, change) for change in changes[kind]))
    if added := [md.code(change.path) for change in changes.get("added", ())]:
        yield from ("", f"New: {first_few(added, _MOST_NEW_KEYS)}.")


def _value_line(kind: str, change: Transition) -> str:
    if kind == "removed":
        return f"- {md.code(change.path)}"
    if kind == "renamed":
        return f"- {md.code(change.path)} is now {md.code(change.new)}"
    return f"- {md.code(change.path)}: {md.transition(change.old, change.new)}"


def script(all_notes: list[Notes]) -> str:
    """It stops before it has changed anything if the upgrade cannot succeed."""
    lines = ["#!/bin/sh"]
    for notes in all_notes:
        lines += _comment(f"{notes.title}. {notes.verdict} {notes.assumed}")
    lines.append("set -eu")
    for notes in all_notes:
        warnings = [finding.message for finding in notes.main.cautions]
        warnings += (f"If {part.condition}, more is needed: give `lintkit plan` those values" for part in notes.others)
        lines += (line for warning in warnings for line in ("", *_comment(f"Warning: {warning}")))
    if stopped := [notes for notes in all_notes if notes.main.blockers or notes.main.unjudged]:
        said = [stopped[0].verdict if stopped[0].main.unjudged else "No safe step gets this upgrade through:"]
        said += (line for notes in stopped for f in notes.main.blockers for line in full_text(f).split("\n"))
        lines += ["", *(f"printf '%s\\n' {shlex.quote(line)} >&2" for line in said), "exit 1"]
    steps = (step for notes in all_notes for step in _merged(notes.main.steps))
    for number, step in enumerate(steps, 1):
        lines += ["", *_comment(f"{number}. {step.title}."), *_comment(f"Cost: {step.cost}"), *step.commands]
    return "\n".join(lines) + "\n"


def _merged(steps: list[Step]) -> list[Step]:
    """Neighbours that do the same to several CRDs are one step, and a file of several CRDs is applied once."""
    groups: list[list[Step]] = []
    for step in steps:
        if groups and groups[-1][0].action is step.action and _is_about_crd(step) and _is_about_crd(groups[-1][0]):
            groups[-1].append(step)
        else:
            groups.append([step])
    return [_as_one(*group) for group in groups]


def _is_about_crd(step: Step) -> bool:
    return step.key is not None and step.key.kind == "CustomResourceDefinition"


def _as_one(first: Step, *rest: Step) -> Step:
    if not rest:
        return first
    commands = list(dict.fromkeys(command for step in (first, *rest) for command in step.commands))
    return first._replace(
        title=f"{first.title}, and the same for {len(rest)} more",
        cost=max((step.cost for step in (first, *rest)), key=len),
        commands=_with_one_wait(commands),
    )


def _with_one_wait(commands: list[str]) -> list[str]:
    waits = [command.split() for command in commands if command.startswith("kubectl wait ")]
    others = [command for command in commands if not command.startswith("kubectl wait ")]
    if not waits:
        return others
    return [*others, " ".join(["kubectl wait", *(words[2] for words in waits), *waits[0][3:]])]


def _markdown_step(number: int, step: Step, mask: Mask) -> Iterator[str]:
    indent = " " * len(f"{number}. ")
    yield from ("", f"{number}. **{md.escape(step.title)}.** Cost: {md.prose(step.cost)}")
    if not step.commands:
        return
    yield ""
    commands = [command if step.key else mask.text(command) for command in step.commands]
    block = md.fenced([printable(line) for command in commands for line in command.split("\n")], "sh", indent)
    if sum(map(len, commands)) > _FOLDED_ABOVE:
        yield from (f"{indent}<details><summary>Commands</summary>", "", *block, "", f"{indent}</details>")
    else:
        yield from block


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(printable(text), 110, break_long_words=False, break_on_hyphens=False)]
