"""Wording and escaping that the formats share."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence

from lintkit.manifest.places import Place
from lintkit.manifest.values import Json, JsonObject
from lintkit.report.finding import Finding
from lintkit.report.formats.paths import repository_place
from lintkit.report.secrets import mask_addresses

# A tree of values as Helm options, for the user to paste.

_KEY_SYNTAX = re.compile(r"[.,=\[\\]")
_PLAIN_WORD = re.compile(r"(?!(?:true|false|null)$)[a-z][\w./:@-]*", re.I | re.A)


def as_options(values: JsonObject) -> str:
    return shlex.join(word for key, value in _leaves(values, "") for word in _option(key, value))


def _leaves(values: JsonObject, prefix: str) -> Iterator[tuple[str, Json]]:
    for name, value in values.items():
        key = prefix + _KEY_SYNTAX.sub(r"\\\g<0>", name)
        if isinstance(value, dict) and value:
            yield from _leaves(value, f"{key}.")
        else:
            yield key, value


def _option(key: str, value: Json) -> tuple[str, str]:
    """A number goes as JSON: --set would make it an integer, where a values file makes it a float."""
    if isinstance(value, str) and _PLAIN_WORD.fullmatch(value):
        return "--set", f"{key}={value}"
    flag = "--set" if value is None or isinstance(value, bool) else "--set-json"
    return flag, f"{key}={json.dumps(value, separators=(',', ':'))}"


_VALUES_SHOWN = 8


def printable(text: str) -> str:
    """On one line, with no credentials in an address, no control character, and no change of direction."""
    text = mask_addresses(text)
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def help_lines(finding: Finding) -> list[str]:
    """Help has a line of its own for each command."""
    return [printable(line) for line in finding.help.split("\n")]


def details(finding: Finding) -> Iterator[str]:
    """The notes, and the policy, values and settings behind the finding."""
    yield from map(printable, finding.notes)
    if finding.policy and finding.policy not in finding.message:
        yield printable(f"policy: {finding.policy}")
    if finding.values and (finding.object or finding.values[0] not in f"{finding.message} {finding.help}"):
        yield printable(f"values behind it: {first_few([f'`{path}`' for path in finding.values], _VALUES_SHOWN)}")
    if finding.settings:
        yield printable(f"raised with: {'; '.join(finding.settings)}")


def trigger_options(finding: Finding) -> str:
    """What to add to the command line to raise the finding; empty if nothing is needed."""
    return printable(as_options(finding.trigger or {}))


def full_text(finding: Finding) -> str:
    related = (printable(f"{place.label}: {where(place)}") for place in finding.related)
    trigger = [f"to reproduce: {options}"] if (options := trigger_options(finding)) else []
    return "\n".join([printable(finding.message), *details(finding), *trigger, *related, *help_lines(finding)])


def where(place: Place) -> str:
    if place.line:
        return f"{place.file}:{place.line}" + (f":{place.column}" if place.column else "")
    return place.file + (f" (rendered, line {place.rendered_line})" if place.rendered_line else "")


def fingerprints(findings: list[Finding]) -> Iterator[str]:
    """Unique within a report, and the same when lines move."""
    import hashlib

    seen: Counter[str] = Counter()
    for finding in findings:
        member = finding.file.partition(".tgz/")[2]
        file = "/".join(filter(None, (repository_place(finding.place).file, member)))
        identity = ascii((finding.rule, file, finding.object, finding.field))
        seen[identity] += 1
        yield hashlib.sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def in_words(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def first_few(names: Sequence[str], most: int, separator: str = ", ") -> str:
    return separator.join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
