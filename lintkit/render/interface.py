"""How the values that a chart offers differ between two versions. Nothing is rendered for this."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from lintkit.manifest.values import Json, JsonObject, KeyPath, dig, mapping_at
from lintkit.render import renames, retired
from lintkit.render.chart import Chart
from lintkit.render.coalesce import GLOBAL, ValuesScope
from lintkit.render.value_tree import leaves_of

Kind = Literal["removed", "renamed", "retyped", "default", "added"]

_PATH = re.compile(rb"\.Values((?:\.\w+)+)")
_TEST = re.compile(rb"\{\{-?\s*(?:else\s+)?if\s[^}]*")
_NAME = re.compile(rb"""[."]([\w-]+)""")
_IMAGE_VERSION = re.compile(r"image\w*\.(?:tag|digest|sha)$|(?:^|\.)(?:image|tag|version)$|[a-z](?:Tag|Version)$", re.I)


class ValueChange(NamedTuple):
    kind: Kind
    path: KeyPath  # within the top chart's values
    old: Json  # the default, or None
    new: Json
    new_path: KeyPath = ()  # of a renamed key
    refusal: str = ""  # the message with which the new chart fails if the old key is set

    @property
    def is_breaking(self) -> bool:
        """Whether values that a user has written stop working. They do not under a new key or another default."""
        return self.kind not in ("added", "default")

    @property
    def is_routine(self) -> bool:
        """A new key concerns nobody, and a newer image is what an upgrade is for."""
        is_new_image = self.kind == "default" and _IMAGE_VERSION.search(".".join(self.path)) is not None
        return self.kind == "added" or is_new_image


def compare(old: Chart, new: Chart) -> list[ValueChange]:
    """A section that comes or goes whole is one change, unless keys of it were renamed.

    Where the new chart does not say what became of a key, a rename is inferred from names and defaults.
    """
    if _values_files(old) == _values_files(new) and old.dependencies == new.dependencies:
        return []
    before, after = _Interface(old), _Interface(new)
    stated = _stated(before, after)
    changes = list(_changes((), before.defaults, after.defaults, before, after))
    changes = _without_keys(changes, {path for change in stated for path in _explained_by(change, after)})
    renamed = _renames(changes)
    moves = [
        ValueChange("renamed", path, dig(before.defaults, *path), dig(after.defaults, *new_path), new_path)
        for path, new_path in renames.by_section(renamed, lambda path: dig(after.defaults, *path) is None).items()
    ]
    rest = _without_keys(changes, {*renamed, *renamed.values()})
    return sorted([*stated, *moves, *rest], key=lambda change: change.path)


def may_be_secret(path: KeyPath) -> bool:
    return re.search(r"pass|secret|token|key$", path[-1], re.I) is not None


def type_name(value: Json) -> str:
    names = {bool: "boolean", int: "number", float: "number", str: "string", list: "list", dict: "map"}
    return names.get(type(value), "null")


class _Mentions:
    """What one chart's templates name. A search of the text is enough here, and far quicker than following them."""

    def __init__(self, scope: ValuesScope) -> None:
        charts = [scope.chart, *(chart for chart in scope.chart.subcharts if chart.is_library)]
        files = (item for chart in charts for item in chart.files.items())
        self.text = b"\n".join(data for name, data in files if name.startswith("templates/") and "NOTES" not in name)

    @cached_property
    def paths(self) -> set[KeyPath]:
        return {path[:end] for path in _paths(self.text) for end in range(1, len(path) + 1)}

    @cached_property
    def passed_on(self) -> set[KeyPath]:
        """The paths that are used as more than a condition."""
        return _paths(_TEST.sub(b"", self.text))

    @cached_property
    def names(self) -> set[str]:
        return {name.decode() for name in set(_NAME.findall(self.text))}


class _Interface:
    def __init__(self, chart: Chart) -> None:
        self.top = ValuesScope(chart)
        self.defaults = self.top.defaults
        self.mentions = {scope: _Mentions(scope) for scope in self.top.family()}

    @cached_property
    def retired(self) -> dict[KeyPath, str]:
        return retired.retired_keys(self.top)

    def has_default(self, path: KeyPath) -> bool:
        return path[-1] in mapping_at(self.defaults, *path[:-1])

    def offers(self, path: KeyPath) -> bool:
        return self.has_default(path) or (self.spells_out(path) and path not in self.retired)

    def prints(self, path: KeyPath) -> bool:
        return any(rest in mentions.passed_on for mentions, rest in self._seen_by(path))

    def names(self, path: KeyPath) -> bool:
        return path[-1] in self.mentions[self.top.owner(path)].names

    def spells_out(self, path: KeyPath) -> bool:
        is_switch = any(path in scope.switches() for scope in self.mentions)
        return is_switch or any(rest in mentions.paths for mentions, rest in self._seen_by(path))

    def passes_on(self, path: KeyPath) -> bool:
        """Whether a map above the key is handed to `toYaml`, `with` or a helper."""
        seen = self._seen_by(path)
        return any(rest[:end] in mentions.passed_on for mentions, rest in seen for end in range(1, len(rest)))

    def _seen_by(self, path: KeyPath) -> Iterator[tuple[_Mentions, KeyPath]]:
        for copy in self.top.copies(path):
            for scope, mentions in self.mentions.items():
                if copy[: len(scope.path)] == scope.path:
                    yield mentions, copy[len(scope.path) :]


