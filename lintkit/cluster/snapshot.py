"""A cluster from the file that `--cluster` names."""

from pathlib import Path

from lintkit.catalog import table
from lintkit.cluster import dump
from lintkit.cluster.resource import Hook, Resource
from lintkit.cluster.server import Installed, Subject
from lintkit.cluster.state import Cluster, Entry, Manager, Owner
from lintkit.errors import LintkitError
from lintkit.kube import apis
from lintkit.kube.verdict import Key, Live
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import list_at, mapping_at, text_at


def read(path: Path) -> Cluster:
    manifests = list(dump.objects_in(path))
    if not manifests:
        raise LintkitError(f"There is no object in {path}, so it does not describe a cluster. {dump.HOW}")
    cluster = Cluster(listed=_everything)
    for crd in (manifest for manifest in manifests if manifest.is_crd):
        from lintkit.crd.definition import Definition

        cluster = cluster.serving(Installed(crd, Definition(crd.body)))
    for manifest in manifests:
        cluster = cluster.put(_entry(manifest, cluster))
    return cluster


def _everything(group: str, kind: str, namespace: str) -> bool:
    return True


def _entry(manifest: Manifest, cluster: Cluster) -> Entry:
    group, kind = manifest.group, manifest.kind
    key = Key(apis.storage_group(group, kind), kind, manifest.namespace, manifest.name)
    resource = Resource(manifest, key, Hook.of(manifest), in_crds=False)
    installed = cluster.definitions.get((group, kind))
    is_known = installed or apis.is_namespaced(group, kind) is not None
    subject = Subject(resource, installed.definition if installed else None) if is_known else None
    managers = tuple(
        Manager(text_at(each, "manager"), text_at(each, "operation") == "Apply", mapping_at(each, "fieldsV1"))
        for each in list_at(manifest.body, "metadata", "managedFields")
    )
    return Entry(resource, _owner(manifest), subject, Live(manifest.body, {}, is_observed=True), managers)


def _owner(manifest: Manifest) -> Owner | None:
    names = table("helm.yaml")["ownership"]
    namespace, name = (text_at(manifest.annotations, names[part]) for part in ("namespace", "name"))
    return (
        Owner("helm", namespace, name) if namespace and name and manifest.labels.get(names["label"]) == "Helm" else None
    )
