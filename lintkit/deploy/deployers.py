"""What all deployers have in common. Each has a module of its own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from lintkit.catalog import table
from lintkit.cluster.release import Release
from lintkit.cluster.server import Server
from lintkit.cluster.state import Cluster, Manager, Owner
from lintkit.deploy.operation import Operation, Outcome
from lintkit.kube.verdict import Client

Version = tuple[int, ...]

# Objects that make another program deploy a chart.
GITOPS_KINDS = (("helm.toolkit.fluxcd.io", "HelmRelease"), ("argoproj.io", "Application"))


@dataclass(frozen=True)
class Deployer(ABC):
    tool: ClassVar[str]  # whose releases these are
    field_manager: ClassVar[str]
    prunes: ClassVar[bool] = True  # False where it is not known whether what has left the release is deleted

    name: str
    client: Client
    helm: Version | None = None  # None: it applies objects, and runs no Helm install
    takes_ownership: bool = False
    upgrades_crds: bool = False
    skips_crds: bool = False
    creates_namespace: bool = False
    forces_conflicts: bool = False

    def apply(self, cluster: Cluster, release: Release, owner: Owner, server: Server, judge: bool = True) -> Outcome:
        """An upgrade if the cluster has the owner's release. Without `judge`, only the cluster is worked out."""
        operation = Operation(self, cluster, release, owner, server, judge)
        self.run(operation)
        return operation.outcome()

    @abstractmethod
    def run(self, operation: Operation) -> None:
        """Send the requests, in this deployer's order."""

    @property
    def manager(self) -> Manager:
        return Manager(self.field_manager, applies=self.client is Client.HELM4)

    def options(self) -> list[str]:
        """What its command line has beyond the usual."""
        flags = {"--take-ownership": self.takes_ownership, "--force-conflicts": self.forces_conflicts}
        return [flag for flag, is_set in flags.items() if is_set]

    def predates(self, change: str) -> bool:
        """Whether this is a Helm from before a change that the table dates."""
        return self.helm is not None and self.helm < version_numbers(table("helm.yaml")[f"{change}_since"])


def version_numbers(version: str) -> Version:
    return tuple(map(int, version.split(".")))
