"""lintkit's verdict on a case, and how it differs from what the case expects."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import lintkit
from conformance import tools
from conformance.cases import KUBECTL, Case, Expected, levels, write_side
from lintkit import Finding, Options
from lintkit.cli import commands
from lintkit.cli.options import options_from


def findings(case: Case, client: str, *, render: bool = True) -> list[Finding]:
    """Without `render`, the templates are taken to be their own output, which saves running helm."""
    form = client if render else KUBECTL
    if form != KUBECTL:
        os.environ["HELM_BIN"] = str(tools.client(client))
    with tempfile.TemporaryDirectory() as folder:
        options = _options(arguments(case, client, Path(folder)))
        new = write_side(case.new, Path(folder, "new"), form)
        if case.old is None:
            return list(lintkit.check([new], options).findings)
        return list(lintkit.diff(write_side(case.old, Path(folder, "old"), form), new, options).findings)


def arguments(case: Case, client: str, folder: Path) -> list[str]:
    """lintkit's options for a case. The file for `--cluster` is written in `folder`."""
    given = ["--no-config", f"--kube-version={case.kube}", *case.args]
    if client != KUBECTL:
        given.append(f"--helm-version={client}")
    if case.cluster is not None:
        (folder / "cluster.yaml").write_text(case.cluster, encoding="utf-8")
        given.append(f"--cluster={folder / 'cluster.yaml'}")
    return given


def _options(given: list[str]) -> Options:
    return options_from(commands.diff.make_context("diff", [*given, "--jobs=1"]).params)


def errors(found: Sequence[Finding]) -> list[str]:
    return [f"[{finding.rule}] {finding.message}" for finding in found if finding.severity == "error"]


def surprises(case: Case, found: list[Finding]) -> Iterator[str]:
    """Where the findings are not those that the case records."""
    raised = {Expected(finding.severity, finding.rule, finding.field or ""): finding for finding in found}
    if case.fires and not any((each.rule, each.severity) == (case.fires, levels()[case.fires]) for each in raised):
        yield f"{case.fires} does not fire at its level"
    if any(each.rule == case.silent for each in raised):
        yield f"{case.silent} fires"
    if case.findings is None:
        return
    yield from (f"missing: {expected}" for expected in case.findings if expected not in raised)
    for each, finding in raised.items():
        if each.severity != "note" and each not in case.findings:
            yield f"not listed: {each} ({finding.message})"
