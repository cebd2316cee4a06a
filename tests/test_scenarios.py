"""Plays every file in testdata/scenarios. conformance/scenarios.py describes the format."""

import pytest

from conformance import scenarios

SCENARIOS = scenarios.find()


@pytest.mark.parametrize("name", SCENARIOS)
def test_scenario(name, tmp_path, monkeypatch):
    monkeypatch.setenv("LINTKIT_DEBUG", "1")  # an internal error is no right answer, even where status 2 is
    with scenarios.built(SCENARIOS[name], tmp_path) as repository:
        assert repository.faults() == []


@pytest.mark.parametrize(
    ("expected", "fault"),
    [
        ({"status": 0}, "ends with status 1"),
        ({"says": "all is well"}, "does not say"),
        ({"never_says": "Web"}, "says 'Web'"),
        ({"quiet": "error"}, "has a false error"),
        ({"want": [{"severity": "error", "kind": "Service"}]}, "lacks the finding"),
        ({"want": [{"severity": "error", "text": "all is well"}]}, "lacks the finding"),
    ],
)
def test_a_wrong_answer_does_not_hold(expected, fault, tmp_path):
    (tmp_path / "web.yaml").write_text("{apiVersion: v1, kind: ConfigMap, metadata: {name: Web}}")
    run = scenarios.Run(["check", "web.yaml"], **expected)
    (found,) = run.faults(scenarios.run_in_process(run.arguments, tmp_path, {}))
    assert found.startswith(fault)
