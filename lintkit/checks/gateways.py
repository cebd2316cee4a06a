"""A route that no listener of its Gateway takes."""

from collections.abc import Iterator

from lintkit.checks.dangling_reference import DANGLING_REFERENCE
from lintkit.checks.registry import on_release
from lintkit.cluster import references
from lintkit.cluster.references import Reference
from lintkit.cluster.release import Release
from lintkit.diagnostic import Diagnostic, Pointer, listing
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import dig, list_at, text_at

_GROUP = "gateway.networking.k8s.io"


@on_release(DANGLING_REFERENCE)
def check(release: Release) -> Iterator[Diagnostic]:
    for reference in references.named(release, "attaches to"):
        group = reference.holder.get("group", _GROUP)
        if (group, reference.target.kind) == (_GROUP, "Gateway"):
            gateway = _gateway(release, reference.target._replace(group=_GROUP))
            yield from _unattached(reference, gateway) if gateway else ()


def _gateway(release: Release, key: Key) -> Resource | None:
    """What the model has stored does not count, since another release may be about to change it."""
    entry = release.cluster.get(key)
    observed = entry.resource if entry and entry.is_observed else None
    return release.by_key.get(key) or release.cluster.peers.find(key) or observed


def _unattached(reference: Reference, gateway: Resource) -> Iterator[Diagnostic]:
    route, listeners = reference.source, list_at(gateway.body, "spec", "listeners")
    related = (Pointer(gateway, ("spec", "listeners"), "its listeners"),)
    for field, own in (("sectionName", "name"), ("port", "port")):
        if listeners and (wanted := reference.holder.get(field)):
            offered = [dig(listener, own) for listener in listeners]
            if wanted not in offered:
                message = f"{route} attaches to the listener {wanted!r}, which {gateway} lacks, so it gets no traffic"
                path, help = (*reference.path[:-1], field), f"Use one of: {listing(offered)}."
                yield Diagnostic(DANGLING_REFERENCE, "warning", route, path, message, help, related)
                return
            listeners = [listener for listener in listeners if dig(listener, own) == wanted]
    allowed = {text_at(listener, "allowedRoutes", "namespaces", "from") or "Same" for listener in listeners}
    if allowed == {"Same"} and route.manifest.namespace not in ("", gateway.key.namespace):
        message = (
            f"{route} gets no traffic, since {gateway} takes routes only from the namespace {gateway.key.namespace}"
        )
        help = "Set the listener's `allowedRoutes.namespaces.from` to All or Selector, or move the route."
        yield Diagnostic(DANGLING_REFERENCE, "warning", route, reference.path, message, help, related)
