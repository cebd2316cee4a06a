"""What an install, an upgrade or an uninstall does to the objects that the server stores."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lintkit.catalog import table
from lintkit.cluster.pods import workload_of
from lintkit.cluster.state import Cluster, Entry
from lintkit.deploy.deployers import Outcome
from lintkit.deploy.observed import LAST_APPLIED
from lintkit.errors import LimitError
from lintkit.kube import schema
from lintkit.kube.apis import judging_minor
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import JsonObject, mapping_at, text_at
from lintkit.report.fields import AnySchema, changed_fields
from lintkit.report.finding import FieldChange, ObjectChange
from lintkit.report.locate import object_id
from lintkit.report.secrets import MASK, Mask

_KEPT_METADATA = ("labels", "annotations", "finalizers", "ownerReferences")
_NAME_HASH = re.compile(r"-[2456789bcdfghkmt]{10}$")
_ENCRYPTED = "ENC[AES256_GCM,"


def object_changes(outcome: Outcome, mask: Mask, start: Cluster | None = None) -> list[ObjectChange]:
    """`start` is the cluster before any steps that were taken by hand."""
    start = outcome.before if start is None else start
    sent = {write.after.resource.key: write.after for write in outcome.writes if write.after}
    created = {resource.key for resource in outcome.created}
    pairs = {}
    for key in dict.fromkeys([*outcome.release.by_key, *(outcome.old.by_key if outcome.old else ())]):
        before, after = (cluster.get(key) if cluster.has(key) else None for cluster in (start, outcome.cluster))
        if key in sent and _is_hook(sent[key].resource):  # it may be gone again on either side
            before, after = before or _as_installed(sent[key].resource, outcome), sent[key]
        pairs[key] = before, after
    hashed = {_unhashed(key): before for key, (before, _) in pairs.items() if before and key not in sent}
    changes: list[ObjectChange] = []
    for key, (before, after) in pairs.items():
        if before and after:
            changes += _changed(before, after, key in created, outcome, mask) if before is not after else ()
        elif after:
            changes.append(_created(after, hashed.get(_unhashed(key)), outcome, mask))
        elif before:
            is_certain = outcome.deployer.prunes is not None
            changes.append(ObjectChange(object_id(before.resource), "delete", is_certain=is_certain))
    return changes


def _changed(before: Entry, after: Entry, is_made_anew: bool, outcome: Outcome, mask: Mask) -> Iterator[ObjectChange]:
    resource, fields = after.resource, tuple(_fields(before, after, outcome, mask))
    is_deleted_by_hand = not outcome.before.has(resource.key) and not _is_hook(resource)
    if (is_made_anew and fields) or is_deleted_by_hand:
        workload = workload_of(resource)
        restarts = workload is not None and workload.is_lasting
        yield ObjectChange(object_id(resource), "replace", fields, restarts, _is_hook(resource))
    elif fields:
        yield ObjectChange(object_id(resource), "update", fields, _restarts(resource, fields), _is_hook(resource))


def _created(entry: Entry, predecessor: Entry | None, outcome: Outcome, mask: Mask) -> ObjectChange:
    resource = entry.resource
    fields = tuple(_fields(predecessor, entry, outcome, mask)) if predecessor else _content(entry, outcome, mask)
    name = predecessor.resource.key.name if predecessor else ""
    return ObjectChange(object_id(resource), "create", fields, is_hook=_is_hook(resource), predecessor=name)


def _unhashed(key: Key) -> Key:
    """kustomize names a ConfigMap or a Secret after its content, so that each change makes a new one."""
    return key._replace(name=_NAME_HASH.sub("-#", key.name)) if key.kind in ("ConfigMap", "Secret") else key


def _content(entry: Entry, outcome: Outcome, mask: Mask) -> tuple[FieldChange, ...]:
    """A new object as it was written. Nobody reads a CRD's schema."""
    resource = entry.resource
    body = _comparable({} if resource.manifest.is_crd else resource.body, resource)
    return changed_fields(_comparable({}, resource), body, _schema(entry, outcome), mask)


