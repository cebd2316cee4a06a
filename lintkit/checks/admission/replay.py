"""The requests of one install or upgrade, in their order."""

import json
from collections import Counter
from collections.abc import Iterator
from functools import partial

from lintkit.catalog import table
from lintkit.checks.admission.workloads import Workloads, diagnostic_of
from lintkit.cluster.admission import chain, controllers
from lintkit.cluster.admission.chain import AdmissionChain
from lintkit.cluster.admission.controllers import is_workload
from lintkit.cluster.admission.quota import Charge, Ledger
from lintkit.cluster.admission.request import (
    NAMESPACE_MISSING,
    POD_CLASS,
    POLICY_NOT_APPLIED,
    AdmissionRequest,
    Refusal,
    Verb,
)
from lintkit.cluster.admission.view import AdmissionView
from lintkit.cluster.state import Cluster, Entry, Release, per_release
from lintkit.deploy.deployers import Outcome, Write
from lintkit.diagnostic import Diagnostic
from lintkit.kube import apis
from lintkit.kube.verdict import Client
from lintkit.manifest import placeholders
from lintkit.manifest.places import Place
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import JsonObject, mapping_at
from lintkit.rule import Certainty

# The writes of a release as the requests that the server gets.

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def operation_of(write: Write) -> Verb:
    return "DELETE" if write.after is None else "UPDATE" if write.before else "CREATE"


def request_of(write: Write, entry: Entry, outcome: Outcome, view: AdmissionView) -> AdmissionRequest:
    """`entry` is the one after the write, or for a deletion the one before."""
    resource = entry.resource
    new, old = (marked(each, outcome, view) if each else None for each in (write.after, write.before))
    return AdmissionRequest(
        operation_of(write), resource.manifest.api_version, resource.key, new or {}, old, resource.body
    )


def is_skipped(request: AdmissionRequest, entry: Entry, outcome: Outcome) -> bool:
    """A client that works out its own patch sends nothing if that is empty."""
    if request.operation != "UPDATE" or outcome.deployer.client_for(entry.resource) is Client.SERVER_SIDE:
        return False
    return _content(request.object) == _content(request.old or {})


def _content(stored: JsonObject) -> JsonObject:
    metadata = mapping_at(stored, "metadata")
    annotations = {key: value for key, value in mapping_at(metadata, "annotations").items() if key != _LAST_APPLIED}
    return stored | {"status": None, "metadata": (mapping_at(metadata, "labels"), annotations)}


def marked(entry: Entry, outcome: Outcome, view: AdmissionView) -> JsonObject:
    """The stored object, with the labels and annotations that its deployer adds."""
    stored, deployer, owner = view.stored(entry), outcome.deployer, entry.owner
    if entry.is_observed or owner is None:
        return stored
    own = table("admission/facts.yaml")["marks"].get(deployer.field_manager, {})
    added = {
        field: {key: owner.namespace if key.endswith("/namespace") else owner.name for key in own.get(field, ())}
        for field in ("labels", "annotations")
    }
    if deployer.helm:
        names = table("helm.yaml")["ownership"]
        added["labels"][names["label"]] = "Helm"
        added["annotations"] |= {names["name"]: owner.name, names["namespace"]: owner.namespace}
    elif deployer.client_for(entry.resource) is Client.KUBECTL:
        added["annotations"][_LAST_APPLIED] = json.dumps({"kind": entry.resource.key.kind})
    metadata = mapping_at(stored, "metadata")
    merged = {field: mapping_at(metadata, field) | marks for field, marks in added.items() if marks}
    return stored | {"metadata": metadata | merged}


def revisions(outcome: Outcome) -> list[int]:
    """Those of which the cluster shows Helm's record."""
    prefix, secrets = _record_name(outcome, ""), outcome.before.of_kind("", "Secret", outcome.owner.namespace)
    numbers = (
        each.resource.key.name.removeprefix(prefix) for each in secrets if each.resource.key.name.startswith(prefix)
    )
    return [int(number) for number in numbers if number.isdecimal()]


