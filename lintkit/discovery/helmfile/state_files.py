"""What can be told from a helmfile's text, which may be a template and so no YAML. Nothing is run for it."""

import fnmatch
import glob
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lintkit.discovery.side import Side
from lintkit.manifest.places import Place
from lintkit.sources import disk, helmfiles

_BLOCK = r"^{}:(.*(?:\n(?:[ \t#-].*|\{{\{{.*|)$)*)"
_KEY = re.compile(r"^( +)([\w.-]+):", re.M)
_FLOW_KEY = re.compile(r"([\w.-]+) *:|([{}])")
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*", re.M)
_ACTION = re.compile(r"\{\{\s*`\{\{.*?\}\}`\s*\}\}|\{\{.*?\}\}")
_STRING = re.compile(r'"([\w./*%@+-]+)"')
_WORD = re.compile(r"[\w./*@+-]+")
_FILE_ENDING = re.compile(r"\.[A-Za-z]\w*\*?$|/\*$")
_CHART = re.compile(r"""\b(?:chart|directory): *["']?([\w./*-]+)""")
_NESTED = re.compile(r"""(?:(?:^ *-|[\[,]) *|\bpath: *)["']?(?!\w+:)([\w./*@+-]+)""", re.M)
_LOCK_FILE = re.compile(r"""^lockFilePath: *["']?([\w./*@+-]+)""", re.M)
# With no name in quotes, the folder is computed, and the one that the path starts from stands for it.
_LISTED_FOLDER = re.compile(r"""\breadDir(?:Entries)?\b *(?:["`]([^"`]*)["`])?""")
_STATE_SUFFIXES = ("*.y*ml", "*.y*ml.gotmpl")


def roots(files: Sequence[Path], side: Side) -> list[Path]:
    """Those that are no part of another: a base, a nested state, a file of a helmfile.d or one that is read in."""
    parts = {file: _parts(file, side) for file in files}

    def is_part(file: Path, other: Path) -> bool:
        is_named = file.parent == other or not parts[other].isdisjoint(_own_files(file))
        return is_named and (file.parent == other or parts[file].isdisjoint(_own_files(other)))

    return [file for file in files if not any(is_part(file, other) for other in files if other != file)]


def environments(file: Path, side: Side) -> list[str]:
    """Those that each state file or its bases define. With none, helmfile has one, called `default`."""
    names = []
    for own in _own_files(file):
        bases = _matches(own.parent, _words(_block("bases", _text(own, side))), side)
        blocks = (_block("environments", _text(path, side)) for path in (own, *bases))
        names += [name for block in blocks for name in _keys(block)] or ["default"]
    return list(dict.fromkeys(names))


def inputs(file: Path, side: Side) -> frozenset[Path]:
    """The files and folders that it may read: all that a word in it, or in a template that it names, can mean.

    What a template computes stands for any name. A templated state file may take the whole path of a values file or
    a chart from its environment's values, and then the words of plain files count too.
    """
    found: set[Path] = set()
    own, has_templates = _own_files(file), False
    # Paths start at the file that names them, or at a state file above it.
    pending = [(path, frozenset([path.parent])) for path in own]
    while pending:
        path, above = pending.pop()
        if path in found:
            continue
        found.add(path)
        is_template = path.name.endswith((".gotmpl", ".tpl"))
        is_state = path in own or helmfiles.is_state(path.name, side.read(path).decode(errors="replace"))
        is_base = re.search(rb"(?m)^(?:environments|templates|bases):", side.read(path)) is not None
        if not (is_state or is_template or is_base or has_templates):
            continue
        text, folders = _text(path, side), above | {path.parent} if is_state or is_template else above
        has_templates |= is_state and "{{" in text
        words, charts = _words(text) | {"_*.tpl"}, set(_CHART.findall(_ACTION.sub("*", text)))
        for folder in folders:
            named = [*_matches(folder, words, side), *(_nested(folder, text, side) if is_state else ())]
            pending += ((each, folders) for each in named if each not in found)
            local = (chart for chart in _expanded(folder, charts, side) if chart.is_dir())
            found.update(part for chart in local for part in _chart_inputs(chart, side))
            listed = (disk.normal(folder / name) for name in _LISTED_FOLDER.findall(text))
            found.update(each for each in listed if each.is_relative_to(side.top))
        found.update(path.parent.glob("*.lock") if is_state else ())
    return frozenset(found)


