"""A chart's files in memory, from a folder or an archive, with its subcharts unpacked."""

import codecs
import json
import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lintkit import limits
from lintkit.catalog import table
from lintkit.diagnostic import Diagnostic
from lintkit.errors import LimitError
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.places import Place, line_excerpt
from lintkit.manifest.values import Json, JsonObject, list_at, mapping_at, text_at
from lintkit.render import lookups
from lintkit.render.values import Arguments
from lintkit.sources import archive, disk
from lintkit.sources.content import INVALID_YAML, RENDER_FAILED, UnreadableError
from lintkit.template import lexer

# .helmignore, with Helm's own reading of it, which is not git's.

_DEFAULT = "templates/.?*"
_TOKEN = re.compile(r"\\.|\[\^?(?:\\.|[^\]\\])+\]|.")


class _IgnoreLine(NamedTuple):
    pattern: re.Pattern[str]
    negated: bool
    folders_only: bool
    whole_path: bool


class HelmIgnore:
    """Raises ValueError for a line that Helm refuses."""

    def __init__(self, text: str) -> None:
        lines = [line.strip() for line in text.splitlines()]
        self.rules = [_rule(line) for line in [*lines, _DEFAULT] if line and not line.startswith("#")]

    def ignores(self, path: str, is_folder: bool) -> bool:
        for rule in self.rules:
            subject = path if rule.whole_path else path.rpartition("/")[2]
            matches = (is_folder or not rule.folders_only) and rule.pattern.fullmatch(subject) is not None
            # `!x` does not bring x back: it ignores everything that is not x.
            if matches != rule.negated:
                return True
        return False


def _rule(line: str) -> _IgnoreLine:
    if "**" in line:
        raise ValueError(f"`{line}` uses **, which Helm does not support")
    glob = line.removeprefix("!").removesuffix("/")
    tokens = _TOKEN.findall(glob.removeprefix("/"))
    try:
        pattern = re.compile("".join(map(_regex, tokens)))
    except re.error:
        raise ValueError(f"`{line}` is not a valid pattern") from None
    return _IgnoreLine(pattern, line.startswith("!"), line.endswith("/"), "/" in glob)


def _regex(token: str) -> str:
    if token.startswith("["):
        return token[0] + token[1:].replace("[", r"\[")
    return {"*": "[^/]*", "?": "[^/]"}.get(token) or re.escape(token[-1])


_HOOK_EVENTS = re.compile(r"""helm\.sh/hook["']?: *["']?([\w, -]*)""")
_DATA_FILE = re.compile(r"(?!templates/|crds/)[^/]+/")
_README = re.compile(r"[^/]+\.md(?:\.gotmpl)?")
_READS_README = re.compile(rb"""Files(?:\s*(?:\}\}|-\}\}|\|)|\.\w+\s+["`](?:\*+["`]|[^"`/]*\.md))""")
_CRD_FILE = re.compile(r"crds/.*\.(?:ya?ml|json)", re.I | re.S)


