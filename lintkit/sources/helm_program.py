"""Finding the user's helm."""

import os

from lintkit import tool_cache
from lintkit.catalog import table
from lintkit.errors import LintkitError
from lintkit.sources.process import find_program

PACKAGE = "kubernetes-helm"
# A render is over long before Go's collector would pay off, and has no use for a second core.
SHORT_RUN = {"GOGC": "off", "GOMEMLIMIT": "384MiB", "GOMAXPROCS": "1"}


def pinned_version() -> str:
    return str(table("helm.yaml")["newest"]["3"])


def find_helm() -> str:
    if chosen := os.environ.get("HELM_BIN"):
        if found := find_program(chosen):
            return found
        raise LintkitError(f"HELM_BIN names {chosen}, which is not a program that can be run.")
    found = find_program("helm") or find_program("helm", *tool_cache.program_folders(PACKAGE, pinned_version()))
    if not found:
        raise LintkitError("Charts need helm, and there is none on PATH: install it, or run `lintkit install-helm`.")
    return found


def offline_environment() -> dict[str, str]:
    """The user's environment, less everything that would point helm at a cluster or change what it prints."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("HELM_", "KUBE"))}
    return {**kept, "KUBECONFIG": os.devnull, "HELM_NO_PLUGINS": "1", **SHORT_RUN}
