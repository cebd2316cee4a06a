"""Plays the verdict fixtures as helmfile, Flux and Argo CD would deploy them.

helmfile itself is run. For the two controllers, kubectl sends the request that their source shows them to send.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click

import lintkit
from conformance import cases, isolation, linting, stand_ins, tools
from conformance.cases import DEFAULT_KUBE, KUBECTL, TEMPLATE, Case, Side
from conformance.clients import Answer
from conformance.cluster import Cluster


class Deployer(NamedTuple):
    file: str
    declaration: str  # of a release whose chart or manifests are in app/
    command: list[str]


DEPLOYERS = {
    "helmfile": Deployer(
        "helmfile.yaml",
        "releases: [{name: rel, namespace: default, chart: ./app}]\n",
        ["helmfile", "sync", "--skip-deps"],
    ),
    "flux": Deployer(
        "cluster/app.yaml",
        """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, url: "https://git.example.test/fleet"}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: app, namespace: flux-system}
spec:
  interval: 1m
  prune: false
  path: ./app
  targetNamespace: default
  sourceRef: {kind: GitRepository, name: flux-system}
""",
        [
            KUBECTL,
            "apply",
            "--kustomize=app",
            "--server-side",
            "--force-conflicts",
            "--field-manager=kustomize-controller",
        ],
    ),
    "argocd": Deployer(
        "cluster/app.yaml",
        """\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: app, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: default}
  source: {repoURL: "https://git.example.test/fleet", path: app}
""",
        [KUBECTL, "apply", "--filename=app", "--validate=false"],
    ),
}
# Where these stand, a controller does more than one request of kubectl shows.
_BEYOND_ONE_REQUEST = ("{{", "helm.sh/hook", "CustomResourceDefinition", "namespace:", "roleRef", "generateName")
# A repository's own cluster may have this feature gate on, so lintkit gives no error.
_GATED = "minReplicas: 0"


@click.command("deployers")
@click.option("--deployer", "names", type=click.Choice(list(DEPLOYERS)), multiple=True, help="All by default.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Run only N cases for each, drawn at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
def command(names: tuple[str, ...], sample: int | None, seed: int) -> None:
    """Compare lintkit's verdict on a repository with the server's answer to its deployer."""
    isolation.enter([DEFAULT_KUBE], ["3", KUBECTL])
    os.environ["HELM_BIN"] = str(tools.client("3"))
    os.environ["PATH"] = os.pathsep.join([str(tools.client("3").parent), tools.search_path()])
    failed = 0
    with Cluster(DEFAULT_KUBE) as cluster:
        for name in names or DEPLOYERS:
            selected = cases.sample([case for case in cases.fixtures() if _suits(case, name)], sample, seed)
            compared = [(case, *verdicts) for case in selected if (verdicts := _verdicts(cluster, case, name))]
            wrong = [(case, real, errors) for case, real, errors in compared if real.accepted == bool(errors)]
            for case, real, errors in wrong:
                click.echo(f"FAIL {case.id} ({name}): {errors[0] if errors else f'no error, but: {real.message}'}")
            refused = sum(not real.accepted for _, real, _ in compared)
            click.echo(f"{name}: {len(compared)} cases, of which the server refused {refused}; {len(wrong)} failed.")
            failed += len(wrong)
    sys.exit(1 if failed else 0)


def _suits(case: Case, name: str) -> bool:
    sides = [side for side in (case.old, case.new) if side]
    if case.kube != DEFAULT_KUBE or case.old_kube or case.args or case.cluster:
        return False
    if name == "helmfile":
        return "3" in case.clients and not any("helm.sh/hook" in text for side in sides for text in side.values())
    is_plain = all(list(side) == [TEMPLATE] for side in sides) and not case.id.startswith("helm-")
    return is_plain and not any(word in side[TEMPLATE] for side in sides for word in (*_BEYOND_ONE_REQUEST, _GATED))


def _verdicts(cluster: Cluster, case: Case, name: str) -> tuple[Answer, list[str]] | None:
    """The server's answer and lintkit's errors. None if this deployer cannot install the old side."""
    cluster.reset()
    options = lintkit.Options(kube_version=DEFAULT_KUBE, helm_version="3" if name == "helmfile" else None)
    with tempfile.TemporaryDirectory() as folder:
        new = _repository(case.new, name, Path(folder, "new"))
        if case.old is None:
            return _deploy(cluster, name, new), linting.errors(lintkit.check([new], options).findings)
        old = _repository(case.old, name, Path(folder, "old"))
        if not _deploy(cluster, name, old).accepted:
            return None
        stand_ins.bind_claims(cluster.api)
        cluster.wait_for_custom_apis()
        return _deploy(cluster, name, new), linting.errors(lintkit.diff(old, new, options).findings)


def _repository(side: Side, name: str, top: Path) -> Path:
    cases.write_side(side, top / "app", "3" if name == "helmfile" else KUBECTL)
    if name == "flux":  # what Flux generates for the folder
        (top / "app/kustomization.yaml").write_text("{namespace: default, resources: [manifests.yaml]}", "utf-8")
    file = top / DEPLOYERS[name].file
    file.parent.mkdir(exist_ok=True)
    file.write_text(DEPLOYERS[name].declaration, encoding="utf-8")
    return top


def _deploy(cluster: Cluster, name: str, top: Path) -> Answer:
    env = {**cluster.env, "PATH": os.environ["PATH"], "HELMFILE_UPGRADE_NOTICE_DISABLED": "true"}
    done = subprocess.run(
        DEPLOYERS[name].command, cwd=top, env=env, capture_output=True, text=True, timeout=300, check=False
    )
    return Answer(done.returncode == 0, " ".join(done.stderr.split())[-400:])
