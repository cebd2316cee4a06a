"""The parts of the conformance suite that need no server."""

import io
import socket
from pathlib import Path

import pytest

from conformance import batches, builtin_mutations, cases, differential, flow, isolation, linting, replay
from conformance.cases import Case
from conformance.clients import Answer
from conformance.cluster import Cluster
from conformance.mutations import Mutation
from lintkit import LintkitError
from lintkit.manifest.parse import parse

GENERATORS = list(builtin_mutations.GENERATORS.values())
GOOD = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}
BAD = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "A"}}


def test_a_seed_fixes_the_mutations() -> None:
    drawn = differential.draw(GENERATORS, 1, 40, 34)
    assert differential.draw(GENERATORS, 1, 20, 34) == drawn[:20]
    assert differential.draw(GENERATORS, 2, 20, 34) != drawn[:20]


def test_mutations_survive_being_written() -> None:
    for mutation in differential.draw(GENERATORS, 1, 200, 34):
        assert parse(flow.document(mutation.new)) == mutation.new


@pytest.mark.parametrize("minor", [21, 34])
def test_seeds_are_valid(minor: int) -> None:
    for seed in builtin_mutations.seeds(minor):
        text = flow.text(seed).replace(builtin_mutations.PLACEHOLDER, "a")
        case = Case("seed", {cases.TEMPLATE: text}, False, kube=f"1.{minor}")
        assert linting.errors(linting.findings(case, "3", render=False)) == []


def test_disagreements_are_counted_and_kept(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Against a server that says the opposite of the truth."""
    monkeypatch.setattr(batches, "verdicts", lambda cluster, client, batch: [m.new is BAD for m in batch])
    monkeypatch.setattr(differential, "real_answer", lambda cluster, case, client: Answer(case.id == "bad", "no"))
    out = io.StringIO()
    figures = differential.compare(Cluster("1.34"), "3", [Mutation("good", GOOD), Mutation("bad", BAD)], out, "t")
    assert figures == differential.Figures(accepted=1, false_errors=1, refused=1, missed=1, dropped=0)
    (tmp_path / "kept.yaml").write_text(out.getvalue(), encoding="utf-8")
    kept = cases.read_fixtures(tmp_path / "kept.yaml")
    assert [(parse(case.new[cases.TEMPLATE]), case.rejected) for case in kept] == [(GOOD, True), (BAD, False)]


def test_an_error_rule_needs_a_real_refusal() -> None:
    assert "invalid-name" in replay.unconfirmed(set(), [])
    assert "invalid-name" not in replay.unconfirmed({"invalid-name"}, [])


def test_no_server_starts_beside_a_network(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(socket, "if_nameindex", lambda: [(1, "lo"), (2, "eth0")])
    monkeypatch.setattr(isolation, "_flags", lambda interface: 1)
    with pytest.raises(LintkitError, match="found eth0"), Cluster("1.34"):
        pass
