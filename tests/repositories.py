"""Small repositories for Flux, Argo CD and helmfile."""

from tests.support import write

REPOSITORY = "https://git.example.test/team/fleet"
GIT_REPOSITORY = f"""\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {{name: flux-system, namespace: flux-system}}
spec: {{interval: 1m, url: "{REPOSITORY}", ref: {{branch: main}}}}
"""


def _lines(fields):
    return "".join(f"  {field}\n" for field in fields)


def flux_kustomization(name, *fields, path=None, prune="true", namespace="web"):
    return f"""\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {{name: {name}, namespace: flux-system}}
spec:
  interval: 10m
  sourceRef: {{kind: GitRepository, name: flux-system}}
  path: ./{path or name}
  prune: {prune}
{_lines([*([f"targetNamespace: {namespace}"] if namespace else []), *fields])}"""


def flux_cluster(*documents, name="prod"):
    """As `flux bootstrap` lays it out."""
    itself = flux_kustomization("flux-system", path=f"clusters/{name}", namespace=None)
    write(f"clusters/{name}/flux-system/gotk-sync.yaml", GIT_REPOSITORY, itself)
    write(f"clusters/{name}/namespace.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: web}\n")
    write(f"clusters/{name}/releases.yaml", *documents)


def helm_release(name, *fields, chart="charts/web"):
    return f"""\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: {name}, namespace: web}}
spec:
  interval: 10m
  chart:
    spec:
      chart: ./{chart}
      sourceRef: {{kind: GitRepository, name: flux-system, namespace: flux-system}}
{_lines(fields)}"""


def application(name, *fields, source="", path=None, finalizer=False):
    finalizers = ", finalizers: [resources-finalizer.argocd.argoproj.io]" if finalizer else ""
    return f"""\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {{name: {name}, namespace: argocd{finalizers}}}
spec:
  project: default
  destination: {{server: "https://kubernetes.default.svc", namespace: web}}
  source: {{repoURL: "{REPOSITORY}", targetRevision: HEAD, path: {path or name}{source and ", "}{source}}}
{_lines(fields)}"""
