"""What all deployers have in common. Each has a module of its own."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from lintkit.catalog import table
from lintkit.cluster.release import Release
from lintkit.cluster.server import Server
from lintkit.cluster.state import Cluster, Manager, Owner
from lintkit.deploy.operation import Operation, Outcome
from lintkit.kube.verdict import Client, Problem
from lintkit.manifest.resource import Resource

Version = tuple[int, ...]


@dataclass(frozen=True)
class Deployer(ABC):
    tool: ClassVar[str]  # whose releases these are
    field_manager: ClassVar[str]
    advice: ClassVar[str] = ""  # its part of advice.yaml, where users do not run its commands themselves

    name: str
    client: Client
    helm: Version | None = None  # None: it applies objects, and runs no Helm install
    takes_ownership: bool = False
    upgrades_crds: bool = False
    skips_crds: bool = False
    creates_namespace: bool = False
    forces_conflicts: bool = False
    replaces: bool = False  # it sends each object whole (PUT) in place of a patch, as `helm upgrade --force` does
    prunes: bool | None = True  # whether it deletes what has left the release; None where that is not known
    removal: str = ""  # set where the whole release goes away, and says why: "HelmRelease shop/db is deleted"

    def apply(self, cluster: Cluster, release: Release, owner: Owner, server: Server, judge: bool = True) -> Outcome:
        """An upgrade if the cluster has the owner's release. Without `judge`, only the cluster is worked out."""
        operation = Operation(self, cluster, release, owner, server, judge)
        self.run(operation)
        return operation.outcome()

    @abstractmethod
    def run(self, operation: Operation) -> None:
        """Send the requests, in this deployer's order."""

    def client_for(self, resource: Resource) -> Client:
        """A replacement is never applied on the server, and like Helm 3's patch it leaves no copy in an annotation."""
        return Client.HELM3 if self.is_replaced(resource) else self.client

    def is_replaced(self, resource: Resource) -> bool:
        """Whether the stored object is overwritten with this manifest, and so loses all that the manifest lacks."""
        return self.replaces

    def outcome_of(self, problem: Problem, resource: Resource, minor: int) -> Problem:
        """What the client's problem comes to, for a deployer that asks the server for less."""
        return problem

    def names_itself(self, resource: Resource) -> bool:
        """Whether it makes up a name for an object that has only a generateName."""
        return False

    def deletes(self, resource: Resource) -> bool:
        """Whether one of its objects goes when the release drops it."""
        return self.prunes is not False and not resource.is_kept

    @property
    def manager(self) -> Manager:
        return Manager(self.field_manager, applies=self.client is Client.SERVER_SIDE)

    def options(self) -> list[str]:
        """What its command line has beyond the usual."""
        flags = {"--take-ownership": self.takes_ownership, "--force-conflicts": self.forces_conflicts}
        return [flag for flag, is_set in flags.items() if is_set]

    def predates(self, change: str) -> bool:
        """Whether this is a Helm from before a change that the table dates."""
        return self.helm is not None and self.helm < version_numbers(table("helm.yaml")[f"{change}_since"])


def version_numbers(version: str) -> Version:
    return tuple(map(int, version.split(".")))
