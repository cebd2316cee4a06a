"""A copy of the repository in which `helmfile build` finds no hook to run and no secret to look up.

helmfile has no switch for either. So the words that start them are masked in the copy, and put back in its output.
"""

import json
import os
import re
from pathlib import Path

from lintkit import limits
from lintkit.manifest import placeholders
from lintkit.sources import disk
from lintkit.template.lexer import rewrite_calls

# Stands for what a look-up would have given.
LOOKED_UP = f"{placeholders.TEXT}:"
_MASK = "lintkit0mask"
_LARGEST_FILE = 4 * limits.MIB
_NEVER_READ = frozenset((".git", ".terraform", "node_modules", "site-packages", "__pycache__"))
_ONLY_HELM_READS = frozenset(("templates", "crds"))

# A hook's `events`, up to the end of its flow list, or of its line and the list below it.
_EVENTS = re.compile(r"""\bevents["']?[ \t]*:(?:\s*\[[^\]]*\]|.*(?:\n[ \t]*(?:-[ \t].*|#.*)?$)*)""", re.M)
_RUN_BY_BUILD = re.compile(r"\b(?=prepare\b|cleanup\b)")
_COMPUTED = re.compile(r"\{\{|\*\w|\\|:\s*[|>]")
_READ_FILE = re.compile(r'\breadFile\s+"([^"\\]+)"|"([^"\\]+)"\s*\|\s*readFile\b')


def copy(top: Path, destination: Path) -> None:
    for folder, folders, files in os.walk(top):
        skipped = _NEVER_READ | _ONLY_HELM_READS if "Chart.yaml" in files else _NEVER_READ
        folders[:] = [name for name in folders if name not in skipped]
        (destination / Path(folder).relative_to(top)).mkdir(parents=True)
        for path in (Path(folder, name) for name in (*folders, *files)):
            _copy_entry(path, top, destination)


def masked(text: str) -> str:
    """vals looks up every text that holds `ref+`, which environment variables can bring in too."""
    return text.replace("ref+", f"ref{_MASK}+")


def unmasked(text: str) -> str:
    return text.replace(_MASK, "")


def _copy_entry(path: Path, top: Path, destination: Path) -> None:
    copied = destination / path.relative_to(top)
    if path.is_symlink() and not disk.stays_inside(path, top):
        return
    if path.is_symlink() and path.is_dir():
        copied.symlink_to(destination / path.resolve().relative_to(top.resolve()))
    elif path.is_file() and path.stat().st_size <= _LARGEST_FILE:
        text = disk.read_bytes(path).decode(errors="surrogateescape").removeprefix("\ufeff")
        copied.write_bytes(_disarmed(text, path.parent, top).encode(errors="surrogateescape"))


def _disarmed(text: str, folder: Path, top: Path) -> str:
    text = _without_hooks(text)
    if "{{" in text:
        text = _READ_FILE.sub(lambda call: _inlined(call, folder, top), text)
        text = _without_look_ups(text)
    return masked(text)


def _without_hooks(text: str) -> str:
    def mask(events: re.Match[str]) -> str:
        # Events that a template or an alias supplies could be any, so the hook gets none.
        if _COMPUTED.search(events[0]) and "hooks" in text and "command" in text:
            return re.sub(r":.*", ": []", events[0], count=1, flags=re.S) + "\n" * events[0].count("\n")
        return _RUN_BY_BUILD.sub(_MASK, events[0])

    return _EVENTS.sub(mask, text)


def _without_look_ups(text: str) -> str:
    for function in ("fetchSecretValue", "getHostByName"):
        text = rewrite_calls(text, function, f'print "{LOOKED_UP}"')
    return rewrite_calls(text, "expandSecretRefs", "deepCopy")


def _inlined(call: re.Match[str], folder: Path, top: Path) -> str:
    """The switch that turns off `exec` turns off `readFile` too, so a file named in plain is written in."""
    path = folder / (call[1] or call[2])
    if not disk.is_file_inside(path, top):
        return call[0]
    content = _without_look_ups(_without_hooks(disk.read_bytes(path).decode(errors="replace")))
    return f"(print {json.dumps(content, ensure_ascii=False)})"
