"""The files behind a `sourceRef`."""

import json
import posixpath
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from lintkit.discovery.checkouts import Checkout, repository_name
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.flux.common import essence, without_timing
from lintkit.discovery.side import Context, remote_chart
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import value_tree
from lintkit.render.chart import Chart
from lintkit.render.values import Argument
from lintkit.sources import disk

# `flux bootstrap` and the Flux Operator give this name to the source of the repository that they are set up from.
_BOOTSTRAP = "flux-system"
_CHECK_ALONE = "Check its files by themselves."
_COPIED_FROM = re.compile(r"@([^/]+)/(?:([^*?\[{]*)/)?(?:\*\*)?")


class Source(NamedTuple):
    """`resource` is None if it is not in sight. Paths start at `base`."""

    kind: str
    name: str
    resource: Resource | None
    context: Context
    base: str = ""

    @staticmethod
    def named(reference: Json, namespace: str, context: Context) -> "Source":
        kind, name = text_at(reference, "kind"), text_at(reference, "name")
        namespace = text_at(reference, "namespace") or namespace
        if kind == "ExternalArtifact" and (generated := _generated(namespace, name, context)):
            return generated
        return Source(kind, name, context.find(kind, namespace, name), context)

    @property
    def url(self) -> str:
        return text_at(self.spec, "url")

    @property
    def spec(self) -> Json:
        return mapping_at(self.resource.body, "spec") if self.resource else {}

    @property
    def revision(self) -> str:
        """In Flux's order of precedence."""
        fields = ("commit", "name", "semver", "tag", "branch") if self.kind == "GitRepository" else _OCI_REFERENCES
        return next((str(value) for field in fields if (value := dig(self.spec, "ref", field))), "")

    def settings(self) -> object:
        return self.kind, self.base, essence(self.resource)

    def inside(self, path: str) -> str:
        return posixpath.join(self.base, path.lstrip("/"))

    def is_work_tree(self, path: str) -> bool:
        side, path = self.context.side, self.inside(path)
        if placeholders.is_in(path) or "${" in path or list_at(self.spec, "include"):
            return False
        is_pinned = bool(self.revision) and self.revision.removeprefix("refs/heads/") != self._branch
        if self.name == _BOOTSTRAP and not is_pinned and (self.kind == "GitRepository" or self.resource is None):
            is_own = bool(self.url) and side.checkouts.is_own(self.url) is True
            return is_own or self.context.parent is not None or side.work_tree.has(path)
        if self.kind != "GitRepository":
            return False
        return self._is_own(path) and side.checkouts.is_main_line(self.revision)

    def checkout(self, path: str) -> Checkout:
        side = self.context.side
        if self.is_work_tree(path):
            return side.work_tree
        if placeholders.is_in(path) or "${" in path:
            raise UnavailableError("its path holds a variable whose value is not in sight", _CHECK_ALONE)
        if self.resource is None:
            reason = f"{self.kind} {self.name} is not in sight, and this repository has no {path or 'path'} for it"
            raise UnavailableError(reason, "Correct the path, or check the folder that declares the source too.")
        if self.kind != "GitRepository" or list_at(self.spec, "include") or dig(self.spec, "ref", "semver"):
            raise UnavailableError(f"lintkit cannot get the files of {self.kind} {self.name}", _CHECK_ALONE)
        own = side.checkouts.own(self.revision) if self._is_own(self.inside(path)) else None
        return own or side.checkouts.fetched(self.url, self.revision)

    @property
    def _branch(self) -> str:
        name = text_at(self.spec, "ref", "name")
        return (
            name.removeprefix("refs/heads/") if name.startswith("refs/heads/") else text_at(self.spec, "ref", "branch")
        )

    def _is_own(self, path: str) -> bool:
        side = self.context.side
        if self.url and (known := side.checkouts.is_own(self.url)) is not None:
            return known
        bootstrap = self.context.find("GitRepository", _BOOTSTRAP, _BOOTSTRAP) if self.url else None
        if bootstrap:
            return repository_name(text_at(bootstrap.body, "spec", "url")) == repository_name(self.url)
        return posixpath.normpath(path) != "." and side.work_tree.has(path)


_OCI_REFERENCES = ("digest", "semver", "tag")


def _generated(namespace: str, name: str, context: Context) -> Source | None:
    """An ArtifactGenerator's artifact, if it is one source's folder with nothing moved."""
    generators = (each for each in context.of_kind("ArtifactGenerator") if each.key.namespace == namespace)
    for spec in (mapping_at(generator.body, "spec") for generator in generators):
        for artifact in (each for each in list_at(spec, "artifacts") if text_at(each, "name") == name):
            origins = {_origin(rule) for rule in list_at(artifact, "copy")}
            if len(origins) == 1 and (origin := origins.pop()):
                reference: Json = next(
                    (each for each in list_at(spec, "sources") if dig(each, "alias") == origin[0]), {}
                )
                if dig(reference, "kind") != "ExternalArtifact":
                    return Source.named(reference, namespace, context)._replace(base=origin[1])
    return None


def _origin(rule: Json) -> tuple[str, str] | None:
    """The source's alias, and its folder that the artifact's root stands for."""
    found, goal = (
        _COPIED_FROM.fullmatch(text_at(rule, "from")),
        text_at(rule, "to").removeprefix("@artifact").strip("/"),
    )
    if not found or not found[0].endswith("**") or dig(rule, "exclude") or dig(rule, "strategy"):
        return None
    folder = f"/{found[2] or ''}"
    if goal and not folder.endswith(f"/{goal}"):
        return None
    return found[1], folder.removesuffix(goal).strip("/")


# The chart that source-controller makes for a HelmRelease.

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
