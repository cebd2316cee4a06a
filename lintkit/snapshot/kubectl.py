"""The user's kubectl, with the four commands that a snapshot needs. Each of them only reads."""

import json
import re
import subprocess
from collections.abc import Sequence
from typing import NamedTuple

from lintkit import limits
from lintkit.errors import LintkitError
from lintkit.kube import apis
from lintkit.manifest.values import Json, JsonObject, list_at, text_at
from lintkit.sources.process import find_program

_RESOURCE = re.compile(r"^([a-z][\w.-]*) +(?:\S+ +)?([\w./-]+) +(true|false) +(\w+)", re.M | re.ASCII)
_FORBIDDEN = re.compile(r'cannot list resource "([^"]+)" in API group "([^"]*)"')
_FROM_SERVER = re.compile(r"^Error from server|the server doesn't have a resource type", re.M)


class ApiResource(NamedTuple):
    plural: str
    api_version: str
    is_namespaced: bool
    name: str

    @property
    def group(self) -> str:
        return apis.group_of(self.api_version)

    @property
    def argument(self) -> str:
        return f"{self.plural}.{self.api_version.rpartition('/')[2]}.{self.group}"


class Listing(NamedTuple):
    objects: list[JsonObject]
    refused: dict[ApiResource, str]  # with the reason


class ClusterReader:
    def __init__(self, context: str, kubeconfig: str | None) -> None:
        if (program := find_program("kubectl")) is None:
            raise LintkitError("`snapshot` needs kubectl, and there is none on PATH.")
        self._command = [program, f"--context={context}", *([f"--kubeconfig={kubeconfig}"] if kubeconfig else [])]

    def server_version(self) -> str:
        return text_at(_json(self._must("version", "--output=json")), "serverVersion", "gitVersion")

    def api_versions(self) -> list[str]:
        return self._must("api-versions").split()

    def kinds(self) -> list[ApiResource]:
        """Those that can be listed. If one group's server is down, kubectl fails and still prints the others."""
        done = self._run("api-resources", "--verbs=list", "--no-headers")
        if not (rows := _RESOURCE.findall(done.stdout)):
            raise _failure(done)
        return [ApiResource(plural, version, namespaced == "true", name) for plural, version, namespaced, name in rows]

    def namespace(self, name: str) -> JsonObject | None:
        """For a user who may read their own namespace and not list all."""
        done = self._run("get", f"namespace/{name}", "--output=json", "--show-managed-fields")
        return None if done.returncode else dict(_json(done.stdout))

    def get(self, kinds: Sequence[ApiResource], namespace: str) -> Listing:
        """With no namespace, in all. One command asks for all kinds, since each command may have to log in."""
        if not kinds:
            return Listing([], {})
        where = f"--namespace={namespace}" if namespace else "--all-namespaces"
        done = self._run(
            "get", ",".join(kind.argument for kind in kinds), where, "--output=json", "--show-managed-fields"
        )
        if not done.returncode:
            return Listing(list_at(_json(done.stdout), "items"), {})
        named = set(_FORBIDDEN.findall(done.stderr))
        if forbidden := {kind: "forbidden" for kind in kinds if (kind.plural, kind.group) in named}:
            rest = self.get([kind for kind in kinds if kind not in forbidden], namespace)
            return Listing(rest.objects, forbidden | rest.refused)
        if not _FROM_SERVER.search(done.stderr):
            raise _failure(done)
        if len(kinds) == 1:
            return Listing([], {kinds[0]: "forbidden" if "(Forbidden)" in done.stderr else "the server failed"})
        first, second = self.get(kinds[::2], namespace), self.get(kinds[1::2], namespace)
        return Listing(first.objects + second.objects, first.refused | second.refused)

    def _must(self, *arguments: str) -> str:
        if (done := self._run(*arguments)).returncode:
            raise _failure(done)
        return done.stdout

    def _run(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        command, seconds = [*self._command, *arguments], limits.WALL_SECONDS
        try:
            return subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
                check=False,
                encoding="utf-8",
                errors="replace",
            )
        except subprocess.TimeoutExpired:
            raise LintkitError(
                f"kubectl gave no answer in {seconds} seconds. If it waits for a login, log in first."
            ) from None
        except OSError as error:
            raise LintkitError(f"Cannot run {command[0]}: {error.strerror}.") from None


def _json(text: str) -> Json:
    try:
        return json.loads(text)
    except ValueError:
        raise LintkitError("kubectl printed something other than JSON, so no snapshot was written.") from None


def _failure(done: "subprocess.CompletedProcess[str]") -> LintkitError:
    lines = [line for line in done.stderr.splitlines() if line.strip()] or [f"exit status {done.returncode}"]
    said = next((line for line in lines if line.lower().startswith("error")), lines[-1])
    return LintkitError(f"kubectl could not read the cluster, so no snapshot was written: {said.strip().rstrip('.')}.")
