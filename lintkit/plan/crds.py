"""Bringing CRDs up to date by hand, where Helm will not or cannot."""

import json
import re
import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lintkit.checks import crd_not_upgraded
from lintkit.checks.server_answers import diagnostic_of, unless_unused
from lintkit.cluster.server import Installed, Submission
from lintkit.cluster.state import Entry
from lintkit.crd.request import same_definition
from lintkit.deploy import commands
from lintkit.deploy.deployers import ObjectProblem, Outcome
from lintkit.diagnostic import Diagnostic
from lintkit.kube import apis
from lintkit.kube.refusals import CRD_BREAKING_CHANGE, CRD_DEFAULTS_UNPRUNED
from lintkit.kube.verdict import Client, Live, Response
from lintkit.manifest.objects import Manifest
from lintkit.manifest.resource import Resource
from lintkit.manifest.values import JsonObject, mapping_at
from lintkit.plan.steps import Action, Step

if TYPE_CHECKING:
    from lintkit.render.chart import Chart

# As Helm's own field manager, so that a later Helm 4 upgrade meets no conflict.
_APPLY = "kubectl apply --server-side --force-conflicts --field-manager=helm"
_PRUNING = "From then on the server drops fields that the schema does not declare, from every resource that is written."
_ARCHIVE = re.compile(r"(?<=\.tgz)/|(?<=\.tar\.gz)/")


class Published(NamedTuple):
    """A chart as the readers of its notes get it."""

    chart: "Chart"
    words: list[str]  # by which helm names it


class CrdRepairs:
    """`cluster` is the one that `outcome` met, as the steps so far leave it."""

    def __init__(self, outcome: Outcome, published: "Published | None") -> None:
        self.published = published
        self.outcome, self.cluster, self.server = outcome, outcome.before, outcome.server
        self.blockers: list[Diagnostic] = []
        self.cautions: list[Diagnostic] = []

    def steps(self) -> Iterator[Step]:
        outcome = self.outcome
        kinds = dict.fromkeys(unmapped.resource.key[:2] for unmapped in outcome.unmapped)
        too_late = (own for kind in kinds if (own := outcome.release.definitions.get(kind)) and not own.hook)
        # Helm 3 patches an adopted CRD from its new manifest to its new manifest, which changes nothing.
        adopted = (
            new for old, new in outcome.unowned if new.manifest.is_crd and not same_definition(old.body, new.body)
        )
        by_hand = dict.fromkeys((*crd_not_upgraded.skipped(outcome), *too_late, *adopted))
        for crd in by_hand:
            yield from self._apply(crd)
        stuck = (
            a.resource
            for a in outcome.problems
            if a.problem.rule == CRD_DEFAULTS_UNPRUNED and a.problem.severity == "error" and a.old
        )
        for crd in dict.fromkeys(stuck):
            if crd not in by_hand:
                yield from self._clear_flag(crd) or self._apply(crd)

    def _apply(self, crd: Resource) -> list[Step]:
        steps, sent, response = [], crd, self._send(crd)
        if self.cluster.has(crd.key) and any(
            p.rule == CRD_DEFAULTS_UNPRUNED and p.severity == "error" for p in response.problems
        ):
            steps = self._clear_flag(crd)
            sent = crd if steps else _with_spec(crd, {**mapping_at(crd.body, "spec"), "preserveUnknownFields": False})
            response = self._send(sent)
        removed = apis.availability(crd.manifest.api_version, crd.key.kind, self.server.minor)
        if errors := [p for p in (*response.problems, removed) if p and p.severity == "error"]:
            self.blockers += [diagnostic_of(ObjectProblem(crd, problem), Client.SERVER_SIDE) for problem in errors]
            return steps
        narrowed = (p for p in response.problems if p.rule == CRD_BREAKING_CHANGE and p.severity == "warning")
        harms = (
            unless_unused(diagnostic_of(ObjectProblem(crd, p), Client.SERVER_SIDE), self.outcome) for p in narrowed
        )
        self.cautions += (harm for harm in harms if harm.severity == "warning")
        existed = self.cluster.has(crd.key)
        cost = "Its resources are judged by the new schema from then on, in the whole cluster." if existed else "None."
        cost += f" {_PRUNING}" if sent is not crd else ""
        steps.append(
            Step(
                Action.APPLY_CRD,
                crd.key,
                f"Apply {crd}",
                cost,
                [*_apply_commands(sent, sent is crd, self.published), _wait(crd)],
            )
        )
        if not crd.in_crds and not existed:
            steps.append(adoption(crd, self.outcome))
        self._store(crd, response.live, owned=not crd.in_crds and not existed)
        return steps

    def _clear_flag(self, crd: Resource) -> list[Step]:
        """Nothing if the server would refuse it, as it does while the stored schema is not structural."""
        entry = self.cluster.get(crd.key)
        assert entry is not None
        live = self._live(entry)
        spec = {**mapping_at(live.stored, "spec"), "preserveUnknownFields": False}
        patched = _with_spec(crd, spec, "apiextensions.k8s.io/v1")
        response = self.server.update(Submission(patched, None), live, Client.SERVER_SIDE)
        if any(problem.severity == "error" for problem in response.problems):
            return []
        self._store(crd, response.live, owned=False)
        command = commands.kubectl("patch", crd.key, "--type=merge", '--patch={"spec":{"preserveUnknownFields":false}}')
        return [Step(Action.PATCH_FLAG, crd.key, f"Turn on pruning for {crd}", _PRUNING, [command])]

    def _send(self, crd: Resource) -> Response:
        subject = Submission(crd, None)
        if entry := self.cluster.get(crd.key):
            return self.server.update(subject, self._live(entry), Client.SERVER_SIDE)
        return self.server.create(subject, Client.SERVER_SIDE)

    def _live(self, entry: Entry) -> Live:
        if entry.is_observed:
            return Live(entry.resource.body, {"apiVersion": entry.resource.manifest.api_version}, is_observed=True)
        return entry.live or self.server.create(Submission(entry.resource, None), self.outcome.deployer.client).live

    def _store(self, crd: Resource, live: Live, owned: bool) -> None:
        """Helm's own record of the object is not touched."""
        entry = self.cluster.get(crd.key) or Entry(crd, self.outcome.owner if owned else None, Submission(crd, None))
        last_sent = (crd if entry.is_observed else entry.resource).body
        self.cluster = self.cluster.put(entry._replace(live=Live(live.stored, last_sent)))
        definition = self.server.definition(crd.manifest, live)
        self.cluster = self.cluster.serving(Installed(crd.manifest, definition))


