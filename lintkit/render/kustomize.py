"""A kustomization through the real kustomize, or kubectl's copy of it."""

import json
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.diagnostic import Diagnostic
from lintkit.errors import LimitError
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import parse
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.positions import positions
from lintkit.manifest.repeated_keys import repeated_key
from lintkit.manifest.values import FieldPath, JsonObject, dig, text_at
from lintkit.render.renderer import Renderer
from lintkit.render.runner import Task
from lintkit.rule import Severity
from lintkit.sources import disk, kustomize_fields, plain
from lintkit.sources.content import NOT_CHECKED, RENDER_FAILED, Content
from lintkit.sources.discover import Unit
from lintkit.sources.file import File
from lintkit.sources.helm_program import offline_environment
from lintkit.sources.kustomization import KUSTOMIZATION_FILES, Kustomization, Kustomizations
from lintkit.sources.remote import without_credentials

# What kustomize printed, with each object tied to the file that it came from.

_METADATA = re.compile(r"^metadata:\n", re.M)
_ORIGIN = re.compile(r"^    config\.kubernetes\.io/origin: \|\n((?: {6}.*\n)+)", re.M)
_NO_ANNOTATIONS = re.compile(r"^  annotations:\n(?! {4})", re.M)


@dataclass(frozen=True)
class Written:
    """The origin of a built object: it finds a field in the file. A generated object has no file."""

    path: Path | None
    label: str = ""

    def trace(self, wanted: Sequence[tuple[Manifest, FieldPath]]) -> list[Place | None]:
        written = plain.read(File(self.path, self.label, False), False).manifests if self.path else []
        return [_place(manifest, path, written) for manifest, path in wanted]


def read(output: str, folder: Path, label: str, label_of: Callable[[Path], str]) -> Content:
    """`folder` is where the origins' paths start, and `label` names the kustomization."""
    content = Content()
    for document in documents.split(output):
        text, relative = _without_origin(document.text.lstrip("\n"))
        path = disk.normal(folder / relative)
        origin = Written(path, label_of(path)) if relative and path.is_file() else Written(None)
        content.add(Source(label, text, origin=origin, walked=True))
    return content


def _without_origin(text: str) -> tuple[str, str]:
    """The document as it would be had lintkit not asked for its origin, and that origin's local path."""
    metadata = _METADATA.search(text)
    found = _ORIGIN.search(text, metadata.end()) if metadata else None
    if not metadata or not found:
        return text, ""
    origin = parse(found[1])
    rest = _NO_ANNOTATIONS.sub("", text[metadata.end() : found.start()] + text[found.end() :], count=1)
    return text[: metadata.end()] + rest, "" if text_at(origin, "repo") else text_at(origin, "path")


def _place(built: Manifest, path: FieldPath, written: list[Manifest]) -> Place | None:
    """Nothing where an overlay has set the field: the base's line would mislead."""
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


NO_PROGRAM = "there is neither kustomize nor kubectl on PATH"
_PIPE_IT = "Pipe the output of `kustomize build {}` into `lintkit check -`."


# Waits for a build that has been started.
Build = Callable[[], Content]


class BuildError(NamedTuple):
    """Why lintkit does not build a kustomization that may well be sound."""

    reason: str
    help: str


def build(unit: Unit, renderer: Renderer, may_pull: bool) -> Content:
    closure = Kustomizations().closure(unit.path)
    label = unit.label_of(closure[0].file)
    for path in (path for one in closure for path in one.paths):
        if path.is_symlink() and not disk.stays_inside(path, disk.repository_top(unit.path) or unit.boundary):
            raise LimitError(f"{path} is a link that leads outside {unit.boundary}.")
    if found := obstacle(closure, may_pull):
        return _unbuilt(label, *found, "note" if any(one.programs for one in closure) else "warning")
    if program() is None:
        return _as_written(unit, label, closure)
    # A wrapper asks kustomize to note where each object came from, without touching the user's file.
    wrapper = renderer.workspace.new_path().resolve()
    body = {"resources": [os.path.relpath(unit.path.resolve(), wrapper)]}
    result = start(wrapper, body, [], unit.label, renderer, may_pull).wait()
    if not result.ok:
        # The first clauses are about the wrapper.
        return failed(label, result.errors.rpartition("recursed accumulation of path")[2].split("': ", 1)[-1])
    return read(result.output.decode(errors="replace"), wrapper, label, unit.label_of)


def start_edited(
    closure: list[Kustomization], top: Path, label_of: Callable[[Path], str], renderer: Renderer, may_pull: bool
) -> Build:
    """Builds the first of `closure` as its `body` says, whatever its file holds. It may load any file below `top`."""
    root = closure[0]
    label = label_of(root.file if root.file.exists() else root.file.parent)
    for path in (path for one in closure for path in one.paths):
        if os.path.lexists(path) and not disk.stays_inside(path, top):
            name = os.path.relpath(path, root.file.parent)
            return partial(failed, label, f"it loads {name}, which is outside the repository")
    copy = renderer.workspace.new_path().resolve()
    options = ["--load-restrictor=LoadRestrictionsNone"]
    task = start(_linked(root, top, copy), root.body, options, label, renderer, may_pull)

    def finish() -> Content:
        result = task.wait()
        if not result.ok:
            return failed(label, result.errors.replace(f"{copy}/", "").replace(f"{top.resolve()}/", ""))
        return read(result.output.decode(errors="replace"), root.file.parent, label, label_of)

    return finish


