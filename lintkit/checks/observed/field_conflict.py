"""Fields of a live object that somebody else has set, and for which the release has another value."""

from collections.abc import Iterator

from lintkit.catalog import table
from lintkit.checks.registry import on_outcome
from lintkit.cluster.state import Entry, Manager
from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.formats.quantity import parse_quantity
from lintkit.formats.schemas import MAP_TYPE, child, field_schema
from lintkit.kube import apis, managed_fields, schema
from lintkit.kube.compare import field_at
from lintkit.kube.managed_fields import Overlap
from lintkit.kube.verdict import Client
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, format_path, mapping_at, show
from lintkit.rule import Certainty, Scope, define

FIELD_CONFLICT = define("field-conflict", "error", Scope.CLUSTER)
# A server-side `kubectl apply` takes over from a client-side one.
_SUCCEEDS = {"kubectl": "kubectl-client-side-apply"}


@on_outcome(FIELD_CONFLICT)
def check(outcome: Outcome) -> Iterator[Diagnostic]:
    deployer = outcome.deployer
    for before, after, _ in outcome.writes:
        if not (before and after and before.is_observed) or deployer.advice:
            continue
        resource, applies = after.resource, deployer.client_for(after.resource) is Client.SERVER_SIDE
        for manager, overlap in _overlaps(before, _as_sent(after, outcome), outcome):
            if applies and not deployer.forces_conflicts:
                yield _refused(resource, before.resource, manager, overlap, outcome)
            elif deployer.helm and (applies or apis.is_builtin_group(resource.key.group)) and _is_edit(overlap):
                message = f"{resource}: {_account(manager, overlap)}, which overwrites it"
                help = "If that change is to stay, make it in the chart or its values too."
                yield Diagnostic(FIELD_CONFLICT, "note", resource, overlap.path, message, help)


def _overlaps(live: Entry, sent: JsonObject, outcome: Outcome) -> Iterator[tuple[Manager, Overlap]]:
    deployer = outcome.deployer
    for manager in live.managers:
        is_own = manager.name == deployer.field_manager and (manager.applies or deployer.helm is not None)
        if not is_own and manager.name != _SUCCEEDS.get(deployer.field_manager):
            for overlap in managed_fields.overlaps(manager.fields or {}, live.resource.body, sent):
                if overlap.path[0] != "status" and _is_replaced_whole(overlap, live, outcome):
                    yield manager, overlap


def _as_sent(entry: Entry, outcome: Outcome) -> JsonObject:
    """Helm adds its marks to what the release owns."""
    manifest, names = entry.resource.manifest, table("helm.yaml")["ownership"]
    if not outcome.deployer.helm or entry.owner != outcome.owner:
        return manifest.body
    owner = {names["name"]: outcome.owner.name, names["namespace"]: outcome.owner.namespace}
    marks = {"labels": manifest.labels | {names["label"]: "Helm"}, "annotations": manifest.annotations | owner}
    return manifest.body | {"metadata": mapping_at(manifest.body, "metadata") | marks}


def _is_replaced_whole(overlap: Overlap, live: Entry, outcome: Outcome) -> bool:
    """To own a map or list whose entries are merged one by one is to own none of them."""
    path, stored, sent = overlap
    if not isinstance(stored, dict | list) or (sent is None and not stored):
        return True
    manifest, definition = live.resource.manifest, live.subject.definition if live.subject else None
    if isinstance(stored, list):
        return bool(stored)
    if definition:
        version = definition.version(manifest.api_version.rpartition("/")[2], outcome.server.minor)
        return _schema_at(version.schema, path).get(MAP_TYPE) == "atomic"
    root = schema.root(manifest.api_version, manifest.kind, outcome.server.minor)
    field = field_at(root, path) if root else None
    return field is not None and "atomic" in field.flags


def _schema_at(found: JsonObject, path: FieldPath) -> JsonObject:
    for step in path:
        found = (field_schema(found, step) if isinstance(step, str) else child(found, "items")) or {}
    return found


def _is_edit(overlap: Overlap) -> bool:
    """Whether the two differ in meaning. A map or a list may differ only by the defaults in it."""
    _, stored, sent = overlap
    if isinstance(stored, dict | list) or sent in (None, "") or placeholders.is_in(stored):
        return False
    return parse_quantity(stored) is None or parse_quantity(stored) != parse_quantity(sent)


def _account(manager: Manager, overlap: Overlap) -> str:
    path, stored, sent = overlap
    # Any other text may be a password.
    if isinstance(stored, int | float) or path[-1] == "image" or "resources" in path[:-1]:
        return f"{format_path(path)} was set to {show(stored)} by {manager.name}, and the release sends {show(sent)}"
    return f"{format_path(path)} was set by {manager.name}, and the release sends another value"


def _refused(resource: Resource, live: Resource, manager: Manager, overlap: Overlap, outcome: Outcome) -> Diagnostic:
    message = f"{resource}: {_account(manager, overlap)}, which server-side apply refuses as a conflict"
    help = (
        f"To overwrite it, pass --force-conflicts to {outcome.deployer.tool}. "
        "To keep it, send the cluster's value or leave the field out."
    )
    related = (Pointer(live, overlap.path, "in the cluster"),)
    found = Diagnostic(FIELD_CONFLICT, "error", resource, overlap.path, message, help, related, cause=manager.name)
    if placeholders.is_in(overlap.stored):
        return found.doubted(Certainty.LIKELY, "the snapshot does not hold the value, and an equal one passes")
    return found