class Chart:
    """`label` is the chart's folder as reports name it; `on_disk` says that its files can be opened there."""

    def __init__(self, label: str, files: dict[str, bytes], subcharts: "list[Chart]", on_disk: bool) -> None:
        self.label, self.files, self.subcharts, self.on_disk = label, files, subcharts, on_disk
        self.metadata = mapping_at(self.document("Chart.yaml"))
        self.name = text_at(self.metadata, "name")
        self.version = _text(self.metadata.get("version"))
        self.app_version = _text(self.metadata.get("appVersion"))
        self.is_library = self.metadata.get("type") == "library"
        self._original: Chart | None = None

    @property
    def is_local(self) -> bool:
        """Whether it is the user's to edit: a folder, and not one that was downloaded."""
        return self.on_disk and "://" not in self.label

    @property
    def original(self) -> "Chart":
        """As it was loaded, before `with_files` put the installed release's defaults in it, for example."""
        return self._original or self

    def path(self, name: str) -> str:
        return name if self.label == "." else f"{self.label}/{name}"

    def text(self, name: str) -> str:
        return self.files.get(name, b"").decode(errors="replace")

    def document(self, name: str) -> Json:
        try:
            return parse(disk.decode(self.files.get(name, b"")))
        except LimitError as error:
            raise LimitError(f"{self.path(name)} {error}.") from None
        except UnicodeDecodeError:
            raise UnreadableError(_unloadable(self.path(name), "it is not UTF-8 text")) from None
        except ParseError as error:
            message, place = f"The text is not valid YAML: {error.reason}", self.place(name, error.line, error.column)
            raise UnreadableError(
                Diagnostic.at(INVALID_YAML, message, "Helm cannot load the chart until it is.", place)
            ) from None

    def place(self, name: str, line: int | None = None, column: int | None = None) -> Place:
        text = self.text(name)
        lines = text.split("\n")
        if line is None or line > len(lines):
            return Place(self.path(name))
        may_hold_secret = name == "values.yaml" or re.search(r"kind:\W*Secret", text)
        excerpt = None if may_hold_secret else line_excerpt(lines[line - 1], line, column)
        return Place(self.path(name), line, column, excerpt=excerpt)

    def place_of(self, name: str, pattern: str) -> Place:
        """The first line of a file that matches `pattern`."""
        found = re.search(pattern, self.text(name), re.M)
        return self.place(name, found.string.count("\n", 0, found.start()) + 1 if found else None)

    @cached_property
    def dependencies(self) -> list[JsonObject]:
        listed = list_at(self.document("requirements.yaml"), "dependencies") or list_at(self.metadata, "dependencies")
        return [entry for entry in listed if isinstance(entry, dict)]

    @property
    def crd_files(self) -> list[str]:
        return [name for name in self.files if _CRD_FILE.fullmatch(name)]

    def with_files(self, files: dict[str, bytes]) -> "Chart":
        changed = Chart(self.label, self.files | files, self.subcharts, self.on_disk)
        changed._original = self.original
        return changed

    def metadata_with(self, fields: Sequence[tuple[str, str]]) -> bytes:
        """Chart.yaml with other values for these fields. Of two equal keys the last wins."""
        text = self.files["Chart.yaml"]
        if fields and not re.search(rb"(?m)^name:", text):  # written as one flow mapping, which takes no more lines
            return json.dumps(self.metadata | dict(fields)).encode()
        return text + "".join(f"\n{key}: {json.dumps(value)}" for key, value in fields).encode()

    def family(self) -> "Iterator[Chart]":
        yield self
        for subchart in self.subcharts:
            yield from subchart.family()

    @cached_property
    def template_text(self) -> bytes:
        """Everything that the template engine may read as code: values are run through `tpl`."""
        named = [item for chart in self.family() for item in chart.files.items()]
        code = [(name, data) for name, data in named if name.startswith("templates/") or b"{{" in data]
        text = b"\n".join(data for name, data in code if not _README.fullmatch(name))
        return b"\n".join(data for _, data in code) if _READS_README.search(text) else text

    @cached_property
    def fingerprint(self) -> int:
        """Equal for two loads of one chart, within one process."""
        return hash(tuple((chart.label, *chart.files.items()) for chart in self.family()))

    @cached_property
    def _uses_lookup(self) -> bool:
        in_templates = any(lexer.calls(text, "lookup") for _, text in self._templates_with(b"lookup"))
        return in_templates or any(chart.data_with_lookups for chart in self.family())

    @cached_property
    def data_with_lookups(self) -> dict[str, bytes]:
        """The values and the files in folders that call `lookup`, rewritten in case `tpl` runs them."""
        rewritten = {
            name: (lookups.rewrite_values if name == "values.yaml" else lookups.rewrite_file)(data)
            for name, data in self.files.items()
            if (name == "values.yaml" or _DATA_FILE.match(name)) and b"lookup" in data
        }
        return {name: data for name, data in rewritten.items() if data != self.files[name]}

    def code_with(self, values: Arguments) -> bytes:
        """The values that a user gives may be run through `tpl` too."""
        texts = (argument.data or os.fsencode(argument.text) for argument in values)
        code = [text for text in texts if b"{{" in text]
        return b"\n".join([self.template_text, *code]) if code else self.template_text

    def looks_up(self, values: Arguments) -> bool:
        return self._uses_lookup or any(lookups.rewrite_argument(argument) != argument for argument in values)

    @cached_property
    def templates_with_unknown_hooks(self) -> frozenset[str]:
        """Helm leaves their objects out of what it prints."""
        known = set(table("helm.yaml")["hook_events"])
        return frozenset(
            path
            for path, text in self._templates_with(b"helm.sh/hook")
            for events in _HOOK_EVENTS.findall(text)
            if not path.rpartition("/")[2].startswith("_") and not known.issuperset(re.findall(r"[\w-]+", events))
        )

    def _templates_with(self, word: bytes) -> Iterator[tuple[str, str]]:
        for chart in self.family():
            found = (name for name, data in chart.files.items() if name.startswith("templates/") and word in data)
            yield from ((chart.path(name), chart.text(name)) for name in found)

    def subchart(self, name: str) -> "Chart | None":
        """The subchart that is rendered under this name or alias."""
        entry = next((entry for entry in self.dependencies if entry.get("alias") == name), {"name": name})
        named = [chart for chart in self.subcharts if chart.name == entry.get("name")]
        return next((chart for chart in named if chart.version == entry.get("version")), named[0] if named else None)

    def packaged(self, helm_path: str) -> str:
        """A file's name in the archive that `helm package` writes, where subcharts go by their names, not aliases."""
        name, _, below = helm_path.partition("/charts/")[2].partition("/")
        subchart = self.subchart(name) if name else None
        if subchart is None:
            return f"{self.name}/{helm_path.partition('/')[2]}"
        return f"{self.name}/charts/{subchart.packaged(f'{name}/{below}')}"

    def resolve(self, helm_path: str) -> "tuple[Chart, str]":
        """The chart and file behind a name such as `shop/charts/db/templates/a.yaml`."""
        chart, rest = self, helm_path.partition("/")[2]
        while rest.startswith("charts/"):
            name, _, below = rest.removeprefix("charts/").partition("/")
            if (subchart := chart.subchart(name)) is None:
                break
            chart, rest = subchart, below
        return chart, rest


