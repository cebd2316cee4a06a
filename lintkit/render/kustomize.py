"""Runs kustomize, or kubectl's copy of it, and ties each object that it prints to the file that it came from."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.diagnostic import Diagnostic
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import parse
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.values import FieldPath, JsonObject, dig, text_at
from lintkit.render.renderer import Renderer
from lintkit.render.runner import Task
from lintkit.sources import plain
from lintkit.sources.content import RENDER_FAILED, Content
from lintkit.sources.file import File
from lintkit.sources.helm_program import offline_environment
from lintkit.sources.kustomization import KUSTOMIZATION_FILES
from lintkit.sources.process import find_program
from lintkit.sources.remote import without_credentials

# By this annotation kustomize 5.8 leaves the namespaces of a chart's objects alone.
FROM_HELM = "internal.config.kubernetes.io/helm-generated"
NO_PROGRAM = "there is neither kustomize nor kubectl on PATH"
_SCHEMA = "lintkit-openapi.json"
_SAME = "`kustomize build` shows the same."
_WARNING = re.compile(r"^# Warning: .*", re.M)
_METADATA = re.compile(r"^metadata:\n", re.M)
_ORIGIN = re.compile(r"^    config\.kubernetes\.io/origin: \|\n((?: {6}.*\n)+)", re.M)
_FROM_HELM = re.compile(rf"^    {FROM_HELM}: .*\n", re.M)
_NO_ANNOTATIONS = re.compile(r"^  annotations:\n(?! {4})", re.M)


class WrittenFile:
    def __init__(self, path: Path, label: str) -> None:
        self.path, self.label = path, label

    @cached_property
    def manifests(self) -> list[Manifest]:
        return plain.read(File(self.path, self.label, False), False).manifests


class Written:
    """The origin of a built object. Its file is looked for once it is needed, and a generated object has none."""

    def __init__(self, find: Callable[[], WrittenFile | None] = lambda: None) -> None:
        self._find = find

    @cached_property
    def file(self) -> WrittenFile | None:
        return self._find()

    def trace(self, wanted: Sequence[tuple[Manifest, FieldPath]]) -> list[Place | None]:
        return [_place(manifest, path, self.file.manifests if self.file else []) for manifest, path in wanted]


class Printed(NamedTuple):
    """One object of kustomize's output."""

    text: str
    origin: str  # the path of its file, if that is a local one and kustomize was asked to note it


def printed(output: bytes) -> Iterator[Printed]:
    return (_without_origin(each.text.lstrip("\n")) for each in documents.split(output.decode(errors="replace")))


def read(output: bytes, label: str, origin_of: Callable[[Printed], Written | Manifest], renderer: Renderer) -> Content:
    """`label` names the kustomization. An object that lintkit gave to kustomize keeps the template that made it."""
    content = Content()
    for each in printed(output):
        origin, known = origin_of(each), len(content.manifests)
        written = origin if isinstance(origin, Written) else None
        content.add(Source(label, each.text, origin=written, walked=True), renderer.cache)
        if isinstance(origin, Manifest):
            content.manifests[known:] = [
                Manifest(m.body, origin.source, origin.root) for m in content.manifests[known:]
            ]
    return content


def _without_origin(text: str) -> Printed:
    """The document as it would be had lintkit not asked for its origin."""
    metadata = _METADATA.search(text) if "config.kubernetes.io/origin" in text else None
    found = _ORIGIN.search(text, metadata.end()) if metadata else None
    if not metadata or not found:
        return Printed(text, "")
    origin = parse(found[1])
    rest = text[metadata.end() : found.start()] + _FROM_HELM.sub("", text[found.end() :], count=1)
    rest = _NO_ANNOTATIONS.sub("", rest, count=1)
    return Printed(text[: metadata.end()] + rest, "" if text_at(origin, "repo") else text_at(origin, "path"))


def _place(built: Manifest, path: FieldPath, written: list[Manifest]) -> Place | None:
    """Nothing where an overlay has set the field: the base's line would mislead."""
    from lintkit.manifest.positions import positions

    named = (m for m in written if m.kind == built.kind and (m.name in built.name or "${" in m.name))
    twin = max(named, key=lambda manifest: (manifest.name in built.name, len(manifest.name)), default=None)
    if twin is None or not _wrote(twin, built, path):
        return None
    source, position = twin.source, positions(twin.source.text, [twin.root + path])[twin.root + path]
    number = source.first_line + position.line - 1
    excerpt = line_excerpt(source.text.split("\n")[position.line - 1], number, position.column)
    return Place(source.file, number, position.column, excerpt=None if "Secret" in source.text else excerpt)


def _wrote(twin: Manifest, built: Manifest, path: FieldPath) -> bool:
    value = dig(twin.body, *path)
    return path in ((), ("metadata", "name")) or value == dig(built.body, *path) or "${" in str(value)


def program() -> list[str] | None:
    for name, verb in (("kustomize", "build"), ("kubectl", "kustomize")):
        if path := find_program(name):
            return [path, verb]
    return None


class Options(NamedTuple):
    is_restricted: bool = True  # each kustomization loads only the files below it
    may_pull: bool = False
    notes_origins: bool = True
    schema: JsonObject | None = None  # in place of kustomize's own


def start(folder: Path, body: JsonObject, label: str, renderer: Renderer, options: Options) -> Task:
    """Builds `body` in a temporary folder."""
    folder.mkdir(parents=True, exist_ok=True)
    body = {**body, "buildMetadata": ["originAnnotations"] if options.notes_origins else []}
    if options.schema:
        (folder / _SCHEMA).write_text(json.dumps(options.schema), encoding="utf-8")
        body["openapi"] = {"path": _SCHEMA}
    text, may_pull = json.dumps(body, ensure_ascii=False), options.may_pull
    (folder / KUSTOMIZATION_FILES[0]).write_text(text, encoding="utf-8", errors="replace")
    # kustomize takes more spellings for a git address than are documented; this stops git for all of them.
    environment = {
        **offline_environment(),
        **({"GIT_TERMINAL_PROMPT": "0"} if may_pull else {"GIT_ALLOW_PROTOCOL": ""}),
    }
    restrictor = [] if options.is_restricted else ["--load-restrictor=LoadRestrictionsNone"]
    command = [*(program() or ()), *restrictor, str(folder)]
    seconds = limits.DOWNLOAD_SECONDS if may_pull else limits.RENDER_SECONDS
    return renderer.start(command, f"Building {label}", environment, seconds)


def failed(label: str, errors: str, help: str = _SAME, related_places: tuple[Place, ...] = ()) -> Content:
    said = without_credentials(" ".join(_WARNING.sub("", errors).split())).removeprefix("Error: ")
    message = f"kustomize cannot build this: {said[:400]}"
    problem = Diagnostic.at(RENDER_FAILED, message, help, Place(label), related_places=related_places)
    return Content.of(problems=[problem], partial=True)
