"""What the other releases of a repository put in a cluster that bears on admission. As few as will do are built."""

import re
from collections.abc import Collection, Iterator

from lintkit.cluster.admission.request import BINDING, POLICY
from lintkit.cluster.state import Cluster, Entry
from lintkit.discovery.node import Node
from lintkit.discovery.outline import words
from lintkit.discovery.root import Root
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import text_at

_ANY = re.compile(rb"ValidatingAdmissionPolicy|LimitRange|ResourceQuota|pod-security\.kubernetes\.io/")
_KINDS = ("Namespace", "LimitRange", "ResourceQuota", POLICY[1], BINDING[1])


def with_admission_objects(cluster: Cluster, root: Root, name: str, judged: Collection[Node], is_diff: bool) -> Cluster:
    """A diff applies the changed releases in their order. A check sees the cluster once everything is deployed.

    Only releases of plain files are looked at, since any chart would have to be rendered.
    """
    nodes = [node for node in root.nodes.values() if node.cluster == name and node.manifest_files]
    nodes = [node for node in nodes if node.declaration.installed and not (is_diff and node in judged)]
    if not any((*kind, "") in cluster.entries for kind in (POLICY, BINDING)) and not any(
        _ANY.search(node.text) for node in nodes
    ):
        return cluster
    namespaces = {namespace.encode() for node in judged for namespace in _namespaces(node)}
    wanted = [node for node in nodes if POLICY[1].encode() in node.text or _governs(node, namespaces)]
    found = [resource for node in wanted for resource in node.objects if resource.key.kind in _KINDS]
    for resource in (*found, *_params(found, nodes)):
        if not cluster.get(resource.key):
            cluster = cluster.put(Entry(resource, None, None, assumed=True))
    return cluster


def _namespaces(node: Node) -> set[str]:
    own = {resource.key.namespace for resource in node.objects} if node.manifest_files else set()
    return own | {node.spec.target.namespace} if node.spec else own


def _governs(node: Node, namespaces: set[bytes]) -> bool:
    has_any = _ANY.search(node.text) or any(manifest.kind == "Namespace" for manifest in node.outline)
    return bool(has_any) and not namespaces.isdisjoint(words(node.text))


def _params(found: list[Resource], nodes: list[Node]) -> Iterator[Resource]:
    kinds = {each.key.name: text_at(each.body, "spec", "paramKind", "kind") for each in found if each.key[:2] == POLICY}
    for binding in (each.body for each in found if each.key[:2] == BINDING):
        kind, name = kinds.get(text_at(binding, "spec", "policyName")), text_at(binding, "spec", "paramRef", "name")
        holders = (node for node in nodes if kind and (name or kind).encode() in node.text)
        yield from (
            each for node in holders for each in node.objects if each.key.kind == kind and name in ("", each.key.name)
        )
