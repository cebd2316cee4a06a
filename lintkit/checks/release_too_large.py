"""A release whose record does not fit into a Secret."""

import base64
import json
import zlib
from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks.registry import on_scenario
from lintkit.deploy.scenario import Scenario
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.places import Place
from lintkit.rule import Needs, Scope, Severity, define

RELEASE_TOO_LARGE = define("release-too-large", "error", Scope.RELEASE, Needs.HELM, despite_lookup=True)
# zlib and Go's compressor differ by a little, so a size near the limit is no error.
_MARGIN = 0.03
_SLICE, _HUGE = 200_000, 16_000_000
_STORED_AS_JSON = ("Chart.yaml", "Chart.lock", "values.yaml")


@on_scenario(RELEASE_TOO_LARGE)
def check(scenario: Scenario) -> Iterator[Diagnostic]:
    limit = table("helm.yaml")["record_gzip_bytes"]
    safe = limit * (1 - _MARGIN)
    if not scenario.new.all:
        return
    chart = scenario.renders.chart if scenario.renders else None
    sources = dict.fromkeys(r.manifest.source for r in scenario.new.all if not r.in_crds)
    files = chart.files if chart else {}
    if (raw := sum(len(source.stored) for source in sources) + sum(map(len, files.values())) * 4 // 3) < safe:
        return

    def parts() -> Iterator[bytes]:
        yield from (base64.b64encode(data) for name, data in files.items() if name not in _STORED_AS_JSON)
        yield json.dumps(chart.document("values.yaml") if chart else None, separators=(",", ":")).encode()
        yield from (source.text.replace("\n", "\\n").encode() for source in sources)

    # The quick test holds all parts in memory, and a huge record hardly passes it.
    if (raw < _HUGE and _surely_fits(list(parts()), safe)) or (size := _compressed(parts(), limit)) < safe:
        return
    severity: Severity = "error" if size > limit * (1 + _MARGIN) else "warning"
    verb = "is over" if severity == "error" else "is within 3% of"
    message = f"The release's record {verb} the 1 MiB that Helm can store in a Secret"
    help = "Split the release. The record holds the rendered objects and every file of the top chart, read or not"
    if files:
        largest = max(files, key=lambda name: len(files[name]))
        help += f": the largest is {largest}. List unused files in .helmignore, or move them to a subchart"
    place = chart.place("Chart.yaml") if chart else Place(scenario.new.all[0].manifest.source.file)
    yield Diagnostic(RELEASE_TOO_LARGE, severity, None, (), message, f"{help}.", place=place)


def _surely_fits(parts: list[bytes], limit: float) -> bool:
    """The quick level compresses worse, so what fits under it fits. The rest need not be compressed once it fits."""
    size = sum(map(len, parts))
    for part in sorted(parts, key=len, reverse=True):
        for start in range(0, len(part), _SLICE):
            if size < limit:
                return True
            piece = part[start : start + _SLICE]
            size -= max(len(piece) - len(zlib.compress(piece, 1)), 0)
    return size < limit


def _compressed(parts: Iterator[bytes], limit: int) -> int:
    """The size after compression, counted no further than well past the limit."""
    compressor, size = zlib.compressobj(9), 0
    for part in parts:
        size += len(compressor.compress(part))
        if size > limit * (1 + 2 * _MARGIN):
            break
    return size + len(compressor.flush())