def adoption(resource: Resource, outcome: Outcome) -> Step:
    cost = "From then on it belongs to the release: `helm uninstall` deletes it"
    cost += ", with every resource of its kind." if resource.manifest.is_crd else "."
    return Step(
        Action.ADOPT,
        resource.key,
        f"Hand {resource} to Helm",
        cost,
        commands.adopt(resource.key, outcome.release.target),
    )


def _with_spec(crd: Resource, spec: JsonObject, api_version: str = "") -> Resource:
    body = {**crd.body, "apiVersion": api_version or crd.manifest.api_version, "spec": spec}
    return Resource(Manifest(body, crd.manifest.source), crd.key, None, crd.in_crds)


def _wait(crd: Resource) -> str:
    return commands.kubectl("wait", crd.key, "--for=condition=Established", "--timeout=60s")


def _apply_commands(crd: Resource, as_written: bool, published: Published | None) -> list[str]:
    """A file of crds/ is named where it stands. Anything else is written out, since no command prints it alone."""
    source = crd.manifest.source
    if as_written and crd.in_crds and published:
        chart = published.chart
        archive = f"{chart.name}-{chart.version}.tgz"
        return [
            shlex.join(["helm", "pull", *published.words]),
            _apply_file(f"{archive}/{chart.packaged(source.template)}"),
        ]
    if as_written and crd.in_crds and "://" not in source.file and not source.walked and source.file != "<stdin>":
        return [_apply_file(source.file)]
    return [f"{_APPLY} --filename=- <<'CRD'\n{json.dumps(crd.body, separators=(',', ':'))}\nCRD"]


def _apply_file(file: str) -> str:
    outer, *members = _ARCHIVE.split(file)
    if not members:
        return f"{_APPLY} {shlex.quote(f'--filename={outer}')}"
    archives = [outer if outer.startswith("/") else f"./{outer}", *["-"] * len(members)]
    unpack = (
        shlex.join(["tar", "-xzOf", archive, "--", member]) for archive, member in zip(archives, members, strict=False)
    )
    return f"{' | '.join(unpack)} | {_APPLY} --filename=-"
