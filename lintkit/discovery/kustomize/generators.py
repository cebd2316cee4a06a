"""What takes the place of a kustomization's `helmCharts` and plugins, so that kustomize has no program to start."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from lintkit.cluster.state import Cluster, is_in_crds
from lintkit.deploy.kubectl import KUBECTL
from lintkit.deploy.scenario import objects_alone
from lintkit.deploy.spec import ReleaseSpec
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.kustomize.staging import Edited
from lintkit.discovery.side import Side, remote_chart
from lintkit.manifest import placeholders
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import HOOK
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.render.chart import Chart
from lintkit.render.kustomize import FROM_HELM
from lintkit.render.value_tree import overlay
from lintkit.render.values import Argument, Arguments
from lintkit.sources import disk, kustomize_fields, plain, sops
from lintkit.sources.content import Content
from lintkit.sources.file import File
from lintkit.sources.kustomization import Kustomization, is_program
from lintkit.sources.remote import without_credentials

_OWN_ANNOTATIONS = "kustomize.config.k8s.io/"
_VARIABLE = re.compile(r"^(?!sops_)(\w[\w.-]*)=", re.M)


class Generators:
    """Those of one kustomization. `namespace` is the nearest one that it or a kustomization above it sets."""

    def __init__(self, one: Kustomization, namespace: str, side: Side, checkout: Checkout) -> None:
        self._one, self._namespace, self._side, self._checkout = one, namespace, side, checkout
        self._programs = [each for each in one.generators if is_program(each)]
        self.unknown = [text_at(each, "kind") for each in self._programs if text_at(each, "kind") not in _SECRETS]
        self.content = Content()  # the objects that are made here, and what went wrong with them

    def edit(self) -> Edited:
        for entry in self._one.helm_charts:
            self.content.extend(self._inflated(entry))
        body = {key: value for key, value in self._one.body.items() if key not in ("helmCharts", "helmGlobals")}
        builtin = [
            each for each in self._one.generators if not (is_program(each) or kustomize_fields.is_helm_chart(each))
        ]
        if builtin != self._one.generators:
            known = (each for each in self._programs if text_at(each, "kind") in _SECRETS)
            secrets = (secret for each in known for secret in _SECRETS[each["kind"]](self, each))
            body["generators"] = [*map(json.dumps, builtin), *map(json.dumps, secrets)]
        return Edited(body, tuple(self.content.manifests))

    def _inflated(self, entry: Json) -> Content:
        chart = self._chart(entry)
        name = text_at(entry, "releaseName") or text_at(entry, "nameTemplate") or "release-name"
        target = self._side.target(name, text_at(entry, "namespace") or self._namespace)
        target = target._replace(api_versions=(*target.api_versions, *map(text_at, list_at(entry, "apiVersions"))))
        if version := text_at(entry, "kubeVersion"):
            target = target._replace(kube_version=version)
        spec = ReleaseSpec(chart, target, (KUBECTL,), self._values(entry, chart))
        content = objects_alone(spec, Cluster(), self._side.renderer)
        marked = {"metadata": {"annotations": {FROM_HELM: "true"}}}
        wanted = (manifest for manifest in content.manifests if _is_wanted(manifest, entry))
        return content.holding(Manifest(overlay(m.body, marked), m.source, m.root) for m in wanted)

    def _chart(self, entry: Json) -> Chart:
        name = kustomize_fields.chart_folder(entry)
        if (folder := self._path(name)) in self._one.charts and disk.stays_inside(folder, self._checkout.top):
            return self._side.chart(self._checkout, folder)
        if not text_at(entry, "repo"):
            message = f"{self._label} names the chart {name}, which does not exist"
            raise DeclarationError(message, "Correct its name or `helmGlobals.chartHome`, or give it a `repo`.")
        version = str(dig(entry, "version") or "")
        return self._side.charts.pull(remote_chart(entry["repo"], text_at(entry, "name"), version))

    def _values(self, entry: Json, chart: Chart) -> Arguments:
        file = text_at(entry, "valuesFile")
        layers = [self._values_file(file)] if file else []
        if given := mapping_at(entry, "valuesInline"):
            inline, how = values.inline(self._label, given), text_at(entry, "valuesMerge")
            if how == "merge":  # the file wins, and by default that is the chart's own
                layers = [inline, *(layers or [values.inline(chart.label, chart.document("values.yaml") or {})])]
            else:
                layers = [inline] if how == "replace" else [*layers, inline]
        return (*layers, *(self._values_file(text_at(name)) for name in list_at(entry, "additionalValuesFiles")))

    def _values_file(self, name: str) -> Argument:
        if "://" in name:
            reason = f"its values file {without_credentials(name)} is not in the repository"
            raise UnavailableError(reason, "Keep a copy of it beside the kustomization.")
        if not disk.is_file_inside(path := self._path(name), self._checkout.top):
            message = f"{self._label} names the values file {name}, which does not exist"
            raise DeclarationError(message, "Correct the path, which starts at the kustomization's folder.")
        return Argument("--values", self._checkout.label(path), disk.read_bytes(path))

    def _ksops(self, configuration: Json) -> Iterator[JsonObject]:
        """SOPS leaves the keys of a file readable."""
        for name in map(text_at, list_at(configuration, "files")):
            path = self._encrypted_file(name)
            for manifest in plain.read(File(path, self._checkout.label(path), False), by_kubectl=False).manifests:
                body = sops.opened(manifest.body)
                if manifest.kind == "Secret":
                    keys = [*mapping_at(body, "data"), *mapping_at(body, "stringData")]
                    yield _secret_generator(body, keys, _asks_for_hash(body))
                elif manifest.kind == "ConfigMap":
                    yield _builtin("ConfigMapGenerator", body, mapping_at(body, "data"), _asks_for_hash(body))
                elif placeholders.is_in([body.get("kind"), dig(body, "metadata", "name")]):
                    self.unknown.append("ksops")
                else:
                    self.content.manifests.append(Manifest(body, manifest.source))
        for secret in list_at(configuration, "secretFrom"):
            yield _secret_generator(secret, self._keys(secret), _asks_for_hash(secret))

    def _sops_secret_generator(self, configuration: Json) -> Iterator[JsonObject]:
        is_hashed = dig(configuration, "disableNameSuffixHash") is not True
        yield _secret_generator(configuration, self._keys(configuration), is_hashed)

    def _keys(self, secret: Json) -> list[str]:
        files = map(text_at, [*list_at(secret, "files"), *list_at(secret, "binaryFiles")])
        keys = [name.partition("=")[0].rpartition("/")[2] for name in files]
        for path in (self._encrypted_file(text_at(name)) for name in list_at(secret, "envs")):
            bodies = (m.body for m in plain.read(File(path, "", False), by_kubectl=False).manifests)
            variables = _VARIABLE.findall(disk.decode(disk.peek(path), errors="replace"))
            keys += variables or [key for body in bodies for key in body if key != "sops"]
        return keys

    def _encrypted_file(self, name: str) -> Path:
        if not disk.is_file_inside(path := self._path(name), self._checkout.top):
            message = f"A generator of {self._label} names {name}, which does not exist"
            raise DeclarationError(message, "Correct the path, which starts at the kustomization's folder.")
        return path

    def _path(self, name: str) -> Path:
        return disk.normal(self._one.file.parent / name)

    @property
    def _label(self) -> str:
        return self._checkout.label(self._one.file)


_SECRETS = {"ksops": Generators._ksops, "SopsSecretGenerator": Generators._sops_secret_generator}


def _is_wanted(manifest: Manifest, entry: Json) -> bool:
    if is_in_crds(manifest):
        return dig(entry, "includeCRDs") is True
    hook = str(manifest.annotations.get(HOOK) or "")
    return not (hook and dig(entry, "skipHooks") is True) and not ("test" in hook and dig(entry, "skipTests") is True)


def _asks_for_hash(secret: Json) -> bool:
    return str(dig(secret, "metadata", "annotations", f"{_OWN_ANNOTATIONS}needs-hash")).lower() == "true"


def _secret_generator(secret: Json, keys: list[str], is_hashed: bool) -> JsonObject:
    generator = _builtin("SecretGenerator", secret, dict.fromkeys(keys, placeholders.TEXT), is_hashed)
    return generator | {"type": "" if placeholders.is_in(dig(secret, "type")) else text_at(secret, "type")}


def _builtin(kind: str, made: Json, data: JsonObject, is_hashed: bool) -> JsonObject:
    """A generator of kustomize's own, which can also merge into a base's object and put a hash in its name."""
    metadata = mapping_at(made, "metadata")
    annotations = mapping_at(metadata, "annotations")
    is_own = (_OWN_ANNOTATIONS, "config.kubernetes.io/function")
    return {
        "apiVersion": "builtin",
        "kind": kind,
        "metadata": {key: metadata[key] for key in ("name", "namespace") if key in metadata},
        "behavior": text_at(made, "behavior") or text_at(annotations, f"{_OWN_ANNOTATIONS}behavior"),
        "literals": [f"{key}={value}" for key, value in data.items()],
        "options": {
            "labels": mapping_at(metadata, "labels"),
            "annotations": {key: value for key, value in annotations.items() if not key.startswith(is_own)},
            "disableNameSuffixHash": not is_hashed,
        },
    }
