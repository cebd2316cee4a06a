"""A plan as upgrade notes in Markdown."""

from collections.abc import Iterator

from lintkit.plan.notes import Notes, Part
from lintkit.plan.steps import Step, merged
from lintkit.plan.upgrade import MERGE
from lintkit.report.formats import markdown as md
from lintkit.report.formats.common import first_few, printable
from lintkit.report.formats.markdown import Transition

_FOLDED_ABOVE = 2000
_ONE_MERGE = "One merge deploys all of these releases. Do the steps that come before it for every one of them first.\n"
_VALUE_HEADINGS = {
    "stated": "Renamed, as the chart says when it refuses the old key",
    "refused": "Removed, and the chart fails if one is set",
    "renamed": "Renamed, going by name and default",
    "removed": "Removed",
    "retyped": "Of another type",
    "default": "With another default",
}
_MOST_NEW_KEYS = 40
_MOST_CAUSES = 10


def markdown(all_notes: list[Notes]) -> str:
    merging = [notes for notes in all_notes if any(step.title == MERGE.title for step in notes.main.steps)]
    is_shared = len(merging) > 1 and any(len(notes.main.steps) > 1 for notes in merging)
    return "\n".join([*[_ONE_MERGE] * is_shared, *map(_notes, all_notes)]) or "No release changes.\n"


def _notes(notes: Notes) -> str:
    lines = [f"## {md.escape(notes.title)}", "", f"{md.escape(notes.verdict)} {md.escape(notes.assumed)}".rstrip()]
    lines += _part(notes.main, "###")
    for part in notes.others:
        lines += ["", f"### If {part.condition}", *_part(part, "####")]
    if notes.facts:
        lines += ["", "### Versions", ""]
        lines += (f"- {md.escape(fact.path)}: {md.transition(fact.old, fact.new)}" for fact in notes.facts)
    if notes.values:
        lines += ["", "### Values", *_values(notes.values)]
    if notes.main.steps:
        lines += ["", "### Objects", "", *md.changes(notes.changes)]
        lines += [] if notes.changes else ["No object changes."]
    return "\n".join(lines) + "\n"


def _part(part: Part, heading: str) -> Iterator[str]:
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
        for number, step in enumerate(merged(part.steps), 1):
            yield from _markdown_step(number, step)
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
    if kind == "refused":
        return f"- {md.code(change.path)}: {md.prose(change.new)}"
    if kind in ("stated", "renamed"):
        return f"- {md.code(change.path)} is now {md.code(change.new)}"
    return f"- {md.code(change.path)}: {md.transition(change.old, change.new)}"


def _markdown_step(number: int, step: Step) -> Iterator[str]:
    indent = " " * len(f"{number}. ")
    yield from ("", f"{number}. **{md.escape(step.title)}.** Cost: {md.prose(step.cost)}")
    if not step.commands:
        return
    yield ""
    block = md.fenced([printable(line) for command in step.commands for line in command.split("\n")], "sh", indent)
    if sum(map(len, step.commands)) > _FOLDED_ABOVE:
        yield from (f"{indent}<details><summary>Commands</summary>", "", *block, "", f"{indent}</details>")
    else:
        yield from block
