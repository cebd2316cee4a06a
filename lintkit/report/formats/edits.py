"""An object's changed fields as people read them: what is added or removed whole is one edit, and a text has lines."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

import yaml12

from lintkit.manifest.values import Json, JsonObject, format_path, shortened
from lintkit.report.finding import FieldChange, ListItem, ObjectChange, PathStep
from lintkit.report.formats.common import counted, printable
from lintkit.report.secrets import Mask

_VERSION_KEY = re.compile(r"(helm\.sh/)?chart|([\w.-]+/)?version", re.I)
_CHECKSUM_KEY = re.compile(r".*(checksum|[-/.]hash\b|sha256).*", re.I)
_IMAGE = re.compile(r"(?!\*+$).*")  # on one line, and not masked
_TOLD_BY_KEY = ("metadata", "spec", "labels", "annotations", "data", "stringData")
_LONGEST_INLINE, _WIDTH = 70, 100


class FieldEdit(NamedTuple):
    """`old` and `new` are empty where the field is absent."""

    path: str
    old: str
    new: str
    routine: str = ""  # what it is, if it changes in every release: "version label", "checksum", ...
    is_image: bool = False

    @property
    def has_lines(self) -> bool:
        """Whether it is too much for `old → new`."""
        is_long = bool(self.old and self.new) and len(self.old + self.new) > _WIDTH
        return self.old != self.new and (is_long or "\n" in self.old + self.new)


class Hunk(NamedTuple):
    """Neighbouring lines of a text that are the same, or that are not."""

    is_same: bool
    old: Sequence[str]
    new: Sequence[str]


def edits(change: ObjectChange) -> list[FieldEdit]:
    found: list[FieldEdit] = []
    for path, group in groupby(change.fields, _shown_path):
        fields = list(group)
        if len(fields[0].path) == len(path):
            found += (_edit(change, path, field.old, field.new, all(_images(field))) for field in fields)
        else:
            inside = [field._replace(path=field.path[len(path) :]) for field in fields]
            old = _tree([(field.path, field.old) for field in inside if field.old is not None])
            new = _tree([(field.path, field.new) for field in inside if field.new is not None])
            found.append(_edit(change, path, old, new, is_image=False))
    return found


def images(change: ObjectChange) -> Iterator[tuple[str, str]]:
    """Old and new; one is empty for a container that comes or goes."""
    return filter(any, map(_images, change.fields))


def hunk_groups(edit: FieldEdit, context: int) -> Iterator[list[Hunk]]:
    """The lines that differ, with some around them."""
    old, new = edit.old.splitlines(), edit.new.splitlines()
    if old == new:  # only the line breaks differ
        old, new = edit.old.splitlines(keepends=True), edit.new.splitlines(keepends=True)
    for group in SequenceMatcher(None, old, new).get_grouped_opcodes(context):
        yield [Hunk(tag == "equal", old[i:j], new[k:m]) for tag, i, j, k, m in group]


def diff_lines(edit: FieldEdit, most: int) -> list[str]:
    """As `diff -u` prints them. Lines that change alike in many places stand once."""
    rows: list[tuple[str, str]] = []
    seen: Counter[tuple[str, ...]] = Counter()
    for group in hunk_groups(edit, context=1):
        gist = tuple(line.strip() for hunk in group if not hunk.is_same for line in (*hunk.old, "\n", *hunk.new))
        seen[gist] += 1
        if seen[gist] == 1:
            rows += [*([(" ", "...")] if rows else []), *(row for hunk in group for row in _signed(hunk))]
    margin = " " * min((len(line) - len(line.lstrip()) for _, line in rows if line.strip(" .")), default=0)
    lines = [f"{sign} {printable(line.removeprefix(margin).expandtabs(4))}" for sign, line in rows[: most + 1]]
    if len(rows) > most + 1:
        return [*lines[:most], f"  ... and {len(rows) - most} more lines"]
    repeats = seen.total() - len(seen)
    return lines + [f"  ... and the same in {counted(repeats, 'more place')}"] * bool(repeats)


def _signed(hunk: Hunk) -> list[tuple[str, str]]:
    if hunk.is_same:
        return [(" ", _cut(line)) for line in hunk.new]
    old, new = hunk.old, hunk.new
    if len(old) == len(new):
        old, new = zip(*map(_shortened, old, new), strict=True)
    else:
        old, new = list(map(_cut, old)), list(map(_cut, new))
    return [*(("-", line) for line in old), *(("+", line) for line in new)]


def transition(old: str, new: str, quoted: Callable[[str], str] = str) -> str:
    """On one line. An empty side is absent, and two that look the same are masked."""
    if old == new:
        return "changes (masked)"
    if old and new:
        return " → ".join(map(quoted, _shortened(old, new)))
    return f"added {quoted(_cut(new))}" if new else f"removed, was {quoted(_cut(old))}"


def _shortened(old: str, new: str) -> tuple[str, str]:
    return shortened(old, new, _WIDTH), shortened(new, old, _WIDTH)


def _cut(text: str) -> str:
    return shortened(text, "", _WIDTH)


def path_text(path: Sequence[PathStep]) -> str:
    steps = (f"[{s.name or s.key}]" if isinstance(s, ListItem) else format_path(("_", s))[1:] for s in path)
    return "".join(steps).removeprefix(".")


def _shown_path(field: FieldChange) -> tuple[PathStep, ...]:
    depth = field.whole or len(field.path)
    while depth < len(field.path) and field.path[depth - 1] in _TOLD_BY_KEY:
        depth += 1
    return field.path[:depth]


def _edit(change: ObjectChange, path: tuple[PathStep, ...], old: Json, new: Json, is_image: bool) -> FieldEdit:
    if _indented(old) != _indented(new):
        old, new = _indented(old), _indented(new)
    is_retyped = None not in (old, new) and type(old) is not type(new)
    return FieldEdit(path_text(path), _text(old, is_retyped), _text(new, is_retyped), _routine(change, path), is_image)


def _indented(value: Json) -> Json:
    """JSON on one long line, as dashboards come, gets lines that can be compared."""
    if isinstance(value, str) and len(value) > _WIDTH and value[0] in "[{" and "\n" not in value.rstrip():
        with suppress(ValueError, RecursionError):
            return json.dumps(json.loads(value), indent=2, ensure_ascii=False)
    return value


def shown(value: Json, key: str, mask: Mask) -> str:
    """A value under `key`, masked and on one line; empty for what is absent."""
    masked = mask.value(key, value)
    return _flow(masked) if isinstance(masked, dict | list) else _text(masked, "\n" in str(masked))


def _images(field: FieldChange) -> tuple[str, str]:
    sides = field.old or "", field.new or ""
    if field.repository and all(sides):
        sides = f"{field.repository}:{field.old}", f"{field.repository}:{field.new}"
    elif field.path[-1] not in ("image", "imageName"):
        return "", ""
    return sides if all(isinstance(side, str) and _IMAGE.fullmatch(side) for side in sides) else ("", "")


def _routine(change: ObjectChange, path: tuple[PathStep, ...]) -> str:
    if change.object.kind == "CustomResourceDefinition" and "schema" in path[:4]:
        return "CRD schema field"
    if path[-1] == "caBundle":
        return "CA bundle"
    if path[-3:-1] not in (("metadata", "labels"), ("metadata", "annotations")):
        return ""
    key = str(path[-1])
    return "version label" if _VERSION_KEY.fullmatch(key) else "checksum" if _CHECKSUM_KEY.fullmatch(key) else ""


def _tree(leaves: list[tuple[tuple[PathStep, ...], Json]]) -> Json:
    if not leaves or not leaves[0][0]:
        return leaves[0][1] if leaves else None
    parts = groupby(leaves, lambda leaf: leaf[0][0])
    inside = [(step, _tree([(path[1:], value) for path, value in same])) for step, same in parts]
    return [item for _, item in inside] if isinstance(inside[0][0], ListItem) else dict(inside)


def _text(value: Json, is_quoted: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, str) and value.strip() and not is_quoted and (value == value.strip() or "\n" in value):
        return value
    text = json.dumps(value, ensure_ascii=False, default=str)
    if not isinstance(value, dict | list) or not value:
        return text
    flow = _flow(value)
    if len(flow) <= _LONGEST_INLINE and "\n" not in flow:
        return flow
    return yaml12.format_yaml(json.loads(text), width=None) + "\n"


def _flow(value: JsonObject | list[Json]) -> str:
    def inner(item: Json) -> str:
        return _flow(item) if isinstance(item, dict | list) else _text(item, False) or "null"

    if isinstance(value, list):
        return f"[{', '.join(map(inner, value))}]"
    return f"{{{', '.join(f'{key}: {inner(item)}' for key, item in value.items())}}}"