def place_of(release: str, file: Path, side: Side) -> Place:
    text = _text(file, side)
    releases = max(text.find("releases:"), 0)
    found = re.compile(rf"""\bname: *["']?{re.escape(release)}(?![\w.-])""").search(text, releases)
    return Place(side.label(file), text.count("\n", 0, found.start()) + 1 if found else None)


def _parts(file: Path, side: Side) -> set[Path]:
    parts: set[Path] = set()
    for own in _own_files(file):
        text = _text(own, side)
        read_in = (name for action in _ACTION.findall(text) if "readFile" in action for name in _words(action))
        parts.update(_matches(own.parent, {*_words(_block("bases", text)), *read_in}, side))
        parts.update(_nested(own.parent, text, side))
    return parts


def _nested(folder: Path, text: str, side: Side) -> list[Path]:
    """The state files that `helmfiles` names, by themselves or by their folder."""
    entries = _NESTED.findall(_ACTION.sub("*", _block("helmfiles", text)))
    paths = _expanded(folder, (entry for entry in entries if entry.strip("*./")), side)
    return [own for path in paths for own in _own_files(path)]


def _chart_inputs(folder: Path, side: Side) -> frozenset[Path]:
    return side.chart_inputs(folder) if (folder / "Chart.yaml").is_file() else frozenset([folder])


def _words(text: str) -> set[str]:
    """Those that look like the name of a file, with `*` for what a template fills in."""
    strings = (re.sub(r"%\w", "*", name) for action in _ACTION.findall(text) for name in _STRING.findall(action))
    plain = _ACTION.sub("*", text)
    words = filter(_FILE_ENDING.search, {*_WORD.findall(plain), *strings})
    return {*words, *_LOCK_FILE.findall(plain)}


def _matches(folder: Path, patterns: set[str], side: Side) -> list[Path]:
    return [path for path in _expanded(folder, sorted(patterns), side) if path.is_file()]


def _expanded(folder: Path, patterns: Iterable[str], side: Side) -> Iterator[Path]:
    """Most words name nothing, and a big helmfile has thousands, so those are ruled out by their first step."""
    here = {".", "..", *(entry.name for entry in disk.entries(folder))}
    for pattern in (re.sub(r"\*+", "*", each.lstrip("/")) for each in patterns):
        first = pattern.partition("/")[0]
        is_there = fnmatch.filter(here, first) if "*" in first else first in here
        if is_there and disk.normal(folder / pattern).is_relative_to(side.top):
            found = (disk.normal(folder / name) for name in sorted(glob.glob(pattern, root_dir=folder)))  # noqa: PTH207
            yield from (path for path in found if disk.stays_inside(path, side.top))


def _own_files(file: Path) -> list[Path]:
    """helmfile.d is a folder of state files."""
    return sorted(path for suffix in _STATE_SUFFIXES for path in file.glob(suffix)) if file.is_dir() else [file]


def _text(path: Path, side: Side) -> str:
    data = side.read(path) if path.is_relative_to(side.top) else b""
    return _COMMENT.sub("", disk.decode(data, errors="replace").replace("\r\n", "\n"))


def _block(key: str, text: str) -> str:
    return "\n".join(part.partition("\n---")[0] for part in re.findall(_BLOCK.format(key), text, re.M))


def _keys(block: str) -> list[str]:
    if not re.match(r" *\{(?!\{)", block):
        found = _KEY.findall(block)
        return [name for indent, name in found if indent == found[0][0]]
    names, depth = [], 0
    for name, brace in _FLOW_KEY.findall(block):
        depth += {"{": 1, "}": -1, "": 0}[brace]
        names += [name] if name and depth == 1 else []
    return names