def _fields(before: Entry, after: Entry, outcome: Outcome, mask: Mask) -> Iterator[FieldChange]:
    yield from _encrypted_fields(before.resource, after.resource)
    if before.resource.body == after.resource.body and before.owner == after.owner and not before.is_observed:
        return
    # A snapshot has no Secret's values, and without a CRD it is not known which fields are defaults.
    is_opaque = before.is_observed and (before.subject is None or before.resource.key.kind == "Secret")
    installed = _as_installed(after.resource, outcome) if is_opaque else None
    old, new = (_stored(entry, outcome) for entry in (installed or before, after))
    fields = changed_fields(old, new, _schema(after, outcome), mask)
    if before.is_observed:
        fields = tuple(_unquoted(field) for field in fields if field.new is not None or installed or not is_opaque)
    yield from fields


def _unquoted(field: FieldChange) -> FieldChange:
    """Any text of the cluster may be a password, unless it is an image, a label or an amount."""
    is_public = field.path[-1] == "image" or not {"labels", "resources"}.isdisjoint(field.path[:-1])
    return field if is_public or not isinstance(field.old, str | dict | list) else field._replace(old=MASK)


def _stored(entry: Entry, outcome: Outcome) -> JsonObject:
    """What the server holds, less what it keeps for itself."""
    body = entry.resource.body
    if entry.live and not entry.is_observed:
        body = entry.live.stored
    elif entry.subject:
        body = outcome.server.create(entry.subject, outcome.deployer.client_for(entry.resource)).live.stored
    body = _comparable(body, entry.resource)
    if entry.owner and entry.owner.tool == "helm":
        names, metadata = table("helm.yaml")["ownership"], body["metadata"]
        metadata["labels"][names["label"]] = "Helm"
        metadata["annotations"] |= {names["name"]: entry.owner.name, names["namespace"]: entry.owner.namespace}
    return body


def _comparable(body: JsonObject, resource: Resource) -> JsonObject:
    metadata = {key: value for key, value in mapping_at(body, "metadata").items() if key in _KEPT_METADATA and value}
    for key in ("labels", "annotations"):
        metadata[key] = {name: text for name, text in mapping_at(metadata, key).items() if name != LAST_APPLIED}
    rest = {key: value for key, value in body.items() if key not in ("apiVersion", "status")}
    return rest | {"kind": resource.key.kind, "metadata": metadata}


def _schema(entry: Entry, outcome: Outcome) -> AnySchema:
    manifest, minor = entry.resource.manifest, outcome.server.minor
    if entry.subject is None or manifest.is_crd:
        return None
    if definition := entry.subject.definition:
        return definition.version(manifest.api_version.rpartition("/")[2], minor).schema
    return schema.root(manifest.api_version, manifest.kind, judging_minor(manifest.api_version, manifest.kind, minor))


def _as_installed(resource: Resource, outcome: Outcome) -> Entry | None:
    old = outcome.old.by_key.get(resource.key) if outcome.old else None
    entry = outcome.cluster.get(resource.key)
    return Entry(old, entry.owner if entry else None, outcome.subject(old)) if old else None


def _is_hook(resource: Resource) -> bool:
    return resource.hook is not None or "argocd.argoproj.io/hook" in resource.manifest.annotations


def _restarts(resource: Resource, fields: tuple[FieldChange, ...]) -> bool:
    """Whether the workload's controller replaces the pods that are running."""
    workload, spec = workload_of(resource), mapping_at(resource.body, "spec")
    if workload is None or not workload.is_lasting or resource.key.kind in ("ReplicaSet", "ReplicationController"):
        return False
    if spec.get("paused") or spec.get("replicas") == 0 or text_at(spec, "updateStrategy", "type") == "OnDelete":
        return False
    return any(field.path[: len(workload.path)] == workload.path for field in fields)


def _encrypted_fields(old: Resource, new: Resource) -> Iterator[FieldChange]:
    """What SOPS has encrypted cannot be read, but its ciphertext stays the same for as long as the value does."""
    sources = old.manifest.source, new.manifest.source
    if sources[0].stored == sources[1].stored or not all(_ENCRYPTED in source.text for source in sources):
        return
    with suppress(ParseError, LimitError):
        before, after = (mapping_at(parse(r.manifest.source.text), *r.manifest.root) for r in (old, new))
        for key in (key for key in before if key in after and key != "sops"):
            for field in changed_fields({key: before[key]}, {key: after[key]}, None, Mask([])):
                path = [step if isinstance(step, str) else int(step.key) for step in field.path]
                if all(text_at(side, *path).startswith(_ENCRYPTED) for side in (before, after)):
                    yield FieldChange(field.path, MASK, MASK)
