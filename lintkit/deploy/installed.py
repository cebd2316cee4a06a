"""A release on a cluster that `--cluster` shows. What is live there takes the place of what OLD would have left."""

from dataclasses import replace

from lintkit.cluster import fingerprints
from lintkit.cluster.state import Cluster, Entry, Release, StoredRelease
from lintkit.deploy.spec import ReleaseSpec
from lintkit.kube.verdict import Client
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest, defined_kind
from lintkit.manifest.resource import Resource

# Where Helm's record is not in sight. A name that holds the revision must not meet its own live object.
_LATE_REVISION = 999


def with_old(spec: ReleaseSpec, cluster: Cluster, old: StoredRelease, modelled: Cluster) -> Cluster:
    """`modelled` is the cluster as an install of OLD would leave it. It fills in what the snapshot does not list."""
    resources = old.release.all if old.release else []
    seen = [entry for resource in resources if (entry := cluster.get(resource.key)) and entry.is_observed]
    is_helms = spec.deployers[0].helm is not None
    if is_helms and _is_absent(spec, cluster, seen):
        return cluster
    for resource in resources:
        cluster = _with_unlisted(resource, cluster, modelled)
    if not is_helms:  # only Helm's marks are read from the objects
        for entry in seen:
            cluster = cluster.put(entry._replace(owner=entry.owner or spec.owner))
        return cluster.recording(spec.owner, old)
    if spec.owner in cluster.records:
        return with_record(spec, cluster, old)
    own = (entry for entry in seen if entry.owner == spec.owner)
    ways = {each.applies for entry in own for each in entry.managers if each.name == spec.deployers[0].field_manager}
    known = old._replace(revision=_LATE_REVISION, is_server_side=True in ways if ways else None)
    return cluster.recording(spec.owner, known)


def with_record(spec: ReleaseSpec, cluster: Cluster, old: StoredRelease | None = None) -> Cluster:
    """Helm upgrades from its own record. OLD only lends its files to the objects that are the same in both."""
    record = cluster.records[spec.owner]
    content = record.content()
    written = old.release.by_key if old and old.release else {}
    stored = Release(content.manifests, spec.target, cluster).all
    manifests = [_as_written(resource, written.get(resource.key)) for resource in stored]
    manifests += (resource.manifest for resource in written.values() if resource.hook or resource.in_crds)
    release = Release(manifests, spec.target, cluster, content.partial)
    render = old.render if old else None
    return cluster.recording(
        spec.owner, StoredRelease(release, [], render, None, record.revision, record.is_server_side)
    )


def as_applied_before(spec: ReleaseSpec, stored: StoredRelease) -> ReleaseSpec:
    """Helm 4 goes on patching a release that Helm 3 has deployed, and only Helm 4 applies one server-side."""
    first = spec.deployers[0]
    if stored.is_server_side:
        applying = [deployer for deployer in spec.deployers if deployer.client is Client.SERVER_SIDE]
        return spec._replace(deployers=applying or spec.deployers)
    if stored.is_server_side is None or first.advice:
        return spec
    return spec._replace(deployers=[replace(d, client=Client.HELM3, forces_conflicts=False) for d in spec.deployers])


def _is_absent(spec: ReleaseSpec, cluster: Cluster, seen: list[Entry]) -> bool:
    """A file that was put together by hand may leave all of Helm's records out."""
    has_records = cluster.knows_all_apis or bool(cluster.records)
    is_listed = has_records and cluster.knows_all("", "Secret", spec.target.namespace)
    return is_listed and spec.owner not in cluster.records and all(e.owner != spec.owner for e in seen)


def _with_unlisted(resource: Resource, cluster: Cluster, modelled: Cluster) -> Cluster:
    key = resource.key
    entry = modelled.get(key)
    if entry is None or cluster.has(key) or cluster.knows_all(*key[:3]):
        return cluster
    installed = modelled.definitions.get(defined_kind(resource.manifest)) if resource.manifest.is_crd else None
    return (cluster.serving(installed) if installed else cluster).put(entry)


def _as_written(stored: Resource, written: Resource | None) -> Manifest:
    if written is None or written.hook or written.in_crds:
        return stored.manifest
    is_same = written.body == fingerprints.resolved(stored.body, written.body)
    is_same |= stored.key.kind == "Secret" and placeholders.is_in(stored.body)
    return written.manifest if is_same else stored.manifest
