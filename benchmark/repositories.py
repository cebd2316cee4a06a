"""Git repositories and config files of any size, for the work that must grow no faster than its input."""

import subprocess
from pathlib import Path

from benchmark.workloads import workload

_SOURCE = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: flux-system, namespace: flux-system}
spec: {interval: 1m, url: "https://git.example.test/fleet"}
"""
_KUSTOMIZATION = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: NAME, namespace: flux-system}
spec: {interval: 10m, prune: true, path: ./PATH, sourceRef: {kind: GitRepository, name: flux-system}}
"""
_RELEASE = """\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: NAME, namespace: flux-system}
spec:
  interval: 10m
  chart:
    spec: {chart: ./charts/app, sourceRef: {kind: GitRepository, name: flux-system}}
  values: {tag: "1"}
"""


def write_chart(folder: Path) -> Path:
    template = workload("{{ .Release.Name }}").replace("app:1", "app:{{ .Values.tag }}")
    _write(folder / "Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n")
    _write(folder / "templates" / "all.yaml", template)
    return folder


def write_fleet(releases: int, top: Path, has_root: bool = True) -> Path:
    """HelmReleases in a folder each, of which the first has changed. With a root, each has its Kustomization."""
    write_chart(top / "charts" / "app")
    root = [_SOURCE, _kustomization("flux-system", "clusters/prod")] if has_root else [_SOURCE]
    for name in (f"app-{number}" for number in range(releases)):
        _write(top / "apps" / name / "release.yaml", _RELEASE.replace("NAME", name))
        root += [_kustomization(name, f"apps/{name}")] if has_root else []
    _write(top / "clusters" / "prod" / "all.yaml", "---\n".join(root))
    _commit(top)
    _write(top / "apps" / "app-0" / "release.yaml", _RELEASE.replace("NAME", "app-0").replace('"1"', '"2"'))
    return top


def write_changed_folders(count: int, top: Path) -> Path:
    files = {top / f"app-{number}" / "all.yaml": workload(str(number)) for number in range(count)}
    for path, text in files.items():
        _write(path, text)
    _commit(top)
    for path, text in files.items():
        _write(path, text.replace("app:1", "app:2"))
    return top


def write_ignored_findings(count: int, top: Path) -> Path:
    """Services with a bad port, and an ignore for each."""
    _write(top / "all.yaml", "---\n".join(workload(str(n)).replace("port: 80,", "port: 0,") for n in range(count)))
    ignores = "".join(f"  - {{object: Service/app-{number}, reason: known}}\n" for number in range(count))
    _write(top / ".lintkit.yaml", f"version: 1\nignore:\n{ignores}")
    return top


def write_recreated(count: int, top: Path) -> Path:
    """old.yaml and new.yaml, between which every selector changes."""
    text = "---\n".join(workload(str(number)) for number in range(count))
    _write(top / "old.yaml", text)
    _write(top / "new.yaml", text.replace("team: shop", "team: sales"))
    return top


def _kustomization(name: str, path: str) -> str:
    return _KUSTOMIZATION.replace("NAME", name).replace("PATH", path)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _commit(top: Path) -> None:
    author = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.test"]
    for command in (["init", "--initial-branch=main"], ["add", "--all"], [*author, "commit", "--message=Start"]):
        subprocess.run(["git", *command], cwd=top, check=True, capture_output=True)
