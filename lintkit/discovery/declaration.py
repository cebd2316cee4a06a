"""A release that something asks for: a path, a Flux object, an Argo CD Application or a helmfile."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lintkit.deploy.commands import Suspension
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.scenario import Scenario
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.errors import LintkitError
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath
from lintkit.sources.content import CHART_REMOVED, UnreadableError


class ReleaseId(NamedTuple):
    """What tracks a release from the old side to the new, within its cluster."""

    kind: str  # "HelmRelease", "Kustomization", "Application" or "helmfile release"; empty for a local one
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}".lstrip()

    @staticmethod
    def of(holder: Resource) -> "ReleaseId":
        return ReleaseId(holder.key.kind, holder.key.namespace, holder.key.name)


class Need(NamedTuple):
    """A release that must be ready first, and the field that says so."""

    release: ReleaseId
    field: FieldPath = ()


class UnavailableError(Exception):
    """A release cannot be judged here, through no fault of its own. `reason` reads on after "was not checked: "."""

    def __init__(self, reason: str, help: str) -> None:
        super().__init__(reason, help)
        self.reason, self.help = reason, help


class SetupError(UnavailableError):
    """What was asked for could not be done, as when a download fails. That is never just a note."""


class DeclarationError(Exception):
    """The deployer itself would fail on the declaration, as for a path that does not exist."""

    def __init__(self, message: str, help: str, field: FieldPath | None = None) -> None:
        super().__init__(message, help, field)
        self.message, self.help, self.field = message, help, field


# What keeps one release from being loaded, and no other.
FAILURES = (UnavailableError, DeclarationError, UnreadableError, LintkitError)


class Declaration(ABC):
    """Making one is cheap: other objects are looked for, charts loaded and programs run only when a method asks."""

    cluster = ""  # where it deploys; empty for the cluster that its holder is in
    needs: tuple[Need, ...] = ()
    holds_declarations = False  # its objects may declare releases, although no file shows it
    installed = True  # False asks for the release to be uninstalled
    generated_by: ReleaseId | None = None  # the ApplicationSet or helmfile that it comes from
    is_kept_by_generator = False  # what generated it leaves it alone when it no longer generates it
    failures: tuple[type[Exception], ...] = FAILURES  # those that leave the other releases of the run to be judged

    def __init__(self, id: ReleaseId, holder: Resource | Place, field: FieldPath = ()) -> None:
        self.id, self.holder = id, holder
        self.field = field  # in the holder: what names the chart's version, or the path

    @abstractmethod
    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        """May raise UnavailableError, DeclarationError or UnreadableError."""

    @abstractmethod
    def settings(self) -> object:
        """All that decides what is deployed, besides the files that it reads. The two sides are compared with ==."""

    def sources(self) -> object:
        """All that decides which files it reads, or None. It looks for no more objects than `manifest_files` does."""
        return None

    def prepare(self) -> object:
        """Start the program that `load` will wait for, if there is one. May raise what `load` may."""
        return None

    def manifest_files(self) -> frozenset[Path]:
        """The work tree's files that it applies, as they are or through kustomize."""
        return frozenset()

    def chart_files(self) -> frozenset[Path]:
        """The work tree's chart folders and values files that it renders."""
        return frozenset()

    def written_in(self) -> frozenset[Path]:
        """Other files than the holder's that go into the declaration."""
        return frozenset()

    def version(self) -> str:
        """As declared."""
        return ""

    def shown_version(self, of_chart: str) -> str:
        """For reports, given the version of the chart that was loaded. Flux adds a suffix to that."""
        return of_chart.partition("+")[0] or self.version()

    def installation(self) -> dict[str, str]:
        """What cannot change without the release being uninstalled first, by its name in messages."""
        return {}

    def removal(self, why: str) -> Sequence[Deployer]:
        """Who deletes the objects once the holder is deleted. With nobody, they stay."""
        return ()

    def left_running(self) -> Diagnostic:
        """What to say if it is gone from the repository and nobody deletes its objects."""
        message = f"{self.id} is gone from the repository, and its objects stay in the cluster"
        help = "Delete them by hand if they are not wanted."
        return Diagnostic.about(self.pointer(("metadata", "name")), CHART_REMOVED, "note", message, help)

    def pointer(self, field: FieldPath | None = None) -> Pointer | Place:
        """Where it is asked for: a field of an object, or a line of a file."""
        holder = self.holder
        return holder if isinstance(holder, Place) else Pointer(holder, self.field if field is None else field, "")

    def deletes(self, resource: Resource) -> bool:
        """Whether one of its objects is deleted when the release drops it."""
        return self.load().deployers[0].deletes(resource)

    def secrets(self) -> Sequence[str]:
        """Values out of a Secret that it writes into its objects."""
        return ()

    def unseen_values(self) -> str:
        """Why a chart that does not render here may well render in the cluster."""
        return ""

    def review(self, scenario: Scenario, found: list[Diagnostic]) -> list[Diagnostic]:
        """The diagnostics, with what only this deployer objects to."""
        return found

    def suspension(self) -> Suspension:
        return Suspension()


class Unresolved(Declaration):
    """An ApplicationSet or a helmfile whose releases cannot be listed."""

    def __init__(
        self,
        id: ReleaseId,
        holder: Resource | Place,
        error: UnavailableError | DeclarationError,
        written: object,
        files: frozenset[Path] = frozenset(),
    ) -> None:
        super().__init__(id, holder, ("spec", "generators"))
        self._error, self._written, self._files = error, written, files

    def load(self, is_upgrade: bool = False) -> ReleaseSpec:
        raise self._error

    def settings(self) -> object:
        return self._written, type(self._error)

    def chart_files(self) -> frozenset[Path]:
        return self._files
