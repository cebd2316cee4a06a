"""Triggers as files of a chart's ci/ folder, where `check` and chart-testing try them from then on."""

import hashlib
import io
import json
from collections.abc import Iterator
from pathlib import Path

from ruamel.yaml import YAML

from lintkit.manifest.values import Json
from lintkit.report.finding import Finding
from lintkit.report.formats.common import printable

_DEFAULTS = "default-values.yaml"


def files(chart: Path, findings: list[Finding]) -> Iterator[tuple[Path, str]]:
    """The files that the chart does not have yet, each with its text."""
    folder = chart / "ci"
    # An option such as --release-name has no place in a values file.
    saved = {_name(finding): finding for finding in findings if finding.trigger and not finding.settings}
    if saved and not any(folder.glob("*-values.yaml")):
        yield (
            folder / _DEFAULTS,
            "# Once ci/ has values files, only they are checked. This one stands for the defaults.\n",
        )
    for name, finding in saved.items():
        if not (folder / name).exists():
            template = printable(finding.file.rpartition("templates/")[2])
            yield (
                folder / name,
                f"# `lintkit explore` met {finding.rule} in {template} with these.\n{as_yaml(finding.trigger)}",
            )


def as_yaml(value: Json) -> str:
    """In YAML 1.1, as Helm reads it: "yes" and "on" need their quotes."""
    stream, writer = io.StringIO(), YAML(typ="safe", pure=True)
    writer.default_flow_style, writer.version = False, (1, 1)
    writer.dump(value, stream)
    return stream.getvalue().removeprefix("%YAML 1.1\n---").lstrip()


def _name(finding: Finding) -> str:
    digest = hashlib.sha256(json.dumps(finding.trigger, sort_keys=True).encode()).hexdigest()
    return f"explored-{digest[:8]}-values.yaml"
