"""The programs whose way of deploying lintkit can model."""

import re
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.errors import LintkitError
from lintkit.kube.verdict import Client
from lintkit.manifest.objects import Manifest

Version = tuple[int, ...]


class Deployer(NamedTuple):
    name: str
    client: Client
    helm: Version | None = None  # None: it applies objects, and runs no Helm install
    takes_ownership: bool = False
    upgrades_crds: bool = False

    def predates(self, change: str) -> bool:
        """Whether this is a Helm from before a change that the table dates."""
        return self.helm is not None and self.helm < _numbers(table("helm.yaml")[f"{change}_since"])

    def treats_as_distinct(self, old: Manifest, new: Manifest) -> bool:
        """Whether this Helm takes two manifests of one stored object for two objects, and so deletes the "old" one."""
        eras = [era for era in table("helm.yaml")["identity"] if _numbers(era["since"]) <= (self.helm or ())]
        compares = eras[-1]["compares"] if eras else "nothing"
        return (compares == "group" and old.group != new.group) or (
            compares == "apiVersion" and old.api_version != new.api_version
        )


KUBECTL = Deployer("kubectl", Client.KUBECTL)
# Objects that make another program deploy a chart.
GITOPS_KINDS = (("helm.toolkit.fluxcd.io", "HelmRelease"), ("argoproj.io", "Application"))


def helms(wanted: str | None) -> tuple[Deployer, ...]:
    """The Helm that `--helm-version` names, or both."""
    newest = table("helm.yaml")["newest"]
    if wanted is None:
        return tuple(_helm(version) for version in newest.values())
    found = re.fullmatch(r"v?([34])(?:\.(\d{1,3})(?:\.(\d{1,3}))?)?(?:[-+][\w.+-]*)?", wanted.strip())
    if not found:
        raise LintkitError(f"{wanted!r} is not a Helm version that lintkit models: give 3, 4 or one such as 3.17.0.")
    return (_helm(newest[found[1]] if found[2] is None else f"{found[1]}.{found[2]}.{found[3] or 0}"),)


def _helm(version: str) -> Deployer:
    numbers = _numbers(version)
    return Deployer(f"Helm {version}", Client.HELM3 if numbers[0] == 3 else Client.HELM4, numbers)


def _numbers(version: str) -> Version:
    return tuple(map(int, version.split(".")))
