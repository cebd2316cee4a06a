"""One diagnostic for each section of the values that is ignored."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, takewhile

from lintkit.checks.values.given import GivenValues, named_steps, with_entries
from lintkit.checks.values.ignored import Ignored, Way
from lintkit.checks.values.new_keys import NewKey, new_keys
from lintkit.cluster.state import Release
from lintkit.diagnostic import Diagnostic, listing
from lintkit.manifest import documents
from lintkit.manifest.objects import Manifest, Source
from lintkit.manifest.values import FieldPath, Json, dig, format_path, mapping_at, show
from lintkit.render import value_places
from lintkit.render.effects import Effect, Texts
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
    rule: Rule, found: list[Ignored], new: GivenValues, old: GivenValues | None, release: Release
) -> Iterator[Diagnostic]:
    keys = new_keys(found, new, old)
    for top, group in _sections(found, new).items():
        paths, (first, way, _) = [each.setting.path for each in group], group[0]
        named = _as_offered(paths, top, old) if old and way is Way.LOST and not first.is_in_list else paths
        # The same key in further entries of a list goes by the first.
        own = [path for path in named if path[: len(top)] == top]
        section = _common_parent(own)
        notes = _changes(group, release) if way is Way.LOST else _why(section)
        if others := len({path[: len(top)] for path in named}) - 1:
            notes += (f"the same holds in {others} more of the list's entries",)
        (place,) = value_places.places(first.argument, [section])
        if place is None:
            place, notes = new.chart.place("values.yaml"), (f"it is given with {first.argument.flag}", *notes)
        message = _message(way, dotted(section), len(own) == 1, new.chart.name)
        help = _help([path for path in paths if path[: len(top)] == top], keys)
        diagnostic = Diagnostic.at(rule, message, help, place, "warning", notes=notes, values=tuple(map(dotted, named)))
        why = _why_a_note(way, paths, new, old)
        yield diagnostic.lowered("note", why) if why else diagnostic


def _message(way: Way, section: str, is_one: bool, chart: str) -> str:
    subject, verb, them = (
        (f"The value {section}", "is", "it") if is_one else (f"The values under {section}", "are", "them")
    )
    if way is Way.LOST:
        return f"{subject} {verb} ignored by the new version of chart {chart}, and took effect in the old"
    if way is Way.UNREAD:
        return f"{subject} {verb} ignored: nothing in chart {chart} reads {them}"
    return f"{subject} may be ignored: no template of chart {chart} names {them}"


def _why_a_note(way: Way, paths: list[FieldPath], new: GivenValues, old: GivenValues | None) -> str:
    if way is Way.UNKNOWN:
        return "lintkit cannot tell which values these templates read, as happens where they pass all of them on"
    if way is Way.UNREAD and old and all(named_steps(path) in old.keys for path in paths):
        return "not new: it had no effect on the old version either"
    if way is Way.UNREAD and all(_is_in_schema(path, new) for path in paths):
        return "the chart's values.schema.json describes it, so it may be meant"
    return ""


def _is_in_schema(path: FieldPath, given: GivenValues) -> bool:
    owner = given.usage.top.owner(named_steps(path))
    try:
        schema = json.loads(owner.chart.files.get("values.schema.json", b"{}"))
    except ValueError:
        return False
    steps = (("items",) if isinstance(step, int) else ("properties", step) for step in path[len(owner.path) :])
    return dig(schema, *chain.from_iterable(steps)) is not None


def _sections(found: list[Ignored], new: GivenValues) -> dict[FieldPath, list[Ignored]]:
    """By the highest key below which all that was given is ignored in the same way."""
    ways = {each.setting.path: (each.way, each.setting.argument) for each in found}
    below: dict[FieldPath, set[object]] = defaultdict(set)
    for setting in new.settings.values():
        for path, *_ in [setting] if setting.path in ways else with_entries(setting):
            for end in range(1, len(path) + 1):
                below[path[:end]].add(next((ways[path[:n]] for n in range(len(path), 0, -1) if path[:n] in ways), None))
    tops: dict[object, FieldPath] = {}
    groups: dict[FieldPath, list[Ignored]] = defaultdict(list)
    for each in found:
        path = each.setting.path
        top = next((path[:end] for end in range(1, len(path)) if len(below[path[:end]]) == 1), path)
        groups[tops.setdefault((named_steps(top), len(top), ways[path]), top)].append(each)
    return groups


def _common_parent(paths: list[FieldPath]) -> FieldPath:
    shared = takewhile(lambda steps: len(set(steps)) == 1, zip(*paths, strict=False))
    return tuple(steps[0] for steps in shared)


def _as_offered(paths: list[FieldPath], top: FieldPath, old: GivenValues) -> list[FieldPath]:
    """An entry of a free map, such as one annotation, goes by the name of its map."""

    def offered(path: FieldPath) -> FieldPath:
        defaults = old.defaults
        ends = (
            end for end in range(len(path), len(top), -1) if path[end - 1] in mapping_at(defaults, *path[: end - 1])
        )
        return path[: next(ends, len(top))]

    return list(dict.fromkeys(map(offered, paths)))


def _why(section: FieldPath) -> tuple[str, ...]:
    return ("a name with a dot in it is one key, and no path",) if any("." in str(step) for step in section) else ()


def _changes(group: list[Ignored], release: Release) -> tuple[str, ...]:
    changes = list(dict.fromkeys(text for each in group if each.former for text in consequences(each.former, release)))
    rest = len(changes) - _CHANGES_SHOWN
    return (*changes[:_CHANGES_SHOWN], *([f"and {rest} more such changes"] if rest > 0 else []))


def _help(paths: list[FieldPath], keys: dict[FieldPath, NewKey]) -> str:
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


def _move(old: FieldPath, new: FieldPath, is_alone: bool) -> str:
    if dotted(old) == dotted(new):
        return f"`{dotted(new)}` as nested keys"
    return f"`{dotted(new)}` instead" if is_alone else f"`{dotted(new)}` for `{dotted(old)}`"
