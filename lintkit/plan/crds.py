"""Bringing CRDs up to date by hand, where Helm will not or cannot."""

import json
import re
import shlex
from collections.abc import Iterator

from lintkit.checks import crd_not_upgraded
from lintkit.checks.diagnosis import Diagnosis
from lintkit.checks.server_answers import diagnosis_of
from lintkit.cluster.release import defined_kind
from lintkit.cluster.resource import Resource
from lintkit.cluster.server import Subject
from lintkit.cluster.state import Cluster, Entry, Installed
from lintkit.crd.request import same_definition
from lintkit.deploy import commands
from lintkit.deploy.operation import ObjectProblem, Operation
from lintkit.kube import apis
from lintkit.kube.refusals import CRD_DEFAULTS_UNPRUNED
from lintkit.kube.verdict import Client, Live, Response
from lintkit.manifest.objects import Manifest
from lintkit.manifest.values import JsonObject, mapping_at
from lintkit.plan.steps import Action, Step

# As Helm's own field manager, so that a later Helm 4 upgrade meets no conflict.
_APPLY = "kubectl apply --server-side --force-conflicts --field-manager=helm"
_PRUNING = "From then on the server drops fields that the schema does not declare, from every resource that is written."
_ARCHIVE = re.compile(r"(?<=\.tgz)/|(?<=\.tar\.gz)/")


class CrdRepairs:
    """Works on `cluster`, a copy of the one that `operation` met."""

    def __init__(self, operation: Operation, cluster: Cluster) -> None:
        self.operation, self.cluster, self.server = operation, cluster, operation.server
        self.blockers: list[Diagnosis] = []

    def steps(self) -> Iterator[Step]:
        operation = self.operation
        kinds = dict.fromkeys(unmapped.resource.key[:2] for unmapped in operation.unmapped)
        too_late = (own for kind in kinds if (own := operation.release.definitions.get(kind)) and not own.hook)
        # Helm 3 patches an adopted CRD from its new manifest to its new manifest, which changes nothing.
        adopted = (
            new for old, new in operation.unowned if new.manifest.is_crd and not same_definition(old.body, new.body)
        )
        by_hand = dict.fromkeys((*crd_not_upgraded.skipped(operation), *too_late, *adopted))
        for crd in by_hand:
            yield from self._apply(crd)
        stuck = (
            a.resource
            for a in operation.answers
            if a.problem.rule == CRD_DEFAULTS_UNPRUNED and a.problem.severity == "error" and a.old
        )
        for crd in dict.fromkeys(stuck):
            if crd not in by_hand:
                yield from self._clear_flag(crd) or self._apply(crd)

    def _apply(self, crd: Resource) -> list[Step]:
        steps, sent, outcome = [], crd, self._send(crd)
        if crd.key in self.cluster.objects and any(
            p.rule == CRD_DEFAULTS_UNPRUNED and p.severity == "error" for p in outcome.problems
        ):
            steps = self._clear_flag(crd)
            sent = crd if steps else _with_spec(crd, {**mapping_at(crd.body, "spec"), "preserveUnknownFields": False})
            outcome = self._send(sent)
        removed = apis.availability(crd.manifest.api_version, crd.key.kind, self.server.minor)
        if errors := [p for p in (*outcome.problems, removed) if p and p.severity == "error"]:
            self.blockers += [diagnosis_of(ObjectProblem(crd, problem), Client.HELM4) for problem in errors]
            return steps
        existed = crd.key in self.cluster.objects
        cost = "Its resources are judged by the new schema from then on, in the whole cluster." if existed else "None."
        cost += f" {_PRUNING}" if sent is not crd else ""
        steps.append(
            Step(Action.APPLY_CRD, crd.key, f"Apply {crd}", cost, [_apply_command(sent, sent is crd), _wait(crd)])
        )
        if not crd.in_crds and not existed:
            steps.append(adoption(crd, self.operation))
        self._store(crd, outcome.live, owned=not crd.in_crds and not existed)
        return steps

    def _clear_flag(self, crd: Resource) -> list[Step]:
        """Nothing if the server would refuse it, as it does while the stored schema is not structural."""
        entry = self.cluster.objects[crd.key]
        live = self._live(entry)
        spec = {**mapping_at(live.stored, "spec"), "preserveUnknownFields": False}
        patched = _with_spec(crd, spec, "apiextensions.k8s.io/v1")
        outcome = self.server.update(Subject(patched, None), live, Client.HELM4)
        if any(problem.severity == "error" for problem in outcome.problems):
            return []
        self._store(crd, outcome.live, owned=False)
        command = commands.kubectl("patch", crd.key, "--type=merge", '--patch={"spec":{"preserveUnknownFields":false}}')
        return [Step(Action.PATCH_FLAG, crd.key, f"Turn on pruning for {crd}", _PRUNING, [command])]

    def _send(self, crd: Resource) -> Response:
        subject = Subject(crd, None)
        if entry := self.cluster.objects.get(crd.key):
            return self.server.update(subject, self._live(entry), Client.HELM4)
        return self.server.create(subject, Client.HELM4)

    def _live(self, entry: Entry) -> Live:
        return entry.live or self.server.create(Subject(entry.resource, None), self.operation.deployer.client).live

    def _store(self, crd: Resource, live: Live, owned: bool) -> None:
        """Helm's own record of the object is not touched."""
        entry = self.cluster.objects.get(crd.key) or Entry(crd, owned, Subject(crd, None))
        self.cluster.objects[crd.key] = entry._replace(live=Live(live.stored, entry.resource.body))
        definition = self.server.definition(crd.manifest, live)
        self.cluster.definitions[defined_kind(crd.manifest)] = Installed(crd.manifest, definition)


def adoption(resource: Resource, operation: Operation) -> Step:
    cost = "From then on it belongs to the release: `helm uninstall` deletes it"
    cost += ", with every resource of its kind." if resource.manifest.is_crd else "."
    return Step(
        Action.ADOPT,
        resource.key,
        f"Hand {resource} to Helm",
        cost,
        commands.adopt(resource.key, operation.release.target),
    )


def _with_spec(crd: Resource, spec: JsonObject, api_version: str = "") -> Resource:
    body = {**crd.body, "apiVersion": api_version or crd.manifest.api_version, "spec": spec}
    return Resource(Manifest(body, crd.manifest.source), crd.key, None, crd.in_crds)


def _wait(crd: Resource) -> str:
    return commands.kubectl("wait", crd.key, "--for=condition=Established", "--timeout=60s")


def _apply_command(crd: Resource, as_written: bool) -> str:
    """A file of crds/ is named where it stands. Anything else is written out, since no command prints it alone."""
    source = crd.manifest.source
    if not (as_written and crd.in_crds and "://" not in source.file and not source.walked and source.file != "<stdin>"):
        return f"{_APPLY} --filename=- <<'CRD'\n{json.dumps(crd.body, separators=(',', ':'))}\nCRD"
    outer, *members = _ARCHIVE.split(source.file)
    if not members:
        return f"{_APPLY} {shlex.quote(f'--filename={outer}')}"
    archives = [outer if outer.startswith("/") else f"./{outer}", *["-"] * len(members)]
    unpack = (
        shlex.join(["tar", "-xzOf", archive, "--", member]) for archive, member in zip(archives, members, strict=False)
    )
    return f"{' | '.join(unpack)} | {_APPLY} --filename=-"
