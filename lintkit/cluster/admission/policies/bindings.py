"""ValidatingAdmissionPolicy: the bound policies that one release meets, and which of them a request falls under."""

import time
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from lintkit.catalog import table
from lintkit.cel.runtime import Activation, Program
from lintkit.cluster.admission import wire
from lintkit.cluster.admission.policies.compiling import NAMESPACE, USER, Clause, CompiledPolicy, field_of, paths_read
from lintkit.cluster.admission.policies.matching import (
    Attributes,
    Binding,
    BoundPolicy,
    ParamFinder,
    Params,
    Route,
    Shortlist,
    index_of,
)
from lintkit.cluster.admission.request import (
    POLICY_NOT_APPLIED,
    POLICY_VIOLATED,
    REGISTRATION,
    AdmissionRequest,
    Refusal,
    Verb,
)
from lintkit.cluster.admission.view import AdmissionView
from lintkit.cluster.admission.wire import new_object
from lintkit.formats.errors import InvalidError, UndecidedError
from lintkit.kube import apis
from lintkit.kube.verdict import AssignedNumber, AssignedText
from lintkit.manifest import placeholders
from lintkit.manifest.resource import Key
from lintkit.manifest.values import FieldPath, Json, JsonObject, dig, list_at, mapping_at, text_at
from lintkit.rule import Certainty, Severity

# What one binding says to one request, and how sure lintkit is of it.

# The variables that the server gives to a policy's expressions.

_AUTOSCALER_V1 = "autoscaling/v1"
_CPU_TARGET = "targetCPUUtilizationPercentage"


def objects_of(attributes: Attributes, api_version: str) -> JsonObject:
    """`api_version` is the one that the policy's rule names."""
    request, minor = attributes.request, attributes.view.minor
    old = wire.stored_object(request.old, request.key.namespace, minor) if request.old else None
    new = wire.new_object(request, minor)
    return {"object": _converted(new, api_version), "oldObject": _converted(old, api_version), "params": None}


