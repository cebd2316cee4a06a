"""Sends each object to the right part of the server model, and remembers the answers."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from lintkit.kube.verdict import Client, Live, Problem, Request, RequestContext, Response
from lintkit.manifest.objects import GroupKind, Manifest, defined_kind
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import JsonObject

if TYPE_CHECKING:
    from lintkit.crd.definition import Definition

_REQUESTS_KEPT = 256


class Installed(NamedTuple):
    crd: Manifest
    definition: "Definition"


class Submission:
    """An object and the definition that it is judged by. Equal documents share a body, and so count as one."""

    __slots__ = ("definition", "resource")

    def __init__(self, resource: Resource, definition: "Definition | None") -> None:
        self.resource, self.definition = resource, definition

    def __hash__(self) -> int:
        return hash(self.resource.key)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Submission)
            and self.resource.body is other.resource.body
            and self.resource.key == other.resource.key
            and self.definition is other.definition
        )


class Server:
    """`find` gives another object's manifest, if the input shows it. `knows_all` is the cluster's."""

    def __init__(
        self,
        minor: int,
        clients: Sequence[Client],
        find: Callable[[Key], JsonObject | None],
        knows_all: Callable[[str, str, str], bool] | None = None,
    ) -> None:
        self.minor, self.clients = minor, clients
        # A request holds a decoded copy of its object, so only the verdicts are kept for all.
        self._request = lru_cache(_REQUESTS_KEPT)(partial(_new_request, RequestContext(minor, "", find, knows_all)))
        self._verdicts: dict[Submission, list[list[Problem]]] = {}
        self._definitions: dict[GroupKind, list[Installed]] = {}

    def refusals(self, subject: Submission, client: Client) -> list[Problem]:
        """What is wrong with creating the object."""
        if client not in self.clients:
            return self.create(subject, client).problems
        verdicts = self._verdicts.get(subject)
        if verdicts is None:
            request = self._request(subject)
            verdicts = self._verdicts[subject] = [request.create(each).problems for each in self.clients]
        return verdicts[self.clients.index(client)]

    def create(self, subject: Submission, client: Client) -> Response:
        return self._request(subject).create(client)

    def update(self, subject: Submission, live: Live, client: Client) -> Response:
        return self._request(subject).update(live, client)

    def replace(self, subject: Submission, live: Live, client: Client) -> Response:
        return self._request(subject).replace(live, client)

    def definition(self, crd: Manifest, live: Live | None = None) -> "Definition":
        from lintkit.crd.definition import Definition

        if live:
            return Definition(live.stored)
        same_kind = self._definitions.setdefault(defined_kind(crd), [])
        for known in same_kind:
            if known.crd.body is crd.body:
                return known.definition
        same_kind.append(Installed(crd, Definition(crd.body)))
        return same_kind[-1].definition


def _new_request(context: RequestContext, subject: Submission) -> Request:
    manifest = subject.resource.manifest
    context = context._replace(namespace=subject.resource.key.namespace)
    if not manifest.is_crd and subject.definition is None:
        from lintkit.kube.request import BuiltinRequest

        return BuiltinRequest(manifest.body, context)
    from lintkit.crd.request import DefinitionRequest, ResourceRequest

    if subject.definition is None:
        return DefinitionRequest(manifest.body, context)
    return ResourceRequest(manifest.body, subject.definition, context)
