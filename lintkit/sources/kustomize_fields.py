"""The fields from which kustomize loads a file, a folder or a URL. Like Go's JSON reader, it ignores a key's case."""

from collections.abc import Iterator

from lintkit.manifest.values import Json, JsonObject, list_at, mapping_at, text_at

_RESOURCES = ("resources", "bases", "components")
_GENERATORS = ("generators",)
_TRANSFORMERS = ("transformers", "validators")
MAY_NAME_FOLDERS = (*_RESOURCES, *_GENERATORS, *_TRANSFORMERS)
_FILE_LISTS = ("patchesstrategicmerge", "configurations", "crds")
_WITH_FILES = ("patches", "patchesjson6902", "replacements", "configmapgenerator", "secretgenerator", "openapi")
_FILE_KEYS = ("path", "paths", "envs", "env", "targetfilepath")
# Their `path` leads to a field.
_SELECTORS = ("fieldspecs", "target", "targets", "source")


def resources(kustomization: Json) -> list[str]:
    return list(_texts(kustomization, _RESOURCES))


def generators(kustomization: Json) -> list[str]:
    """Each is a file, a folder, or the configuration itself."""
    return list(_texts(kustomization, _GENERATORS))


def transformers(kustomization: Json) -> list[str]:
    return list(_texts(kustomization, _TRANSFORMERS))


def other_files(kustomization: Json) -> Iterator[str]:
    yield from _texts(kustomization, _FILE_LISTS)
    for value in _values(kustomization, _WITH_FILES):
        yield from files_in(value)


def files_in(configuration: Json) -> Iterator[str]:
    """What a patch, a generator or a transformer loads."""
    for item in list_at(configuration):
        yield from files_in(item)
    yield from _texts(configuration, _FILE_KEYS)
    yield from (entry.split("=", 1)[-1] for entry in _texts(configuration, ("files",)))
    for key, value in mapping_at(configuration).items():
        if not key.casefold().endswith(_SELECTORS):
            yield from files_in(value)


def helm_charts(kustomization: Json, generators: list[Json]) -> list[JsonObject]:
    """Each with its `chartHome`."""
    listed = (
        mapping_at(kustomization, "helmGlobals") | mapping_at(each) for each in list_at(kustomization, "helmCharts")
    )
    return [*listed, *filter(is_helm_chart, generators)]


def is_helm_chart(generator: Json) -> bool:
    return text_at(generator, "kind") == "HelmChartInflationGenerator"


def chart_folder(chart: Json) -> str:
    """Where it may lie already. A download goes in a folder of its version."""
    home, name = text_at(chart, "chartHome") or "charts", text_at(chart, "name")
    is_versioned = text_at(chart, "repo") and text_at(chart, "version")
    return f"{home}/{name}-{chart['version']}/{name}" if is_versioned else f"{home}/{name}"


def values_files(chart: Json) -> list[str]:
    return list(_texts(chart, ("valuesfile", "additionalvaluesfiles")))


def _values(mapping: Json, keys: tuple[str, ...]) -> list[Json]:
    return [value for key, value in mapping_at(mapping).items() if key.casefold() in keys]


def _texts(mapping: Json, keys: tuple[str, ...]) -> Iterator[str]:
    for value in _values(mapping, keys):
        yield from (item for item in list_at(value) or [value] if isinstance(item, str) and item)
