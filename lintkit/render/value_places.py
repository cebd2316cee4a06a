"""The line at which the user wrote a value."""

import re
from collections.abc import Sequence
from itertools import chain

from lintkit.manifest.places import Excerpt, Place
from lintkit.manifest.values import FieldPath, dig
from lintkit.render.values import Argument, Holder
from lintkit.sources import disk

_KEY_ALONE = re.compile(r"""\s*(?:- )?["']?[\w./-]+["']?:""")
_ANCHOR = re.compile(r"[:-]\s+&[\w.-]+")
_LITERAL_BLOCK = re.compile(r":\s+\|[-+\d]*\s*(?:#.*)?$")


def places(argument: Argument, paths: Sequence[FieldPath]) -> list[Place | None]:
    """Where each of an argument's keys stands. An option on the command line stands in no file."""
    holder = argument.holder
    if isinstance(holder, Holder):
        return [*_in_manifest(holder, paths, argument.flag == "--values")]
    if holder or argument.flag != "--values":
        return [holder] * len(paths)
    return [*in_file(argument.text, disk.decode(argument.data or b"", errors="replace"), paths)]


def anchored(argument: Argument, paths: Sequence[FieldPath]) -> set[FieldPath] | None:
    """The keys that have a YAML anchor, or lie below one. None if the text that the user wrote is not known."""
    if argument.holder:
        return None
    text = disk.decode(argument.data or b"", errors="replace")
    if argument.flag != "--values" or not _ANCHOR.search(text):
        return set()
    from lintkit.manifest.positions import positions

    steps = {path: [path[:end] for end in range(1, len(path) + 1)] for path in paths}
    lines, found = text.split("\n"), positions(text, chain.from_iterable(steps.values()))
    holders = {path for path, (line, _, _) in found.items() if _ANCHOR.search(lines[min(line, len(lines)) - 1])}
    return {path for path in paths if not holders.isdisjoint(steps[path])}


def in_file(file: str, text: str, paths: Sequence[FieldPath], first_line: int = 1) -> list[Place]:
    """The excerpts show a key and never its value, which may be a password."""
    from lintkit.manifest.positions import positions

    lines, found = text.split("\n"), positions(text, paths)
    result = []
    for path in paths:
        line, column, _ = found[path]
        number = first_line + line - 1
        result.append(Place(file, number, column, excerpt=_key_excerpt(lines[min(line, len(lines)) - 1], number)))
    return result


def _in_manifest(holder: Holder, paths: Sequence[FieldPath], is_document: bool) -> list[Place]:
    manifest, field = holder
    written = dig(manifest.body, *field)
    is_tree = is_document and isinstance(written, dict)
    fields = [field + path if is_tree else field for path in paths]
    source = manifest.source
    if source.origin:
        traced = source.origin.trace([(manifest, path) for path in fields])
        outer = [place or Place(source.file) for place in traced]
    else:
        outer = in_file(source.file, source.text, [manifest.root + path for path in fields], source.first_line)
    if is_document and isinstance(written, str) and _is_literal_block(holder):
        return list(map(_within_block, outer, in_file(source.file, written, paths)))
    return [_key_only(place) for place in outer]


def _is_literal_block(holder: Holder) -> bool:
    """Only in a `|` block does each line of the string stand on a line of the file."""
    from lintkit.manifest.positions import positions

    text, path = holder.manifest.source.text, holder.manifest.root + holder.path
    line = positions(text, [path])[path].line
    return _LITERAL_BLOCK.search("".join(text.split("\n")[line - 1 : line])) is not None


def _within_block(block: Place, inner: Place) -> Place:
    if block.line is None or inner.line is None:
        return block
    line = block.line + inner.line
    return Place(block.file, line, excerpt=inner.excerpt and inner.excerpt._replace(first_line=line))


def _key_only(place: Place) -> Place:
    excerpt = place.excerpt
    return place._replace(excerpt=excerpt and _key_excerpt(excerpt.lines[0], excerpt.first_line))


def _key_excerpt(line: str, number: int) -> Excerpt | None:
    key = _KEY_ALONE.match(line)
    if not key or line[key.end() :].lstrip().startswith("{"):
        return None
    start = len(key[0]) - len(key[0].lstrip())
    return Excerpt(number, (key[0],), start, key.end() - start)
