"""Charts from a repository and a registry on loopback, and the cache that keeps them."""

import hashlib
import http.server
import json
import os
import re
import threading
from pathlib import Path
from urllib.request import Request, urlopen

import pytest

from lintkit.sources.programs import Workspace
from lintkit.sources.registry import OciRepository
from lintkit.sources.remote import without_credentials
from tests.support import chart, commit, config_map, lintkit, must, package, refusal, report, write
from tests.test_gitops import archives, registry, repository  # noqa: F401

# ruff: noqa: F811

DAMAGE = {"a sign-in page": lambda _: b"<html>Sign in</html>", "a cut archive": lambda data: data[:-20]}


def objects(address):
    return report("check", address).json["summary"]["objects"]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_download_that_is_no_chart_is_not_kept(repository, archives, damage):
    sound = archives[0].read_bytes()
    archives[0].write_bytes(DAMAGE[damage](sound))
    assert "is no chart" in refusal("check", f"{repository.url}/web@1.0.0")
    archives[0].write_bytes(sound)
    assert objects(f"{repository.url}/web@1.0.0") == 1


def test_a_damaged_file_in_the_cache_is_replaced(repository):
    objects(f"{repository.url}/web@1.0.0")
    (cached,) = Path(os.environ["LINTKIT_CACHE"], "charts").iterdir()
    cached.write_bytes(b"<html>Sign in</html>")
    assert objects(f"{repository.url}/web@1.0.0") == 1
    repository.requests.clear()
    assert (objects(f"{repository.url}/web@1.0.0"), repository.requests) == (1, [])


def test_a_cache_that_cannot_be_written_fails_no_download(repository):
    write(os.environ["LINTKIT_CACHE"], "a file, so that not even root can make a folder in it")
    assert objects(f"{repository.url}/web@1.0.0") == 1


@pytest.mark.parametrize("path", ["web@1.0.0", "web@9.0.0", "web-1.0.0.tgz?private_token=Tok3n", "no.tgz?sig=Tok3n"])
def test_a_token_in_an_address_is_never_printed(repository, path):
    done = lintkit("check", "--format=json", f"{repository.url.replace('://', '://Tok3n@')}/{path}")
    assert done.status == (0 if "1.0.0" in path else 2)
    assert "Tok3n" not in done.out + done.err


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://me@example.test:p/w@example.test/a", "https://example.test/a"),
        ("https://me:p/w@example.test/a", "https://example.test/a"),
        ("https://example.test/a.git//b?token=x&ref=v1", "https://example.test/a.git//b?token=***&ref=v1"),
        ("https://example.test:8443/charts/web@1.0.0", None),
        ("oci://[::1]:5000/web@sha256:00", None),
    ],
)
def test_what_is_left_of_an_address(address, shown):
    assert without_credentials(address) == (shown or address)


OCI_RELEASE = """\
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: NAME, namespace: web}
spec: {interval: 1h, url: "ADDRESS", insecure: true, ref: REF}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: NAME, namespace: web}
spec: {interval: 1h, chartRef: {kind: OCIRepository, name: NAME}}
"""


def tag(registry, old, new):
    """Gives a chart another tag, and returns its digest."""
    base = f"{registry.replace('oci:', 'http:').replace('/charts', '/v2/charts')}/tags/manifests"
    kind = "application/vnd.oci.image.manifest.v1+json"
    with urlopen(Request(f"{base}/{old}", headers={"Accept": kind})) as response:
        manifest = response.read()
    urlopen(Request(f"{base}/{new}", manifest, {"Content-Type": kind}, method="PUT")).close()
    return f"sha256:{hashlib.sha256(manifest).hexdigest()}"


@pytest.mark.system
@pytest.mark.usefixtures("each_helm")
def test_an_oci_repository_chooses_its_tag_as_flux_does(registry, tmp_path):
    for version in ("1.0.0", "1.1.0+b7", "v1.2.0", "2.0.0-rc.1", "2.0.0-test.1"):
        folder = chart(
            tmp_path / version, config_map("{{ .Release.Name }}", f"'{version}'"), name="tags", version=version
        )
        must(os.environ["HELM3"], "push", package(folder, tmp_path), registry, "--plain-http")
    digest = tag(registry, "1.0.0", "latest")
    tag(registry, "1.1.0_b7", "stable_1.x")
    wanted = {
        "{}": "1.0.0",
        "{tag: stable_1.x}": "1.1.0+b7",
        "{tag: 1.1.0_b7}": "1.1.0+b7",
        "{tag: 1.0.0, semver: 1.x}": "v1.2.0",
        "{semver: '>=1.0.0-0', semverFilter: '-rc'}": "2.0.0-rc.1",
        f"{{semver: 1.x, digest: '{digest}'}}": "1.0.0",
    }
    text = OCI_RELEASE.replace("ADDRESS", f"{registry}/tags")
    write("apps/all.yaml", *(text.replace("NAME", f"r{n}").replace("REF", ref) for n, ref in enumerate(wanted)))
    printed = lintkit("render", "apps", "--pull").out
    assert re.findall(r"mode: '?([^'\n]*)", printed) == list(wanted.values())
    write("apps/all.yaml", text.replace("NAME", "r").replace("REF", "{semver: 3.x}"))
    assert "in the range '3.x'" in report("check", "apps", "--pull").one("not-checked")["message"]


def test_a_registry_that_wants_a_token():
    seen = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.path, self.headers["Authorization"]))
            is_allowed = self.path.startswith("/token") or self.headers["Authorization"] == "Bearer granted"
            self.send_response(200 if is_allowed else 401)
            self.send_header("WWW-Authenticate", f'Bearer realm="http://{host}/token",scope="pull"')
            self.send_header("Link", "" if "last" in self.path else '</v2/web/tags/list?last=a>; rel="next"')
            self.end_headers()
            self.wfile.write(b'{"token": "granted", "tags": ["%s"]}' % (b"1.10.0" if "last" in self.path else b"1.9.0"))

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server, Workspace() as workspace:
        host = f"127.0.0.1:{server.server_port}"
        write(f"{os.environ['HELM_CONFIG_HOME']}/registry/config.json", json.dumps({"auths": {host: {"auth": "bWU="}}}))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        highest = OciRepository(f"oci://{host}/web", True, workspace).highest("1.x", "")
        server.shutdown()
    assert (highest, seen[1]) == ("1.10.0", ("/token?scope=pull", "Basic bWU="))


def test_a_dependency_that_needs_a_plugin_of_helm_is_no_error():
    chart("charts/web", config_map(), metadata="dependencies: [{name: db, repository: 'git+https://example.test/a@b'}]")
    commit()
    assert {rule for _, rule in report("check", ".").found} == {"not-checked"}
