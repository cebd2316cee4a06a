"""Building a kustomization with the real kustomize, which is never allowed to start a plugin or helm."""

import os
import re
from collections import Counter
from collections.abc import Callable, Hashable
from functools import cached_property, partial
from pathlib import Path
from weakref import WeakKeyDictionary

from lintkit.diagnostic import Diagnostic
from lintkit.discovery.changed_files import CRD
from lintkit.discovery.checkouts import Checkout
from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.kustomize.merge_keys import schema_for
from lintkit.discovery.kustomize.origins import Origins, must_be_noted
from lintkit.discovery.kustomize.patches import KustomizePatches
from lintkit.discovery.kustomize.staging import Edited, Stage
from lintkit.discovery.side import Side
from lintkit.errors import LimitError
from lintkit.manifest.objects import Manifest
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject, list_at, text_at
from lintkit.render import kustomize
from lintkit.render.kustomize import Printed, Written
from lintkit.render.renderer import Renderer
from lintkit.render.runner import Task
from lintkit.sources import disk, plain, process
from lintkit.sources.content import NOT_CHECKED, RENDER_FAILED, Content
from lintkit.sources.discover import Unit
from lintkit.sources.file import File
from lintkit.sources.kustomization import (
    KUSTOMIZATION_FILES,
    Kustomization,
    describe,
    files_of,
    is_program,
    mention_of,
)
from lintkit.sources.remote import without_credentials

_PIPE_IT = "Pipe the output of `kustomize build --enable-alpha-plugins --enable-exec` into `lintkit check -`."
_FLUX = re.compile(rb"\.toolkit\.fluxcd\.io/v|fluxcd\.controlplane\.io/v")
_BEYOND_PLUGINS = re.compile(r"no such file|yaml: line|invalid Kustomization")  # no plugin would mend these
_NO_SUCH_FILE = re.compile(r"no such file|cannot find the (?:file|path)")
_LOCAL_CONFIG = "config.kubernetes.io/local-config"
# What a change leaves alone is built once for both sides, and for all clusters that build it alike.
_STARTED: "WeakKeyDictionary[Renderer, dict[Hashable, tuple[Stage, Task]]]" = WeakKeyDictionary()


def closure_at(side: Side, folder: Path, edit: Callable[[JsonObject], JsonObject]) -> list[Kustomization]:
    """The kustomization as a deployer edits it, and all that it builds on. Where there is none, an empty one."""
    root = side.kustomizations.at(folder) or describe(folder / KUSTOMIZATION_FILES[0], {})
    edited = edit(dict(root.body))
    return side.kustomizations.closure_of(root if edited == root.body else root.edited(edited))


