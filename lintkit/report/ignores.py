"""The config file's say over findings: rule levels, and ignores by rule, object and path."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast

from lintkit.checks.stale_ignore import STALE_IGNORE
from lintkit.manifest.places import Place
from lintkit.report.annotations import can_be_stale
from lintkit.report.finding import Finding, ObjectId
from lintkit.rule import Severity
from lintkit.sources import process

_WILDCARD = re.compile(r"[*?]|\[.*\]")


class Ignore(NamedTuple):
    """Every part that is set must match. `object` is `Kind/name` or `namespace/Kind/name`, with wildcards."""

    number: int  # in the config's list
    rule: str
    object: str
    path: str
    policy: str

    def matches(self, finding: Finding, root: Path) -> bool:
        if self.rule and finding.rule != self.rule:
            return False
        if self.policy and not (finding.policy and fnmatchcase(finding.policy, self.policy)):
            return False
        if self.path and not path_matches(self.path, Path(finding.file), root):
            return False
        if not self.object or not finding.object:
            return not self.object
        short, with_namespace = _object_names(finding.object)
        return fnmatchcase(with_namespace if self.object.count("/") > 1 else short, self.object)

    def affixes(self) -> list[str]:
        """Text that stands at the start or end of one of the names of every finding that it matches."""
        path = re.sub(r"^\*\*/", "*", _glob(self.path))
        pieces = [_WILDCARD.split(pattern) for pattern in (self.rule, self.object, path, self.policy)]
        return [affix for parts in pieces for affix in (parts[0], parts[-1]) if affix] or [""]


class _Index:
    """Finds the few ignores that may match a finding, so that thousands of each take linear time."""

    def __init__(self, ignores: Sequence[Ignore], root: Path) -> None:
        self.root = root
        shared_by = Counter(affix for ignore in ignores for affix in ignore.affixes())
        self.by_affix: dict[str, list[Ignore]] = defaultdict(list)
        for ignore in ignores:
            self.by_affix[min(ignore.affixes(), key=shared_by.__getitem__)].append(ignore)
        self.lengths = set(map(len, self.by_affix))

    def matching(self, finding: Finding) -> list[Ignore]:
        names = [finding.rule, finding.policy, *_with_folders(Path(finding.file), self.root)]
        names += _object_names(finding.object) if finding.object else ()
        affixes = {affix for name in names for length in self.lengths for affix in (name[:length], name[-length:])}
        candidates = (ignore for affix in affixes for ignore in self.by_affix.get(affix, ()))
        return [ignore for ignore in candidates if ignore.matches(finding, self.root)]


def _object_names(about: ObjectId) -> tuple[str, str]:
    return f"{about.kind}/{about.name}", f"{about.namespace or ''}/{about.kind}/{about.name}"


def _with_folders(path: Path, root: Path) -> list[str]:
    relative = PurePosixPath(process.relative(path, root))
    return [str(part) for part in (relative, *relative.parents[:-1])]


def _glob(pattern: str) -> str:
    return pattern.removeprefix("./").rstrip("/")


def path_matches(pattern: str, path: Path, root: Path) -> bool:
    """Whether a glob, relative to `root`, matches the path or a folder above it. `*` crosses slashes."""
    globs = {_glob(pattern), _glob(pattern).removeprefix("**/")}
    return any(fnmatchcase(part, glob) for part in _with_folders(path, root) for glob in globs)


def with_levels(findings: Iterable[Finding], levels: Mapping[str, str], select: Sequence[str]) -> list[Finding]:
    chosen = (f for f in findings if levels.get(f.rule) != "off" and (not select or f.rule in select))
    return [f._replace(severity=cast(Severity, levels.get(f.rule, f.severity))) for f in chosen]


def apply(findings: list[Finding], ignores: Sequence[Ignore], root: Path) -> tuple[list[Finding], list[Ignore]]:
    """The findings that remain, and the ignores that matched none."""
    if not ignores:
        return list(findings), []
    index, used = _Index(ignores, root), set()
    kept = []
    for finding in findings:
        if matching := index.matching(finding):
            used.update(matching)
        else:
            kept.append(finding)
    return kept, [ignore for ignore in ignores if ignore not in used]


def stale(unused: Iterable[Ignore], checked: Sequence[Path], root: Path, is_upgrade: bool) -> list[Ignore]:
    """Only those that this run would have used: their path was checked, or names nothing any more."""
    covered = (ignore for ignore in unused if _is_covered(ignore.path, checked, root))
    return [ignore for ignore in covered if not ignore.rule or can_be_stale(ignore.rule, is_upgrade)]


def stale_finding(place: Place) -> Finding:
    return Finding(STALE_IGNORE.id, "note", "This ignore matches no finding", "Remove it.", None, None, place)


def _is_covered(pattern: str, checked: Sequence[Path], root: Path) -> bool:
    stem = Path(os.path.normpath(root / pattern.partition("*")[0]))
    return not pattern or not stem.parent.exists() or any(stem.is_relative_to(path) for path in checked)
