"""Runs the script that `lintkit plan` prints, on a server with its controllers."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from conformance import cases, isolation, tools
from conformance.api import wait_for
from conformance.cases import DEFAULT_KUBE, KUBECTL, Case
from conformance.clients import Client
from conformance.cluster import Cluster
from lintkit.manifest.values import dig, list_at

_KEPT = (
    "/api/v1/persistentvolumeclaims",
    "/apis/networking.k8s.io/v1/ingresses",
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
)


@click.command("plans")
@click.option("--kube-version", type=click.Choice(list(tools.SERVERS)), default=DEFAULT_KUBE, show_default=True)
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Run only N cases, drawn at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
def command(kube_version: str, sample: int | None, seed: int) -> None:
    """Install the old side of each case in testdata/plans.yaml, then run its plan."""
    recorded = cases.read_fixtures(cases.ROOT / "testdata" / "plans.yaml")
    selected = cases.sample([case for case in recorded if case.kube == kube_version], sample, seed)
    if not selected:
        raise click.UsageError(f"No case is for Kubernetes {kube_version}.")
    isolation.enter([kube_version], ["3", "4", KUBECTL])
    runs = [(case, helm) for case in selected for helm in case.clients]
    failed = 0
    with Cluster(kube_version, controllers=True) as cluster:
        for case, helm in runs:
            cluster.reset()
            if fault := next(_faults(cluster, case, helm), None):
                click.echo(f"FAIL {case.id} (Helm {helm}): {fault}")
                failed += 1
    click.echo(f"{len(selected)} plans in {len(runs)} runs, {failed} failed.")
    sys.exit(1 if failed else 0)


def _faults(cluster: Cluster, case: Case, helm: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        old, new = (
            cases.write_chart(case.old or {}, Path(folder, "old")),
            cases.write_chart(case.new, Path(folder, "new")),
        )
        installed = Client(cluster, helm, case.args).install(old)
        if not installed.accepted:
            yield f"the old side was refused: {installed.message}"
        wait_for("the StatefulSets' pods and claims", lambda: _has_pods(cluster))
        cluster.wait_for_custom_apis()
        before = _uids(cluster)
        programs = (str(tools.client(name).parent) for name in (helm, KUBECTL))
        env = {**cluster.env, "PATH": os.pathsep.join([*programs, os.defpath]), "HELM_BIN": str(tools.client(helm))}
        plan = [sys.executable, "-m", "lintkit", "plan", str(old), str(new), "--format=sh", "--no-config", *case.args]
        versions = [f"--kube-version={case.kube}", f"--helm-version={helm}"]
        script = subprocess.run([*plan, *versions], env=env, capture_output=True, text=True, check=False)
        # The server has no node, so no pod ever gets ready.
        steps = script.stdout.replace("kubectl rollout status", "true")
        ran = subprocess.run(["sh", "-c", steps], env=env, capture_output=True, text=True, timeout=180, check=False)
    if script.returncode or ran.returncode:
        yield f"the plan did not get through: {script.stderr}{ran.stderr}"
    if "STATUS: deployed" not in ran.stdout:
        yield "the script did not upgrade the release"
    if lost := before - _uids(cluster):
        yield f"it deleted {', '.join(sorted(name for name, _ in lost))}"


def _has_pods(cluster: Cluster) -> bool:
    return all(dig(each, "status", "replicas") for each in cluster.api.items("/apis/apps/v1/statefulsets"))


def _uids(cluster: Cluster) -> set[tuple[str, str]]:
    """The claims, Ingresses and CRDs that are neither being deleted nor owned by something that is gone."""
    owners = {each["metadata"]["uid"] for each in cluster.api.items("/apis/apps/v1/statefulsets")}
    found = (item["metadata"] for path in _KEPT for item in cluster.api.items(path))
    return {
        (metadata["name"], metadata["uid"])
        for metadata in found
        if "deletionTimestamp" not in metadata
        and all(ref["uid"] in owners for ref in list_at(metadata, "ownerReferences"))
    }
