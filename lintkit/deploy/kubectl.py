"""`kubectl apply`: no check of ownership, crds/ like any other file, and hooks made anew each time."""

from lintkit.deploy.deployers import Change, Deployer, Operation
from lintkit.kube.verdict import Client
from lintkit.manifest.resource import Key, Resource


class Kubectl(Deployer):
    tool = "kubectl"
    field_manager = "kubectl"

    def run(self, operation: Operation) -> None:
        operation.create_namespace()
        sent: dict[Key, Resource] = {}
        for resource in self.in_order(operation):
            operation.resolve(resource)
            twin = sent.get(resource.key)
            if twin and not resource.hook:
                operation.collisions.append(Change(twin, resource))
            if not twin or twin.manifest.source.file != resource.manifest.source.file:
                _start_from_own_past(operation, resource)
            if self.recreates(resource, operation):
                operation.make_way_for(resource)
            operation.send(resource, owned=True)
            if resource.key.name:
                sent[resource.key] = resource
        self.prune(operation)

    def options(self) -> list[str]:
        return ["--server-side", *super().options()] if self.manager.applies else []

    def in_order(self, operation: Operation) -> list[Resource]:
        return sorted(operation.release.deployed, key=lambda resource: not resource.manifest.is_crd)

    def recreates(self, resource: Resource, operation: Operation) -> bool:
        """A hook, or an object that asks Argo CD or Flux to delete and remake it when it cannot be patched."""
        annotations = resource.manifest.annotations
        return (
            resource.hook is not None
            or "argocd.argoproj.io/hook" in annotations
            or "Force=true" in str(annotations.get("argocd.argoproj.io/sync-options"))
            or str(annotations.get("kustomize.toolkit.fluxcd.io/force")).lower() == "enabled"
        )

    def deletes(self, resource: Resource) -> bool:
        """Whatever applies these files may prune, so what has left them counts as deleted, unless it is marked."""
        marks = {**resource.manifest.labels, **resource.manifest.annotations}
        return not (
            "Prune=false" in str(marks.get("argocd.argoproj.io/sync-options"))
            or marks.get("kustomize.toolkit.fluxcd.io/prune") == "disabled"
            or resource.is_kept
            or resource.hook
        )

    def prune(self, operation: Operation) -> None:
        if not operation.old:
            return
        for old in operation.old.deployed:
            entry = operation.stored(old.key)
            if entry is None or entry.owner != operation.owner or old.key in operation.release.by_key:
                continue
            if self.deletes(entry.resource if entry.is_observed else old):
                operation.delete(old)


KUBECTL = Kubectl("kubectl", Client.KUBECTL, prunes=None)
SERVER_SIDE_KUBECTL = Kubectl("kubectl --server-side", Client.SERVER_SIDE, prunes=None)


def _start_from_own_past(operation: Operation, resource: Resource) -> None:
    """Two files of a folder that declare one object are as likely to be alternatives as to be applied in turn."""
    entry = operation.before.get(resource.key)
    copies = operation.old.copies.get(resource.key, []) if operation.old else []
    same_file = [old for old in copies if _file_name(old) == _file_name(resource)]
    if entry and not entry.is_observed and same_file and same_file[-1] is not entry.resource:
        entry = entry._replace(resource=same_file[-1], subject=operation.subject(same_file[-1]), live=None)
    if entry is not operation.cluster.get(resource.key):
        operation.cluster = operation.cluster.put(entry) if entry else operation.cluster.without(resource.key)


def _file_name(resource: Resource) -> str:
    return resource.manifest.source.file.rpartition("/")[2].rpartition(":")[2]
