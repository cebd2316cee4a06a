"""The values and patches of helmfile's releases. lintkit reads plain files itself, and helmfile renders templates."""

import json
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from lintkit.discovery.declaration import DeclarationError, UnavailableError
from lintkit.discovery.helmfile.program import PIPE_IT, Helmfile, HelmfileRun, State
from lintkit.manifest import documents, placeholders
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.places import Place
from lintkit.manifest.values import Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.render import values
from lintkit.render.values import Argument, Arguments
from lintkit.sources import disk
from lintkit.sources.remote import without_credentials

_LOOKED_UP = re.compile(rf"ref\+\w+://|ENC\[AES256_GCM,|{placeholders.TEXT}")
_FIELDS = ("values", "secrets", "strategicMergePatches", "jsonPatches")
_TEMPLATE = ".gotmpl"
# What a template can read of its release and of its state.
_OF_RELEASE = ("name", "namespace", "chart", "version", "labels", "kubeContext")
_OF_STATE = ("namespace", "kubeContext")


class Templates:
    """Renders the values templates of all releases of a helmfile in one run.

    helmfile gives up on a state at its first failure, so each release gets a state of its own.
    """

    def __init__(self, helmfile: Helmfile) -> None:
        self.helmfile = helmfile
        self.files: set[Path] = set()
        self._states: list[str] = []

    def add(self, release: JsonObject, state: State, files: list[Path]) -> int:
        """The number by which to ask for them, once all have been added."""
        self.files.update(files)
        name = self.helmfile.environment
        context = text_at(state.body, "environments", name, "kubeContext")
        own = {key: release[key] for key in _OF_RELEASE if key in release}
        # helmfile prepares no chart for a release that is not installed.
        own |= {"installed": False, "values": [str(file) for file in files]}
        body = {key: state.body[key] for key in _OF_STATE if key in state.body} | {"releases": [own]}
        self._states.append(
            f"environments:\n  {json.dumps(name)}:\n    kubeContext: {json.dumps(context)}\n    values:\n"
            f"    -{textwrap.indent(state.values, '      ')}\n---\n{json.dumps(body)}\n"
        )
        return len(self._states) - 1

    def rendered(self, number: int) -> list[Json] | None:
        """None if one of them fails."""
        state = next((state for state in self.build.states if state.file.stem == str(number)), None)
        return list_at(state.body, "releases", 0, "values") if state else None

    def failure(self, number: int) -> UnavailableError | DeclarationError:
        """A run tells of one failure alone."""
        is_only = len(self._states) - len(self.build.states) == 1
        build = self.build if is_only else self.helmfile.embed([self._states[number]])
        return build.failure or UnavailableError("helmfile did not render its values", PIPE_IT)

    @cached_property
    def build(self) -> HelmfileRun:
        return self.helmfile.embed(self._states) if self._states else HelmfileRun([], frozenset(), None)


