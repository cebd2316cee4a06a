"""`helm upgrade --reuse-values` and `--reset-then-reuse-values`."""

import json

from lintkit.cluster.records import Record
from lintkit.deploy.spec import ReleaseSpec
from lintkit.errors import LintkitError
from lintkit.render import coalesce, value_tree, values
from lintkit.render.chart import Chart
from lintkit.sources.content import Content


def reusing(new: ReleaseSpec, old: ReleaseSpec) -> ReleaseSpec:
    """The old release's values go under the new ones. With `reuse`, the old chart's defaults stay too."""
    if not isinstance(new.source, Chart) or not isinstance(old.source, Chart):
        if isinstance(old.source, Content) and old.source.partial:
            return new
        raise LintkitError(f"--{new.reuse}-values needs a chart on both sides.")
    files = tuple(argument for argument in old.values if argument.flag == "--values")
    options = value_tree.merge(tuple(argument for argument in old.values if argument.flag != "--values")).values
    stored = (*files, values.inline("the values of the old release", options)) if options else files
    chart = new.source
    if new.reuse == "reuse":
        defaults = coalesce.coalesced(coalesce.ValuesScope(old.source), value_tree.merge(old.values).values)
        chart = chart.with_files({"values.yaml": json.dumps(defaults).encode()})
    return new._replace(source=chart, values=stored + new.values, judges_fresh_install=False)


def from_record(
    new: ReleaseSpec, old: ReleaseSpec | None, record: Record, is_by_hand: bool
) -> tuple[ReleaseSpec, ReleaseSpec | None]:
    """Both sides, with the values that Helm takes from its record. Given none at all, it takes them unasked.

    Flux and helmfile always tell it whether to reuse, so that holds only for an upgrade `is_by_hand`.
    """
    has_own = not is_by_hand or bool(new.values or (old and old.values))
    if not isinstance(new.source, Chart) or (has_own and not new.reuse):
        return new, old
    if record.values is None or (new.reuse == "reuse" and record.defaults is None):
        if old and new.reuse and (old.values or record.values == {}):
            return reusing(new, old), old
        return new._replace(uncertainty="the installed release's values are not known"), old
    stored = (values.inline("the values of the installed release", record.values),) if record.values else ()
    chart = new.source
    if new.reuse == "reuse":
        chart = chart.with_files({"values.yaml": json.dumps(record.defaults).encode()})
    return new._replace(source=chart, values=stored + new.values), old and old._replace(values=stored)
