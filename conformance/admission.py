"""Plays admission on a real server with its controllers, and compares lintkit's verdicts with the server's."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from conformance import admission_cases, admission_upstream, cases, isolation, linting
from conformance import admission_server as server
from conformance.admission_cases import Batch, objects_in
from conformance.cases import DEFAULT_KUBE, KUBECTL, Case
from conformance.clients import Client
from conformance.cluster import Cluster
from lintkit import Finding

_CHECKOUT = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command("admission")
@click.option("--only", metavar="REGEX", default="", help="Play only the releases whose id matches.")
@click.option("--sample", type=click.IntRange(0), metavar="N", help="Play only N releases, drawn at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
@click.option("--pod-security", type=_CHECKOUT, help="A checkout of kubernetes/pod-security-admission.")
@click.option("--kubescape", type=_CHECKOUT, help="A checkout of kubescape/cel-admission-library.")
def command(only: str, sample: int | None, seed: int, pod_security: Path | None, kubescape: Path | None) -> None:
    """Play the cases in testdata/admission, and the tests of the checkouts that are named."""
    suites = {"expressions": list(admission_cases.expressions())}
    for folder, read in ((pod_security, admission_upstream.pod_security), (kubescape, admission_upstream.kubescape)):
        if folder and not suites.setdefault(str(folder), list(read(folder))):
            raise click.UsageError(f"{folder} does not hold that project's tests.")
    selected = cases.sample([case for case in admission_cases.releases() if re.search(only, case.id)], sample, seed)
    runs = [(case, client) for case in selected for client in case.clients]
    isolation.enter([DEFAULT_KUBE], ["3", "4", KUBECTL])
    with Cluster(DEFAULT_KUBE, controllers=True) as cluster:
        failed = sum(_report(f"{case.id} ({client})", _release_faults(cluster, case, client)) for case, client in runs)
        click.echo(f"releases: {len(selected)} cases in {len(runs)} runs, {failed} failed.")
        failed += sum(_play_suite(cluster, name, batches) for name, batches in suites.items())
    sys.exit(1 if failed else 0)


def _report(label: str, faults: Iterator[str]) -> bool:
    if fault := next(faults, ""):
        click.echo(f"FAIL {label}: {fault}")
    return bool(fault)


def _release_faults(cluster: Cluster, case: Case, name: str) -> Iterator[str]:
    """What the cluster holds comes after the old side, which it therefore never refuses."""
    cluster.reset()
    client = Client(cluster, name, case.args)
    if case.old:
        server.settle(cluster)
        if not (installed := client.install(case.old)).accepted:
            yield f"the old side was refused: {installed.message}"
        server.pods_are_refused(cluster.api, is_upgrade=False)
    server.create(cluster, objects_in(case.cluster or ""))
    server.settle(cluster)
    real = client.upgrade(case.new) if case.old else client.send("install", case.new)
    found = linting.findings(admission_cases.with_snapshot(case), name)
    if real.accepted == bool(linting.errors(found)) or real.accepted == case.rejected:
        yield f"lintkit says {linting.errors(found) or 'nothing'}, and the server: {real.message or 'accepted'}"
    expected = any(finding.rule == "pods-refused" and finding.severity == "warning" for finding in found)
    if real.accepted and server.pods_are_refused(cluster.api, case.old is not None) != expected:
        yield "the pods were made after all" if expected else "the pods were refused, and lintkit does not say so"
    yield from linting.surprises(case, found)


def _play_suite(cluster: Cluster, name: str, batches: list[Batch]) -> int:
    failed = by_admission = otherwise = 0
    for batch in batches:
        cluster.reset()
        server.create(cluster, batch.cluster)
        server.settle(cluster)
        for trial, body, found in zip(batch.trials, batch.bodies(), admission_cases.findings(batch), strict=True):
            answer = server.refusal(cluster.api, body)
            failed += _report(trial.label, _trial_faults(batch, answer, found))
            by_admission += batch.words in answer
            otherwise += bool(answer) and batch.words not in answer
    total = sum(len(batch.trials) for batch in batches)
    refused = f"the server refused {by_admission} for the reason in question and {otherwise} for another"
    click.echo(f"{name}: {total} objects, of which {refused}; {failed} failed.")
    return failed


def _trial_faults(batch: Batch, answer: str, found: list[Finding]) -> Iterator[str]:
    rules = {finding.rule for finding in found if finding.severity == "error"}
    if bool(answer) != bool(rules) or (batch.words in answer) == rules.isdisjoint(batch.rules):
        yield f"lintkit says {linting.errors(found) or 'nothing'}, and the server: {answer or 'accepted'}"
    yield from (finding.message for finding in found if finding.rule == "policy-not-applied")
