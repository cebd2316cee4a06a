"""lintkit's verdict on a case, through its public API."""

import argparse
import os
import tempfile
from pathlib import Path

import lintkit
from conformance import tools
from conformance.cases import KUBECTL, Case, write_side
from lintkit import Finding, LintkitError, Options, Values


def findings(case: Case, client: str, *, render: bool = True) -> list[Finding]:
    """Without `render`, the templates are taken to be their own output, which saves running helm."""
    form = client if render else KUBECTL
    if form != KUBECTL:
        os.environ["HELM_BIN"] = str(tools.client(client))
    with tempfile.TemporaryDirectory() as folder:
        new = write_side(case.new, Path(folder, "new"), form)
        if case.old is None:
            return list(lintkit.check([new], options(case, client)).findings)
        return list(lintkit.diff(write_side(case.old, Path(folder, "old"), form), new, options(case, client)).findings)


def options(case: Case, client: str) -> Options:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--namespace", "-n")
    parser.add_argument("--release-name")
    parser.add_argument("--no-hooks", action="store_true")
    for flag in ("--set", "--set-string", "--set-json", "--set-literal"):
        parser.add_argument(flag, action="append", default=[])
    given, others = parser.parse_known_args(case.args)
    if others:
        raise LintkitError(f"A case cannot have the option {others[0]}.")
    return Options(
        kube_version=case.kube,
        helm_version=None if client == KUBECTL else client,
        values=Values(
            set=given.set, set_string=given.set_string, set_json=given.set_json, set_literal=given.set_literal
        ),
        namespace=given.namespace,
        release_name=given.release_name,
        no_hooks=given.no_hooks,
    )


def errors(found: list[Finding]) -> list[str]:
    return [f"[{finding.rule}] {finding.message}" for finding in found if finding.severity == "error"]
