"""A chart's templates, read for the search."""

import re
from contextlib import suppress
from typing import NamedTuple

from lintkit.explore.reading import Branch, Definition, Reader
from lintkit.explore.symbols import Conditions, Constant, Symbol
from lintkit.explore.uses import Use, uses_in
from lintkit.render.batch import is_rendered
from lintkit.render.chart import Chart
from lintkit.template import syntax
from lintkit.template.expressions import TemplateSyntaxError


class Template(NamedTuple):
    """With what the helpers that it includes do."""

    name: str
    branches: list[Branch]
    guards: list[Conditions]
    uses: list[Use]
    objects: list[Conditions]  # when it starts an object


def read_templates(chart: Chart) -> list[Template]:
    definitions: dict[str, Definition] = {}
    # The parent's helpers override those of its subcharts.
    for member in reversed(list(chart.family())):
        for name in sorted(member.files):
            is_own = member is chart
            if name.startswith("templates/") and (is_own or not is_rendered(name)):
                with suppress(TemplateSyntaxError):  # helm reports it
                    parsed, file = syntax.parse(member.text(name)), name if is_own else ""
                    definitions |= {key: (file, body) for key, body in (parsed.defines | {file: parsed.body}).items()}
    reader, found = Reader(definitions), []
    for name in sorted(filter(is_rendered, chart.files)):
        reading = reader.read(name)
        own_branches = [branch for branch in reading.branches if branch.place[0]]
        objects = [piece.conditions for piece in reading.pieces if _starts_object(piece.symbol)]
        found.append(Template(name, own_branches, reading.guards, uses_in(reading), objects))
    return found


def _starts_object(symbol: Symbol) -> bool:
    return isinstance(symbol, Constant) and re.search(r"^kind:", str(symbol.value), re.M) is not None
