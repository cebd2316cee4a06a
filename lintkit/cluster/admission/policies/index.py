"""The bound policies of a cluster, by the requests that they are for."""

import operator
from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lintkit.cluster.admission.policies.matching import Match, Route
from lintkit.cluster.admission.rules import BINDING, POLICY
from lintkit.cluster.admission.view import View, stored_builtin
from lintkit.cluster.state import Entry
from lintkit.manifest.resource import Key
from lintkit.manifest.values import mapping_at, text_at

if TYPE_CHECKING:
    from lintkit.cel.runtime import Program
    from lintkit.cluster.admission.policies.compiling import CompiledPolicy


class Binding:
    """A binding with its policy."""

    def __init__(self, policy: Entry, binding: Entry, minor: int) -> None:
        self.name, self.policy_entry, self.entry = policy.resource.key.name, policy, binding
        self.policy, self.spec = (mapping_at(stored_builtin(each, minor), "spec") for each in (policy, binding))
        self.resources = mapping_at(self.policy, "matchConstraints"), mapping_at(self.spec, "matchResources")
        self.selecting = [
            each for each in self.resources if each.get("objectSelector") or each.get("namespaceSelector")
        ]
        self.fails_closed = self.policy.get("failurePolicy") != "Ignore"
        self._minor = minor

    @cached_property
    def compiled(self) -> "CompiledPolicy | None":
        """None if the server would not have stored it. One that it has stored may use the next release's CEL."""
        from lintkit.cluster.admission.policies.compiling import compiled

        is_stored = self.policy_entry.is_observed
        policy = compiled(self.policy_entry.resource, self._minor + is_stored)
        return policy if is_stored or not policy.invalid else None

    def is_in(self, view: View) -> bool:
        for entry, spec in ((self.policy_entry, self.policy), (self.entry, self.spec)):
            now = view.cluster.get(entry.resource.key)
            if now is not entry and (now is None or view.stored(now).get("spec") != spec):
                return False
        return True


class Candidate(NamedTuple):
    binding: Binding
    constraints: Match
    narrowing: Match  # the binding's own


class Shortlist:
    """The bindings whose resource rules may cover the requests of one route."""

    def __init__(self, bindings: list[Binding], route: Route) -> None:
        matched = (Candidate(each, *(Match.of(resources, route) for resources in each.resources)) for each in bindings)
        self.candidates = [each for each in matched if each.constraints.included and each.narrowing.included]
        self._version = route.api_versions[0]

    @cached_property
    def shortcut(self) -> tuple["Program | str", list[Candidate]]:
        """Most objects pass. So one program asks all the plain policies at once; the others come with it."""
        from lintkit.cluster.admission.policies.compiling import program_of

        plain = [each for each in self.candidates if self._is_plain(each)]
        clauses = [clause for each in plain if each.binding.compiled for clause in each.binding.compiled.validations]
        program = program_of(clauses) if len(plain) > 1 else "there is nothing to gain"
        return program, [each for each in self.candidates if each not in plain]

    def _is_plain(self, candidate: Candidate) -> bool:
        policy = candidate.binding.compiled
        if policy is None or policy.conditions or policy.annotations or candidate.binding.policy.get("paramKind"):
            return False
        return candidate.constraints.included[0] == (self._version, [])


class Index:
    """The bindings of one state of the cluster. Most releases leave them alone, and so share it."""

    def __init__(self, view: View) -> None:
        self._state = Index.state_of(view)
        self.bindings = []
        for entry in view.entries(*BINDING):
            policy = view.cluster.get(Key(*POLICY, "", text_at(entry.resource.body, "spec", "policyName")))
            if policy and mapping_at(policy.resource.body, "spec", "matchConstraints").get("resourceRules"):
                self.bindings.append(Binding(policy, entry, view.minor))
        self._minor = view.minor
        self._shortlists: dict[Route, Shortlist] = {}

    @staticmethod
    def state_of(view: View) -> list[object]:
        return [view.cluster.entries.get((*kind, "")) for kind in (POLICY, BINDING)]

    def is_of(self, view: View) -> bool:
        return self._minor == view.minor and all(map(operator.is_, self._state, Index.state_of(view)))

    def shortlist(self, route: Route) -> Shortlist:
        if route not in self._shortlists:
            self._shortlists[route] = Shortlist(self.bindings, route)
        return self._shortlists[route]


_recent: deque[Index] = deque(maxlen=4)


def index_of(view: View) -> Index:
    if (found := next((each for each in list(_recent) if each.is_of(view)), None)) is None:
        _recent.append(found := Index(view))
    return found
