"""Turns diagnostics into findings: field paths become lines, with as few passes and renders as will do."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lintkit.diagnostic import Diagnostic
from lintkit.manifest.objects import Manifest, Origin
from lintkit.manifest.places import Place, block_excerpt
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, dig, format_path
from lintkit.render.values import dotted
from lintkit.report import secrets
from lintkit.report.finding import Finding, ObjectId

if TYPE_CHECKING:
    from lintkit.manifest.positions import Position
    from lintkit.render.provenance import Line

Spot = tuple[Manifest, FieldPath]
_NEVER_FROM_VALUES = ((), ("apiVersion",), ("kind",))


def _with_provenance(finding: Finding, resource: Resource, path: FieldPath) -> Finding:
    """With the chart's values behind it, and the named templates that wrote its field."""
    from lintkit.render import provenance  # a run with no chart does without these
    from lintkit.render.render import Render

    source = resource.manifest.source
    if not isinstance(source.origin, Render) or not source.origin.usage.has_template(source.template):
        return finding
    value = dig(resource.body, *path)
    chain, values = provenance.of_field(source.origin.usage, source.template, finding.line, path, value)
    helpers = [_place(line, "written by" if line is chain[-1] else "through", resource) for line in chain[1:]]
    return finding._replace(values=finding.values or tuple(map(dotted, values)), related=(*finding.related, *helpers))


def _place(line: "Line", verb: str, resource: Resource) -> Place:
    place = line.file.scope.chart.place(line.file.name, line.number)
    is_shown = verb == "written by" and resource.key.kind != "Secret"
    return place._replace(label=f'{verb} "{line.define}"', excerpt=place.excerpt if is_shown else None)


def findings(diagnostics: list[Diagnostic], mask: secrets.Mask) -> list[Finding]:
    if not diagnostics:
        return []
    spots = [(d.resource.manifest, d.path) for d in diagnostics if d.resource]
    spots += [(pointer.resource.manifest, pointer.path) for d in diagnostics for pointer in d.related]
    places = _places(dict.fromkeys(spots))
    return [mask.apply(_finding(diagnostic, places)) for diagnostic in diagnostics]


def object_id(resource: Resource) -> ObjectId:
    manifest = resource.manifest
    return ObjectId(manifest.api_version, manifest.kind, resource.key.namespace or None, manifest.name)


def _finding(diagnostic: Diagnostic, places: dict[Spot, Place]) -> Finding:
    resource, place, about = diagnostic.resource, diagnostic.place, None
    if resource:
        place, about = places[resource.manifest, diagnostic.path], object_id(resource)
    related = (places[p.resource.manifest, p.path]._replace(label=p.label) for p in diagnostic.related)
    finding = Finding(
        diagnostic.rule.id,
        diagnostic.severity,
        diagnostic.message,
        diagnostic.help,
        about,
        format_path(diagnostic.path) or None,
        place,
        (*related, *diagnostic.related_places),
        diagnostic.notes,
        values=diagnostic.values,
        policy=diagnostic.policy,
    )
    is_templated = resource and resource.manifest.source.origin and resource.manifest.source.template
    if not resource or not is_templated or diagnostic.path in _NEVER_FROM_VALUES:
        return finding
    return _with_provenance(finding, resource, diagnostic.path)


def _places(spots: Iterable[Spot]) -> dict[Spot, Place]:
    from lintkit.manifest.positions import positions  # a run with no finding does without ruamel.yaml

    by_text: dict[str | bytes, list[Spot]] = defaultdict(list)  # copies of a document are read once
    by_origin: dict[Origin, list[Spot]] = defaultdict(list)
    for spot in spots:
        by_text[spot[0].source.stored].append(spot)
        if spot[0].source.origin:
            by_origin[spot[0].source.origin].append(spot)
    places: dict[Spot, Place] = {}
    for same in by_text.values():
        if not (text := same[0][0].source.text):  # objects of the cluster, of which no text is kept
            places.update({(m, path): Place(m.source.file, m.source.first_line or None) for m, path in same})
            continue
        found, lines = positions(text, [m.root + path for m, path in same]), text.split("\n")
        places.update({(m, path): _in_document(m, found[m.root + path], lines) for m, path in same})
    for origin, wanted in by_origin.items():
        for spot, traced in zip(wanted, origin.trace(wanted), strict=True):
            if traced:
                places[spot] = traced._replace(rendered_line=places[spot].rendered_line)
    return {spot: secrets.without_secret_lines(place, *spot) for spot, place in places.items()}


def _in_document(manifest: Manifest, position: "Position", lines: list[str]) -> Place:
    source, index = manifest.source, min(position.line, len(lines)) - 1
    number = source.first_line + index
    excerpt = block_excerpt(lines, index, number, position.column, following=len(position.path) > len(manifest.root))
    if source.origin:
        return Place(source.file, rendered_line=number, excerpt=excerpt)
    return Place(source.file, number, position.column, excerpt=excerpt)
