"""The examples that a values.yaml holds in its comments."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from textwrap import dedent

from lintkit.errors import LimitError
from lintkit.explore.trees import follow
from lintkit.manifest.parse import ParseError, parse
from lintkit.manifest.values import Json, JsonObject, KeyPath

_KEY = re.compile(r"""( *)["']?([\w./-]+)["']?:(?:\s|$)""")
_COMMENT = re.compile(r"( *)#+(.*)")
_START = re.compile(r"""( *)(?:- +\S|["']?[\w./-]+["']?:(?:\s|$))""")
_LINK = re.compile(r" *- +https?://")
_PROSE = re.compile(r"(?i:refs?|e\.?g\.?|i\.?e\.?|examples?|notes?|see|todo|docs?|warning)|[A-Z][a-z]+")


def examples(text: str, defaults: JsonObject, is_read: Callable[[KeyPath], bool]) -> Iterator[tuple[KeyPath, Json]]:
    """Each example with the value that it is for. `is_read` says whether a template looks at a path."""
    for before, lines, after, is_attached in _comment_blocks(text):
        leftover: list[Json] = []
        for snippet in _snippets(lines):
            key = next(iter(snippet)) if isinstance(snippet, dict) else ""
            if path := _named(key, before, after, is_read):
                yield path, snippet[key]
            else:
                leftover.append(snippet)
        for path in ([before] if is_attached else []) + [after]:
            if path and (example := _joined(leftover, follow(defaults, path), path == before)):
                yield path, example
                break


def _comment_blocks(text: str) -> Iterator[tuple[KeyPath, list[str], KeyPath, bool]]:
    """Each run of comment lines, between the keys around it, and whether it follows the first with no gap."""
    keys: list[tuple[int, str]] = []
    waiting: list[tuple[KeyPath, list[str], bool]] = []
    is_attached = False
    for is_comment, run in groupby(text.splitlines(), lambda line: line.lstrip().startswith("#")):
        if is_comment:
            lines = [found[1] + found[2] for found in map(_COMMENT.match, run) if found]
            waiting.append((tuple(name for _, name in keys), lines, is_attached))
            continue
        for line in run:
            is_attached = bool(line.strip())
            if key := _KEY.match(line):
                keys = [*(above for above in keys if above[0] < len(key[1])), (len(key[1]), key[2])]
                yield from ((path, lines, tuple(name for _, name in keys), flag) for path, lines, flag in waiting)
                waiting = []
    yield from ((path, lines, (), flag) for path, lines, flag in waiting)


def _snippets(lines: list[str]) -> Iterator[Json]:
    """Each entry of a map or list that the lines hold, as a map or list of one."""
    index = 0
    while index < len(lines):
        start, first = _START.match(lines[index]), index
        index += 1
        key = _KEY.match(lines[first])
        while key and _PROSE.fullmatch(key[2]) and index < len(lines) and _LINK.match(lines[index]):
            index += 1
        if not start or (key and _PROSE.fullmatch(key[2])):
            continue
        inner = re.compile(rf"{start[1]}(?: +\S{'|- ' if key else ''})")
        while index < len(lines) and inner.match(lines[index]):
            index += 1
        try:
            snippet = parse(dedent("\n".join(lines[first:index])) + "\n")
        except (ParseError, LimitError):
            continue
        if snippet and isinstance(snippet, (list, dict)) and not _is_prose(snippet):
            yield snippet


def _is_prose(snippet: Json) -> bool:
    """A bullet point, helm-docs' `-- text`, or `name: what it means`."""
    (value, *_) = snippet.values() if isinstance(snippet, dict) else snippet
    if isinstance(snippet, list) and isinstance(value, dict):
        return any(" " in key for key in value)
    return isinstance(value, str) and "\n" not in value and len(re.findall(r"\b[A-Za-z]+ (?=[A-Za-z])", value)) > 1


def _named(key: str, before: KeyPath, after: KeyPath, is_read: Callable[[KeyPath], bool]) -> KeyPath:
    """The value that a commented key stands for: one of its neighbours, or one nearby that the templates read."""
    if not key:
        return ()
    for path in (after, before):
        if key in path:
            return path[: len(path) - path[::-1].index(key)]
    parents = [before, after[:-1], *(before[:length] for length in range(len(before) - 1, -1, -1))]
    return next(((*parent, key) for parent in parents if is_read((*parent, key))), ())


def _joined(snippets: list[Json], default: Json, is_below: bool) -> Json:
    """The snippets as an example for an empty value, if they have its type. A map's stand below its key."""
    if default or not (isinstance(default, (list, dict)) or (default is None and is_below)):
        return None
    items = [item for snippet in snippets if isinstance(snippet, list) for item in snippet]
    if items and (is_below or isinstance(default, list)):
        return items
    entries = {key: value for snippet in snippets if isinstance(snippet, dict) for key, value in snippet.items()}
    return entries if is_below and not isinstance(default, list) else None
