"""The files that a command writes: never one of its inputs, and never half of one."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from lintkit.errors import LintkitError

_INPUT_SUFFIXES = {".yaml", ".yml", ".tpl", ".gotmpl", ".tgz", ".env", ".lock"}
_REPORT_SUFFIXES = {".txt", ".md", ".json", ".sarif", ".xml", ".html", ".sh", ".log", ".out", ".dot", ".mmd", ""}
_OWN_JSON = b'{\n  "version": 1,\n'


def protect_inputs(path: Path, option: str, may_replace: str = "") -> None:
    """`option` is the one that names `path`; `may_replace` is one whose file it is meant to write anew."""
    if not path.is_file():
        return
    named = [each for each in _named_paths({option, may_replace}) if os.path.exists(each)]  # noqa: PTH110
    if any(map(path.samefile, named)) or _looks_like_input(path.resolve()):
        flag = f"--{option.replace('_', '-')}"
        raise LintkitError(f"{flag} would overwrite {path}, which lintkit may read as input: name another file.")


def save(path: Path, text: str, is_private: bool = False) -> None:
    """If the write fails, the old file stays as it was. If `is_private`, only its owner may read a new file."""
    data = text.encode(errors="backslashreplace")
    try:
        # A pipe or /dev/stdout cannot be replaced, only written to.
        if (path.exists() and not path.is_file()) or str(path.parent) in ("/dev", "/dev/fd"):
            with path.open("ab") as stream:
                stream.write(data)
        else:
            _replace(path.resolve(), data, is_private)
    except OSError as error:
        raise LintkitError(f"Cannot write {path}: {error.strerror}.") from None


def _replace(path: Path, data: bytes, is_private: bool) -> None:
    import shutil

    partial = path.with_name(f".lintkit-{os.getpid()}")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            elif is_private:
                partial.chmod(0o600)
            file.write(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _named_paths(except_options: set[str]) -> Iterator[str]:
    context = click.get_current_context()
    for parameter in context.command.params:
        given = context.params.get(parameter.name or "") or ()
        if parameter.name == "set_file":
            yield from (pair.partition("=")[2] for pairs in given for pair in pairs.split(","))
        elif isinstance(parameter.type, click.Path) and parameter.name not in except_options:
            yield from [given] if isinstance(given, str) else given


def _looks_like_input(path: Path) -> bool:
    """Folders, configs and releases bring in files that no option names, so this goes by the file itself."""
    with path.open("rb") as file:
        start = file.read(4096)
    if not start or start.startswith(_OWN_JSON):
        return False
    suffix = path.suffix.lower()
    if suffix == ".json" and ("values" in path.name or b'"apiVersion"' in start):
        return True
    for folder in path.parents:
        if (folder / "Chart.yaml").is_file() and path.relative_to(folder).parts[0] in ("templates", "crds", "files"):
            return True
        if suffix not in _REPORT_SUFFIXES and any((folder / f).is_file() for f in ("Chart.yaml", "kustomization.yaml")):
            return True
    return suffix in _INPUT_SUFFIXES
