"""The leaves in which two versions of an object differ."""

import json
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from lintkit.formats.schemas import LIST_TYPE, MAP_KEYS, child, field_schema
from lintkit.kube import compare
from lintkit.kube.schema import Field
from lintkit.kube.verdict import is_assigned
from lintkit.manifest import placeholders
from lintkit.manifest.values import Json, JsonObject, dig, text_at
from lintkit.report.finding import FieldChange, ListItem, PathStep
from lintkit.report.secrets import Mask, key_at, key_of

# Of a built-in type, or of a custom resource; None where it is not known.
AnySchema = Field | JsonObject | None
Items = list[tuple[int, Json]]  # each with its position

_ASSIGNED, _UNKNOWN = "(set by the cluster)", "(not known)"


class _Cursor(NamedTuple):
    path: tuple[PathStep, ...]
    schema: AnySchema
    key: str = ""  # by which a value may be known to be secret
    whole: int = 0
    repository: str = ""


def changed_fields(old: JsonObject, new: JsonObject, schema: AnySchema, mask: Mask) -> tuple[FieldChange, ...]:
    return tuple(
        FieldChange(at.path, _shown(was, at.key, mask), _shown(now, at.key, mask), at.whole, mask.text(at.repository))
        for at, was, now in _differences(_Cursor((), schema), old, new)
        if now is None or not (isinstance(was, str) and placeholders.is_in(was))  # else it may be the same
    )


def _shown(value: Json, key: str, mask: Mask) -> Json:
    if is_assigned(value):
        return _ASSIGNED
    masked = mask.value(key, value)
    return masked.replace(placeholders.TEXT, _UNKNOWN) if isinstance(masked, str) else masked


def _differences(at: _Cursor, old: Json, new: Json) -> Iterator[tuple[_Cursor, Json, Json]]:
    if old == new:
        return
    if not at.whole and (old is None or new is None):
        at = at._replace(whole=len(at.path))
    if (old or new) and isinstance(old, dict | None) and isinstance(new, dict | None):
        old, new = old or {}, new or {}
        both = old | new
        repository = text_at(new, "repository") if old.get("repository") == new.get("repository") else ""
        for name in both:
            is_tag = name == "tag" and at.key.lower().endswith("image")
            key = key_of(name, both, at.key)
            inner = _Cursor((*at.path, name), _inside(at.schema, name), key, at.whole, repository if is_tag else "")
            yield from _differences(inner, old.get(name), new.get(name))
    elif (old or new) and isinstance(old, list | None) and isinstance(new, list | None):
        yield from _list_differences(at, old or [], new or [])
    elif isinstance(at.path[-1], ListItem) or not _means_the_same(at.schema, old, new):
        yield at, old, new


def _means_the_same(schema: AnySchema, old: Json, new: Json) -> bool:
    """Such as 1000m and 1, or no `resources` and empty ones."""
    if not isinstance(schema, Field):
        return False
    if old is None or new is None:
        return (new if old is None else old) in ({}, []) and not schema.pointer
    return type(old) is type(new) and not any(compare.differences(old, new, schema))


def _list_differences(at: _Cursor, old: list[Json], new: list[Json]) -> Iterator[tuple[_Cursor, Json, Json]]:
    def compared(item: ListItem, was: Json, now: Json) -> Iterator[tuple[_Cursor, Json, Json]]:
        key = key_at(item.key, old if now is None else new, at.key) if isinstance(item.key, int) else at.key
        return _differences(_Cursor((*at.path, item), _inside(at.schema, 0), key, at.whole), was, now)

    merge_keys = _merge_keys(at.schema)
    for keys in (*merge_keys, ("name",)):
        before, after = _by_name(old, keys), _by_name(new, keys)
        if len(before) == len(old) and len(after) == len(new):
            for name, position in (before | after).items():
                was, now = (
                    items[side[name]] if name in side else None for items, side in ((old, before), (new, after))
                )
                yield from compared(ListItem(name if keys in merge_keys else position, name), was, now)
            if [name for name in before if name in after] != [name for name in after if name in before]:
                yield at._replace(key=""), list(before), list(after)
            return
    for position, was, now in _aligned(list(enumerate(old)), list(enumerate(new)), (_whole, _first_word)):
        yield from compared(ListItem(position, ""), was, now)


def _by_name(items: list[Json], keys: tuple[str, ...]) -> dict[str, int]:
    named = ((position, item) for position, item in enumerate(items) if isinstance(dig(item, keys[0]), str | int))
    return {"/".join(str(item[key]) for key in keys if key in item): position for position, item in named}


def _aligned(old: Items, new: Items, likenesses: Sequence[Callable[[Json], str]]) -> Iterator[tuple[int, Json, Json]]:
    """Items that are alike are paired first, so that one which is inserted does not change all that follow it."""
    if len(old) == len(new) == 1 or not (old and new and likenesses):
        yield from ((position, was, now) for (_, was), (position, now) in zip(old, new, strict=False))
        yield from ((position, was, None) for position, was in old[len(new) :])
        yield from ((position, None, now) for position, now in new[len(old) :])
        return
    before, after = ([likenesses[0](item) for _, item in side] for side in (old, new))
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        yield from _aligned(old[start:end], new[new_start:new_end], () if tag == "equal" else likenesses[1:])


def _whole(item: Json) -> str:
    return json.dumps(item, sort_keys=True, default=str)


def _first_word(item: Json) -> str:
    """Of an item that has changed: an option's name, or a mapping's first text, such as an alert's name."""
    texts = item.values() if isinstance(item, dict) else [item]
    return next((text.partition("=")[0] for text in texts if isinstance(text, str)), "")


def _inside(schema: AnySchema, step: str | int) -> AnySchema:
    if isinstance(schema, Field):
        return schema.child(step)
    return schema and (child(schema, "items") if isinstance(step, int) else field_schema(schema, step))


def _merge_keys(schema: AnySchema) -> list[tuple[str, ...]]:
    """The fields that name a list's items. One port may serve two protocols, and then takes both its keys."""
    if isinstance(schema, Field):
        return [keys for keys in ((schema.patch_key,), schema.apply_keys) if any(keys)]
    is_map = schema is not None and text_at(schema, LIST_TYPE) == "map"
    return [tuple(keys)] if is_map and (keys := dig(schema, MAP_KEYS)) else []
