"""The real programs, from conda-forge. `python -m conformance.tools [VERSION ...]` installs them side by side."""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from lintkit import tool_cache
from lintkit.errors import LintkitError

# The build that stands for each minor version. conda-forge has none for the others.
SERVERS = {
    "1.17": "1.17.5",
    "1.18": "1.18.8",
    "1.20": "1.20.3",
    "1.21": "1.21.2",
    "1.22": "1.22.4",
    "1.23": "1.23.6",
    "1.24": "1.24.3",
    "1.25": "1.25.3",
    "1.29": "1.29.4",
    "1.30": "1.30.3",
    "1.31": "1.31.4",
    "1.32": "1.32.3",
    "1.33": "1.33.4",
    "1.34": "1.34.3",
}
HELMS = {"3": "3.19.0", "4": "4.2.0"}
ETCD = "3.4.16"
KUBECTL = "1.34.3"
FLUX = "2.8.8"
# What the ordinary tests run, by the name of each package. Helm 3 comes first, since helmfile brings a helm of its own.
FOR_TESTS = (
    ("kubernetes-helm", HELMS["3"]),
    ("kubernetes-helm", HELMS["4"]),
    ("kubernetes-client", KUBECTL),
    ("kustomize", "5.8.1"),
    ("helmfile", "1.5.2"),
)


def minor(version: str) -> int:
    return int(version.split(".")[1])


def has_server(version: str) -> bool:
    return f"1.{minor(version)}" in SERVERS


def server_folder(version: str) -> Path:
    """The programs of the server for a version such as 1.34."""
    if not has_server(version):
        raise LintkitError(f"There is no server for Kubernetes {version}. Use one of {', '.join(sorted(SERVERS))}.")
    return tool_cache.install("kubernetes-server", SERVERS[f"1.{minor(version)}"])


def etcd() -> Path:
    return tool_cache.install("etcd", ETCD) / "etcd"


def flux() -> Path:
    return tool_cache.install("flux", FLUX) / "flux"


def client(name: str) -> Path:
    """The program for "kubectl", for "3" or "4" (which HELM3 and HELM4 override), or for an exact Helm version."""
    if name == "kubectl":
        return tool_cache.install("kubernetes-client", KUBECTL) / "kubectl"
    if chosen := os.environ.get(f"HELM{name}"):
        return Path(chosen)
    return tool_cache.install("kubernetes-helm", HELMS.get(name, name)) / "helm"


def search_path() -> str:
    """PATH, with the programs that were installed for the tests in front."""
    folders = [str(tool_cache.bin_folder(package, version)) for package, version in FOR_TESTS]
    return os.pathsep.join([*folders, os.environ["PATH"]])


def install_all(server_versions: list[str]) -> None:
    """What the tests need, and these servers."""
    packages = [*FOR_TESTS, *(("kubernetes-server", SERVERS[version]) for version in server_versions)]
    if server_versions:
        packages.append(("etcd", ETCD))
    with ProcessPoolExecutor() as pool:
        for install in [pool.submit(tool_cache.install, package, version) for package, version in packages]:
            install.result()


if __name__ == "__main__":
    try:
        install_all(sys.argv[1:])
    except LintkitError as error:
        sys.exit(str(error))
