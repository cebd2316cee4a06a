"""`diff`, `plan` and `versions` agree, on each scenario of testdata/scenarios that they can take."""

import json

import pytest

from conformance import scenarios

ONLY_FOR_DIFF = ("--require-bump", "--accept-major-bump", "--baseline", "--format", "--shard", "--fail-on", "--quiet")


def upgrades():
    """One for each scenario. A repository's costs more, and is taken only where it has something to find."""
    for name, path in scenarios.find().items():
        for index, run in enumerate(scenarios.read(path)[0]):
            is_shared = not any(word.startswith(ONLY_FOR_DIFF) for word in run.args) and run.status != 2
            is_telling = run.want or run.args[0] == "plan" or "--against" not in run.args
            if run.args[0] in ("diff", "plan") and is_shared and is_telling:
                yield pytest.param(path, index, id=name)
                break


@pytest.mark.parametrize(("path", "index"), list(upgrades()))
def test_the_commands_agree(path, index, tmp_path, monkeypatch):
    monkeypatch.setenv("LINTKIT_DEBUG", "1")
    with scenarios.built(path, tmp_path) as repository:
        arguments = repository.runs[index].args[1:]
        diff, plan = repository.ask(["diff", *arguments, "--format=json"]), repository.ask(["plan", *arguments])
        is_of_charts = all((repository.folder / each / "Chart.yaml").is_file() for each in arguments[:2])
        versions = repository.ask(["versions", *arguments, "--format=json"]) if is_of_charts else None
    if diff.status == 2:
        assert plan.status == 2
        return
    report = json.loads(diff.out)
    errors, warnings = ({f["rule"] for f in report["findings"] if f["severity"] == s} for s in ("error", "warning"))
    has_steps = "\n2. **" in plan.out or "\n### If " in plan.out
    is_judged = all(release["judged"] for release in report["releases"])
    if errors:
        assert plan.status == 1 or (has_steps and "Without the steps below" in plan.out)
    elif is_judged and not warnings:
        assert plan.status == 0 or "data-loss" in plan.out
    assert plan.status == 1 or (is_judged and (has_steps or all(rule in plan.out for rule in warnings)))
    rows = (
        json.loads(versions.out)["charts"] if versions and versions.status == 0 and arguments[0] != arguments[1] else []
    )
    # `versions` goes from the lower version to the higher, whichever is named first.
    if rows and rows[-1]["version"] == report["releases"][0].get("new_version"):
        expected = "fails" if errors else "warns" if warnings else "ok" if is_judged else "not checked"
        assert rows[-1]["verdict"] == expected
