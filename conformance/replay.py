"""Plays the recorded cases on a real server, and compares three verdicts: the real, the recorded and lintkit's."""

import re
import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

import click

from conformance import cases, isolation, linting, tools
from conformance.cases import DEFAULT_KUBE, KUBECTL, Case
from conformance.clients import Answer, real_answer
from conformance.cluster import Cluster
from lintkit import Finding, LintkitError

Play = tuple[Case, str]  # a case, and the client that sends it


@click.command("replay")
@click.option("--kube-version", type=click.Choice(list(tools.SERVERS)), default=DEFAULT_KUBE, show_default=True)
@click.option("--all-versions", is_flag=True, help="Run the cases of every server version.")
@click.option("--only", metavar="REGEX", help="Run only the cases whose id matches.")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Run only N cases, drawn at random.")
@click.option("--seed", type=int, default=1, show_default=True, help="The same seed draws the same sample.")
@click.option("--jobs", type=click.IntRange(1), default=2, show_default=True, help="Servers to run at once.")
def command(kube_version: str, all_versions: bool, only: str | None, sample: int | None, seed: int, jobs: int) -> None:
    """Play the examples of the rule pages and the verdict fixtures."""
    matching = [case for case in cases.examples() + cases.fixtures() if re.search(only or "", case.id)]
    playable = [case for case in matching if has_servers(case)]
    elsewhere = [case for case in playable if not all_versions and case.kube != kube_version]
    selected = cases.sample([case for case in playable if all_versions or case.kube == kube_version], sample, seed)
    if not selected:
        raise click.UsageError("No case fits these options.")
    versions = {version for case in selected for version in (case.kube, case.old_kube) if version}
    isolation.enter(sorted(versions), sorted({"3", KUBECTL, *(client for case in selected for client in case.clients)}))
    failures, confirmed = replay(selected, jobs)
    unbacked = [] if only or sample else unconfirmed(confirmed, elsewhere)
    for rule in unbacked:
        click.echo(f"FAIL {rule}: this error rule has no example or fixture that a real server refuses")
    click.echo(
        f"{len(selected)} of {len(matching)} cases in {sum(len(case.clients) for case in selected)} runs, "
        f"{failures} failed.\n"
        f"Not run: {len(elsewhere)} for other versions, {len(matching) - len(playable)} with no server."
    )
    sys.exit(1 if failures or unbacked else 0)


def has_servers(case: Case) -> bool:
    return case.real and tools.has_server(case.kube) and tools.has_server(case.old_kube or case.kube)


def replay(selected: list[Case], jobs: int) -> tuple[int, set[str]]:
    """Print every disagreement. Returns their number, and the rules whose errors a real refusal confirmed."""
    in_order = sorted(selected, key=lambda case: (case.old_kube or "", case.kube))
    plays = [(case, client) for case in in_order for client in case.clients]
    failures, confirmed = 0, set()
    for done, ((case, client), answer) in enumerate(_answers(plays, jobs)):
        if done % 100 == 0 or case.kube != plays[done - 1][0].kube:
            click.echo(f"{done} of {len(plays)} runs done; now on Kubernetes {case.kube}", err=True)
        try:
            real, found = answer.result(), linting.findings(case, client)
            faults = list(_disagreements(case, real, found))
        except LintkitError as error:
            faults = [str(error)]
        for fault in faults:
            click.echo(f"FAIL {case.id} (Kubernetes {case.kube}, client {client}): {fault}")
        failures += bool(faults)
        if case.rejected and not faults:
            confirmed |= _error_rules(case)
    return failures, confirmed


def unconfirmed(confirmed: set[str], elsewhere: list[Case]) -> list[str]:
    """The error rules that no real refusal backs, in this run or in the cases for other server versions."""
    backed = confirmed.union(*(_error_rules(case) for case in elsewhere if case.rejected))
    needed = [rule for rule, facts, _ in cases.pages() if facts.get("confirmed") != "tests"]
    return [rule for rule in needed if cases.levels()[rule] == "error" and rule not in backed]


def _error_rules(case: Case) -> set[str]:
    if case.fires:
        return {case.fires}
    return {expected.rule for expected in case.findings or () if expected.severity == "error"}


def _disagreements(case: Case, real: Answer, found: list[Finding]) -> Iterator[str]:
    if real.accepted == case.rejected:
        yield "recorded as rejected, but accepted" if real.accepted else f"recorded as accepted, but: {real.message}"
    errors = linting.errors(found)
    if errors and real.accepted:
        yield f"accepted, but lintkit says: {errors[0]}"
    elif not errors and not real.accepted:
        yield f"lintkit finds no error, but: {real.message}"
    yield from linting.surprises(case, found)


def _answers(plays: list[Play], jobs: int) -> Iterator[tuple[Play, "Future[Answer]"]]:
    """The real answers in order, from `jobs` clusters that share the work."""
    answers: list[tuple[Play, Future[Answer]]] = [(play, Future()) for play in plays]
    waiting = deque(answers)
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for slot in range(jobs):
                pool.submit(_work, waiting, slot)
            yield from answers
        finally:
            waiting.clear()


def _work(waiting: "deque[tuple[Play, Future[Answer]]]", slot: int) -> None:
    cluster = None
    with ExitStack() as running:
        while True:
            try:
                (case, client), answer = waiting.popleft()
            except IndexError:
                return
            try:
                if cluster is None or case.old_kube or cluster.version != case.kube:
                    cluster = None
                    running.close()
                    cluster = running.enter_context(Cluster(case.old_kube or case.kube, slot=slot))
                answer.set_result(real_answer(cluster, case, client))
            except Exception as error:  # raised again where the answer is read
                answer.set_exception(error)
