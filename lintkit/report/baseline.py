"""A file of accepted findings. An entry holds no line, message or version number, so that it outlives them."""

import json
import os
import re
from pathlib import Path

from lintkit.errors import LimitError, LintkitError
from lintkit.manifest.parse import ParseError, parse_json
from lintkit.manifest.values import dig, list_at, text_at
from lintkit.report.finding import Finding
from lintkit.rule import RANK
from lintkit.sources import disk

VERSION = 1
_PARTS = ("file", "object", "rule", "field")
_VERSION_NUMBER = re.compile(r"v?\d+([.-])\d+\1\d+(?:-(?:alpha|beta|rc)[.\d]*\d)?")

Entry = tuple[str, ...]


def write(path: Path, findings: list[Finding]) -> None:
    worst = {_entry(finding, path): finding.severity for finding in sorted(findings, key=lambda f: RANK[f.severity])}
    entries = [{**dict(zip(_PARTS, entry, strict=True)), "severity": worst[entry]} for entry in sorted(worst)]
    disk.write_text(path, json.dumps({"version": VERSION, "findings": entries}, indent=2) + "\n")


def apply(path: Path, findings: list[Finding]) -> list[Finding]:
    """The findings that are not in the baseline, or are worse than it says."""
    accepted = _read(path)
    return [finding for finding in findings if RANK[finding.severity] > accepted.get(_entry(finding, path), -1)]


def _read(path: Path) -> dict[Entry, int]:
    try:
        body = parse_json(disk.decode(disk.read_bytes(path)))
    except (ParseError, LimitError, UnicodeDecodeError):
        raise LintkitError(f"{path} is not a baseline file: write it again with --write-baseline.") from None
    if dig(body, "version") != VERSION:
        raise LintkitError(f"{path} is not a baseline of version {VERSION}; a newer lintkit may have written it.")
    entries = list_at(body, "findings")
    return {tuple(text_at(e, part) for part in _PARTS): RANK.get(text_at(e, "severity"), 0) for e in entries}


def _entry(finding: Finding, baseline: Path) -> Entry:
    file = (
        finding.file
        if "://" in finding.file
        else Path(os.path.relpath(finding.file or ".", baseline.parent)).as_posix()
    )
    about = finding.object
    name = "/".join(filter(None, (about.namespace, about.kind, about.name))) if about else ""
    # Two problems of one file with no object differ only in their words.
    field = re.sub(r"\[\d+\]", "[]", finding.field or "") if about else re.sub(r"\d+", "*", finding.message)
    return _VERSION_NUMBER.sub("*", file), _VERSION_NUMBER.sub("*", name), finding.rule, field
