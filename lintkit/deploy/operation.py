"""One install or upgrade by one deployer, step by step in Helm's order. It records what happens; checks judge it."""

from typing import NamedTuple

from lintkit.cluster.release import GroupKind, Release, defined_kind
from lintkit.cluster.resource import Resource
from lintkit.cluster.server import Server, Subject
from lintkit.cluster.state import Cluster, Entry, Installed
from lintkit.deploy.deployers import Deployer
from lintkit.kube import apis
from lintkit.kube.verdict import Client, Key, Live, Problem
from lintkit.manifest.objects import Manifest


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


class Operation:
    """Runs when it is made. With `judge` off it only builds the cluster that a later upgrade meets."""

    def __init__(
        self,
        server: Server,
        deployer: Deployer,
        cluster: Cluster,
        release: Release,
        old: Release | None,
        elsewhere: dict[GroupKind, Manifest],
        judge: bool = True,
    ) -> None:
        self.server, self.deployer, self.release, self.old = server, deployer, release, old
        self.before, self.cluster, self.elsewhere, self.judge = cluster, cluster.copy(), elsewhere, judge
        self.answers: list[ObjectProblem] = []
        self.unmapped: list[Unmapped] = []
        self.unowned: list[Change] = []  # found in the cluster, and not the release's own
        self.collisions: list[Change] = []  # sent while a hook or a twin of that name is there
        self.created: list[Resource] = []
        self.updated: list[Change] = []
        self.recreated: list[Change] = []
        self.deleted: list[Resource] = []
        if deployer.helm:
            self._run_helm("upgrade" if old else "install")
        else:
            self._apply()

    def _run_helm(self, event: str) -> None:
        for resource in self.release.crds if not self.old or self.deployer.upgrades_crds else ():
            if self.deployer.upgrades_crds or not self._exists(resource):
                self._resolve(resource)
                self._send(resource, owned=False)
        for resource in self.release.ordinary:
            self._resolve(resource)
        present = {r.key: entry for r in self.release.ordinary if (entry := self.cluster.objects.get(r.key))}
        self.unowned = [Change(present[r.key].resource, r) for r in self.release.ordinary if self._is_stranger(r)]
        self._run_hooks(f"pre-{event}")
        for resource in self.release.ordinary:
            if resource.key not in present:
                self._note_collision(resource)
            self._send(resource, owned=True)
        self._delete_leftovers()
        self._run_hooks(f"post-{event}")

    def _apply(self) -> None:
        """kubectl and Argo CD: no ownership, crds/ like any other file, and hooks made anew each time."""
        sent: dict[Key, Resource] = {}
        for resource in sorted(self.release.deployed, key=lambda resource: not resource.manifest.is_crd):
            self._resolve(resource)
            twin, place = sent.get(resource.key), (resource.key, _file_name(resource))
            if twin and not resource.hook:
                self.collisions.append(Change(twin, resource))
            # Two files of a folder are as likely to be alternatives as to be applied in turn.
            if not twin or twin.manifest.source.file != resource.manifest.source.file:
                self.cluster.objects.pop(resource.key, None)
                if entry := self.before.by_file.get(place) or self.before.objects.get(resource.key):
                    self.cluster.objects[resource.key] = entry
            if resource.key in self.cluster.objects and is_replaced_on_sync(resource):
                self.recreated.append(Change(self.cluster.objects.pop(resource.key).resource, resource))
            self._send(resource, owned=True)
            if resource.key.name:
                sent[resource.key], self.cluster.by_file[place] = resource, self.cluster.objects[resource.key]
        if self.old:
            self.deleted = [r for r in self.old.deployed if r.key not in self.release.by_key and not r.hook]

    def _exists(self, resource: Resource) -> bool:
        known = resource.manifest.is_crd and defined_kind(resource.manifest) in self.before.definitions
        return known or resource.key in self.cluster.objects

    def _is_stranger(self, resource: Resource) -> bool:
        entry = self.cluster.objects.get(resource.key)
        return entry is not None and not entry.owned and not self.deployer.takes_ownership

    def _note_collision(self, resource: Resource) -> None:
        if entry := self.cluster.objects.get(resource.key):
            self.collisions.append(Change(entry.resource, resource))

    def _run_hooks(self, event: str) -> None:
        hooks = self.release.hooks_for(event)
        for hook in hooks:
            self._resolve(hook)
            if hook.is_deleted_on("before-hook-creation") and hook.key in self.cluster.objects:
                self.recreated.append(Change(self.cluster.objects.pop(hook.key).resource, hook))
            self._note_collision(hook)
            if self.deployer.client is Client.HELM3:
                self.cluster.objects.pop(hook.key, None)  # it would only ever create
            self._send(hook, owned=False)
        for hook in hooks:
            if hook.is_deleted_on("hook-succeeded"):
                self.cluster.objects.pop(hook.key, None)

    def _delete_leftovers(self) -> None:
        wanted: dict[Key, list[Manifest]] = {}
        for resource in self.release.ordinary if self.old else ():
            wanted.setdefault(resource.key, []).append(resource.manifest)
        for old in self.old.ordinary if self.old else ():
            new, entry = wanted.get(old.key, []), self.cluster.objects.get(old.key)
            if entry is None or not all(self.deployer.treats_as_distinct(old.manifest, manifest) for manifest in new):
                continue
            # It is the live object's annotation that counts, and a patch in between leaves the old one in place.
            if not (entry.resource.is_kept or (new and old.is_kept and self.deployer.client is Client.HELM3)):
                self.deleted.append(old)
                del self.cluster.objects[old.key]

    def _resolve(self, resource: Resource) -> None:
        manifest = resource.manifest
        if not self.judge or not manifest.api_version or not manifest.kind:
            return
        if apis.is_builtin_group(manifest.group):
            if problem := apis.availability(manifest.api_version, manifest.kind, self.server.minor):
                self.answers.append(ObjectProblem(resource, problem))
        elif not _serves(installed := self._installed(manifest), manifest):
            self.unmapped.append(Unmapped(resource, installed))

    def _installed(self, manifest: Manifest) -> Installed | None:
        kind = manifest.group, manifest.kind
        if kind in self.cluster.definitions or kind in self.release.definitions or kind not in self.elsewhere:
            return self.cluster.definitions.get(kind)
        return Installed(self.elsewhere[kind], self.server.definition(self.elsewhere[kind]))

    def subject(self, resource: Resource) -> Subject | None:
        """A resource whose CRD comes too late is still judged by it, to find what lies behind that refusal."""
        manifest = resource.manifest
        if not manifest.api_version or not manifest.kind:
            return None
        if apis.is_builtin_group(manifest.group):
            return Subject(resource, None) if apis.is_namespaced(manifest.group, manifest.kind) is not None else None
        installed = self._installed(manifest)
        if not _serves(installed, manifest) and (own := self.release.definitions.get((manifest.group, manifest.kind))):
            installed = Installed(own.manifest, self.server.definition(own.manifest))
        return Subject(resource, installed.definition) if installed and _serves(installed, manifest) else None

    def _send(self, resource: Resource, owned: bool) -> None:
        subject, entry, live = self.subject(resource), self.cluster.objects.get(resource.key), None
        if entry:
            self.updated.append(Change(entry.resource, resource))
        else:
            self.created.append(resource)
        if subject and entry and entry.subject:
            live = self._update(subject, entry, entry.subject)
        elif subject and self.judge:
            self.answers += [ObjectProblem(resource, p) for p in self.server.refusals(subject, self.deployer.client)]
        target = self.release.target
        if resource.key.name:
            owned = owned or resource.claims_owner(target.name, target.namespace)
            self.cluster.objects[resource.key] = Entry(resource, owned, subject, live)
        if resource.manifest.is_crd:
            definition = self.server.definition(resource.manifest, live)
            self.cluster.definitions[defined_kind(resource.manifest)] = Installed(resource.manifest, definition)

    def _update(self, subject: Subject, entry: Entry, stored_as: Subject) -> Live:
        client = self.deployer.client
        live = entry.live or self.server.create(stored_as, client).live
        if client is Client.HELM3 and (entry.resource.hook or entry.resource.in_crds) and not subject.resource.in_crds:
            # Helm 3 has no earlier manifest of an object that it adopts, and patches from the new one.
            live = live._replace(manifest=subject.resource.body)
        outcome = self.server.update(subject, live, client)
        self.answers += [ObjectProblem(subject.resource, problem, entry.resource) for problem in outcome.problems]
        return outcome.live


def is_replaced_on_sync(resource: Resource) -> bool:
    """A hook, or an object that asks Argo CD or Flux to delete and remake it when it cannot be patched."""
    annotations = resource.manifest.annotations
    return (
        resource.hook is not None
        or "argocd.argoproj.io/hook" in annotations
        or "Force=true" in str(annotations.get("argocd.argoproj.io/sync-options"))
        or str(annotations.get("kustomize.toolkit.fluxcd.io/force")).lower() == "enabled"
    )


def _file_name(resource: Resource) -> str:
    return resource.manifest.source.file.rpartition("/")[2].rpartition(":")[2]


def _serves(installed: Installed | None, manifest: Manifest) -> bool:
    return installed is not None and manifest.api_version.rpartition("/")[2] in installed.definition.served_versions
