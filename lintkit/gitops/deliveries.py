"""Flux HelmReleases and Argo CD Applications, read as what they are: a chart, values, a name and a namespace."""

import base64
import binascii
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.render.values import Argument
from lintkit.sources import disk
from lintkit.sources.remote import Remote

# Finds an object by kind, namespace and name.
Find = Callable[[str, str, str], Manifest | None]
_SUBSTITUTION = re.compile(rb"(?<!\$)\$\{\w+[^}]*\}|<path:[^>]+>")


class Delivery(NamedTuple):
    """`chart` is None where it cannot be told; `uncertainty` then says why, and otherwise what else is out of sight."""

    holder: Manifest
    path: FieldPath  # the field that names the chart's version
    tool: Literal["flux", "argo"]
    chart: Remote | Path | None
    release: str
    namespace: str
    chart_values: list[str]  # values files inside the chart, which come first
    values: list[Argument]
    secrets: list[str]
    uncertainty: str


def read(holder: Manifest, find: Find, top: Path) -> Iterator[Delivery]:
    if holder.kind == "HelmRelease":
        yield _flux(holder, find, top)
    elif list_at(holder.body, "spec", "sources"):
        paths = (("spec", "sources", index) for index in range(len(list_at(holder.body, "spec", "sources"))))
        yield from filter(None, (_argo(holder, path, top) for path in paths))
    elif delivery := _argo(holder, ("spec", "source"), top):
        yield delivery


def _flux(holder: Manifest, find: Find, top: Path) -> Delivery:
    spec = mapping_at(holder.body, "spec")
    target = text_at(spec, "targetNamespace")
    release = text_at(spec, "releaseName") or (f"{target}-{holder.name}" if target else holder.name)
    path: FieldPath = ("spec", "chartRef") if "chartRef" in spec else ("spec", "chart", "spec", "version")
    chart, chart_spec = _flux_chart(holder, find, top)
    given, secrets, unseen = _values_from(holder, find)
    given.append(values.inline(f"{holder} values", mapping_at(spec, "values")))
    uncertainty = (
        f"{unseen[0]}, which holds some of its values, is not readable here" if unseen else _substituted(given)
    )
    uncertainty = uncertainty or ("its postRenderers were not run" if list_at(spec, "postRenderers") else "")
    uncertainty = uncertainty if chart else "the source that it names is not in sight, or is not a chart repository"
    files = [text_at(name) for name in list_at(chart_spec, "valuesFiles")]
    files = [
        name.removeprefix("./").removeprefix(text_at(chart_spec, "chart").removeprefix("./") + "/") for name in files
    ]
    return Delivery(
        holder, path, "flux", chart, release, target or holder.namespace, files, given, secrets, uncertainty
    )


def _flux_chart(holder: Manifest, find: Find, top: Path) -> tuple[Remote | Path | None, JsonObject]:
    def follow(reference: Json, near: Manifest) -> Manifest | None:
        return find(
            text_at(reference, "kind"), text_at(reference, "namespace") or near.namespace, text_at(reference, "name")
        )

    spec, direct = (
        mapping_at(holder.body, "spec", "chart", "spec"),
        follow(dig(holder.body, "spec", "chartRef"), holder),
    )
    if direct and direct.kind == "OCIRepository":
        repository, _, name = text_at(direct.body, "spec", "url").rpartition("/")
        ref = mapping_at(direct.body, "spec", "ref")
        version = str(ref.get("digest") or ref.get("semver") or ref.get("tag") or "")
        return _remote(repository, name, version, dig(direct.body, "spec", "insecure") is True), {}
    spec = mapping_at(direct.body, "spec") if direct else spec
    if text_at(spec, "sourceRef", "kind") == "GitRepository":
        return _local(top, text_at(spec, "chart")), spec
    source = follow(spec.get("sourceRef"), direct or holder)
    if source is None or source.kind != "HelmRepository":
        return None, spec
    url, insecure = text_at(source.body, "spec", "url"), dig(source.body, "spec", "insecure") is True
    return _remote(url, text_at(spec, "chart"), str(spec.get("version") or ""), insecure), spec