class Build:
    """Builds the first of `closure` as its `body` says, whatever its file holds. `holder` is the object that edits it.

    With `as_printed`, each object's text is kustomize's own, even where the file's would do.
    Unless `is_restricted`, any file of the checkout may be loaded, as Flux allows.
    """

    def __init__(
        self,
        side: Side,
        checkout: Checkout,
        closure: list[Kustomization],
        holder: Resource | None = None,
        as_printed: bool = False,
        is_restricted: bool = False,
    ) -> None:
        self._side, self._checkout, self._closure, self._root = side, checkout, closure, closure[0]
        self._holder, self._as_printed, self._is_restricted = holder, as_printed, is_restricted
        self._label = checkout.label(self._root.file if self._root.file.exists() else self._root.file.parent)
        self._made = Content()  # the objects that lintkit makes in place of helm or a plugin
        self._unknown: list[str] = []  # the kinds of the generators that are left out

    def start(self) -> object:
        """Raises UnavailableError for a kustomization that may well be sound."""
        return self._started

    def content(self) -> Content:
        if isinstance(self._started, Content):
            return self._started
        stage, task = self._started
        result = task.wait()
        plugins = [text_at(each, "kind") for one in self._closure for each in one.generators if is_program(each)]
        if not result.ok and plugins and not _BEYOND_PLUGINS.search(result.errors):
            raise UnavailableError(f"it does not build without the plugin {(self._unknown or plugins)[0]}", _PIPE_IT)
        if not result.ok:
            said = self._bad_literal(result.errors) or stage.readable(result.errors)
            return self._missing_file(result.errors) or kustomize.failed(self._label, said)
        origin_of = partial(self._origin, stage, Origins(self._closure, self._side, self._checkout, self._noted))
        content = kustomize.read(result.output, self._label, origin_of, self._side.renderer)
        content.patches += KustomizePatches(self._closure, content.manifests, self._checkout.label, self._holder).all()
        content.problems += self._made.problems
        if self._unknown:
            content.problems.append(
                self._note(f"The objects that the plugin {self._unknown[0]} makes were not checked")
            )
            content.partial = True
        elif plugins:
            content.problems.append(self._note(f"The values that {plugins[0]} decrypts were not checked"))
        return content

    def as_written(self) -> Content:
        """For want of kustomize."""
        return _as_written(self._closure, self._checkout)

    @cached_property
    def _started(self) -> Content | tuple[Stage, Task]:
        if settled := self._unreadable() or self._leaving() or self._listed():
            return settled
        self._raise_obstacle()
        try:
            _, made = self._edits, self._made
        except DeclarationError as error:
            problem = Diagnostic.at(RENDER_FAILED, error.message, error.help, Place(self._label))
            return Content.of(problems=[problem], partial=True)
        if made.partial:
            return made.holding(())
        return self._start(self._notes_origins)

    @cached_property
    def _notes_origins(self) -> bool:
        return bool(self._made.manifests) or must_be_noted(self._closure)

    def _start(self, notes_origins: bool) -> tuple[Stage, Task]:
        side, closure = self._side, self._closure
        started = _STARTED.setdefault(side.renderer, {})
        key = object() if self._made.manifests else (self._identity(), notes_origins)
        if key not in started:
            stage = Stage(closure, self._edits, self._checkout.top, side.renderer.workspace.new_path().resolve())
            options = kustomize.Options(self._is_restricted, side.may_pull, notes_origins, schema_for(closure))
            started[key] = stage, kustomize.start(stage.folder, stage.body, self._label, side.renderer, options)
        return started[key]

    def _note(self, message: str) -> Diagnostic:
        return Diagnostic.at(NOT_CHECKED, message, _PIPE_IT, Place(self._label), "note")

    def _identity(self) -> Hashable:
        start = len(str(self._checkout.top))
        files = frozenset((str(file)[start:], self._side.read(file)) for file in files_of(self._closure))
        bodies = tuple((str(file)[start:], repr(edit.body)) for file, edit in self._edits.items())
        return str(self._root.file)[start:], files, bodies, self._is_restricted

    def _origin(self, stage: Stage, origins: Origins, built: Printed) -> Written | Manifest:
        if not self._notes_origins:
            return Written(partial(origins.file_of, built.text))
        origin = self._noted_origin(stage, built)
        return origin if isinstance(origin, Manifest) else Written(partial(origins.file, origin))

    def _noted(self) -> dict[str, Path]:
        """The file of each object, by its text. This builds it once more."""
        stage, task = self._start(notes_origins=True)
        origins = ((each.text, self._noted_origin(stage, each)) for each in kustomize.printed(task.wait().output))
        return {text: origin for text, origin in origins if isinstance(origin, Path)}

    def _noted_origin(self, stage: Stage, built: Printed) -> Path | Manifest | None:
        """The stage may be that of the other side."""
        origin = stage.origin(built.origin) if built.origin else None
        if isinstance(origin, Path) and disk.is_below(origin, stage.top):
            return self._checkout.top / origin.relative_to(stage.top)
        return origin

    def _unreadable(self) -> Content | None:
        """kustomize may be given an edited copy of the file, and so cannot say what is wrong with the file itself."""
        written = self._side.kustomizations.at(self._root.file.parent)
        if written is None or written.body or self._is_restricted:
            return None
        content = _read(written.file, self._checkout)
        return content if content.problems else None

    def _leaving(self) -> Content | None:
        paths = () if self._is_restricted else (path for one in self._closure for path in one.paths)
        for path in paths:
            if os.path.lexists(path) and not disk.stays_inside(path, self._checkout.top):
                name = process.relative(path, self._root.file.parent)
                return kustomize.failed(self._label, f"it loads {name}, which is outside the repository")
        return None

    def _listed(self) -> Content | None:
        """Where kustomizations only list files, kustomize would print those, in a time that grows with their square."""
        closure = self._closure
        if self._as_printed or self._is_restricted:
            return None
        if not all(one.only_lists and len(one.resources) == len(one.body.get("resources") or ()) for one in closure):
            return None
        uses = Counter(path for one in closure for path in one.resources)
        folders = {one.file.parent for one in closure[1:]}
        if any(folder in user.file.parents for one in closure for user in (one, self._root) for folder in one.folders):
            return None  # kustomize takes a folder above for a cycle
        files = [path for path in uses if path not in folders]
        if max(uses.values(), default=1) > 1 or not all(disk.is_file_inside(f, self._checkout.top) for f in files):
            return None
        content = Content()
        for path in files:
            content.extend(_read(path, self._checkout))
        identities = {(m.api_version, m.kind, m.namespace or "default", m.name) for m in content.manifests}
        is_sound = not content.problems and len(identities) == len(content.manifests)
        return content if is_sound and all(map(_passes_unchanged, content.manifests)) else None

    def _raise_obstacle(self) -> None:
        for one in self._closure:
            if one.programs:
                raise UnavailableError(f"it runs the plugin {one.programs[0]}", _PIPE_IT)
            if one.body.get("helmChartInflationGenerator"):
                raise UnavailableError("it uses helmChartInflationGenerator", "`kustomize edit fix` updates it.")
        if not self._side.may_pull and (remote := [name for one in self._closure for name in one.remote]):
            reason = f"it uses {without_credentials(remote[0])}"
            raise UnavailableError(reason, "Pass --pull to let kustomize download it.")
        if kustomize.program() is None:
            raise UnavailableError(kustomize.NO_PROGRAM, "Install one of them.")

    @cached_property
    def _edits(self) -> dict[Path, Edited]:
        """How the kustomizations differ from their files."""
        written = self._side.kustomizations.at(self._root.file.parent)
        is_as_written = written is self._root and (self._is_restricted or bool(self._root.resources))
        edits = {} if is_as_written else {self._root.file: Edited(self._root.body)}
        namespaces: dict[Path, str] = {}
        for one in self._closure:
            namespace = text_at(one.body, "namespace") or namespaces.get(one.file.parent, "")
            namespaces |= dict.fromkeys(one.resources, namespace)
            if needs_programs(one):
                from lintkit.discovery.kustomize.generators import Generators

                generators = Generators(one, namespace, self._side, self._checkout)
                edits[one.file] = generators.edit()
                self._made.extend(generators.content)
                self._unknown += generators.unknown
        return edits

    def _missing_file(self, errors: str) -> Content | None:
        """The commonest fault. kustomize takes several clauses to say it, and never says which file names it."""
        if not _NO_SUCH_FILE.search(errors):
            return None
        named = ((one, path) for one in self._closure for path in one.paths[1:])
        for one, path in named:
            if path.name in errors and not os.path.lexists(path):
                place = mention_of(path, one, self._checkout.label(one.file))
                said = f"{process.relative(path, self._checkout.top)} does not exist"
                help = "Add it, or take it out of the list that names it."
                return kustomize.failed(self._label, said, help, related_places=(place,) if place else ())
        return None

    def _bad_literal(self, errors: str) -> str:
        """Reports hide the literals that kustomize quotes, but a ConfigMap's are no secret."""
        generators = (each for one in self._closure for each in list_at(one.body, "configMapGenerator"))
        for literal in (text for each in generators for text in list_at(each, "literals")):
            if f"invalid literal source {literal}, expected" in errors:
                return f"the literal {literal} of a configMapGenerator is not written as key=value"
        return ""


