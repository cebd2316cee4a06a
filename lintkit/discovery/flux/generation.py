"""The kustomization that Flux builds: the folder's own or a generated one, with the object's settings worked in."""

import json
from collections.abc import Iterator
from pathlib import Path

from lintkit.catalog import table
from lintkit.formats import spelling
from lintkit.manifest.scalars import key_text
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at


def edited(kustomization: JsonObject, spec: JsonObject, folder: Path) -> JsonObject:
    body: JsonObject = _as_read(kustomization, table("flux.yaml")["kustomization"])
    for own, flux in (("namespace", "targetNamespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")):
        if text_at(spec, flux):
            body[own] = spec[flux]
    components = [text_at(name) for name in list_at(spec, "components")]
    if spec.get("ignoreMissingComponents") is True:
        components = [name for name in components if (folder / name).exists()]
    for name, added in (("patches", inline_patches(spec)), ("components", components)):
        if added:
            body[name] = [*list_at(body, name), *added]
    for image in map(mapping_at, list_at(spec, "images")):
        body["images"] = _with_image(list_at(body, "images"), image)
    return body


def inline_patches(spec: JsonObject) -> list[JsonObject]:
    """Flux's patches name no file. The older API versions have a list for each kind of patch."""
    patches = [(dig(entry, "patch"), dig(entry, "target")) for entry in list_at(spec, "patches")]
    patches += ((json.dumps(entry), None) for entry in list_at(spec, "patchesStrategicMerge"))
    patches += ((json.dumps(dig(entry, "patch")), dig(entry, "target")) for entry in list_at(spec, "patchesJson6902"))
    return [{"patch": patch, **({"target": target} if target else {})} for patch, target in patches]


def dropped_keys(value: Json, shape: Json = None, above: FieldPath = ()) -> Iterator[tuple[FieldPath, str]]:
    """The keys of a kustomization that Flux does not know, each with the known one that is close to it, if any."""
    shape = shape or table("flux.yaml")["kustomization"]
    for index, item in enumerate(list_at(value)):
        yield from dropped_keys(item, shape, (*above, index))
    for key, item in mapping_at(value).items() if isinstance(shape, dict) else ():
        if inner := _shape_of(key, shape):
            yield from dropped_keys(item, inner, (*above, key))
        else:
            yield (*above, key), spelling.closest(key, shape)


def _as_read(value: Json, shape: Json) -> Json:
    """Flux decodes the top kustomization leniently and writes it back, where kustomize would refuse it."""
    if isinstance(value, list):
        return [_as_read(item, shape) for item in value]
    if isinstance(value, dict) and isinstance(shape, dict):
        return {key: _as_read(item, inner) for key, item in value.items() if (inner := _shape_of(key, shape))}
    return key_text(value) if shape == "text" and isinstance(value, (int, float)) else value


def _shape_of(key: str, shape: JsonObject) -> Json:
    return next((inner for name, inner in shape.items() if name.casefold() in (key.casefold(), "*")), None)


def _with_image(images: list[Json], image: JsonObject) -> list[Json]:
    """An entry of the same name keeps what the new one does not set. Its tag and digest go together."""
    index = next((index for index, old in enumerate(images) if dig(old, "name") == image.get("name")), len(images))
    replaced = ("newTag", "digest") if image.get("newTag") or image.get("digest") else ()
    kept = {key: value for key, value in mapping_at(images, index).items() if key not in replaced}
    return [*images[:index], kept | {key: value for key, value in image.items() if value}, *images[index + 1 :]]
