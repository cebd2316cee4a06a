"""Takes snapshots of a real server, and holds the verdict that they give to that of the real upgrade."""

import base64
import gzip
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

import lintkit
from conformance import cases, isolation, linting, stand_ins, tools
from conformance.cases import DEFAULT_KUBE, KUBECTL, TEMPLATE, Case
from conformance.clients import Client
from conformance.cluster import Cluster
from lintkit import Finding, LintkitError, Options, Values
from lintkit.manifest.parse import parse
from lintkit.manifest.values import JsonObject

_PASSWORD = "Canary-7f3e9b21"
_APPLIED = "Canary-in-last-applied"
_RBAC = "rbac.authorization.k8s.io"


@click.command("snapshot")
@click.option("--kube-version", type=click.Choice(list(tools.SERVERS)), default=DEFAULT_KUBE, show_default=True)
@click.option(
    "--fixtures", type=click.IntRange(0), default=0, metavar="N", help="Play N upgrade fixtures this way too."
)
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same fixtures.")
def command(kube_version: str, fixtures: int, seed: int) -> None:
    """Install the releases of testdata/snapshots.yaml, edit them by hand, and judge them from a snapshot."""
    releases = parse((cases.ROOT / "testdata" / "snapshots.yaml").read_text(encoding="utf-8"))
    upgrades = [c for c in cases.fixtures() if c.old and c.kube == kube_version and not (c.old_kube or c.cluster)]
    drawn = cases.sample([case for case in upgrades if KUBECTL not in case.clients], fixtures, seed)
    isolation.enter([kube_version], ["3", "4", KUBECTL, *(client for case in drawn for client in case.clients)])
    with Cluster(kube_version) as cluster:
        faults = list(_releases(cluster, releases))
        runs = [(case, helm) for case in drawn for helm in case.clients]
        faults += (
            f"{case.id} (Helm {helm}): {fault}" for case, helm in runs for fault in _fixture(cluster, case, helm)
        )
    for fault in faults:
        click.echo(f"FAIL {fault}")
    click.echo(f"{len(releases)} releases and {len(runs)} runs of fixtures, {len(faults)} failed.")
    sys.exit(1 if faults else 0)


def _releases(cluster: Cluster, releases: list[JsonObject]) -> Iterator[str]:
    for release in releases:
        _prepare(cluster, release)
    first = releases[0]["id"]
    _kubectl(cluster, first, "create", "secret", "generic", "own", f"--from-literal=note={_APPLIED}", "--save-config")
    written = _versions(cluster)
    whole = _take(cluster, "whole.json", *(f"--namespace={release['id']}" for release in releases))
    restricted = _take(cluster, "restricted.json", f"--namespace={first}", f"--kubeconfig={_reader(cluster, first)}")
    if _versions(cluster) != written:
        yield "taking a snapshot has changed a Secret or a Deployment"
    yield from _leaks(whole)
    yield from _with_few_rights(cluster, restricted, releases[0])
    for release in releases:
        helm = str(release.get("upgrade", release["helm"]))
        errors = linting.errors(_judged(cluster, whole, release, helm))
        real = _client(cluster, release, helm).send("upgrade", {TEMPLATE: release["new"]})
        if real.accepted != (release["verdict"] == "accepted") or real.accepted == bool(errors):
            yield f"{release['id']}: Helm says {real.message or 'yes'}, and lintkit {errors or 'yes'}"


def _take(cluster: Cluster, name: str, *options: str) -> Path:
    file, path = cluster.folder / name, os.pathsep.join([str(tools.client(KUBECTL).parent), os.defpath])
    command = [sys.executable, "-m", "lintkit", "snapshot", "--context=local", f"--output={file}", *options]
    done = subprocess.run(command, env={**cluster.env, "PATH": path}, capture_output=True, text=True, check=False)
    if done.returncode:
        raise LintkitError(f"The snapshot failed: {done.stderr}")
    return file


def _client(cluster: Cluster, release: JsonObject, helm: str) -> Client:
    return Client(cluster, helm, [f"--namespace={release['id']}", f"--set=password={_PASSWORD}"])


def _kubectl(cluster: Cluster, namespace: str, *arguments: str) -> None:
    if not (answer := Client(cluster, KUBECTL, [f"--namespace={namespace}"]).run(*arguments)).accepted:
        raise LintkitError(f"kubectl {arguments[0]} failed: {answer.message}")