def record_request(outcome: Outcome) -> AdmissionRequest:
    """Helm stores the release in a Secret before it sends any hook or template."""
    revision = str(max(revisions(outcome), default=int(outcome.old is not None)) + 1)
    key = Key("", "Secret", outcome.owner.namespace, _record_name(outcome, revision))
    status = "pending-upgrade" if outcome.old else "pending-install"
    labels = {"name": outcome.owner.name, "owner": "helm", "status": status, "version": revision, "createdAt": "0"}
    metadata = {"name": key.name, "namespace": key.namespace, "labels": labels}
    content = {"type": "helm.sh/release.v1", "data": {"release": placeholders.ENCODED}}
    return AdmissionRequest(
        "CREATE", "v1", key, {"apiVersion": "v1", "kind": "Secret", "metadata": metadata, **content}
    )


def _record_name(outcome: Outcome, revision: str) -> str:
    return f"sh.helm.release.v1.{outcome.owner.name}.v{revision}"


_MADE_LATER = "the release makes it too, but later, so only the first attempt fails"
_RETRIES = "the deployer keeps trying, so it gets through if another release makes that"


def diagnostics(outcome: Outcome) -> list[Diagnostic]:
    invalid = {each.resource for each in outcome.problems if each.problem.severity == "error"}
    if not outcome.deployer.helm or outcome.updated or outcome.old:
        return _Play(outcome, invalid).run()
    # Helm 3 and Helm 4 install with the same requests.
    sent = [write.after and write.after.resource for write in outcome.writes]
    for before, same, found in _installs(outcome.release):
        if before is outcome.before and same == (sent, invalid):
            return found
    _installs(outcome.release).append((outcome.before, (sent, invalid), found := _Play(outcome, invalid).run()))
    return found


@per_release
def _installs(release: Release) -> list[tuple[Cluster, object, list[Diagnostic]]]:
    return []


