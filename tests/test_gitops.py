"""Flux, Argo CD and remote charts, with a chart repository and a registry on loopback."""

import functools
import http.server
import os
import socket
import subprocess
import threading
from pathlib import Path

import pytest

from conformance.api import wait_for
from tests.support import (
    against,
    chart,
    commit,
    config_map,
    deployment,
    must,
    package,
    refusal,
    report,
    service,
    widget,
    widget_crd,
    write,
)

CHANGED = [("error", "immutable-field")]


@pytest.fixture
def archives(tmp_path):
    """Version 2.0.0 changes the selector, unless `legacy` is set."""
    name = "{{ .Release.Name }}"
    chart(tmp_path / "v1", deployment(name), name="web")
    chart(
        tmp_path / "v2",
        deployment(name, app="{{ if .Values.legacy }}web{{ else }}site{{ end }}"),
        name="web",
        version="2.0.0",
    )
    return [package(tmp_path / version, tmp_path / "repository") for version in ("v1", "v2")]


@pytest.fixture
def repository(archives):
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    folder = archives[0].parent
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=folder)) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", requests
        must(os.environ["HELM3"], "repo", "index", folder, "--url", server.url)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def registry(archives, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = f"version: 0.1\nstorage: {{filesystem: {{rootdirectory: {tmp_path}/blobs}}}}\n"
    settings += f"http: {{addr: '127.0.0.1:{port}'}}\n"
    with subprocess.Popen(
        ["docker-registry", "serve", write(tmp_path / "registry.yml", settings)],
        stderr=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
    ) as server:
        try:
            wait_for("the registry", lambda: is_open(port))
            for archive in archives:
                must(os.environ["HELM3"], "push", archive, f"oci://127.0.0.1:{port}/charts", "--plain-http")
            yield f"oci://127.0.0.1:{port}/charts"
        finally:
            server.kill()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def source(kind, spec):
    head = f"apiVersion: source.toolkit.fluxcd.io/v1\nkind: {kind}\n"
    return f"{head}metadata: {{name: charts, namespace: flux}}\nspec: {spec}\n"


def helm_release(version, more=""):
    return f"""\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: web, namespace: flux}}
spec:
  interval: 1h
  targetNamespace: shop
  chart:
    spec:
      chart: web
      version: {version}
      sourceRef: {{kind: HelmRepository, name: charts}}
  {more}
"""


def application(sources):
    head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\n"
    return f"{head}spec:\n  project: default\n  destination: {{namespace: shop}}\n  {sources}\n"


@pytest.mark.usefixtures("each_helm")
def test_a_flux_version_bump(repository):
    write("sources/charts.yaml", source("HelmRepository", f"{{url: '{repository.url}'}}"))
    write("apps/web.yaml", helm_release("1.0.0"))
    commit()
    write("apps/web.yaml", helm_release("2.0.0"))
    assert (against().found, repository.requests) == ([("warning", "not-checked")], [])
    finding = against("--pull").one("immutable-field")
    assert (finding["file"], finding["line"]) == ("apps/web.yaml", 10)
    assert (finding["object"]["namespace"], finding["object"]["name"]) == ("shop", "shop-web")
    repository.requests.clear()
    assert (against().found, repository.requests) == (CHANGED, [])


@pytest.mark.parametrize(
    ("more", "found"),
    [
        ("values: {legacy: true}", []),
        ("valuesFrom: [{kind: ConfigMap, name: settings, valuesKey: mode}]", []),
        ("valuesFrom: [{kind: ConfigMap, name: settings, valuesKey: mode, targetPath: legacy}]", []),
        ("valuesFrom: [{kind: Secret, name: unseen}]", [("warning", "immutable-field")]),
        ("valuesFrom: [{kind: Secret, name: unseen, optional: true}]", CHANGED),
    ],
)
def test_flux_values(repository, more, found):
    write("apps/source.yaml", source("HelmRepository", f"{{url: '{repository.url}'}}"))
    write("apps/values.yaml", config_map(value="'legacy: true'"))
    write("apps/web.yaml", helm_release("1.0.0", more))
    commit()
    write("apps/web.yaml", helm_release("2.0.0", more))
    assert against("--pull").found == found


def test_an_argo_values_file_that_changes_elsewhere(repository):
    helm = "helm: {valueFiles: [$own/values/web.yaml]}"
    remote = f"{{repoURL: '{repository.url}', chart: web, targetRevision: 2.0.0, {helm}}}"
    write("apps/web.yaml", application(f"sources: [{remote}, {{repoURL: 'https://git.example.test/a.git', ref: own}}]"))
    write("values/web.yaml", "legacy: true\n")
    commit()
    write("values/web.yaml", "legacy: false\n")
    assert against("--pull").found == CHANGED


def test_helms_own_refusals_do_not_hold_under_argo():
    chart("charts/operator", widget_crd(), widget(), service(port="{{ .Values.port }}"))
    parameters = "helm: {parameters: [{name: port, value: '70000'}]}"
    write(
        "apps/a.yaml",
        application(f"source: {{repoURL: 'https://git.example.test/a.git', path: charts/operator, {parameters}}}"),
    )
    commit()
    done = report("check", "apps")
    assert (done.found, done.findings[0]["file"]) == ([("error", "invalid-port")], "charts/operator/templates/all.yaml")
    assert "Argo CD" in done.json["assumed"]["deployers"]


@pytest.mark.usefixtures("each_helm")
def test_a_repository_on_the_command_line(repository):
    assert report("diff", f"{repository.url}/web@1.0.0", f"{repository.url}/web-2.0.0.tgz").found == CHANGED
    assert "could not pull" in refusal("check", f"{repository.url}/web@9.0.0")


def test_build_dependencies_works_on_a_copy(repository):
    chart("c", metadata=f"dependencies: [{{name: web, version: ^1.0.0, repository: '{repository.url}'}}]\n")
    assert (report("check", "c").found, repository.requests) == ([("error", "dependency-missing")], [])
    assert report("check", "c", "--build-dependencies").json["summary"]["objects"] == 1
    assert [path.name for path in Path("c").iterdir()] == ["Chart.yaml"]


def test_a_values_schema_opens_no_connection(repository, each_helm):
    schema = f'{{"$schema": "{repository.url}/s", "properties": {{"a": {{"$ref": "{repository.url}/a"}}}}}}'
    done = report("check", chart("c", config_map(), files={"values.schema.json": schema}))
    assert (done.found, repository.requests) == ([("note", "not-checked")], [])


@pytest.mark.system
@pytest.mark.usefixtures("each_helm")
def test_a_registry_on_the_command_line(registry):
    assert report("diff", f"{registry}/web:1.0.0", f"{registry}/web:2.0.0", "--plain-http").found == CHANGED


@pytest.mark.system
def test_a_flux_oci_repository(registry):
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: web, namespace: flux}\n"
    release += "spec: {interval: 1h, chartRef: {kind: OCIRepository, name: charts}}\n"
    spec = f"{{interval: 1h, url: '{registry}/web', insecure: true, ref: {{tag: %s}}}}"
    write("apps/web.yaml", source("OCIRepository", spec % "1.0.0"), release)
    commit()
    write("apps/web.yaml", source("OCIRepository", spec % "2.0.0"), release)
    assert against("--pull").found == CHANGED
