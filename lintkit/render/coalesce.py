"""The values that templates see: the user's over the defaults of a chart and its subcharts."""

from collections.abc import Iterator
from functools import cached_property

from lintkit.manifest.values import JsonObject, KeyPath, dig, list_at, mapping_at, text_at
from lintkit.render import set_syntax
from lintkit.render.chart import Chart
from lintkit.render.value_tree import overlay

GLOBAL = "global"


class ValuesScope:
    """A chart at its place in a family. A subchart that is listed under two aliases has two scopes."""

    def __init__(self, chart: Chart, path: KeyPath = (), helm_path: str = "", entry: JsonObject | None = None) -> None:
        self.chart = chart
        self.path = path  # of its values, within the top chart's
        self.helm_path = helm_path or chart.name  # Helm's name for its folder: shop/charts/db
        self.entry = entry or {}  # in its parent's `dependencies`

    @cached_property
    def children(self) -> "dict[str, ValuesScope]":
        entries = {text_at(e, "alias") or text_at(e, "name"): e for e in self.chart.dependencies}
        listed = {text_at(entry, "name") for entry in entries.values()}
        entries |= {subchart.name: {} for subchart in self.chart.subcharts if subchart.name not in listed}
        return {
            name: ValuesScope(subchart, (*self.path, name), f"{self.helm_path}/charts/{name}", entry)
            for name, entry in entries.items()
            if (subchart := self.chart.subchart(name))
        }

    @cached_property
    def own_defaults(self) -> JsonObject:
        return mapping_at(self.chart.document("values.yaml"))

    @cached_property
    def defaults(self) -> JsonObject:
        return self.with_subcharts(self.own_defaults)

    def with_subcharts(self, own: JsonObject) -> JsonObject:
        """With each subchart's defaults under its name, and what `import-values` brings up. Nulls are kept."""
        below = {name: child.defaults for name, child in self.children.items()}
        merged = overlay(below, {k: v for k, v in own.items() if v is not None or k not in below})
        imported: JsonObject = {}
        for name, child in self.children.items():
            for table in _imports(child.entry, mapping_at(merged, name)):
                imported = overlay(table, imported)
        return overlay(imported, merged)

    def family(self) -> "Iterator[ValuesScope]":
        yield self
        for child in self.children.values():
            yield from child.family()

    def owner(self, path: KeyPath) -> "ValuesScope":
        """The deepest chart whose values hold this path."""
        child = self.children.get(path[len(self.path)]) if len(path) > len(self.path) else None
        return child.owner(path) if child else self

    def copies(self, path: KeyPath) -> list[KeyPath]:
        """Every path at which templates find this key: a global is copied into each subchart below."""
        owner = self.owner(path)
        rest = path[len(owner.path) :]
        return [scope.path + rest for scope in owner.family()] if rest[:1] == (GLOBAL,) else [path]

    def switches(self) -> list[KeyPath]:
        """The keys that decide whether this subchart is rendered: its conditions, then its tags."""
        return [*self._conditions(), *self._tags()]

    def enabled(self, values: JsonObject) -> "Iterator[ValuesScope]":
        """This chart and the subcharts that the top chart's coalesced values leave switched on."""
        yield self
        for child in self.children.values():
            if child._is_on(values):
                yield from child.enabled(values)

    def _is_on(self, values: JsonObject) -> bool:
        for path in self._conditions():
            if isinstance(condition := dig(values, *path), bool):
                return condition
        tags = [tag for path in self._tags() if isinstance(tag := dig(values, *path), bool)]
        return any(tags) or not tags

    def _conditions(self) -> list[KeyPath]:
        written = text_at(self.entry, "condition").strip().split(",")
        return [(*self.path[:-1], *condition.split(".")) for condition in written if condition]

    def _tags(self) -> list[KeyPath]:
        return [("tags", str(tag)) for tag in list_at(self.entry, "tags")]


def coalesced(scope: ValuesScope, given: JsonObject) -> JsonObject:
    """A given null removes the default."""
    return _with_globals(scope, over(given, scope.defaults))


def over(given: JsonObject, defaults: JsonObject) -> JsonObject:
    merged = dict(defaults)
    for key, value in given.items():
        if value is None and key in defaults:
            del merged[key]
        elif isinstance(value, dict) and isinstance(defaults.get(key), dict):
            merged[key] = over(value, defaults[key])
        else:
            merged[key] = value
    return merged


def _with_globals(scope: ValuesScope, values: JsonObject) -> JsonObject:
    shared = {GLOBAL: mapping_at(values, GLOBAL)}
    below = {
        name: _with_globals(child, overlay(mapping_at(values, name), shared)) for name, child in scope.children.items()
    }
    return values | below


def _imports(entry: JsonObject, child_values: JsonObject) -> Iterator[JsonObject]:
    for item in list_at(entry, "import-values"):
        if isinstance(item, str):
            yield mapping_at(child_values, "exports", *item.split("."))
        elif table := mapping_at(child_values, *text_at(item, "child").split(".")):
            parent = tuple(filter(None, text_at(item, "parent").split(".")))
            yield set_syntax.assign({}, parent, table)
