"""Runs each sort of script that `lintkit plan` prints, on a server with its controllers.

helm, kubectl and helmfile are the real ones. Flux and Argo CD are not run: where the script waits for the merge,
helm or kubectl sends what their source shows them to send, and deletes what they would prune.
"""

import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import click

from conformance import cases, isolation, stand_ins, tools
from conformance.api import wait_for
from conformance.cases import DEFAULT_KUBE, KUBECTL, Case, Side
from conformance.cluster import Cluster
from conformance.deployers import DEPLOYERS
from lintkit.manifest.values import dig, list_at

_KEPT = (
    "/api/v1/persistentvolumeclaims",
    "/apis/networking.k8s.io/v1/ingresses",
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
)
_WORKLOADS = ("/apis/apps/v1/statefulsets", "/apis/apps/v1/deployments")


class Sort(NamedTuple):
    """Each side is written to old/app and new/app. Commands are run by a shell in the folder above those."""

    cases: tuple[str, ...]  # none means all
    install: str = "helm install rel old/app"
    plan: str = "old/app new/app"
    is_chart: bool = True
    old_files: Mapping[str, str] = {}
    new_files: Mapping[str, str] | None = None  # where they differ
    before_script: str = "true"
    merge: str = ""
    stops: bool = False  # the script must fail, and change nothing


def _pruning(apply: str, mark: str) -> str:
    """Applies the new side, and deletes what only the old one has, unless the live object has the mark."""
    names = "kubectl apply --dry-run=client --output=name --filename={}/app/manifests.yaml"
    return (
        f'{apply}\nfor name in $({names.format("old")}); do {names.format("new")} | grep -qx "$name" ||'
        f' kubectl get "$name" --output=yaml | grep -q "{mark}" || kubectl delete --ignore-not-found "$name"; done'
    )


