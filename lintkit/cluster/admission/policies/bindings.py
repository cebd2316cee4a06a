"""ValidatingAdmissionPolicy: the bound policies that one release meets, and which of them a request falls under."""

from collections.abc import Collection, Iterator

from lintkit.catalog import table
from lintkit.cluster.admission.policies.matching import Attributes, Binding, Route, Shortlist, index_of
from lintkit.cluster.admission.policies.params import ParamFinder
from lintkit.cluster.admission.request import REGISTRATION, AdmissionRequest, Refusal, Verb
from lintkit.cluster.admission.view import AdmissionView
from lintkit.manifest.resource import Key

_BROUGHT = "the release itself brings this policy, so the server may apply it only from the next change on"


class Bindings:
    """For a release that takes the cluster from `before` to `after`."""

    def __init__(self, before: AdmissionView, after: AdmissionView) -> None:
        self._standing, self._final = index_of(before), index_of(after)
        self._brought: set[Binding] = set()
        self._replaced: set[Binding] = set()
        if self._final is not self._standing:
            self._brought = {each for each in self._final.bindings if not each.is_in(before)}
            self._replaced = {each for each in self._standing.bindings if not each.is_in(after)}
        self._params = ParamFinder()

    def concern(self, operation: Verb, api_version: str, key: Key, view: AdmissionView) -> bool:
        return any(shortlist.candidates for shortlist in self._shortlists(operation, api_version, key, view))

    def _shortlists(self, operation: Verb, api_version: str, key: Key, view: AdmissionView) -> list[Shortlist]:
        """Of the policies that were there before, and then of those that are there at the end, if they differ."""
        is_exempt = key.group == REGISTRATION and key.kind in table("admission/facts.yaml")["exempt_from_policies"]
        if is_exempt or not (self._standing.bindings or self._brought):
            return []
        route = Route.of(operation, api_version, key, view)
        return [self._standing.shortlist(route), *([self._final.shortlist(route)] if self._brought else [])]

    def refusals(self, request: AdmissionRequest, view: AdmissionView, heard: Collection[str]) -> Iterator[Refusal]:
        shortlists = self._shortlists(request.operation, request.api_version, request.key, view)
        if not any(shortlist.candidates for shortlist in shortlists):
            return
        from lintkit.cluster.admission.policies.verdicts import Verdicts

        attributes, name = Attributes(request, view), request.key.name
        verdicts, seen = Verdicts(attributes, self._params), set()
        candidates = verdicts.still_open(shortlists[0])
        candidates += (each for later in shortlists[1:] for each in later.candidates if each.binding in self._brought)
        for binding, constraints, narrowing in candidates:
            version = constraints.version_for(name)
            if binding.name in heard or not version or not narrowing.version_for(name):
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
