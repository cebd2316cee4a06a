"""Completing a chart's charts/ folder, in memory."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from lintkit import limits
from lintkit.errors import LimitError
from lintkit.manifest.values import JsonObject, list_at, text_at
from lintkit.render import chart as charts
from lintkit.render.chart import Chart
from lintkit.sources import disk
from lintkit.sources.remote import Remote

Fetch = Callable[[Remote], Path | None]


def local_folders(chart: Chart, folder: Path) -> Iterator[tuple[JsonObject, Path]]:
    """The `file://` dependencies."""
    for entry in chart.dependencies:
        if (repository := text_at(entry, "repository")).startswith("file://") and "\0" not in repository:
            yield entry, disk.normal(folder / repository.removeprefix("file://"))


def complete(chart: Chart, folder: Path, top: Path, fetch: Fetch, spare: Chart | None = None, depth: int = 0) -> None:
    """Add what the chart depends on and does not hold, and take `file://` dependencies from their own folders.

    `top` bounds those folders. `spare` is another version of the chart, whose vendored subcharts may serve.
    """
    if depth > limits.SUBCHART_DEPTH:
        raise LimitError(f"The file:// dependencies of {chart.label} form a loop.")
    for entry, source in local_folders(chart, folder) if chart.on_disk else ():
        is_vendored_there = source.is_relative_to(disk.normal(folder))
        if not is_vendored_there and disk.stays_inside(source, top) and (source / "Chart.yaml").is_file():
            subchart = charts.load(source, disk.label_near(chart.label, folder, source), top)
            complete(subchart, source, top, fetch, None, depth + 1)
            chart.subcharts = [*(old for old in chart.subcharts if old.name != entry.get("name")), subchart]
    for entry in chart.dependencies:
        name, version = text_at(entry, "name"), _locked(chart, entry)
        if any(subchart.name == name for subchart in chart.subcharts):
            continue
        if spare and _has_same(spare, entry, version):
            chart.subcharts += [subchart for subchart in spare.subcharts if subchart.name == name]
        elif (remote := _remote(entry, version)) and (archive := fetch(remote)):
            chart.subcharts.append(charts.load(archive, str(remote), top))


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
