"""One source of an Application, made into a chart or into objects."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lintkit.cluster.release import Target
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery.argocd import directory_source, kustomize_source
from lintkit.discovery.argocd.application import Source
from lintkit.discovery.argocd.helm_values import HelmValues
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.side import Side, remote_chart
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import list_at, mapping_at, text_at
from lintkit.render.chart import Chart
from lintkit.render.value_tree import overlay
from lintkit.sources import disk, sops
from lintkit.sources.content import Content
from lintkit.sources.kustomization import files_of
from lintkit.sources.kustomization_file import Kustomization, kustomization_file

_TOOLS = ("plugin", "helm", "kustomize", "directory")
_KUBE_VERSION = re.compile(r"v?(\d+\.\d+(?:\.\d+)?)")


class SourceLoader:
    def __init__(self, source: Source, side: Side) -> None:
        self._written, self._side = source, side

    def manifest_files(self) -> set[Path]:
        if self._is_in_work_tree:
            with suppress(DeclarationError):
                if self._tool == "kustomize":
                    return files_of(self._closure) | set(self._overrides)
                if self._tool == "directory":
                    return {*self._plain_files, *self._overrides}
        return set()

    def chart_files(self) -> set[Path]:
        if not self._is_in_work_tree:
            return HelmValues(self._written, self._side).files()
        with suppress(DeclarationError):
            if self._tool == "helm":
                return HelmValues(self._source, self._side).files() | self._side.chart_inputs(self._folder)
            if self._tool == "plugin":
                return {self._folder}
        return set()

    def spec(self, target: Target, deployer: Deployer) -> ReleaseSpec:
        if self._tool == "plugin":
            raise UnavailableError("a plugin makes its objects", "Pipe `argocd app manifests` into `lintkit check -`.")
        if self._tool != "helm":
            return ReleaseSpec(self._content, target, (deployer,))
        helm = mapping_at(self._source.settings, "helm")
        version = _KUBE_VERSION.match(text_at(helm, "kubeVersion"))
        target = target._replace(
            name=text_at(helm, "releaseName") or target.name,
            namespace=text_at(helm, "namespace") or target.namespace,
            kube_version=version[1] if version else target.kube_version,
            api_versions=(*target.api_versions, *map(text_at, list_at(helm, "apiVersions"))),
        )
        return ReleaseSpec(
            self._chart,
            target,
            (replace(deployer, skips_crds=helm.get("skipCrds") is True),),
            HelmValues(self._source, self._side).arguments(self._chart),
            skips_schema=helm.get("skipSchemaValidation") is True,
        )

    @cached_property
    def _is_in_work_tree(self) -> bool:
        source = self._written
        is_filled_in = "{{" not in source.url + source.path + source.revision
        return (
            is_filled_in
            and not source.is_packaged
            and self._side.is_work_tree(source.url, source.revision, source.path)
        )

    @cached_property
    def _checkout(self) -> Checkout:
        source = self._written
        if "{{" in source.url + source.path + source.revision:
            raise UnavailableError("its source holds a placeholder", "Give the parameter in the generator.")
        return self._side.checkout(source.url, source.revision, source.path)

    @cached_property
    def _folder(self) -> Path:
        return self._checkout.folder(self._written.path, (*self._written.field, "path"))

    @property
    def _overrides(self) -> list[Path]:
        names = (".argocd-source.yaml", f".argocd-source-{self._written.application.name}.yaml")
        return [self._folder / name for name in names if disk.is_file_inside(self._folder / name, self._checkout.top)]

    @cached_property
    def _source(self) -> Source:
        """With the settings that files in its folder override."""
        settings = self._written.settings
        for path in () if self._written.is_packaged else self._overrides:
            try:
                override = mapping_at(parse(disk.decode(disk.read_bytes(path), errors="replace")))
            except ParseError as error:
                raise DeclarationError(f"{path.name} is not valid YAML: {error.reason}", "Correct it.") from None
            settings = overlay(settings, {tool: override[tool] for tool in _TOOLS if tool in override})
        return self._written._replace(settings=settings)

    @cached_property
    def _tool(self) -> str:
        if named := [tool for tool in _TOOLS if isinstance(self._source.settings.get(tool), dict)]:
            return named[0]
        if self._written.is_packaged or (self._folder / "Chart.yaml").is_file():
            return "helm"
        return "kustomize" if kustomization_file(self._folder) else "directory"

    @cached_property
    def _chart(self) -> Chart:
        source = self._written
        if not source.is_packaged:
            if not (self._folder / "Chart.yaml").is_file():
                raise DeclarationError(f"The folder {source.path} holds no Chart.yaml", "Name the chart's folder.")
            return self._side.chart(self._checkout, self._folder)
        repository, name = (
            source.url if "://" in source.url else f"oci://{source.url}",
            text_at(source.settings, "chart"),
        )
        if not name or (source.url.startswith("oci://") and source.url.endswith(f"/{name}")):
            repository, _, name = source.url.rpartition("/")
        return self._side.charts.pull(remote_chart(repository, name, source.revision.replace("HEAD", "")))

    @cached_property
    def _closure(self) -> list[Kustomization]:
        if kustomization_file(self._folder) is None:
            raise DeclarationError(f"The folder {self._written.path} holds no kustomization", "Add one.")
        return self._side.closure(self._folder, lambda body: kustomize_source.edited(body, self._source, self._folder))

    @cached_property
    def _plain_files(self) -> list[Path]:
        return directory_source.files(self._folder, mapping_at(self._source.settings, "directory"))

    @cached_property
    def _content(self) -> Content:
        if self._tool == "kustomize":
            return sops.with_placeholders(self._side.start_build(self._checkout, self._closure)())
        return sops.with_placeholders(directory_source.read(self._plain_files, self._checkout))
