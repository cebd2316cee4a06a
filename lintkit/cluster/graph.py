"""A release as one networkx graph. Nodes are keys; an edge runs from an object to what it names or selects."""

from typing import TYPE_CHECKING

import networkx

from lintkit.cluster import references
from lintkit.cluster.state import Release, per_release
from lintkit.manifest.resource import Key

if TYPE_CHECKING:
    Graph = networkx.MultiDiGraph[Key]

WEBHOOK_KINDS = ("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration")


@per_release
def build(release: Release) -> "Graph":
    """A node has `held`, true for the release's own objects; an edge has `relation` and `path`."""
    graph: Graph = networkx.MultiDiGraph()
    graph.add_nodes_from((resource.key for resource in release.deployed), held=True)
    needed = (reference for workload in release.pods.workloads for reference in references.needs(workload))
    for reference in (*references.named(release), *needed):
        graph.add_edge(reference.source.key, reference.target, relation=reference.relation, path=reference.path)
    for selection in (*references.service_selections(release), *references.budget_selections(release)):
        for workload in selection.found:
            graph.add_edge(selection.source.key, workload.resource.key, relation="selects", path=selection.path)
    for monitor in references.monitor_selections(release):
        for service in monitor.found:
            graph.add_edge(monitor.source.key, service.key, relation="scrapes", path=monitor.path)
    return graph


def resting_on(graph: "Graph", workload: Key) -> list[Key]:
    """The webhooks, aggregated APIs and CRD conversions that the workload's pods serve."""

    def serves(source: Key, target: Key, index: int) -> bool:
        return graph.edges[source, target, index]["relation"] in ("calls", "selects")

    above = networkx.ancestors(networkx.subgraph_view(graph, filter_edge=serves), workload)
    return sorted(key for key in above if key.kind in (*WEBHOOK_KINDS, "APIService", "CustomResourceDefinition"))