_GROWS, _SELECTOR = "claim-beside-a-set-that-grows", "claims-that-would-go-with-the-set"
_RENAMED, _DROPPED = "claim-is-renamed", "set-with-claims-is-dropped"
_RENDER = "helm install rel old/app && helm get manifest rel > old.yaml && helm template rel new/app > new.yaml"
_PASSWORD = "old/app new/app --set auth.password=correct-horse"
_KUSTOMIZATION = {"app/kustomization.yaml": "{namespace: default, resources: [manifests.yaml]}"}
_HELMFILE = "releases: [{name: rel, namespace: default, chart: ./app, kubeContext: named, %s}]\n"
_IN_CONTEXT = Sort(
    (_SELECTOR, _RENAMED),
    plan="old new",
    old_files={"helmfile.yaml": _HELMFILE % "wait: false"},
    before_script='cp "$KUBECONFIG" config && export KUBECONFIG="$PWD/config"'
    ' && kubectl config rename-context "$(kubectl config current-context)" named'
    " && kubectl config unset current-context",
)
_FLUX_APPLY = "kubectl apply --server-side --force-conflicts --field-manager=kustomize-controller --kustomize="
_FLUX_SOURCE, _FLUX_KUSTOMIZATION = DEPLOYERS["flux"].declaration.split("---\n")
_HELM_RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: rel, namespace: default}
spec:
  interval: 1m
  chart: {spec: {chart: ./app, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}
"""
SORTS = {
    "chart": Sort(()),
    "password": Sort((_GROWS,), plan=_PASSWORD, before_script="export VALUE_AUTH_PASSWORD=correct-horse"),
    "password unset": Sort((_GROWS,), plan=_PASSWORD, stops=True),
    "unseen values": Sort((_GROWS,), "helm install rel old/app --set a=b", stops=True),
    "another release": Sort((_GROWS,), "helm install other old/app", "old/app new/app --set a=b", stops=True),
    "force": Sort(("job-service-and-binding", _SELECTOR), plan="old/app new/app --force"),
    "force on a claim": Sort((_GROWS,), plan="old/app new/app --force", stops=True),
    "rendered": Sort((_GROWS,), _RENDER, "old.yaml new.yaml", before_script="export CHART=new/app"),
    "rendered, chart unset": Sort((_GROWS,), _RENDER, "old.yaml new.yaml", stops=True),
    "manifests": Sort((_SELECTOR, _RENAMED), "kubectl apply --filename=old/app", is_chart=False),
    "kustomization": Sort((_GROWS,), "kubectl apply --kustomize=old/app", is_chart=False, old_files=_KUSTOMIZATION),
    "helmfile": _IN_CONTEXT,
    "helmfile reinstall": _IN_CONTEXT._replace(
        cases=(_GROWS,), old_files={"helmfile.yaml": _HELMFILE % "updateStrategy: reinstallIfForbidden"}
    ),
    "helmfile uninstall": _IN_CONTEXT._replace(
        cases=(_GROWS,), new_files={"helmfile.yaml": _HELMFILE % "installed: false"}, stops=True
    ),
    "flux kustomization": Sort(
        (_SELECTOR, _RENAMED, _DROPPED),
        f"{_FLUX_APPLY}old/app",
        "old new",
        is_chart=False,
        old_files={
            **_KUSTOMIZATION,
            "cluster/app.yaml": f"{_FLUX_SOURCE}---\n{_FLUX_KUSTOMIZATION.replace('prune: false', 'prune: true')}",
        },
        merge=_pruning(f"{_FLUX_APPLY}new/app", "kustomize.toolkit.fluxcd.io/prune: disabled"),
    ),
    "flux helm release": Sort(
        (_GROWS, _RENAMED),
        plan="old new",
        old_files={"cluster/app.yaml": f"{_FLUX_SOURCE}---\n{_HELM_RELEASE}"},
        merge="helm upgrade rel new/app",
    ),
    "argocd": Sort(
        (_RENAMED, _DROPPED),
        "kubectl apply --filename=old/app",
        "old new",
        is_chart=False,
        old_files={"cluster/app.yaml": DEPLOYERS["argocd"].declaration + "  syncPolicy: {automated: {prune: true}}\n"},
        merge=_pruning("kubectl apply --filename=new/app", "Prune=false"),
    ),
}


@click.command("plans")
@click.option("--kube-version", type=click.Choice(list(tools.SERVERS)), default=DEFAULT_KUBE, show_default=True)
@click.option("--only", metavar="REGEX", default="", help="Searched in `SORT: CASE`.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Run only N scripts, drawn at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
def command(kube_version: str, only: str, sample: int | None, seed: int) -> None:
    """Install the old side of each case in testdata/plans.yaml, then run its plan."""
    recorded = cases.read_fixtures(cases.ROOT / "testdata" / "plans.yaml")
    runs = [
        (f"{name}: {case.id.partition('/')[2]}", sort, case, helm)
        for name, sort in SORTS.items()
        for case in recorded
        if case.kube == kube_version and case.id.partition("/")[2] in (sort.cases or [case.id.partition("/")[2]])
        for helm in (("3",) if sort.cases else case.clients)
    ]
    if not (runs := [run for run in runs if re.search(only, run[0])]):
        raise click.UsageError(f"No such case is for Kubernetes {kube_version}.")
    runs = random.Random(seed).sample(runs, sample) if sample and sample < len(runs) else runs
    isolation.enter([kube_version], ["3", "4", KUBECTL])
    failed = 0
    with Cluster(kube_version, controllers=True) as cluster:
        for name, sort, case, helm in runs:
            cluster.reset()
            with tempfile.TemporaryDirectory() as folder:
                if fault := next(_faults(cluster, sort, case, helm, Path(folder)), None):
                    click.echo(f"FAIL {name} (Helm {helm}): {fault}")
                    failed += 1
    click.echo(f"{len(runs)} scripts, {failed} failed.")
    sys.exit(1 if failed else 0)


def _faults(cluster: Cluster, sort: Sort, case: Case, helm: str, folder: Path) -> Iterator[str]:
    def run(script: str) -> subprocess.CompletedProcess[str]:
        programs = [*(str(tools.client(name).parent) for name in (helm, KUBECTL)), tools.search_path()]
        env = {**cluster.env, "PATH": os.pathsep.join(programs), "HELM_BIN": str(tools.client(helm))}
        env["HELMFILE_UPGRADE_NOTICE_DISABLED"] = "true"
        command = ["sh", "-ec", script]
        return subprocess.run(command, cwd=folder, env=env, input="\n", capture_output=True, text=True, timeout=300)

    _write(case.old or {}, folder / "old", sort.is_chart, sort.old_files)
    _write(case.new, folder / "new", sort.is_chart, sort.new_files or sort.old_files)
    if (installed := run(sort.install)).returncode:
        yield f"the old side was refused: {installed.stderr}"
    wait_for("the StatefulSets' pods and claims", lambda: _has_pods(cluster))
    stand_ins.bind_claims(cluster.api)
    cluster.wait_for_custom_apis()
    kept, workloads = _uids(cluster, _KEPT), _uids(cluster, _WORKLOADS)
    options = f"--format=sh --no-config --kube-version={case.kube}" + f" --helm-version={helm}" * sort.is_chart
    plan = run(f"{sys.executable} -m lintkit plan {sort.plan} {options}")
    # The server has no node, so no pod ever gets ready. Nor has it a controller to suspend.
    script = re.sub(r"(?m)^(kubectl rollout status|flux|argocd) ", "true ", plan.stdout)
    script = re.sub(r"(?m)^# \d+\. Merge the change\.$", lambda _: sort.merge, script)
    ran = run(f"{sort.before_script}\n{script}")
    said = ran.stdout + ran.stderr
    if not plan.stdout or "correct-horse" in plan.stdout:
        yield f"there is no script, or it holds the password: {plan.stderr}"
    if sort.stops and (not ran.returncode or workloads != _uids(cluster, _WORKLOADS)):
        yield "the script did not stop before its first step"
    if not sort.stops and (plan.returncode or ran.returncode):
        yield f"the plan did not get through: {plan.stderr}{ran.stderr}"
    if not sort.stops and not re.search(r"STATUS: deployed| (created|configured|serverside-applied)\n", said):
        yield "the script deployed nothing"
    if lost := kept - _uids(cluster, _KEPT):
        yield f"it deleted {', '.join(sorted(name for name, _ in lost))}"


def _write(side: Side, top: Path, is_chart: bool, files: Mapping[str, str]) -> None:
    cases.write_side(side, top / "app", "3" if is_chart else KUBECTL)
    for name, text in files.items():
        (top / name).parent.mkdir(exist_ok=True)
        (top / name).write_text(text, encoding="utf-8")


def _has_pods(cluster: Cluster) -> bool:
    return all(dig(each, "status", "replicas") for each in cluster.api.items("/apis/apps/v1/statefulsets"))


def _uids(cluster: Cluster, paths: tuple[str, ...]) -> set[tuple[str, str]]:
    """The objects that are neither being deleted nor owned by something that is gone."""
    owners = {each["metadata"]["uid"] for each in cluster.api.items("/apis/apps/v1/statefulsets")}
    found = (item["metadata"] for path in paths for item in cluster.api.items(path))
    return {
        (metadata["name"], metadata["uid"])
        for metadata in found
        if "deletionTimestamp" not in metadata
        and all(ref["uid"] in owners for ref in list_at(metadata, "ownerReferences"))
    }
