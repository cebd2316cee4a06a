"""The fields in which two versions of an object differ, without what changes in every release."""

import json
import re
from collections.abc import Iterator

from lintkit.manifest import placeholders
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import FieldPath, Json, JsonObject, format_path
from lintkit.report.finding import FieldChange
from lintkit.report.secrets import MASK, Mask

_CHURN = re.compile(r"(helm\.sh/)?chart|(app\.kubernetes\.io/)?version|.*(checksum|[-/.]hash\b|sha256).*", re.I)
_ITEM_KEYS = ("name", "mountPath", "key", "host", "port", "containerPort")
_SECRET_FIELDS = ("data", "stringData")
_WIDTH = 120

Difference = tuple[FieldPath, Json, Json]


class _Name(str):
    """A step of a path that names an item of a list."""


def changed_fields(old: Resource, new: Resource, mask: Mask) -> list[FieldChange]:
    if new.manifest.is_crd:
        # A schema's changes run to thousands of lines. The rules report those that do harm.
        return [FieldChange("spec", MASK, MASK)] if old.body.get("spec") != new.body.get("spec") else []
    changes = []
    for path, was, now in _differences((), old.body, new.body):
        if isinstance(was, str) and now is not None and placeholders.is_in(was):
            continue  # whether it changes is not known
        if new.key.kind == "Secret" and path[0] in _SECRET_FIELDS:
            texts = ["" if side is None else MASK for side in (was, now)]
        else:
            texts = [shown(side, _key_of(path), mask) for side in (was, now)]
        changes.append(FieldChange(_path_text(path), *texts))
    return changes


def shown(value: Json, key: str, mask: Mask) -> str:
    """Short, masked and on one line; empty for what is absent."""
    if value is None:
        return ""
    masked = mask.value(key, value)
    is_plain = isinstance(masked, str) and masked.strip() and masked.isprintable()
    text = masked if is_plain else json.dumps(masked, ensure_ascii=False, default=str)
    return text if len(text) <= _WIDTH else text[: _WIDTH - 3] + "..."


def _differences(path: FieldPath, old: Json, new: Json) -> Iterator[Difference]:
    if old == new or _is_churn(path) or (_is_empty(old) and _is_empty(new)):
        return
    if isinstance(old, list) and isinstance(new, list):
        yield from _list_differences(path, old, new)
    elif isinstance(old, str) and isinstance(new, str) and "\n" in old.strip() + new.strip():
        yield from _line_differences(path, old.splitlines(), new.splitlines())
    elif (isinstance(old, dict) and isinstance(new, dict)) or _is_new_or_gone_map(path, old, new):
        old, new = old or {}, new or {}
        for key in {**old, **new}:
            yield from _differences((*path, key), old.get(key), new.get(key))
    else:
        yield path, old, new


def _list_differences(path: FieldPath, old: list[Json], new: list[Json]) -> Iterator[Difference]:
    for key in _ITEM_KEYS:
        before, after = _by_key(old, key), _by_key(new, key)
        if len(before) == len(old) and len(after) == len(new):
            yield from _differences(path, before, after)
            return
    if len(old) == len(new) and all(isinstance(item, dict) for item in (*old, *new)):
        for index, (was, now) in enumerate(zip(old, new, strict=True)):
            yield from _differences((*path, index), was, now)
        return
    gone, added = _only_in(old, new), _only_in(new, old)
    if gone or added:
        yield from ((path, item, None) for item in gone)
        yield from ((path, None, item) for item in added)
    else:
        yield path, old, new


def _line_differences(path: FieldPath, old: list[str], new: list[str]) -> Iterator[Difference]:
    yield from ((path, line.strip(), None) for line in _only_in(old, new) if line.strip())
    yield from ((path, None, line.strip()) for line in _only_in(new, old) if line.strip())
    if sorted(old) == sorted(new) and old != new:
        yield path, MASK, MASK


def _only_in(items: list[Json], others: list[Json]) -> list[Json]:
    known = {json.dumps(other, sort_keys=True, default=str) for other in others}
    return [item for item in items if json.dumps(item, sort_keys=True, default=str) not in known]


def _by_key(items: list[Json], key: str) -> JsonObject:
    return {_Name(item[key]): item for item in items if isinstance(item, dict) and key in item}


def _is_empty(value: Json) -> bool:
    return value is None or value in ({}, [])


def _is_new_or_gone_map(path: FieldPath, old: Json, new: Json) -> bool:
    """Labels and data are told key by key, so that churn can be left out."""
    is_keyed = path[-1] in ("labels", "annotations", *_SECRET_FIELDS)
    return is_keyed and all(side is None or isinstance(side, dict) for side in (old, new))


def _is_churn(path: FieldPath) -> bool:
    if path[-1:] == ("caBundle",):
        return True
    is_metadata = path[-3:-1] in (("metadata", "labels"), ("metadata", "annotations"))
    return is_metadata and _CHURN.fullmatch(str(path[-1])) is not None


def _key_of(path: FieldPath) -> str:
    """The name by which a value may be known to be secret."""
    return str(path[-2] if path[-1] == "value" and len(path) > 1 else path[-1])


def _path_text(path: FieldPath) -> str:
    steps = (f"[{step}]" if isinstance(step, _Name) else format_path(("_", step))[1:] for step in path)
    return "".join(steps).removeprefix(".")