class _Play:
    """`invalid` are the objects that the server refuses before admission is done with them."""

    def __init__(self, outcome: Outcome, invalid: set[Resource]) -> None:
        self._outcome, self._invalid = outcome, invalid
        before, self._after = (
            AdmissionView(outcome.before, outcome.server),
            AdmissionView(outcome.cluster, outcome.server),
        )
        self._chain = AdmissionChain(before, self._after)
        self._ledger = Ledger(before, partial(controllers.in_sight, chain=self._chain, view=before))
        self._workloads = Workloads(outcome, self._chain, self._ledger)

    def run(self) -> list[Diagnostic]:
        outcome = self._outcome
        found: list[Diagnostic] = []
        first = next((write for write in outcome.writes if not (write.after and write.after.resource.in_crds)), None)
        for write in outcome.writes:
            view = AdmissionView(write.cluster, outcome.server)
            if write is first and outcome.deployer.field_manager == "helm" and not outcome.deployer.removal:
                found += (*self._new_namespace(view), *self._record(view))
            if entry := write.after or write.before:
                found += self._write(write, entry, view)
        return _once_each([*found, *self._workloads.diagnostics()])

    def _new_namespace(self, view: AdmissionView) -> Iterator[Diagnostic]:
        key = Key("", "Namespace", "", self._outcome.owner.namespace)
        if (entry := view.cluster.get(key)) and not self._outcome.before.get(key):
            subject, place = f"The namespace {key.name} that Helm is to create", Place(_home(self._outcome.release))
            help = "Make the namespace as the policy asks, and leave out --create-namespace."
            for refusal in self._admitted(AdmissionRequest("CREATE", "v1", key, view.stored(entry)), view):
                yield diagnostic_of(refusal._replace(path=(), help=help), None, subject)._replace(place=place)

    def _record(self, view: AdmissionView) -> Iterator[Diagnostic]:
        outcome, request = self._outcome, record_request(self._outcome)
        if missing := chain.refusal(request.key.namespace, view):
            help = "Pass --create-namespace, or make it first. A chart cannot bring the namespace of its own release."
            refusals = [missing._replace(help=help) if missing.absent else missing]
        else:
            # With its history full, Helm deletes the oldest record first.
            is_full = len(revisions(outcome)) >= table("admission/facts.yaml")["helm_history"]
            refusals = self._admitted(request, view, is_counted=not is_full)
        subject = f"The Secret in which Helm stores the release, {request.key.name},"
        place = Place(_home(outcome.release))
        for refusal in refusals:
            if refusal.level == "error":
                if refusal.policy:
                    refusal = refusal._replace(help="Exempt Secrets with the label owner=helm from the policy.")
                yield diagnostic_of(refusal._replace(path=()), None, subject)._replace(place=place)

    def _write(self, write: Write, entry: Entry, view: AdmissionView) -> Iterator[Diagnostic]:
        resource, operation = entry.resource, operation_of(write)
        key, api_version = resource.key, resource.manifest.api_version
        is_unknown = apis.is_builtin_group(key.group) and entry.subject is None
        if is_unknown or not all(each.resource.manifest.api_version and key.kind for each in write[:2] if each):
            return
        if operation == "CREATE" and key.namespace and (missing := chain.refusal(key.namespace, view)):
            yield from self._diagnosed([missing], write, resource)
            return
        if resource in self._invalid or not (
            is_workload(key) or self._chain.concerns(operation, api_version, key, view)
        ):
            return
        request = request_of(write, entry, self._outcome, view)
        refusals = [] if is_skipped(request, entry, self._outcome) else self._admitted(request, view)
        yield from self._diagnosed(refusals, write, resource)
        if is_workload(key):
            self._workloads.add(write, request, view, refusals)

    def _admitted(self, request: AdmissionRequest, view: AdmissionView, is_counted: bool = True) -> list[Refusal]:
        request, namespace = self._chain.mutated(request, view), request.key.namespace
        found = self._chain.refusals(request, view)
        if any(refusal.is_final for refusal in found) or not is_counted or not self._after.has_quota(namespace):
            return found
        sides = ((request.object, 1), (request.old, -1))
        charges = [Charge.of(stored, view, copies) for stored, copies in sides if stored]
        if request.operation == "CREATE" or (request.operation == "UPDATE" and request.key.kind != "Pod"):
            found += self._chain.despite_mutators(list(self._ledger.refusals(namespace, charges, view)), request, view)
        if not any(refusal.is_final for refusal in found):
            self._ledger.add(namespace, charges)
        return found

    def _diagnosed(self, refusals: list[Refusal], write: Write, resource: Resource) -> Iterator[Diagnostic]:
        deployer = self._outcome.deployer
        for refusal in refusals:
            if write.after is None:
                yield self._deletion(refusal, resource)
            elif refusal.absent is None or not self._outcome.cluster.get(refusal.absent):
                may_recover = refusal.absent is not None and deployer.advice
                yield diagnostic_of(refusal.doubted(_RETRIES) if may_recover else refusal, resource, resource)
            elif not deployer.helm:
                yield diagnostic_of(refusal.doubted(_MADE_LATER), resource, resource)
            elif refusal.rule == POD_CLASS or not resource.hook:  # else it is hook-too-early
                yield diagnostic_of(refusal, resource, resource)._replace(notes=("the release makes it too late",))

    def _deletion(self, refusal: Refusal, resource: Resource) -> Diagnostic:
        outcome, deployer = self._outcome, self._outcome.deployer
        written = (outcome.old.by_key.get(resource.key) if outcome.old else None) or resource
        written = outcome.release.by_key.get(resource.key, written)
        help = "Keep the object in the release, or delete it as the policy allows."
        found = diagnostic_of(refusal._replace(path=(), help=help), written, f"The deletion of {written}")
        if resource.key in outcome.release.by_key:
            return found
        if deployer.helm and deployer.client is Client.HELM3:
            return found.lowered("note", "Helm 3 reports success all the same, and leaves the object in the cluster")
        if deployer.prunes is None:
            return found.doubted(Certainty.LIKELY, "it is deleted only if what applies these files prunes")
        return found


def _home(release: Release) -> str:
    """The file that stands for a whole release."""
    source = release.all[0].manifest.source if release.all else None
    if source is None:
        return ""
    inside = source.template.partition("/")[2]
    is_in_chart = source.origin and inside and source.file.endswith(inside)
    return source.file.removesuffix(inside) + "Chart.yaml" if is_in_chart else source.file


def _once_each(found: list[Diagnostic]) -> list[Diagnostic]:
    """An absent namespace, or a policy that could not be applied, is one finding however many objects meet it."""
    counts = Counter(d.cause for d in found if d.rule in (NAMESPACE_MISSING, POLICY_NOT_APPLIED))
    kept = []
    for diagnostic in found:
        if diagnostic.rule not in (NAMESPACE_MISSING, POLICY_NOT_APPLIED):
            kept.append(diagnostic)
        elif count := counts.pop(diagnostic.cause, 0):
            more = (f"the same holds for {count - 1} more object{'s' * (count > 2)}",) if count > 1 else ()
            kept.append(diagnostic._replace(notes=(*diagnostic.notes, *more)))
    return kept
