"""What all deployers have in common: their settings, their requests, and the record of what came of those."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from lintkit.catalog import table
from lintkit.cluster.server import Installed, Server, Submission
from lintkit.cluster.state import Cluster, Entry, Manager, Owner, Release
from lintkit.kube import apis
from lintkit.kube.verdict import Client, Live, Problem, Response
from lintkit.manifest.objects import Manifest, Source, defined_kind
from lintkit.manifest.resource import Key, Resource


class Change(NamedTuple):
    old: Resource
    new: Resource


class ObjectProblem(NamedTuple):
    """A problem that the server model found; `old` is the manifest that the stored object came from."""

    resource: Resource
    problem: Problem
    old: Resource | None = None


class Unmapped(NamedTuple):
    """A custom resource whose kind or version the server does not serve when the deployer asks."""

    resource: Resource
    installed: Installed | None


class Write(NamedTuple):
    """One request: a creation if there is nothing `before`, and a deletion if there is nothing `after`."""

    before: Entry | None
    after: Entry | None
    cluster: Cluster  # as the request finds it


class Outcome(NamedTuple):
    deployer: "Deployer"
    server: Server
    owner: Owner
    release: Release
    old: Release | None
    before: Cluster
    cluster: Cluster
    writes: list[Write]
    problems: list[ObjectProblem]
    unmapped: list[Unmapped]
    unowned: list[Change]  # found in the cluster, and not the release's own
    collisions: list[Change]  # sent while a hook or a twin of that name is there
    created: list[Resource]
    updated: list[Change]
    recreated: list[Change]
    deleted: list[Resource]

    def subject(self, resource: Resource) -> Submission | None:
        return _subject(resource, self.release, self.cluster, self.server)


class Operation:
    """One install or upgrade while it runs."""

    def __init__(
        self, deployer: "Deployer", cluster: Cluster, release: Release, owner: Owner, server: Server, judge: bool
    ) -> None:
        self.deployer, self.release, self.owner, self.server, self.judge = deployer, release, owner, server, judge
        self.before = self.cluster = cluster
        stored = cluster.releases.get(owner)
        self.old = stored.release if stored else None
        self._managers = (deployer.manager,)
        self.writes: list[Write] = []
        self.problems: list[ObjectProblem] = []
        self.unmapped: list[Unmapped] = []
        self.unowned: list[Change] = []
        self.collisions: list[Change] = []
        self.created: list[Resource] = []
        self.updated: list[Change] = []
        self.recreated: list[Change] = []
        self.deleted: list[Resource] = []

    def outcome(self) -> Outcome:
        return Outcome(*(getattr(self, name) for name in Outcome._fields))

    def stored(self, key: Key) -> Entry | None:
        entry = self.cluster.get(key)
        return None if entry is None or entry.assumed else entry

    def installed_as(self, entry: Entry) -> Resource | None:
        """A stored object's manifest in the installed release."""
        old = self.old.by_key.get(entry.resource.key) if self.old else None
        return None if old is None or (self.deployer.helm and (old.hook or old.in_crds)) else old

    def subject(self, resource: Resource) -> Submission | None:
        return _subject(resource, self.release, self.cluster, self.server)

    def resolve(self, resource: Resource) -> None:
        """Ask the server whether it serves the object's kind."""
        manifest = resource.manifest
        if not self.judge or not manifest.api_version or not manifest.kind:
            return
        if apis.is_builtin_group(manifest.group):
            if problem := self._availability(manifest):
                self.problems.append(ObjectProblem(resource, problem))
            return
        installed = _installed(manifest, self.release, self.cluster, self.server)
        if not _serves(installed, manifest):
            self.unmapped.append(Unmapped(resource, installed))

    def send(self, resource: Resource, owned: bool) -> None:
        """Create or update the object. If `owned`, the deployer marks it as the release's own."""
        subject, entry, live = self.subject(resource), self.stored(resource.key), None
        if entry:
            self.updated.append(Change((entry.is_observed and self.installed_as(entry)) or entry.resource, resource))
        else:
            self.created.append(resource)
        if subject and entry and entry.subject and (self.judge or not entry.is_observed):
            live = self._update(subject, entry, entry.subject)
        elif subject and self.judge:
            self._note(resource, self.server.refusals(subject, self.deployer.client_for(resource)))
        target = self.release.target
        owner = self.owner if owned or resource.claims_owner(target.name, target.namespace) else None
        others = tuple(m for m in entry.managers if m[:2] != self._managers[0][:2]) if entry else ()
        written = Entry(resource, owner, subject, live, others + self._managers)
        self._record(entry, written)
        if resource.key.name:
            self.cluster = self.cluster.put(written)
        if resource.manifest.is_crd:
            definition = self.server.definition(resource.manifest, live)
            self.cluster = self.cluster.serving(Installed(resource.manifest, definition))

    def create_namespace(self) -> None:
        """The release's own, if the deployer is asked to make it and the cluster is known to lack it."""
        name = self.release.target.namespace
        key = Key("", "Namespace", "", name)
        if self.deployer.creates_namespace and self.cluster.knows_all(*key[:3]) and not self.cluster.get(key):
            labels = {"name": name} if self.deployer.helm else {}
            body = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}}
            resource = Resource(Manifest(body, Source("--create-namespace", "", 0)), key, None, in_crds=False)
            self.cluster = self.cluster.put(Entry(resource, None, Submission(resource, None)))

    def refuses_update(self, resource: Resource) -> bool:
        """A dry run of the update, for a deployer that would then delete the object and make it again."""
        subject, entry = self.subject(resource), self.stored(resource.key)
        if not (subject and entry and entry.subject):
            return False
        return any(problem.severity == "error" for problem in self._response(subject, entry, entry.subject).problems)

    def remove(self, key: Key) -> None:
        if entry := self.stored(key):
            self._record(entry, None)
            self.cluster = self.cluster.without(key)

    def delete(self, old: Resource) -> None:
        """An object that the release no longer has."""
        self.deleted.append(old)
        self.remove(old.key)
        if old.manifest.is_crd and defined_kind(old.manifest) not in self.release.definitions:
            self.cluster = self.cluster.not_serving(defined_kind(old.manifest))

    def make_way_for(self, resource: Resource) -> None:
        """Delete the stored object, if there is one, so that it is created anew."""
        if entry := self.stored(resource.key):
            self.recreated.append(Change(entry.resource, resource))
            self.remove(resource.key)

    def _availability(self, manifest: Manifest) -> Problem | None:
        """A snapshot tells whether an API that is off by default has been switched on."""
        problem = apis.availability(manifest.api_version, manifest.kind, self.server.minor)
        if not (problem and problem.severity == "warning" and self.cluster.knows_all_apis):
            return problem
        if manifest.api_version in self.cluster.apis:
            return None
        return problem._replace(severity="error", message=f"{problem.message}, and in this cluster it was not")

    def _record(self, before: Entry | None, after: Entry | None) -> None:
        if self.judge:
            self.writes.append(Write(before, after, self.cluster))

    def _update(self, subject: Submission, entry: Entry, stored_as: Submission) -> Live:
        response = self._response(subject, entry, stored_as)
        self._note(subject.resource, response.problems, entry.resource)
        return response.live

    def _note(self, resource: Resource, problems: list[Problem], old: Resource | None = None) -> None:
        for problem in problems:
            felt = self.deployer.outcome_of(problem, resource, self.server.minor)
            self.problems.append(ObjectProblem(resource, felt, old))

    def _response(self, subject: Submission, entry: Entry, stored_as: Submission) -> Response:
        client = self.deployer.client_for(subject.resource)
        live = entry.live or self.server.create(stored_as, client).live
        if live.is_observed:
            from lintkit.deploy.observed import as_met

            live = as_met(entry, subject.resource, self.installed_as(entry), client, self.deployer.field_manager)
        elif (
            client is Client.HELM3 and (entry.resource.hook or entry.resource.in_crds) and not subject.resource.in_crds
        ):
            # Helm 3 has no earlier manifest of an object that it adopts, and patches from the new one.
            live = live._replace(manifest=subject.resource.body)
        if self.deployer.is_replaced(subject.resource):
            return self.server.replace(subject, live, client)
        return self.server.update(subject, live, client)


def _subject(resource: Resource, release: Release, cluster: Cluster, server: Server) -> Submission | None:
    """A resource whose CRD comes too late is still judged by it, to find what lies behind that refusal."""
    manifest = resource.manifest
    if not manifest.api_version or not manifest.kind:
        return None
    if apis.is_builtin_group(manifest.group):
        return Submission(resource, None) if apis.is_namespaced(manifest.group, manifest.kind) is not None else None
    installed = _installed(manifest, release, cluster, server)
    if not _serves(installed, manifest) and (own := release.definitions.get((manifest.group, manifest.kind))):
        installed = Installed(own.manifest, server.definition(own.manifest))
    return Submission(resource, installed.definition) if installed and _serves(installed, manifest) else None


def _installed(manifest: Manifest, release: Release, cluster: Cluster, server: Server) -> Installed | None:
    kind = manifest.group, manifest.kind
    if kind in cluster.definitions or kind in release.definitions:
        return cluster.definitions.get(kind)
    crd = cluster.peers.crd(kind)
    return Installed(crd, server.definition(crd)) if crd else None


def _serves(installed: Installed | None, manifest: Manifest) -> bool:
    return installed is not None and manifest.api_version.rpartition("/")[2] in installed.definition.served_versions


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
