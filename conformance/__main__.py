"""The command line: `python -m conformance`."""

import sys
from pathlib import Path

import click

from conformance import (
    admission,
    batches,
    deployers,
    differential,
    explore,
    flux,
    isolation,
    mutations,
    plans,
    replay,
    snapshot,
    tools,
)
from conformance.cases import DEFAULT_KUBE, KUBECTL
from conformance.cluster import Cluster
from lintkit.errors import LintkitError

kube_version = click.option(
    "--kube-version",
    type=click.Choice(list(tools.SERVERS)),
    default=DEFAULT_KUBE,
    show_default=True,
    help="The server.",
)


@click.group()
def main() -> None:
    """Hold lintkit to a real Helm and a real API server. Exits with 1 where they disagree."""


@main.command()
@kube_version
@click.option("--seed", type=int, required=True, help="The same seed gives the same mutations.")
@click.option("--count", type=click.IntRange(1), default=200, show_default=True)
@click.option("--generator", "chosen", multiple=True, help="Draw only from this generator; may be repeated.")
@click.option("--client", "clients", type=click.Choice(["3", "4", KUBECTL]), multiple=True, default=["3", "4"])
@click.option("--caught", type=click.FloatRange(0, 1), default=0.95, show_default=True, help="The share to catch.")
@click.option("--out", type=click.Path(path_type=Path), default="build/disagreements.yaml", show_default=True)
def mutate(
    kube_version: str, seed: int, count: int, chosen: list[str], clients: list[str], caught: float, out: Path
) -> None:
    """Compare verdicts on random mutations of valid objects, and write each disagreement as a fixture."""
    known = mutations.generators()
    if unknown := [name for name in chosen if name not in known]:
        raise click.UsageError(f"There is no generator {unknown[0]}. Use one of {', '.join(known)}.")
    isolation.enter([kube_version], {"3", *clients})
    drawn = differential.draw([known[name] for name in chosen or known], seed, count, tools.minor(kube_version))
    out.parent.mkdir(parents=True, exist_ok=True)
    with Cluster(kube_version) as cluster, out.open("w", encoding="utf-8") as file:
        batches.prepare(cluster)
        figures = {client: differential.compare(cluster, client, drawn, file, f"seed-{seed}") for client in clients}
    for client, result in figures.items():
        click.echo(f"{client if client == KUBECTL else f'Helm {client}'}, Kubernetes {kube_version}: {result}")
    sys.exit(1 if any(result.false_errors or result.caught < caught for result in figures.values()) else 0)


main.add_command(replay.command)
main.add_command(plans.command)
main.add_command(deployers.command)
main.add_command(flux.command)
main.add_command(admission.command)
main.add_command(snapshot.command)
main.add_command(explore.command)

if __name__ == "__main__":
    try:
        main()
    except LintkitError as error:
        click.echo(error, err=True)
        sys.exit(2)
