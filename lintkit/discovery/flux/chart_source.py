"""The chart that source-controller makes for a HelmRelease."""

import json
import posixpath
from contextlib import suppress
from pathlib import Path

from lintkit.discovery.declaration import Context, DeclarationError, UnavailableError
from lintkit.discovery.flux.common import without_timing
from lintkit.discovery.flux.sources import Source
from lintkit.discovery.side import remote_chart
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import value_tree
from lintkit.render.chart import Chart
from lintkit.render.values import Argument
from lintkit.sources import disk

# Stands for the twelve digits of a digest or a commit, which is not known here.
_REVISION = "c0ffee" * 2
_TEMPLATE = ("spec", "chart", "spec")


class ChartSource:
    def __init__(self, holder: Resource, context: Context) -> None:
        self._side, namespace = context.side, holder.key.namespace
        self._spec: JsonObject = mapping_at(holder.body, *_TEMPLATE)
        self._field: FieldPath = _TEMPLATE
        reference = self._spec.get("sourceRef")
        if direct := mapping_at(holder.body, "spec", "chartRef"):
            reference, self._field = direct, ("spec", "chartRef")
            if direct.get("kind") == "HelmChart" and (found := Source.named(direct, namespace, context).resource):
                self._spec, namespace = mapping_at(found.body, "spec"), found.key.namespace
                reference = self._spec.get("sourceRef")
        self._source = Source.named(reference, namespace, context)
        self._chart = text_at(self._spec, "chart")
        self._is_packaged = self._source.kind in ("HelmRepository", "OCIRepository", "HelmChart")

    @property
    def version(self) -> str:
        if self._source.kind == "HelmRepository":
            return str(self._spec.get("version") or "")
        return "" if self._is_in_work_tree else self._source.revision

    def name(self) -> str:
        """As its Chart.yaml says; empty if that is not known."""
        if self._source.kind == "HelmRepository":
            return posixpath.basename(self._chart)
        with suppress(UnavailableError, DeclarationError):
            return self._unedited().name
        return ""

    def settings(self) -> object:
        return without_timing(self._spec), self._source.settings()

    def files(self) -> frozenset[Path]:
        if self._is_in_work_tree:
            with suppress(DeclarationError):
                values = (self._side.work_tree.path(self._source.inside(name)) for name in self._values_files)
                folder = self._side.work_tree.path(self._source.inside(self._chart))
                return self._side.chart_inputs(folder) | frozenset(values)
        return frozenset()

    def load(self) -> Chart:
        chart = self._unedited()
        files = {}
        if self._values_files:
            given = tuple(filter(None, (self._values_file(chart, name) for name in self._values_files)))
            files["values.yaml"] = json.dumps(value_tree.merge(given).values, ensure_ascii=False).encode()
        by_revision = self._spec.get("reconcileStrategy") == "Revision" and not self._is_packaged
        if by_revision or self._source.kind == "OCIRepository":
            files["Chart.yaml"] = chart.metadata_with([("version", f"{chart.version.partition('+')[0]}+{_REVISION}")])
        return chart.with_files(files) if files else chart

    @property
    def _is_in_work_tree(self) -> bool:
        return not self._is_packaged and self._source.is_work_tree(self._chart)

    @property
    def _values_files(self) -> list[str]:
        return [text_at(name) for name in list_at(self._spec, "valuesFiles")]

    def _unedited(self) -> Chart:
        source = self._source
        if not self._is_packaged:
            checkout, inside = source.checkout(self._chart), source.inside(self._chart)
            is_archive = inside.endswith(".tgz") and checkout.has(inside)
            path = checkout.path(inside) if is_archive else checkout.folder(inside, (*self._field, "chart"))
            if not is_archive and not (path / "Chart.yaml").is_file():
                raise DeclarationError(f"The folder {self._chart} holds no Chart.yaml", "Name the chart's folder.")
            return self._side.chart(checkout, path)
        if source.resource is None:
            raise UnavailableError(f"{source.kind} {source.name} is not in sight", "Keep it in the same repository.")
        repository, name = source.url, self._chart
        if source.kind == "OCIRepository":
            repository, _, name = source.url.rstrip("/").rpartition("/")
        return self._side.charts.pull(
            remote_chart(repository, name, self.version, dig(source.spec, "insecure") is True)
        )

    def _values_file(self, chart: Chart, name: str) -> Argument | None:
        if self._is_packaged:
            data = chart.files.get(posixpath.normpath(name.lstrip("/")))
        else:
            checkout = self._source.checkout(self._chart)
            path = checkout.path(self._source.inside(name))
            data = disk.read_bytes(path) if disk.is_file_inside(path, checkout.top) else None
        if data is not None:
            return Argument("--values", name, data)
        if self._spec.get("ignoreMissingValuesFiles") is True:
            return None
        start = "the chart's folder" if self._is_packaged else "the repository's root, and not at the chart"
        message = f"valuesFiles names {name}, which does not exist"
        raise DeclarationError(message, f"These paths start at {start}.", (*self._field, "valuesFiles"))
