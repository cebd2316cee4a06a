"""All that a chart's templates do with each value."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from lintkit.manifest.values import Json
from lintkit.template.conditions.symbols import ITEM, KEY
from lintkit.template.conditions.uses import How, Use
from lintkit.template.library import KeyPath

AS_TEXT = {How.SCALAR, How.STRING, How.LINES}
AS_COLLECTION = {How.YAML, How.RANGE, How.PAIRS, How.LIST, How.MAP}


class Usage(NamedTuple):
    hows: set[How]
    landings: list[str]  # the dotted fields in which it is printed
    constants: list[Json]  # that it is compared with
    children: list[str]

    @property
    def fields(self) -> list[str]:
        return [name for name in self.children if name not in (ITEM, KEY)]


Usages = defaultdict[KeyPath, Usage]


def gathered(uses: Iterable[Use]) -> Usages:
    usages: Usages = defaultdict(lambda: Usage(set(), [], [], []))
    for use in uses:
        usage = usages[use.path]
        usage.hows.add(use.how)
        if use.landing and use.how is not How.TEST:
            add_new(usage.landings, [".".join(use.landing)])
        if use.how is How.COMPARED:
            add_new(usage.constants, [use.constant])
        for length, step in enumerate(use.path):
            add_new(usages[use.path[:length]].children, [step])
    return usages


def add_new(items: list[Json], more: Iterable[Json]) -> None:
    for item in more:
        if item not in items:
            items.append(item)
