"""Sends each object to the right part of the server model, and remembers the answers."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from lintkit.cluster.resource import Resource
from lintkit.kube.request import BuiltinRequest
from lintkit.kube.verdict import Client, Context, Key, Live, Problem, Request, Response
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import JsonObject

if TYPE_CHECKING:
    from lintkit.crd.definition import Definition

_REQUESTS_KEPT = 256


class Subject:
    """An object and the definition that it is judged by. Equal documents share a body, and so count as one."""

    __slots__ = ("definition", "identity", "resource")

    def __init__(self, resource: Resource, definition: "Definition | None") -> None:
        self.resource, self.definition = resource, definition
        self.identity = id(resource.body), resource.key.namespace, id(definition)

    def __hash__(self) -> int:
        return hash(self.identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Subject) and self.identity == other.identity


class Server:
    def __init__(self, minor: int, clients: Sequence[Client], find: Callable[[Key], JsonObject | None]) -> None:
        self.minor, self.clients = minor, clients
        # A request holds a decoded copy of its object, so only the verdicts are kept for all.
        self._request = lru_cache(_REQUESTS_KEPT)(partial(_new_request, minor, find))
        self._verdicts: dict[Subject, list[list[Problem]]] = {}
        self._definitions: dict[int, Definition] = {}

    def refusals(self, subject: Subject, client: Client) -> list[Problem]:
        """What is wrong with creating the object."""
        if subject not in self._verdicts:
            request = self._request(subject)
            self._verdicts[subject] = [request.create(each).problems for each in self.clients]
        return self._verdicts[subject][self.clients.index(client)]

    def create(self, subject: Subject, client: Client) -> Response:
        return self._request(subject).create(client)

    def update(self, subject: Subject, live: Live, client: Client) -> Response:
        return self._request(subject).update(live, client)

    def definition(self, crd: Manifest, live: Live | None = None) -> "Definition":
        from lintkit.crd.definition import Definition

        if live:
            return Definition(live.stored)
        if id(crd.body) not in self._definitions:
            self._definitions[id(crd.body)] = Definition.from_manifest(crd.body)
        return self._definitions[id(crd.body)]


def _new_request(minor: int, find: Callable[[Key], JsonObject | None], subject: Subject) -> Request:
    manifest = subject.resource.manifest
    context = Context(minor, subject.resource.key.namespace, find)
    if not manifest.is_crd and subject.definition is None:
        return BuiltinRequest(manifest.body, context)
    from lintkit.crd.request import DefinitionRequest, ResourceRequest

    if subject.definition is None:
        return DefinitionRequest(manifest.body, context)
    return ResourceRequest(manifest.body, subject.definition, context)
