"""The model of a cluster that a snapshot shows."""

from rpds import HashTrieMap

from lintkit.catalog import table
from lintkit.cluster import fingerprints, records
from lintkit.cluster.server import Installed, Submission
from lintkit.cluster.snapshot import Snapshot
from lintkit.cluster.state import Cluster, Entry, Manager, Owner, Release
from lintkit.formats.schemas import COMBINATORS, RULES, child, field_schema
from lintkit.kube import apis
from lintkit.kube.verdict import Live
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.resource import Hook, Key, Resource
from lintkit.manifest.values import Json, JsonObject, list_at, mapping_at, text_at

_ON_TEXTS = frozenset(("pattern", "format", "minLength", "maxLength", RULES, *COMBINATORS))


def cluster_of(snapshot: Snapshot, file: str) -> Cluster:
    releases = records.by_release(snapshot.revisions, file)
    cluster = Cluster(
        listed=snapshot.scope.includes,
        records=HashTrieMap({Owner("helm", *key): record for key, record in releases.items()}),
    )
    for crd in (manifest for manifest in snapshot.objects if manifest.is_crd):
        from lintkit.crd.definition import Definition

        cluster = cluster.serving(Installed(crd, Definition(crd.body)))
    for manifest in snapshot.objects:
        cluster = cluster.put(_entry(manifest, cluster))
    # An object proves that its kind is served and that its namespace is there, even if the file lacks those.
    custom = {f"{m.api_version}/{m.kind}" for m in snapshot.objects if not apis.is_builtin_group(m.group)}
    for name in {manifest.namespace for manifest in snapshot.objects} - {""}:
        cluster = _with_namespace(cluster, name, file)
    return cluster._replace(apis=frozenset((*snapshot.apis, *custom)))


def as_looked_up_by(release: Release, cluster: Cluster) -> Cluster:
    """The cluster, with the texts back in the release's objects that an install of it would send too."""
    for entry, sent in _own_entries(release, cluster):
        cluster = cluster.put(_holding(entry, fingerprints.resolved(entry.resource.body, sent.body, only_equal=True)))
    return cluster


def as_met_by(release: Release, owner: Owner, cluster: Cluster) -> Cluster:
    """The cluster, with the fingerprints in the release's objects held against what the release now sends."""
    for entry, sent in _own_entries(release, cluster):
        body = fingerprints.resolved(entry.resource.body, sent.body)
        if definition := entry.subject.definition if entry.subject else None:
            version = definition.version(entry.resource.manifest.api_version.rpartition("/")[2], release.target.minor)
            body = _without_misfits(body, version.schema)
        cluster = cluster.put(_holding(entry, body))
    stored = cluster.releases.get(owner)
    if stored is None or stored.release is None or owner not in cluster.records:
        return cluster
    old = stored.release
    manifests = [_resolved_manifest(each.manifest, release.by_key.get(each.key)) for each in old.all]
    return cluster.recording(owner, stored._replace(release=Release(manifests, old.target, cluster, old.partial)))


def _own_entries(release: Release, cluster: Cluster) -> list[tuple[Entry, Resource]]:
    return [(entry, sent) for key, sent in release.by_key.items() if (entry := cluster.get(key)) and entry.is_observed]


def _resolved_manifest(stored: Manifest, sent: Resource | None) -> Manifest:
    body = fingerprints.resolved(stored.body, sent.body) if sent else stored.body
    return stored if body == stored.body else Manifest(body, stored.source)


def _holding(entry: Entry, body: JsonObject) -> Entry:
    stored = entry.resource
    resource = Resource(Manifest(body, stored.manifest.source), stored.key, stored.hook, in_crds=False)
    subject = Submission(resource, entry.subject.definition) if entry.subject else None
    return entry._replace(resource=resource, subject=subject, live=Live(body, {}, is_observed=True))


def _without_misfits(value: Json, schema: JsonObject) -> Json:
    """A fingerprint that is left stands for a text which the schema took, and would itself be refused."""
    if isinstance(value, list):
        return [_without_misfits(item, child(schema, "items") or {}) for item in value]
    if not isinstance(value, dict):
        return value
    fields = ((key, item, field_schema(schema, key) or {}) for key, item in value.items())
    return {
        key: _without_misfits(item, field)
        for key, item, field in fields
        if not fingerprints.is_fingerprint(item) or _ON_TEXTS.isdisjoint(field) or key in schema.get("required", ())
    }


def _entry(manifest: Manifest, cluster: Cluster) -> Entry:
    if records.is_record(manifest):  # it has been read, and is far too large to hand to a template
        manifest = Manifest({**manifest.body, "data": {}}, manifest.source)
    group, kind = manifest.group, manifest.kind
    key = Key(apis.storage_group(group, kind), kind, manifest.namespace, manifest.name)
    resource = Resource(manifest, key, Hook.of(manifest), in_crds=False)
    installed = cluster.definitions.get((group, kind))
    is_known = installed or apis.is_namespaced(group, kind) is not None
    subject = Submission(resource, installed.definition if installed else None) if is_known else None
    managers = tuple(
        Manager(text_at(each, "manager"), text_at(each, "operation") == "Apply", mapping_at(each, "fieldsV1"))
        for each in list_at(manifest.body, "metadata", "managedFields")
    )
    return Entry(resource, _owner(manifest), subject, Live(manifest.body, {}, is_observed=True), managers)


def _owner(manifest: Manifest) -> Owner | None:
    names = table("helm.yaml")["ownership"]
    namespace, name = (text_at(manifest.annotations, names[part]) for part in ("namespace", "name"))
    is_marked = namespace and name and manifest.labels.get(names["label"]) == "Helm"
    return Owner("helm", namespace, name) if is_marked else None


def _with_namespace(cluster: Cluster, name: str, file: str) -> Cluster:
    key = Key("", "Namespace", "", name)
    if cluster.get(key) or not cluster.knows_all(*key[:3]):
        return cluster
    manifest = Manifest({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}, Source(file, "", 0))
    return cluster.put(Entry(Resource(manifest, key, None, in_crds=False), None, None, assumed=True))
