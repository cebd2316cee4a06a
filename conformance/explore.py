"""Replays findings of `lintkit explore` on a real server."""

import json
import random
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import click

from conformance import isolation
from conformance.cases import DEFAULT_KUBE, KUBECTL
from conformance.clients import Answer, Client
from conformance.cluster import Cluster
from lintkit.errors import LintkitError
from lintkit.kube.refusals import REMOVED_API
from lintkit.manifest.values import JsonObject

_PATH = click.Path(exists=True, path_type=Path)
_HELMS = ("3", "4")


class Trigger(NamedTuple):
    chart: Path
    finding: JsonObject


@click.command("explore")
@click.argument("charts", nargs=-1, required=True, type=_PATH)
@click.option("--crds", multiple=True, type=_PATH, help="CRDs for both lintkit and the server; may be repeated.")
@click.option("--sample", type=click.IntRange(1), default=40, show_default=True, help="Findings to draw at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
def command(charts: tuple[Path, ...], crds: tuple[Path, ...], sample: int, seed: int) -> None:
    """Explore each chart, and install it with the triggers that are found."""
    isolation.enter([DEFAULT_KUBE], [*_HELMS, KUBECTL])
    if not (found := [Trigger(chart, finding) for chart in charts for finding in _explored(chart, crds)]):
        raise click.UsageError("These charts give no finding to replay.")
    drawn = random.Random(seed).sample(found, min(sample, len(found)))
    with Cluster(DEFAULT_KUBE) as cluster:
        for path in crds:
            if not (applied := Client(cluster, KUBECTL).run("create", "--filename", str(path))).accepted:
                raise LintkitError(applied.message)
        cluster.wait_for_custom_apis()
        cluster.checkpoint()
        real = sum(_is_real(cluster, trigger) for trigger in drawn)
    click.echo(f"{len(drawn)} of {len(found)} findings replayed, {len(drawn) - real} failed.")
    sys.exit(0 if real == len(drawn) else 1)


def _explored(chart: Path, crds: tuple[Path, ...]) -> list[JsonObject]:
    """The findings that the defaults do not raise."""
    options = ["--no-config", "--format=json", "--allow-empty", *(f"--crds={path}" for path in crds)]
    done = subprocess.run([sys.executable, "-m", "lintkit", "explore", chart, *options], capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise LintkitError(done.stderr.strip())
    return [finding for finding in json.loads(done.stdout)["findings"] if finding.get("trigger") or finding["settings"]]


def _is_real(cluster: Cluster, trigger: Trigger) -> bool:
    """Each Helm must refuse an error, and one of them a warning. Both messages are printed, to be compared."""
    chart, finding = trigger
    values = cluster.folder / "trigger.json"
    values.write_text(json.dumps(finding["trigger"]), encoding="utf-8")
    options = [f"--values={values}", *(word for setting in finding["settings"] for word in setting.split())]
    answers = {helm: _installed(cluster, helm, chart, options) for helm in _HELMS}
    refusals = [
        answer.message
        for helm, answer in answers.items()
        if _is_due_to_trigger(finding, answer, _installed(cluster, helm, chart, []))
    ]
    is_real = len(refusals) >= (len(_HELMS) if finding["severity"] == "error" else 1)
    click.echo(f"{'real' if is_real else 'FAIL'} {finding['file']}: {json.dumps(finding['trigger'])}")
    click.echo(f"  lintkit: {finding['message']}")
    click.echo(f"  helm: {' '.join((refusals or [answers['4'].message or 'accepted'])[-1].split())}")
    return is_real


def _installed(cluster: Cluster, helm: str, chart: Path, options: list[str]) -> Answer:
    cluster.reset()
    return Client(cluster, helm, options).install(chart)


def _is_due_to_trigger(finding: JsonObject, answer: Answer, with_defaults: Answer) -> bool:
    """A kind that the server lacks is refused whatever its fields, which proves only a finding about the kind."""
    is_about_kind = finding["rule"] == REMOVED_API.id
    lacks_kind = "no matches for kind" in answer.message
    return not answer.accepted and answer != with_defaults and lacks_kind == is_about_kind
