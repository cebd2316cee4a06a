"""Charts from a repository or a registry. This is the one place where lintkit has helm open a connection."""

import hashlib
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lintkit import limits, tool_cache
from lintkit.errors import LimitError, LintkitError
from lintkit.sources import archive, disk
from lintkit.sources.helm_program import find_helm
from lintkit.sources.programs import Workspace

_EXACT = re.compile(r"v?\d+\.\d+\.\d+(?:[-+][\w.+-]*)?|sha256:[0-9a-f]{64}")
_OCI = re.compile(r"(oci://.+)/([^/:@]+)(?:[:@](.+))?")
_HTTP = re.compile(r"(https?://.+)/([^/@]+)@([^/]+)")
_ARCHIVE = re.compile(r"[^?]+\.tgz(?:\?.*)?")
# A password may hold a slash, but `host:5000/chart@1.0.0` has no password.
_USER = re.compile(r"://(?:[^/\s:\[]*:(?!\d+/)[^\s@]*@)?(?:[^/\s]*@)?")
_PARAMETER = re.compile(r"""([?&](?!(?:ref|version|timeout|submodules)=)[\w.-]+=)[^&\s"']+""")


class Remote(NamedTuple):
    repository: str  # oci://..., https://..., or the name of a repository that helm knows; empty for a whole URL
    name: str
    version: str = ""  # exact, a range, or a digest
    plain_http: bool = False
    # As Flux's OCIRepository has it: `version` is one tag, or a range over the tags that match `tag_filter`.
    is_tag: bool = False
    tag_filter: str | None = None

    def __str__(self) -> str:
        address = "/".join(without_credentials(part) for part in (self.repository.rstrip("/"), self.name) if part)
        return address + (f"@{self.version}" if self.version else "")


def without_credentials(text: str) -> str:
    """For an address, or a message that quotes one. A user name may be a token, and so may nearly any parameter."""
    return _PARAMETER.sub(r"\1***", _USER.sub("://", text))


def from_argument(text: str, plain_http: bool) -> Remote:
    if found := _OCI.fullmatch(text) or _HTTP.fullmatch(text):
        return Remote(found[1], found[2], found[3] or "", plain_http)
    if _ARCHIVE.fullmatch(text):
        return Remote("", text)
    forms = "oci://HOST/PATH/NAME:VERSION, https://REPOSITORY/NAME@VERSION, or the URL of a .tgz"
    raise LintkitError(f"{without_credentials(text)} does not name a chart: write {forms}.")


def fetch(remote: Remote, workspace: Workspace, may_pull: bool) -> Path | None:
    """The archive, or None if it is not cached and may not be pulled. A range is asked for again each time."""
    identity = hashlib.sha256(repr((remote.repository.rstrip("/"), remote.name, remote.version)).encode()).hexdigest()
    cached = tool_cache.cache_folder() / "charts" / f"{identity}.tgz"
    is_exact = _EXACT.fullmatch(remote.version) is not None
    if is_exact and not _fault(cached):
        return cached
    if not may_pull:
        return None
    if not is_exact and (pinned := _pinned(remote, workspace)):
        return fetch(pinned, workspace, may_pull)
    pulled = _pull(remote, workspace)
    if is_exact:
        store(pulled.read_bytes(), cached)
    return pulled


def helm_words(remote: Remote) -> tuple[str, list[str]]:
    """The chart argument and the options by which helm names it."""
    options, chart = [], f"{remote.repository.rstrip('/')}/{remote.name}".removeprefix("/")
    if remote.repository.startswith(("http://", "https://")):
        options, chart = [f"--repo={remote.repository}"], remote.name
    if remote.version.startswith("sha256:"):
        chart += f"@{remote.version}"
    elif remote.version:
        options.append(f"--version={remote.version}")
    return chart, options + (["--plain-http"] if remote.plain_http else [])


def _pull(remote: Remote, workspace: Workspace) -> Path:
    folder = workspace.new_path()
    folder.mkdir()
    chart, options = helm_words(remote)
    # The user's own repositories and logins apply; the cluster is still none of helm's business.
    env = {**os.environ, "KUBECONFIG": os.devnull}
    command = [find_helm(), "pull", f"--destination={folder}", *options, "--", chart]
    result = workspace.start(command, f"Pulling {remote}", env, limits.DOWNLOAD_SECONDS).wait()
    pulled = next(folder.iterdir(), None)
    if not result.ok or pulled is None:
        reason = " ".join(result.errors.rpartition("Error: ")[2].split())
        raise LintkitError(f"helm could not pull {remote}: {without_credentials(reason)}.")
    if fault := _fault(pulled):
        raise LintkitError(f"What was downloaded for {remote} is no chart, and may be a sign-in page: {fault}.")
    return pulled


def _fault(file: Path) -> str:
    """Why a file is no chart. helm saves whatever a server sends."""
    try:
        _, files = archive.unpack(disk.read_bytes(file, limits.ARCHIVE_BYTES), archive.Budget(""))
    except LimitError:
        return ""  # loading it names the chart and the limit
    except (ValueError, LintkitError) as error:
        return str(error).partition(" (")[0]
    return "" if "Chart.yaml" in files else "it has no Chart.yaml"


def store(data: bytes, cached: Path) -> None:
    """A cache that is full or read-only costs the next run a download, and this one nothing."""
    with suppress(OSError):
        cached.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cached.parent) as folder:
            Path(folder, cached.name).write_bytes(data)
            Path(folder, cached.name).replace(cached)


def _pinned(remote: Remote, workspace: Workspace) -> Remote | None:
    """The exact version or the digest that Flux would choose. helm sees only the tags that are strict versions."""
    if not remote.is_tag and remote.tag_filter is None:
        return None
    from lintkit.sources import registry

    address = without_credentials(f"{remote.repository}/{remote.name}")
    repository = registry.OciRepository(address, remote.plain_http, workspace)
    if remote.is_tag:
        version = repository.digest(remote.version)
    else:
        try:
            version = repository.highest(remote.version, remote.tag_filter or "")
        except registry.RegistryError:
            if remote.tag_filter:
                raise
            return None  # helm knows more ways to log in
    return Remote(remote.repository, remote.name, version, remote.plain_http)