def obstacle(closure: list[Kustomization], may_pull: bool) -> BuildError | None:
    if not may_pull and (remote := [name for one in closure for name in one.remote]):
        return BuildError(f"it uses {without_credentials(remote[0])}", "Pass --pull to let kustomize download it.")
    if any(kustomize_fields.inflates_charts(one.body) for one in closure):
        return BuildError("it inflates Helm charts", _PIPE_IT.format("--enable-helm"))
    if programs := [kind for one in closure for kind in one.programs]:
        return BuildError(f"it runs the plugin {programs[0]}", _PIPE_IT.format("--enable-alpha-plugins --enable-exec"))
    return None


def program() -> list[str] | None:
    for name, verb in (("kustomize", "build"), ("kubectl", "kustomize")):
        if path := shutil.which(name):
            return [path, verb]
    return None


def start(folder: Path, body: JsonObject, options: list[str], label: str, renderer: Renderer, may_pull: bool) -> Task:
    """Builds a kustomization of lintkit's own making, in a temporary folder."""
    folder.mkdir(parents=True, exist_ok=True)
    text = json.dumps({**body, "buildMetadata": ["originAnnotations"]}, ensure_ascii=False)
    (folder / KUSTOMIZATION_FILES[0]).write_text(text, encoding="utf-8", errors="replace")
    # kustomize takes more spellings for a git address than are documented; this stops git for all of them.
    environment = {
        **offline_environment(),
        **({"GIT_TERMINAL_PROMPT": "0"} if may_pull else {"GIT_ALLOW_PROTOCOL": ""}),
    }
    seconds = limits.DOWNLOAD_SECONDS if may_pull else limits.RENDER_SECONDS
    return renderer.start([*(program() or ()), *options, str(folder)], f"Building {label}", environment, seconds)


def failed(label: str, errors: str) -> Content:
    said = without_credentials(" ".join(errors.split())).removeprefix("Error: ")
    message, help = f"kustomize cannot build this: {said[:400]}", "`kustomize build` shows the same."
    return Content.of(problems=[Diagnostic.at(RENDER_FAILED, message, help, Place(label))], partial=True)


def _linked(root: Kustomization, top: Path, copy: Path) -> Path:
    """A placeholder for the kustomization's folder, with a link to each thing that it names at the same distance."""
    folder = copy / root.file.parent.relative_to(top)
    folder.mkdir(parents=True)
    for path in sorted(path for path in root.paths[1:] if path.exists() and path.is_relative_to(top)):
        link = copy / path.relative_to(top)
        # What lies below a link is there already.
        if not link.exists() and link != folder / KUSTOMIZATION_FILES[0]:
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    return folder


def _unbuilt(label: str, reason: str, help: str, severity: Severity) -> Content:
    content = Content()
    message = f"The kustomization was not built: {reason}"
    content.problems, content.partial = [Diagnostic.at(NOT_CHECKED, message, help, Place(label), severity)], True
    return content


def _as_written(unit: Unit, label: str, closure: list[Kustomization]) -> Content:
    content = _unbuilt(
        label, f"{NO_PROGRAM}, so its resources were read without its patches", "Install one of them.", "note"
    )
    for path in (path for one in closure for path in one.resources if path.is_file()):
        content.extend(plain.read(File(path, unit.label_of(path), walked=True), by_kubectl=False))
    content.uncertainty = "kustomize was not run, and a patch may mend this"
    return content


# Kustomizations that only list files. kustomize would print those files, in a time that grows with their square.

_LOCAL_CONFIG = "config.kubernetes.io/local-config"


def listed(closure: list[Kustomization], top: Path, label_of: Callable[[Path], str]) -> Content | None:
    """None where kustomize would change or refuse anything."""
    if not all(one.only_lists and len(one.resources) == len(one.body.get("resources") or ()) for one in closure):
        return None
    uses = Counter(path for one in closure for path in one.resources)
    folders = {one.file.parent for one in closure[1:]}
    files = [path for path in uses if path not in folders]
    if max(uses.values(), default=1) > 1 or not all(disk.is_file_inside(path, top) for path in files):
        return None
    content = Content()
    for path in files:
        content.extend(plain.read(File(path, label_of(path), walked=False), by_kubectl=False))
    identities = {(m.api_version, m.kind, m.namespace or "default", m.name) for m in content.manifests}
    is_sound = not content.problems and len(identities) == len(content.manifests)
    return content if is_sound and all(map(_passes_unchanged, content.manifests)) else None


def _passes_unchanged(manifest: Manifest) -> bool:
    is_named = bool(manifest.kind and manifest.name) and not manifest.root
    return is_named and _LOCAL_CONFIG not in manifest.annotations and not repeated_key(manifest.source.text)
