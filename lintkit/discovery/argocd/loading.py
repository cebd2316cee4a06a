"""One source of an Application, made into a chart or into objects."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from lintkit.checks.custom_kinds import KIND_NOT_SERVED
from lintkit.cluster.state import Target
from lintkit.deploy.deployers import Deployer
from lintkit.deploy.spec import ReleaseSpec
from lintkit.diagnostic import Diagnostic
from lintkit.discovery.argocd import installation
from lintkit.discovery.argocd.application import ApplicationSource
from lintkit.discovery.argocd.helm_values import HelmValues
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.kustomize.build import Build, closure_at
from lintkit.discovery.side import Side, remote_chart
from lintkit.formats import globs
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.places import Place
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render.chart import Chart
from lintkit.render.value_tree import overlay
from lintkit.sources import disk, plain, sops
from lintkit.sources.content import Content
from lintkit.sources.file import File
from lintkit.sources.kustomization import KUSTOMIZATION_FILES, Kustomization, files_of, kustomization_file

# The files that Argo CD takes from a folder of plain manifests.

_KUSTOMIZATION_KIND = re.compile(rb"""^kind: *["']?(?:Kustomization|Component)\b""", re.M)


def files(folder: Path, options: JsonObject) -> list[Path]:
    found = disk.files_below(folder) if options.get("recurse") is True else map(Path, disk.entries(folder))
    include, exclude = text_at(options, "include") or "*", text_at(options, "exclude")
    named = (
        (path, path.relative_to(folder).as_posix()) for path in found if not path.name.startswith(".argocd-source")
    )
    return [
        path
        for path, name in named
        if (name.endswith((".yaml", ".yml", ".json", ".jsonnet")) or options.get("disableExtensionFilter") is True)
        and globs.matches(include, name)
        and not globs.matches(exclude, name)
    ]


def read(paths: list[Path], checkout: Checkout) -> Content:
    if any(path.suffix == ".jsonnet" for path in paths):
        raise UnavailableError("it is written in Jsonnet", "Pipe `argocd app manifests` into `lintkit check -`.")
    content = Content()
    for path in paths:
        if disk.is_file_inside(path, checkout.top) and b"+argocd:skip-file-rendering" not in disk.peek(path):
            content.extend(plain.read(File(path, checkout.label(path), walked=True), by_kubectl=False))
            content.problems += filter(None, [_kustomization_as_object(path, checkout.label(path))])
    return content


def _kustomization_as_object(path: Path, label: str) -> Diagnostic | None:
    """One without a `kind` is passed over, like any YAML that is no manifest."""
    found = _KUSTOMIZATION_KIND.search(disk.peek(path)) if path.name in KUSTOMIZATION_FILES else None
    if found is None or b"toolkit.fluxcd.io/v" in found.string:
        return None
    message = (
        "Argo CD reads this folder as plain manifests, and takes the kustomization for an object that no server has"
    )
    help = (
        "Take `directory` out of the Application so that kustomize builds it, or add the file to `directory.exclude`."
    )
    return Diagnostic.at(KIND_NOT_SERVED, message, help, Place(label, found.string.count(b"\n", 0, found.start()) + 1))


# What `source.kustomize` does to a kustomization before it is built.

_IMAGE = re.compile(r"(?:(?P<old>[^=]*)=)?(?P<name>.*?)(?::(?P<newTag>[^:/@]+))?(?:@(?P<digest>.+))?")


def edited(kustomization: JsonObject, source: ApplicationSource, folder: Path) -> JsonObject:
    options, body = mapping_at(source.settings, "kustomize"), dict(kustomization)
    body |= {name: options[name] for name in ("namePrefix", "nameSuffix", "namespace") if text_at(options, name)}
    for image in list_at(options, "images"):
        body["images"] = _with_image(list_at(body, "images"), source.expand(text_at(image)))
    for replica in list_at(options, "replicas"):
        name, count = dig(replica, "name"), str(dig(replica, "count"))
        others = [entry for entry in list_at(body, "replicas") if dig(entry, "name") != name]
        body["replicas"] = [*others, {"name": name, "count": int(count) if count.isdecimal() else count}]
    components = [text_at(name) for name in list_at(options, "components")]
    if dig(options, "ignoreMissingComponents") is True:
        components = [name for name in components if (folder / name).exists()]
    components = [name for name in components if name not in list_at(body, "components")]
    for name, added in (("patches", list_at(options, "patches")), ("components", components)):
        if added:
            body[name] = [*list_at(body, name), *added]
    return _with_annotations(_with_labels(body, source), source)


def _with_image(images: list[JsonObject], reference: str) -> list[JsonObject]:
    """As `kustomize edit set image`, where a star keeps the part that the entry has."""
    found = _IMAGE.fullmatch(reference)
    if found is None:
        return images
    name = found["old"] or found["name"]
    before = next((image for image in images if dig(image, "name") == name), {})
    parts = {"newName": found["old"] and found["name"], "newTag": found["newTag"], "digest": found["digest"]}
    parts = {key: before.get(key) if value == "*" else value for key, value in parts.items()}
    entry = {"name": name, **{key: value for key, value in parts.items() if value}}
    return [*(image for image in images if image is not before), entry]


