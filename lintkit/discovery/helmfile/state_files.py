"""What can be told from a helmfile's text, which may be a template and so no YAML."""

import re
from pathlib import Path

from lintkit.discovery.side import Side
from lintkit.manifest.places import Place
from lintkit.sources import disk, recognition

_BLOCK = r"^{}:(.*(?:\n(?:[ \t#-].*|\{{\{{.*|)$)*)"
_FILE = re.compile(r"[\w./-]+\.(?:ya?ml|gotmpl)\b")
_GLOB = re.compile(r"[\w./*-]+\.(?:ya?ml|gotmpl)\b")
_KEY = re.compile(r"^( +)([\w.-]+):", re.M)
_FLOW_KEY = re.compile(r"([\w.-]+) *:|([{}])")


def environments(file: Path, side: Side) -> list[str]:
    """Those that the helmfile or its bases define. With none, helmfile has one, called `default`."""
    texts = {path: _text(path, side) for path in _own_files(file)}
    bases = [disk.normal(p.parent / name) for p, text in texts.items() for name in _FILE.findall(_block("bases", text))]
    blocks = (_block("environments", text) for text in (*texts.values(), *(_text(base, side) for base in bases)))
    return list(dict.fromkeys(name for block in blocks for name in _keys(block))) or ["default"]


def nested(file: Path, side: Side) -> set[Path]:
    """The state files that it deploys through `helmfiles`."""
    blocks = ((path.parent, _block("helmfiles", _text(path, side))) for path in _own_files(file))
    patterns = ((folder, name) for folder, block in blocks for name in _GLOB.findall(block) if name[0] != "/")
    return {disk.normal(path) for folder, name in patterns for path in folder.glob(name.replace("**", "*"))} - {file}


def inputs(file: Path, side: Side) -> frozenset[Path]:
    """The files that it may read: those that it names, and all YAML below its folder that is no manifest or chart."""
    own = _own_files(file)
    named = {disk.normal(path.parent / name) for path in own for name in _FILE.findall(_text(path, side))}
    folders = list(disk.folders_below(file.parent))
    charts = {folder for folder in folders if (folder / "Chart.yaml").is_file()}
    beside = (Path(e.path) for f in folders if charts.isdisjoint((f, *f.parents)) for e in disk.entries(f))
    settings = {path for path in beside if _FILE.search(path.name) and not path.name.startswith(".")}
    found = {*own, *named, *(path for path in settings if not recognition.looks_like_manifests(_text(path, side)))}
    return frozenset(path for path in found if disk.is_file_inside(path, side.top))


def place_of(release: str, file: Path, side: Side) -> Place:
    text = _text(file, side)
    releases = max(text.find("releases:"), 0)
    found = re.compile(rf"""\bname: *["']?{re.escape(release)}(?![\w.-])""").search(text, releases)
    return Place(side.label(file), text.count("\n", 0, found.start()) + 1 if found else None)


def _own_files(file: Path) -> list[Path]:
    """helmfile.d is a folder of state files."""
    return [Path(entry.path) for entry in disk.entries(file) if entry.is_file()] if file.is_dir() else [file]


def _text(path: Path, side: Side) -> str:
    data = side.read(path) if path.is_relative_to(side.top) else b""
    return disk.decode(data, errors="replace").replace("\r\n", "\n")


def _block(key: str, text: str) -> str:
    return "\n".join(part.partition("\n---")[0] for part in re.findall(_BLOCK.format(key), text, re.M))


def _keys(block: str) -> list[str]:
    if not block.lstrip(" ").startswith("{"):
        found = _KEY.findall(block)
        return [name for indent, name in found if indent == found[0][0]]
    names, depth = [], 0
    for name, brace in _FLOW_KEY.findall(block):
        depth += {"{": 1, "}": -1, "": 0}[brace]
        names += [name] if name and depth == 1 else []
    return names
