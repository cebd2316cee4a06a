"""From a field of a rendered object to its line in the template, by way of the traced output."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Origin, Source
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.values import FieldPath
from lintkit.render.chart import Chart
from lintkit.render.trace import Traced
from lintkit.sources.content import Content, ParseCache


def read(traced: Traced, chart: Chart, name: str, helm_path: str, origin: Origin, cache: ParseCache) -> Content:
    """Output that Helm could not parse or would have dropped, with each problem moved to the template's line."""
    content = _content(traced, Source(chart.path(name), "", 1, helm_path, origin), cache)
    for index, problem in enumerate(content.problems):
        rendered_line = problem.place.rendered_line or 1
        place = chart.place(name, traced.lines[rendered_line - 1])._replace(rendered_line=rendered_line)
        related = () if "Secret" in traced.text else (_rendered(traced, chart.path(name), rendered_line),)
        content.problems[index] = problem._replace(place=place, related_places=related)
    return content


def _rendered(traced: Traced, file: str, number: int) -> Place:
    """The output around a line, from the last line above it that holds anything."""
    lines = traced.text.split("\n")
    first = next((n for n in range(number - 1, max(number - 4, 0), -1) if lines[n - 1].strip()), number)
    shown = "\n".join(lines[first - 1 : number + 1]).rstrip().split("\n")
    excerpt = line_excerpt(lines[number - 1], first)._replace(
        lines=tuple(shown), marked=min(number - first, len(shown) - 1)
    )
    return Place(file, rendered_line=number, label="renders as", excerpt=excerpt)


class Twins(NamedTuple):
    """The objects of one template in the traced render."""

    manifests: list[Manifest]
    lines: list[int]  # the template's line for each line of their text

    @staticmethod
    def of(traced: Traced, cache: ParseCache) -> "Twins":
        return Twins(_content(traced, Source("", ""), cache).manifests, traced.lines)


def places(
    wanted: Sequence[tuple[Manifest, FieldPath]], traces: Mapping[str, Twins | None], chart: Chart
) -> list[Place | None]:
    paths: dict[Manifest, list[FieldPath]] = defaultdict(list)
    for manifest, path in wanted:
        paths[manifest].append(path)
    found: dict[tuple[Manifest, FieldPath], Place] = {}
    for manifest, own in paths.items():
        template = manifest.source.template
        if (twins := traces[template]) and (twin := _twin(manifest, twins.manifests)):
            owner, name = chart.resolve(template)
            from lintkit.manifest.positions import positions

            located = positions(twin.source.text, [twin.root + path for path in own])
            for path in own:
                position = located[twin.root + path]
                line = twins.lines[twin.source.first_line + position.line - 2]
                found[manifest, path] = _place(owner, name, line, position.path)
    return [found.get(item) for item in wanted]


def _content(traced: Traced, source: Source, cache: ParseCache) -> Content:
    content = Content()
    for document in documents.split(traced.text):
        # Helm drops the space in front of a document, even on its first line.
        text = document.text.lstrip()
        skipped = document.text.count("\n", 0, len(document.text) - len(text))
        content.add(source._replace(stored=text, first_line=document.first_line + skipped), cache)
    return content


def _twin(manifest: Manifest, candidates: list[Manifest]) -> Manifest | None:
    """The same object in the second render, where random values differ."""
    same_kind = [other for other in candidates if other.kind == manifest.kind]
    return max(same_kind, key=lambda other: (other.body == manifest.body, other.name == manifest.name), default=None)


def _place(chart: Chart, name: str, line: int, path: FieldPath) -> Place:
    text = chart.text(name).split("\n")[line - 1]
    key = re.search(rf"(?<![\w./-])[\"']?{re.escape(str(path[-1]))}[\"']?\s*:", text) if path else None
    excerpt = line_excerpt(text, line, key.start() + 1 if key else None)
    return Place(chart.path(name), line, excerpt.start + 1, excerpt=excerpt)
