"""The differential mode: real verdicts on random mutations, against lintkit's."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import NamedTuple, TextIO

import click

from conformance import batches, linting, tools
from conformance.batches import Verdict
from conformance.cases import KUBECTL, TEMPLATE, Case, Side
from conformance.clients import OldRefusedError, real_answer
from conformance.cluster import Cluster
from conformance.mutations import Generator, Mutation


class Figures(NamedTuple):
    accepted: int
    false_errors: int
    refused: int
    missed: int
    dropped: int  # the old side was refused, so there was no upgrade to judge

    @property
    def caught(self) -> float:
        return 1 - self.missed / self.refused if self.refused else 1.0

    def __str__(self) -> str:
        return (
            f"{self.false_errors} false errors in {self.accepted} accepted; "
            f"{self.refused - self.missed} of {self.refused} refusals caught ({self.caught:.1%}); "
            f"{self.dropped} dropped because the old side was refused"
        )


def draw(generators: list[Generator], seed: int, count: int, minor: int) -> list[Mutation]:
    """Each mutation has a random source of its own, so a longer run starts with the same ones."""
    return [
        batches.traceable(generators[index % len(generators)](Random(f"{seed}/{index}"), f"m{index}x", minor))
        for index in range(count)
    ]


def compare(cluster: Cluster, client: str, mutations: list[Mutation], out: TextIO, label: str) -> Figures:
    """Print each disagreement, and write it to `out` as a fixture."""
    counts: Counter[str] = Counter()
    for number, (mutation, accepted) in enumerate(_real_verdicts(cluster, client, mutations)):
        case = batches.as_case(mutation, cluster.version)
        errors = [] if accepted is None else linting.errors(linting.findings(case, client, render=bool(mutation.crds)))
        if accepted == bool(errors):
            accepted, message = _confirmed(cluster, client, case)
        if accepted is None:
            counts["dropped"] += 1
            continue
        counts["accepted" if accepted else "refused"] += 1
        if accepted == bool(errors):
            counts["false_errors" if accepted else "missed"] += 1
            reason = errors[0] if accepted else " ".join(message.split())[-400:]
            click.echo(f"{'FALSE ERROR' if accepted else 'MISSED'} ({client}) {mutation.title}\n    {reason}")
            out.write(_fixture(case._replace(rejected=not accepted), client, f"{label}-{client}-{number}"))
            out.flush()
    return Figures(*(counts[field] for field in Figures._fields))


def _real_verdicts(cluster: Cluster, client: str, mutations: list[Mutation]) -> Iterator[tuple[Mutation, Verdict]]:
    usable = [mutation for mutation in mutations if client != KUBECTL or not mutation.crds]
    shared = [mutation for mutation in usable if not mutation.alone]
    groups = [[mutation] for mutation in usable if mutation.alone]
    size = batches.SIZE if _server_validates(cluster) else 4
    for side in ([m for m in shared if m.old is None], [m for m in shared if m.old is not None]):
        groups += [side[start : start + size] for start in range(0, len(side), size)]
    for group in groups:
        yield from zip(group, batches.verdicts(cluster, client, group), strict=True)


def _server_validates(cluster: Cluster) -> bool:
    """Before 1.25 the client checks the schema itself and sends nothing if one object fails, so big batches lose."""
    return tools.minor(cluster.version) >= 25


def _confirmed(cluster: Cluster, client: str, case: Case) -> tuple[Verdict, str]:
    """A disagreement is played again alone, in case its neighbours in the batch had a hand in it."""
    try:
        return real_answer(cluster, case, client)
    except OldRefusedError:
        return None, ""


def _fixture(case: Case, client: str, name: str) -> str:
    lines = [f"# {case.id}", f"- id: {name}", f'  kube: "{case.kube}"', f"  helm: {json.dumps(client)}"]
    for key, side in (("old", case.old), ("new", case.new)):
        if side is not None:
            lines.append(f"  {key}:{_blocks(side)}")
    return "\n".join([*lines, f"  verdict: {'rejected' if case.rejected else 'accepted'}\n"])


def _blocks(side: Side) -> str:
    if list(side) == [TEMPLATE]:
        return " |\n" + textwrap.indent(side[TEMPLATE].rstrip(), "    ")
    return "".join(f"\n    {name}: |\n" + textwrap.indent(text.rstrip(), "      ") for name, text in side.items())
