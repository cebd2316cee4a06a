"""The words in which the server model is asked, and in which it answers."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple, Protocol

from lintkit.manifest.resource import Key
from lintkit.manifest.values import FieldPath, Json, JsonObject
from lintkit.rule import Rule, Severity


class Client(Enum):
    """Who sends the object, which decides how it is validated and how it is merged into the stored one."""

    HELM3 = "Helm 3"  # create, then three-way patches
    SERVER_SIDE = "Helm 4"  # server-side apply, which Flux and `kubectl apply --server-side` use too
    KUBECTL = "kubectl"  # client-side `kubectl apply`


class Problem(NamedTuple):
    """One thing wrong with one object. An error is something that this client or the server refuses."""

    rule: Rule
    path: FieldPath  # in the manifest as written; it need not exist there
    message: str  # reads on after the field's name: "is immutable: ..."
    help: str
    severity: Severity = "error"
    old_path: FieldPath | None = None  # the place in the old manifest that the reader should see too
    cause: str = ""  # problems of one object that share a rule and a cause (by default, a message) are one finding
    gate: str = ""  # the feature gate, off by default, with which a server would accept it
    accepted_since: int = 0  # the later minor version whose server would


class Live(NamedTuple):
    """An object in the cluster."""

    stored: JsonObject  # as the server holds it, with defaults
    manifest: JsonObject  # as it was last sent
    is_observed: bool = False  # `stored` is what a real server printed, with its status


class Response(NamedTuple):
    """`live` is the best picture of the stored object even when it was refused, so that checking can go on."""

    live: Live
    problems: list[Problem]


class RequestContext(NamedTuple):
    """What a request may know beyond its own object."""

    minor: int  # the server is Kubernetes 1.minor
    namespace: str  # where the object goes; empty for a cluster-wide kind
    find: Callable[[Key], JsonObject | None]  # another object's manifest, if the input shows it
    # Says of a group, a kind and a namespace whether what `find` lacks is absent.
    knows_all: Callable[[str, str, str], bool] | None = None


class Request(Protocol):
    """One manifest on its way to the server. Work that does not depend on the client is done once."""

    def create(self, client: Client) -> Response: ...

    def update(self, live: Live, client: Client) -> Response: ...

    def replace(self, live: Live, client: Client) -> Response:
        """A PUT: the manifest takes the stored object's place, and nothing is merged."""


# Placeholders for values that the cluster picks: they act as text or numbers, but are known not to be the real ones.

PLACEHOLDER_UID = "00000000-0000-4000-8000-000000000000"


class AssignedText(str):
    __slots__ = ()


class AssignedNumber(int):
    __slots__ = ()


def is_assigned(value: Json) -> bool:
    return isinstance(value, AssignedText | AssignedNumber)
