"""The plugins in the server's order."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from lintkit.cluster.admission import accounts, classes, limit_ranges, pod_security
from lintkit.cluster.admission.policies.bindings import Bindings
from lintkit.cluster.admission.policies.matching import Attributes, mutator_of
from lintkit.cluster.admission.request import AdmissionRequest, Operation, Refusal
from lintkit.cluster.admission.rules import POLICY_NOT_APPLIED
from lintkit.cluster.admission.view import View
from lintkit.manifest.resource import Key
from lintkit.manifest.values import JsonObject

_KINDS_WITH_PLUGINS = ("Pod", "PersistentVolumeClaim", "Namespace", "PriorityClass")


class Chain:
    """For the requests of one release, which takes the cluster from `before` to `after`.

    Namespaces come before it and quota after it. They are apart, since they need no object and a ledger.
    """

    def __init__(self, before: View, after: View) -> None:
        self._before, self._after, self._bindings = before, after, Bindings(before, after)

    def concerns(self, operation: Operation, api_version: str, key: Key, view: View) -> bool:
        """Whether anything would look at such a request. Most objects need not even be decoded."""
        if key.kind in _KINDS_WITH_PLUGINS or self._after.has_quota(key.namespace):
            return True
        return self._bindings.concern(operation, api_version, key, view)

    def mutated(self, request: AdmissionRequest, view: View) -> AdmissionRequest:
        return request._replace(object=self._filled(request, view)) if request.operation == "CREATE" else request

    def refusals(self, request: AdmissionRequest, view: View, heard: Collection[str] = ()) -> list[Refusal]:
        """Of a request that is `mutated`. The policies in `heard` are not asked.

        The server stops at the first plugin that refuses. Policies are asked all the same, so that an ignored finding
        hides no house rule.
        """
        found: list[Refusal] = []
        for answers in self._answers(request, view):
            found += answers
            if any(refusal.is_final for refusal in found):
                break
        found += self._bindings.refusals(request, view, heard)
        return self.despite_mutators(found, request, view)

    def despite_mutators(self, found: list[Refusal], request: AdmissionRequest, view: View) -> list[Refusal]:
        mutator = mutator_of(Attributes(request, view), self._before) if found and request.object else ""
        why = f"{mutator} may change the object first, and lintkit cannot run it"
        return [each.doubted(why) if mutator and each.rule != POLICY_NOT_APPLIED else each for each in found]

    @cached_property
    def _has_accounts(self) -> bool:
        return accounts.is_on(self._before)

    def _filled(self, request: AdmissionRequest, view: View) -> JsonObject:
        stored, namespace = request.object, request.key.namespace
        if request.is_for("", "PersistentVolumeClaim"):
            return classes.with_storage_class(stored, view)
        if request.is_for("networking.k8s.io", "Ingress"):
            return classes.with_ingress_class(stored, view)
        if not request.is_for("", "Pod"):
            return stored
        pod = limit_ranges.with_defaults(stored, namespace, view)
        pod = accounts.with_account(pod, namespace, view) if self._has_accounts else pod
        return classes.with_runtime(classes.with_priority(pod, view), view)

    def _answers(self, request: AdmissionRequest, view: View) -> Iterator[Iterable[Refusal]]:
        if request.key.kind not in _KINDS_WITH_PLUGINS:
            return
        if self._has_accounts:
            yield accounts.refusals(request, view)
        for plugin in (
            classes.priority_refusals,
            classes.runtime_refusals,
            limit_ranges.refusals,
            pod_security.refusals,
        ):
            yield plugin(request, view)
