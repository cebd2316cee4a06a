"""The chart that source-controller makes for a HelmRelease."""

import json
import posixpath
import re
from contextlib import suppress
from pathlib import Path

from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.flux.artifact import LET_IN
from lintkit.discovery.flux.common import require_variables, without_timing
from lintkit.discovery.flux.sources import FluxSource
from lintkit.discovery.side import Context, remote_chart
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import value_tree
from lintkit.render.chart import Chart
from lintkit.render.values import Argument
from lintkit.sources import disk
from lintkit.sources.remote import Remote

# They stand for the twelve digits of a digest or a commit, and for the HelmChart's generation. Neither is known here.
_REVISION = "c0ffee" * 2
_GENERATION = "1"
_BUILD = re.compile(r"^(v?\d+\.\d+\.\d+[^_]*)_")
_TEMPLATE = ("spec", "chart", "spec")


class ChartSource:
    def __init__(self, holder: Resource, context: Context) -> None:
        self._side, namespace = context.side, holder.key.namespace
        self._spec: JsonObject = mapping_at(holder.body, *_TEMPLATE)
        self._field: FieldPath = _TEMPLATE
        reference = self._spec.get("sourceRef")
        if direct := mapping_at(holder.body, "spec", "chartRef"):
            reference, self._field = direct, ("spec", "chartRef")
            if direct.get("kind") == "HelmChart" and (
                found := FluxSource.named(direct, namespace, context, "").resource
            ):
                self._spec, namespace = mapping_at(found.body, "spec"), found.key.namespace
                reference = self._spec.get("sourceRef")
        self._chart = text_at(self._spec, "chart")
        self._source = FluxSource.named(reference, namespace, context, self._chart)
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
        if suffix := self._version_suffix:
            files["Chart.yaml"] = chart.metadata_with([("version", f"{chart.version.partition('+')[0]}+{suffix}")])
        return chart.with_files(files) if files else chart

    @property
    def _version_suffix(self) -> str:
        by_revision = self._spec.get("reconcileStrategy") == "Revision" and not self._is_packaged
        revision = [_REVISION] if by_revision or self._source.kind == "OCIRepository" else []
        return ".".join([*revision, *([_GENERATION] if self._values_files else [])])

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
            if by := source.artifact(checkout).left_out_by(path if is_archive else path / "Chart.yaml"):
                raise DeclarationError(f"The chart {self._chart} is left out by {by}", LET_IN, (*self._field, "chart"))
            return self._side.chart(checkout, path)
        require_variables("chart", [self._chart, source.name, source.url, self.version], source.context)
        if source.resource is None:
            raise UnavailableError(
                f"{source.kind} {source.name} is not in the repository", "Keep it in the same repository."
            )
        return self._side.charts.pull(self._remote())

    def _remote(self) -> Remote:
        source, plain_http = self._source, dig(self._source.spec, "insecure") is True
        if source.kind != "OCIRepository":
            return remote_chart(source.url, self._chart, self.version, plain_http)
        repository, _, name = source.url.rstrip("/").rpartition("/")
        remote, ref = (
            remote_chart(repository, name, self.version or "latest", plain_http),
            mapping_at(source.spec, "ref"),
        )
        if ref.get("digest"):
            return remote
        if ref.get("semver"):
            return remote._replace(tag_filter=text_at(ref, "semverFilter"))
        # A tag cannot hold the plus of a version, so helm writes an underscore.
        return remote._replace(version=_BUILD.sub(r"\1+", remote.version), is_tag=True)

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
