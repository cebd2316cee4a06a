"""The cases of admission, and lintkit's verdict on them. Nothing here needs a server."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import lintkit
from conformance import cases
from conformance.admission_server import constraints, policy
from conformance.cases import DEFAULT_KUBE, ROOT, TEMPLATE, Case
from lintkit import Finding, Options
from lintkit.manifest import documents
from lintkit.manifest.parse import parse
from lintkit.manifest.values import JsonObject, mapping_at

FOLDER = ROOT / "testdata" / "admission"
_OWNER = {"meta.helm.sh/release-name": "rel", "meta.helm.sh/release-namespace": "default"}


class Trial(NamedTuple):
    label: str
    body: JsonObject
    is_refused: bool  # as its author expects


class Batch(NamedTuple):
    """Objects that are each tried alone on one cluster. `words` in the server's answer stand for one of `rules`."""

    cluster: list[JsonObject]
    trials: list[Trial]
    rules: tuple[str, ...]
    words: str

    def bodies(self) -> list[JsonObject]:
        """Each under a name of its own."""
        named = ((trial.body, {"name": f"trial-{index}"}) for index, trial in enumerate(self.trials))
        return [body | {"metadata": body["metadata"] | name} for body, name in named]


def objects_in(text: str) -> list[JsonObject]:
    return [body for document in documents.split(text) if (body := parse(document.text))]


def as_text(objects: Iterable[JsonObject]) -> str:
    return "\n---\n".join(map(json.dumps, objects))


def namespace(name: str, labels: JsonObject | None = None) -> JsonObject:
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels or {}}}


def releases() -> list[Case]:
    return cases.read_fixtures(FOLDER / "releases.yaml")


def with_snapshot(case: Case) -> Case:
    """A case's `cluster` leaves out the default namespace, and what Helm has installed of the old side."""
    held = [namespace("default"), *objects_in(case.cluster or "")]
    for body in objects_in(case.old[TEMPLATE]) if case.old else ():
        labels = mapping_at(body, "metadata", "labels") | {"app.kubernetes.io/managed-by": "Helm"}
        held.append(
            body | {"metadata": body["metadata"] | {"namespace": "default", "labels": labels, "annotations": _OWNER}}
        )
    return case._replace(cluster=as_text(held))


def expressions() -> tuple[Batch, Batch]:
    """One batch in which each expression judges a Pod, and one in which the policies themselves are tried."""
    recorded = parse((FOLDER / "expressions.yaml").read_text(encoding="utf-8"))

    def with_binding(index: int, entry: str | JsonObject) -> list[JsonObject]:
        spec = {"validations": [{"expression": entry}]} if isinstance(entry, str) else entry
        return policy(f"policy-{index}", {"matchConstraints": constraints("", "pods", [f"trial-{index}"]), **spec})

    valid = [(entry, verdict == "refuses") for verdict in ("admits", "refuses") for entry in recorded[verdict]]
    held = [body for index, (entry, _) in enumerate(valid) for body in with_binding(index, entry)]
    runs = [Trial(str(entry), recorded["pod"], is_refused) for entry, is_refused in valid]
    written = [(entry, False) for entry, _ in valid] + [(entry, True) for entry in recorded["invalid"]]
    policies = [Trial(str(entry), with_binding(0, entry)[0], is_refused) for entry, is_refused in written]
    return (
        Batch([namespace("default"), *held], runs, ("policy-violated",), "denied request"),
        Batch([namespace("default")], policies, ("policy-invalid", "invalid-value"), "is invalid"),
    )


def findings(batch: Batch, kube_version: str = DEFAULT_KUBE) -> list[list[Finding]]:
    """Those of each trial."""
    with tempfile.TemporaryDirectory() as folder:
        held, sent = Path(folder, "cluster.yaml"), Path(folder, "trials.yaml")
        held.write_text(as_text(batch.cluster), encoding="utf-8")
        sent.write_text(as_text(batch.bodies()), encoding="utf-8")
        report = lintkit.check([sent], Options(kube_version=kube_version, cluster=held))
    by_name: dict[str, list[Finding]] = {body["metadata"]["name"]: [] for body in batch.bodies()}
    for finding in report.findings:
        if finding.object:
            by_name[finding.object.name].append(finding)
    return list(by_name.values())