def _with_labels(body: JsonObject, source: ApplicationSource) -> JsonObject:
    options = mapping_at(source.settings, "kustomize")
    labels = {key: source.expand(str(value)) for key, value in mapping_at(options, "commonLabels").items()}
    if not labels:
        return body
    if dig(options, "labelWithoutSelector") is not True:
        return {**body, "commonLabels": {**mapping_at(body, "commonLabels"), **labels}}
    entry = {"pairs": labels, "includeTemplates": dig(options, "labelIncludeTemplates") is True}
    return {**body, "labels": [*list_at(body, "labels"), entry]}


def _with_annotations(body: JsonObject, source: ApplicationSource) -> JsonObject:
    options = mapping_at(source.settings, "kustomize")
    annotations = mapping_at(options, "commonAnnotations")
    if not annotations:
        return body
    if dig(options, "commonAnnotationsEnvsubst") is True:
        annotations = {key: source.expand(str(value)) for key, value in annotations.items()}
    return {**body, "commonAnnotations": {**mapping_at(body, "commonAnnotations"), **annotations}}


_TOOLS = ("plugin", "helm", "kustomize", "directory")
# A block that sets nothing else does not choose its tool.
_MODIFIERS = (
    "forceCommonLabels",
    "forceCommonAnnotations",
    "commonAnnotationsEnvsubst",
    "labelWithoutSelector",
    "labelIncludeTemplates",
)
_KUBE_VERSION = re.compile(r"v?(\d+\.\d+(?:\.\d+)?)")


def _is_discarded(name: str, block: Json) -> bool:
    """Argo CD removes a tool's block that holds only defaults."""
    return name in _TOOLS[1:] and not any(
        any(value.values()) if name == "directory" and isinstance(value, dict) else value
        for key, value in mapping_at(block).items()
        if key not in _MODIFIERS
    )


class SourceLoader:
    def __init__(self, source: ApplicationSource, side: Side) -> None:
        self._written, self._side = source, side

    def manifest_files(self) -> set[Path]:
        if self._is_in_work_tree:
            with suppress(DeclarationError, UnavailableError):
                if self._tool == "kustomize":
                    return files_of(self._closure) | set(self._overrides)
                if self._tool == "directory":
                    # A kustomization that it passes over is no release by itself, since its files are deployed here.
                    beside = map(kustomization_file, {file.parent for file in self._plain_files})
                    return {*self._plain_files, *filter(None, beside), *self._overrides}
        return set()

    def chart_files(self) -> set[Path]:
        if not self._is_in_work_tree:
            return HelmValues(self._written, self._side).files()
        try:
            if self._tool == "helm":
                return HelmValues(self._source, self._side).files() | self._side.chart_inputs(self._folder)
        except UnavailableError:  # a plugin may read any file of the folder
            return {self._folder}
        except DeclarationError:
            pass
        return set()

    def prepare(self) -> object:
        return self._build.start() if self._tool == "kustomize" else None

    def spec(self, target: Target, deployer: Deployer) -> ReleaseSpec:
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
        has_settings = any(dig(self._source.settings, "plugin", key) for key in ("env", "parameters"))
        return ReleaseSpec(
            self._chart,
            target,
            (replace(deployer, skips_crds=self._plugin.skips_crds if self._plugin else helm.get("skipCrds") is True),),
            HelmValues(self._source, self._side).arguments(self._chart),
            skips_schema=helm.get("skipSchemaValidation") is True,
            uncertainty="its plugin may give the chart more values" if has_settings else "",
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
    def _source(self) -> ApplicationSource:
        """With the settings that files in its folder override."""
        settings = {key: value for key, value in self._written.settings.items() if not _is_discarded(key, value)}
        for path in () if self._written.is_packaged else self._overrides:
            try:
                override = mapping_at(parse(disk.decode(disk.read_bytes(path), errors="replace")))
            except ParseError as error:
                raise DeclarationError(f"{path.name} is not valid YAML: {error.reason}", "Correct it.") from None
            settings = overlay(settings, {tool: override[tool] for tool in _TOOLS if tool in override})
        return self._written._replace(settings=settings)

    @cached_property
    def _tool(self) -> str:
        named = [tool for tool in _TOOLS if isinstance(self._source.settings.get(tool), dict)]
        if len(named) > 1:
            message = f"The source has settings for {' and '.join(named)}, and Argo CD takes only one tool"
            raise DeclarationError(message, "Remove the block that does not apply.", (*self._written.field, named[-1]))
        if named:
            return self._plugin.tool if self._plugin else named[0]
        return "helm" if self._is_chart else "kustomize" if kustomization_file(self._folder) else "directory"

    @cached_property
    def _plugin(self) -> installation.Plugin | None:
        block = self._source.settings.get("plugin")
        if not isinstance(block, dict):
            return None
        return installation.plugin(text_at(block, "name"), self._side, "helm" if self._is_chart else "kustomize")

    @property
    def _is_chart(self) -> bool:
        """By its files alone."""
        if self._written.is_packaged:
            return True
        return (self._folder / "Chart.yaml").is_file() and not kustomization_file(self._folder)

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
        return closure_at(self._side, self._folder, lambda body: edited(body, self._source, self._folder))

    @cached_property
    def _plain_files(self) -> list[Path]:
        return files(self._folder, mapping_at(self._source.settings, "directory"))

    @cached_property
    def _build(self) -> Build:
        return Build(self._side, self._checkout, self._closure, self._written.application.holder)

    @cached_property
    def _content(self) -> Content:
        if self._tool == "kustomize":
            return sops.with_placeholders(self._build.content())
        return sops.with_placeholders(read(self._plain_files, self._checkout))
