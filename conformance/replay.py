"""Plays the recorded cases on a real server, and compares three verdicts: the real, the recorded and lintkit's."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

import click

from conformance import cases, linting, tools
from conformance.cases import Case
from conformance.clients import Answer, real_answer
from conformance.cluster import Cluster
from lintkit import Finding, LintkitError

Play = tuple[Case, str]  # a case, and the client that sends it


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
            confirmed |= {finding.rule for finding in found if finding.severity == "error"} & set(case.rules)
    return failures, confirmed


def unconfirmed(confirmed: set[str], elsewhere: list[Case]) -> list[str]:
    """The error rules that no real refusal backs, in this run or in the cases for other server versions."""
    backed = confirmed | {rule for case in elsewhere if case.rejected for rule in case.rules}
    errors = [
        rule for rule, facts, _ in cases.pages() if facts["level"] == "error" and facts.get("confirmed") != "tests"
    ]
    return [rule for rule in errors if rule not in backed]


def _disagreements(case: Case, real: Answer, found: list[Finding]) -> Iterator[str]:
    if real.accepted == case.rejected:
        yield "recorded as rejected, but accepted" if real.accepted else f"recorded as accepted, but: {real.message}"
    errors = linting.errors(found)
    if errors and real.accepted:
        yield f"accepted, but lintkit says: {errors[0]}"
    elif not errors and not real.accepted:
        yield f"lintkit finds no error, but: {real.message}"
    fired = {finding.rule for finding in found}
    yield from (f"{rule} does not fire" for rule in case.rules if rule not in fired)
    yield from (f"{rule} fires" for rule in case.silent if rule in fired)
    if case.quiet:
        yield from (
            f"meant to be quiet, but {finding.rule} warns" for finding in found if finding.severity == "warning"
        )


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
