"""A release's graph as Mermaid or DOT, with the edges that a finding is about marked as broken."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lintkit.checks.selectors import SELECTOR_OVERLAP
from lintkit.cluster import graph as graphs
from lintkit.cluster.state import Release
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.resource import Key
from lintkit.report.formats.common import printable


class _Edge(NamedTuple):
    source: int
    target: int
    label: str
    broken: bool


_SELECTING = ("Service", "PodDisruptionBudget", "ServiceMonitor")


class Drawing:
    """`found` are the release's relationship diagnostics."""

    def __init__(self, release: Release, found: list[Diagnostic]) -> None:
        graph = graphs.build(release)
        for diagnostic in found:
            if diagnostic.severity != "note" and diagnostic.resource:
                _mark(graph, diagnostic.resource.key, diagnostic)
        keys = sorted(graph, key=lambda key: key[1:])
        numbers = {key: number for number, key in enumerate(keys)}
        self.nodes = [(_name(key, release), bool(graph.nodes[key].get("held"))) for key in keys]
        self.edges = sorted(
            {
                _Edge(
                    numbers[a],
                    numbers[b],
                    ": ".join(filter(None, (data["relation"], data.get("broken")))),
                    "broken" in data,
                )
                for a, b, data in graph.edges(data=True)
            }
        )

    def mermaid(self) -> Iterator[str]:
        yield "flowchart LR"
        for number, (name, held) in enumerate(self.nodes):
            # Mermaid reads its own entities, and markup, even between quotes.
            text = re.sub(r"[^\w ./-]", lambda found: f"#{ord(found[0])};", name)
            yield f'  n{number}["{text}"]' + ("" if held else ":::outside")
        yield from (f'  n{e.source} {"-.-x" if e.broken else "-->"}|"{e.label}"| n{e.target}' for e in self.edges)
        yield "  classDef outside stroke-dasharray: 4 4,fill:none"
        if broken := [str(number) for number, edge in enumerate(self.edges) if edge.broken]:
            yield f"  linkStyle {','.join(broken)} stroke:red,color:red"

    def dot(self) -> Iterator[str]:
        yield from ("digraph release {", "  rankdir=LR;", "  node [shape=box];")
        for number, (name, held) in enumerate(self.nodes):
            text = name.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
            yield f'  n{number} [label="{text}"{"" if held else ", style=dashed"}];'
        for edge in self.edges:
            style = ", color=red, fontcolor=red, style=dashed" if edge.broken else ""
            yield f'  n{edge.source} -> n{edge.target} [label="{edge.label}"{style}];'
        yield "}"


def _mark(graph: "graphs.Graph", source: Key, diagnostic: Diagnostic) -> None:
    """The edge to the object that the finding points at; else the field's own edges; else the edge that is missing."""
    meant = [pointer.resource.key for pointer in diagnostic.related]
    edges = list(graph.out_edges(source, data=True))
    of_field = [edge for edge in edges if edge[2]["path"] == diagnostic.path]
    if not of_field and diagnostic.rule != SELECTOR_OVERLAP and source.kind not in _SELECTING:
        return  # the finding is about no edge
    marked = [e for e in of_field if e[1] in meant] or of_field or [e for e in edges if e[1] in meant or not meant]
    if diagnostic.rule == SELECTOR_OVERLAP:
        marked = [edge for edge in marked if edge[1] in meant and edge[2]["relation"] == "selects"]
    for _, _, data in marked:
        data["broken"] = f"BROKEN, {diagnostic.rule}"
    for target in () if marked else meant:
        graph.add_edge(source, target, relation="selects", path=diagnostic.path, broken=f"BROKEN, {diagnostic.rule}")


def _name(key: Key, release: Release) -> str:
    elsewhere = f" in {key.namespace}" if key.namespace not in ("", release.target.namespace) else ""
    return printable(f"{key.kind}/{key.name}{elsewhere}")
