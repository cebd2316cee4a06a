"""A throw-away etcd and kube-apiserver, with no nodes."""

import json
import os
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from conformance import isolation, tools
from conformance.api import TOKEN, Api, wait_for
from conformance.etcd import Snapshot
from lintkit.errors import LintkitError
from lintkit.manifest.values import list_at, text_at

_CONTROLLERS = "garbagecollector,namespace,deployment,replicaset,statefulset,daemonset,job"
# No webhook can answer here, and the other two wait for what only a full cluster's controllers do.
_ADMISSION_OFF = "MutatingAdmissionWebhook,ValidatingAdmissionWebhook,ServiceAccount,StorageObjectInUseProtection"
_READY = ("/readyz", "/api/v1/namespaces/kube-public", "/api/v1/namespaces/default/services/kubernetes")
_CHANGES_DISCOVERY = ("/registry/apiextensions.k8s.io/", "/registry/apiregistration.k8s.io/")


class Cluster:
    """Use it in a `with` block, after `isolation.enter`. Clusters that run at the same time need different slots."""

    def __init__(self, version: str, *, controllers: bool = False, slot: int = 0) -> None:
        self.version = version
        self._controllers = controllers
        self._port, self._etcd_port = 6443 + slot, 2379 + 2 * slot
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self.api = Api(self._port)

    def __enter__(self) -> "Cluster":
        isolation.require_loopback_only()
        self.folder = Path(tempfile.mkdtemp(prefix="conformance-"))
        try:
            self._write_credentials()
            self._start_etcd()
            self._start_server()
            self.checkpoint()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop(*self._processes)
        shutil.rmtree(self.folder, ignore_errors=True)

    @property
    def env(self) -> dict[str, str]:
        """The environment in which helm and kubectl talk to this cluster, and read nothing of the user's."""
        env = {name: value for name, value in os.environ.items() if not name.startswith(("HELM_", "KUBE"))}
        homes = {f"HELM_{kind}_HOME": str(self.folder / "helm") for kind in ("CACHE", "CONFIG", "DATA")}
        kube = {"KUBECONFIG": str(self.folder / "kubeconfig"), "KUBECACHEDIR": str(self.folder / "cache")}
        speed = {"GOGC": "400", "HELM_QPS": "1000", "HELM_BURST_LIMIT": "1000"}
        return {**env, **homes, **kube, **speed, "KUBERC": "off"}

    def checkpoint(self) -> None:
        """Make the present state the one that `reset` returns to."""
        self._snapshot = Snapshot(self._etcd_port)
        self._groups = self._served_groups()

    def reset(self) -> None:
        """Remove all that was made since the checkpoint."""
        removed = self._snapshot.restore()
        if any(key.startswith(_CHANGES_DISCOVERY) for key in removed):
            try:
                wait_for("the custom APIs to go", self._settled, 20)
            except LintkitError:  # now and then discovery keeps a group whose CRD is gone
                self.switch_to(self.version)
                wait_for("the custom APIs to go", self._settled)
            self.forget_discovery()
        while self._controllers and removed:  # they may have been in the middle of something
            removed = self._snapshot.restore()

    def switch_to(self, version: str) -> None:
        """Upgrade the cluster: another server, on the same etcd."""
        self._stop("kube-controller-manager", "kube-apiserver")
        self.version = version
        self._start_server()
        self.forget_discovery()

    def wait_for_custom_apis(self) -> None:
        """Wait until the stored CRDs are served, which takes the server a moment."""
        for definition in self.api.items("/apis/apiextensions.k8s.io/v1/customresourcedefinitions"):
            wait_for(definition["metadata"]["name"], partial(self._serves, definition["metadata"]["name"]))
            self.forget_discovery()

    def _serves(self, name: str) -> bool:
        definition = self.api.get(f"/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}")
        conditions = {entry["type"]: entry for entry in list_at(definition, "status", "conditions")}
        name_taken = text_at(conditions, "NamesAccepted", "status") == "False"
        if name_taken or text_at(conditions, "Established", "reason") == "InvalidCABundle":
            return True  # it never will
        spec = definition["spec"]
        served = [version["name"] for version in spec["versions"] if version["served"]]
        listings = [list_at(self.api.get(f"/apis/{spec['group']}/{version}"), "resources") for version in served]
        return all(any(entry["name"] == spec["names"]["plural"] for entry in listing) for listing in listings)

    def forget_discovery(self) -> None:
        shutil.rmtree(self.folder / "cache", ignore_errors=True)

    def _settled(self) -> bool:
        self._snapshot.restore()  # the server may register a group again before it sees that its CRD is gone
        return self._served_groups() == self._groups

    def _served_groups(self) -> set[str]:
        groups = (self.api.get("/apis") or {}).get("groups", ())
        return {text_at(version, "groupVersion") for group in groups for version in group["versions"]}

    def _write_credentials(self) -> None:
        (self.folder / "tokens.csv").write_text(f"{TOKEN},admin,1,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", self.folder / "sa.key", "2048"], check=True, capture_output=True)
        server = {"server": f"https://127.0.0.1:{self._port}", "insecure-skip-tls-verify": True}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "clusters": [{"name": "local", "cluster": server}],
            "users": [{"name": "admin", "user": {"token": TOKEN}}],
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
        }
        (self.folder / "kubeconfig").touch(0o600)
        (self.folder / "kubeconfig").write_text(json.dumps(config))

    def _start_etcd(self) -> None:
        url = f"http://127.0.0.1:{self._etcd_port}"
        self._start(
            tools.etcd(),
            f"--data-dir={self.folder}/etcd",
            "--unsafe-no-fsync",
            f"--listen-client-urls={url}",
            f"--advertise-client-urls={url}",
            f"--listen-peer-urls=http://127.0.0.1:{self._etcd_port + 1}",
        )

    def _start_server(self) -> None:
        programs = tools.server_folder(self.version)
        self._start(
            programs / "kube-apiserver",
            f"--etcd-servers=http://127.0.0.1:{self._etcd_port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={self._port}",
            "--endpoint-reconciler-type=none",
            f"--cert-dir={self.folder}/certs",
            f"--token-auth-file={self.folder}/tokens.csv",
            f"--service-account-key-file={self.folder}/sa.key",
            f"--service-account-signing-key-file={self.folder}/sa.key",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/12",
            "--allow-privileged",
            "--authorization-mode=RBAC",
            f"--disable-admission-plugins={_ADMISSION_OFF}",
            *(["--insecure-port=0"] if tools.minor(self.version) < 20 else []),
        )
        wait_for(f"kube-apiserver {self.version}", self._ready, 180)
        if self._controllers:
            self._start(
                programs / "kube-controller-manager",
                f"--kubeconfig={self.folder}/kubeconfig",
                "--leader-elect=false",
                "--secure-port=0",
                f"--controllers={_CONTROLLERS}",
                *(["--port=0"] if tools.minor(self.version) < 22 else []),
            )

    def _ready(self) -> bool:
        for name, process in self._processes.items():
            if process.poll() is not None:
                log = (self.folder / f"{name}.log").read_text(errors="replace")
                raise LintkitError(f"{name} stopped. The end of its log:\n{log[-1500:]}")
        return all(self.api.get(path) for path in _READY)

    def _start(self, program: Path, *args: str) -> None:
        with (self.folder / f"{program.name}.log").open("ab") as log:
            self._processes[program.name] = subprocess.Popen([program, *args], stdout=log, stderr=log)

    def _stop(self, *names: str) -> None:
        self.api.close()
        for name in names:
            if process := self._processes.pop(name, None):
                process.kill()
                process.wait()
