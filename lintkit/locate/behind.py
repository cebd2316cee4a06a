"""Adds to a finding in a chart the values behind it, and the named templates that wrote its field."""

from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, dig
from lintkit.render import provenance
from lintkit.render.render import Render
from lintkit.render.values import dotted
from lintkit.report.finding import Finding


def with_provenance(finding: Finding, resource: Resource, path: FieldPath) -> Finding:
    source = resource.manifest.source
    if not isinstance(source.origin, Render) or not source.origin.usage.has_template(source.template):
        return finding
    value = dig(resource.body, *path)
    chain, values = provenance.of_field(source.origin.usage, source.template, finding.line, path, value)
    helpers = [_place(line, "written by" if line is chain[-1] else "through", resource) for line in chain[1:]]
    return finding._replace(values=finding.values or tuple(map(dotted, values)), related=(*finding.related, *helpers))


def _place(line: provenance.Line, verb: str, resource: Resource) -> Place:
    place = line.file.scope.chart.place(line.file.name, line.number)
    is_shown = verb == "written by" and resource.key.kind != "Secret"
    return place._replace(label=f'{verb} "{line.define}"', excerpt=place.excerpt if is_shown else None)
