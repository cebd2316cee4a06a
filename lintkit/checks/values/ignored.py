"""Which of the given values a chart ignores. Reading the templates picks the suspects, and renders decide."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lintkit.manifest.values import dig, list_at, text_at
from lintkit.render import value_places
from lintkit.render.coalesce import GLOBAL
from lintkit.render.effects import Edit, Effect, Effects
from lintkit.render.render import Render
from lintkit.render.value_tree import KeyPath, Leaf

# What the two renders of an upgrade show of a given value by themselves. A value that they clear costs no trial.


class Outputs:
    def __init__(self, old: Render, new: Render) -> None:
        self._old, self._new = old, new
        self._before, self._after = _fields(old), _fields(new)

    def still_show(self, leaf: Leaf) -> bool:
        """Whether the value stood in fields that are named like its key, and stands in all of them still."""
        value = str(leaf.value).lower()
        names = [name for name in self._before[value] if leaf.path[-1].lower() in name[1]]
        return bool(names) and all(self._after[value][name] >= self._before[value][name] for name in names)

    def lack_its_templates(self, leaf: Leaf) -> bool:
        """Whether every template that read it prints nothing, on either side, and not because the value is off."""
        if not leaf.value or leaf.path in self._old.usage.switches:
            return False
        paths = [file.helm_path for file in self._old.usage.readers(leaf.path)]
        is_printed = any(path in render.texts for render in (self._old, self._new) for path in paths)
        return not is_printed and all(map(self._new.usage.has_template, paths))


def _fields(render: Render) -> dict[str, Counter[tuple[str, str]]]:
    """For each scalar in the output, the templates and names under which it stands."""
    found: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for helm_path, text in render.texts.items():
        for line in text.lower().split("\n"):
            name, _, value = line.partition(": ")
            found[value.strip(" \"'")][helm_path, name] += 1
    return found


class Ignored(NamedTuple):
    leaf: Leaf
    former: Effect | None = None  # what taking it out did to the old version; None if it never had an effect


def ignored(new: Render, old: Render | None) -> list[Ignored]:
    found = _ignored(new, old)
    still_read = {each.leaf.path for each in found if new.usage.can_read(each.leaf.path)}
    if not old or not still_read or old.given.values == new.given.values:
        return found
    # The user's own edit may be the cause, as when they turn a switch off. Then the old chart ignores the key too.
    unedited = old.again(old.requested._replace(values=new.requested.values))
    meant = still_read - {each.leaf.path for each in _ignored(new, unedited)}
    return [each for each in found if each.leaf.path not in meant]


def _ignored(new: Render, old: Render | None) -> list[Ignored]:
    given = [leaf for leaf in new.given.leaves.values() if _differs_from_default(leaf, new)]
    unread = [leaf for leaf in given if _is_unread(leaf, new)]
    suspects = _suspects(given, old, new) if old else []
    if not unread and not suspects:
        return []
    edits = [Edit((leaf.path,)) for leaf in suspects]
    unseen = tuple(leaf.path for leaf in (*unread, *suspects) if not new.usage.can_read(leaf.path))
    before = Effects(old, edits) if old else None
    after = Effects(new, [*edits, Edit(unseen, everywhere=bool(unseen))])
    former, (*present, of_unseen) = before.read() if before else [], after.read()
    # If the templates read one of them in a way that was not followed, it is not known which.
    doubtful = set() if of_unseen is not None and not of_unseen else set(unseen)
    lost = {}
    for leaf, was, now in zip(suspects, former, present, strict=True):
        had_effect = was or (old and leaf.path in old.usage.switches and _differs_from_default(leaf, old))
        if had_effect and now is not None and not now and leaf.path not in doubtful:
            lost[leaf.path] = Ignored(leaf, was or Effect({}, {}))
    for path in _still_steering([each.leaf for each in lost.values()], new):
        del lost[path]
    return [*lost.values(), *(Ignored(leaf) for leaf in unread if leaf.path not in lost and leaf.path not in doubtful)]


def _still_steering(leaves: list[Leaf], render: Render) -> list[KeyPath]:
    """Taking out a pinned tag changes nothing once the chart's appVersion has reached it. Another tag would."""
    leaves = [leaf for leaf in leaves if type(leaf.value) in (str, int, float)]
    edits = [Edit(given=((leaf.path, leaf.value + ("0" if isinstance(leaf.value, str) else 1)),)) for leaf in leaves]
    return [leaf.path for leaf, effect in zip(leaves, Effects(render, edits).read(), strict=True) if effect]


def _suspects(given: list[Leaf], old: Render, new: Render) -> list[Leaf]:
    outputs = Outputs(old, new)
    unclear = (leaf for leaf in given if not (new.usage.can_read(leaf.path) and outputs.still_show(leaf)))
    return [
        leaf for leaf in unclear if _is_read_otherwise(leaf.path, old, new) and not outputs.lack_its_templates(leaf)
    ]


def _differs_from_default(leaf: Leaf, render: Render) -> bool:
    default = dig(render.usage.top.defaults, *leaf.path)
    return bool(leaf.value != default) and not (default is None and leaf.value in ("", [], {}))


def _is_read_otherwise(key: KeyPath, old: Render, new: Render) -> bool:
    """Whether an action that read the key is gone, or stands under other conditions."""
    if key not in old.given.leaves or key in new.usage.switches or _is_imported(key, new):
        return False
    return key in old.usage.switches or not old.usage.contexts(key) <= new.usage.contexts(key)


def _is_unread(leaf: Leaf, render: Render) -> bool:
    """Whether nothing can read it, and it is not meant for something else either."""
    if leaf.argument.is_shared or GLOBAL in leaf.path or leaf.value is None or render.usage.can_read(leaf.path):
        return False
    is_anchored = value_places.holds_anchor(leaf.argument, leaf.path)
    if is_anchored or (is_anchored is None and _is_copied(leaf, render)):
        return False
    return not _is_imported(leaf.path, render)


def _is_copied(leaf: Leaf, render: Render) -> bool:
    """What an alias leaves behind: the same value, under the same name or with a key that can only be an anchor's."""
    is_holder = len(leaf.path) == 1 and leaf.path[0].startswith(("x-", "_", "."))
    others = (other for other in render.given.leaves.values() if other.path != leaf.path)
    return is_holder or any(
        o.value == leaf.value and o.path[-1] == leaf.path[-1] and len(leaf.path) > 1 for o in others
    )


def _is_imported(key: KeyPath, render: Render) -> bool:
    return any(key[: len(source)] == source for source in _import_sources(render))


def _import_sources(render: Render) -> Iterator[KeyPath]:
    for scope in render.usage.top.family():
        for item in list_at(scope.entry, "import-values"):
            name = f"exports.{item}" if isinstance(item, str) else text_at(item, "child")
            yield (*scope.path, *name.split("."))
