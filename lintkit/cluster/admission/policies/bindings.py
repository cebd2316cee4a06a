"""ValidatingAdmissionPolicy: the bound policies that one release meets, and which of them a request falls under."""

from collections.abc import Iterator
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cluster.admission.policies.matching import Attributes, Match, Route
from lintkit.cluster.admission.policies.params import ParamFinder
from lintkit.cluster.admission.request import AdmissionRequest, Operation, Refusal
from lintkit.cluster.admission.rules import BINDING, POLICY, REGISTRATION
from lintkit.cluster.admission.view import View
from lintkit.cluster.state import Entry
from lintkit.kube.verdict import Key
from lintkit.manifest.values import mapping_at, text_at

_BROUGHT = "the release itself brings this policy, so the server may apply it only from the next change on"


class Binding:
    """A binding with its policy."""

    def __init__(self, policy: Entry, binding: Entry, view: View) -> None:
        self.name, self.policy_entry, self.entry = policy.resource.key.name, policy, binding
        self.policy, self.spec = (mapping_at(view.stored(each), "spec") for each in (policy, binding))
        self.resources = mapping_at(self.policy, "matchConstraints"), mapping_at(self.spec, "matchResources")
        self.selecting = [
            each for each in self.resources if each.get("objectSelector") or each.get("namespaceSelector")
        ]
        self.fails_closed = self.policy.get("failurePolicy") != "Ignore"

    def is_in(self, view: View) -> bool:
        for entry, spec in ((self.policy_entry, self.policy), (self.entry, self.spec)):
            now = view.cluster.get(entry.resource.key)
            if now is not entry and (now is None or view.stored(now).get("spec") != spec):
                return False
        return True


class _Candidate(NamedTuple):
    binding: Binding
    constraints: Match
    narrowing: Match  # the binding's own


class Bindings:
    """For a release that takes the cluster from `before` to `after`."""

    def __init__(self, before: View, after: View) -> None:
        standing = _bindings(before)
        self._brought = {each for each in _bindings(after) if not each.is_in(before)}
        self._replaced = {each for each in standing if not each.is_in(after)}
        self._all = [*standing, *sorted(self._brought, key=lambda each: each.entry.resource.key)]
        self._candidates: dict[tuple[object, ...], list[_Candidate]] = {}
        self._params = ParamFinder()

    def candidates(self, operation: Operation, api_version: str, key: Key, view: View) -> list[_Candidate]:
        """Those whose resource rules may cover the request."""
        asked = operation, api_version, key.kind, bool(key.namespace)
        if asked not in self._candidates:
            found = self._candidates[asked] = []
            is_exempt = key.group == REGISTRATION and key.kind in table("admission/facts.yaml")["exempt_from_policies"]
            if self._all and not is_exempt:
                route = Route.of(operation, api_version, key, view)
                matched = (_Candidate(b, *(Match.of(each, route) for each in b.resources)) for b in self._all)
                found += (each for each in matched if each.constraints.included and each.narrowing.included)
        return self._candidates[asked]

    def refusals(self, request: AdmissionRequest, view: View) -> Iterator[Refusal]:
        if not (candidates := self.candidates(request.operation, request.api_version, request.key, view)):
            return
        from lintkit.cluster.admission.policies.verdicts import Verdicts  # it loads the CEL library

        attributes, name = Attributes(request, view), request.key.name
        verdicts, seen = Verdicts(attributes, self._params), set()
        for binding, constraints, narrowing in candidates:
            version = constraints.version_for(name)
            if not version or not narrowing.version_for(name):
                continue
            selected = [attributes.selected_by(each) for each in binding.selecting]
            if False in selected or (binding in self._replaced and not binding.is_in(view)):
                continue
            for refusal in verdicts.of(binding, version):
                if (gist := (refusal.reason, refusal.level)) not in seen:
                    seen.add(gist)
                    yield self._with_doubts(refusal, binding, None in selected, request)

    def _with_doubts(self, refusal: Refusal, binding: Binding, may_miss: bool, request: AdmissionRequest) -> Refusal:
        if may_miss:
            why = f"the policy selects namespaces by label, and Namespace {request.key.namespace} is not in sight"
            refusal = refusal.doubted(f"{why}: add it to --policies, or pass --cluster")
        return refusal.doubted(_BROUGHT) if binding in self._brought else refusal


def _bindings(view: View) -> list[Binding]:
    found = []
    for entry in view.entries(*BINDING):
        policy = view.cluster.get(Key(*POLICY, "", text_at(entry.resource.body, "spec", "policyName")))
        if policy and mapping_at(policy.resource.body, "spec", "matchConstraints").get("resourceRules"):
            found.append(Binding(policy, entry, view))
    return found
