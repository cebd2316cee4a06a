"""The values that a chart is given: the user's, and those that a wrapper chart's values.yaml gives its subcharts."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from lintkit.manifest.values import FieldPath, Json, JsonObject, KeyPath, dig
from lintkit.render import defines
from lintkit.render.chart import Chart
from lintkit.render.coalesce import ValuesScope
from lintkit.render.effects import Setup, ValueChange
from lintkit.render.render import Render
from lintkit.render.usage import Usage
from lintkit.render.value_tree import leaves_of
from lintkit.render.values import Argument, pruned_tree


class Setting(NamedTuple):
    path: FieldPath
    value: Json
    default: Json  # what would stand there without it
    argument: Argument

    @property
    def has_a_say(self) -> bool:
        """Whether it differs from the default."""
        return bool(self.value != self.default) and not (self.default is None and self.value in ("", [], {}))

    @property
    def removal(self) -> ValueChange:
        return self.path, self.default

    @property
    def is_in_list(self) -> bool:
        return self.path != named_steps(self.path)

    def in_entries(self) -> "Iterator[Setting]":
        """The keys inside the entries of a list."""
        for index, entry in enumerate(self.value if isinstance(self.value, list) else ()):
            for below, value in leaves_of(entry) if isinstance(entry, dict) and entry else ():
                yield Setting((*self.path, index, *below), value, None, self.argument)


class GivenValues:
    """`is_local` says that the chart's values.yaml is the user's own to edit."""

    def __init__(self, render: Render, is_local: bool) -> None:
        self.render, self.chart, self.usage = render, render.chart, render.usage
        self.setup = Setup(render.usage, render.spec, render.runner)
        self._is_local = is_local

    @cached_property
    def for_subcharts(self) -> dict[KeyPath, Json]:
        """The keys of values.yaml that are no defaults of the chart's own."""
        top = self.usage.top
        if not self._is_local or not top.children:
            return {}
        return {path: value for path, value in leaves_of(top.own_defaults) if path and self._is_for_subchart(path)}

    @cached_property
    def defaults(self) -> JsonObject:
        """What the charts offer."""
        top, given = self.usage.top, self.for_subcharts
        return top.with_subcharts(pruned_tree(top.own_defaults, lambda p, _: p in given)) if given else top.defaults

    @cached_property
    def settings(self) -> dict[FieldPath, Setting]:
        """A list is one setting, since Helm replaces lists whole."""
        users, found = self.render.given, dict[FieldPath, Setting]()
        file = values_file(self.chart)
        for path, value in self.for_subcharts.items():
            if not _is_overridden(path, users.values):
                found[path] = Setting(path, value, dig(self.defaults, *path), file)
        for path, leaf in users.leaves.items():
            found[path] = Setting(path, leaf.value, dig(self.usage.top.defaults, *path), leaf.argument)
        return found

    @cached_property
    def keys(self) -> set[KeyPath]:
        """Those of the settings and of their entries, whichever entry they are in."""
        return {named_steps(each.path) for setting in self.settings.values() for each in with_entries(setting)}

    def with_values_of(self, new: "GivenValues") -> Setup:
        """This chart with what `new` is given, so that only the change of the chart is left between the two."""
        top, setup = self.usage.top, self.setup
        if self.for_subcharts != new.for_subcharts:
            sections = {name: section for name, section in new.usage.top.own_defaults.items() if name in top.children}
            own = {name: section for name, section in top.own_defaults.items() if name not in top.children}
            top = ValuesScope(self.chart.with_files({"values.yaml": json.dumps(own | sections).encode()}))
        elif self.render.given.values == new.render.given.values:
            return setup
        values = new.render.given.values
        usage = self.usage.with_values(values) if top is self.usage.top else Usage(top, values)
        return Setup(usage, setup.spec._replace(values=new.setup.spec.values), setup.runner)

    def _is_for_subchart(self, path: KeyPath) -> bool:
        """A key outside the subcharts' sections counts if the chart has no use for it, and a subchart would."""
        top = self.usage.top
        subcharts = [child for child in top.children.values() if not child.chart.is_library]
        if any(path[:1] == child.path for child in subcharts) or (subcharts and not self._has_templates):
            return True
        value = dig(top.own_defaults, *path)
        would_differ = any(dig(child.defaults, *path) not in (None, value) for child in subcharts)
        return would_differ and not self.usage.can_read(path[:1])

    @cached_property
    def _has_templates(self) -> bool:
        return any(not (file.is_partial or file.is_notes) for file in defines.template_files(self.usage.top))


def values_file(chart: Chart) -> Argument:
    return Argument("--values", chart.path("values.yaml"), chart.files.get("values.yaml", b""))


def with_entries(setting: Setting) -> Iterator[Setting]:
    yield setting
    for entry in setting.in_entries():
        yield from with_entries(entry)


def named_steps(path: FieldPath) -> KeyPath:
    """Without the indexes of lists."""
    return tuple(step for step in path if isinstance(step, str))


def _is_overridden(path: KeyPath, values: Json) -> bool:
    for step in path:
        if not isinstance(values, dict):
            break
        if step not in values:
            return False
        values = values[step]
    return True
