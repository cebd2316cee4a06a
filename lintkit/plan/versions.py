"""A table of a chart's versions: what each really runs, and whether the hop to it works."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from lintkit.cluster.state import Release
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.values import text_at
from lintkit.render.chart import Chart
from lintkit.report.formats import markdown as md
from lintkit.report.formats.common import printable
from lintkit.rule import RANK

_HEADINGS = ("Chart", "appVersion", "Images", "Verdict")
_VERDICTS = {"error": "fails", "warning": "warns", "note": "ok"}


class Row(NamedTuple):
    version: str
    app_version: str
    images: list[str]
    upgraded_from: str | None  # None in the first row, which is judged as an install
    verdict: str
    rules: list[str]

    @staticmethod
    def of(chart: Chart, previous: Chart | None, release: Release, found: list[Diagnostic], is_judged: bool) -> "Row":
        containers = (container for workload in release.pods.workloads for _, container in workload.containers())
        images = sorted({text_at(container, "image") for container in containers} - {""})
        worst = max((d.severity for d in found), key=RANK.__getitem__, default="note")
        rules = sorted({d.rule.id for d in found if d.severity == worst != "note"})
        verdict = _VERDICTS[worst] if is_judged or rules else "not checked"
        return Row(chart.version, chart.app_version, images, previous.version if previous else None, verdict, rules)

    @property
    def outcome(self) -> str:
        hop = f"from {self.upgraded_from}" if self.upgraded_from else "install"
        return f"{hop}: {self.verdict}" + (f" ({', '.join(self.rules)})" if self.rules else "")


def render(rows: list[Row], form: str, assumed: str) -> str:
    if form == "json":
        return json.dumps({"version": 1, "charts": [row._asdict() for row in rows]}, indent=2) + "\n"
    return "\n".join([*(_markdown(rows) if form == "markdown" else _text(rows)), "", assumed]) + "\n"


def _text(rows: list[Row]) -> Iterator[str]:
    lines = [list(_HEADINGS)]
    for row in rows:
        columns = [row.version], [row.app_version or "-"], row.images or ["-"], [row.outcome]
        lines += [list(map(printable, cells)) for cells in zip_longest(*columns, fillvalue="")]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _markdown(rows: list[Row]) -> Iterator[str]:
    yield from (f"| {' | '.join(_HEADINGS)} |", "|---" * len(_HEADINGS) + "|")
    for row in rows:
        images = "<br>".join(map(md.escape, row.images))
        yield f"| {md.escape(row.version)} | {md.escape(row.app_version)} | {images} | {md.escape(row.outcome)} |"
