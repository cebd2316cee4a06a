"""Which of the given values a chart ignores. Reading the templates picks the suspects, and renders decide."""

from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from lintkit.checks.values.given import GivenValues, Setting, with_entries
from lintkit.manifest.values import FieldPath, dig, list_at, text_at
from lintkit.render import value_places
from lintkit.render.coalesce import GLOBAL
from lintkit.render.effects import Effect, Effects, Setup, ValuesEdit
from lintkit.render.render import Render
from lintkit.render.usage import Usage
from lintkit.render.values import Argument

_MOST_UNNAMED = 10
_FOR_ANCHORS = ("x-", "_", ".")  # by convention, a section that starts so only holds YAML anchors
_LABELS = ("name", "description", "comment")  # in the entry of a list, these may be there for the human reader


class Way(Enum):
    LOST = auto()  # it had an effect on the old version
    UNREAD = auto()  # no template can read it
    UNKNOWN = auto()  # no template names it, and whether one reads it cannot be told


class Ignored(NamedTuple):
    setting: Setting
    way: Way
    former: Effect | None = None  # if it is lost, what taking it out did to the old version


def ignored(new: GivenValues, old: GivenValues | None) -> list[Ignored]:
    """Each side takes one run of helm at most, or the old one two if the values were edited along with the chart."""
    settings = [each for setting in new.settings.values() for each in _with_unread_entries(setting, new.usage)]
    unreadable = {setting.path: setting for setting in settings if not new.usage.can_read(setting.path)}
    unread = not_for_others(list(unreadable.values()), new)
    unnamed = _unnamed([setting for setting in settings if setting.path not in unreadable], new)
    suspects = _Suspects(old, new).by_setup(settings) if old else []
    tried = [setting for _, group in suspects for _, setting in group]
    if not (unread or unnamed or tried):
        return []
    before = [Effects(setup, [ValuesEdit((each.removal,)) for each, _ in group]) for setup, group in suspects]
    unseen = tuple({each.path: each.default for each in (*unread, *tried) if each.path in unreadable}.items())
    edits = [
        ValuesEdit(unseen, everywhere=bool(unseen)),
        *(ValuesEdit(tuple(s.removal for s in group)) for group in unnamed),
    ]
    edits += [edit for setting in tried for edit in (ValuesEdit((setting.removal,)), _varied(setting))]
    after = iter(Effects(_like_old(new, old), edits).read())
    # If the templates read one of them in a way that was not followed, it is not known which.
    is_proved = _is_none(next(after))
    found = {s.path: Ignored(s, Way.UNREAD if is_proved else Way.UNKNOWN) for s in unread}
    for section in unnamed:
        found |= {} if next(after) else {s.path: Ignored(s, Way.UNKNOWN) for s in section}
    for (setup, group), effects in zip(suspects, before, strict=True):
        for (as_before, setting), was in zip(group, effects.read(), strict=True):
            removed, varied = next(after), next(after)
            had_effect = was or (setting.path in setup.usage.switches and as_before.has_a_say)  # no trial can show it
            if had_effect and _is_none(removed) and not varied and (is_proved or setting.path not in unreadable):
                found[setting.path] = Ignored(setting, Way.LOST, was or Effect({}, {}))
    return sorted(found.values(), key=lambda each: each.way.value)


def _is_none(effect: Effect | None) -> bool:
    return effect is not None and not effect


def _with_unread_entries(setting: Setting, usage: Usage) -> Iterator[Setting]:
    """The setting, if it has a say. In the entries of a list, only keys that nothing can read are looked into."""
    if not setting.has_a_say:
        return
    is_readable = usage.can_read(setting.path)
    if not (is_readable and setting.is_in_list):
        yield setting
    for entry in setting.in_entries() if is_readable else ():
        yield from _with_unread_entries(entry, usage)


def _varied(setting: Setting) -> ValuesEdit:
    """Taking out a pinned tag changes nothing once the chart's appVersion has reached it. Another tag would."""
    path, value, *_ = setting
    if type(value) not in (str, int, float):
        return ValuesEdit(())
    return ValuesEdit(((path, value + ("0" if isinstance(value, str) else 1)),))


def _like_old(new: GivenValues, old: GivenValues | None) -> Setup:
    """A chart that prefers what `lookup` finds of the old release, such as a password, has not lost the value."""
    if not old or old.setup.spec.cluster == new.setup.spec.cluster:
        return new.setup
    then = old.setup.spec
    return new.setup._replace(spec=new.setup.spec._replace(cluster=then.cluster, revision=then.revision))


class _Suspect(NamedTuple):
    old: Setting
    new: Setting


