"""What is asked of the cluster, and the record of what it did not tell."""

import re
from collections.abc import Iterator, Sequence

from lintkit.catalog import table
from lintkit.cluster import records, snapshot
from lintkit.cluster.snapshot import Snapshot, Unlisted
from lintkit.kube import apis
from lintkit.manifest.objects import GroupKind, Manifest, defined_kind
from lintkit.snapshot.kubectl import ApiResource, ClusterReader, Listing
from lintkit.snapshot.redaction import Redaction

LEFT_OUT = "left out"  # by choice, and not for want of an answer


def capture(context: str, kubeconfig: str | None, namespaces: Sequence[str] | None, with_values: bool) -> Snapshot:
    """The cluster-wide objects, and those of the namespaces; of all namespaces for None."""
    kubectl = ClusterReader(context, kubeconfig)
    version, api_versions, kinds = kubectl.server_version(), kubectl.api_versions(), kubectl.kinds()
    objects, unlisted = _objects(kubectl, kinds, namespaces)
    silent = set(map(apis.group_of, api_versions)) - {kind.group for kind in kinds}
    unlisted += (Unlisted(group, "*", "", LEFT_OUT) for group in silent)
    redaction = Redaction(objects, _minor(version), with_values)
    return Snapshot(
        sorted(map(redaction.of_object, objects), key=lambda m: (m.group, m.kind, m.namespace, m.name)),
        list(map(redaction.of_revision, records.revisions_in(objects))),
        sorted({*api_versions, *(f"{kind.api_version}/{kind.name}" for kind in kinds)}),
        version,
        context,
        namespaces,
        sorted(unlisted),
    )


def _minor(version: str) -> int:
    found = re.match(r"v?1\.(\d+)", version)
    return apis.clamp(int(found[1])) if found else apis.NEWEST


def _objects(
    kubectl: ClusterReader, kinds: list[ApiResource], namespaces: Sequence[str] | None
) -> tuple[list[Manifest], list[Unlisted]]:
    wanted = [kind for kind in kinds if _is_wanted(kind)]
    built_in = [kind for kind in wanted if apis.is_builtin_group(kind.group)]
    listings = [("", kubectl.get([kind for kind in built_in if not kind.is_namespaced], ""))]
    # What no CRD defines comes from a server of its own, whose objects may be tokens.
    defined: set[GroupKind] = {defined_kind(m) for m in _manifests(listings[0][1]) if m.is_crd}
    custom = [kind for kind in wanted if (kind.group, kind.name) in defined]
    listings.append(("", kubectl.get([kind for kind in custom if not kind.is_namespaced], "")))
    namespaced = [kind for kind in (*built_in, *custom) if kind.is_namespaced]
    listings += ((name, kubectl.get(namespaced, name)) for name in namespaces or [""])
    if any(kind.name == "Namespace" for kind in listings[0][1].refused):
        listings.append(("", Listing(list(filter(None, map(kubectl.namespace, namespaces or ()))), {})))
    unlisted = [Unlisted(k.group, k.name, name, why) for name, each in listings for k, why in each.refused.items()]
    asked = {*built_in, *custom}
    unlisted += (Unlisted(kind.group, kind.name, "", LEFT_OUT) for kind in kinds if kind not in asked)
    return [manifest for _, listing in listings for manifest in _manifests(listing)], unlisted


def _is_wanted(kind: ApiResource) -> bool:
    return {f"{kind.group}/{kind.name}", f"{kind.group}/*"}.isdisjoint(table("snapshot.yaml")["never_listed"])


def _manifests(listing: Listing) -> Iterator[Manifest]:
    return (snapshot.stored_object(body, "kubectl's output", 0) for body in listing.objects)
