"""A kustomization through the real kustomize, or kubectl's copy of it."""

import json
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from lintkit import limits
from lintkit.errors import LimitError
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.parse import parse
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.positions import positions
from lintkit.manifest.values import FieldPath, dig, text_at
from lintkit.rule import Severity
from lintkit.sources import disk, plain
from lintkit.sources.content import Content, FileProblem
from lintkit.sources.discover import Unit
from lintkit.sources.file import File
from lintkit.sources.helm_program import offline_environment
from lintkit.sources.kustomization import Kustomization, Kustomizations
from lintkit.sources.problems import NOT_CHECKED, RENDER_FAILED
from lintkit.sources.programs import Workspace

_ORIGIN = "config.kubernetes.io/origin"


def build(unit: Unit, workspace: Workspace, may_pull: bool) -> Content:
    closure = Kustomizations().closure(unit.path)
    label = unit.label_of(closure[0].file)
    for path in (path for one in closure for path in (one.file, *one.resources, *one.others)):
        if path.is_symlink() and not disk.stays_inside(path, disk.repository_top(unit.path) or unit.boundary):
            raise LimitError(f"{path} is a link that leads outside {unit.boundary}.")
    if not may_pull and (remote := [name for one in closure for name in one.remote]):
        return _unbuilt(label, f"it uses {remote[0]}", "Pass --pull to let kustomize download it.", "warning")
    if any(one.inflates_charts for one in closure):
        help = "Pipe `kustomize build --enable-helm` into `lintkit check -`."
        return _unbuilt(label, "it inflates Helm charts", help, "warning")
    program = _program()
    if program is None:
        return _as_written(unit, label, closure)
    # A wrapper asks kustomize to note where each object came from, without touching the user's file.
    wrapper = workspace.new_path().resolve()
    wrapper.mkdir()
    body = {"resources": [os.path.relpath(unit.path.resolve(), wrapper)], "buildMetadata": ["originAnnotations"]}
    (wrapper / "kustomization.yaml").write_text(json.dumps(body), encoding="utf-8")
    seconds = limits.DOWNLOAD_SECONDS if may_pull else limits.RENDER_SECONDS
    result = workspace.start([*program, str(wrapper)], f"Building {unit.label}", offline_environment(), seconds).wait()
    if not result.ok:
        return _failed(label, result.errors)
    return _Output(unit, label, wrapper).read(result.output.decode(errors="replace"))


def _program() -> list[str] | None:
    found = (
        [path, verb]
        for name, verb in (("kustomize", "build"), ("kubectl", "kustomize"))
        if (path := shutil.which(name))
    )
    return next(found, None)


def _unbuilt(label: str, reason: str, help: str, severity: Severity) -> Content:
    content = Content()
    message = f"The kustomization was not built: {reason}"
    content.problems, content.partial = [FileProblem(NOT_CHECKED, message, help, Place(label), severity)], True
    return content


def _failed(label: str, errors: str) -> Content:
    content = Content()
    # The first clauses are about the wrapper.
    reason = " ".join(errors.split()).rpartition("recursed accumulation of path")[2].split("': ", 1)[-1]
    message = f"kustomize cannot build this: {reason.removeprefix('Error: ')[:400]}"
    content.problems = [FileProblem(RENDER_FAILED, message, "`kustomize build` shows the same.", Place(label))]
    content.partial = True
    return content


def _as_written(unit: Unit, label: str, closure: list[Kustomization]) -> Content:
    reason = "there is neither kustomize nor kubectl on PATH, so its resources were read without its patches"
    content = _unbuilt(label, reason, "Install one of them.", "note")
    for path in (path for one in closure for path in one.resources if path.is_file()):
        content.extend(plain.read(File(path, unit.label_of(path), walked=True), by_kubectl=False))
    content.uncertainty = "kustomize was not run, and a patch may mend this"
    return content


class _Output:
    """The origin of the built objects: it finds a field in the file that its object came from."""

    def __init__(self, unit: Unit, label: str, wrapper: Path) -> None:
        self.unit, self.label, self.wrapper = unit, label, wrapper
        self.written: dict[int, Path] = {}

    def read(self, output: str) -> Content:
        content = Content()
        for document in documents.split(output):
            content.add(Source(self.label, document.text, origin=self, walked=True))
        for manifest in content.manifests:
            origin = parse(text_at(manifest.annotations.pop(_ORIGIN, "")))
            if not manifest.annotations and isinstance(manifest.body.get("metadata"), dict):
                manifest.body["metadata"].pop("annotations", None)
            if (path := text_at(origin, "path")) and not text_at(origin, "repo") and (self.wrapper / path).is_file():
                self.written[id(manifest)] = self.wrapper / path
        return content

    def trace(self, wanted: Sequence[tuple[Manifest, FieldPath]]) -> list[Place | None]:
        paths = {self.written[id(manifest)] for manifest, _ in wanted if id(manifest) in self.written}
        files = {path: plain.read(File(path, self.unit.label_of(path), False), False).manifests for path in paths}
        return [_place(m, path, files[self.written[id(m)]]) if id(m) in self.written else None for m, path in wanted]


def _place(built: Manifest, path: FieldPath, written: list[Manifest]) -> Place | None:
    """Nothing where an overlay has set the field: the base's line would mislead."""
    named = (m for m in written if m.kind == built.kind and m.name in built.name)
    twin = max(named, key=lambda manifest: len(manifest.name), default=None)
    if twin is None or (dig(twin.body, *path) != dig(built.body, *path) and path != ("metadata", "name")):
        return None
    source, position = twin.source, positions(twin.source.text, [twin.root + path])[twin.root + path]
    number = source.first_line + position.line - 1
    excerpt = line_excerpt(source.text.split("\n")[position.line - 1], number, position.column)
    return Place(source.file, number, position.column, excerpt=None if "Secret" in source.text else excerpt)