def load(path: Path, label: str, boundary: Path) -> Chart:
    """Raises UnreadableError for a chart that Helm could not load."""
    budget = archive.Budget(label)
    if not path.is_dir():
        return _from_archive(disk.read_bytes(path, limits.ARCHIVE_BYTES), label, budget, 0)
    ignore_file = path / ".helmignore"
    try:
        readable = disk.is_file_inside(ignore_file, boundary)
        ignore = HelmIgnore(disk.read_bytes(ignore_file).decode("utf-8-sig", "replace") if readable else "")
    except ValueError as error:
        raise UnreadableError(_unloadable(f"{label}/.helmignore", str(error))) from None
    files = dict(_folder_files(path, "", ignore, boundary, budget, (os.path.realpath(path),)))
    return _assemble(label, files, True, budget, 0)


def _folder_files(
    folder: Path, prefix: str, ignore: HelmIgnore, boundary: Path, budget: archive.Budget, above: tuple[str, ...]
) -> Iterator[tuple[str, bytes]]:
    for entry in disk.entries(folder):
        name, path = prefix + entry.name, Path(entry.path)
        is_folder = os.path.isdir(path)  # noqa: PTH112 (unlike pathlib's, this one takes a link loop)
        if entry.name == ".git" or ignore.ignores(name, is_folder):
            continue
        if entry.is_symlink() and not disk.stays_inside(path, boundary):
            raise LimitError(f"{path} is a link that leads outside {boundary}; name a folder that holds both ends.")
        budget.spend(0, 1)
        if not is_folder:
            yield name, _file_data(path, budget)
        elif (real := os.path.realpath(path)) in above or len(above) > limits.NESTING:
            raise LimitError(f"{path} is part of a loop of links, or is nested too deeply.")
        else:
            yield from _folder_files(path, f"{name}/", ignore, boundary, budget, (*above, real))


def _file_data(path: Path, budget: archive.Budget) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113
        raise UnreadableError(_unloadable(str(path), "it is a broken link, or not a regular file"))
    data = disk.read_bytes(path, limits.UNPACKED_BYTES)
    budget.spend(len(data), 0)
    return data


def _from_archive(data: bytes, label: str, budget: archive.Budget, depth: int) -> Chart:
    try:
        top, files = archive.unpack(data, budget)
    except ValueError as error:
        raise UnreadableError(_unloadable(label, str(error))) from None
    return _assemble(f"{label}/{top}", files, False, budget, depth)


def _assemble(label: str, files: dict[str, bytes], on_disk: bool, budget: archive.Budget, depth: int) -> Chart:
    if depth > limits.SUBCHART_DEPTH:
        raise LimitError(f"{budget.label} has subcharts nested more than {limits.SUBCHART_DEPTH} deep.")
    if "Chart.yaml" not in files:
        raise UnreadableError(_unloadable(label, "it has no Chart.yaml"))
    own: dict[str, bytes] = {}
    below: dict[str, dict[str, bytes]] = {}
    for name, data in files.items():
        if not name.startswith("charts/") or name.endswith(".prov"):
            own[name] = data.removeprefix(codecs.BOM_UTF8)
        elif not name.startswith(("charts/_", "charts/.")):
            folder, _, rest = name.removeprefix("charts/").partition("/")
            below.setdefault(folder, {})[rest] = data
    chart = Chart(label, own, [], on_disk)
    for folder, inside in below.items():
        if folder.endswith(".tgz") and "" in inside:
            chart.subcharts.append(_from_archive(inside[""], chart.path(f"charts/{folder}"), budget, depth + 1))
        else:
            chart.subcharts.append(_assemble(chart.path(f"charts/{folder}"), inside, on_disk, budget, depth + 1))
    return chart


def _unloadable(label: str, reason: str) -> Diagnostic:
    help = "Repair or remove it; `helm package` makes a sound archive from a chart's folder."
    return Diagnostic.at(RENDER_FAILED, f"Helm cannot load {label}: {reason}", help, Place(label))


def _text(value: Json) -> str:
    return str(value) if isinstance(value, (str, int, float)) else ""
