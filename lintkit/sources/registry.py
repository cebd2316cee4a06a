"""The two questions to an OCI registry that helm cannot put: all of a repository's tags, and what a tag points at."""

import hashlib
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from email.message import Message
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, urlencode, urljoin
from urllib.request import Request, urlopen

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.manifest.values import list_at, text_at
from lintkit.sources import archive, disk
from lintkit.sources.helm_program import find_helm, offline_environment
from lintkit.sources.programs import Result, Workspace

_MANIFEST = "application/vnd.oci.image.manifest.v1+json"
_NEXT_PAGE = re.compile(r'<(/[^/>][^>]*|\?[^>]*)>; *rel="?next')
_MOST_PAGES = 200
_NUMBER = "(?:0|[1-9][0-9]{0,17})"
_PART = rf"(?:{_NUMBER}|[0-9]*[a-zA-Z-][0-9a-zA-Z-]*)"
_VERSION_TAG = re.compile(rf"v?{_NUMBER}(?:\.{_NUMBER}){{2}}(?:-{_PART}(?:\.{_PART})*)?(?:_[0-9a-zA-Z.-]*[0-9a-zA-Z])?")
_CHART = "{apiVersion: v2, name: tags, version: 1.0.0}"
_HIGHEST = """\
{{- $highest := "" }}
{{- range .Values.tags }}
  {{- $version := replace "_" "+" . }}
  {{- if and (mustRegexMatch $.Values.filter .) (semverCompare $.Values.range $version) }}
    {{- if or (not $highest) ((semver $version).GreaterThan (semver $highest)) }}{{ $highest = $version }}{{ end }}
  {{- end }}
{{- end }}
version: v={{ $highest }}
"""


class RegistryError(LintkitError):
    """The registry cannot be reached, or refuses."""


class OciRepository:
    """`address` is `oci://HOST/PATH`."""

    def __init__(self, address: str, plain_http: bool, workspace: Workspace) -> None:
        host, _, path = address.removeprefix("oci://").partition("/")
        self._address, self._host, self._workspace = address, host, workspace
        server = "registry-1.docker.io" if host == "docker.io" else host
        self._base = f"{'http' if plain_http else 'https'}://{server}/v2/{quote(path)}/"
        self._authorization = ""

    def highest(self, wanted: str, tag_filter: str) -> str:
        """The highest version in a range. helm compares, since it has the same library for that as Flux."""
        tags = (tag for tag in self._tags() if _VERSION_TAG.fullmatch(tag))
        values = {"tags": list(tags), "range": wanted, "filter": tag_filter}
        files = {"Chart.yaml": _CHART, "values.yaml": json.dumps(values), "templates/a.yaml": _HIGHEST}
        chart = self._workspace.write(archive.pack({name: text.encode() for name, text in files.items()}), ".tgz")
        result = self._helm("template", str(chart))
        if not result.ok:
            raise LintkitError(f"The range {wanted!r} or its filter is malformed.")
        if not (version := result.output.decode().partition("version: v=")[2].strip()):
            raise LintkitError(f"No tag of {self._address} is in the range {wanted!r}.")
        return version

    def _tags(self) -> list[str]:
        tags: list[str] = []
        url = f"{self._base}tags/list"
        for _ in range(_MOST_PAGES):
            data, headers = self._ask(url)
            tags += map(text_at, list_at(_parsed(data), "tags"))
            if not (more := _NEXT_PAGE.search(headers.get("Link", ""))):
                break
            url = urljoin(url, more[1])
        return tags

    def digest(self, tag: str) -> str:
        return f"sha256:{hashlib.sha256(self._ask(f'{self._base}manifests/{quote(tag)}')[0]).hexdigest()}"

    def _ask(self, url: str) -> tuple[bytes, Message]:
        try:
            try:
                return _get(url, self._authorization)
            except HTTPError as error:
                if error.code != 401:
                    raise
                self._authorization = self._answer(error.headers.get("WWW-Authenticate", ""))
                return _get(url, self._authorization)
        except (OSError, HTTPException, ValueError) as error:
            raise RegistryError(f"Cannot read {self._address}: {error}.") from None

    def _answer(self, challenge: str) -> str:
        """A registry takes the login itself, or names a service that gives a token for it, or for none."""
        fields = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        realm = fields.pop("realm", "")
        is_as_safe = realm.startswith(("https://", self._base.partition("//")[0]))
        if not (challenge.lower().startswith("bearer") and is_as_safe):
            return self._login()
        granted = _parsed(_get(f"{realm}?{urlencode(fields)}", self._login())[0])
        return f"Bearer {text_at(granted, 'token') or text_at(granted, 'access_token')}"

    def _login(self) -> str:
        docker = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker", "config.json")
        helm = Path(os.fsdecode(self._helm("env", "HELM_REGISTRY_CONFIG", env=os.environ).output).strip())
        logins = (text_at(_parsed(disk.peek(file)), "auths", self._host, "auth") for file in (helm, docker))
        return next((f"Basic {login}" for login in logins if login), "")

    def _helm(self, *arguments: str, env: Mapping[str, str] | None = None) -> Result:
        task = f"Choosing a tag of {self._address}"
        return self._workspace.start([find_helm(), *arguments], task, env or offline_environment()).wait()


def _get(url: str, authorization: str) -> tuple[bytes, Message]:
    request = Request(url, headers={"Accept": f"{_MANIFEST}, application/json"})
    if authorization:
        request.add_unredirected_header("Authorization", authorization)
    with urlopen(request, timeout=limits.DOWNLOAD_SECONDS) as response:
        return response.read(limits.FILE_BYTES), response.headers


def _parsed(data: bytes) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(data)
    return None
