"""The command line: `python -m conformance`."""

import re
import sys
from pathlib import Path

import click

from conformance import batches, cases, differential, isolation, mutations, plans, replay, tools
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


@main.command("replay")
@kube_version
@click.option("--all-versions", is_flag=True, help="Run the cases of every server version.")
@click.option("--only", metavar="REGEX", help="Run only the cases whose id matches.")
@click.option("--jobs", type=click.IntRange(1), default=2, show_default=True, help="Servers to run at once.")
def replay_command(kube_version: str, all_versions: bool, only: str | None, jobs: int) -> None:
    """Play the examples of the rule pages and the verdict fixtures."""
    matching = [case for case in cases.examples() + cases.fixtures() if re.search(only or "", case.id)]
    playable = [case for case in matching if replay.has_servers(case)]
    selected = [case for case in playable if all_versions or case.kube == kube_version]
    if not selected:
        raise click.UsageError("No case fits these options.")
    versions = {version for case in selected for version in (case.kube, case.old_kube) if version}
    isolation.enter(sorted(versions), sorted({"3", *(client for case in selected for client in case.clients)}))
    failures, confirmed = replay.replay(selected, jobs)
    elsewhere = [case for case in playable if not all_versions and case.kube != kube_version]
    unconfirmed = [] if only else replay.unconfirmed(confirmed, elsewhere)
    for rule in unconfirmed:
        click.echo(f"FAIL {rule}: this error rule has no example or fixture that a real server refuses")
    click.echo(
        f"{len(selected)} cases in {sum(len(case.clients) for case in selected)} runs, {failures} failed. Not run: "
        f"{len(elsewhere)} for other versions, {len(matching) - len(playable)} with no server."
    )
    sys.exit(1 if failures or unconfirmed else 0)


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


main.add_command(plans.command)

if __name__ == "__main__":
    try:
        main()
    except LintkitError as error:
        click.echo(error, err=True)
        sys.exit(2)
