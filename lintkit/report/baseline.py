"""A file of accepted findings. An entry holds no line, message or version number, so that it outlives them."""

import json
import math
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from lintkit.errors import LimitError, LintkitError
from lintkit.manifest.parse import ParseError, parse_json
from lintkit.manifest.values import dig, list_at, text_at
from lintkit.report.finding import Finding
from lintkit.report.secrets import mask_addresses
from lintkit.rule import RANK
from lintkit.sources import disk, process
from lintkit.sources.content import DEPENDENCY_MISSING
from lintkit.sources.remote import without_credentials

VERSION = 1
_VERSION_NUMBER = re.compile(r"v?\d+([.-])\d+\1\d+(?:-(?:alpha|beta|rc)[.\d]*\d)?")
_INDEX = re.compile(r"\[\d+\]")


class _Topic(NamedTuple):
    file: str
    object: str
    rule: str
    field: str
    policy: str


@dataclass
class _Acceptance:
    """Accepts `count` findings about one topic. `marks` only tell which ones, should there be more."""

    rank: int
    count: float
    marks: list[str]


def text(path: Path, findings: list[Finding]) -> str:
    """The content of a baseline at `path` that accepts the findings."""
    marks = defaultdict(list)
    for finding in findings:
        marks[_topic(finding, path), finding.severity].append(_mark(finding))
    entries = []
    for (topic, severity), same in sorted(marks.items()):
        entry = {**topic._asdict(), "severity": severity, "count": len(same), "marks": sorted(same)}
        if not topic.policy:
            del entry["policy"]
        entries.append(entry)
    return json.dumps({"version": VERSION, "findings": entries}, indent=2) + "\n"


def apply(path: Path, findings: list[Finding]) -> list[Finding]:
    """The findings that are not in the baseline, are worse than it says, or are more than it counts."""
    entries = _read(path)
    candidates = [entries.get(_topic(finding, path), []) for finding in findings]
    worst_first = sorted(range(len(findings)), key=lambda index: -RANK[findings[index].severity])
    accepted: set[int] = set()
    for by_mark in (True, False):
        for index in worst_first:
            if index not in accepted and _use_entry(candidates[index], findings[index], by_mark):
                accepted.add(index)
    return [
        _still_unchecked(finding) if index in accepted else finding
        for index, finding in enumerate(findings)
        if index not in accepted or finding.rule == DEPENDENCY_MISSING.id
    ]


def _use_entry(entries: list[_Acceptance], finding: Finding, by_mark: bool) -> bool:
    for entry in entries:
        if entry.count > 0 and entry.rank >= RANK[finding.severity] and (not by_mark or _mark(finding) in entry.marks):
            entry.count -= 1
            return True
    return False


def _still_unchecked(finding: Finding) -> Finding:
    note = "the baseline accepts this, but it cannot hide it: nothing else in the chart was checked"
    return finding._replace(severity="warning", notes=(*finding.notes, note))


def _read(path: Path) -> dict[_Topic, list[_Acceptance]]:
    try:
        body = parse_json(disk.decode(disk.read_bytes(path)))
    except (ParseError, LimitError, UnicodeDecodeError):
        raise LintkitError(f"{path} is not a baseline file: write it again with --write-baseline.") from None
    if dig(body, "version") != VERSION:
        raise LintkitError(f"{path} is not a baseline of version {VERSION}; a newer lintkit may have written it.")
    entries = defaultdict(list)
    for written in list_at(body, "findings"):
        topic = _topic_of(*(text_at(written, part) for part in _Topic._fields))
        # An entry from before there were counts stood for any number of findings, and still does.
        count = written["count"] if isinstance(dig(written, "count"), int) else math.inf
        entries[topic].append(_Acceptance(RANK.get(text_at(written, "severity"), 0), count, list_at(written, "marks")))
    return entries


def _topic(finding: Finding, baseline: Path) -> _Topic:
    file = finding.file
    if "://" not in file:
        file = process.relative(file or ".", baseline.parent)
    about = finding.object
    name = "/".join(filter(None, (about.namespace, about.kind, about.name))) if about else ""
    # Two problems of one file with no object differ only in their words.
    field = _INDEX.sub("[]", finding.field or "") if about else re.sub(r"\d+", "*", finding.message)
    file, name = _VERSION_NUMBER.sub("*", file), _VERSION_NUMBER.sub("*", name)
    return _topic_of(file, name, finding.rule, field, finding.policy)


def _topic_of(*parts: str) -> _Topic:
    """An entry matches whether or not its addresses were stored with their credentials."""
    return _Topic(*(mask_addresses(without_credentials(part)) for part in parts))


def _mark(finding: Finding) -> str:
    words = _VERSION_NUMBER.sub("*", _INDEX.sub("[]", finding.message))
    return f"{zlib.crc32(words.encode(errors='replace')):08x}"
