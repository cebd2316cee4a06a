"""What a reader of Flux, Argo CD or helmfile yields: the releases that are asked for, not yet loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from lintkit.cluster.resource import Resource
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath

if TYPE_CHECKING:
    from lintkit.deploy.spec import ReleaseSpec


class ReleaseId(NamedTuple):
    """What tracks a release from the old side to the new, within its cluster."""

    kind: str  # "HelmRelease", "Kustomization", "Application" or "helmfile release"
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}"


class Need(NamedTuple):
    """A release that must be ready first, and the field that says so."""

    release: ReleaseId
    field: FieldPath = ()


class NotAtHandError(Exception):
    """A release cannot be judged here, through no fault of its own. `reason` reads on after "was not checked: "."""

    def __init__(self, reason: str, help: str) -> None:
        super().__init__(reason, help)
        self.reason, self.help = reason, help


class DeclarationError(Exception):
    """The deployer itself would fail on the declaration, as for a path that does not exist."""

    def __init__(self, message: str, help: str, field: FieldPath | None = None) -> None:
        super().__init__(message, help, field)
        self.message, self.help, self.field = message, help, field


@dataclass(frozen=True, eq=False)
class Declaration:
    """One release. Making one is cheap: charts are loaded and programs run only in `load`, which few releases need."""

    id: ReleaseId
    holder: Resource | Place  # the declaring object, or the line of a helmfile
    field: FieldPath  # in the holder: what names the chart's version, or the path
    load: "Callable[[], ReleaseSpec]"  # may raise NotAtHandError, DeclarationError or UnreadableError
    settings: object  # all that decides what is deployed, besides `reads`; compared between the sides with ==
    reads: frozenset[Path] = frozenset()  # absolute; a folder stands for all below it, and a path need not exist
    version: str = ""  # as declared, for the report
    cluster: str = ""  # empty for the cluster that the holder is in
    needs: tuple[Need, ...] = ()
    is_chart: bool = True
    installation: object = None  # if this differs between the sides, the old release is uninstalled first
    uninstalls: bool = True  # whether deleting the declaration deletes the release's objects
    installed: bool = True  # False asks for the release to be uninstalled


class Objects(Protocol):
    """What the repository puts in the holder's cluster."""

    def find(self, kind: str, namespace: str, name: str) -> Resource | None: ...

    def mentioning(self, kind: str, word: str) -> list[Resource]:
        """The objects of a kind, from at least those releases whose files hold the word, such as a label's key."""
