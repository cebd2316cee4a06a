"""The config file's say over findings: rule levels, and ignores by rule, object and path."""

import os
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast

from lintkit.manifest.places import Place
from lintkit.report.annotations import can_be_stale
from lintkit.report.finding import Finding
from lintkit.rule import Severity


class Ignore(NamedTuple):
    """Every part that is set must match. `object` is `Kind/name` or `namespace/Kind/name`, with wildcards."""

    rule: str
    object: str
    path: str
    place: Place

    def matches(self, finding: Finding, root: Path) -> bool:
        if self.rule and finding.rule != self.rule:
            return False
        if self.path and not path_matches(self.path, Path(finding.file), root):
            return False
        if not self.object or not finding.object:
            return not self.object
        _, kind, namespace, name = finding.object
        return fnmatchcase(
            f"{namespace or ''}/{kind}/{name}" if self.object.count("/") > 1 else f"{kind}/{name}", self.object
        )


def path_matches(pattern: str, path: Path, root: Path) -> bool:
    """Whether a glob, relative to `root`, matches the path or a folder above it. `*` crosses slashes."""
    relative = PurePosixPath(Path(os.path.relpath(path, root)).as_posix())
    pattern = pattern.removeprefix("./").rstrip("/")
    globs = {pattern, pattern.removeprefix("**/")}
    return any(fnmatchcase(str(part), glob) for part in (relative, *relative.parents[:-1]) for glob in globs)


def with_levels(findings: Iterable[Finding], levels: Mapping[str, str], select: Sequence[str]) -> list[Finding]:
    chosen = (f for f in findings if levels.get(f.rule) != "off" and (not select or f.rule in select))
    return [f._replace(severity=cast(Severity, levels.get(f.rule, f.severity))) for f in chosen]


def apply(findings: list[Finding], ignores: Sequence[Ignore], root: Path) -> tuple[list[Finding], list[Ignore]]:
    """The findings that remain, and the ignores that matched none."""
    used: set[Ignore] = set()
    kept = []
    for finding in findings:
        matching = {ignore for ignore in ignores if ignore.matches(finding, root)}
        used |= matching
        kept += [] if matching else [finding]
    return kept, [ignore for ignore in ignores if ignore not in used]


def stale(unused: Iterable[Ignore], checked: Sequence[Path], root: Path, is_upgrade: bool) -> list[Finding]:
    """Only those that this run would have used: their path was checked, or names nothing any more."""
    message, help = "This ignore matches no finding", "Remove it."
    return [
        Finding("stale-ignore", "note", message, help, None, None, ignore.place)
        for ignore in unused
        if (not ignore.rule or can_be_stale(ignore.rule, is_upgrade)) and _is_covered(ignore.path, checked, root)
    ]


def _is_covered(pattern: str, checked: Sequence[Path], root: Path) -> bool:
    stem = Path(os.path.normpath(root / pattern.partition("*")[0]))
    return not pattern or not stem.parent.exists() or any(stem.is_relative_to(path) for path in checked)
