"""Work that a chart's checks will need and that needs no render, so that it can be done while helm runs."""

from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

from lintkit.checks import registry
from lintkit.errors import LintkitError
from lintkit.render.render import Render
from lintkit.sources.content import UnreadableError

_MODEL = ("lintkit.kube.request", "lintkit.checks.run")


def chores(new: Render, old: Render | None, off: frozenset[str]) -> Iterator[object]:
    """Each step is short. Whatever is left out, or fails here, is done when a check asks for it."""
    yield from map(import_module, _MODEL)
    registry.load()
    yield None
    registry.load_chart_checks()
    yield None
    from lintkit.checks.chart.value_ignored import VALUE_IGNORED

    if new.requested.values and VALUE_IGNORED.id not in off:
        from lintkit.checks.values.ignored import read_ahead

        with suppress(LintkitError, UnreadableError, RecursionError):
            yield from read_ahead(new, old)
