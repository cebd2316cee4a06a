"""Triggers as files of a chart's ci/ folder, where `check` and chart-testing try them from then on."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from lintkit.report.finding import Finding
from lintkit.report.formats.common import printable
from lintkit.report.yaml_text import as_yaml

_DEFAULTS = "default-values.yaml"


def files(chart: Path, findings: list[Finding]) -> Iterator[tuple[Path, str]]:
    """The files that the chart does not have yet, each with its text."""
    folder = chart / "ci"
    # An option such as --release-name has no place in a values file.
    saved = {_name(finding): finding for finding in findings if finding.trigger and not finding.settings}
    if saved and not any(folder.glob("*-values.yaml")):
        yield (
            folder / _DEFAULTS,
            "# chart-testing tries only the files in this folder. This one stands for the defaults.\n",
        )
    for name, finding in saved.items():
        if not (folder / name).exists():
            template = printable(finding.file.rpartition("templates/")[2])
            yield (
                folder / name,
                f"# `lintkit explore` met {finding.rule} in {template} with these.\n{as_yaml(finding.trigger)}",
            )


def _name(finding: Finding) -> str:
    digest = hashlib.sha256(json.dumps(finding.trigger, sort_keys=True).encode()).hexdigest()
    return f"explored-{digest[:8]}-values.yaml"
