"""Whether a patch's target or an entry of `images` finds anything. kustomize says nothing if it does not."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from lintkit.formats.errors import UndecidedError
from lintkit.kube import selectors
from lintkit.manifest.objects import Manifest
from lintkit.manifest.patch import Patch
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.sources import disk, plain, process
from lintkit.sources.file import File
from lintkit.sources.kustomization import Kustomization, place_of

_REQUIREMENT = re.compile(r"(!?)\s*([\w./-]+)\s*(?:(!?)==?\s*([\w.-]*)|\s(not)?in\s*\(([^)]*)\))?")
_GENERATORS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}


class Candidate(NamedTuple):
    """An object on its way through kustomize, which a target finds by any name and namespace that it has had."""

    api_version: str
    kind: str
    names: frozenset[str]
    namespaces: frozenset[str]
    labels: JsonObject
    annotations: JsonObject

    @staticmethod
    def of(m: Manifest) -> "Candidate":
        names, namespaces = frozenset([m.name]), frozenset([m.namespace or "default"])
        return Candidate(m.api_version, m.kind, names, namespaces, m.labels, m.annotations)

    def is_selected_by(self, target: Json) -> bool:
        group, _, version = self.api_version.rpartition("/")
        texts = {"group": [group], "version": [version], "kind": [self.kind]}
        for field, own in (*texts.items(), ("name", self.names), ("namespace", self.namespaces)):
            if text_at(target, field) and not any(_matches(target[field], text) for text in own):
                return False
        marks = (("labelSelector", self.labels), ("annotationSelector", self.annotations))
        return all(selectors.matches(_selector(text_at(target, field)), own) for field, own in marks)

    def after(self, body: JsonObject) -> "Candidate":
        labels = {key: value for each in list_at(body, "labels") for key, value in mapping_at(each, "pairs").items()}
        return self._replace(
            names=self.names | {text_at(body, "namePrefix") + n + text_at(body, "nameSuffix") for n in self.names},
            namespaces=self.namespaces.union(filter(None, [text_at(body, "namespace")])),
            labels=self.labels | labels | mapping_at(body, "commonLabels"),
            annotations=self.annotations | mapping_at(body, "commonAnnotations"),
        )


def of_post_renderer(steps: JsonObject, holder: Resource | Place, given: list[Manifest]) -> list[Patch]:
    """`given` is what the chart rendered."""

    def finds(entry: Json, is_image: bool) -> bool:
        if is_image:
            return _names_image(entry, (m.source.text for m in given))
        return any(Candidate.of(manifest).is_selected_by(entry) for manifest in given)

    return list(_patches(steps, "", partial(_in_holder, holder), finds))


class KustomizePatches:
    """`holder` has those of the top kustomization that are not in its file."""

    def __init__(
        self,
        closure: list[Kustomization],
        built: list[Manifest],
        label_of: Callable[[Path], str],
        holder: Resource | None,
    ) -> None:
        self._closure, self._built, self._label_of, self._holder = closure, built, label_of, holder
        self._in_folder = {one.file.parent: one for one in closure}
        self._candidates: dict[Path, list[Candidate]] = {}

    def all(self) -> Iterator[Patch]:
        root = self._closure[0].file.parent
        for one in self._closure:
            # A component works on the objects of whatever uses it.
            finds = partial(self._finds, self._closure[0] if one.is_component else one)
            yield from _patches(one.body, process.relative(one.file.parent, root), partial(self._place, one), finds)

    def _finds(self, one: Kustomization, entry: Json, is_image: bool) -> bool:
        """The built objects settle most cases, and no file is read."""
        if not is_image:
            is_built = any(Candidate.of(manifest).is_selected_by(entry) for manifest in self._built)
            return is_built or any(each.is_selected_by(entry) for each in self._objects_of(one))
        version = f"@{entry['digest']}" if dig(entry, "digest") else f":{dig(entry, 'newTag') or ''}"
        result = f"{text_at(entry, 'newName') or text_at(entry, 'name')}{version.removesuffix(':')}"
        if any(f"image: {result}" in manifest.source.text for manifest in self._built):
            return True
        return _names_image(entry, self._texts_of(one))

    def _objects_of(self, one: Kustomization) -> list[Candidate]:
        if one.file not in self._candidates:
            self._candidates[one.file] = []  # kustomize refuses a cycle
            found = [
                Candidate("v1", kind, frozenset([text_at(entry, "name")]), frozenset(), {}, {})
                for field, kind in _GENERATORS.items()
                for entry in list_at(one.body, field)
            ]
            for path in one.resources:
                if path in self._in_folder:
                    found += self._objects_of(self._in_folder[path])
                elif path.is_file():
                    found += map(Candidate.of, plain.read(File(path, "", False), by_kubectl=False).manifests)
            self._candidates[one.file] = [each.after(one.body) for each in found]
        return self._candidates[one.file]

    def _texts_of(self, top: Kustomization) -> Iterator[str]:
        below = [top]
        for one in below:  # it grows
            below += [each for path in one.resources if (each := self._in_folder.get(path)) and each not in below]
            yield from (disk.decode(disk.peek(path), errors="replace") for path in one.paths[1:])
            yield json.dumps({key: value for key, value in one.body.items() if key != "images" or one is not top})

    def _place(self, one: Kustomization, entry: Json) -> tuple[Resource | Place, FieldPath]:
        if self._holder and one is self._closure[0] and (path := _path_to(entry, self._holder.body)):
            return self._holder, path
        label, path = self._label_of(one.file), _path_to(entry, one.body)
        if not one.file.is_file():
            return Place(label), ()
        return place_of(one.file, label, path), ()


def _patches(
    body: JsonObject,
    where: str,
    place: Callable[[Json], tuple[Resource | Place, FieldPath]],
    finds: Callable[[Json, bool], bool],
) -> Iterator[Patch]:
    for entry in (*list_at(body, "patches"), *list_at(body, "patchesJson6902")):
        if target := mapping_at(entry, "target"):
            same = {(where, "target", str(target)), (where, "patch", str(entry.get("path") or entry.get("patch")))}
            yield Patch(target, False, frozenset(same), partial(place, target), cache(partial(finds, target, False)))
    for image in map(mapping_at, list_at(body, "images")):
        pin = {key: value for key, value in image.items() if key != "name"}
        same = {(where, "image", text_at(image, "name")), (where, "pin", str(pin))}
        yield Patch(image, True, frozenset(same), partial(place, image), cache(partial(finds, image, True)))


def _names_image(entry: Json, texts: Iterable[str]) -> bool:
    name = re.escape(text_at(entry, "name"))
    pattern = re.compile(rf"""\b(?:image|newName|value)\\?["']?: *\\?["']?{name}(?![\w./-])""")
    return any(map(pattern.search, texts))


def _matches(pattern: str, text: str) -> bool:
    if re.fullmatch(r"[\w-]+", pattern):
        return pattern == text
    from lintkit.formats import patterns

    try:
        return patterns.matches(f"^(?:{pattern})$", text)
    except (ValueError, UndecidedError):
        return True  # kustomize says what is wrong with it


def _selector(text: str) -> JsonObject:
    """`app=web,tier in (a,b),!beta` as a LabelSelector."""
    expressions = []
    for found in _REQUIREMENT.finditer(text):
        is_absent, key, is_unequal, value, is_not_in, listed = found.groups()
        if value is None and listed is None:
            expressions.append({"key": key, "operator": "DoesNotExist" if is_absent else "Exists"})
        else:
            values = [each.strip() for each in (listed or value or "").split(",")]
            expressions.append({"key": key, "operator": "NotIn" if is_unequal or is_not_in else "In", "values": values})
    return {"matchExpressions": expressions}


def _path_to(wanted: Json, value: Json) -> FieldPath:
    children = value.items() if isinstance(value, dict) else enumerate(list_at(value))
    for step, child in children:
        if child == wanted:
            return (step,)
        if below := _path_to(wanted, child):
            return (step, *below)
    return ()


def _in_holder(holder: Resource | Place, entry: Json) -> tuple[Resource | Place, FieldPath]:
    return holder, _path_to(entry, holder.body) if isinstance(holder, Resource) else ()
