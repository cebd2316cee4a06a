"""`lintkit explore` beside hypothesis-helm, on charts with a known bug and with the same time for each.

FOLDER has a cases.jsonl. Each line names two archives, `old` with the bug and `new` with its fix, and a `kube_version`.
A tool has found the bug if some values that it reports give an error on `old` that they do not give on `new`.
"""

import json
import math
import random
import shutil
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

import lintkit
from benchmark.measure import LINTKIT
from lintkit.manifest.values import JsonObject
from lintkit.sources.helm_program import find_helm

PEER = "hypothesis-helm"


class Case(NamedTuple):
    old: Path
    new: Path
    kube_version: str


class Attempt(NamedTuple):
    seconds: float
    reported: list[JsonObject]  # the values with which the chart is said to fail


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Take only N cases, drawn at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
def main(folder: Path, sample: int | None, seed: int) -> None:
    if not shutil.which(PEER):
        raise click.UsageError(f"{PEER} is not on PATH. It is on PyPI, and needs Python 3.13 and Helm 4 as HELM_BIN.")
    known = list(_cases(folder))
    drawn = random.Random(seed).sample(known, min(sample or len(known), len(known)))
    results: dict[str, list[tuple[Attempt, bool]]] = {"lintkit": [], PEER: []}
    for case in drawn:
        ours = _lintkit(case)
        for tool, attempt in (("lintkit", ours), (PEER, _peer(case, math.ceil(ours.seconds)))):
            results[tool].append((attempt, any(_shows_the_bug(case, values) for values in attempt.reported)))
    for tool, own in results.items():
        found, reports = sum(is_found for _, is_found in own), sum(len(attempt.reported) for attempt, _ in own)
        seconds = sum(attempt.seconds for attempt, _ in own)
        click.echo(f"{tool}: {found} of {len(drawn)} bugs, {reports} sets of values reported, {seconds:.0f} s")


def _cases(folder: Path) -> Iterator[Case]:
    """Less those that need values or CRDs to start from, which the two tools take in different ways."""
    for entry in map(json.loads, (folder / "cases.jsonl").read_text(encoding="utf-8").splitlines()):
        if not (entry.get("base") or entry.get("crds")):
            yield Case(folder / entry["old"], folder / entry["new"], entry["kube_version"])


def _timed(command: list[str], folder: str | None = None) -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, cwd=folder, check=False)
    return time.perf_counter() - started, done.stdout


def _lintkit(case: Case) -> Attempt:
    options = ["--no-config", "--format=json", "--jobs=1", f"--kube-version={case.kube_version}"]
    seconds, printed = _timed([LINTKIT, "explore", str(case.old), *options])
    return Attempt(seconds, [found["trigger"] for found in json.loads(printed)["findings"] if found.get("trigger")])


def _peer(case: Case, limit: int) -> Attempt:
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(case.old) as archive:
        archive.extractall(Path(scratch, "chart"), filter="data")
        options = ["--jobs=1", "--max-depth=0", "--no-build-dependencies", "--no-cache", "--artifact-dir=results"]
        options += [f"--chart-timeout={limit}s", f"--helm={find_helm()}", f"--kube-version={case.kube_version}.0"]
        seconds, printed = _timed([PEER, "test", "chart", *options], scratch)
        # A run that gave up must not count as one that found nothing.
        if not any(Path(scratch).glob("results/*/scan.json")):
            raise click.ClickException(f"{PEER} did not run on {case.old}: {printed[-300:]}")
        failures = sorted(Path(scratch).glob("results/**/observed-failure.json"))
        return Attempt(seconds, [json.loads(file.read_bytes()).get("values") or {} for file in failures])


def _shows_the_bug(case: Case, values: JsonObject) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "values.json")
        file.write_text(json.dumps(values, ensure_ascii=False), encoding="utf-8", errors="replace")
        given = lintkit.Values(files=[file])
        options = lintkit.Options(case.kube_version, helm_version="4", values=given, no_hooks=True, allow_empty=True)
        try:
            return bool(_errors(case.old, options) - _errors(case.new, options))
        except lintkit.LintkitError:  # no values file can hold these
            return False


def _errors(chart: Path, options: lintkit.Options) -> set[tuple[str, str, str | None]]:
    found = lintkit.check(chart, options).findings
    return {(f.rule, f.file.rpartition(".tgz/")[2], f.field) for f in found if f.severity == "error"}


if __name__ == "__main__":
    main()