class ReleaseValues:
    """`place` is the release's line in its state file."""

    def __init__(self, release: JsonObject, state: State, templates: Templates, place: Place, label: str) -> None:
        self._release, self._state, self._templates, self._place, self._label = release, state, templates, place, label
        self._helmfile, self._side = templates.helmfile, templates.helmfile.side
        entries = ((field, entry) for field in _FIELDS for entry in list_at(release, field))
        self._paths = {(field, entry): self._path(field, entry) for field, entry in entries if isinstance(entry, str)}
        set_files = (self._path("set", name) for entry in list_at(release, "set") if (name := text_at(entry, "file")))
        self.files = frozenset(filter(None, (*self._paths.values(), *set_files)))
        self.templates = sorted({path for path in self._paths.values() if path and path.name.endswith(_TEMPLATE)})
        self._number = templates.add(release, state, self.templates) if self.templates else None

    @property
    def rendered(self) -> list[Json] | None:
        return [] if self._number is None else self._templates.rendered(self._number)

    @cached_property
    def arguments(self) -> Arguments:
        """In helmfile's order, which is Helm's. May raise UnavailableError or DeclarationError."""
        files = (self._argument(field, entry) for field in _FIELDS[:2] for entry in self._present(field))
        options = (self._assignment(field, entry) for field in ("set", "setString") for entry in self._entries(field))
        given = (*options, *map(self._from_variable, self._entries("env")))
        return (*files, *(argument._replace(holder=self._place) for argument in given if argument))

    def patches(self, field: str) -> list[Json]:
        return [patch for entry in self._present(field) for patch in self._documents(field, entry)]

    def secrets(self) -> list[str]:
        """Those of its secrets files that are not encrypted."""
        paths = (path for (field, _), path in self._paths.items() if field == "secrets" and path)
        held = [Argument("--values", "", self._side.read(path)) for path in paths]
        held += (values.inline("", each) for each in list_at(self._release, "secrets") if not isinstance(each, str))
        return [text for _, text in values.leaves(tuple(held)) if not _LOOKED_UP.search(text)]

    def unseen(self) -> str:
        if missing := [name for (field, name), path in self._paths.items() if field == "secrets" and not path]:
            return f"its secrets file {missing[0]} is not in the repository"
        has_placeholder = any(placeholders.is_in(text) for _, text in values.leaves(self.arguments))
        return "some of its values are secrets that lintkit does not look up" if has_placeholder else ""

    def _entries(self, field: str) -> list[Json]:
        return list_at(_with_placeholders(self._release.get(field)))

    def _path(self, field: str, name: str) -> Path | None:
        """None for a file that the repository does not have, or that git-crypt has made unreadable."""
        prefix = text_at(self._release, "valuesPathPrefix") if field in _FIELDS[:2] else ""
        path = disk.normal(self._state.file.parent / f"{prefix}{name}")
        if "*" in path.name and disk.stays_inside(path.parent, self._side.top):
            path = next(iter(sorted(path.parent.glob(path.name.replace("**", "*")))), path)
        is_there = disk.is_file_inside(path, self._side.top) and not self._side.read(path).startswith(b"\0GITCRYPT")
        return path if is_there else None

    def _present(self, field: str) -> Iterator[Json]:
        """Secrets are often kept elsewhere, and the release is then judged without them."""
        handler = self._release.get("missingFileHandler") or self._state.body.get("missingFileHandler") or "Error"
        for entry in list_at(self._release, field):
            if not isinstance(entry, str) or self._paths[field, entry]:
                yield entry
            elif field != "secrets" and (handler == "Error" or "://" in entry):
                help = "Correct the path, which starts at the state file, or put the file there before lintkit runs."
                raise UnavailableError(f"it needs {without_credentials(entry)}, which is not in the repository", help)

    def _argument(self, field: str, entry: Json) -> Argument:
        path = self._paths[field, entry] if isinstance(entry, str) else None
        if path and path not in self.templates and not _LOOKED_UP.search(self._text(path)):
            return Argument("--values", self._side.label(path), self._side.read(path))
        merged = _with_placeholders(mapping_at(next(iter(self._documents(field, entry)), None)))
        place = Place(self._side.label(path)) if path else self._place
        return values.inline(f"{self._label} values", merged)._replace(holder=place)

    def _documents(self, field: str, entry: Json) -> list[Json]:
        path = self._paths[field, entry] if isinstance(entry, str) else None
        if path is None:
            return [entry]
        if path in self.templates:
            return [self._rendered_or_failure[self.templates.index(path)]]
        try:
            return list(filter(None, (parse(document.text) for document in documents.split(self._text(path)))))
        except ParseError:
            raise DeclarationError(f"{self._side.label(path)} is not valid YAML", "Correct the file.") from None

    @cached_property
    def _rendered_or_failure(self) -> list[Json]:
        if (rendered := self.rendered) is not None:
            return rendered
        assert self._number is not None
        unset = self._helmfile.unset_in(self.templates)
        raise self._helmfile.needing(unset, self._templates.files) if unset else self._templates.failure(self._number)

    def _text(self, path: Path) -> str:
        return disk.decode(self._side.read(path), errors="replace")

    def _assignment(self, field: str, entry: Json) -> Argument | None:
        """helmfile passes nothing for an entry without a value."""
        name, as_string = text_at(entry, "name"), field == "setString"
        if value := text_at(entry, "value"):
            return _escaped(name, _escape(value), as_string)
        if (file := text_at(entry, "file")) and not as_string:
            if not (path := self._path(field, file)):
                raise UnavailableError(f"it sets {name} from {file}, which is not in the repository", PIPE_IT)
            return Argument("--set-file", f"{name}={file}", self._side.read(path))
        items = ",".join(_escape(str(item)) for item in list_at(entry, "values"))
        return _escaped(name, f"{{{items}}}", as_string) if dig(entry, "values") else None

    def _from_variable(self, entry: Json) -> Argument:
        variables = self._helmfile.variables
        if (variable := text_at(entry, "value")) not in variables:
            raise self._helmfile.needing({variable}, self._templates.files)
        return _escaped(text_at(entry, "name"), _escape(variables[variable]), as_string=False)


def _escape(text: str) -> str:
    return re.sub(r"[{},]", r"\\\g<0>", text)


def _escaped(name: str, value: str, as_string: bool) -> Argument:
    return Argument("--set-string" if as_string else "--set", f"{_escape(name)}={value}")


def _with_placeholders(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _with_placeholders(item) for key, item in value.items() if key != "sops"}
    if isinstance(value, list):
        return [_with_placeholders(item) for item in value]
    return placeholders.TEXT if isinstance(value, str) and _LOOKED_UP.search(value) else value
