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


def naming(kustomization: JsonObject) -> JsonObject:
    """Without the commonest of what names no file."""
    rest = {key: value for key, value in kustomization.items() if key not in ("namespace", "images", "patches")}
    return rest | {"patches": list(files_in(kustomization.get("patches")))}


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


def renames(kustomization: Json) -> bool:
    """Whether it may give all its objects other names."""
    return any(_values(kustomization, ("nameprefix", "namesuffix", *_TRANSFORMERS)))


def edits_beyond_patches(kustomization: Json) -> bool:
    """Whether something else than its `patches` may change the name or the spec of a custom resource."""
    others = ("components", "replacements", "vars", "patchesjson6902")
    return renames(kustomization) or any(_values(kustomization, others))


def generates(kustomization: Json) -> bool:
    return any(_values(kustomization, ("configmapgenerator", "secretgenerator")))


def has_own_schema(kustomization: Json) -> bool:
    return any(_values(kustomization, ("openapi",)))


def patches(kustomization: Json) -> Iterator[tuple[Json, str]]:
    """Those that may be strategic merges: each one's target, and its text or the name of its file."""
    yield from ((None, entry) for entry in _texts(kustomization, ("patchesstrategicmerge",)))
    for entry in (each for value in _values(kustomization, ("patches",)) for each in list_at(value)):
        target = next(iter(_values(entry, ("target",))), None)
        yield from ((target, text) for text in _texts(entry, ("patch", "path")))


def files_in(configuration: Json) -> Iterator[str]:
    """What a patch, a generator or a transformer loads."""
    for item in list_at(configuration):
        yield from files_in(item)
    if not isinstance(configuration, dict):
        return
    yield from _texts(configuration, _FILE_KEYS)
    yield from (entry.split("=", 1)[-1] for entry in _texts(configuration, ("files",)))
    for key, value in configuration.items():
        if isinstance(value, dict | list) and not key.casefold().endswith(_SELECTORS):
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
    return [value for key, value in mapping.items() if key.casefold() in keys] if isinstance(mapping, dict) else []


def _texts(mapping: Json, keys: tuple[str, ...]) -> Iterator[str]:
    for value in _values(mapping, keys):
        yield from (item for item in list_at(value) or [value] if isinstance(item, str) and item)