class _Suspects:
    """The settings that may have lost their effect. What the two renders show by themselves clears most."""

    def __init__(self, old: GivenValues, new: GivenValues) -> None:
        self._old, self._new = old, new

    def by_setup(self, settings: list[Setting]) -> list[tuple[Setup, list[_Suspect]]]:
        """Each group with the old version on which it is to be tried."""
        old = {each.path: each for setting in self._old.settings.values() for each in with_entries(setting)}
        groups: dict[int, tuple[Setup, list[_Suspect]]] = {}
        for setting in settings:
            if setting.path in old and (setup := self._setup_for(setting)):
                groups.setdefault(id(setup), (setup, []))[1].append(_Suspect(old[setting.path], setting))
        return list(groups.values())

    def _setup_for(self, setting: Setting) -> Setup | None:
        key, new = setting.path, self._new.usage
        if key in new.switches or is_imported(key, new):
            return None
        setup = self._old.setup
        if new.can_read(key):
            if self._is_same_chart or self._still_shows(setting) or self._still_switches_on(setting):
                return None
            # The user's own edit may be the cause, as when they turn a switch off. Then the old chart ignores it too.
            setup = self._with_new_values
        is_read_otherwise = key in setup.usage.switches or not setup.usage.contexts(key) <= new.contexts(key)
        return setup if is_read_otherwise and not self._lacks_its_templates(setting) else None

    @cached_property
    def _with_new_values(self) -> Setup:
        return self._old.with_values_of(self._new)

    @cached_property
    def _is_same_chart(self) -> bool:
        if self._old.chart.template_text != self._new.chart.template_text:
            return False
        old, new = self._with_new_values.usage, self._new.usage
        return (old.values, old.switches) == (new.values, new.switches)

    @cached_property
    def _fields(self) -> "tuple[_Fields, _Fields]":
        return _fields(self._old.render), _fields(self._new.render)

    def _still_shows(self, setting: Setting) -> bool:
        """Whether the value stood in fields that are named like its key, and stands in all of them still."""
        value = str(setting.value)
        before, after = (fields[value.lower()] for fields in self._fields)
        names = [name for name in before if str(setting.path[-1]).lower() in name[1]]
        if not names and isinstance(setting.value, str):
            # In a Secret, a password goes by any name.
            before, after = (
                fields[b64encode(value.encode(errors="replace")).decode().lower()] for fields in self._fields
            )
            names = list(before)
        return bool(names) and all(after[name] >= before[name] for name in names)

    def _still_switches_on(self, setting: Setting) -> bool:
        """Whether a template has printed something that it would not print with the default."""
        if not setting.value or setting.default:
            return False
        new = self._new
        return any(new.usage.prints_only_with(helm_path, setting.path) for helm_path in new.render.texts)

    def _lacks_its_templates(self, setting: Setting) -> bool:
        """Whether every template that read it prints nothing, on either side, and not because the value is off."""
        if not setting.value or setting.path in self._old.usage.switches:
            return False
        paths = [file.helm_path for file in self._old.usage.readers(setting.path)]
        is_printed = any(path in side.render.texts for side in (self._old, self._new) for path in paths)
        return not is_printed and all(map(self._new.usage.has_template, paths))


_Fields = dict[str, Counter[tuple[str, str]]]


def _fields(render: Render) -> _Fields:
    """For each scalar in the output, the templates and names under which it stands."""
    found: _Fields = defaultdict(Counter)
    for helm_path, text in render.texts.items():
        for line in text.lower().split("\n"):
            name, _, value = line.partition(": ")
            found[value.strip(" \"'")][helm_path, name] += 1
    return found


def _unnamed(readable: list[Setting], given: GivenValues) -> list[list[Setting]]:
    """The settings that the chart does not offer, and that only a template which takes all the values can read."""
    sections: dict[FieldPath, list[Setting]] = defaultdict(list)
    for setting in readable:
        path = setting.path
        ends = (end for end in range(1, len(path) + 1) if path[end - 1] not in _mapping(given, path[: end - 1]))
        if (end := next(ends, 0)) and not given.usage.can_read_by_name(path[:end]):
            sections[path[:end]].append(setting)
    groups = (not_for_others(group, given) for group in sections.values())
    return list(filter(None, groups))[:_MOST_UNNAMED]


def _mapping(given: GivenValues, path: FieldPath) -> dict[str, object]:
    found = dig(given.defaults, *path)
    return found if isinstance(found, dict) else {}


def not_for_others(settings: list[Setting], given: GivenValues) -> list[Setting]:
    """Those that are not meant for another chart, for a YAML alias or for the human reader."""
    by_argument: dict[int, tuple[Argument, list[Setting]]] = {}
    for each in settings:
        is_for_others = each.argument.is_shared or GLOBAL in each.path or is_imported(each.path, given.usage)
        is_aside = str(each.path[0]).startswith(_FOR_ANCHORS) or (each.is_in_list and each.path[-1] in _LABELS)
        if not (is_for_others or is_aside or each.value is None):
            by_argument.setdefault(id(each.argument), (each.argument, []))[1].append(each)
    found: list[Setting] = []
    for argument, group in by_argument.values():
        anchored = value_places.anchored(argument, [each.path for each in group])
        found += (s for s in group if not (_is_copied(s, given) if anchored is None else s.path in anchored))
    return found


def _is_copied(setting: Setting, given: GivenValues) -> bool:
    """What an alias leaves behind: the same value under the same name, in another section."""
    path, value, *_ = setting
    return len(path) > 1 and any(
        other.path != path and (other.value, other.path[-1]) == (value, path[-1]) for other in given.settings.values()
    )


def is_imported(key: FieldPath, usage: Usage) -> bool:
    for scope in usage.top.family():
        for item in list_at(scope.entry, "import-values"):
            name = f"exports.{item}" if isinstance(item, str) else text_at(item, "child")
            if key[: len(source := (*scope.path, *name.split(".")))] == source:
                return True
    return False