def context_of(attributes: Attributes, api_version: str) -> JsonObject:
    name, namespace = attributes.request.key.namespace, None
    if name:
        known = attributes.namespace or {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
        namespace = wire.stored_object({"status": {"phase": "Active"}} | known, "", attributes.view.minor)
    authorizers: JsonObject = {"authorizer": {}, "authorizer.requestResource": {}}
    return {"request": _request(attributes, api_version), "namespaceObject": namespace, **authorizers}


def _request(attributes: Attributes, api_version: str) -> JsonObject:
    request = attributes.request
    key, plural = request.key, attributes.view.plural(*request.key[:2])
    seen, sent = (_group_version(each) for each in (api_version, request.api_version))
    user = {"username": "user", "groups": ["system:authenticated"]}
    if request.controller:
        groups = ["system:serviceaccounts", "system:serviceaccounts:kube-system", "system:authenticated"]
        user = {"username": f"system:serviceaccount:kube-system:{request.controller}", "groups": groups}
    described = {
        "kind": seen | {"kind": key.kind},
        "resource": seen | {"resource": plural},
        "requestKind": sent | {"kind": key.kind},
        "requestResource": sent | {"resource": plural},
        "operation": request.operation,
        "userInfo": user,
        "dryRun": False,
        "options": {"apiVersion": "meta.k8s.io/v1", "kind": f"{request.operation.title()}Options"},
    }
    return described | {field: value for field, value in (("name", key.name), ("namespace", key.namespace)) if value}


def _group_version(api_version: str) -> JsonObject:
    group, _, version = api_version.rpartition("/")
    return {"group": group, "version": version}


def _converted(stored: JsonObject | None, api_version: str) -> JsonObject | None:
    """Of the versions that a server has side by side, only an autoscaler's differ in their fields."""
    if stored is None or stored["apiVersion"] == api_version:
        return stored
    if _AUTOSCALER_V1 not in (api_version, stored["apiVersion"]):
        return stored | {"apiVersion": api_version}
    spec = {k: v for k, v in mapping_at(stored, "spec").items() if k not in (_CPU_TARGET, "metrics", "behavior")}
    if api_version != _AUTOSCALER_V1:
        target = {"type": "Utilization", "averageUtilization": dig(stored, "spec", _CPU_TARGET) or 80}
        spec["metrics"] = [{"type": "Resource", "resource": {"name": "cpu", "target": target}}]
    for metric in list_at(stored, "spec", "metrics"):
        if dig(metric, "resource", "name") == "cpu" and (
            share := dig(metric, "resource", "target", "averageUtilization")
        ):
            spec.setdefault(_CPU_TARGET, share)
    return stored | {"apiVersion": api_version, "spec": spec}


def with_other_picks(value: Json) -> Json:
    """A Service as it would be if the server had picked another address and other node ports."""
    if isinstance(value, dict):
        return {key: with_other_picks(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(with_other_picks, value))
    return 30000 if isinstance(value, AssignedNumber) else "172.20.0.7" if isinstance(value, AssignedText) else value


# Runs a policy's expressions on one request.

_SECONDS = 2  # of processor time, for all the policies of one request


class Failure(NamedTuple):
    """An expression that is false, or that ends in an error."""

    clause: Clause
    error: InvalidError | UndecidedError | None = None


class PolicyEvaluation:
    def __init__(self, variables: JsonObject, deadline: float | None = None) -> None:
        self.variables, self._deadline = variables, deadline or time.thread_time() + _SECONDS
        self._inputs = Activation(variables)

    def changed(self, **variables: Json) -> "PolicyEvaluation":
        return PolicyEvaluation(self.variables | variables, self._deadline)

    @cached_property
    def _for_conditions(self) -> "PolicyEvaluation":
        """The server gives match conditions no namespace."""
        return self.changed(namespaceObject=None)

    def failures(self, policy: CompiledPolicy) -> list[Failure]:
        if policy.conditions:
            unmet = self._failing(policy.conditions)
            if unmet:
                return [] if any(failure.error is None for failure in unmet) else unmet[:1]
        found = self._failing(policy.validations)
        return (
            found + [each for each in self._failing(policy.annotations) if each.error] if policy.annotations else found
        )

    def holds(self, program: Program) -> bool:
        try:
            return program.run(self._inputs, self._deadline) is True
        except (InvalidError, UndecidedError):
            return False

    def fails(self, clause: Clause) -> bool:
        return bool(self._failing([clause]))

    def text_of(self, clause: Clause) -> str:
        """Of a messageExpression; nothing if the server would not use it."""
        try:
            text = self._value(clause)
        except (InvalidError, UndecidedError):
            return ""
        return text.strip() if isinstance(text, str) and "\n" not in text.strip() else ""

    def _failing(self, clauses: list[Clause]) -> list[Failure]:
        found = []
        for clause in clauses:
            try:
                if self._value(clause) is not True:
                    found.append(Failure(clause))
            except (InvalidError, UndecidedError) as error:
                found.append(Failure(clause, error))
        return found

    def _value(self, clause: Clause) -> Json:
        if isinstance(program := clause.program, str):
            raise UndecidedError(program)
        is_blind = clause.field == "matchConditions" and "namespaceObject" in clause.reads
        return program.run((self._for_conditions if is_blind else self)._inputs, self._deadline)


_NO_PARAMS = Params([None])
_PLAIN = frozenset({"object", "oldObject", "params"})
_LONGEST_QUOTE = 160


class Verdicts:
    def __init__(self, attributes: Attributes, params: ParamFinder) -> None:
        self._attributes, self._request, self._view = attributes, attributes.request, attributes.view
        self._finder = params
        self._evaluations: dict[tuple[str, int, bool], PolicyEvaluation] = {}

    def still_open(self, shortlist: Shortlist) -> list[BoundPolicy]:
        """The bindings that have to be asked one by one."""
        program, others = shortlist.shortcut
        if isinstance(program, str):
            return list(shortlist.candidates)
        evaluation = self._evaluation(self._request.api_version, None, program.variables)
        return list(others if evaluation.holds(program) else shortlist.candidates)

    def of(self, binding: Binding, api_version: str) -> Iterator[Refusal]:
        if (policy := binding.compiled) is None:
            return
        params = _NO_PARAMS
        if kind := binding.policy.get("paramKind"):
            params = self._finder.find(kind, binding.spec.get("paramRef"), self._request.key.namespace, self._view)
            yield from _without_params(binding, params)
        for param in params.found:
            evaluation = self._evaluation(api_version, param, policy.reads)
            for failure in evaluation.failures(policy):
                if isinstance(failure.error, UndecidedError):
                    help = "Try it with `kubectl apply --dry-run=server`."
                    reason = f"lintkit cannot run {_entry(failure)}, since {failure.error}"
                    yield _not_applied(binding, reason, help)
                elif binding.fails_closed or not failure.error:
                    refusal = self._refusal(binding, policy, failure, evaluation)
                    yield self._with_doubts(refusal, binding, policy, failure, evaluation)

    def _evaluation(self, api_version: str, param: JsonObject | None, reads: frozenset[str]) -> PolicyEvaluation:
        """Most policies read only the objects, so the other variables are left out unless they are needed."""
        key = api_version, id(param), reads <= _PLAIN
        if (found := self._evaluations.get(key)) is None:
            if param is not None:
                found = self._evaluation(api_version, None, reads).changed(params=param)
            elif reads <= _PLAIN:
                found = PolicyEvaluation(objects_of(self._attributes, api_version))
            else:
                found = self._evaluation(api_version, None, _PLAIN).changed(**context_of(self._attributes, api_version))
            self._evaluations[key] = found
        return found

    def _refusal(
        self, binding: Binding, policy: CompiledPolicy, failure: Failure, evaluation: PolicyEvaluation
    ) -> Refusal:
        clause, stored = failure.clause, evaluation.variables["object"]
        path = field_of(clause, stored, lambda part: evaluation.changed(object=part).fails(clause)) if stored else ()
        actions = binding.spec.get("validationActions", ())
        is_denied = "Deny" in actions or clause.field == "auditAnnotations"
        level: Severity = "error" if is_denied else "warning" if "Warn" in actions else "note"
        may_quote = not self._reads_secret(binding, policy, failure)
        if failure.error:
            reason = f"policy {binding.name} fails in {_entry(failure)}" + (f": {failure.error}" if may_quote else "")
            help = (
                "Set the field, or guard the expression with has(). The server leaves out most false and empty fields."
            )
        else:
            index = int(clause.path[2])
            worded = evaluation.text_of(policy.messages[index]) if policy.messages[index].text and may_quote else ""
            said = worded or text_at(binding.policy, "validations", index, "message").strip()
            quoted = clause.text if len(clause.text) <= _LONGEST_QUOTE else f"{clause.text[:_LONGEST_QUOTE]}..."
            reason = f"policy {binding.name} says: {said}" if said else f"policy {binding.name} requires {quoted}"
            help = "Change the object as the policy asks, or exempt it in the policy's binding."
        if path == NAMESPACE and not dig(self._request.written, *NAMESPACE):
            help = "It goes to the namespace of its release, which --namespace names."
        source = binding.policy_entry, clause.path
        return Refusal(POLICY_VIOLATED, self._as_written(path), reason, help, level, binding.name, source)

    def _reads_secret(self, binding: Binding, policy: CompiledPolicy, failure: Failure) -> bool:
        """Whether its message or its error could quote a Secret's value."""
        if text_at(binding.policy, "paramKind", "kind") == "Secret":
            return True
        if self._request.key.kind != "Secret":
            return False
        clauses = (failure.clause, *policy.messages)
        paths = (path for clause in clauses for path in paths_read(clause))
        return any("oldObject" in clause.reads for clause in clauses) or any(path[:1] == ("data",) for path in paths)

    def _as_written(self, path: FieldPath) -> FieldPath:
        is_text = path[:1] == ("data",) and dig(self._request.written, "stringData", *path[1:]) is not None
        return ("stringData", *path[1:]) if is_text else path

    def _with_doubts(
        self, found: Refusal, binding: Binding, policy: CompiledPolicy, failure: Failure, evaluation: PolicyEvaluation
    ) -> Refusal:
        request, clause, variables = self._request, failure.clause, evaluation.variables
        reads = clause.reads.union(*(condition.reads for condition in policy.conditions))
        if USER in reads and (not request.controller or any(name.startswith("authorizer") for name in reads)):
            # A managed cluster has many such policies of its own, and whoever deploys there is often exempt.
            certainty = Certainty.POSSIBLE if binding.policy_entry.is_observed else Certainty.LIKELY
            found = found.doubted("the policy asks who deploys, and lintkit assumes a user with no rights", certainty)
        if "namespaceObject" in clause.reads and request.key.namespace and self._attributes.namespace is None:
            found = found.doubted(f"the policy reads Namespace {request.key.namespace}, which is not in the input")
        if any(placeholders.is_in(variables[name]) for name in reads & {"params", "oldObject"}):
            found = found.doubted("the policy may read a value that only the cluster knows", Certainty.POSSIBLE)
        if request.is_for("", "Service") and not self._fails_with_other_picks(failure, evaluation):
            found = found.doubted("it depends on the address or node port that the server picks")
        if found.path[:1] not in ((), ("metadata",)) and self._may_have_defaults(variables["object"], found.path):
            found = found.doubted("the server may fill this field in, from the CRD or by converting the object")
        return found

    def _fails_with_other_picks(self, failure: Failure, evaluation: PolicyEvaluation) -> bool:
        other = self._request._replace(object=with_other_picks(self._request.object))
        return evaluation.changed(object=new_object(other, self._view.minor)).fails(failure.clause)

    def _may_have_defaults(self, seen: JsonObject, path: FieldPath) -> bool:
        request = self._request
        if apis.is_builtin_group(request.key.group):
            return request.key.kind == "CustomResourceDefinition" and dig(seen, *path) is None
        if (crd := self._view.crd(*request.key[:2])) is None:
            return dig(seen, *path) is None
        is_converted = text_at(seen, "apiVersion") != request.api_version
        return is_converted and text_at(crd, "spec", "conversion", "strategy") == "Webhook"


def _entry(failure: Failure) -> str:
    return f"{failure.clause.field}[{failure.clause.path[2]}]"


def _without_params(binding: Binding, params: Params) -> Iterator[Refusal]:
    if params.unseen:
        help = "Add it to --policies, or pass --cluster."
        yield _not_applied(binding, f"its param, {params.unseen}, is not in the input", help)
    elif params.fault and binding.fails_closed:
        reason = f"policy {binding.name} cannot run, since {params.fault}"
        help = "Make the param first, or change the binding's paramRef. Until then even a binding that warns refuses."
        source = binding.entry, ("spec", "paramRef")
        yield Refusal(POLICY_VIOLATED, (), reason, help, policy=binding.name, source=source)


def _not_applied(binding: Binding, reason: str, help: str) -> Refusal:
    """Nobody has asked for the verdict of a policy that is only part of the input."""
    policy = binding.policy_entry
    level: Severity = "warning" if policy.assumed or policy.is_observed else "note"
    source = policy, ("metadata", "name")
    return Refusal(POLICY_NOT_APPLIED, (), reason, help, level, binding.name, source)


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
            why = f"the policy selects namespaces by label, and Namespace {request.key.namespace} is not in the input"
            refusal = refusal.doubted(f"{why}: add it to --policies, or pass --cluster")
        return refusal.doubted(_BROUGHT) if binding in self._brought else refusal