def _stated(before: _Interface, after: _Interface) -> list[ValueChange]:
    """The keys that the new chart refuses and the old one took. Its message often names the key to use instead."""
    found: list[ValueChange] = []
    for path, message in sorted(after.retired.items(), key=lambda item: len(item[0])):
        # A key may be refused under the new name of its section.
        sections = (each for each in found if each.new_path and path[: len(each.new_path)] == each.new_path)
        old_path = next(((*section.path, *path[len(section.new_path) :]) for section in sections), path)
        if before.offers(old_path) and not after.has_default(path) and not after.prints(path):
            owner = after.top.owner(path).path
            named = ((*above, *name) for name in retired.keys_named(message) for above in (owner, (), path[:-1]))
            new_path = next((name for name in named if name != path[: len(name)] and after.offers(name)), ())
            old, new = dig(before.defaults, *old_path), dig(after.defaults, *new_path) if new_path else None
            found.append(ValueChange("renamed" if new_path else "removed", old_path, old, new, new_path, message))
    return found


def _explained_by(stated: ValueChange, after: _Interface) -> Iterator[KeyPath]:
    """The old and new keys that it accounts for. Of a section, those are the keys that have kept their names."""
    for path, _ in leaves_of(stated.old, stated.path):
        moved = (*stated.new_path, *path[len(stated.path) :])
        if not stated.new_path:
            yield path
        elif after.offers(moved):
            yield from (path, moved)


def _changes(
    above: KeyPath, old: JsonObject, new: JsonObject, before: _Interface, after: _Interface
) -> Iterator[ValueChange]:
    for key, was in old.items():
        path, now = (*above, key), new.get(key)
        if key not in new:
            yield from _dropped(path, was, before, after)
        elif type_name(was) == type_name(now) and was == now:
            continue
        elif isinstance(was, dict) and isinstance(now, dict) and was:
            yield from _changes(path, was, now, before, after)
        elif _is_retyped(was, now):
            yield ValueChange("retyped", path, was, now)
        elif was or now or not (_is_blank(was) and _is_blank(now)):
            yield ValueChange("default", path, was, now)
    for key in new.keys() - old.keys():
        path = (*above, key)
        is_entry = bool(new[key]) and after.passes_on(path) and not after.names(path)
        yield ValueChange("default" if is_entry else "added", path, None, new[key])


def _dropped(path: KeyPath, was: Json, before: _Interface, after: _Interface) -> Iterator[ValueChange]:
    """A key that leaves values.yaml may still be read, and then only its default is gone."""
    is_entry = after.passes_on(path) and (after.names(path) or not before.names(path) or not before.spells_out(path))
    if not is_entry and not after.spells_out(path) and path[-1] != GLOBAL:
        yield ValueChange("removed", path, was, None)
    elif isinstance(was, dict):
        yield from _changes(path, was, {}, before, after)
    elif was:
        yield ValueChange("default", path, was, None)


def _is_blank(value: Json) -> bool:
    return value in (None, "", [], {})


def _is_retyped(was: Json, now: Json) -> bool:
    """Charts write "not set" as null, or as an empty string for any scalar, and take numbers as strings."""
    types = {type_name(was), type_name(now)}
    if "string" in types and types & {"map", "list"}:
        return True
    return len(types) > 1 and was not in (None, "") and now not in (None, "") and types != {"number", "string"}


def _renames(changes: list[ValueChange]) -> dict[KeyPath, KeyPath]:
    def leaves(kinds: tuple[Kind, ...], side: str) -> dict[KeyPath, Json]:
        return {path: value for c in changes if c.kind in kinds for path, value in leaves_of(getattr(c, side), c.path)}

    found = renames.matching(leaves(("removed",), "old"), leaves(("added", "retyped"), "new"))
    # A default that leaves one key and turns up under the same name close by has moved too.
    dropped = {c.path: c.old for c in changes if c.kind in ("default", "removed") and c.old and c.new is None}
    for change in changes:
        if change.kind == "default" and change.new and not change.old:
            for path, value in leaves_of(change.new, change.path):
                if (
                    (source := (*path[:-2], path[-1])) not in found
                    and source != path
                    and value
                    and dropped.get(source) == value
                ):
                    found[source] = path
    return found


def _without_keys(changes: list[ValueChange], taken: set[KeyPath]) -> list[ValueChange]:
    sections = {path[:end] for path in taken for end in range(len(path))}
    return [part for change in changes for part in _without(change, taken, sections)]


def _without(change: ValueChange, taken: set[KeyPath], sections: set[KeyPath]) -> Iterator[ValueChange]:
    is_one_sided = not (change.old and change.new)
    if change.kind == "retyped" or not is_one_sided or not (change.path in taken or change.path in sections):
        yield change
    elif change.path in sections:
        for key in change.old or change.new or ():
            part = ValueChange(change.kind, (*change.path, key), dig(change.old, key), dig(change.new, key))
            yield from _without(part, taken, sections)


def _paths(text: bytes) -> set[KeyPath]:
    return {tuple(found.decode().split(".")[1:]) for found in set(_PATH.findall(text))}


def _values_files(chart: Chart) -> list[tuple[str, bytes | None]]:
    return [(member.name, member.files.get("values.yaml")) for member in chart.family()]
