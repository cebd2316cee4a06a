"""A workload that is accepted, and whose controller is then refused."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.cluster.admission import controllers
from lintkit.cluster.admission.chain import AdmissionChain
from lintkit.cluster.admission.controllers import Child
from lintkit.cluster.admission.quota import Ledger
from lintkit.cluster.admission.request import (
    PODS_REFUSED,
    POLICY_NOT_APPLIED,
    POLICY_VIOLATED,
    AdmissionRequest,
    Refusal,
)
from lintkit.cluster.admission.view import AdmissionView
from lintkit.deploy.deployers import Outcome, Write
from lintkit.diagnostic import Diagnostic, Pointer
from lintkit.manifest.resource import Key, Resource
from lintkit.manifest.values import dig

# A plugin's refusal as a diagnostic.

_FATES = {"error": "is refused", "warning": "gets a warning", "note": "is let through"}


def diagnostic_of(refusal: Refusal, resource: Resource | None, subject: object) -> Diagnostic:
    """`subject` is what the message starts with."""
    message = f"{subject} {_FATES[refusal.level]}: {refusal.reason}"
    related: tuple[Pointer, ...] = ()
    if refusal.source and not refusal.source[0].is_observed:  # nobody edits a snapshot
        related = (Pointer(refusal.source[0].resource, refusal.source[1], "asked for here"),)
    found = Diagnostic(refusal.rule, refusal.level, resource, refusal.path, message, refusal.help, related)
    if refusal.rule == POLICY_NOT_APPLIED:
        message = f"Policy {refusal.policy} was not applied to {subject}: {refusal.reason}"
        return found._replace(message=message, policy=refusal.policy, cause=f"{refusal.policy}: {refusal.reason}")
    return found._replace(notes=refusal.notes, certainty=refusal.certainty, policy=refusal.policy, cause=refusal.reason)


_CHILDREN = {
    "Pod": "its pods",
    "ReplicaSet": "its ReplicaSet",
    "Job": "its Jobs",
    "PersistentVolumeClaim": "its claims",
}
_NOT_NEW = "not new: its pods are not replaced, and the cluster would refuse them already"


class _Sent(NamedTuple):
    resource: Resource
    request: AdmissionRequest
    refusals: list[Refusal]  # of the workload itself

    @property
    def is_unchanged(self) -> bool:
        """Whether it makes no pod now."""
        new, old = self.request.object, self.request.old
        if old is None or any(
            dig(old, "spec", field) != dig(new, "spec", field) for field in ("template", "jobTemplate")
        ):
            return False
        return controllers.pod_count(new) <= controllers.pod_count(old)


class Workloads:
    """A controller keeps trying, so its pods meet the cluster as the release leaves it. A hook's cannot wait."""

    def __init__(self, outcome: Outcome, chain: AdmissionChain, ledger: Ledger) -> None:
        self._chain, self._ledger, self._by_helm = chain, ledger, bool(outcome.deployer.helm)
        self._before, self._after = (AdmissionView(each, outcome.server) for each in (outcome.before, outcome.cluster))
        self._waiting: list[_Sent] = []
        self._found: list[Diagnostic] = []

    def add(self, write: Write, request: AdmissionRequest, view: AdmissionView, refusals: list[Refusal]) -> None:
        sent = _Sent(write.after.resource, request, refusals) if write.after else None
        if request.old and self._after.has_quota(request.key.namespace):
            # The old pods make way for the new ones. With no new ones, only those go that are now too many.
            staying = controllers.pods_wanted(request) if sent and sent.is_unchanged else 0
            pod = controllers.pod_of(request.old, request.key.namespace, view.minor)
            leaving = max(controllers.pods_running(request.old) - staying, 0)
            self._ledger.add(request.key.namespace, [controllers.charge(pod, -leaving, self._chain, self._before)])
        if sent is None or not controllers.pod_count(request.object) or dig(request.object, "spec", "paused"):
            return
        if sent.resource.hook and self._by_helm and request.key.kind == "Job":
            self._found += self._judged(sent, view)
        elif not (request.old and request.key.kind == "Job" and sent.is_unchanged):
            self._waiting.append(sent)

    def diagnostics(self) -> Iterator[Diagnostic]:
        yield from self._found
        rolling = []
        for sent in self._waiting:
            found = self._judged(sent, self._after)
            rolling += [] if found or sent.is_unchanged else [sent]
            yield from found
        for sent in rolling:
            yield from self._without_room_to_surge(sent)

    def _judged(self, sent: _Sent, view: AdmissionView) -> list[Diagnostic]:
        found = self._refused(sent, view)
        if sent.is_unchanged:
            known = {each.cause for each in self._refused(sent, self._before)} if found else set()
            return [each.lowered("note", _NOT_NEW) if each.cause in known else each for each in found]
        if any(each.rule == PODS_REFUSED for each in found) or not view.has_quota(sent.request.key.namespace):
            return found
        return [*found, *self._over_quota(sent, view)]

    def _refused(self, sent: _Sent, view: AdmissionView) -> list[Diagnostic]:
        """A policy that is for both a workload and its pods has its say once, unless it is harsher on the pods."""
        found, heard = [], {each.policy for each in sent.refusals if each.level == "error"}
        said = {(each.policy, each.level) for each in sent.refusals if each.policy}
        for child in self._children(sent.request, view):
            refusals = self._chain.refusals(self._chain.mutated(child.request, view), view, heard)
            new = [each for each in refusals if (each.policy, each.level) not in said]
            found += [_diagnostic(each, sent, child) for each in new if not self._is_hook_too_early(each)]
            heard |= {each.policy for each in new if each.level == "error"}
            said |= {(each.policy, each.level) for each in new if each.policy}
        return found

    def _is_hook_too_early(self, refusal: Refusal) -> bool:
        """That has a rule of its own."""
        absent = refusal.absent
        return bool(absent and absent.kind == "ServiceAccount" and self._after.cluster.get(absent))

    def _children(self, request: AdmissionRequest, view: AdmissionView) -> Iterator[Child]:
        workload, namespace = request.object, request.key.namespace
        group, kind = ("batch", "Job") if request.key.kind == "CronJob" else ("apps", "ReplicaSet")
        if self._chain.concerns("CREATE", f"{group}/v1", Key(group, kind, namespace, ""), view):
            yield from filter(None, [controllers.between(workload, namespace, view.minor)])
        yield from (claim for claim, count in controllers.new_claims(request, view) if count)
        yield controllers.pod_of(workload, namespace, view.minor)

    def _over_quota(self, sent: _Sent, view: AdmissionView) -> Iterator[Diagnostic]:
        request, namespace = sent.request, sent.request.key.namespace
        pods = controllers.pod_of(request.object, namespace, view.minor), controllers.pods_wanted(request)
        for child, count in (*controllers.new_claims(request, view), pods):
            charge = controllers.charge(child, count, self._chain, view)
            noun = "pod" if child.request.key.kind == "Pod" else "claim"
            who = f"{count} {noun}s need" if count != 1 else f"one {noun} needs"
            refusals = list(self._ledger.refusals(namespace, [charge], view, who)) if count else []
            yield from (_diagnostic(each, sent, child) for each in refusals)
            if refusals:
                return
            if request.key.kind not in controllers.PASSING:
                self._ledger.add(namespace, [charge])

    def _without_room_to_surge(self, sent: _Sent) -> Iterator[Diagnostic]:
        request, view = sent.request, self._after
        if not view.has_quota(request.key.namespace):
            return
        help = "Make room for one more pod, or let an old pod go first: set strategy.rollingUpdate.maxUnavailable to 1."
        pod = controllers.pod_of(request.object, request.key.namespace, view.minor)
        for charges in controllers.surges(request, self._chain, view):
            for refusal in self._ledger.refusals(request.key.namespace, charges, view, "the rolling update needs"):
                yield _diagnostic(refusal._replace(help=help), sent, pod)
                return


def _diagnostic(refusal: Refusal, sent: _Sent, child: Child) -> Diagnostic:
    resource, children = sent.resource, _CHILDREN[child.request.key.kind]
    found = diagnostic_of(refusal._replace(path=child.in_workload(refusal.path)), resource, resource)
    if refusal.rule == POLICY_NOT_APPLIED:
        return found
    if refusal.level != "error":
        fate = "get a warning" if refusal.rule == POLICY_VIOLATED and refusal.level == "warning" else "be let through"
        return found._replace(message=f"{resource}: {children} will {fate}: {refusal.reason}")
    is_refused = any(each.is_final for each in sent.refusals)
    verdict = f": {children} would be refused too" if is_refused else f" is accepted, but {children} will be refused"
    message = f"{resource}{verdict}: {refusal.reason}"
    return found._replace(rule=PODS_REFUSED, level="warning", message=message)
