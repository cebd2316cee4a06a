"""One diagnostic for each section of the values that is ignored."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from lintkit.checks.values.ignored import Ignored
from lintkit.checks.values.new_keys import NewKey, new_keys
from lintkit.cluster.state import Release
from lintkit.diagnostic import Diagnostic, listing
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.values import FieldPath, Json, dig, format_path, mapping_at, show
from lintkit.render import value_places
from lintkit.render.effects import Effect, Texts
from lintkit.render.render import Render
from lintkit.render.value_tree import KeyPath
from lintkit.render.values import dotted
from lintkit.rule import Rule
from lintkit.sources.content import Content

# What changes in a release's objects because a value has lost its effect.


def consequences(former: Effect, new: Release) -> Iterator[str]:
    """`former.before` is the old version's output with the value, and `former.after` is that without it."""
    had, lacked = _objects(former.before), _objects(former.after)
    now = {str(resource.manifest): resource.manifest for resource in new.all}
    yield from (f"{name} is no longer made" for name in sorted(had.keys() - lacked.keys() - now.keys()))
    yield from (f"{name} is made now" for name in sorted(lacked.keys() - had.keys() & now.keys()))
    for name in sorted(had.keys() & lacked.keys() & now.keys()):
        for path in _differing(had[name].body, lacked[name].body, ()):
            was, becomes = dig(had[name].body, *path), _counterpart(now[name].body, had[name].body, path)
            if was == becomes:
                continue
            is_hidden = now[name].kind == "Secret" or any(
                "\n" in side for side in (was, becomes) if isinstance(side, str)
            )
            change = "changes" if is_hidden else f"was {show(was)}, and becomes {show(becomes)}"
            yield f"{name}: {format_path(path)} {change}"


def _objects(texts: Texts) -> dict[str, Manifest]:
    content = Content()
    for name, text in texts.items():
        for document in documents.split(text):
            content.add(Source(name, document.text.lstrip()))
    return {str(manifest): manifest for manifest in content.manifests}


def _differing(one: Json, other: Json, path: FieldPath) -> Iterator[FieldPath]:
    if isinstance(one, dict) and isinstance(other or {}, dict):
        for key in dict.fromkeys([*one, *(other or {})]):
            yield from _differing(one.get(key), dig(other, key), (*path, key))
    elif isinstance(one, list) and isinstance(other, list):
        if len(one) == len(other):
            for index, (item, twin) in enumerate(zip(one, other, strict=True)):
                yield from _differing(item, twin, (*path, index))
        else:
            yield from [(*path, index) for index, item in enumerate(one) if item not in other] or [path]
    elif one != other:
        yield path


def _counterpart(new: Json, old: Json, path: FieldPath) -> Json:
    """The same field of the new object, where an entry of a list is found by its name."""
    for step in path:
        old = dig(old, step)
        if isinstance(step, int) and isinstance(new, list) and (name := dig(old, "name")):
            new = next((item for item in new if dig(item, "name") == name), None)
        else:
            new = old if isinstance(new, list) and old in new else dig(new, step)
    return new


_CHANGES_SHOWN = 3
_KEYS_SHOWN = 5


def diagnostics(
    rule: Rule, found: list[Ignored], new: Render, old: Render | None, release: Release
) -> Iterator[Diagnostic]:
    keys = new_keys(found, new, old)
    for top, group in _sections(found, new).items():
        paths, leaf = [each.leaf.path for each in group], group[0].leaf
        named = paths if group[0].former is None or old is None else _as_offered(paths, top, old)
        section, is_one = _common_parent(named), len(named) == 1
        subject = f"The value {dotted(section)} is" if is_one else f"The values under {dotted(section)} are"
        if group[0].former is None:
            message = f"{subject} ignored: nothing in chart {new.chart.name} reads {'it' if is_one else 'them'}"
            notes = _why(section)
        else:
            message = f"{subject} ignored by the new version of chart {new.chart.name}, and took effect in the old"
            notes = _changes(group, release)
        (place,) = value_places.places(leaf.argument, [section])
        if place is None:
            place, notes = new.chart.place("values.yaml"), (f"it is given with {leaf.argument.flag}", *notes)
        diagnostic = Diagnostic(rule, "warning", None, (), message, _help(paths, keys), notes=notes, place=place)
        diagnostic = diagnostic._replace(values=tuple(map(dotted, named)))
        if group[0].former is None and old and all(path in old.given.leaves for path in paths):
            diagnostic = diagnostic.lowered("note", "not new: it had no effect on the old version either")
        elif group[0].former is None and all(_is_in_schema(path, new) for path in paths):
            diagnostic = diagnostic.lowered("note", "the chart's values.schema.json describes it, so it may be meant")
        yield diagnostic