def _values_from(holder: Manifest, find: Find) -> tuple[list[Argument], list[str], list[str]]:
    given, secrets, unseen = [], [], []
    for entry in map(mapping_at, list_at(holder.body, "spec", "valuesFrom")):
        kind, name = text_at(entry, "kind"), text_at(entry, "name")
        data = _entry_data(find(kind, holder.namespace, name), text_at(entry, "valuesKey") or "values.yaml")
        if data is None:
            unseen += [] if entry.get("optional") is True else [f"{kind}/{name}"]
            continue
        argument = Argument("--values", f"{kind}/{name}", data)
        if target := text_at(entry, "targetPath"):
            argument = Argument("--set", f"{target}=" + data.decode(errors="replace").replace(",", "\\,"))
        given.append(argument)
        secrets += [value for _, value in values.leaves((argument,))] if kind == "Secret" else []
    return given, secrets, unseen


def _entry_data(source: Manifest | None, key: str) -> bytes | None:
    if source is None or "sops" in source.body:
        return None
    if plain := text_at(source.body, "stringData" if source.kind == "Secret" else "data", key):
        return plain.encode()
    try:
        return base64.b64decode(text_at(source.body, "data", key)) or None
    except (binascii.Error, ValueError):
        return None


def _argo(holder: Manifest, path: FieldPath, top: Path) -> Delivery | None:
    source, helm = mapping_at(holder.body, *path), mapping_at(holder.body, *path, "helm")
    url, name, version = text_at(source, "repoURL"), text_at(source, "chart"), str(source.get("targetRevision") or "")
    chart: Remote | Path | None
    if name:
        chart = _remote(url if "://" in url else f"oci://{url}", name, version, False)
    elif url.startswith("oci://"):
        repository, _, name = url.rpartition("/")
        chart = _remote(repository, name, version, False)
    elif (chart := _local(top, text_at(source, "path"))) is None and not helm:
        return None  # plain manifests or a kustomization, which are checked where they stand
    inside, given, unseen = _value_files(helm, chart, top)
    if "valuesObject" in helm or text_at(helm, "values"):
        label = f"{holder} values"
        written = Argument("--values", label, text_at(helm, "values").encode())
        given.append(values.inline(label, helm["valuesObject"]) if "valuesObject" in helm else written)
    given += map(_parameter, list_at(helm, "parameters"))
    uncertainty = f"its values file {unseen[0]} is not in this repository" if unseen else _substituted(given)
    uncertainty = uncertainty if chart else "its chart is not in this repository"
    release = text_at(helm, "releaseName") or holder.name
    namespace = text_at(helm, "namespace") or text_at(holder.body, "spec", "destination", "namespace")
    return Delivery(
        holder, (*path, "targetRevision"), "argo", chart, release, namespace, inside, given, [], uncertainty
    )


def _value_files(
    helm: JsonObject, chart: Remote | Path | None, top: Path
) -> tuple[list[str], list[Argument], list[str]]:
    """Those inside a remote chart, those read from the repository, and those that are in neither."""
    inside, given, unseen = [], [], []
    for name in map(text_at, list_at(helm, "valueFiles")):
        if name.startswith(("$", "/")):
            file = top / name.partition("/")[2]
        elif isinstance(chart, Path):
            file = chart / name
        else:
            inside.append(name.removeprefix("./"))
            continue
        if disk.is_file_inside(file, top):
            given.append(Argument("--values", name, disk.read_bytes(file)))
        elif helm.get("ignoreMissingValueFiles") is not True:
            unseen.append(name)
    return inside, given, unseen


def _parameter(entry: Json) -> Argument:
    value = str(dig(entry, "value") or "")
    value = value if value.startswith("{") and value.endswith("}") else re.sub(r"(?<!\\),", r"\\,", value)
    return Argument("--set-string" if dig(entry, "forceString") else "--set", f"{text_at(entry, 'name')}={value}")


def _substituted(given: list[Argument]) -> str:
    texts = (argument.text.encode() if argument.data is None else argument.data for argument in given)
    return (
        "its values hold variables that are filled in on the cluster" if any(map(_SUBSTITUTION.search, texts)) else ""
    )


def _remote(repository: str, name: str, version: str, plain_http: bool) -> Remote | None:
    is_address = re.fullmatch(r"(?:oci|https?)://[^\s$]+", repository) and re.fullmatch(r"\w[\w./-]*", name)
    return (
        Remote(repository, name, version, plain_http)
        if is_address and version.isprintable() and "${" not in version
        else None
    )


def _local(top: Path, path: str) -> Path | None:
    """A chart in git is taken from this repository, if it has one at that path."""
    folder = top / path.lstrip("/")
    return disk.normal(folder) if path and disk.is_file_inside(folder / "Chart.yaml", top) else None
