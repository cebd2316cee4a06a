"""Runs the real helm or kubectl against a cluster."""

import argparse
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from conformance import contents, stand_ins, tools
from conformance.cases import KUBECTL, Case, Side, write_side
from conformance.cluster import Cluster
from lintkit.errors import LintkitError


class Answer(NamedTuple):
    accepted: bool
    message: str  # what the client wrote to standard error


class OldRefusedError(LintkitError):
    """The old side of an upgrade could not be installed."""


class Client:
    """`name` is "3", "4", an exact Helm version or "kubectl". `args` are as lintkit takes them."""

    def __init__(self, cluster: Cluster, name: str, args: Sequence[str] = ()) -> None:
        parser = argparse.ArgumentParser(allow_abbrev=False)
        parser.add_argument("--release-name", default="rel")
        parser.add_argument("--namespace", "-n", default="default")
        known, self._args = parser.parse_known_args(args)
        self.cluster = cluster
        self.name = name
        self.release: str = known.release_name
        self.namespace: str = known.namespace

    def install(self, side: Side | Path) -> Answer:
        self.cluster.api.request("POST", "/api/v1/namespaces", {"metadata": {"name": self.namespace}})
        return self.send("install", side)

    def upgrade(self, side: Side | Path) -> Answer:
        """First lets the cluster catch up with the install, as it would have by the time of a real upgrade."""
        stand_ins.bind_claims(self.cluster.api)
        self.cluster.wait_for_custom_apis()
        return self.send("upgrade", side)

    def send(self, verb: str, side: Side | Path) -> Answer:
        with tempfile.TemporaryDirectory(dir=self.cluster.folder) as folder:
            path = side if isinstance(side, Path) else write_side(side, Path(folder), self.name)
            if self.name == KUBECTL:
                return self.run("apply", "--filename", str(path))
            has_hooks = isinstance(side, Path) or any("helm.sh/hook" in text for text in side.values())
            with stand_ins.hooks_succeeding(self.cluster.api) if has_hooks else nullcontext():
                return self.run(verb, self.release, str(path), "--timeout=30s", *self._args)

    def run(self, *args: str) -> Answer:
        # Told a namespace, even the default one, kubectl refuses every object that names another.
        place = [] if self.namespace == "default" else ["--namespace", self.namespace]
        command = [str(tools.client(self.name)), *args, *place]
        try:
            done = subprocess.run(command, env=self.cluster.env, capture_output=True, timeout=300, check=False)
        except subprocess.TimeoutExpired as error:
            raise LintkitError(str(error)) from None
        message = done.stderr.decode(errors="replace").strip()
        if "cluster unreachable" in message or "connection refused" in message:
            raise LintkitError(f"The test server is gone, which is no verdict: {message}")
        return Answer(done.returncode == 0, message)


def real_answer(cluster: Cluster, case: Case, client_name: str) -> Answer:
    """Play a case on a clean cluster, which must run `case.old_kube` if the case has one."""
    cluster.reset()
    client = Client(cluster, client_name, case.args)
    if case.old is not None and not (first := client.install(case.old)).accepted:
        raise OldRefusedError(f"The old side was refused: {first.message}")
    if case.old_kube:
        cluster.switch_to(case.kube)
    if case.cluster is not None:  # it says which namespaces there are, and which claims are bound
        contents.fill(cluster, case.cluster)
        return client.send("install" if case.old is None else "upgrade", case.new)
    return client.install(case.new) if case.old is None else client.upgrade(case.new)
