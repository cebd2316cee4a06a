"""The parts of a plan, and the order in which they must run."""

from collections.abc import Sequence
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
    checks: Sequence[str] = ()  # commands that fail if it could not be done; a script runs them before its first step

    @property
    def phase(self) -> Action:
        """The steps that prepare for the upgrade are one phase."""
        return max(self.action, Action.DELETE)


class Plan(NamedTuple):
    steps: list[Step]
    blockers: list[Diagnostic]  # refusals that no safe step removes
    cautions: list[Diagnostic]
    causes: list[Diagnostic]  # refusals that the steps get past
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


def merged(steps: list[Step]) -> list[Step]:
    """Neighbours that do the same to several CRDs are one step, and a file of several CRDs is applied once."""
    groups: list[list[Step]] = []
    for step in steps:
        if groups and groups[-1][0].action is step.action and _is_about_crd(step) and _is_about_crd(groups[-1][0]):
            groups[-1].append(step)
        else:
            groups.append([step])
    return [_as_one(*group) for group in groups]


def _is_about_crd(step: Step) -> bool:
    return step.key is not None and step.key.kind == "CustomResourceDefinition"


def _as_one(first: Step, *rest: Step) -> Step:
    if not rest:
        return first
    commands = list(dict.fromkeys(command for step in (first, *rest) for command in step.commands))
    return first._replace(
        title=f"{first.title}, and the same for {len(rest)} more",
        cost=max((step.cost for step in (first, *rest)), key=len),
        commands=_with_one_wait(commands),
    )


def _with_one_wait(commands: list[str]) -> list[str]:
    waits = [command.split() for command in commands if command.startswith("kubectl wait ")]
    others = [command for command in commands if not command.startswith("kubectl wait ")]
    if not waits:
        return others
    return [*others, " ".join(["kubectl wait", *(words[2] for words in waits), *waits[0][3:]])]
