"""What releases wait for: the order that follows from it, and the dependencies that can never be met."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from lintkit.checks.between_releases import circular_dependency, missing_dependency
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.declaration import Need
from lintkit.discovery.root import Node
from lintkit.engine.pairing import ReleaseChange
from lintkit.manifest import placeholders
from lintkit.manifest.places import Place
from lintkit.rule import Certainty

if TYPE_CHECKING:
    import networkx


def in_order(releases: list[ReleaseChange]) -> list[ReleaseChange]:
    """Each after the release that applies it and after those that it waits for. A circle is cut anywhere."""
    if len(releases) < 2:
        return releases
    by_node = {each.node: each for each in releases}
    # Deployers try again until a CRD is there, and a release that hands an object over may prune it at once.
    first = sorted(by_node, key=lambda node: (not node.defined_groups, not _loses_objects(by_node[node])))
    order: dict[Node, None] = {}
    met, pending = set[Node](), [(node, False) for node in reversed(first)]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            order[node] = None
        elif node not in met:
            met.add(node)
            pending += [(node, True), *((other, False) for other in reversed(_comes_after(node)))]
    return [by_node[node] for node in order if node in by_node]


def waits_for(node: Node, other: Node) -> bool:
    return any(need.release == other.id for need in node.declaration.needs)


def faults(releases: list[ReleaseChange]) -> Iterator[tuple[ReleaseChange, Diagnostic]]:
    """The dependencies that can never be met, and that the old side did not have in that state."""
    yield from ((each, found) for each in releases for found in _unmet(each))
    if all(each.old and each.old.declaration.needs == each.node.declaration.needs for each in releases):
        return
    before = {frozenset(node.id for node in circle) for circle, _ in _circles([e.old for e in releases if e.old])}
    for circle, found in _circles([each.node for each in releases]):
        if frozenset(node.id for node in circle) not in before:
            yield ReleaseChange(None, circle[0]), found


def _unmet(each: ReleaseChange) -> Iterator[Diagnostic]:
    old, node = each.old, each.new
    if node and node.declaration.installed:
        for need in _known_needs(node):
            was_met = old is not None and need.release in [n.release for n in _known_needs(old) if _needed(old, n)]
            was_unmet = old is not None and not was_met and need.release in [n.release for n in _known_needs(old)]
            if was_unmet or _needed(node, need):
                continue
            found = missing_dependency(node.declaration.pointer(need.field), str(node.id), str(need.release))
            if was_met or _is_all_in_input(node, need):
                yield found
            else:
                yield found.doubted(Certainty.POSSIBLE, "a part of the cluster that is not in the input may have it")


def _circles(nodes: list[Node]) -> Iterator[tuple[list[Node], Diagnostic]]:
    """One for each group of releases that wait for each other."""
    if not any(node.declaration.needs for node in nodes):
        return
    import networkx

    graph = _graph(nodes, lambda node: list(filter(None, (_needed(node, need) for need in _known_needs(node)))))
    for group in networkx.strongly_connected_components(graph):
        start = min(group, key=lambda node: node.id)
        if len(group) > 1 or graph.has_edge(start, start):
            circle = [edge[0] for edge in networkx.find_cycle(graph.subgraph(group), start)]
            field = next(
                need.field for need in circle[0].declaration.needs if need.release == circle[1 % len(circle)].id
            )
            yield circle, circular_dependency(circle[0].declaration.pointer(field), [str(node.id) for node in circle])


def _graph(nodes: list[Node], successors: Callable[[Node], list[Node]]) -> "networkx.DiGraph[Any]":
    import networkx

    graph: networkx.DiGraph[Any] = networkx.DiGraph()
    graph.add_nodes_from(nodes)
    pending = list(nodes)
    while pending:
        node = pending.pop()
        for other in successors(node):
            pending += [] if other in graph else [other]
            graph.add_edge(node, other)
    return graph


def _comes_after(node: Node) -> list[Node]:
    needed = list(filter(None, (node.root.nodes.get((_home(node), need.release)) for need in node.declaration.needs)))
    return [*node.ancestors()[:1], *needed, *(child for other in needed for child in other.children)]


def _loses_objects(each: ReleaseChange) -> bool:
    old, new = ({r.key for r in node.objects} if node and node.manifest_files else set() for node in each[:2])
    return bool(old - new)


def _known_needs(node: Node) -> list[Need]:
    needs = node.declaration.needs
    return [need for need in needs if not placeholders.is_in(str(need.release)) and "${" not in str(need.release)]


def _home(node: Node) -> str:
    return node.cluster if isinstance(node.declaration.holder, Place) else node.home


def _needed(node: Node, need: Need) -> Node | None:
    return node.root.node(_home(node), need.release)


def _is_all_in_input(node: Node, need: Need) -> bool:
    if isinstance(node.declaration.holder, Place):
        # A helmfile's need may name a release in another cluster, or one that a condition has switched off.
        return False
    appliers = [other for other in node.root.nodes.values() if other.id.kind == "Kustomization"]
    is_alone = len(appliers) == 1 and node.root.manager is None
    if is_alone and node.root.outlines.anywhere(need.release.kind, need.release.name):
        return False  # one Kustomization that is applied by hand, and maybe another beside it
    is_built = all(other.manifest_files and (not other.is_expanded or other.is_whole) for other in appliers)
    return node.root.is_cluster and node.parent is not None and is_built
