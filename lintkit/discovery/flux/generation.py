"""The kustomization that Flux builds: the folder's own or a generated one, with the object's settings worked in."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from lintkit.catalog import table
from lintkit.discovery.declaration import DeclarationError
from lintkit.manifest.values import JsonObject, dig, list_at, text_at
from lintkit.sources import disk
from lintkit.sources.kustomization import kustomization_file


def edited(kustomization: JsonObject, spec: JsonObject, folder: Path) -> JsonObject:
    body = dict(kustomization)
    for own, flux in (("namespace", "targetNamespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")):
        if text_at(spec, flux):
            body[own] = spec[flux]
    components = [text_at(name) for name in list_at(spec, "components")]
    if spec.get("ignoreMissingComponents") is True:
        components = [name for name in components if (folder / name).exists()]
    for name, added in (("patches", inline_patches(spec)), ("components", components)):
        if added:
            body[name] = [*list_at(body, name), *added]
    if images := list_at(spec, "images"):
        names = [dig(image, "name") for image in images]
        body["images"] = [*(image for image in list_at(body, "images") if dig(image, "name") not in names), *images]
    return body


def inline_patches(spec: JsonObject) -> list[JsonObject]:
    """Flux's patches name no file. The older API versions have a list for each kind of patch."""
    patches = [(dig(entry, "patch"), dig(entry, "target")) for entry in list_at(spec, "patches")]
    patches += ((json.dumps(entry), None) for entry in list_at(spec, "patchesStrategicMerge"))
    patches += ((json.dumps(dig(entry, "patch")), dig(entry, "target")) for entry in list_at(spec, "patchesJson6902"))
    return [{"patch": patch, **({"target": target} if target else {})} for patch, target in patches]


def scanned(folder: Path, top: Path, ignore: str | None) -> list[str]:
    """The resources of a folder that has no kustomization. `ignore` is the source's, which replaces the default."""
    patterns = table("flux.yaml")["ignored_by_default"] if ignore is None else ignore.splitlines()
    above = [parent for parent in reversed(folder.parents) if parent.is_relative_to(top)]
    ignores = [(top, _compiled(tuple(patterns))), *filter(None, map(_own_ignores, above))]
    return [path.relative_to(folder).as_posix() for path in _resources(folder, ignores)]


def _resources(folder: Path, ignores: list[tuple[Path, GitIgnoreSpec]]) -> Iterator[Path]:
    ignores = [*ignores, *filter(None, [_own_ignores(folder)])]
    for entry in disk.entries(folder):
        path = Path(entry.path)
        if entry.is_dir(follow_symlinks=False):
            own = kustomization_file(path)
            if own and not _is_ignored(own, ignores):
                yield path
            elif entry.name != ".git":
                yield from _resources(path, ignores)
        elif entry.name.endswith((".yaml", ".yml")) and not _is_ignored(path, ignores):
            yield path


def _is_ignored(path: Path, ignores: list[tuple[Path, GitIgnoreSpec]]) -> bool:
    verdicts = (spec.check_file(path.relative_to(folder)).include for folder, spec in reversed(ignores))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _own_ignores(folder: Path) -> tuple[Path, GitIgnoreSpec] | None:
    text = disk.decode(disk.peek(folder / ".sourceignore"), errors="replace")
    return (folder, _compiled(tuple(text.splitlines()))) if text else None


@cache
def _compiled(patterns: tuple[str, ...]) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines(patterns)
    except ValueError as error:
        raise DeclarationError(
            f"The source's ignore patterns cannot be read: {error}", "Correct the pattern."
        ) from None
