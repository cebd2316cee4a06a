"""The parts of a plan, and the order in which they must run."""

from enum import IntEnum
from itertools import permutations
from typing import NamedTuple

from lintkit.deploy.deployers import Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.manifest.resource import Key


class Action(IntEnum):
    """In the order of preference, where nothing forces another."""

    SUSPEND = -1
    PROTECT = 0
    PATCH_FLAG = 1
    APPLY_CRD = 2
    ADOPT = 3
    UNHOOK = 4
    DELETE = 5
    UPGRADE = 6
    RESUME = 7
    CLEAN_UP = 8


class Step(NamedTuple):
    action: Action
    key: Key | None
    title: str
    cost: str
    commands: list[str]
    stops: tuple[Key, ...] = ()  # the webhooks and APIs that stop answering with this step


class Plan(NamedTuple):
    steps: list[Step]
    blockers: list[Diagnostic]  # refusals that no safe step removes
    cautions: list[Diagnostic]
    outcomes: list[Outcome]  # of the upgrade, once the steps before it are done
    is_breaking: bool


def ordered(steps: list[Step]) -> list[Step]:
    import networkx

    graph: networkx.DiGraph[int] = networkx.DiGraph()
    graph.add_nodes_from(range(len(steps)))
    graph.add_edges_from((a, b) for a, b in permutations(graph, 2) if _must_precede(steps[a], steps[b]))
    order = networkx.lexicographical_topological_sort(graph, key=lambda n: (steps[n].action, steps[n].key or ()))
    return [steps[index] for index in order]


def _must_precede(first: Step, second: Step) -> bool:
    if max(first.action, second.action) >= Action.UPGRADE:
        return first.action < second.action
    if first.key == second.key:
        return first.action < second.action
    # Every other request may have to pass a webhook, so its pods stop last.
    return bool(second.stops) and not first.stops