def needs_programs(one: Kustomization) -> bool:
    """Whether kustomize would start helm or a plugin to generate objects."""
    return bool(one.helm_charts) or any(map(is_program, one.generators))


def built_alone(unit: Unit, side: Side) -> Content:
    """A kustomization that no deployer's object leads to."""
    build = build_alone(unit, side)
    return build.content() if kustomize.program() else build.as_written()


def build_alone(unit: Unit, side: Side) -> Build:
    """One that holds Flux's objects is Flux's to build."""
    closure = side.kustomizations.closure(unit.path)
    around = os.path.commonpath([disk.normal(unit.boundary), *(one.file.parent for one in closure)])
    checkout = Checkout(disk.repository_top(unit.path) or Path(around), unit.label_of)
    for path in (path for one in closure for path in one.paths):
        if path.is_symlink() and not disk.stays_inside(path, disk.repository_top(unit.path) or unit.boundary):
            raise LimitError(f"{path} is a link that leads outside {unit.boundary}.")
    is_flux = any(_FLUX.search(side.read(file)) for file in files_of(closure))
    is_inside = all(disk.is_below(path, checkout.top) for one in closure for path in one.paths)
    # Only as kustomize prints it does an object count as one whose variables some other tool fills in.
    has_variables = any(_has_variables(side.read(file)) for file in files_of(closure))
    return Build(side, checkout, closure, None, has_variables, is_restricted=not (is_flux and is_inside))


def _has_variables(text: bytes) -> bool:
    """Those in the descriptions of Flux's own CRDs are examples."""
    return any(b"${" in part and not CRD.search(part) for part in text.split(b"\n---")) if b"${" in text else False


def _as_written(closure: list[Kustomization], checkout: Checkout) -> Content:
    message = f"The kustomization was not built: {kustomize.NO_PROGRAM}, so its resources were read without its patches"
    problem = Diagnostic.at(
        NOT_CHECKED, message, "Install one of them.", Place(checkout.label(closure[0].file)), "note"
    )
    content = Content.of(problems=[problem], partial=True)
    for path in (path for one in closure for path in one.resources if path.is_file()):
        content.extend(plain.read(File(path, checkout.label(path), walked=True), by_kubectl=False))
    content.uncertainty = "kustomize was not run, and a patch may mend this"
    return content


def _read(path: Path, checkout: Checkout) -> Content:
    return plain.read(File(path, checkout.label(path), walked=False), by_kubectl=False)


def _passes_unchanged(manifest: Manifest) -> bool:
    from lintkit.manifest.repeated_keys import repeated_key

    is_named = bool(manifest.kind and manifest.name) and not manifest.root
    return is_named and _LOCAL_CONFIG not in manifest.annotations and not repeated_key(manifest.source.text)