def _is_in_schema(path: KeyPath, render: Render) -> bool:
    owner = render.usage.top.owner(path)
    try:
        schema = json.loads(owner.chart.files.get("values.schema.json", b"{}"))
    except ValueError:
        return False
    return dig(schema, *(part for step in path[len(owner.path) :] for part in ("properties", step))) is not None


def _sections(found: list[Ignored], new: Render) -> dict[KeyPath, list[Ignored]]:
    """By the highest key below which all that was given is ignored in the same way."""
    ways = {each.leaf.path: (each.former is None, each.leaf.argument) for each in found}
    below: dict[KeyPath, set[object]] = defaultdict(set)
    for path in new.given.leaves:
        for end in range(1, len(path) + 1):
            below[path[:end]].add(ways.get(path))
    groups: dict[KeyPath, list[Ignored]] = defaultdict(list)
    for each in found:
        path = each.leaf.path
        groups[next(path[:end] for end in range(1, len(path) + 1) if len(below[path[:end]]) == 1)].append(each)
    return groups


def _common_parent(paths: list[KeyPath]) -> KeyPath:
    shared = takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))
    return tuple(steps[0] for steps in shared)


def _as_offered(paths: list[KeyPath], top: KeyPath, old: Render) -> list[KeyPath]:
    """An entry of a free map, such as one annotation, goes by the name of its map."""

    def offered(path: KeyPath) -> KeyPath:
        defaults = old.usage.top.defaults
        ends = (
            end for end in range(len(path), len(top), -1) if path[end - 1] in mapping_at(defaults, *path[: end - 1])
        )
        return path[: next(ends, len(top))]

    return list(dict.fromkeys(map(offered, paths)))


def _why(section: KeyPath) -> tuple[str, ...]:
    return ("a name with a dot in it is one key, and no path",) if any("." in step for step in section) else ()


def _changes(group: list[Ignored], release: Release) -> tuple[str, ...]:
    changes = list(dict.fromkeys(text for each in group if each.former for text in consequences(each.former, release)))
    rest = len(changes) - _CHANGES_SHOWN
    return (*changes[:_CHANGES_SHOWN], *([f"and {rest} more such changes"] if rest > 0 else []))


def _help(paths: list[KeyPath], keys: dict[KeyPath, NewKey]) -> str:
    moves: dict[bool, dict[str, None]] = {True: {}, False: {}}
    for path in paths:
        if key := keys.get(path):
            moves[key.is_proved][_move(path, key.path, len(paths) == 1)] = None
    sentences = []
    if proved := list(moves[True]):
        more = f" and {len(proved) - _KEYS_SHOWN} more" if len(proved) > _KEYS_SHOWN else ""
        sentences.append(f"Set {', '.join(proved[:_KEYS_SHOWN])}{more}; a render shows that this takes effect.")
    if moves[False]:
        sentences.append(f"Perhaps set {listing(moves[False])}.")
    return " ".join(sentences) or "Look the key up in the chart's values.yaml and upgrade notes, or remove it."


def _move(old: KeyPath, new: KeyPath, is_alone: bool) -> str:
    if dotted(old) == dotted(new):
        return f"`{dotted(new)}` as nested keys"
    return f"`{dotted(new)}` instead" if is_alone else f"`{dotted(new)}` for `{dotted(old)}`"