def _prepare(cluster: Cluster, release: JsonObject) -> None:
    if not (answer := _client(cluster, release, str(release["helm"])).install({TEMPLATE: release["old"]})).accepted:
        raise LintkitError(f"{release['id']} was refused: {answer.message}")
    if "edit" in release:
        _kubectl(cluster, release["id"], *release["edit"])
    if "status" in release:
        path = f"/api/v1/namespaces/{release['id']}/secrets/sh.helm.release.v1.rel.v1"
        record = json.loads(
            gzip.decompress(base64.b64decode(base64.b64decode(cluster.api.get(path)["data"]["release"])))
        )
        record["info"]["status"] = release["status"]
        packed = base64.b64encode(gzip.compress(json.dumps(record).encode())).decode()
        patch = {"metadata": {"labels": {"status": release["status"]}}, "stringData": {"release": packed}}
        cluster.api.send("PATCH", path, patch)


def _versions(cluster: Cluster) -> list[str]:
    stored = (item for path in ("/api/v1/secrets", "/apis/apps/v1/deployments") for item in cluster.api.items(path))
    return [item["metadata"]["resourceVersion"] for item in stored]


def _leaks(file: Path) -> Iterator[str]:
    text = file.read_text(encoding="utf-8")
    # The last is how a release's record starts.
    for secret in (_PASSWORD, _APPLIED, "H4sI"):
        if secret in text or base64.b64encode(secret[: len(secret) // 3 * 3].encode()).decode() in text:
            yield f"the snapshot holds {secret}"


def _reader(cluster: Cluster, namespace: str) -> Path:
    """A kubeconfig for a user who may list only the Deployments and ConfigMaps of one namespace."""
    rule = {"apiGroups": ["", "apps"], "resources": ["deployments", "configmaps"], "verbs": ["list"]}
    base, metadata = f"/apis/{_RBAC}/v1/namespaces/{namespace}", {"metadata": {"name": "reader"}}
    cluster.api.send("POST", f"{base}/roles", {**metadata, "rules": [rule]})
    binding = {"roleRef": {"kind": "Role", "name": "reader"}, "subjects": [{"kind": "User", "name": "reader"}]}
    cluster.api.send("POST", f"{base}/rolebindings", {**metadata, **binding})
    config = json.loads((cluster.folder / "kubeconfig").read_text())
    config["users"][0]["user"]["as"] = "reader"
    (cluster.folder / "reader").write_text(json.dumps(config))
    return cluster.folder / "reader"


def _with_few_rights(cluster: Cluster, file: Path, release: JsonObject) -> Iterator[str]:
    body = json.loads(file.read_text(encoding="utf-8"))
    forbidden = {entry["kind"] for entry in body["unlisted"] if entry["reason"] == "forbidden"}
    if not {"Namespace", "Secret", "Job"} <= forbidden or "Deployment" not in {o["kind"] for o in body["objects"]}:
        yield f"a user with few rights got the wrong snapshot, which does not list {sorted(forbidden)}"
    found = _judged(cluster, file, release, str(release["helm"]), with_old=True)
    if linting.errors(found) or "not-checked" not in {finding.rule for finding in found}:
        yield f"with few rights, lintkit says {[finding.message for finding in found]}"


def _judged(cluster: Cluster, file: Path, release: JsonObject, helm: str, with_old: bool = False) -> Sequence[Finding]:
    os.environ["HELM_BIN"] = str(tools.client(helm))
    values = Values(set=[f"password={_PASSWORD}"])
    options = Options(cluster=file, namespace=release["id"], helm_version=helm, values=values)
    old, new = (cases.write_chart({TEMPLATE: release[side]}, cluster.folder / side) for side in ("old", "new"))
    return (lintkit.diff(old, new, options) if with_old else lintkit.check(new, options)).findings


def _fixture(cluster: Cluster, case: Case, helm: str) -> Iterator[str]:
    cluster.reset()
    client = Client(cluster, helm, case.args)
    if not (installed := client.install(case.old or {})).accepted:
        raise LintkitError(f"The old side of {case.id} was refused: {installed.message}")
    stand_ins.bind_claims(cluster.api)
    cluster.wait_for_custom_apis()
    text = _take(cluster, "fixture.json", "--all-namespaces", "--with-values").read_text(encoding="utf-8")
    # Without the old side, nothing says what an immutable Secret held.
    alone = case if any("kind: Secret" in each for each in case.new.values()) else case._replace(old=None)
    errors = linting.errors(linting.findings(alone._replace(cluster=text), helm))
    if (real := client.upgrade(case.new)).accepted == bool(errors):
        yield f"Helm says {real.message or 'yes'}, and lintkit {errors or 'yes'}"
