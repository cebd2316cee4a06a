"""What `source.kustomize` does to a kustomization before it is built."""

import re
from pathlib import Path

from lintkit.discovery.argocd.application import Source
from lintkit.manifest.values import JsonObject, dig, list_at, mapping_at, text_at

_IMAGE = re.compile(r"(?:(?P<old>[^=]*)=)?(?P<name>.*?)(?::(?P<newTag>[^:/@]+))?(?:@(?P<digest>.+))?")


def edited(kustomization: JsonObject, source: Source, folder: Path) -> JsonObject:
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


def _with_labels(body: JsonObject, source: Source) -> JsonObject:
    options = mapping_at(source.settings, "kustomize")
    labels = {key: source.expand(str(value)) for key, value in mapping_at(options, "commonLabels").items()}
    if not labels:
        return body
    if dig(options, "labelWithoutSelector") is not True:
        return {**body, "commonLabels": {**mapping_at(body, "commonLabels"), **labels}}
    entry = {"pairs": labels, "includeTemplates": dig(options, "labelIncludeTemplates") is True}
    return {**body, "labels": [*list_at(body, "labels"), entry]}


def _with_annotations(body: JsonObject, source: Source) -> JsonObject:
    options = mapping_at(source.settings, "kustomize")
    annotations = mapping_at(options, "commonAnnotations")
    if not annotations:
        return body
    if dig(options, "commonAnnotationsEnvsubst") is True:
        annotations = {key: source.expand(str(value)) for key, value in annotations.items()}
    return {**body, "commonAnnotations": {**mapping_at(body, "commonAnnotations"), **annotations}}
