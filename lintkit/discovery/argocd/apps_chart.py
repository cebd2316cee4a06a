"""Argo's `argocd-apps` chart turns its values into Applications. Where it is not at hand, they are read from there."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.places import Place
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, mapping_at, text_at
from lintkit.render import value_places
from lintkit.render.chart import Chart
from lintkit.sources.gitops_kinds import APPS_CHART

_KINDS = {"applications": "Application", "applicationsets": "ApplicationSet"}
_METADATA = {
    "namespace": "namespace",
    "finalizers": "finalizers",
    "additionalLabels": "labels",
    "additionalAnnotations": "annotations",
}
_VALUES = "values.yaml"


@dataclass(frozen=True)
class _ValuesEntry:
    """The origin of one object: an entry in the values."""

    chart: Chart
    path: FieldPath

    def trace(self, wanted: Sequence[tuple[Manifest, FieldPath]]) -> list[Place | None]:
        paths = [self.path + path[1:] for _, path in wanted]
        return [*value_places.in_file(self.chart.path(_VALUES), self.chart.text(_VALUES), paths)]


def declared_in(chart: Chart) -> Iterator[Manifest]:
    for dependency in chart.dependencies:
        if dependency.get("name") == APPS_CHART and not any(sub.name == APPS_CHART for sub in chart.subcharts):
            key = text_at(dependency, "alias") or APPS_CHART
            for section, kind in _KINDS.items():
                for step, name, entry in _entries(dig(chart.document(_VALUES), key, section)):
                    body, origin = _object(kind, name, entry), _ValuesEntry(chart, (key, section, step))
                    yield Manifest(body, Source(chart.path(_VALUES), json.dumps(body), origin=origin))


def _entries(section: Json) -> Iterator[tuple[str | int, str, JsonObject]]:
    """Version 1 of the chart takes a list, and version 2 a map by name."""
    if isinstance(section, list):
        yield from ((index, text_at(entry, "name"), mapping_at(entry)) for index, entry in enumerate(section))
    else:
        yield from ((name, name, entry) for name, entry in mapping_at(section).items() if isinstance(entry, dict))


def _object(kind: str, name: str, entry: JsonObject) -> JsonObject:
    metadata = {"name": name} | {field: entry[key] for key, field in _METADATA.items() if entry.get(key)}
    spec = {key: value for key, value in entry.items() if key != "name" and key not in _METADATA}
    return {"apiVersion": "argoproj.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}
