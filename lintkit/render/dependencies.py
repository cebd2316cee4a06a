"""Completing a chart's charts/ folder, in memory."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from lintkit import limits
from lintkit.errors import LimitError, LintkitError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, JsonObject, list_at, text_at
from lintkit.render import chart as charts
from lintkit.render.chart import Chart
from lintkit.sources import disk
from lintkit.sources.remote import Remote

Fetch = Callable[[Remote], Path | None]


class LocalCharts:
    """The charts of a repository, which often holds the source of what its other charts fetch."""

    def __init__(self, top: Path) -> None:
        self.top = top

    def find(self, name: str, version: str) -> Path | None:
        """Only an exact version will do: a range may be met by a later release."""
        found = self._folders.get((name, version.removeprefix("v")), [])
        return found[0] if len(found) == 1 else None

    @cached_property
    def _folders(self) -> dict[tuple[str, str], list[Path]]:
        found: dict[tuple[str, str], list[Path]] = {}
        for folder in disk.folders_below(self.top):
            is_vendored = folder.parent.name == "charts" and (folder.parent.parent / "Chart.yaml").is_file()
            if not is_vendored and (metadata := _document(folder / "Chart.yaml")):
                identity = text_at(metadata, "name"), text_at(metadata, "version").removeprefix("v")
                found.setdefault(identity, []).append(folder)
        return found


def folders(chart: Path) -> frozenset[Path]:
    """A chart's folder and those of its `file://` dependencies, found without loading it."""
    found: set[Path] = set()
    pending = [disk.normal(chart)]
    while pending:
        found.add(folder := pending.pop())
        for name in ("Chart.yaml", "requirements.yaml"):
            listed = list_at(_document(folder / name), "dependencies")
            pending += {source for _, source in _file_dependencies(listed, folder)} - found
    return frozenset(found)


def unfetched(chart: Chart) -> Iterator[JsonObject]:
    """The dependencies that the chart does not hold, and that a repository should."""
    for member in chart.family():
        held = {subchart.name for subchart in member.subcharts}
        if member.on_disk:
            yield from (entry for entry in member.dependencies if entry.get("name") not in held and _is_remote(entry))


def can_be_pulled(entry: JsonObject) -> bool:
    """Other addresses, such as git+https and s3, need a plugin of helm, which lintkit does not run."""
    return _remote(entry, "") is not None


def _is_remote(entry: JsonObject) -> bool:
    return can_be_pulled(entry) or re.match(r"(?!file:)[\w+]+://", text_at(entry, "repository")) is not None


def local_folders(chart: Chart, folder: Path) -> Iterator[tuple[JsonObject, Path]]:
    """The `file://` dependencies."""
    return _file_dependencies(chart.dependencies, folder)


def _file_dependencies(entries: list[JsonObject], folder: Path) -> Iterator[tuple[JsonObject, Path]]:
    for entry in entries:
        if (repository := text_at(entry, "repository")).startswith("file://") and "\0" not in repository:
            yield entry, disk.normal(folder / repository.removeprefix("file://"))


def complete(
    chart: Chart,
    folder: Path,
    top: Path,
    fetch: Fetch,
    spare: Chart | None = None,
    depth: int = 0,
    local: LocalCharts | None = None,
) -> None:
    """Add what the chart depends on and does not hold, and take `file://` dependencies from their own folders.

    `top` bounds those folders. `spare` is another version of the chart, whose vendored subcharts may serve.
    `local` is asked for what neither that nor `fetch` has.
    """
    if depth > limits.SUBCHART_DEPTH:
        raise LimitError(f"The file:// dependencies of {chart.label} form a loop.")
    if chart.on_disk:
        for entry, source in local_folders(chart, folder):
            is_vendored_there = source.parent == disk.normal(folder) / "charts"
            if not is_vendored_there and disk.stays_inside(source, top) and (source / "Chart.yaml").is_file():
                subchart = charts.load(source, disk.label_near(chart.label, folder, source), top)
                complete(subchart, source, top, fetch, None, depth + 1, local)
                chart.subcharts = [*(old for old in chart.subcharts if old.name != entry.get("name")), subchart]
    for entry in chart.dependencies:
        name, version = text_at(entry, "name"), _locked(chart, entry)
        if any(subchart.name == name for subchart in chart.subcharts):
            continue
        if spare and _has_same(spare, entry, version):
            chart.subcharts += [subchart for subchart in spare.subcharts if subchart.name == name]
        elif (remote := _remote(entry, version)) and (archive := fetch(remote)):
            chart.subcharts.append(charts.load(archive, str(remote), top))
        elif remote and local and (found := local.find(name, version)) and found != disk.normal(folder):
            subchart = charts.load(found, disk.label_near(chart.label, folder, found), top)
            complete(subchart, found, top, fetch, None, depth + 1, local)
            chart.subcharts.append(subchart)


def _document(file: Path) -> Json:
    """What is wrong with the file is reported when its chart is loaded."""
    with suppress(ParseError, LintkitError):
        return parse(disk.decode(disk.read_bytes(file), errors="replace")) if os.path.isfile(file) else None  # noqa: PTH113
    return None


def _locked(chart: Chart, entry: JsonObject) -> str:
    locks = (list_at(chart.document(name), "dependencies") for name in ("Chart.lock", "requirements.lock"))
    same = (line for lock in locks for line in lock if text_at(line, "name") == entry.get("name"))
    wanted = str(entry.get("version") or "")
    is_exact = re.fullmatch(r"v?\d+\.\d+\.\d+\S*", wanted)
    return wanted if is_exact else next((text_at(line, "version") for line in same), wanted)


def _has_same(spare: Chart, entry: JsonObject, version: str) -> bool:
    return any(
        other.get("name") == entry.get("name") and _locked(spare, other) == version for other in spare.dependencies
    )


def _remote(entry: JsonObject, version: str) -> Remote | None:
    repository = text_at(entry, "repository")
    if named := re.fullmatch(r"(?:@|alias:)(\w[\w.-]*)", repository):
        return Remote(named[1], text_at(entry, "name"), version)
    return Remote(repository, text_at(entry, "name"), version) if re.match(r"(oci|https?)://", repository) else None
